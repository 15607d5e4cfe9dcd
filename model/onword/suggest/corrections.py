"""Finds the words that were meant, where the typed letters hold a slip."""

import numpy as np

from onword.documents.lexicon import Lexicon
from onword.mixing.prediction import Choice, Prediction
from onword.mixing.sources import ANY_IN_DOCUMENT, ANY_IN_WORKSPACE
from onword.models.vocabulary import fold
from onword.suggest.filters import Allows
from onword.text import slips

SHORTEST_SLIP = 3  # letters typed before a slip is suspected
SURE_OF_PREFIX = 1e-3  # with this much probability behind the typed letters, no slip could compete
SLIP_FLOOR = 0.03


def with_slips(prediction: Prediction, prefix: str, exact: list[Choice], allows: Allows) -> list[Choice]:
    """Add the words that the typed letters may be one slip from, where those explain them better."""
    key = fold(prefix)
    if len(key) < SHORTEST_SLIP or not key[-1].isalpha():
        return exact
    as_typed = float(prediction.rough[prediction.matching(key)].sum())
    if as_typed > SURE_OF_PREFIX:
        return exact
    # A misspelling that the corpus shares is no reason to trust the letters.
    as_typed = max(as_typed - sum(float(prediction.rough[c.id]) for c in exact if not allows(prediction, c, prefix)), 0)
    odds: dict[int, float] = {}
    lexicon = prediction.lexicon
    # A first letter is mistaken only for another of its alphabet.
    for meant, chance in slips.neighbours(
        key, lambda head: lexicon.letters_after(head) if head else _alphabet(key[0], lexicon)
    ):
        if lexicon.begins_word(meant):
            ids = prediction.matching(meant)
            for word in ids[prediction.rough[ids].argsort()[-3:]].tolist():
                odds[word] = max(odds.get(word, 0), chance * float(prediction.rough[word]))
    total = as_typed + sum(odds.values())
    texts = {choice.text for choice in exact}
    found = np.array([word for word, odd in odds.items() if odd > SLIP_FLOOR * total], np.int32)
    if not len(found):
        return exact
    counts = prediction.evidence.counts(found)
    uses, shares = (
        counts[ANY_IN_DOCUMENT] + counts[ANY_IN_WORKSPACE],
        prediction.evidence.probabilities(found, counts).T,
    )
    choices = [choice._replace(probability=choice.probability * as_typed / total) for choice in exact]
    for n, word in sorted(enumerate(found.tolist()), key=lambda pair: -odds[pair[1]]):
        if (text := prediction.spell(prediction.lexicon.words[word], prefix)) not in texts:
            texts.add(text)
            choices.append(Choice(word, text, odds[word] / total, float(uses[n]), shares[n]))
    return sorted(choices, key=lambda choice: -choice.probability)


def _alphabet(letter: str, lexicon: Lexicon) -> str:
    return slips.LETTERS if letter.isascii() else "".join(c for c in lexicon.letters_after("") if not c.isascii())
