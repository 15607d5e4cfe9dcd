"""Keeps back the words that a writer would not thank us for."""

from functools import lru_cache

from onword.forecast import Choice
from onword.lexicon import Lexicon
from onword.memory.recall import Recall
from onword.model import Model
from onword.text import tokens
from onword.text.offensive import is_offensive
from onword.text.slips import corrections
from onword.vocabulary import COMMON_WORDS, fold


class Screen:
    def __init__(self, model: Model, lexicon: Lexicon, recall: Recall) -> None:
        self._model, self._lexicon, self._recall = model, lexicon, recall
        self._common = set(model.vocabulary.words[:COMMON_WORDS])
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
        if not word.islower() and word_id not in self._lexicon.only_opening:
            return 0  # names and acronyms are spelt every which way
        word = word.lower()
        unfinished = (self._lexicon.starting_with(fold(word)) < min(COMMON_WORDS, len(self._model.vocabulary))).any()
        return 2 if (unfinished and word.isascii()) or any(corrections(word, self._common, long=4)) else 0
