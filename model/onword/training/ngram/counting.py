"""Counts n-grams within a memory budget, and keeps those that are worth their bytes.

An n-gram, its context and all that it backs off to share one word: the last of the context, here
called the pivot. So the stream is dealt to files by pivot, and each file is counted on its own.
"""

import os
import tempfile
from collections.abc import Iterable, Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack
from dataclasses import dataclass
from itertools import pairwise
from pathlib import Path
from threading import Lock

import numpy as np
from numpy.typing import NDArray

from onword.models.vocabulary import Ids

CHUNK = 1 << 19  # tokens dealt at a time
BYTES_PER_ROW = 200  # the peak while a part is counted, with room to spare
COMFORTABLE_ROWS = 1 << 21  # larger parts are only slower
CELL_BYTES = 4
Rows = NDArray[np.intp]


@dataclass
class Grams:
    """The n-grams of one length."""

    added: Ids  # the context's earliest word
    counts: Ids
    totals: Ids  # how often the context occurs
    parents: Ids  # the row of the n-gram that is one word shorter at its far end
    worth: NDArray[np.float32]

    def select(self, rows: NDArray[np.bool_], kept_parents: NDArray[np.bool_] | None) -> "Grams":
        parents = self.parents[rows]
        if kept_parents is not None:
            parents = (np.cumsum(kept_parents, dtype=np.int32) - 1)[parents]
        return Grams(self.added[rows], self.counts[rows], self.totals[rows], parents, self.worth[rows])


@dataclass
class Counted:
    unigrams: NDArray[np.int64]
    grams: list[Grams]  # bigrams first; a bigram's parent is its next word's id
    # Per order, how many n-grams have a Kneser-Ney count of 1, 2, 3 and 4, before pruning.
    counts_of_counts: NDArray[np.int64]


def count(
    documents: Iterable[Ids], frequencies: NDArray[np.integer], order: int, *,
    min_count: int, max_bytes: float, memory: float, scratch: Path,
) -> Counted:  # fmt: skip
    """Count the documents as one stream. `frequencies` need only be rough: they balance the parts."""
    workers = max(1, min(os.cpu_count() or 1, int(memory / BYTES_PER_ROW / COMFORTABLE_ROWS / 2)))
    max_rows = int(memory / BYTES_PER_ROW / workers * 1.5)
    part_of = _parts(frequencies, order, min(max_rows // 2, COMFORTABLE_ROWS))
    with tempfile.TemporaryDirectory(dir=scratch) as folder, ThreadPoolExecutor(workers) as pool:
        paths = [Path(folder, str(part)) for part in range(part_of[-1] + 1)]
        unigrams = _deal(documents, order, part_of, paths, pool, workers)
        keeper = _Keeper(len(paths), order, len(unigrams), max_bytes)
        # Where few n-grams can stay, one that occurred once has no chance.
        floor = max(min_count, 2 if unigrams.sum() > max_bytes else 1)

        def count_part(part: int) -> None:
            # One word can outgrow the budget. The documents are shuffled, so its first rows are a fair sample.
            rows = np.fromfile(paths[part], np.int32, max_rows * order).reshape(-1, order)
            paths[part].unlink()
            if len(rows):
                keeper.add(part, *_count_rows(rows, unigrams, floor))

        list(pool.map(count_part, range(len(paths))))
    return Counted(unigrams, keeper.joined(), keeper.counts_of_counts())


def _parts(frequencies: NDArray[np.integer], order: int, rows: int) -> NDArray[np.uint16]:
    """For each pivot, its part. Parts are narrow enough that a row fits one 64-bit sort key, where it can."""
    spare_bits = 64 - (order - 1) * (len(frequencies) - 1).bit_length()
    by_width = np.arange(len(frequencies)) >> (spare_bits if spare_bits >= 10 else 32)
    ends = np.cumsum(frequencies, dtype=np.int64) // max(rows, frequencies.sum(dtype=np.int64) // 150)
    return np.unique(ends + by_width, return_inverse=True)[1].astype(np.uint16)


def _chunks(documents: Iterable[Ids], overlap: int) -> Iterator[Ids]:
    """The stream in pieces, each with the context of its first token. Its own first token pads its start."""
    waiting: list[Ids] = []
    size = 0
    for document in documents:
        waiting += [document] if waiting else [document[:1].repeat(overlap), document]
        size += len(document)
        if size >= CHUNK:
            yield (chunk := np.concatenate(waiting))
            waiting, size = [chunk[-overlap:]], 0
    if size:
        yield np.concatenate(waiting)


def _deal(
    documents: Iterable[Ids], order: int, part_of: NDArray[np.uint16], paths: list[Path],
    pool: ThreadPoolExecutor, workers: int,
) -> NDArray[np.int64]:  # fmt: skip
    """Write each position's n-gram to its pivot's file, and return the count of each word."""
    unigrams = np.zeros(len(part_of), np.int64)
    chunks, lock = _chunks(documents, order - 1), Lock()
    with ExitStack() as stack:
        files = [stack.enter_context(path.open("wb")) for path in paths]

        def work(_: int) -> None:
            while True:
                with lock:
                    if (chunk := next(chunks, None)) is None:
                        return
                parts = part_of[chunk[order - 2 : -1]]
                positions = parts.argsort(kind="stable")
                rows = np.lib.stride_tricks.sliding_window_view(chunk, order).view(f"V{4 * order}")[positions, 0]
                bounds = parts[positions].searchsorted(np.arange(len(files) + 1, dtype=np.uint16))
                counts = np.bincount(chunk[order - 1 :], minlength=len(unigrams))
                with lock:
                    unigrams[:] += counts
                    for file, (start, end) in zip(files, pairwise(bounds), strict=True):
                        file.write(rows[start:end].data)

        list(pool.map(work, range(workers)))
    return unigrams


def sort_rows(columns: list[Ids]) -> list[Ids]:
    """The columns, with their rows in order."""
    lowest = [int(column.min()) for column in columns]
    widths = [(int(column.max()) - low).bit_length() for column, low in zip(columns, lowest, strict=True)]
    if sum(widths) > 64:
        order = np.lexsort(columns[::-1])
        return [column[order] for column in columns]
    keys = np.zeros(len(columns[0]), np.uint64)
    for column, low, width in zip(columns, lowest, widths, strict=True):
        keys <<= width
        keys |= (column - low).view(np.uint32)
    keys.sort()
    result = []
    for low, width in zip(reversed(lowest), reversed(widths), strict=True):
        result.append((keys.astype(np.int32) & ((1 << width) - 1)) + low)
        keys >>= width
    return result[::-1]


def _runs(columns: list[Ids]) -> Iterator[NDArray[np.bool_]]:
    """For one column more each time, the rows at which the sorted columns change."""
    changed = np.zeros(len(columns[0]), bool)
    changed[0] = True
    for column in columns:
        changed = changed.copy()
        changed[1:] |= column[1:] != column[:-1]
        yield changed


def _count_rows(rows: Ids, unigrams: NDArray[np.int64], min_count: int) -> tuple[list[Grams], NDArray[np.int64], Ids]:
    """A part's n-grams, its counts of counts from bigrams up, and the next word of each of its bigrams."""
    size, order = rows.shape
    context = [np.ascontiguousarray(rows[:, back]) for back in range(order - 2, -1, -1)]
    # By pivot, next word, then the context further and further back: each n-gram is one run of rows.
    columns = sort_rows([context[0], rows[:, -1], *context[1:]])
    runs = list(_runs(columns))[1:]
    starts = [np.flatnonzero(changed) for changed in runs]
    counts = [np.diff(first, append=size) for first in starts]
    # Below the top order, Kneser-Ney counts the different words that come before.
    adjusted = [
        np.diff(np.flatnonzero(run[first]), append=len(first)) for run, first in zip(runs, starts[1:], strict=False)
    ]
    counts_of_counts = np.array([np.bincount(np.minimum(c, 5), minlength=6)[1:5] for c in (*adjusted, counts[-1])])

    grams = _frequent(columns, starts, counts, sort_rows(context), unigrams, min_count)
    for longer, shorter in pairwise(reversed(grams)):
        np.maximum.at(shorter.worth, longer.parents, longer.worth)  # keep what a kept n-gram backs off to
    return grams, counts_of_counts, columns[1][starts[0]]


def _frequent(
    columns: list[Ids], starts: list[Rows], counts: list[Rows], contexts: list[Ids],
    unigrams: NDArray[np.int64], min_count: int,
) -> list[Grams]:  # fmt: skip
    """The runs of `columns` that are long enough, each with its context's count from the sorted `contexts`."""
    grams: list[Grams] = []
    rows = nodes = np.zeros(0, np.intp)
    shorter = np.zeros(len(contexts[0]), bool)
    for n, changed in enumerate(_runs(contexts)):
        frequent = counts[n] >= min_count
        parent_rows, rows = rows, starts[n][frequent]
        added = columns[n + 1 if n else 0][rows]
        parents = parent_rows.searchsorted(rows, "right") - 1 if n else columns[1][rows]
        # A context is known by the context that it extends, and the word that it adds.
        begins = np.flatnonzero(changed)
        keys = np.cumsum(shorter[begins]) << 32 | contexts[n][begins]
        nodes = keys.searchsorted((nodes[parents] + 1) << 32 | added if n else added)
        shorter = changed

        times, totals = counts[n][frequent], np.diff(begins, append=len(changed))[nodes]
        before = (grams[-1].counts / grams[-1].totals if n else unigrams / unigrams.sum())[parents]
        worth = ((times - 0.8) * np.log(times / totals / before)).astype(np.float32)  # the likelihood that it adds
        grams.append(Grams(added, times.astype(np.int32), totals.astype(np.int32), parents.astype(np.int32), worth))
    return grams


class _Keeper:
    """Gathers the parts, and raises the bar for an n-gram's worth whenever they outgrow the model's size."""

    def __init__(self, parts: int, order: int, words: int, max_bytes: float) -> None:
        self.parts: list[list[Grams]] = [[] for _ in range(parts)]
        self.bar = -np.inf
        self.max_grams = max_bytes / CELL_BYTES
        self.higher = np.zeros((order - 1, 4), np.int64)
        self.predecessors = np.zeros(words, np.int64)
        self.lock = Lock()

    def add(self, part: int, grams: list[Grams], counts_of_counts: NDArray[np.int64], bigram_ends: Ids) -> None:
        grams = prune(grams, self.bar)
        with self.lock:
            self.parts[part] = grams
            self.higher += counts_of_counts
            self.predecessors += np.bincount(bigram_ends, minlength=len(self.predecessors))
            worth = np.concatenate([level.worth for levels in self.parts for level in levels])
            if len(worth) > 1.2 * self.max_grams:
                self.bar = float(np.partition(worth, -int(self.max_grams))[-int(self.max_grams)])
                self.parts = [prune(levels, self.bar) for levels in self.parts]

    def counts_of_counts(self) -> NDArray[np.int64]:
        return np.vstack([np.bincount(self.predecessors, minlength=5)[1:5], self.higher])

    def joined(self) -> list[Grams]:
        result = []
        offsets = [0] * len(self.parts)
        for levels in zip(*filter(None, self.parts), strict=True):
            result.append(
                Grams(
                    np.concatenate([level.added for level in levels]),
                    np.concatenate([level.counts for level in levels]),
                    np.concatenate([level.totals for level in levels]),
                    np.concatenate([level.parents + offset for level, offset in zip(levels, offsets, strict=False)]),
                    np.concatenate([level.worth for level in levels]),
                )
            )
            offsets = [0, *np.cumsum([len(level.counts) for level in levels]).tolist()]
        return result


def prune(grams: list[Grams], bar: float) -> list[Grams]:
    kept = [level.worth >= bar for level in grams]
    return [level.select(rows, parents) for level, rows, parents in zip(grams, kept, [None, *kept], strict=False)]
