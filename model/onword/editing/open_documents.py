"""The documents that are open, and the one door through which other text reaches a prediction in them."""

import time
from collections import Counter
from collections.abc import Callable, Sequence
from contextlib import suppress
from functools import partial
from pathlib import Path

from onword.background import Background
from onword.documents.document import MAX_DOCUMENT, TOO_LARGE, Document
from onword.documents.lexicon import Lexicon
from onword.errors import OnwordError
from onword.files import places
from onword.files.exclusions import Exclusions
from onword.files.home import data_folder
from onword.files.walking import read_prose
from onword.memory.shared_file import Save, SharedFile
from onword.memory.typing import Typing
from onword.models.vocabulary import Vocabulary
from onword.sources.commits import Commits
from onword.sources.counts import Counts
from onword.sources.remembered import Remembered
from onword.sources.workspace import Workspace
from onword.sources.workspace_files import Scope, WorkspaceFiles
from onword.text import formats, tokens
from onword.text.buffer import Buffer

RENEWAL_SECONDS = 600  # at least, between two fresh starts of a lexicon that keeps filling


class OpenDocuments:
    def __init__(self, vocabulary: Vocabulary, background: Background, warn: Callable[[str], None]) -> None:
        self._background, self._warn = background, warn
        self.lexicon = Lexicon(vocabulary)
        self.memory = SharedFile(data_folder(), background, warn)
        self.first_place = places.NOWHERE  # that of a plain string
        self._typing: dict[Document, Typing] = {}
        self._closed_unnamed: Typing | None = None  # it may come back with a name
        self._roots: list[Path] = []
        self._scope, self._reads_git = Scope(), False
        self._renew_at = 0.0
        self._remembered = Remembered(self.memory, self.lexicon, background)
        self._read_workspace()

    def set_workspace(
        self, folders: Sequence[str | Path], exclude: Sequence[str] = (), *, files: bool = True, git: bool = True,
        disabled_languages: Sequence[str] = (),
    ) -> None:  # fmt: skip
        """Learn from the prose `files` under these folders and, for commit messages, from `git`."""
        with self._background.foreground():
            roots = self._roots = [Path(folder).absolute() for folder in folders]
            self._scope = Scope(roots if files else [], Exclusions(exclude, roots), disabled_languages)
            self._reads_git = git
            self.first_place = str(places.top_of(places.real(roots[0]), roots)) if roots else places.NOWHERE
            for document in self._typing:
                self._place(document)
            self._read_workspace()

    def set_memory(self, enabled: bool) -> None:
        with self._background.foreground():
            self.memory.enable(enabled)
            self.memory.check(force=True)
            self._remembered.counts(self.first_place, now=True)

    def format_of(self, language: str, path: Path | None) -> formats.Format | None:
        """None for a language that Onword does not know, and for a file that it must not read."""
        if path and path in self._scope.excluded:
            return None
        format, by_name = formats.for_language(language), path and formats.for_path(path)
        # Some editors call a commit message plain text.
        return by_name if format and by_name and by_name.start == tokens.COMMIT else format

    def open(self, text: str | Buffer, language: str = "markdown", path: str | Path | None = None) -> Document | None:
        """None where there is no `format_of`."""
        path = Path(path).absolute() if path else None
        if (format := self.format_of(language, path)) is None:
            return None
        if len(text) > MAX_DOCUMENT:
            raise OnwordError(TOO_LARGE)
        with self._background.foreground():
            self._renew_full_lexicon()
            document = Document(Buffer(text) if isinstance(text, str) else text, format, self.lexicon, path)
            self._typing[document] = Typing(document)
            self._place(document)
            if self._inherit_typing(document) and path:
                with suppress(OnwordError):
                    if read_prose(path).split() == document.buffer.text.split():
                        self.saved(document)
            self.sources(document, 0, now=True)
            return document

    def edit(self, document: Document, start: int, end: int, text: str) -> None:
        if document not in self._typing:
            raise OnwordError("The document is not open.")
        if not 0 <= start <= end <= len(document.buffer):
            raise OnwordError(f"{start} to {end} is no range in a text of {len(document.buffer)} characters.")
        with self._background.foreground():
            self._typing[document].edit(start, end, text, self.memory.enabled)
            document.edit(start, end, text)

    def offered(self, document: Document, text: str) -> None:
        """Note a suggestion, so that taking it is not mistaken for a paste."""
        if typing := self._typing.get(document):
            typing.offered.append(text)

    def saved(self, document: Document | None) -> None:
        """Remember what was typed since the last save. None stands for a file that is not open."""
        with self._background.foreground():
            self._renew_full_lexicon()
            if document:
                self._inherit_typing(document)
                self._remember(self._typing[document], self._typing[document].take())
            self._background.start("privacy", self._check_privacy)  # it may have been a .gitignore
            self._workspace.refresh(files_too=True)

    def close(self, document: Document, quitting: bool = False) -> None:
        with self._background.foreground():
            typing = self._typing.pop(document)
            self._remember(typing, typing.take_last_word())
            if not document.path:
                self._closed_unnamed = typing
            if not quitting:  # its file stands in for it from now on
                self._workspace.refresh(files_too=bool(document.path and document.version))

    def close_all(self) -> None:
        """For the end of a session. Memory may still be owed some words."""
        for document in list(self._typing):
            self.close(document, quitting=True)
        self.memory.flush()

    def forget(self, word: str) -> None:
        """Erase a word from memory, and never offer it."""
        with self._background.foreground():
            self.memory.store.forget(word)
            self.memory.check(force=True)

    def allow(self, word: str) -> bool:
        """Offer a forgotten word again. False if it was not forgotten."""
        with self._background.foreground():
            was_forgotten = self.memory.store.allow(word)
            self.memory.check(force=True)
            return was_forgotten

    def sources(self, document: Document, offset: int, now: bool = False) -> tuple[list[Counts], bytes]:
        """The counts of the document's place, and further tokens that count as part of the document."""
        self.memory.check()
        tables = [self._workspace.counts(document, offset), self._remembered.counts(document.place, now)]
        staged = b""
        if self._reads_git and document.format.start == tokens.COMMIT and Path(document.place).is_absolute():
            commits = self._commits_of(document.place)
            commits.refresh(document.path.parent if document.path else Path(document.place), self._scope, now)
            tables, staged = [*tables, commits.log], commits.staged
        return [table for table in tables if table], staged

    def prefers_curly(self, document: Document, offset: int) -> bool:
        nearby = document.curly(document.buffer.index_at(offset))
        return self._workspace.prefers_curly(document) if nearby is None else nearby

    def _read_workspace(self) -> None:
        files = WorkspaceFiles(self._scope, self.lexicon, self._background, self._warn)
        self._workspace = Workspace(files, self._typing.keys(), self.first_place, self._background)
        self._commits: dict[str, Commits] = {}
        if self._reads_git and self._roots:
            self._commits_of(self.first_place).prepare(self._roots[0])

    def _commits_of(self, place: str) -> Commits:
        if place not in self._commits:
            self._commits[place] = Commits(self.lexicon, self._background)
        return self._commits[place]

    def _place(self, document: Document) -> None:
        """A file is private until git has said that it is not."""
        unnamed_commit = document.format.start == tokens.COMMIT and not document.path
        document.place = (
            self.first_place if unnamed_commit else places.place_of(document.path, document.format, self._roots)
        )
        if document.path:
            document.real_path, document.private = places.real(document.path), True
            self._background.start(f"privacy of {document.path}", lambda: self._check_privacy(document))

    def _check_privacy(self, opened: Document | None = None) -> None:
        """Ask git about a document that has just been opened, or about all."""
        documents = [opened] if opened else list(self._typing)
        private = places.private_among([document.path for document in documents if document.path], self._roots)
        for document in documents:
            if opened or document.private != (document.path in private):
                with self._background.turn():
                    document.private = document.path in private
                    if document.private:
                        self._workspace.withdraw(document)
                    else:
                        self._workspace.refresh()

    def _remember(self, typing: Typing, counts: Counter[str]) -> None:
        path, roots = typing.document.path, self._roots
        # A commit message will be in the log.
        if typing.document.format.start == tokens.COMMIT or (path and path in self._scope.excluded):
            counts.clear()
        # Git is asked afresh, as its rules may have changed.
        is_private = partial(places.private_among, [path] if path else [], roots)
        self.memory.remember(Save(counts, typing.document.place, typing.saved_at, is_private))

    def _inherit_typing(self, document: Document) -> bool:
        """To an editor, an unnamed buffer that is saved, or given a language, becomes another document."""
        unnamed = [typing for other, typing in self._typing.items() if document.path and not other.path]
        return any(self._typing[document].inherit(typing) for typing in (*unnamed, self._closed_unnamed) if typing)

    def _renew_full_lexicon(self) -> None:
        """Words are never taken out of a lexicon, so a full one is replaced, with all that holds its ids."""
        if not self.lexicon.is_full or time.monotonic() < self._renew_at:
            return
        self._warn("There are more distinct words here than Onword can hold, so some rare ones may not be offered.")
        self._renew_at = time.monotonic() + RENEWAL_SECONDS
        self.lexicon = Lexicon(self.lexicon.vocabulary)
        for document in self._typing:
            document.use(self.lexicon)
        self._remembered = Remembered(self.memory, self.lexicon, self._background)
        self._read_workspace()
