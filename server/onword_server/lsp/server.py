"""The server's state: its settings, its predictor and the open files."""

import functools
import gc
import logging
import sys
import threading
import uuid
from contextlib import AbstractContextManager, nullcontext
from pathlib import Path
from typing import Any

from lsprotocol import types
from pygls.lsp.server import LanguageServer

from onword import OnwordError, Predictor, Status
from onword.documents.document import MAX_DOCUMENT, TOO_LARGE
from onword.errors import describe
from onword_server import version
from onword_server.lsp import settings
from onword_server.lsp.files import OpenFile, path_of

log = logging.getLogger("onword")
STATUS = "onword/status"
_READING = ("workspace", "exclude", "disabled_languages")  # the settings that say which files are read


class Server(LanguageServer):
    def __init__(self, model: str = "") -> None:
        """`model` is used wherever the settings name none."""
        super().__init__("onword", version())
        for method in (types.TEXT_DOCUMENT_DID_OPEN, types.TEXT_DOCUMENT_DID_CHANGE, types.TEXT_DOCUMENT_DID_CLOSE):
            del self.protocol.fm.builtin_features[method]
        self.warn = functools.cache(self._show)
        self.options: dict[str, Any] = {}  # from `initialize`; later settings lie on top of them
        self._default_model = model
        self.given: dict[str, Any] = {}
        self.settings = settings.Settings()
        self.predictor: Predictor | None = None
        self.files: dict[str, OpenFile] = {}
        self._started = False
        self._loading: str | None = None  # the progress token, while the client shows it
        self._announced: Status | None = None
        self._announcing = threading.RLock()

    @property
    def status(self) -> Status:
        return self.predictor.status if self.predictor else Status(self._started, False, "cpu")

    def foreground(self) -> AbstractContextManager[None]:
        return self.predictor.background.foreground() if self.predictor else nullcontext()

    def configure(self, given: dict[str, Any] | None = None, only: OpenFile | None = None) -> None:
        """None keeps the settings that were last given. With `only`, no other text is read."""
        self.given = self.given if given is None else given
        wary = {"workspace": False, "memory": False} if only else {}
        old, new = self.settings, settings.parse([self.options, self.given, wary], self.settings, self.warn)
        self.settings = new
        reload = not self._started or (new.model, new.device) != (old.model, old.device)
        if reload:
            self._load()
        if self.predictor:
            if reload or new.memory != old.memory:
                self.predictor.desk.set_memory(new.memory)
            if reload or any(getattr(new, name) != getattr(old, name) for name in _READING):
                self.read_workspace()
        for file in [only] if only else self.files.values():
            self.attach(file)
        self._started = True
        self._announce()

    def read_workspace(self) -> None:
        uris = [folder.uri for folder in self.workspace.folders.values()] or [self.workspace.root_uri or ""]
        folders: list[Path] = [path for uri in uris if uri.startswith("file:") and (path := path_of(uri))]
        if self.predictor:
            git = self.settings.workspace and self.options.get("trusted") is not False
            now = self.settings
            self.predictor.desk.set_workspace(
                folders, now.exclude, files=now.workspace, git=git, disabled_languages=now.disabled_languages
            )

    def attach(self, file: OpenFile) -> None:
        """Put the file on the predictor's desk or take it off, as the settings and its size now demand."""
        if not self.predictor:
            return
        desk, language = self.predictor.desk, self.settings.languages.get(file.language, file.language)
        wanted = self.settings.enabled and file.language not in self.settings.disabled_languages
        format = desk.format_of(language, file.path) if wanted else None
        if format and len(file.buffer) > MAX_DOCUMENT:
            self.warn(TOO_LARGE)
            format = None
        if format is not (file.document and file.document.format):
            self.detach(file)
            file.document = desk.open(file.buffer, language, file.path) if format else None

    def detach(self, file: OpenFile) -> None:
        if self.predictor and file.document:
            self.predictor.desk.close(file.document)
        file.document = None

    def close_all(self) -> None:
        if self.predictor:
            self.predictor.desk.close_all()
        for file in self.files.values():
            file.document = None

    def file(self, uri: str) -> OpenFile | None:
        file = self.files.get(uri)
        if file and not self._started:
            self.configure(only=file)  # the client has not sent its settings yet, and a key does not wait
        return file

    def report_server_error(self, error: Exception, source: Any) -> None:
        """To the log alone: a message on each key would be worse than the fault."""
        log.error("%s", describe(sys.exception() or error))

    def _load(self) -> None:
        self.close_all()
        if self.predictor:
            self.predictor.stop()
        self.predictor, self._started = None, False
        gc.unfreeze()  # or the last predictor would never be freed
        gc.collect(2 if self._announced else 0)
        self._begin_progress()
        try:
            model, device = self.settings.model or self._default_model, self.settings.device
            self.predictor = Predictor(model, device, background=True, warn=self.warn, on_status=self._announce)
        except OnwordError as error:
            self._show(str(error), types.MessageType.Error)

    def _begin_progress(self) -> None:
        window = self.client_capabilities.window
        if not (window and window.work_done_progress):
            return
        token = str(uuid.uuid4())

        def begin(_: Any) -> None:
            with self._announcing:
                if self._loading is None and not self.status.ready:
                    self._loading = token
                    self.work_done_progress.begin(token, types.WorkDoneProgressBegin("Onword", message="loading"))

        self.work_done_progress.create(token, begin)

    def _announce(self) -> None:
        """Tell the client when loading begins and ends. Any thread may call this."""
        with self._announcing:
            status, last = self.status, self._announced
            if not self._started or status == last or (last and last.ready and status[1:] == last[1:]):
                return  # later indexing is too brief to be worth showing
            self._announced = status
            if self.options.get("statusNotifications"):
                self.protocol.notify(STATUS, status._asdict())
            if status.ready:
                gc.freeze()  # or each full collection would walk all that is loaded, in the middle of a key
                if self._loading:
                    self.work_done_progress.end(self._loading, types.WorkDoneProgressEnd())
                self._loading = None

    def _show(self, message: str, kind: types.MessageType = types.MessageType.Warning) -> None:
        self.window_show_message(types.ShowMessageParams(kind, message))
