"""The next token's likeliest spellings, given the evidence and the letters typed so far.

A rough mixture draws up a shortlist. The gate then weighs the sources anew for each word on it, and for
one more row that stands for all other words.
"""

from collections.abc import Sequence
from itertools import compress
from typing import NamedTuple

import numpy as np

from onword.evidence import ANY_IN_DOCUMENT, ANY_IN_WORKSPACE, LSTM, NGRAM, ROUGH_WEIGHTS, SOURCES, Evidence
from onword.model import Model
from onword.sources.counts import Counts
from onword.sources.reader import Reader
from onword.text import casing, tokens
from onword.vocabulary import RESERVED, SHAPES, Floats, Ids, fold

SHORTLIST = 24
OTHER_CASE = 0.03  # the rough odds that a word is wanted in a case that it, or the writer, does not have
UNSEEN = 0.3  # the rough share of the rare words' probability that goes to words no source has seen
_TINY = 1e-9


class Choice(NamedTuple):
    id: int
    text: str
    probability: float  # given the typed letters
    uses: float  # in the writer's own text
    shares: Floats  # of the probability, by source


class Shortlist(NamedTuple):
    ids: Ids
    texts: list[str]
    uses: Floats
    parts: Floats  # [words + 1, sources], under the rough weights
    features: Floats  # [words + 1, features]


class Forecast:
    def __init__(self, model: Model, evidence: Evidence, reader: Reader | None = None, fitting: bool = False) -> None:
        """A model without a gate goes by its n-gram alone, unless this is for `fitting` its gate."""
        self.model, self.evidence, self._reader = model, evidence, reader
        self.lexicon = lexicon = evidence.lexicon
        recent = [lexicon.words[word] for word in evidence.before[-16:].tolist()]
        # Two ordinary words in capitals, as against two acronyms.
        usual = model.vocabulary.ids
        self._shouting = all(
            w.isupper() and len(w) > 1 and usual.get(w.lower(), 1e9) < usual.get(w, 1e9) for w in recent[-2:]
        )
        self.opening = tokens.opens_sentence(recent)
        self._capital = self.opening and not tokens.may_run_on(recent)
        self.rough = evidence.rough
        if not (model.gate or fitting):
            self.rough = np.pad(evidence.ngram, (0, len(evidence.rough) - len(evidence.ngram)))
        self._choices: dict[tuple[str, int], list[Choice]] = {}
        self.sequel: Forecast | None = None
        self._situation = [
            evidence.reading is not None,
            self.opening,
            next((token for token in reversed(recent) if token in tokens.BREAKS), "") == tokens.HEADING,
            recent[-1][0].isupper(),
            tokens.is_word(recent[-1]),
            np.log1p(evidence.before[-1]) / 5,
            np.log(evidence.classes.sum() + _TINY) / 4,
            np.log(evidence.ngram.max()) / 2,
            np.log(evidence.reading.probabilities.max()) / 2 if evidence.reading else 0,
            *(np.log(evidence.totals + 0.05) / 4).tolist(),
        ]

    def choices(self, prefix: str = "", size: int = SHORTLIST) -> list[Choice]:
        """Words, and with no prefix marks and placeholders too, likeliest first."""
        if (prefix, size) not in self._choices:
            self._choices[prefix, size] = self._choose(self.shortlist(prefix, size))
        return self._choices[prefix, size]

    def probability(self, token: int) -> float:
        """Of any token, before a letter is typed. Those off the shortlist share what it leaves."""
        choices = self.choices()
        text = self.spell(self.lexicon.words[token])
        if listed := [choice.probability for choice in choices if choice.text == text]:
            return listed[0]
        others = self.rough.sum(dtype=float) - self.rough[[choice.id for choice in choices]].sum(dtype=float)
        others += float(self.evidence.classes.sum()) * UNSEEN * ROUGH_WEIGHTS[LSTM]
        return max((1 - sum(choice.probability for choice in choices)) * float(self.rough[token] / others), 1e-12)

    def after(self, token: int, with_network: bool) -> "Forecast":
        """The forecast one token on. The last one is kept, as the writer often types just that."""
        if self.sequel is None or self.sequel.evidence.before[-1] != token:
            now, ids = self.evidence, np.array([token], np.int32)
            reading = self._reader.after(now.reading, ids) if self._reader and now.reading and with_network else None
            before = np.concatenate([now.before, ids])
            evidence = Evidence(self.model.ngram, self.lexicon, before, now.after, now.tables, reading, now.voting)
            self.sequel = Forecast(self.model, evidence, self._reader)
        return self.sequel

    def alone(self) -> "Forecast":
        """The model's own forecast, here and further on, without the votes of the writer's text."""
        now = self.evidence
        evidence = Evidence(self.model.ngram, self.lexicon, now.before, now.after[:0], (), now.reading, voting=False)
        return Forecast(self.model, evidence, self._reader)

    def is_for(self, before: Ids, after: Ids, tables: Sequence[Counts], reader: Reader | None) -> bool:
        now = self.evidence
        same_sources = now.tables == tables and self._reader is reader and bool(now.reading) == bool(reader)
        return same_sources and np.array_equal(now.before, before) and np.array_equal(now.after, after)

    def spell(self, word: str, prefix: str = "") -> str:
        return casing.cased(word, prefix, self._capital, self._shouting and word[0].isalpha())

    def matching(self, key: str) -> Ids:
        ids = self.lexicon.starting_with(key)
        return ids[ids < len(self.rough)] if len(self.lexicon.words) > len(self.rough) else ids

    def shortlist(self, prefix: str, size: int = SHORTLIST) -> Shortlist:
        ids, mass = self._likeliest(prefix, size)
        texts, odd, fitting = [], [], []
        for word_id in ids.tolist():
            word = self.lexicon.words[word_id]
            unsure = word_id in self.lexicon.only_opening and prefix.islower()
            text = self.spell(word.lower() if unsure else word, prefix)
            as_typed = text.startswith(prefix)
            texts.append(text)
            odd.append(
                (text[1:] != word[1:] or (text != word and not self.opening), not as_typed, len(text) - len(prefix))
            )
            fitting.append(as_typed or casing.keeps_intent(text, prefix))
        if not all(fitting):
            ids, texts, odd = ids[fitting], list(compress(texts, fitting)), list(compress(odd, fitting))
        return self._described(prefix, ids, texts, np.array([*odd, (0, 0, 0)], np.float32).T, mass)

    def _likeliest(self, prefix: str, size: int) -> tuple[Ids, float]:
        """The likeliest words that fit the prefix, and the rough probability of all that do."""
        if prefix:
            ids = self.matching(fold(prefix))
            weights = self.rough.take(ids)
            if not (self.opening and prefix[0].isupper()):
                weights[self.lexicon.capital.take(ids) != prefix[0].isupper()] *= OTHER_CASE
            mass = float(weights.sum())
        else:
            # The commonest words set a floor that spares sorting the whole vocabulary.
            head = self.rough[len(SHAPES) : 40 * size]
            floor = np.partition(head, -min(size, len(head)))[-min(size, len(head))]
            ids = np.flatnonzero(self.rough[len(SHAPES) :] >= floor).astype(np.int32) + len(SHAPES)
            weights, mass = self.rough.take(ids), float(self.rough.sum())
        best = weights.argpartition(-size)[-size:] if len(ids) > size else np.arange(len(ids))
        return ids[best[weights[best] > 0]], mass

    def _described(self, prefix: str, ids: Ids, texts: list[str], spelling: Floats, mass: float) -> Shortlist:
        """Add the row for all other words, and what the gate knows of each row."""
        evidence, lexicon = self.evidence, self.lexicon
        recased, overruled, left = spelling
        rows = np.append(ids, np.int32(0))
        counts = evidence.counts(rows)
        counts[:, -1] = 0
        chances = evidence.probabilities(rows, counts)
        fit = np.where(recased + overruled, np.float32(OTHER_CASE), np.float32(1))
        rough = self.rough.take(rows) * fit
        rough[-1] = 0
        rough[-1] = max(mass - rough.sum(), mass / 1e4)
        # The other words are known ones that missed the list, and ones that no source has seen.
        chances[NGRAM, -1] = rough[-1] / ROUGH_WEIGHTS[NGRAM]
        chances[LSTM, -1] = evidence.classes.sum() * UNSEEN * 0.1 ** min(len(prefix), 5)
        chances *= fit

        own = np.vstack(
            [
                np.log1p(counts) / 2,
                np.log(chances + _TINY) / 10 + 1,
                chances / (chances.sum(1, keepdims=True) + _TINY),
                np.log(rough / (mass + _TINY) + _TINY) / 5,
                np.log(evidence.classes[lexicon.shapes[rows]] + _TINY) / 5,
                np.log1p(self.model.vocabulary.counts.take(rows, mode="clip") * (rows < len(evidence.ngram))) / 6,
                np.log1p(evidence.stems[lexicon.stems[rows]]) / 2,
                rows >= evidence.known,
                rows >= len(evidence.ngram),
                lexicon.capital[rows],
                [not text[0].isalpha() for text in texts] + [False],
                rows < len(RESERVED),
                rows == 0,
                recased,
                overruled,
                left == 0,
                np.log1p(np.maximum(left, 0)) / 2,
            ],
            dtype=np.float32,
            casting="unsafe",
        )
        shared = [*self._situation, not prefix, len(prefix) == 1, min(len(prefix), 10) / 4, np.log(mass + _TINY) / 6]
        features = np.empty((len(rows), len(own) + len(shared)), np.float32)
        features[:, : len(own)], features[:, len(own) :] = own.T, shared
        return Shortlist(
            ids, texts, counts[ANY_IN_DOCUMENT] + counts[ANY_IN_WORKSPACE], chances.T * ROUGH_WEIGHTS, features
        )

    def _choose(self, found: Shortlist) -> list[Choice]:
        if self.model.gate:
            parts = found.parts * self.model.gate.trust(found.features)
        else:
            parts = found.parts * (np.arange(len(SOURCES)) == NGRAM)
        parts /= parts.sum() + 1e-30
        probabilities, uses, ids = parts.sum(1).tolist(), found.uses.tolist(), found.ids.tolist()
        merged: dict[str, Choice] = {}
        for n in sorted(range(len(ids)), key=lambda n: (-probabilities[n], ids[n])):
            choice = Choice(ids[n], found.texts[n], probabilities[n], uses[n], parts[n])
            if same := merged.get(choice.text):  # "the" and "The" are one word at a sentence's start
                choice = same._replace(
                    probability=same.probability + choice.probability,
                    uses=same.uses + choice.uses,
                    shares=same.shares + choice.shares,
                )
            merged[choice.text] = choice
        return sorted(merged.values(), key=lambda choice: -choice.probability)
