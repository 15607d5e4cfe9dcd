"""Slow work in threads that give way to keys."""

import ctypes
import logging
import sys
import threading
from collections.abc import Callable, Iterator
from contextlib import contextmanager

from onword.errors import OnwordError, describe

log = logging.getLogger(__name__)


class Background:
    """A task touches shared state only in its `turn`, which is short and never begins while a key is handled.

    That also keeps tasks off the interpreter's lock, which a key would have to win back after each array
    operation. Without threads, a task runs at once, in its caller.
    """

    def __init__(self, threads: bool, warn: Callable[[str], None], on_change: Callable[[], None]) -> None:
        self.threads, self._warn, self._on_change = threads, warn, on_change
        self._state = threading.RLock()
        self._calm = threading.Event()
        self._calm.set()
        self._depth = 0
        self._waiting: dict[str, Callable[[], None] | None] = {}  # per running task, the run that is to follow
        self._tasks = threading.Lock()
        self._unstarted: list[threading.Thread] = []
        self._stopped = False

    @property
    def running(self) -> list[str]:
        return list(self._waiting)

    @contextmanager
    def foreground(self) -> Iterator[None]:
        if self._calm.is_set():
            self._calm.clear()
        with self._state:
            self._depth += 1
            try:
                yield
            finally:
                self._depth -= 1
                if not self._depth:
                    self._calm.set()
                    while self._unstarted:  # starting a thread takes a millisecond, so the answer goes first
                        self._unstarted.pop().start()

    @contextmanager
    def turn(self) -> Iterator[None]:
        self.give_way()
        with self._state:
            yield

    def give_way(self) -> None:
        if self.threads:
            self._calm.wait()
        if self._stopped:
            raise _Stopped

    def start(self, name: str, task: Callable[[], None]) -> None:
        """Run the task. If one of that name is running, the last to be asked for runs after it."""
        if not self.threads:
            task()
            return
        with self.foreground(), self._tasks:
            if name not in self._waiting:
                self._unstarted.append(threading.Thread(target=self._run, args=(name,), name=name, daemon=True))
            self._waiting[name] = task

    def stop(self) -> None:
        self._stopped = True

    def _run(self, name: str) -> None:
        self._on_change()
        while task := self._next(name):
            try:
                self.give_way()
                task()
            except _Stopped:
                pass
            except OnwordError as error:
                self._warn(str(error))
            except Exception as error:
                log.error("The %s task failed: %s", name, describe(error))
        self._on_change()

    def _next(self, name: str) -> Callable[[], None] | None:
        with self._tasks:
            task, self._waiting[name] = self._waiting[name], None
            if task is None:
                del self._waiting[name]
            return task


class _Stopped(BaseException):
    pass


def release_freed_memory() -> None:
    """glibc keeps what loading a model has freed, which is tens of megabytes."""
    if sys.platform == "linux" and (trim := getattr(ctypes.CDLL(None), "malloc_trim", None)):
        trim(0)
