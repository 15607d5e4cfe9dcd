"""Writes on from the cursor: ghost text while it is likely, or a given number of words."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass
from random import Random

from onword.forecast import Choice, Forecast
from onword.ranking import likeliest
from onword.results import Phrase
from onword.text import tokens
from onword.vocabulary import COMMON_WORDS, RESERVED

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
    forecast: Forecast
    allows: Callable[[Choice], bool]
    following: int | None  # the token after the cursor, in its paragraph
    eagerness: str

    def phrase(self, prefix: str) -> Phrase | None:
        """The text that follows the prefix."""
        enough, _ = THRESHOLDS[self.eagerness]
        recent = (self.forecast.lexicon.words[word] for word in self.forecast.evidence.before[:-3:-1].tolist())
        last_word = next(filter(tokens.is_word, recent), "").lower()
        for choice in likeliest(self.forecast, prefix, self.following, 1)[:2]:
            fits = choice.probability >= enough and choice.text.startswith(prefix) and tokens.is_word(choice.text)
            if (
                fits
                and (prefix or choice.text.lower() != last_word)
                and self._welcome(choice)
                and (found := self._grow(choice, choice.text[len(prefix) :]))
            ):
                return found
        return None

    def going_on_from(self, word: str, prefix: str) -> Phrase | None:
        """The rest of a word that the writer has picked, and what is likely after it."""
        choice = next((choice for choice in self.forecast.choices(word) if choice.text == word), None)
        if choice is None or not word.startswith(prefix) or not self.allows(choice):
            return None
        return self._grow(choice._replace(probability=1.0), word[len(prefix) :])

    def _grow(self, first: Choice, text: str) -> Phrase | None:
        """Add tokens while they stay likely. The phrase must earn its place by the first word that saves a key."""
        enough, to_go_on = THRESHOLDS[self.eagerness]
        probability = first.probability
        best = Phrase(text, probability) if len(text) > 1 else None
        floor = probability * to_go_on if best else enough
        previous = first.text
        for choice in self._likely_tokens(first):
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
        forecast, pairs = self.forecast, {(int(self.forecast.evidence.before[-1]), last.id)}
        for step in range(MAX_TOKENS):
            forecast = forecast.after(last.id, with_network=step < NETWORK_STEPS)
            choice = forecast.choices()[0]
            if (last.id, choice.id) in pairs or choice.id == last.id or not self._welcome(choice):
                return
            pairs.add((last.id, choice.id))
            yield (last := choice)

    def _welcome(self, choice: Choice) -> bool:
        return choice.id != self.following and self.allows(choice)


def is_foreign(forecast: Forecast) -> bool:
    """Whether the last words are mostly ones that the model hardly knows. Names don't count."""
    lexicon = forecast.lexicon
    words = [(word, lexicon.words[word]) for word in forecast.evidence.before[-20:].tolist()]
    ids = [word for word, text in words if (text[0].isalpha() and not text[0].isupper()) or text == tokens.UNSPACED]
    limit = min(COMMON_WORDS, len(lexicon.vocabulary))
    strange = sum(word >= limit or word < len(RESERVED) for word in ids)
    return forecast.model.gate is not None and strange >= min(2, max(len(ids), 1)) and strange > 0.45 * len(ids)


def generate(
    forecast: Forecast, allows: Callable[[Choice], bool], words: int, temperature: float, random: Random
) -> str:
    """Greedy at temperature 0. Against circles, the text does not vote on itself and no three tokens come twice."""
    text = ""
    history = forecast.evidence.before[-2:].tolist()
    used: set[tuple[int, ...]] = set()
    forecast = forecast.alone()
    while words > 0:
        previous = forecast.lexicon.words[history[-1]]
        for size in (64, 2048):
            options = [
                c for c in forecast.choices("", size) if c.id != history[-1] and spelled(c.text, previous) and allows(c)
            ]
            if fresh := [choice for choice in options if (*history[-2:], choice.id) not in used]:
                break
        if not (options := fresh or options):
            break
        choice = options[0]
        if temperature > 0:
            choice = random.choices(
                options, [(c.probability / choice.probability) ** (1 / temperature) for c in options]
            )[0]
        text += spelled(choice.text, previous) or ""
        words -= choice.text[0].isalpha() and previous != tokens.HYPHEN
        used.add((*history[-2:], choice.id))
        history.append(choice.id)
        forecast = forecast.after(choice.id, with_network=True)
    return text
