"""Lets a larger model spell a word that no vocabulary has."""

import numpy as np

from onword.mixing.prediction import Choice, Prediction
from onword.mixing.sources import LARGE, SOURCES
from onword.text import tokens
from onword.text.secrets import looks_secret

SHORTEST = 3  # letters typed
FEW = 5  # with so many known words to offer, spelling is not worth its time
TRUST = 0.3  # in a spelled word, beside known ones
_SHARES = (np.arange(len(SOURCES)) == LARGE).astype(np.float32)


def with_spelled_word(prediction: Prediction, typed: str, exact: list[Choice], choices: list[Choice]) -> list[Choice]:
    """`exact` are those of the `choices` that begin as typed."""
    large = prediction.context.large
    if not large or len(typed) < SHORTEST or len(exact) >= FEW or not (found := large.spell(typed)):
        return choices
    word, probability = found
    if word in prediction.lexicon or word in prediction.model.vocabulary.ids:
        return choices  # it has been judged already, by where it came from
    if not word.startswith(typed) or not tokens.WORD.fullmatch(word) or looks_secret(word):
        return choices
    if any(choice.text == word for choice in choices):
        return choices
    share = TRUST if exact else 1 - TRUST
    scaled = [choice._replace(probability=choice.probability * (1 - share * probability)) for choice in choices]
    spelled = Choice(prediction.model.vocabulary.shape_of(word), word, share * probability, 0, _SHARES)
    return sorted([*scaled, spelled], key=lambda choice: -choice.probability)
