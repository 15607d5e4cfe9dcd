"""Chooses and orders the words of the list."""

from itertools import islice

import numpy as np

from onword.mixing.prediction import SHORTLIST, Choice, Prediction
from onword.suggest.filters import Allows
from onword.suggest.insertion import Suffix
from onword.text import tokens

OTHER_ENDING = 0.1
LENGTH_WEIGHT = 0.4
FOLLOWS_AT_ONCE = 0.6  # the chance that the text after the cursor goes on straight from this word


def likeliest(prediction: Prediction, prefix: str, following: int | None, wanted: int) -> list[Choice]:
    """The prediction's choices, reweighed by how well each leads into the token after the cursor."""
    choices = prediction.choices(prefix, max(SHORTLIST, 2 * wanted + 8))
    if following is None or not choices or not prediction.model.manifest.mixes:
        return choices
    fits = _fits(prediction, choices, following)
    listed = sum(choice.probability for choice in choices)
    total = 1 - listed + sum(choice.probability * fit for choice, fit in zip(choices, fits, strict=True))
    weighed = (c._replace(probability=c.probability * fit / total) for c, fit in zip(choices, fits, strict=True))
    return sorted(weighed, key=lambda choice: -choice.probability)


def _fits(prediction: Prediction, choices: list[Choice], following: int) -> list[float]:
    """How much likelier than usual the following token is after each choice."""
    evidence, vocabulary = prediction.evidence, prediction.model.vocabulary
    *words, known = prediction.lexicon.closed(np.array([*(c.id for c in choices), following]), len(vocabulary)).tolist()
    usual = (int(vocabulary.counts[known]) + 100) / int(vocabulary.counts[: vocabulary.common].sum())
    written = np.concatenate([prediction.context.before, prediction.context.after[1:]])
    led_into_it = set(written[:-1][written[1:] == following].tolist())
    fits = []
    for choice, word in zip(choices, words, strict=True):
        chance = prediction.model.ngram.score([evidence.ngram_context[-1], word], known) + 0.1 * (
            choice.id in led_into_it
        )
        fit = 1 - FOLLOWS_AT_ONCE + FOLLOWS_AT_ONCE * min(chance / usual, 300)
        fits.append(fit if choice.id != following else 0.05)
    return fits


def best_words(
    prediction: Prediction, choices: list[Choice], typed: str, wanted: int, allows: Allows, by_savings: bool = True,
    suffix: Suffix | None = None,
) -> list[Choice]:  # fmt: skip
    """Whole words that would change the text. A long one saves more keys than a slightly likelier short one."""
    words, spelt = [], dict[str, Choice]()
    as_it_is = typed + (suffix.letters if suffix and suffix.is_mid_word else "")
    for choice in choices:
        likelier = spelt.get(choice.text.lower())
        if likelier and not choice.text.startswith(typed) and allows(prediction, likelier, typed):
            continue  # the same word again, in a case that was not typed
        if tokens.is_word(choice.text):
            spelt[choice.text.lower()] = choice
            if choice.text != as_it_is and choice.text != typed:
                words.append(choice)
    if suffix and suffix.is_mid_word:  # the letters after the cursor are evidence too
        words = [
            c if suffix.is_rest_of(c.text) else c._replace(probability=c.probability * OTHER_ENDING) for c in words
        ]
        words.sort(key=lambda choice: -choice.probability)
    if by_savings:
        words.sort(key=lambda choice: -choice.probability * _keys_saved(choice.text, typed) ** LENGTH_WEIGHT)
    return list(islice((choice for choice in words if allows(prediction, choice, typed)), wanted))


def _keys_saved(word: str, typed: str) -> float:
    """A correction also saves going back. A word that saves nothing keeps a little weight, and "I" or "a" more."""
    return max(len(word) - len(typed) - 1, 0.003 if typed else 0.3) if word.startswith(typed) else len(word) + 1
