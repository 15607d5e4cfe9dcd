"""Chooses and orders the words of the list."""

from collections.abc import Callable

import numpy as np

from onword.evidence import ANY_IN_DOCUMENT, ANY_IN_WORKSPACE
from onword.forecast import SHORTLIST, Choice, Forecast
from onword.text import slips, tokens
from onword.vocabulary import COMMON_WORDS, fold

SHORTEST_SLIP = 3  # letters typed before a slip is suspected
SURE_OF_PREFIX = 1e-3  # with this much probability behind the typed letters, no slip could compete
SLIP_FLOOR = 0.03
OTHER_ENDING = 0.1
LENGTH_WEIGHT = 0.4
FOLLOWS_AT_ONCE = 0.6  # the chance that the text after the cursor goes on straight from this word


def likeliest(forecast: Forecast, prefix: str, following: int | None, wanted: int) -> list[Choice]:
    """The forecast's choices, reweighed by how well each leads into the token after the cursor."""
    choices = forecast.choices(prefix, max(SHORTLIST, 2 * wanted + 8))
    if following is None or not choices or forecast.model.gate is None:
        return choices
    fits = _fits(forecast, choices, following)
    listed = sum(choice.probability for choice in choices)
    total = 1 - listed + sum(choice.probability * fit for choice, fit in zip(choices, fits, strict=True))
    weighed = (c._replace(probability=c.probability * fit / total) for c, fit in zip(choices, fits, strict=True))
    return sorted(weighed, key=lambda choice: -choice.probability)


def _fits(forecast: Forecast, choices: list[Choice], following: int) -> list[float]:
    """How much likelier than usual the following token is after each choice."""
    evidence, vocabulary = forecast.evidence, forecast.model.vocabulary
    *words, known = forecast.lexicon.closed(np.array([*(c.id for c in choices), following]), len(vocabulary)).tolist()
    usual = (int(vocabulary.counts[known]) + 100) / int(vocabulary.counts[:COMMON_WORDS].sum())
    written = np.concatenate([evidence.before, evidence.after[1:]])
    led_into_it = set(written[:-1][written[1:] == following].tolist())
    fits = []
    for choice, word in zip(choices, words, strict=True):
        chance = forecast.model.ngram.score([evidence.context[-1], word], known) + 0.1 * (choice.id in led_into_it)
        fit = 1 - FOLLOWS_AT_ONCE + FOLLOWS_AT_ONCE * min(chance / usual, 300)
        fits.append(fit if choice.id != following else 0.05)
    return fits


def with_slips(forecast: Forecast, prefix: str, exact: list[Choice], allows: Callable[[Choice], bool]) -> list[Choice]:
    """Add the words that the typed letters may be one slip from, where those explain them better."""
    key = fold(prefix)
    if len(key) < SHORTEST_SLIP or not key[-1].isalpha():
        return exact
    as_typed = float(forecast.rough[forecast.matching(key)].sum())
    if as_typed > SURE_OF_PREFIX:
        return exact
    # A misspelling that the corpus shares is no reason to trust the letters.
    as_typed = max(as_typed - sum(float(forecast.rough[c.id]) for c in exact if not allows(c)), 0)
    odds: dict[int, float] = {}
    letters = slips.LETTERS if key.isascii() else forecast.lexicon.letters_like(key)
    for meant, chance in slips.neighbours(key, letters):
        if forecast.lexicon.begins_word(meant):
            ids = forecast.matching(meant)
            for word in ids[forecast.rough[ids].argsort()[-3:]].tolist():
                odds[word] = max(odds.get(word, 0), chance * float(forecast.rough[word]))
    total = as_typed + sum(odds.values())
    texts = {choice.text for choice in exact}
    found = np.array([word for word, odd in odds.items() if odd > SLIP_FLOOR * total], np.int32)
    if not len(found):
        return exact
    counts = forecast.evidence.counts(found)
    uses, shares = counts[ANY_IN_DOCUMENT] + counts[ANY_IN_WORKSPACE], forecast.evidence.probabilities(found, counts).T
    choices = [choice._replace(probability=choice.probability * as_typed / total) for choice in exact]
    for n, word in sorted(enumerate(found.tolist()), key=lambda pair: -odds[pair[1]]):
        if (text := forecast.spell(forecast.lexicon.words[word], prefix)) not in texts:
            texts.add(text)
            choices.append(Choice(word, text, odds[word] / total, float(uses[n]), shares[n]))
    return sorted(choices, key=lambda choice: -choice.probability)


def best_words(
    choices: list[Choice], typed: str, suffix: str, wanted: int, allows: Callable[[Choice], bool], by_savings: bool
) -> list[Choice]:
    """Whole words that would change the text. A long one saves more keys than a slightly likelier short one."""
    words, spelt = [], set()
    for choice in choices:
        if not choice.text.startswith(typed) and choice.text.lower() in spelt:
            continue  # a likelier word again, in a case that was not typed
        if tokens.is_word(choice.text) and allows(choice):
            spelt.add(choice.text.lower())
            if choice.text != typed + suffix:
                words.append(choice)
    if suffix:  # the letters after the cursor are evidence too
        words = [
            c._replace(probability=c.probability * (1 if c.text.endswith(suffix) else OTHER_ENDING)) for c in words
        ]
        words.sort(key=lambda choice: -choice.probability)
    if by_savings:
        words.sort(key=lambda choice: -choice.probability * _keys_saved(choice.text, typed) ** LENGTH_WEIGHT)
    return words[:wanted]


def _keys_saved(word: str, typed: str) -> float:
    """A correction also saves going back. A word that saves nothing keeps a little weight, and "I" or "a" more."""
    return max(len(word) - len(typed) - 1, 0.003 if typed else 0.3) if word.startswith(typed) else len(word) + 1
