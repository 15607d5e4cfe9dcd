"""The one check that every word passes before it is offered."""

from collections.abc import Callable

from onword.documents.lexicon import Lexicon
from onword.mixing.prediction import Choice, Prediction
from onword.mixing.sources import IN_CONTEXT
from onword.models.model import Model
from onword.models.vocabulary import RESERVED, SHAPES, fold
from onword.suggest.harm import HarmFilter
from onword.text import tokens
from onword.text.slips import neighbours

# Whether a choice of a prediction may be offered, after so much of it has been typed.
Allows = Callable[[Prediction, Choice, str], bool]


class WordFilter:
    """Keeps back offensive, harmful, forgotten and misspelt words, and guesses in a language that the model lacks."""

    def __init__(self, model: Model, is_forgotten: Callable[[str], bool]) -> None:
        self._model, self._is_forgotten = model, is_forgotten
        self._common = set(model.vocabulary.words[: model.vocabulary.common])
        self._names = {word.lower() for word in self._common if word.istitle()}
        self._uses_needed: dict[str, float] = {}
        self._harm = HarmFilter(model.vocabulary.language.harm)

    def allows(self, prediction: Prediction, choice: Choice, typed: str) -> bool:
        word = prediction.lexicon.words[choice.id] if choice.id >= len(SHAPES) else choice.text  # a spelled one
        if word not in self._uses_needed:
            self._uses_needed[word] = self._judge(prediction.lexicon, word, choice.id)
        return (
            choice.uses >= self._uses_needed[word]
            and not self._is_forgotten(choice.text)
            and self._harm.allows(prediction, choice.text, typed)
        )

    def for_list(self, start: Prediction, typed: str) -> Allows:
        if typed or not _is_foreign(start):
            return self.allows
        return lambda prediction, choice, typed: bool(choice.uses) and self.allows(prediction, choice, typed)

    def for_ghost(self, start: Prediction) -> Allows:
        """In a foreign language, a word must be the writer's, and have been begun or have followed the last one."""
        foreign = _is_foreign(start)

        def allows(prediction: Prediction, choice: Choice, typed: str) -> bool:
            if foreign and not (choice.uses and (typed or choice.shares[IN_CONTEXT].any())):
                return False
            return self.allows(prediction, choice, typed) and self._harm.allows_ghost(
                prediction, choice.text, typed, is_first=prediction is start
            )

        return allows

    def _judge(self, lexicon: Lexicon, word: str, word_id: int) -> float:
        """How often the writer must have used a word before it is offered: a typo seldom recurs."""
        vocabulary = self._model.vocabulary
        if vocabulary.language.is_offensive(word):
            return float("inf")
        if word in self._model.misspellings:
            return 3
        if word in vocabulary.ids or not tokens.is_word(word):
            return 0
        small = word.lower()
        if word.islower() or word_id in lexicon.only_opening:
            unfinished = word.isascii() and (lexicon.starting_with(fold(word)) < vocabulary.common).any()
            if unfinished or self._is_slip(small, self._common):
                return 2
        # Short names and acronyms are spelt every which way.
        return 2 if word.istitle() and len(word) > 5 and self._is_slip(small, self._names) else 0

    def _is_slip(self, word: str, known: set[str]) -> bool:
        inflected = word[-1] in self._model.vocabulary.language.inflections
        return any(right in known and not (inflected and right == word[:-1]) for right, _ in neighbours(word))


def _is_foreign(prediction: Prediction) -> bool:
    """Whether the last words are mostly ones that the model hardly knows. Names don't count."""
    lexicon = prediction.lexicon
    words = [(word, lexicon.words[word]) for word in prediction.context.before[-20:].tolist()]
    ids = [word for word, text in words if (text[0].isalpha() and not text[0].isupper()) or text == tokens.UNSPACED]
    strange = sum(word >= lexicon.vocabulary.common or word < len(RESERVED) for word in ids)
    return prediction.model.manifest.mixes and strange >= min(2, max(len(ids), 1)) and strange > 0.45 * len(ids)
