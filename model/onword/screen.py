"""Keeps back the words that a writer would not thank us for."""

from functools import lru_cache

from onword.forecast import Choice
from onword.lexicon import Lexicon
from onword.memory.recall import Recall
from onword.model import Model
from onword.text import tokens
from onword.text.offensive import is_offensive
from onword.text.slips import neighbours
from onword.vocabulary import COMMON_WORDS, fold


class Screen:
    def __init__(self, model: Model, lexicon: Lexicon, recall: Recall) -> None:
        self._model, self._lexicon, self._recall = model, lexicon, recall
        self._common = set(model.vocabulary.words[:COMMON_WORDS])
        self._names = {word.lower() for word in self._common if word.istitle()}
        self._uses_needed = lru_cache(maxsize=4096)(self._judge)

    def allows(self, choice: Choice) -> bool:
        return choice.uses >= self._uses_needed(choice.id) and not self._recall.forgotten.blocks(choice.text)

    def _judge(self, word_id: int) -> float:
        """How often the writer must have used a word before it is offered: a typo seldom recurs."""
        word = self._lexicon.words[word_id]
        if is_offensive(word):
            return float("inf")
        if word in self._model.misspellings:
            return 3
        if word_id < len(self._model.vocabulary) or not tokens.is_word(word):
            return 0
        small = word.lower()
        if word.islower() or word_id in self._lexicon.only_opening:
            limit = min(COMMON_WORDS, len(self._model.vocabulary))
            unfinished = word.isascii() and (self._lexicon.starting_with(fold(word)) < limit).any()
            if unfinished or _is_slip(small, self._common):
                return 2
        # Short names and acronyms are spelt every which way.
        return 2 if word.istitle() and len(word) > 5 and _is_slip(small, self._names) else 0


def _is_slip(word: str, known: set[str]) -> bool:
    """A known word with one more letter at its end is more likely a plural or a past tense."""
    return any(right in known and (right != word[:-1] or word[-1] not in "sdr") for right, _ in neighbours(word))
