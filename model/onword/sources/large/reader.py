"""Runs a larger model in a thread of its own, so that a key need not wait for it longer than it can afford."""

import threading
import time
from collections import deque
from collections.abc import Callable
from dataclasses import dataclass, field
from typing import Any

import numpy as np

from onword.models.vocabulary import Floats, Ids
from onword.network.runner import Runner
from onword.text.buffer import common_length

STEP = 16  # pieces read before the thread looks again at what is wanted
JUMP = 400  # with more pieces than this to read, no key waits
MAX_BACK = 400  # pieces; a state further back may have slid out of the runner's cache
TRACKS = 2  # texts that are kept as read, as each takes tens of megabytes
ANSWERS = 24
PAUSE_SECONDS = 0.02  # without a key, before it works ahead


@dataclass
class _Track:
    """A text as far as it has been read, and the states along it, by the number of pieces read."""

    ids: Ids = field(default_factory=lambda: np.zeros(0, np.int32))
    states: dict[int, Any] = field(default_factory=dict)

    def resume_at(self, ids: Ids) -> int:
        """How much of a context need not be read again. Its last piece always is, for the vector."""
        common = min(common_length(self.ids, ids), len(ids) - 1)
        at = common if common in self.states else max((n for n in self.states if n < common), default=0)
        return at if len(self.ids) - at <= MAX_BACK else 0


class LargeReader:
    def __init__(self, runner: Runner, threads: bool, on_failure: Callable[[Exception], None]) -> None:
        self.runner, self._on_failure = runner, on_failure
        self._tracks: list[_Track] = []  # the last used comes first
        self._answers: dict[bytes, Floats] = {}
        self._wanted: Ids | None = None
        self._ahead: deque[Ids] = deque()
        self._quiet_at = 0.0
        self._changed = threading.Condition()
        self._threads, self._stopped = threads, False
        if threads:
            threading.Thread(target=self._work, name="large model", daemon=True).start()

    @property
    def busy(self) -> bool:
        return self._wanted is not None

    def probabilities(self, ids: Ids, deadline: float) -> Floats | None:
        """Of each piece coming next; None if they are not ready by the deadline, which is on the monotonic clock."""
        key = ids.tobytes()
        if key in self._answers:
            return self._answers.get(key)
        if not self._threads:
            while not self._step(ids):
                pass
            return self._answers[key]
        with self._changed:
            self._wanted = ids
            self._changed.notify_all()
            if len(ids) - max((track.resume_at(ids) for track in self._tracks), default=0) <= JUMP:
                self._changed.wait_for(lambda: key in self._answers or self._stopped, deadline - time.monotonic())
            return self._answers.get(key)

    def work_ahead(self, contexts: list[Ids]) -> None:
        """Read these if the writer pauses, in the place of any that were named before."""
        with self._changed:
            self._ahead, self._quiet_at = deque(contexts), time.monotonic() + PAUSE_SECONDS
            if contexts:
                self._changed.notify_all()

    def stop(self) -> None:
        with self._changed:
            self._stopped, self._wanted = True, None
            self._changed.notify_all()

    def _work(self) -> None:
        try:
            while (ids := self._next_context()) is not None:
                if ids.tobytes() in self._answers or self._step(ids):
                    with self._changed:
                        if self._wanted is ids:
                            self._wanted = None
                        elif self._ahead and self._ahead[0] is ids:
                            self._ahead.popleft()
                        self._changed.notify_all()
        except Exception as error:
            self.stop()
            self._on_failure(error)

    def _next_context(self) -> Ids | None:
        with self._changed:
            while not self._stopped:
                if self._wanted is not None:
                    return self._wanted
                if self._ahead and time.monotonic() >= self._quiet_at:
                    return self._ahead[0]
                self._changed.wait(self._quiet_at - time.monotonic() if self._ahead else None)
        return None

    def _step(self, ids: Ids) -> bool:
        """Read a little further. True once the context has its answer."""
        track = self._track_for(ids)
        at = track.resume_at(ids)
        end = min(at + STEP, len(ids))
        vectors, state = self.runner.read(ids[at:end], track.states.get(at))
        states = {n: kept for n, kept in track.states.items() if end - MAX_BACK <= n <= at}
        track.ids, track.states = ids[:end], states | {end: state}
        if end == len(ids):
            self._answers[ids.tobytes()] = self.runner.probabilities(vectors[-1])
            if len(self._answers) > ANSWERS:
                del self._answers[next(iter(self._answers))]
        return end == len(ids)

    def _track_for(self, ids: Ids) -> _Track:
        """The one that saves the most reading, unless that is too little to give up its own text for."""
        best = max(self._tracks, key=lambda track: track.resume_at(ids), default=None)
        if best is None or best.resume_at(ids) < (len(best.ids) - STEP) / 2 or not best.resume_at(ids):
            best = _Track()
        self._tracks = [best, *(track for track in self._tracks if track is not best)][:TRACKS]
        return best
