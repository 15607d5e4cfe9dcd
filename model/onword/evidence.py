"""What every source says about the next token, gathered once for each word that is typed."""

from collections.abc import Sequence

import numpy as np

from onword.lexicon import STEM_BUCKETS, Lexicon
from onword.sources import nearby
from onword.sources.counts import CONTEXTS, Counts
from onword.sources.ngram import NGram
from onword.sources.reader import SHARPNESS, Reading
from onword.vocabulary import SHAPES, Floats, Ids

# The sources, in the order of the gate's outputs, by the name that users see.
_VOTERS = ("document",) * len(nearby.KINDS) + ("similar states",) * len(SHARPNESS) + ("workspace",) * len(CONTEXTS)
SOURCES = (*_VOTERS, "workspace", "lstm", "n-gram")
ANY_IN_DOCUMENT, FIRST_WORKSPACE, ANY_IN_WORKSPACE = 0, len(_VOTERS) - len(CONTEXTS), len(_VOTERS)
LSTM, NGRAM = len(SOURCES) - 2, len(SOURCES) - 1
IN_CONTEXT = [nearby.KINDS.index("after-1"), FIRST_WORKSPACE]  # the word has followed the last one before
# A fixed mixture that only has to put the right word on the gate's shortlist.
ROUGH_WEIGHTS = np.array(
    [
        0.04,
        0.002,
        0.02,
        0.03,
        0.03,
        0.04,
        0.04,
        0.04,
        0.04,
        0.005,
        0.03,
        0.03,
        0.04,
        0.05,
        0.05,
        0.05,
        0.02,
        0.55,
        0.12,
    ],
    np.float32,
)


class Evidence:
    def __init__(
        self,
        ngram: NGram,
        lexicon: Lexicon,
        before: Ids,
        after: Ids,
        tables: Sequence[Counts],
        reading: Reading | None,
        voting: bool = True,
    ) -> None:
        self.lexicon, self.before, self.after, self.tables, self.reading = lexicon, before, after, tables, reading
        self.voting = voting
        self.context: list[int] = lexicon.closed(before[-ngram.order :], len(lexicon.vocabulary)).tolist()
        self.ngram = ngram.distribution(self.context)
        document = before if voting else before[-1:]
        self._gather_votes(document)
        self.stems = np.bincount(lexicon.stems.take(document[-4000:]), minlength=STEM_BUCKETS)

        # The network knows the commonest words. For each class of the others it has one probability.
        self.classes = (reading.probabilities if reading else self.ngram)[: len(SHAPES)]
        self.known = len(reading.probabilities) if reading else len(self.ngram)
        self.beyond = float(self.ngram[self.known :].sum() + self.ngram[: len(SHAPES)].sum())
        self.rough = self._mix_roughly()

    def counts(self, ids: Ids) -> Floats:
        """Each word's votes from the writer's own text, as [sources, words]."""
        slots = np.zeros(len(self.rough), np.int16)
        slots[ids] = np.arange(1, len(ids) + 1)
        slot = slots.take(self._ids)
        hit = slot.nonzero()[0]
        cells = self._voters[hit] * len(ids) + slot[hit] - 1
        counts = np.bincount(cells, self._weights[hit], LSTM * len(ids)).astype(np.float32).reshape(LSTM, len(ids))
        for table in self.tables:
            counts[ANY_IN_WORKSPACE] += _take(table.unigrams, ids)
        return counts

    def probabilities(self, ids: Ids, counts: Floats) -> Floats:
        """Each source's probability for each word, as [sources, words]."""
        result = np.zeros((len(SOURCES), len(ids)), np.float32)
        result[:LSTM] = counts / self._divisors[:, None]
        result[NGRAM] = _take(self.ngram, ids)
        if self.reading:
            shared = self.classes[self.lexicon.shapes[ids]] * result[NGRAM] / self.beyond
            result[LSTM] = np.where(ids < self.known, self.reading.probabilities.take(ids, mode="clip"), shared)
        return result

    def _gather_votes(self, document: Ids) -> None:
        """All votes in three flat arrays, so that one pass over them answers for any set of words."""
        votes: list[tuple[int, Ids, np.ndarray | None]] = [
            (voter, *vote) for voter, vote in enumerate(nearby.votes(document, self.after))
        ]
        if self.reading and self.voting:
            votes += [(n, self.reading.followers, vote) for n, vote in enumerate(self.reading.votes, len(votes))]
        context = self.before[-max(CONTEXTS) :].tolist()
        for table in self.tables:
            votes += [(voter, *vote) for voter, vote in enumerate(table.followers(context), FIRST_WORKSPACE)]

        self._ids = np.concatenate([ids for _, ids, _ in votes], dtype=np.intp)
        self._voters = np.repeat([voter for voter, _, _ in votes], [len(ids) for _, ids, _ in votes])
        self._weights = np.ones(len(self._ids), np.float32)
        self.totals = np.zeros(LSTM, np.float32)
        at = 0
        for voter, ids, weights in votes:
            part = self._weights[at : (at := at + len(ids))]
            if weights is not None:
                part[:] = weights
            self.totals[voter] += len(ids) if weights is None else part.sum()
        self.totals[ANY_IN_WORKSPACE] = sum(table.total for table in self.tables)
        self._divisors = self.totals + 0.5

    def _mix_roughly(self) -> Floats:
        rough = np.zeros(len(self.lexicon.words), np.float32)
        own = ROUGH_WEIGHTS[NGRAM] + (0 if self.reading else ROUGH_WEIGHTS[LSTM])
        np.multiply(self.ngram, own, out=rough[: len(self.ngram)])
        if self.reading:
            rough[: self.known] += ROUGH_WEIGHTS[LSTM] * self.reading.probabilities
            rough[self.known :] *= 1 + ROUGH_WEIGHTS[LSTM] / own * float(self.classes.sum()) / self.beyond
        factors = ROUGH_WEIGHTS[:LSTM] / self._divisors
        np.add.at(rough, self._ids, self._weights * factors.take(self._voters))
        for table in self.tables:
            rough[: len(table.unigrams)] += factors[ANY_IN_WORKSPACE] * table.unigrams
        rough[: len(SHAPES)] = 0
        return rough


def _take(values: Floats, ids: Ids) -> Floats:
    """The values at `ids`, and zero past the end."""
    taken: Floats = values.take(ids, mode="clip") * (ids < len(values))
    return taken
