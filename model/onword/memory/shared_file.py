"""A running predictor's use of the memory file, which other processes change and lock too. No key waits for it."""

import threading
from collections import Counter, deque
from collections.abc import Callable
from pathlib import Path
from typing import NamedTuple

from onword.background import Background
from onword.errors import OnwordError
from onword.memory.database import Busy
from onword.memory.forgotten import Forgotten
from onword.memory.store import Store


class Save(NamedTuple):
    counts: Counter[str]
    place: str
    at: float
    is_private: Callable[[], object]  # it may take a while to say


class SharedFile:
    def __init__(self, folder: Path, background: Background, warn: Callable[[str], None]) -> None:
        self.store, self._impatient = Store(folder, warn, patience=3), Store(folder, warn, patience=0)
        self._background, self._warn = background, warn
        self.enabled = False
        self.forgotten = Forgotten.from_copy(folder)
        self.stamp: tuple[int, ...] | None = None  # of the file when `forgotten` was read
        self._unwritten: deque[Save] = deque()
        self._writing = threading.Lock()

    def enable(self, enabled: bool) -> None:
        self.enabled = enabled
        if not enabled:
            self._unwritten = deque()

    def check(self, force: bool = False) -> None:
        """Notice what other processes have forgotten or erased."""
        if (stamp := self.store.stamp()) != self.stamp or force:
            try:
                self.forgotten, self.stamp = self._impatient.forgotten(), stamp
            except Busy:
                pass  # the next key tries again
            except OnwordError as error:
                self.stamp = stamp
                self._warn(str(error))

    def remember(self, save: Save) -> None:
        if self.enabled and save.counts:
            self._unwritten.append(save)
        if self._unwritten:
            self._background.start("saving", self.flush)

    def flush(self) -> None:
        """Write what is waiting. What fails is tried again with the next save."""
        with self._writing:
            unwritten = self._unwritten
            try:
                while unwritten:
                    if not (save := unwritten[0]).is_private():
                        self.store.add(save.counts, save.place, save.at)
                    unwritten.popleft()
            except OnwordError as error:
                self._warn(str(error))
