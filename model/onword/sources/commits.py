"""What helps with a commit message: the repository's recent log, and the words of the staged changes."""

import re
import time
from collections import Counter
from pathlib import Path

import numpy as np

from onword.background import Background
from onword.documents.lexicon import Lexicon
from onword.files import history
from onword.sources.bulk import ids_of_text
from onword.sources.counts import Counts
from onword.sources.workspace_files import Scope
from onword.text import formats, tokens
from onword.text.secrets import looks_secret

FRESH_SECONDS = 5  # a commit box stays open while files are staged
MAX_STAGED_WORDS = 600
_CODE_PUNCTUATION = re.compile(r"[.(){}\[\]<>:=,;]+")


class Commits:
    def __init__(self, lexicon: Lexicon, background: Background) -> None:
        self._lexicon, self._background = lexicon, background
        self.log: Counts | None = None
        self.staged = b""
        self._head = ""
        self._folder: Path | None = None
        self._read_at = 0.0

    def prepare(self, folder: Path) -> None:
        """Read the log ahead of need, so that a message's first words have it."""
        self._background.start(f"log of {folder}", lambda: self._read_log(folder))

    def refresh(self, folder: Path, scope: Scope, force: bool = False) -> None:
        if force or folder != self._folder or time.monotonic() - self._read_at > FRESH_SECONDS:
            self._folder, self._read_at = folder, time.monotonic()
            self._background.start(f"changes in {folder}", lambda: self._read_staged(folder, scope))
            self.prepare(folder)

    def _read_log(self, folder: Path) -> None:
        if (head := history.head(folder)) != self._head:
            format = formats.for_language("gitcommit")
            assert format
            ids = b"".join(
                ids_of_text(text, format, self._lexicon, self._background) for text in history.recent_messages(folder)
            )
            self.log, self._head = Counts.of_stream(np.frombuffer(ids, np.int32)) if ids else None, head

    def _read_staged(self, folder: Path, scope: Scope) -> None:
        """The commonest words and names, each apart: lines of code make no phrases."""
        words: Counter[str] = Counter()
        for line in (line for text in history.staged_changes(folder, scope.allows) for line in text.splitlines()):
            self._background.give_way()
            # Secrets are judged whole, before a name such as `cache.evict(key)` is taken apart.
            chunks = (chunk for chunk in line.split() if not looks_secret(chunk) and "://" not in chunk)
            words.update(tokens.tokenize(", " + _CODE_PUNCTUATION.sub(" ", " ".join(chunks))))
        names = [(word, times) for word, times in words.most_common() if tokens.is_word(word)][:MAX_STAGED_WORDS]
        apart = [token for word, times in names for token in (tokens.CODE, word) * min(times, 3)]
        with self._background.turn():
            self.staged = self._lexicon.encode(apart).tobytes()
