"""A running predictor's view of the memory file, which other processes change too."""

import time
from collections import Counter
from collections.abc import Callable

import numpy as np

from onword.background import Background
from onword.documents.lexicon import Lexicon
from onword.errors import OnwordError
from onword.memory.store import Busy, Forgotten, Store
from onword.memory.typing import LONGEST
from onword.sources.counts import Counts

RECURRING = 2  # what was written once stays in its own workspace
REST = 50  # times as long as the last reading of the file took
TURN = 2000  # n-grams


class Remembered:
    def __init__(self, store: Store, lexicon: Lexicon, background: Background, warn: Callable[[str], None]) -> None:
        self.store, self._impatient = store, Store(store.path.parent, warn, patience=0)
        self._lexicon, self._background, self._warn = lexicon, background, warn
        self.enabled = False
        self.counts: Counts | None = None
        self.forgotten = Forgotten()
        self._stamp: tuple[int, ...] | None = ()
        self._loaded: tuple[int, ...] = ()
        self._reload_at = 0.0
        self._unwritten: Counter[str] = Counter()

    def check(self, now: bool = False) -> None:
        """Notice changes: an erasure at once, and new counts after a rest, as every save brings some."""
        if (stamp := self.store.stamp()) != self._stamp or now:
            before = self.forgotten
            try:
                self.forgotten, self._stamp = (self.store if now else self._impatient).forgotten(), stamp
            except Busy:
                self._stamp = None  # a key does not wait, and the next one tries again
                return
            except OnwordError as error:
                self._stamp = stamp
                self._warn(str(error))
            if self.forgotten != before:
                self.counts, self._loaded, now = None, (), True
        if not self.enabled:
            self.counts, self._loaded = None, ()
        elif stamp != self._loaded and (now or time.monotonic() > self._reload_at):
            self._loaded, self._reload_at = stamp, time.monotonic() + 1
            self._background.start("memory", self._load)

    def remember(self, counts: Counter[str]) -> None:
        """Written before this returns, as the editor may quit next. What fails is tried with the next save."""
        if not self.enabled:
            return
        self._unwritten += counts
        try:
            if self._unwritten:
                self.store.add(self._unwritten)
            self._unwritten.clear()
        except OnwordError as error:
            self._warn(str(error))

    def _load(self) -> None:
        started = time.thread_time()
        try:
            grams = self.store.grams(RECURRING)
        except OnwordError as error:
            self._warn(str(error))
            return
        ngrams = []
        for length in range(1, LONGEST + 1):
            chosen = [gram for gram in grams if gram.text.count(" ") == length - 1]
            ids = [np.zeros(0, np.int32)]
            for at in range(0, len(chosen), TURN):
                with self._background.turn():
                    ids.append(self._lexicon.encode(" ".join(gram.text for gram in chosen[at : at + TURN]).split()))
            ngrams.append((np.concatenate(ids).reshape(-1, length), np.array([g.weight for g in chosen], np.float32)))
        self.counts = Counts.of_ngrams(ngrams) if len(ngrams[0][0]) and self.enabled else None
        self._reload_at = time.monotonic() + REST * (time.thread_time() - started)
