"""Finds the corpus's misspellings, so that they are understood but never offered."""

from pathlib import Path

from onword.files.streams import open_text
from onword.models.vocabulary import Vocabulary
from onword.text.slips import corrections

SHORTEST = 3
# How many times commoner the right spelling must be. Without a dictionary, rare real words are at risk.
ODDS_WITH_DICTIONARY, ODDS_WITHOUT = 12, 300


def find_misspellings(vocabulary: Vocabulary, dictionaries: tuple[Path, ...]) -> list[str]:
    correct: set[str] = set()
    for path in dictionaries:
        with open_text(path) as file:
            correct.update(file.read().replace("’", "'").split())
    odds = ODDS_WITH_DICTIONARY if correct else ODDS_WITHOUT
    counts: dict[str, int] = dict(zip(vocabulary.words, vocabulary.counts.tolist(), strict=True))
    common = {word: times for word, times in counts.items() if times >= odds and (word in correct or not correct)}
    # Two spellings one slip apart are equal once a letter is dropped from one or both, which is quick to check.
    stumps = {word[:at] + word[at + 1 :] for word in common for at in range(len(word) + 1)}

    names = {
        word.lower(): times for word, times in reversed(counts.items()) if word not in (word.lower(), word.upper())
    }

    def is_misspelt(word: str, times: int) -> bool:
        if correct and word.isalpha() and word.istitle() and correct.isdisjoint((word, word.lower())):
            return names.get(word.lower(), 0) >= odds * times  # a name with its capitals astray: Iphone
        if word in correct or len(word) < SHORTEST or not word.islower() or not word.isalpha():
            return False
        if counts.get(f"{word}'t", 0) >= 20 * times or (correct and names.get(word, 0) >= 4 * times):
            return True  # a contraction's stump, or a name without its capitals
        if stumps.isdisjoint(word[:at] + word[at + 1 :] for at in range(len(word) + 1)):
            return False
        return any(common[right] >= odds * times for right in corrections(word, common))

    return [word for word, times in counts.items() if is_misspelt(word, times)]
