"""Turns counts into a back-off model, by modified Kneser-Ney or Stupid Back-off."""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from onword.models.ngram import Level, NGram, pack, value_bits
from onword.models.vocabulary import Ids
from onword.training.ngram.counting import CELL_BYTES, Counted, Grams, Rows, prune

Reals = NDArray[np.float64]
# For each n-gram of a level: the row that it backs off to, and the word that it adds to that one's context.
Link = tuple[NDArray[np.integer], Ids]
STUPID_FACTOR = 0.4
FALLBACK_DISCOUNTS = (0.5, 1.0, 1.5)  # where the corpus is too small to estimate them


class Contexts(NamedTuple):
    """One level of the tree of contexts."""

    parents: Rows
    words: Ids
    of_gram: Rows


def estimate(counted: Counted, smoothing: str, max_bytes: float) -> NGram:
    grams, tree = _fit_size(counted.grams, max_bytes - CELL_BYTES * len(counted.unigrams))
    if smoothing == "stupid-backoff":
        probabilities = [counted.unigrams / counted.unigrams.sum(), *(g.counts / g.totals for g in grams)]
        backoffs = [np.full(len(contexts.words), STUPID_FACTOR) for contexts in tree]
    else:
        probabilities, backoffs = _kneser_ney(counted, grams, tree)
    return assemble(_links(grams), tree, probabilities, backoffs)


def assemble(links: list[Link], tree: list[Contexts], probabilities: list[Reals], backoffs: list[Reals]) -> NGram:
    words = np.arange(len(probabilities[0]))
    bits = value_bits(len(words))
    sizes = [1, *(len(contexts.words) for contexts in tree)]
    children = [_starts(contexts.parents, size) for contexts, size in zip(tree, sizes, strict=False)]
    children.append(np.zeros(0, np.uint32))
    root, everything = np.zeros(1, np.uint32), np.array([0, len(words)], np.uint32)
    levels = [Level(root, children[0], everything, pack(words, probabilities[0], bits))]
    for n, ((parents, _), contexts) in enumerate(zip(links, tree, strict=True), 1):
        words = words[parents]
        entries = np.sort(contexts.of_gram << 32 | pack(words, probabilities[n], bits)).astype(np.uint32)
        cells = pack(contexts.words, backoffs[n - 1], bits)
        levels.append(Level(cells, children[n], _starts(contexts.of_gram, sizes[n]), entries))
    return NGram(levels)


def discounts(counts_of_counts: NDArray[np.int64]) -> Reals:
    """Chen and Goodman's discounts, indexed by a count of 0, 1, 2, or 3 and more."""
    if counts_of_counts.all():
        n = counts_of_counts.astype(float)
        found = np.arange(1, 4) - np.arange(2, 5) * n[0] / (n[0] + 2 * n[1]) * n[1:] / n[:-1]
        if (found > 0).all():
            return np.array([0, *found])
    return np.array([0, *FALLBACK_DISCOUNTS])


def _kneser_ney(counted: Counted, grams: list[Grams], tree: list[Contexts]) -> tuple[list[Reals], list[Reals]]:
    """A kept n-gram counts once toward the shorter one, as usual. A pruned one gives it all its count,
    since the shorter one must now predict it (Siivola, Hirsimäki and Virpioja's revised pruning)."""
    raw: list[NDArray[np.integer]] = [counted.unigrams, *(level.counts for level in grams)]
    spent = [np.bincount(g.parents, g.counts - 1, len(c)).astype(np.int64) for g, c in zip(grams, raw, strict=False)]
    spent.append(np.zeros(len(raw[-1]), np.int64))

    def discounted(n: int) -> Reals:
        counts = raw[n] - spent[n]
        result: Reals = counts - discounts(counted.counts_of_counts[n])[np.minimum(counts, 3)]
        return result

    own = discounted(0) / (raw[0] - spent[0]).sum()
    probabilities = [own + (1 - own.sum()) / len(own)]
    backoffs: list[Reals] = []
    for n, (level, contexts) in enumerate(zip(grams, tree, strict=True), 1):
        size = len(contexts.words)
        own = discounted(n) / (level.totals - np.bincount(contexts.of_gram, spent[n], size)[contexts.of_gram])
        backoffs.append(np.ones(size) - np.bincount(contexts.of_gram, own, size))
        probabilities.append(own + backoffs[-1][contexts.of_gram] * probabilities[-1][level.parents])
    return probabilities, backoffs


def _fit_size(grams: list[Grams], max_bytes: float) -> tuple[list[Grams], list[Contexts]]:
    """Prune to the size. A context is paid for by its worthiest n-gram."""
    tree = tree_of(_links(grams))
    worth = [level.worth for level in grams]
    for n, (level, contexts) in enumerate(zip(grams, tree, strict=True), 1):
        best = np.full(len(contexts.words), -np.inf, np.float32)
        np.maximum.at(best, contexts.of_gram, level.worth)
        worth += [best] * (2 if n == len(grams) else 3)
    cells = np.concatenate(worth)
    if CELL_BYTES * len(cells) <= max_bytes:
        return grams, tree
    last_out = len(cells) - max(int(max_bytes / CELL_BYTES), 0) - 1
    grams = prune(grams, np.nextafter(np.partition(cells, last_out)[last_out], np.float32(np.inf)))
    return grams, tree_of(_links(grams))


def tree_of(links: list[Link]) -> list[Contexts]:
    tree: list[Contexts] = []
    for parents, added in links:
        keys = tree[-1].of_gram[parents] << 32 | added if tree else added.astype(np.intp)
        unique, of_gram = np.unique(keys, return_inverse=True)
        tree.append(Contexts(unique >> 32, unique.astype(np.int32), of_gram))
    return tree


def _links(grams: list[Grams]) -> list[Link]:
    return [(level.parents, level.added) for level in grams]


def _starts(owners: Rows, size: int) -> NDArray[np.uint32]:
    return np.concatenate([[0], np.bincount(owners, minlength=size).cumsum()]).astype(np.uint32)
