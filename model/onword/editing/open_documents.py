"""The documents that are open, and the other text that bears on them: workspace, repository and memory."""

from collections.abc import Callable, Sequence
from pathlib import Path

from onword.background import Background
from onword.documents.document import MAX_DOCUMENT, TOO_LARGE, Document
from onword.documents.lexicon import Lexicon
from onword.errors import OnwordError
from onword.files.home import data_folder
from onword.files.walking import Exclusions
from onword.memory.store import Forgotten, Store
from onword.memory.typing import Typing
from onword.sources.commits import Commits
from onword.sources.counts import Counts
from onword.sources.remembered import Remembered
from onword.sources.workspace import Workspace
from onword.text import formats, tokens
from onword.text.buffer import Buffer


class OpenDocuments:
    def __init__(self, lexicon: Lexicon, background: Background, warn: Callable[[str], None]) -> None:
        self._lexicon, self._background = lexicon, background
        self.workspace = Workspace(lexicon, background, warn)
        self.remembered = Remembered(Store(data_folder(), warn, patience=3), lexicon, background, warn)
        self.offered = ""  # the last phrase, so that taking it is not mistaken for a paste
        self._commits: Commits | None = None
        self._roots: list[Path] = []
        self._typing: dict[Document, Typing] = {}

    def set_workspace(
        self, folders: Sequence[str | Path], exclude: Sequence[str] = (), *, files: bool = True, git: bool = True
    ) -> None:
        """Learn from the prose `files` under these folders and, for commit messages, from `git`."""
        with self._background.foreground():
            self._roots = [Path(folder).absolute() for folder in folders]
            self.workspace.set_folders(self._roots if files else [], Exclusions(exclude, self._roots))
            self._commits = Commits(self._lexicon, self._background) if git else None
            if self._commits and self._roots:
                self._commits.prepare(self._roots[0])

    def set_memory(self, enabled: bool) -> None:
        with self._background.foreground():
            self.remembered.enabled = enabled
            self.remembered.check(now=True)

    def format_of(self, language: str, path: Path | None) -> formats.Format | None:
        """None for a language that Onword does not know, and for a file that it must not read."""
        return None if path and path in self.workspace.excluded else formats.for_language(language)

    def open(self, text: str | Buffer, language: str = "markdown", path: Path | None = None) -> Document | None:
        """None where there is no `format_of`."""
        if (format := self.format_of(language, path)) is None:
            return None
        if len(text) > MAX_DOCUMENT:
            raise OnwordError(TOO_LARGE)
        with self._background.foreground():
            document = Document(Buffer(text) if isinstance(text, str) else text, format, self._lexicon, path)
            self._typing[document] = Typing(document, self._lexicon)
            self.workspace.open(document)
            self.remembered.check(now=True)
            self._refresh_commits(document, force=True)
            return document

    def edit(self, document: Document, start: int, end: int, text: str) -> None:
        with self._background.foreground():
            self._typing[document].edit(start, end, text, self.offered, self.remembered.enabled)
            document.edit(start, end, text)

    def saved(self, document: Document | None) -> None:
        """Remember what was typed since the last save. None stands for a file that is not open."""
        with self._background.foreground():
            if document and document.format.start != tokens.COMMIT:  # the log will have it
                self.remembered.remember(self._typing[document].take())
            self.workspace.saved(document)

    def close(self, document: Document) -> None:
        with self._background.foreground():
            self.remembered.remember(self._typing.pop(document).take_last_word())
            self.workspace.close(document)

    def forget(self, word: str) -> None:
        """Erase a word from memory, and never offer it."""
        with self._background.foreground():
            self.remembered.store.forget(word)
            self.remembered.check(now=True)

    def allow(self, word: str) -> bool:
        """Offer a forgotten word again. False if it was not forgotten."""
        with self._background.foreground():
            was_forgotten = self.remembered.store.allow(word)
            self.remembered.check(now=True)
            return was_forgotten

    def forgotten(self) -> Forgotten:
        self.remembered.check()
        return self.remembered.forgotten

    def sources(self, document: Document, offset: int) -> tuple[list[Counts], bytes]:
        """The counts that bear on this place, and tokens that count as part of the document."""
        self.remembered.check()
        if document in self._typing:
            self.workspace.focus(document, offset)
        commits = self._refresh_commits(document)
        tables = [self.workspace.counts, self.remembered.counts, commits.log if commits else None]
        return [table for table in tables if table], commits.staged if commits else b""

    def curly(self, document: Document, offset: int) -> bool:
        nearby = document.curly(document.buffer.index_at(offset))
        return self.workspace.curly if nearby is None else nearby

    def _refresh_commits(self, document: Document, force: bool = False) -> Commits | None:
        folder = document.path.parent if document.path else next(iter(self._roots), None)
        if document.format.start != tokens.COMMIT or not self._commits or not folder:
            return None
        self._commits.refresh(folder, self.workspace.excluded, force)
        return self._commits
