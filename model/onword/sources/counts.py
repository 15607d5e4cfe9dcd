"""N-gram counts of the writer's other text: the workspace, a repository's log, or personal memory."""

from collections.abc import Iterator, Sequence
from typing import Self

import numpy as np
from numpy.typing import ArrayLike, NDArray

from onword.models.vocabulary import Floats, Ids
from onword.sources.votes import Votes

CONTEXTS = (1, 2, 3, 5)  # how many tokens of context are matched
_ID_BITS = 21
_ID_MASK = (1 << _ID_BITS) - 1
_MIX = 0x9E3779B97F4A7C15
_Keys = NDArray[np.uint64]


class Counts:
    """Per context length, sorted keys: a hash of the context above the id of the word that followed."""

    def __init__(self, unigrams: Floats, tables: list[tuple[_Keys, NDArray[np.float16]]], stream: Ids) -> None:
        self.unigrams = unigrams
        self.stream = stream  # the text that was counted; empty for memory, which keeps none
        self.total = float(unigrams.sum())
        self._tables = tables

    @classmethod
    def of_stream(cls, stream: Ids) -> Self:
        tables = []
        hashes = np.zeros(len(stream), np.uint64)
        for length in range(1, min(max(CONTEXTS) + 1, len(stream))):
            hashes = _extend(hashes[1:], stream[:-length])
            if length in CONTEXTS:
                tables.append(_counted(_keys(hashes, stream[length:])))
        return cls(np.bincount(stream).astype(np.float32), tables, stream)

    @classmethod
    def of_ngrams(cls, ngrams: Sequence[tuple[Ids, Floats]]) -> Self:
        """From rows of ids and their counts: unigrams, then bigrams, then trigrams."""
        tables = []
        for rows, counts in ngrams[1:]:
            hashes = np.zeros(len(rows), np.uint64)
            for column in rows.T[-2::-1]:
                _extend(hashes, column)
            keys = _keys(hashes, rows[:, -1])
            order = keys.argsort()
            tables.append((keys[order], _compact(counts[order])))
        return cls(np.bincount(ngrams[0][0][:, 0], ngrams[0][1]).astype(np.float32), tables, np.zeros(0, np.int32))

    def votes(self, context: Sequence[int]) -> Iterator[Votes]:
        """The words that followed each ending of the context, and how often, for as long as one matches."""
        hashed = done = 0
        for length, (keys, counts) in zip(CONTEXTS, self._tables, strict=False):
            if length > len(context):
                return
            for back in range(done, length):
                hashed = (hashed ^ (context[-1 - back] + 1)) * _MIX % (1 << 64)
            done = length
            start, end = keys.searchsorted(np.array([hashed & ~_ID_MASK, hashed | _ID_MASK], np.uint64)).tolist()
            if start == end:
                return
            yield Votes(f"workspace after {length}", keys[start:end].astype(np.int32) & _ID_MASK, counts[start:end])


def _extend(hashes: _Keys, earlier: Ids) -> _Keys:
    """Take one more token into each hash. In place, as the server keeps whatever memory it once used."""
    hashes ^= (earlier + 1).view(np.uint32)
    hashes *= np.uint64(_MIX)
    return hashes


def _keys(hashes: _Keys, following: Ids) -> _Keys:
    keys = hashes & ~np.uint64(_ID_MASK)
    keys |= following.view(np.uint32)
    return keys


def _counted(keys: _Keys) -> tuple[_Keys, NDArray[np.float16]]:
    keys.sort()
    edges = np.concatenate([[True], keys[1:] != keys[:-1], [True]])
    counts = _compact(np.diff(np.flatnonzero(edges).astype(np.int32)))
    return keys[edges[:-1]], counts


def _compact(counts: ArrayLike) -> NDArray[np.float16]:
    return np.asarray(np.minimum(counts, 60_000), np.float16)
