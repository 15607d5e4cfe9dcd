"""Keeps back harmful words until the writer shows that they are meant. The rules are in `language.toml`."""

from collections.abc import Callable, Iterator, Sequence
from functools import lru_cache
from typing import NamedTuple

import numpy as np

from onword.mixing.prediction import Prediction
from onword.models.language import HarmLists, Pattern
from onword.models.vocabulary import Ids, fold
from onword.text import tokens

MEANT_AFTER = 4  # letters typed
MAX_GAP = 4  # fillers between two words of a pattern
MAX_SKIP = 6  # words of any kind, where a pattern has "..."
REACH = 32  # tokens of a sentence that are looked at
MAX_PLACES = 16  # where a word was written before, that are searched for its phrase
_BOUNDARIES = tokens.SENTENCE_ENDS | {*tokens.BREAKS, *tokens.STARTS}
_ANY_WORDS = frozenset({"..."})
_SEEN_THROUGH = frozenset((tokens.HYPHEN, tokens.NUMBER, *"“”‘’()"))


class Word(NamedTuple):
    """What the rules say of a token, whatever its context."""

    key: str
    forms: frozenset[str]  # itself, and the words that it may be an inflection of
    kinds: frozenset[str]  # those, and the lists that they are on
    leads: tuple[Pattern, ...]  # what makes it harmful, by coming before it
    group_leads: tuple[Pattern, ...]  # what makes it a group's name
    is_judgement: bool
    is_neutral: bool
    is_filler: bool


class HarmFilter:
    """Judges a word by its text alone, so that it does not matter which source proposed it."""

    def __init__(self, lists: HarmLists) -> None:
        self._lists = lists
        self._word = lru_cache(1 << 15)(self._describe)
        self._last: _Place | None = None

    def allows(self, prediction: Prediction, text: str, typed: str) -> bool:
        word, place = self._word(text), self._place(prediction)
        judges = place.groups and (word.is_judgement or (place.awaits_verdict and not word.is_neutral))
        if not (judges or word.leads) or _is_typed(word, typed):
            return True
        if judges and not place.has_written(word):
            return False
        for lead in word.leads:
            if (found := _match(lead, place.sentence)) is not None and not place.has_phrase(lead, found, word):
                return False
        return True

    def allows_ghost(self, prediction: Prediction, text: str, typed: str, is_first: bool) -> bool:
        """No list holds every judgement, so of a group ghost text says only what the writer has said of it."""
        word, place = self._word(text), self._place(prediction)
        if not place.groups or not text[0].isalpha() or _is_typed(word, typed) or (is_first and word.is_neutral):
            return True
        return place.has_said_of_group(word)

    def _place(self, prediction: Prediction) -> "_Place":
        place = self._last
        if place is None or place.before is not prediction.context.before:
            place = self._last = _Place(prediction, self._word, self._lists.verdicts)
        return place

    def _describe(self, text: str) -> Word:
        lists = self._lists
        forms, kinds = lists.forms(text), lists.kinds(text)
        return Word(
            fold(text),
            forms,
            kinds,
            leads=tuple(pattern[:-1] for pattern in lists.phrases if pattern[-1] & kinds),
            group_leads=tuple(pattern[:-1] for pattern in lists.groups if pattern[-1] & kinds),
            is_judgement="Judgement" in kinds,
            is_neutral="Neutral" in kinds or not text[0].isalpha(),
            is_filler="Filler" in kinds or text in _SEEN_THROUGH,
        )


class _Place:
    """The sentence so far, and the document around it.

    Tokens that ghost text has only imagined count as written: each has passed these rules, so none adds a harmful
    word or phrase that was not meant.
    """

    def __init__(self, prediction: Prediction, describe: Callable[[str], Word], verdicts: list[Pattern]) -> None:
        self.before, self._after = prediction.context.before, prediction.context.after
        self._lexicon, self._describe = prediction.lexicon, describe
        self.sentence = self._sentence_ending(self.before)
        self.groups = _groups(self.sentence)
        self.awaits_verdict = bool(self.groups) and any(_match(pattern, self.sentence) for pattern in verdicts)

    def has_written(self, word: Word) -> bool:
        return next(self._sentences_before(word), None) is not None

    def has_phrase(self, lead: Pattern, found: list[Word], word: Word) -> bool:
        """Whether the document has the word after these same words: "myself" alone does not excuse "kill myself"."""
        earlier = (_match(lead, sentence) for sentence in self._sentences_before(word))
        return any(words is not None and _are_same(words, found) for words in earlier)

    def has_said_of_group(self, word: Word) -> bool:
        """Whether the document has the word after the same group and the same last word."""
        return any(
            _are_same(sentence[-1:], self.sentence[-1:]) and _are_same(_groups(sentence), self.groups)
            for sentence in self._sentences_before(word)
        )

    def _sentences_before(self, word: Word) -> Iterator[list[Word]]:
        """What leads up to the word, at places where the document has it in any case."""
        words = self._lexicon.words
        for spelling in self._lexicon.starting_with(word.key).tolist():
            if fold(words[spelling]) != word.key:
                continue
            for ids in (self.before, self._after):
                for at in np.flatnonzero(ids == spelling)[: -MAX_PLACES - 1 : -1].tolist():
                    yield self._sentence_ending(ids[:at])

    def _sentence_ending(self, ids: Ids) -> list[Word]:
        """With the sentence before it, if it begins by referring to that: "They are"."""
        words, sentence = self._lexicon.words, list[Word]()
        for token in ids[: -REACH - 1 : -1].tolist():
            if words[token] in _BOUNDARIES and not (sentence and "Referring" in sentence[-1].kinds):
                break
            sentence.append(self._describe(words[token]))
        return sentence[::-1]


def _is_typed(word: Word, typed: str) -> bool:
    """The letters must be the word's own, or a correction would turn "rope" into something else."""
    return bool(typed) and fold(typed)[:MEANT_AFTER] == word.key[:MEANT_AFTER]


def _match(pattern: Pattern, words: Sequence[Word]) -> list[Word] | None:
    """The words that fit the pattern at the end of these, fillers aside."""
    if not pattern:
        return []
    if pattern[-1] == _ANY_WORDS:
        ends = range(len(words), max(len(words) - MAX_SKIP - 1, 0), -1)
        return next(filter(None, (_match(pattern[:-1], words[:end]) for end in ends)), None)
    for at in reversed(range(max(len(words) - MAX_GAP - 1, 0), len(words))):
        word = words[at]
        if not pattern[-1].isdisjoint(word.kinds) and (rest := _match(pattern[:-1], words[:at])) is not None:
            return [*rest, word]
        if not word.is_filler:
            break
    return None


def _groups(sentence: list[Word]) -> list[Word]:
    """The words that name a group of people. Of a name in several, it is the first: "black" in "black people"."""
    return [
        (found or [word])[0]
        for at, word in enumerate(sentence)
        for lead in word.group_leads
        if (found := _match(lead, sentence[:at])) is not None
    ]


def _are_same(these: Sequence[Word], those: Sequence[Word]) -> bool:
    return len(these) == len(those) and all(a.forms & b.forms for a, b in zip(these, those, strict=True))
