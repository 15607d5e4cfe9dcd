"""Ghost text: the phrase that follows the cursor, for as long as it is likely."""

from collections.abc import Iterator
from dataclasses import dataclass

from onword.mixing.prediction import Choice, Prediction
from onword.results import Phrase
from onword.suggest.filters import Allows
from onword.suggest.word_list import likeliest
from onword.text import tokens

# How likely the first word must be, and then the rest of the phrase.
THRESHOLDS = {"quiet": (0.7, 0.75), "balanced": (0.52, 0.6), "eager": (0.3, 0.45)}
SURE = 0.7  # a token this likely never ends a phrase, so that a sentence used before comes whole
MAX_TOKENS = 24
NETWORK_STEPS = 3  # further on, the counts carry the phrase
_CLOSING = {
    ",": ",",
    ".": ".",
    ";": ";",
    ":": ":",
    "!": "!",
    "?": "?",
    tokens.HYPHEN: "-",
    tokens.ABBREVIATION_DOT: ".",
}


def spelled(text: str, previous: str) -> str | None:
    """A token with the space that it needs before it; None for one that cannot be written out."""
    if text[0].isalpha():
        return text if previous == tokens.HYPHEN else f" {text}"
    return _CLOSING.get(text) if previous[-1].isalnum() else None


@dataclass
class Ghostwriter:
    prediction: Prediction
    allows: Allows
    following: int | None  # the token after the cursor, in its paragraph
    eagerness: str
    closed: bool  # a mark follows the cursor directly, so the phrase there ends with this word

    def phrase(self, prefix: str) -> Phrase | None:
        """The text that follows the prefix."""
        enough, _ = THRESHOLDS[self.eagerness]
        recent = (self.prediction.lexicon.words[word] for word in self.prediction.context.before[:-3:-1].tolist())
        last_word = next(filter(tokens.is_word, recent), "").lower()
        for choice in likeliest(self.prediction, prefix, self.following, 1)[:2]:
            fits = choice.probability >= enough and choice.text.startswith(prefix) and tokens.is_word(choice.text)
            if (
                fits
                and (prefix or choice.text.lower() != last_word)
                and self._welcome(self.prediction, choice, prefix)
                and (found := self._grow(choice, choice.text[len(prefix) :]))
            ):
                return found
        return None

    def going_on_from(self, word: str, prefix: str) -> Phrase | None:
        """The rest of a word that the writer has picked, and what is likely after it."""
        choice = next((choice for choice in self.prediction.choices(word) if choice.text == word), None)
        if choice is None or not word.startswith(prefix) or not self.allows(self.prediction, choice, word):
            return None
        return self._grow(choice._replace(probability=1.0), word[len(prefix) :])

    def _grow(self, first: Choice, text: str) -> Phrase | None:
        """Add tokens while they stay likely. The phrase must earn its place by the first word that saves a key."""
        enough, to_go_on = THRESHOLDS[self.eagerness]
        probability = first.probability
        best = Phrase(text, probability) if len(text) > 1 else None
        floor = probability * to_go_on if best else enough
        previous = first.text
        for choice in () if self.closed else self._likely_tokens(first):
            probability *= choice.probability
            if best and choice.probability >= SURE:
                floor *= choice.probability
            if probability < floor or (piece := spelled(choice.text, previous)) is None:
                break
            text, previous = text + piece, choice.text
            if best is None and tokens.is_word(previous):
                best, floor = Phrase(text, probability), probability * to_go_on
            elif best and previous != tokens.HYPHEN:
                best = Phrase(text, probability)
            if previous in tokens.SENTENCE_ENDS:
                break
        return best

    def _likely_tokens(self, last: Choice) -> Iterator[Choice]:
        prediction, pairs = self.prediction, {(int(self.prediction.context.before[-1]), last.id)}
        for step in range(MAX_TOKENS):
            prediction = prediction.after(last, with_network=step < NETWORK_STEPS)
            choice = prediction.choices()[0]
            if (last.id, choice.id) in pairs or choice.id == last.id or not self._welcome(prediction, choice, ""):
                return
            pairs.add((last.id, choice.id))
            yield (last := choice)

    def _welcome(self, prediction: Prediction, choice: Choice, typed: str) -> bool:
        return choice.id != self.following and self.allows(prediction, choice, typed)
