"""A transformer's keys and values. Both runtimes keep them like this, in numpy's arrays or in torch's."""

from typing import Any, NamedTuple

import numpy as np

from onword.models.vocabulary import Floats
from onword.network.definition import Attention

CAPACITY = 1024  # tokens
SLIDE = 192  # tokens that a full cache drops; more than one call reads
ANCHORS = 4  # a text's first tokens are never dropped: attention that has nowhere to go rests on them


def rotations(block: Attention) -> tuple[Floats, Floats]:
    """The cosines and sines that turn a head at each position."""
    speeds = block.rotation_base ** -(np.arange(0, block.head_size, 2) / block.head_size)
    angles = np.arange(CAPACITY)[:, None] * speeds
    return np.cos(angles).astype(np.float32), np.sin(angles).astype(np.float32)


class Cache:
    def __init__(self, arrays: Any, turns: tuple[Any, Any]) -> None:
        """`arrays` is [layers, keys and values, 1, groups, CAPACITY, head size], and `turns` are the `rotations`."""
        self.arrays, self.turns, self._dropped = arrays, turns, 0

    def make_room(self, length: int, more: int) -> int:
        """Where the next tokens go, after so many of the text. Sliding is far quicker than reading the text again."""
        at = max(length - self._dropped, min(length, ANCHORS))
        if at + more > CAPACITY:
            cos, sin = (part[SLIDE] for part in self.turns)
            half, old, new = len(cos), slice(ANCHORS + SLIDE, at), slice(ANCHORS, at - SLIDE)
            for keys, values in self.arrays:
                first, second = keys[..., old, :half], keys[..., old, half:]
                keys[..., new, :half], keys[..., new, half:] = first * cos + second * sin, second * cos - first * sin
                values[..., new, :] = values[..., old, :] * 1  # a copy, as the two overlap
            at -= SLIDE
        self._dropped = length - at
        return at


class Position(NamedTuple):
    """A transformer's state."""

    cache: Cache
    length: int
