"""The spellings that one slip of the fingers turns into a given one."""

from collections.abc import Callable, Container, Iterator
from itertools import groupby

LETTERS = "abcdefghijklmnopqrstuvwxyz'"
LONG = 7


def neighbours(word: str, letters_after: Callable[[str], str] = lambda _: LETTERS) -> Iterator[tuple[str, float]]:
    """Each spelling one slip away, with the rough chance that a writer who means it makes just that slip.

    `letters_after` says with which letters a beginning can go on.
    """
    for at in range(len(word)):
        head, letter, tail = word[:at], word[at], word[at + 1 :]
        care = 1.0 if at else 0.1  # first letters are seldom wrong
        if tail and tail[0] != letter:
            yield head + tail[0] + letter + tail[1:], 2e-3 * care
        yield head + tail, (2e-3 if head.endswith(letter) else 1e-4) * care
        for other in letters_after(head):
            yield head + other + letter + tail, 2e-3 * care
            if other != letter:
                yield head + other + tail, 2e-4 * care


def corrections(word: str, known: Container[str]) -> Iterator[str]:
    """The known words that a whole word may be a misspelling of.

    Another first or last letter mostly makes another word or another form of it, and so does any
    changed letter in a word shorter than LONG. There only swaps, doublings and apostrophes count.
    """
    for right, _ in neighbours(word):
        if right not in known:
            continue
        small_slip = sorted(right) == sorted(word) or _squeezed(right) == _squeezed(word)
        if small_slip or (len(word) >= LONG and (right[0], right[-1]) == (word[0], word[-1])):
            yield right


def _squeezed(word: str) -> list[str]:
    return [letter for letter, _ in groupby(word.replace("'", ""))]
