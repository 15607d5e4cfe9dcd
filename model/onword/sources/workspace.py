"""The writer's other text: the workspace's prose files and the open documents. It is held in memory only."""

import time
from collections.abc import Callable, Iterator, Sequence
from itertools import count
from pathlib import Path
from typing import NamedTuple

import numpy as np

from onword.background import Background
from onword.documents.document import REACH_AFTER, Document
from onword.documents.lexicon import Lexicon
from onword.files.walking import MAX_FILE_BYTES, Exclusions, ProseFile, prose_files, read_prose
from onword.sources.counts import Counts
from onword.text import formats
from onword.text.blocks import split_blocks

MAX_TOKENS = 2_000_000
MAX_ENTRIES = 100_000
TURN = 20_000  # characters tokenised in one turn
RESCAN_SECONDS = 30


class _Read(NamedTuple):
    file: ProseFile
    ids: bytes
    curly: int  # how many more curly apostrophes than straight ones


def encode(text: str, format: formats.Format, lexicon: Lexicon, background: Background) -> bytes:
    """A whole text's token ids, in short turns."""
    parts: list[bytes] = []
    found = [format.start]
    state, size, total = None, 0, 0
    for block in split_blocks(text):
        masked, state = format.mask(block, state)
        found += lexicon.vocabulary.tokenize(masked)
        background.give_way()
        if (size := size + len(block)) >= TURN:
            with background.turn():
                parts.append(lexicon.encode(found).tobytes())
            if (total := total + len(found)) >= MAX_TOKENS:
                return b"".join(parts)
            found, size = [], 0
    with background.turn():
        return b"".join([*parts, lexicon.encode(found).tobytes()])


class Workspace:
    """Counts all but the text around the cursor, which is a source of its own and must not vote twice."""

    def __init__(self, lexicon: Lexicon, background: Background, warn: Callable[[str], None]) -> None:
        self._lexicon, self._background, self._warn = lexicon, background, warn
        self.counts: Counts | None = None
        self.curly = False
        self.roots: Sequence[Path] = ()
        self.excluded = Exclusions()
        self._files: dict[Path, _Read] = {}
        self._documents: list[Document] = []
        self._focus: tuple[Document | None, int] = (None, 0)
        self._scanned_at: float | None = None
        self._counted: list[bytes] = []

    def set_folders(self, roots: Sequence[Path], excluded: Exclusions) -> None:
        self.roots, self.excluded, self._scanned_at = roots, excluded, None
        self._refresh()

    def open(self, document: Document) -> None:
        self._documents.append(document)
        self.focus(document, 0)

    def close(self, document: Document) -> None:
        self._documents.remove(document)
        if self._focus[0] is document:
            self._focus = (None, 0)
        if document.path and document.version:
            self._scanned_at = None  # its file stands in for it from now on
        self._refresh()

    def saved(self, document: Document | None) -> None:
        """Look for changed files; seldom, if only the text at the cursor was saved, as that is known anyway."""
        if (
            document is not self._focus[0]
            or not document
            or time.monotonic() - (self._scanned_at or 0) > RESCAN_SECONDS
        ):
            self._scanned_at = None
            self._refresh()

    def focus(self, document: Document, offset: int) -> None:
        if document is not self._focus[0] or abs(offset - self._focus[1]) > REACH_AFTER:
            self._focus = (document, offset)
            self._refresh()

    def _refresh(self) -> None:
        self._background.start("workspace", self._update)

    def _update(self) -> None:
        if self._scanned_at is None:
            self._scanned_at = time.monotonic()
            self._scan()
        documents = list(self._documents)
        open_paths = {document.path for document in documents}
        parts = [ids for document in reversed(documents) if (ids := b"".join(self._far_blocks(document)))]
        parts += [read.ids for path, read in self._files.items() if path not in open_paths]
        if parts != self._counted:
            stream = np.frombuffer(b"".join(parts), np.int32)[:MAX_TOKENS]
            self.counts, self._counted = Counts.of_stream(stream) if len(stream) else None, parts

    def _far_blocks(self, document: Document) -> Iterator[bytes]:
        while not document.settled:
            with self._background.turn():
                document.settle()
        size = 0
        for index in count():
            with self._background.turn():
                if index >= len(document.buffer.blocks) or size > 4 * MAX_TOKENS:
                    return
                if not index:
                    focused, offset = self._focus
                    near = document.near(document.buffer.index_at(offset)) if document is focused else range(0)
                ids = b"" if index in near else document.ids(index)
            size += len(ids)
            yield ids

    def _scan(self) -> None:
        visited = count(1)

        def visit() -> bool:
            self._background.give_way()
            return next(visited) <= MAX_ENTRIES

        found = {file.path: file for root in self.roots for file in prose_files(root, self.excluded, visit)}
        whole = next(visited) <= MAX_ENTRIES
        files: dict[Path, _Read] = {}
        size = 0
        for file in sorted(found.values(), key=lambda file: (-file.modified, file.path)):
            if file.size > MAX_FILE_BYTES or size >= 4 * MAX_TOKENS:
                whole = False
            elif read := self._read(file):
                files[file.path] = read
                size += len(read.ids)
        self._files, self.curly = files, sum(read.curly for read in files.values()) > 0
        if not whole:
            self._warn(f"This workspace is large, so Onword learns from its newest {MAX_TOKENS:,} words at most.")

    def _read(self, file: ProseFile) -> _Read | None:
        if (known := self._files.get(file.path)) and known.file == file:
            return known
        if (text := read_prose(file.path)) is None:
            return None
        curly = text.count("’s") + text.count("n’t") - text.count("'s") - text.count("n't")
        return _Read(file, encode(text, file.format, self._lexicon, self._background), curly)
