"""One handler for each message that the server takes."""

from collections.abc import Callable
from typing import Any, TypeVar

from lsprotocol import types
from pygls.exceptions import JsonRpcException

from onword import OnwordError, Predictor
from onword.documents.document import MAX_DOCUMENT
from onword.text.buffer import Buffer
from onword_server.lsp import answers, settings
from onword_server.lsp.files import OpenFile, path_of
from onword_server.lsp.server import Server
from onword_server.lsp.transport import exit_with

T = TypeVar("T")
OF_EVERY_KEY = (types.TEXT_DOCUMENT_DID_CHANGE, types.TEXT_DOCUMENT_COMPLETION, types.TEXT_DOCUMENT_INLINE_COMPLETION)


def initialize(ls: Server, params: types.InitializeParams) -> None:
    given = params.initialization_options
    ls.options = settings.section(given) or (given if isinstance(given, dict) else {})
    if params.process_id:
        exit_with(params.process_id)


def initialized(ls: Server, _: types.InitializedParams) -> None:
    """Where the client holds settings, wait for them: they may exclude files or name another model."""
    workspace = ls.client_capabilities.workspace
    if workspace and workspace.did_change_configuration and workspace.did_change_configuration.dynamic_registration:
        registration = types.Registration("settings", types.WORKSPACE_DID_CHANGE_CONFIGURATION, {"section": "onword"})
        ls.client_register_capability(types.RegistrationParams([registration]))
    if not _ask_for_settings(ls):
        ls.configure()


def shutdown(ls: Server, _: None) -> None:
    """Editors quit without closing their files, and memory may still be owed a word."""
    ls.close_all()


def did_change_configuration(ls: Server, params: types.DidChangeConfigurationParams) -> None:
    """A notification without our settings, such as another server's, changes none of them."""
    if (given := settings.section(params.settings)) is not None:
        # Without our key around them they may be another server's, so they take none of ours away.
        ls.configure(given if "onword" in (params.settings or ()) else ls.given | given)
    else:
        _ask_for_settings(ls)


def _ask_for_settings(ls: Server) -> bool:
    workspace = ls.client_capabilities.workspace
    if not (workspace and workspace.configuration):
        return False
    answer = ls.workspace_configuration(types.ConfigurationParams([types.ConfigurationItem(section="onword")]))

    def apply(_: object) -> None:
        if not answer.cancelled():
            given = answer.result()[0] if not answer.exception() and answer.result() else None
            ls.configure(settings.section(given) or settings.section({"onword": given}))

    answer.add_done_callback(apply)
    return True


def did_change_workspace_folders(ls: Server, _: types.DidChangeWorkspaceFoldersParams) -> None:
    ls.read_workspace()
    for file in ls.files.values():
        ls.attach(file)


def did_open(ls: Server, params: types.DidOpenTextDocumentParams) -> None:
    item = params.text_document
    _close(ls, item.uri)
    encoding = types.PositionEncodingKind(ls.workspace.position_encoding).value
    language = getattr(item.language_id, "value", item.language_id)
    ls.files[item.uri] = OpenFile(Buffer(item.text, encoding), language, path_of(item.uri))
    ls.attach(ls.files[item.uri])


def did_change(ls: Server, params: types.DidChangeTextDocumentParams) -> None:
    if file := ls.files.get(params.text_document.uri):
        was_too_large = len(file.buffer) > MAX_DOCUMENT
        for change in params.content_changes:
            file.change(change, ls.predictor.desk if ls.predictor else None)
        if was_too_large != (len(file.buffer) > MAX_DOCUMENT):
            ls.attach(file)


def did_save(ls: Server, params: types.DidSaveTextDocumentParams) -> None:
    file = ls.file(params.text_document.uri)
    if ls.predictor:
        ls.predictor.desk.saved(file.document if file else None)


def did_close(ls: Server, params: types.DidCloseTextDocumentParams) -> None:
    _close(ls, params.text_document.uri)


def _close(ls: Server, uri: str) -> None:
    if file := ls.files.pop(uri, None):
        ls.detach(file)


def completion(ls: Server, params: types.CompletionParams) -> answers.Json:
    file = ls.file(params.text_document.uri)
    if not (ls.predictor and file and file.document):
        return answers.NO_WORDS
    offset = file.offset(params.position)
    candidates = ls.predictor.suggest(file.document, offset, ls.settings.list_size, by_savings=True, shares=False)
    # An open list asks again after a word's end, which is no more the user's wish than the space's trigger is.
    unasked = params.context and params.context.trigger_kind != types.CompletionTriggerKind.Invoked
    if unasked and not ls.settings.list_on_space and candidates and candidates[0].start == offset:
        return answers.NO_WORDS
    return answers.word_list(file, offset, candidates)


def inline_completion(ls: Server, params: types.InlineCompletionParams) -> answers.Json:
    file = ls.file(params.text_document.uri)
    if not (ls.predictor and file and file.document and ls.settings.ghost_text):
        return {"items": []}
    offset, selected = file.offset(params.position), params.context.selected_completion_info
    phrase = ls.predictor.phrase(
        file.document, offset, eagerness=ls.settings.eagerness, word=selected.text if selected else None
    )
    return answers.ghost(file, offset, phrase, selected)


def status(ls: Server) -> answers.Json:
    return {
        **ls.status._asdict(),
        "model": str(ls.predictor.model.folder) if ls.predictor else None,
        "version": ls.version,
    }


def forget(ls: Server, word: str = "") -> None:
    _with_predictor(ls, lambda predictor: predictor.desk.forget(word))


def allow(ls: Server, word: str = "") -> bool:
    return _with_predictor(ls, lambda predictor: predictor.desk.allow(word))


def _with_predictor(ls: Server, action: Callable[[Predictor], T]) -> T:
    try:
        if ls.predictor is None:
            raise OnwordError("Onword has no model loaded.")
        return action(ls.predictor)
    except OnwordError as error:
        raise JsonRpcException(str(error), types.LSPErrorCodes.RequestFailed) from error


def register(server: Server) -> None:
    features: list[tuple[str, Callable[..., Any], Any]] = [
        (types.INITIALIZE, initialize, None),
        (types.INITIALIZED, initialized, None),
        (types.SHUTDOWN, shutdown, None),
        (types.WORKSPACE_DID_CHANGE_CONFIGURATION, did_change_configuration, None),
        (types.WORKSPACE_DID_CHANGE_WORKSPACE_FOLDERS, did_change_workspace_folders, None),
        (types.TEXT_DOCUMENT_DID_OPEN, did_open, None),
        (types.TEXT_DOCUMENT_DID_CHANGE, did_change, None),
        (types.TEXT_DOCUMENT_DID_SAVE, did_save, None),
        (types.TEXT_DOCUMENT_DID_CLOSE, did_close, None),
        # Space is always a trigger, as capabilities are fixed and `listOnSpace` is not.
        (types.TEXT_DOCUMENT_COMPLETION, completion, types.CompletionOptions(trigger_characters=[" "])),
        (types.TEXT_DOCUMENT_INLINE_COMPLETION, inline_completion, types.InlineCompletionOptions()),
    ]
    for method, handler, options in features:
        server.feature(method, options)(handler)
    commands: list[Callable[..., Any]] = [status, forget, allow]
    for command in commands:
        server.command(f"onword.{command.__name__}")(command)
