"""Decides what becomes of letters that lie directly after the cursor when a word is taken."""

from onword.mixing.prediction import Prediction
from onword.models.vocabulary import fold
from onword.text.slips import neighbours

SHORT = 3  # letters; a rare word this short is more likely a piece of another


class Suffix:
    """The letters between the cursor and the end of its word. They are kept, unless they belong to the new word."""

    def __init__(self, prediction: Prediction, typed: str, letters: str) -> None:
        self.letters, self._typed = letters, typed
        is_name = (letters.istitle() and len(letters) > 1) or any(map(str.isdigit, letters))
        self.is_word = bool(letters) and (not typed or is_name or _is_word(prediction, letters))
        # As when the cursor is put into a rightly spelt word.
        self.is_mid_word = bool(letters and typed) and (not self.is_word or _is_word(prediction, typed + letters))

    def is_rest_of(self, word: str) -> bool:
        """Whether they end the word, or nearly do and are no word themselves."""
        if not (self._typed and self.letters):
            return False
        letters, rest = fold(self.letters), fold(word)[len(fold(self._typed)) :]
        if self.is_word:  # its capital is no slip, and a letter cannot count on both sides of the cursor
            return word[len(self._typed) :].endswith(self.letters)
        if fold(word).endswith(letters):
            return True
        # A few letters nearly end any word, so they must be nearly all of its rest.
        endings = [rest] if len(letters) <= SHORT else [fold(word)[at:] for at in range(1, len(word))]
        return len(letters) > 1 and any(near in endings for near, _ in neighbours(letters, lambda _: fold(word)))


def _is_word(prediction: Prediction, text: str) -> bool:
    """Whether the model knows it, or the writer has used it elsewhere."""
    lexicon, vocabulary = prediction.lexicon, prediction.model.vocabulary
    known = min(vocabulary.ids.get(form, len(vocabulary)) for form in (text, text.lower()))
    if known < (vocabulary.common // 5 if len(text) <= SHORT else len(vocabulary)):
        return text not in prediction.model.misspellings
    return text in lexicon and prediction.uses(lexicon[text]) > 0
