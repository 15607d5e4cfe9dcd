"""The n-gram model in back-off form, on memory-mapped arrays that need no torch.

Contexts form a tree that reads backwards from the last word. Level `n` holds those of `n` words, and
level 0 the empty one. A word id and a quantised logarithm share one 32-bit cell, the id on top, so
cells sort by word.
"""

import math
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import NamedTuple, Self

import numpy as np
from numpy.typing import NDArray

from onword.models.vocabulary import Floats, Ids

Cells = NDArray[np.uint32]
LOG_RANGE = 24.0  # probabilities down to e ** -24
FOLDER = "ngram"


class Level(NamedTuple):
    contexts: Cells  # the context's earliest word, and its back-off weight
    children: Cells  # where each context's children begin in the next level; empty in the last
    starts: Cells  # where each context's entries begin
    entries: Cells  # a next word, and its probability


class Listed(NamedTuple):
    grams: Ids  # a row each, in reading order
    probabilities: Floats
    backoffs: Floats  # of each one's context


def _owners(starts: Cells) -> NDArray[np.intp]:
    return np.repeat(np.arange(len(starts) - 1), np.diff(starts))


def value_bits(words: int) -> int:
    return min(32 - (words - 1).bit_length(), 20)


def pack(ids: NDArray[np.integer], values: NDArray[np.floating], bits: int) -> Cells:
    top = (1 << bits) - 1
    codes = np.clip(np.rint(np.log(np.maximum(values, 1e-30)) * (-top / LOG_RANGE)), 0, top)
    return np.asarray(ids.astype(np.uint32) << bits | codes.astype(np.uint32), np.uint32)


class NGram:
    def __init__(self, levels: list[Level]) -> None:
        self.levels = levels
        self.bits = value_bits(len(levels[0].entries))
        self._mask = (1 << self.bits) - 1
        self._step = -LOG_RANGE / self._mask
        self._unigram = self.unpack(levels[0].entries)[1]

    @property
    def order(self) -> int:
        return len(self.levels)

    def unpack(self, cells: Cells) -> tuple[Ids, Floats]:
        values = np.exp((cells & self._mask).astype(np.float32) * np.float32(self._step))
        return (cells >> self.bits).view(np.int32), values

    def distribution(self, context: Sequence[int]) -> Floats:
        """Each word's probability after the context. Stupid Back-off's scores are normalised."""
        matches = list(self._matches(context))
        weight = math.prod(backoff for backoff, _ in matches)
        result = self._unigram * np.float32(weight)
        for backoff, entries in matches:
            weight /= backoff
            ids, values = self.unpack(entries)
            result[ids] = values * np.float32(weight)
        result *= 1 / result.sum()
        return result

    def score(self, context: Sequence[int], word: int) -> float:
        """One word's probability; its score under Stupid Back-off."""
        score = float(self._unigram[word])
        for backoff, entries in self._matches(context):
            at = self._find(entries, word)
            score = score * backoff if at is None else self._value(entries[at])
        return score

    def listed(self, level: int) -> Listed:
        """All entries with so many words of context."""
        if level >= self.order:
            return Listed(np.zeros((0, level + 1), np.int32), np.zeros(0, np.float32), np.zeros(0, np.float32))
        owners = _owners(self.levels[level].starts)
        words, probabilities = self.unpack(self.levels[level].entries)
        columns, backoffs = [], self.unpack(self.levels[level].contexts)[1][owners]
        for n in range(level, 0, -1):
            columns.append(self.unpack(self.levels[n].contexts)[0][owners])
            owners = _owners(self.levels[n - 1].children)[owners]
        return Listed(np.column_stack([*columns, words]), probabilities, backoffs)

    def _matches(self, context: Sequence[int]) -> Iterator[tuple[float, Cells]]:
        """The back-off weight and entries of each stored ending of the context, shortest first."""
        node = 0
        for parent, level, word in zip(self.levels, self.levels[1:], reversed(context), strict=False):
            first, last = parent.children[node : node + 2].tolist()
            at = self._find(level.contexts[first:last], word)
            if at is None:
                return
            node = first + at
            yield self._value(level.contexts[node]), level.entries[level.starts[node] : level.starts[node + 1]]

    def _find(self, cells: Cells, word: int) -> int | None:
        at = int(cells.searchsorted(np.uint32(word << self.bits)))
        return at if at < len(cells) and int(cells[at]) >> self.bits == word else None

    def _value(self, cell: np.uint32) -> float:
        return math.exp((int(cell) & self._mask) * self._step)

    def save(self, folder: Path) -> None:
        (folder / FOLDER).mkdir(exist_ok=True)
        for n, level in enumerate(self.levels):
            for name, array in level._asdict().items():
                np.save(folder / FOLDER / f"{n}-{name}.npy", array)

    @classmethod
    def load(cls, folder: Path, order: int) -> Self:
        def mapped(n: int, name: str) -> Cells:
            return np.asarray(np.load(folder / FOLDER / f"{n}-{name}.npy", mmap_mode="r"))

        return cls([Level(*(mapped(n, name) for name in Level._fields)) for n in range(order)])
