"""Counts the input's words and chooses the vocabulary."""

from collections import Counter, defaultdict
from itertools import count

import numpy as np

from onword.models.language import Language
from onword.models.model import Model
from onword.models.vocabulary import RESERVED, Ids, Vocabulary
from onword.text import tokens
from onword.training.recipes import Recipe

MAX_NEW_NETWORK_WORDS = 8000


class Census:
    """How often, and how widely, each spelling occurs."""

    def __init__(self) -> None:
        self.index: dict[str, int] = defaultdict(count().__next__)
        self.counts = np.zeros(0)
        self.spread = np.zeros(0)  # documents that hold it, by their kind's weight

    def add(self, types: list[str], ids: Ids, lengths: list[int], weights: list[float]) -> Ids:
        """Count a batch of documents, given as indices into `types`, and return its tokens under the census's ids."""
        known = np.array([self.index[word] for word in types], np.int32)
        room = (0, len(self.index) - len(self.counts))
        self.counts, self.spread = np.pad(self.counts, room), np.pad(self.spread, room)
        self.counts[known] += np.bincount(ids)
        pairs = np.unique(np.repeat(np.arange(len(lengths)) << 32, lengths) | ids)
        weight = weights * np.sqrt(np.minimum(lengths, 800) / 800)  # or one-line commits would outvote all prose
        self.spread[known] += np.bincount(pairs & 0xFFFFFFFF, weight[pairs >> 32])
        return known[ids]

    def ranked(self) -> list[tuple[str, int]]:
        """Words and counts, the most useful first: one that fills a single document ranks below its count."""
        in_sentence = dict(zip(self.index, self.counts.tolist(), strict=True))
        counts: Counter[str] = Counter()
        spread: dict[str, float] = defaultdict(float)
        for (word, times), documents in zip(in_sentence.items(), self.spread.tolist(), strict=True):
            if word[0] == tokens.OPENER:
                word = word[1:]
                word = word.lower() if in_sentence.get(word.lower(), 0) > in_sentence.get(word, 0) else word
            counts[word] += int(times)
            spread[word] += documents
        words = sorted(counts.keys() - set(RESERVED), key=lambda word: (-counts[word] * spread[word] ** 3, word))
        return [(word, counts[word]) for word in (*RESERVED, *words)]


def choose_vocabulary(
    ranked: list[tuple[str, int]], recipe: Recipe, language: Language, base: Model | None
) -> tuple[Vocabulary, int]:
    """The vocabulary, and how many of its words the network is to know."""
    size = len(RESERVED) + recipe.data.words
    if recipe.data.coverage:
        covered = np.cumsum([times for _, times in ranked[len(RESERVED) :]])
        size = len(RESERVED) + int(np.searchsorted(covered, recipe.data.coverage * covered[-1])) + 1
    counts = dict(ranked[:size])
    network_words = min(len(counts), recipe.network.shape.words if recipe.network else 0)
    if base:
        # The base network's words keep their ids, and new words that recur come next.
        known = base.vocabulary.words[: base.manifest.network_shape().words]
        old = set(known)
        new = [word for word, times in ranked[: min(size, len(known))] if times > 1 and word not in old]
        network_words = len(known) + min(len(new), MAX_NEW_NETWORK_WORDS)
        before = dict(zip(base.vocabulary.words, base.vocabulary.counts.tolist(), strict=True))
        counts = {word: max(counts.get(word, 0), before.get(word, 0)) for word in (*known, *new, *before, *counts)}
    return Vocabulary(list(counts), np.array(list(counts.values()), np.uint32), language), network_words


def coverage_curve(ranked: list[tuple[str, int]]) -> list[tuple[int, float]]:
    """For some sizes of vocabulary, the share of the input's words and marks that it covers."""
    covered = np.cumsum([times for _, times in ranked[len(RESERVED) :]])
    sizes = np.unique(np.geomspace(1, max(len(covered), 1), 30).round().astype(int))
    return [(int(size), round(covered[size - 1] / covered[-1], 4)) for size in sizes[: len(covered)]]
