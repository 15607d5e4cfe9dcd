"""The workspace's prose files as token ids, kept in step with the disk. They are held in memory only."""

import time
from collections.abc import Callable, Sequence
from contextlib import suppress
from itertools import count
from pathlib import Path
from typing import NamedTuple

from onword.background import Background
from onword.documents.lexicon import Lexicon
from onword.errors import OnwordError
from onword.files.exclusions import Exclusions
from onword.files.walking import ProseFile, Walk, read_prose
from onword.sources import bulk
from onword.text import formats

MAX_TOKENS = 2_000_000
MAX_ENTRIES = 100_000
LARGE_FILE_BYTES = 500_000  # such a file is more likely data than writing, so it comes after all others
QUICK_WALK_SECONDS, REST = 0.25, 20  # after a slower walk, the next waits for so many times as long


class Scope(NamedTuple):
    """Which files are read."""

    roots: Sequence[Path] = ()
    excluded: Exclusions = Exclusions()
    disabled_languages: Sequence[str] = ()

    def allows(self, path: Path) -> bool:
        return path not in self.excluded and not self.disables(path)

    def disables(self, path: Path) -> bool:
        return any(formats.is_in_language(path, language) for language in self.disabled_languages)


class ReadFile(NamedTuple):
    file: ProseFile
    ids: bytes
    curly: int  # how many more curly apostrophes than straight ones


class WorkspaceFiles:
    def __init__(self, scope: Scope, lexicon: Lexicon, background: Background, warn: Callable[[str], None]) -> None:
        self._scope, self._lexicon, self._background, self._warn = scope, lexicon, background, warn
        self.read: dict[Path, ReadFile] = {}
        self.may_have_changed = True
        self._rest_until = 0.0

    @property
    def due(self) -> bool:
        return self.may_have_changed and time.monotonic() >= self._rest_until

    def scan(self) -> None:
        self.may_have_changed, started = False, time.monotonic()
        (roots, excluded, _), visited = self._scope, count(1)

        def visit() -> bool:
            self._background.give_way()
            return next(visited) <= MAX_ENTRIES

        found = {file.path: file for root in roots for file in Walk(excluded, visit).prose_files(root, roots)}
        if (took := time.monotonic() - started) > QUICK_WALK_SECONDS:
            self._rest_until = time.monotonic() + REST * took
        whole = next(visited) <= MAX_ENTRIES
        files: dict[Path, ReadFile] = {}
        tokens = 0
        for file in sorted(found.values(), key=lambda f: (f.size > LARGE_FILE_BYTES, -f.modified, f.path)):
            if self._scope.disables(file.path):
                continue
            if tokens >= MAX_TOKENS:
                whole = False
                break
            with suppress(OnwordError):
                read = files[file.path] = self._read(file)
                tokens += len(read.ids) // 4
        self.read = files
        if not whole:
            self._warn(f"This workspace is large, so Onword learns from its newest {MAX_TOKENS:,} words at most.")

    def _read(self, file: ProseFile) -> ReadFile:
        if (known := self.read.get(file.path)) and known.file == file:
            return known
        text = read_prose(file.path)
        curly = text.count("’s") + text.count("n’t") - text.count("'s") - text.count("n't")
        return ReadFile(file, bulk.ids_of_text(text, file.format, self._lexicon, self._background), curly)
