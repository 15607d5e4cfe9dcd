"""A running predictor's use of the memory file, which other processes change and lock too. No key waits for it."""

import threading
from collections import Counter, deque
from collections.abc import Callable
from pathlib import Path

from onword.background import Background
from onword.errors import OnwordError
from onword.memory.database import Busy
from onword.memory.forgotten import Forgotten
from onword.memory.store import Store


class SharedFile:
    def __init__(self, folder: Path, background: Background, warn: Callable[[str], None]) -> None:
        self.store, self._impatient = Store(folder, warn, patience=3), Store(folder, warn, patience=0)
        self._background, self._warn = background, warn
        self.enabled = False
        self.forgotten = Forgotten.from_copy(folder)
        self.stamp: tuple[int, ...] | None = None  # of the file when `forgotten` was read
        self._unwritten: deque[tuple[Counter[str], str, float]] = deque()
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

    def remember(self, counts: Counter[str], place: str, saved_at: float) -> None:
        """Written at once, as the editor may quit next, unless that means waiting. What fails is tried again."""
        if self.enabled and counts:
            self._unwritten.append((counts, place, saved_at))
        if self._unwritten and (self._writing.locked() or not self._write(self._impatient)):
            self._background.start("saving", self.flush)

    def flush(self) -> None:
        if not self._write(self.store):
            self._warn(f"Another program keeps {self.store.path} locked. Onword will try again at the next save.")

    def _write(self, store: Store) -> bool:
        """False if the file was locked."""
        with self._writing:
            unwritten = self._unwritten
            try:
                while unwritten:
                    store.add(*unwritten[0])
                    unwritten.popleft()
            except Busy:
                return False
            except OnwordError as error:
                self._warn(str(error))
        return True
