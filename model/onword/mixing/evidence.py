"""What every source says about the next token, gathered once for each word that is typed."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from onword.documents.lexicon import STEM_BUCKETS, Lexicon
from onword.mixing.sources import ANY_IN_WORKSPACE, COUNTED, INDEX, LSTM, NGRAM, SOURCES
from onword.models.ngram import NGram
from onword.models.vocabulary import SHAPES, Floats, Ids
from onword.sources import nearby
from onword.sources.counts import CONTEXTS, Counts
from onword.sources.large.words import LargeReading
from onword.sources.network_reader import Reading
from onword.text import tokens

NO_TOKENS: Ids = np.zeros(0, np.int32)


class Context(NamedTuple):
    """All that a prediction rests on, apart from the model."""

    before: Ids  # the document's tokens up to the word that is being typed
    after: Ids = NO_TOKENS  # and past it
    tables: Sequence[Counts] = ()  # of the writer's other text
    reading: Reading | None = None  # the LSTM's, of `before`
    large: LargeReading | None = None  # a larger model's, of the text itself
    voting: bool = True  # whether the document votes on its own next word


class Evidence:
    def __init__(self, ngram: NGram, lexicon: Lexicon, weights: Floats, context: Context) -> None:
        """`weights` are those of the rough mixture."""
        self.lexicon, self.context, self.reading = lexicon, context, context.reading
        self.recent = [lexicon.words[word] for word in context.before[-16:].tolist()]
        self.opening = tokens.opens_sentence(self.recent)
        self.ngram_context: list[int] = lexicon.closed(context.before[-ngram.order :], len(lexicon.vocabulary)).tolist()
        self.ngram = ngram.distribution(self.ngram_context)
        document = context.before if context.voting else context.before[-1:]
        self._gather_votes(document)
        self.stems = np.bincount(lexicon.stems.take(document[-4000:]), minlength=STEM_BUCKETS)

        # The network knows the commonest words. For each class of the others it has one probability.
        self.classes = (self.reading.probabilities if self.reading else self.ngram)[: len(SHAPES)]
        self.rare = float(self.classes.sum())
        self.known = len(self.reading.probabilities) if self.reading else len(self.ngram)
        self.beyond = float(self.ngram[self.known :].sum() + self.ngram[: len(SHAPES)].sum())
        self.rough = self._mix_roughly(weights)

    def counts(self, ids: Ids) -> Floats:
        """Each word's votes from the writer's own text, as [counting sources, words]."""
        slots = np.zeros(len(self.rough), np.int16)
        slots[ids] = np.arange(1, len(ids) + 1)
        slot = slots.take(self._ids)
        hit = (slot != 0).nonzero()[0]
        cells = self._voters.take(hit) * len(ids) + slot.take(hit) - 1
        votes = np.bincount(cells, self._weights.take(hit), COUNTED * len(ids))
        counts = votes.astype(np.float32).reshape(COUNTED, len(ids))
        for table in self.context.tables:
            counts[ANY_IN_WORKSPACE] += _take(table.unigrams, ids)
        return counts

    def probabilities(self, ids: Ids, counts: Floats) -> Floats:
        """Each source's probability for each word, as [sources, words]."""
        result = np.zeros((len(SOURCES), len(ids)), np.float32)
        result[:COUNTED] = counts / self._divisors[:, None]
        result[NGRAM] = _take(self.ngram, ids)
        if self.reading:
            shared = self.classes.take(self.lexicon.shapes.take(ids)) * result[NGRAM] / self.beyond
            result[LSTM] = np.where(ids < self.known, self.reading.probabilities.take(ids, mode="clip"), shared)
        return result

    def _gather_votes(self, document: Ids) -> None:
        """All votes in three flat arrays, so that one pass over them answers for any set of words."""
        context = self.context
        votes = [*nearby.votes(document, context.after)]
        if self.reading and context.voting:
            votes += self.reading.votes()
        last_tokens = context.before[-max(CONTEXTS) :].tolist()
        for table in context.tables:
            votes += table.votes(last_tokens)

        self._ids = np.concatenate([vote.ids for vote in votes], dtype=np.intp)
        self._voters = np.repeat([INDEX[vote.source] for vote in votes], [len(vote.ids) for vote in votes])
        self._weights = np.ones(len(self._ids), np.float32)
        totals, at = [0.0] * COUNTED, 0
        for source, ids, weights in votes:
            part = self._weights[at : (at := at + len(ids))]
            if weights is not None:
                part[:] = weights
            totals[INDEX[source]] += len(ids) if weights is None else float(part.sum())
        totals[ANY_IN_WORKSPACE] = sum(table.total for table in context.tables)
        self.totals = np.array(totals, np.float32)
        self._divisors = self.totals + 0.5

    def _mix_roughly(self, weights: Floats) -> Floats:
        rough = np.empty(len(self.lexicon.words), np.float32)
        own = weights[NGRAM] + (0 if self.reading else weights[LSTM])
        np.multiply(self.ngram, own, out=rough[: len(self.ngram)])
        rough[len(self.ngram) :] = 0
        if self.reading:
            rough[: self.known] += weights[LSTM] * self.reading.probabilities
            rough[self.known :] *= 1 + weights[LSTM] / own * self.rare / self.beyond
        factors = weights[:COUNTED] / self._divisors
        np.add.at(rough, self._ids, self._weights * factors.take(self._voters))
        for table in self.context.tables:
            rough[: len(table.unigrams)] += factors[ANY_IN_WORKSPACE] * table.unigrams
        if weights[LSTM]:  # then the LSTM's share of the shortlist's last row stands for the classes
            rough[: len(SHAPES)] = 0
        return rough


def _take(values: Floats, ids: Ids) -> Floats:
    """The values at `ids`, and zero past the end."""
    taken: Floats = values.take(ids, mode="clip") * (ids < len(values))
    return taken
