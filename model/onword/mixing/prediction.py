"""The next token's likeliest spellings, given a context and the letters typed so far.

A rough mixture draws up a shortlist. The gate then weighs the sources anew for each word on it, and for
one more row that stands for all other words.
"""

from typing import NamedTuple

import numpy as np

from onword.documents.lexicon import Lexicon
from onword.mixing import features
from onword.mixing.evidence import Context, Evidence
from onword.mixing.mixer import Mixer
from onword.mixing.sources import ANY_IN_DOCUMENT, ANY_IN_WORKSPACE, LARGE, LSTM, NGRAM
from onword.models.vocabulary import SHAPES, Floats, Ids, fold
from onword.sources.large.words import WordChances
from onword.text import casing, tokens

SHORTLIST = 24
OTHER_CASE = 0.03  # the rough odds that a word is wanted in a case that it, or the writer, does not have
UNSEEN = 0.3  # the rough share of the rare words' probability that goes to words no source has seen


class Choice(NamedTuple):
    id: int
    text: str
    probability: float  # given the typed letters
    uses: float  # in the writer's own text
    shares: Floats  # of the probability, by source


class Shortlist(NamedTuple):
    ids: list[int]
    texts: list[str]
    uses: Floats
    parts: Floats  # [words + 1, sources], under the rough weights
    features: Floats  # [words + 1, features]


class Prediction:
    def __init__(self, mixer: Mixer, lexicon: Lexicon, context: Context) -> None:
        self.mixer, self.model, self.lexicon, self.context = mixer, mixer.model, lexicon, context
        self.evidence = evidence = Evidence(self.model.ngram, lexicon, mixer.weights, context)
        self.rough, self.opening = evidence.rough, evidence.opening
        # Two ordinary words in capitals, as against two acronyms.
        usual = self.model.vocabulary.ids
        self._shouting = all(
            w.isupper() and len(w) > 1 and usual.get(w.lower(), 1e9) < usual.get(w, 1e9) for w in evidence.recent[-2:]
        )
        self._capital = self.opening and not tokens.may_run_on(evidence.recent)
        self._situation = features.of_situation(evidence)
        self._choices: dict[tuple[str, int], list[Choice]] = {}
        self._large: dict[bool, WordChances] = {}  # by whether words get a capital
        self.next: Prediction | None = None  # the last result of `after`, as the writer often types just that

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
        others += self.evidence.rare * UNSEEN * self.mixer.weights[LSTM]
        return max((1 - sum(choice.probability for choice in choices)) * float(self.rough[token] / others), 1e-12)

    def uses(self, token: int) -> float:
        """How often the writer's own text has it."""
        if token >= len(self.rough):
            return 0
        counts = self.evidence.counts(np.array([token], np.int32))
        return float(counts[ANY_IN_DOCUMENT, 0] + counts[ANY_IN_WORKSPACE, 0])

    def after(self, choice: Choice, with_network: bool) -> "Prediction":
        """The prediction one token on."""
        if self.next is None or self.next.context.before[-1] != choice.id:
            now, ids = self.context, np.array([choice.id], np.int32)
            reading = now.reading.after(ids) if now.reading and with_network else None
            large = (
                now.large.after(choice.text.replace(tokens.ABBREVIATION_DOT, "."))
                if now.large and with_network
                else None
            )
            context = now._replace(before=np.concatenate([now.before, ids]), reading=reading, large=large)
            self.next = Prediction(self.mixer, self.lexicon, context)
        return self.next

    def alone(self) -> "Prediction":
        """The model's own prediction, here and further on, without the votes of the writer's text."""
        context = Context(self.context.before, reading=self.context.reading, large=self.context.large, voting=False)
        return Prediction(self.mixer, self.lexicon, context)

    def spell(self, word: str, prefix: str = "") -> str:
        return casing.cased(word, prefix, self._capital, self._shouting and word[0].isalpha())

    def matching(self, key: str) -> Ids:
        """The words whose folded spelling begins with `key`."""
        ids = self.lexicon.starting_with(key)
        return ids[ids < len(self.rough)] if len(self.lexicon.words) > len(self.rough) else ids

    def shortlist(self, prefix: str, size: int = SHORTLIST) -> Shortlist:
        likeliest, mass = self._likeliest(prefix, size)
        words, only_opening = self.lexicon.words, self.lexicon.only_opening if prefix.islower() else ()
        ids, texts, spellings = [], [], list[float]()
        for word_id in likeliest.tolist():
            word = words[word_id]
            text = self.spell(word.lower() if word_id in only_opening else word, prefix)
            as_typed = text.startswith(prefix)
            if as_typed or casing.keeps_intent(text, prefix):
                recased = text != word and (text[1:] != word[1:] or not self.opening)
                ids.append(word_id)
                texts.append(text)
                spellings += not text[0].isalpha(), recased, not as_typed, len(text) - len(prefix)
        return self._described(
            prefix, ids, texts, np.array([*spellings, 0, 0, 0, 0], np.float32).reshape(-1, 4).T, mass
        )

    def _large_chances(self, prefix: str) -> WordChances | None:
        capital = prefix[0].isupper() if prefix else self._capital
        if self.context.large and capital not in self._large:
            self._large[capital] = WordChances(self.context.large, self.rough, capital)
        return self._large.get(capital)

    def _likeliest(self, prefix: str, size: int) -> tuple[Ids, float]:
        """The likeliest words that fit the prefix, and the rough probability of all that do."""
        large, large_weight = self._large_chances(prefix), self.mixer.weights[LARGE]
        if prefix:
            ids, capital = self.matching(fold(prefix)), prefix[0].isupper()
            weights = self.rough.take(ids)
            odds = _CASE_ODDS[capital].take(self.lexicon.capital.take(ids).view(np.uint8))
            if not (self.opening and capital):
                weights *= odds
            mass = float(weights.sum())
            if large:  # it has been asked about the typed case
                fit = np.float32(1) if capital else odds
                large.refine(ids, weights * 0.2 + large.values.take(ids) * fit)
                weights += large_weight * large.values.take(ids) * fit
        else:
            # The commonest words set a floor that spares sorting the whole vocabulary.
            mixed = self.rough + large_weight * large.values if large else self.rough
            head = mixed[len(SHAPES) : 40 * size]
            floor = np.partition(head, -min(size, len(head)))[-min(size, len(head))]
            ids = np.flatnonzero(mixed[len(SHAPES) :] >= floor).astype(np.int32) + len(SHAPES)
            weights, mass = mixed.take(ids), float(self.rough.sum())
        best = weights.argpartition(-size)[-size:] if len(ids) > size else np.arange(len(ids))
        return ids[best[weights[best] > 0]], mass

    def _described(self, prefix: str, ids: list[int], texts: list[str], spellings: Floats, mass: float) -> Shortlist:
        """Add the row for all other words, and what the gate knows of each row."""
        evidence, weights = self.evidence, self.mixer.weights
        is_mark, recased, overruled, left = spellings
        rows = np.array([*ids, 0], np.int32)
        counts = evidence.counts(rows)
        counts[:, -1] = 0
        chances = evidence.probabilities(rows, counts)
        fit = np.where(recased + overruled, np.float32(OTHER_CASE), np.float32(1))
        rough = self.rough.take(rows) * fit
        rough[-1] = max(mass - rough[:-1].sum(), mass / 1e4)
        # The other words are known ones that missed the list, and ones that no source has seen.
        chances[NGRAM, -1] = rough[-1] / weights[NGRAM]
        chances[LSTM, -1] = evidence.rare * UNSEEN * 0.1 ** min(len(prefix), 5)
        chances *= fit
        if large := self._large_chances(prefix):
            chances[LARGE] = large.values.take(rows) * np.where(overruled, fit, 1)
            fitting = large.values.take(self.matching(fold(prefix))).sum() if prefix else 1
            chances[LARGE, -1] = max(fitting - chances[LARGE, :-1].sum(), fitting / 1e3)
        described = features.Rows(
            evidence,
            rows,
            counts,
            chances,
            rough / (mass + 1e-9),
            is_mark,
            recased,
            overruled,
            left,
            large.describe(rows) if large else 0,
        )
        inputs = features.of_rows(described, self._situation, prefix, mass)
        return Shortlist(ids, texts, counts[ANY_IN_DOCUMENT] + counts[ANY_IN_WORKSPACE], chances.T * weights, inputs)

    def _choose(self, found: Shortlist) -> list[Choice]:
        parts = self.mixer.weigh(found.parts, found.features, self.context.large is not None)
        parts /= parts.sum() + 1e-30
        choices = map(Choice, found.ids, found.texts, parts.sum(1).tolist(), found.uses.tolist(), parts)
        merged: dict[str, Choice] = {}
        for choice in sorted(choices, key=lambda choice: (-choice.probability, choice.id)):
            if same := merged.get(choice.text):  # "the" and "The" are one word at a sentence's start
                choice = same._replace(
                    probability=same.probability + choice.probability,
                    uses=same.uses + choice.uses,
                    shares=same.shares + choice.shares,
                )
            merged[choice.text] = choice
        return sorted(merged.values(), key=lambda choice: -choice.probability)


# By whether a capital was typed, and then by whether the word has one.
_CASE_ODDS = (np.array([1, OTHER_CASE], np.float32), np.array([OTHER_CASE, 1], np.float32))
