"""A well-behaved client drives the real server. ‸ marks the cursor."""

import asyncio

import pytest
import pytest_lsp
from lsprotocol import types
from pytest_lsp import ClientServerConfig, LanguageClient

from support import ONWORD

CONFIG = ClientServerConfig(server_command=[*ONWORD, "serve"])


@pytest_lsp.fixture(config=CONFIG)
async def client(home, model, lsp_client: LanguageClient):
    lsp_client.model = str(model)
    yield
    await lsp_client.shutdown_session()


async def start(client, options=None, encoding="utf-16", root=None):
    item = types.ClientCompletionItemOptions(insert_replace_support=True)
    capabilities = types.ClientCapabilities(
        general=types.GeneralClientCapabilities(position_encodings=[encoding]),
        window=types.WindowClientCapabilities(work_done_progress=True),
        workspace=types.WorkspaceClientCapabilities(configuration=True),
        text_document=types.TextDocumentClientCapabilities(
            completion=types.CompletionClientCapabilities(completion_item=item)
        ),
    )
    options = {"model": client.model} | (options or {})
    params = types.InitializeParams(capabilities, initialization_options=options, root_uri=root and root.as_uri())
    result = await client.initialize_session(params)
    assert result.capabilities.position_encoding == encoding
    assert result.capabilities.inline_completion_provider
    client.encoding, client.uri = encoding, (root / "new.md").as_uri() if root else "untitled:1"
    return await ready(client)


async def command(client, name, *arguments):
    return await client.workspace_execute_command_async(types.ExecuteCommandParams(name, list(arguments) or None))


async def ready(client):
    async with asyncio.timeout(120):
        while not (status := await command(client, "onword.status"))["ready"]:
            await asyncio.sleep(0.05)
    return status


def width(client, text):
    return {"utf-8": len(text.encode()), "utf-16": len(text.encode("utf-16-le")) // 2, "utf-32": len(text)}[
        client.encoding
    ]


def visit(client, marked, language="markdown"):
    """Open the text, in the place of the last one."""
    lines = marked.partition("‸")[0].split("\n")
    item = types.TextDocumentItem(client.uri, language, 1, marked.replace("‸", ""))
    client.text_document_did_open(types.DidOpenTextDocumentParams(item))
    return types.TextDocumentIdentifier(item.uri), types.Position(len(lines) - 1, width(client, lines[-1]))


async def listed(client, marked, language="markdown", context=None):
    document, position = visit(client, marked, language)
    params = types.CompletionParams(text_document=document, position=position, context=context)
    result = await client.text_document_completion_async(params)
    assert result.is_incomplete
    return list(result.items)


async def ghost(client, marked, selected=None):
    document, position = visit(client, marked)
    context = types.InlineCompletionContext(types.InlineCompletionTriggerKind.Automatic, selected)
    params = types.InlineCompletionParams(context=context, text_document=document, position=position)
    return list((await client.text_document_inline_completion_async(params)).items)


async def configure(client, **settings):
    client.set_configuration(settings, section="onword")
    client.workspace_did_change_configuration(types.DidChangeConfigurationParams(None))
    for _ in range(3):  # the server asks for them, and we answer, between these
        await ready(client)


def span(line, start, end):
    return types.Range(types.Position(line, start), types.Position(line, end))


@pytest.mark.parametrize("encoding", ["utf-8", "utf-16", "utf-32"])
async def test_list_and_ghost_text(client, encoding):
    assert (await start(client, encoding=encoding))["lstm"]
    assert [type(report) for (reports,) in [client.progress_reports.values()] for report in reports] == [
        types.WorkDoneProgressBegin,
        types.WorkDoneProgressEnd,
    ]
    head = "é😀 Please let me "
    at = width(client, head)
    items = await listed(client, f"One\u2028line\r\n{head}kn‸")
    assert (items[0].text_edit, items[0].filter_text) == (types.TextEdit(span(1, at, at + 2), "know"), "kn")
    assert [item.sort_text for item in items] == sorted({item.sort_text for item in items})

    (item, *_) = await listed(client, f"{head}kn‸wo.")
    assert item.text_edit == types.TextEdit(span(0, at, at + 4), "know")

    (item,) = await ghost(client, f"{head}kn‸")
    assert item.insert_text.startswith("ow")
    assert item.range == span(0, at + 2, at + 2)
    assert await ghost(client, "```\nPlease let me kn‸") == []

    (item,) = await ghost(client, f"{head}t‸", types.SelectedCompletionInfo(span(0, at, at + 1), "think"))
    assert item.insert_text.startswith("think")
    assert item.range == span(0, at, at + 1)


async def test_incremental_and_whole_changes(client):
    await start(client)
    document, _ = visit(client, "😀 Please tell me\nthe rest‸")
    changes = [
        types.TextDocumentContentChangePartial(range=span(0, 10, 14), text="let"),
        types.TextDocumentContentChangePartial(range=span(0, 99, 99), text=" kn"),
    ]
    for edits, column, word in (
        (changes, 19, "know"),
        ([types.TextDocumentContentChangeWholeDocument("Thank y")], 7, "you"),
    ):
        client.text_document_did_change(
            types.DidChangeTextDocumentParams(types.VersionedTextDocumentIdentifier(2, document.uri), edits)
        )
        params = types.CompletionParams(text_document=document, position=types.Position(0, column))
        assert (await client.text_document_completion_async(params)).items[0].label == word


async def test_settings_apply_live(client):
    await start(client, {"listSize": 3})
    by_space = types.CompletionContext(types.CompletionTriggerKind.TriggerCharacter, " ")
    assert len(await listed(client, "Please let me ‸")) == 3
    assert await listed(client, "Please let me ‸", context=by_space) == []
    assert await listed(client, "Please let me ‸", "wiki") == []

    await configure(
        client, listOnSpace=True, ghostText=False, languages={"wiki": "markdown"}, disabledLanguages=["tex"]
    )
    assert len(await listed(client, "Please let me ‸", context=by_space)) == 3
    assert len(await listed(client, "Please let me ‸", "wiki")) == 3
    assert await listed(client, "Please let me ‸", "tex") == []
    assert await ghost(client, "Please let me kn‸") == []

    await configure(client, enabled=False)
    assert await listed(client, "Please let me ‸") == []
    assert client.messages == []


async def test_a_bad_setting_is_named_with_its_default(client):
    await start(client, {"eagerness": "wild", "listsize": 3, "listSize": 4, "languages": []})
    assert len(await listed(client, "Please let me ‸")) == 4
    assert [message.message for message in client.messages] == [
        'The setting eagerness must be one of quiet, balanced, eager, not "wild". Using "balanced".',
        "Onword has no setting listsize. Did you mean listSize?",
    ]


async def test_a_bad_model_can_be_put_right_without_a_restart(client, tmp_path):
    assert not (await start(client, {"model": str(tmp_path)}))["lstm"]
    await configure(client, model=client.model)
    assert (await ready(client))["lstm"]
    assert (await listed(client, "Please let me ‸"))[0].label == "know"


async def test_the_workspace_and_forgetting(client, tmp_path):
    (tmp_path / "a.md").write_text("We asked Aldwyth about it.")
    await start(client, root=tmp_path)

    async def is_offered():
        await listed(client, "Call Aldw‸")
        await ready(client)
        return "Aldwyth" in [item.label for item in await listed(client, "Call Aldw‸")]

    assert await is_offered()
    await command(client, "onword.forget", "Aldwyth")
    assert not await is_offered()
    assert await command(client, "onword.allow", "Aldwyth")
    assert await is_offered()
    await configure(client, exclude=["a.md"])
    assert not await is_offered()
