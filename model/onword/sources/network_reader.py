"""The network's reading of the text before the cursor, kept so that the next key reads only what is new."""

from __future__ import annotations

from typing import Any, NamedTuple

import numpy as np

from onword.documents.lexicon import Lexicon
from onword.models.vocabulary import Floats, Ids
from onword.network.runner import Runner
from onword.sources.votes import Votes
from onword.text.buffer import common_length

MAX_STEPS = 20  # tokens that one key may read
GLANCE = 8  # tokens read at once after a jump
REPLAY = 600  # tokens read after a jump, in the background
HISTORY = 1024  # vectors kept at least
MAX_STATES = 128
SHARPNESS = {"similar states broad": 7.0, "similar states sharp": 18.0}  # how much more a closer state's vote counts


class Reading(NamedTuple):
    """What the network makes of a context. It holds until its reader reads something else."""

    reader: NetworkReader
    vector: Floats
    state: Any
    probabilities: Floats
    voting: bool = True  # whether similar earlier states vote

    def votes(self) -> list[Votes]:
        return self.reader.votes(self.vector) if self.voting else []

    def after(self, ids: Ids) -> Reading:
        """The reading after tokens that are only imagined."""
        return self.reader.imagine(ids, self.state)


class NetworkReader:
    def __init__(self, runner: Runner, lexicon: Lexicon) -> None:
        self._runner, self.lexicon = runner, lexicon
        self._ids = np.zeros(0, np.int32)
        self._vectors = np.zeros((2 * HISTORY + MAX_STEPS, runner.definition.output_width), np.float32)
        self._lengths = np.zeros(len(self._vectors), np.float32)  # the vectors are stored with length one
        self._states: dict[int, Any] = {}  # by the number of tokens read

    def fresh(self) -> NetworkReader:
        return NetworkReader(self._runner, self.lexicon)

    def follow(self, context: Ids) -> bool:
        """Read on to the end of the context. After a jump only its last words are read, and the answer is False."""
        unread = self._rewind(context)
        if jumped := len(unread) > MAX_STEPS:
            self._keep(0)
        self.extend(unread[-GLANCE:] if jumped else unread)
        return not jumped

    def catch_up(self, context: Ids) -> bool:
        """Read a little more of the context's last pages. True at its end."""
        unread = self._rewind(context)
        if not len(self._ids) or len(unread) > 2 * REPLAY:
            self._keep(0)
            unread = context[-REPLAY:]
        self.extend(unread[:GLANCE])
        return len(unread) <= GLANCE

    def extend(self, ids: Ids) -> None:
        if not len(ids):
            return
        if len(self._ids) + len(ids) > len(self._vectors):
            self._forget(len(self._ids) - HISTORY)
        read = len(self._ids)
        vectors, state = self._step(ids, self._states.get(read))
        self._ids = np.concatenate([self._ids, ids])
        lengths = self._lengths[read : len(self._ids)] = np.linalg.norm(vectors, axis=1) + 1e-9
        self._vectors[read : len(self._ids)] = vectors / lengths[:, None]
        self._states[len(self._ids)] = state
        if len(self._states) > MAX_STATES:
            for old in list(self._states)[: MAX_STATES // 2 : 2]:
                del self._states[old]

    def reading(self) -> Reading:
        last = len(self._ids) - 1
        return self._reading(self._vectors[last] * self._lengths[last], self._states[last + 1])

    def imagine(self, ids: Ids, state: Any) -> Reading:
        vectors, state = self._step(ids, state)
        return self._reading(vectors[-1], state)

    def votes(self, vector: Floats) -> list[Votes]:
        """The tokens that followed earlier vectors, each weighed by how like this one its vector was."""
        distance = self._vectors[: len(self._ids) - 1] @ (vector / (np.linalg.norm(vector) + 1e-9)) - 1
        return [Votes(name, self._ids[1:], np.exp(distance * np.float32(factor))) for name, factor in SHARPNESS.items()]

    def _step(self, ids: Ids, state: Any) -> tuple[Floats, Any]:
        return self._runner.read(self.lexicon.closed(ids, self._runner.definition.words), state)

    def _reading(self, vector: Floats, state: Any) -> Reading:
        return Reading(self, vector, state, self._runner.probabilities(vector))

    def _rewind(self, context: Ids) -> Ids:
        """Go back to the last state that still fits the context, and return the tokens after it."""
        start, common = self._align(context)
        resume = common if common in self._states else max((n for n in self._states if n < common), default=0)
        self._keep(resume)
        return context[start + resume :] if resume else context

    def _keep(self, count: int) -> None:
        if count == len(self._ids):
            return
        self._ids = self._ids[:count]
        self._states = {read: state for read, state in self._states.items() if read <= count}

    def _align(self, context: Ids) -> tuple[int, int]:
        """Where in the context the tokens read so far begin, and how many of them still agree with it."""
        if not len(self._ids):
            return 0, 0
        if common_length(self._ids, context) == len(self._ids) and len(context) <= len(self._ids) + MAX_STEPS:
            return 0, len(self._ids)
        starts = np.flatnonzero(context == self._ids[0])
        for n in range(1, GLANCE):
            if n < len(self._ids) and len(starts) > 1:
                starts = starts[context.take(starts + n, mode="clip") == self._ids[n]]
        found = [(start, common_length(self._ids, context[start:])) for start in starts[-8:].tolist()]
        # A few tokens could agree anywhere by chance, except at the very start.
        found = [(start, common) for start, common in found if common >= GLANCE - 2 or not start]
        return max(found, key=lambda match: (match[1], match[0]), default=(0, 0))

    def _forget(self, count: int) -> None:
        self._ids = self._ids[count:]
        self._vectors[: len(self._ids)] = self._vectors[count : count + len(self._ids)]
        self._lengths[: len(self._ids)] = self._lengths[count : count + len(self._ids)]
        self._states = {read - count: state for read, state in self._states.items() if read > count}
