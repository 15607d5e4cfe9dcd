"""Turns a larger model's probabilities for pieces into probabilities for the lexicon's words."""

from collections.abc import Callable
from functools import cached_property
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from onword.documents.lexicon import Lexicon
from onword.models.vocabulary import Floats, Ids
from onword.network.pieces import DEPTH, Pieces
from onword.text import tokens

AT_ONCE = 2000  # words cut into pieces in one go
WORTH_SCORING = 0.12  # the share of the typed letters' probability that must lie behind a piece to read on from it
MAX_SPELLED = 6  # pieces
# The text that stands for each of these tokens. Other marks stand for themselves, and other placeholders for nothing.
_STANDS_FOR = {
    **dict.fromkeys(tokens.BREAKS, "\n"),
    **dict.fromkeys((tokens.NUMBER, tokens.YEAR), " "),
    tokens.ABBREVIATION_DOT: ".",
    tokens.CODE: " `",
    tokens.LINK: " https",
    "(": " (",
    "“": ' "',
    "”": '"',
}
_TINY = 1e-30


class Spelling(NamedTuple):
    """How words are written at one spot."""

    space: str  # before them
    capital: bool


class WordPieces:
    """For each spelling, the pieces of each word of a lexicon, as [DEPTH, words]."""

    def __init__(self, pieces: Pieces, lexicon: Lexicon) -> None:
        self.pieces, self.lexicon = pieces, lexicon
        empty = np.zeros((DEPTH, 0), np.int32)
        self._tables = {Spelling(space, capital): empty for space in (" ", "") for capital in (False, True)}

    def of(self, spelling: Spelling) -> NDArray[np.int32]:
        """It may lack the newest words, if a great many have come at once."""
        self._extend(spelling)
        return self._tables[spelling]

    def catch_up(self) -> bool:
        """Cut some more words. False once all are."""
        return any(map(self._extend, self._tables))

    def _extend(self, spelling: Spelling) -> bool:
        table = self._tables[spelling]
        done, (space, capital) = table.shape[1], spelling
        if not (words := self.lexicon.words[done : done + AT_ONCE]):
            return False
        texts = [
            space + (word[0].upper() + word[1:] if capital and word.islower() else word)
            if word[0].isalpha()
            else _STANDS_FOR.get(word, "" if len(word) > 1 else word)
            for word in words
        ]
        room = table.base if table.base is not None else np.zeros((DEPTH, len(self.lexicon.shapes)), np.int32)
        room[:, done : done + len(words)] = self.pieces.of_words(texts).T
        self._tables[spelling] = room[:, : done + len(words)]
        return True


class LargeReading:
    """What the model makes of one context. `ask` gives the next piece's probabilities, or None if time is up."""

    def __init__(
        self, words: WordPieces, ask: Callable[[Ids], Floats | None], ids: Ids, first: Floats, space: str, typed: bool
    ) -> None:
        """`space` comes before the next word. If it is already `typed`, nothing else can."""
        self.words, self._ask, self.ids, self.space, self.space_typed = words, ask, ids, space, typed and bool(space)
        self.first = np.append(first * words.pieces.spaced if self.space_typed else first, np.float32(0))
        self.first /= self.first.sum() + _TINY

    @cached_property
    def confidence(self) -> float:
        return float(self.first.max())

    def followed_by(self, text: str) -> Ids:
        return np.concatenate([self.ids, np.array(self.words.pieces.encode(text), np.int32)])

    def after(self, text: str) -> "LargeReading | None":
        """The reading after a token that is only imagined."""
        ids = self.followed_by(self.space * text[0].isalpha() + text)
        first = self._ask(ids)
        space = "" if text == tokens.HYPHEN else " "
        return None if first is None else LargeReading(self.words, self._ask, ids, first, space, typed=False)

    def next_piece(self, path: list[int]) -> Floats | None:
        """After the first pieces of a word. The last entry is for the word's end."""
        if (chances := self._ask(np.concatenate([self.ids, np.array(path, np.int32)]))) is None:
            return None
        return np.append(chances, np.float32(max(1 - float(chances @ self.words.pieces.in_word), 1e-6)))

    def spell(self, prefix: str) -> tuple[str, float] | None:
        """The likeliest word that begins so, whether or not a lexicon has it, and its probability given that."""
        pieces = self.words.pieces
        *path, last = pieces.encode(self.space + prefix)  # the last piece may be the start of a longer one
        chances = self.next_piece(path) if path else self.first
        if chances is None or not len(fitting := pieces.beginning_with(pieces.texts[last])):
            return None
        piece = int(fitting[chances[fitting].argmax()])
        probability = float(chances[piece] / (chances[fitting].sum() + _TINY))
        while len(path := [*path, piece]) < MAX_SPELLED and (chances := self.next_piece(path)) is not None:
            piece = int((chances[:-1] * pieces.in_word).argmax())
            if chances[-1] > chances[piece]:
                return "".join(pieces.texts[n] for n in path).lstrip(" "), probability * float(chances[-1])
            if (probability := probability * float(chances[piece])) < WORTH_SCORING:
                break
        return None


class WordChances:
    """Each word's probability in one spelling. Words that begin with one piece share it as the `prior` has it."""

    def __init__(self, reading: LargeReading, prior: Floats, capital: bool) -> None:
        self._reading, self._prior, self._end = reading, prior, reading.words.pieces.end
        self._table = reading.words.of(Spelling(reading.space, capital))[:, : len(prior)]
        self.values = np.zeros(len(prior), np.float32)
        self._share(slice(self._table.shape[1]), 0, reading.first)
        self._scored = np.ones(len(prior), np.int8)  # how many of a word's pieces the model has judged

    def refine(self, ids: Ids, weights: Floats) -> bool:
        """Read on from the one piece that most blurs these words, if that is worth the time."""
        best = weights.argpartition(-8)[-8:] if len(ids) > 8 else np.arange(len(ids))
        behind: dict[tuple[int, ...], float] = {}
        for word, weight in zip(ids[best].tolist(), weights[best].tolist(), strict=True):
            known = self._scored[word]
            if word < self._table.shape[1] and known < DEPTH and self._table[known, word] != self._end:
                path = tuple(self._table[:known, word].tolist())
                behind[path] = behind.get(path, 0) + weight
        path = max(behind, key=behind.__getitem__, default=())
        if not path or behind[path] < WORTH_SCORING * weights.sum():
            return False
        if (chances := self._reading.next_piece(list(path))) is None:
            return False
        below = np.flatnonzero(self._table[0] == path[0])
        for depth, piece in enumerate(path[1:], 1):
            below = below[self._table[depth, below] == piece]
        self._share(below, len(path), chances * self.values[below].sum())
        self._scored[below] = len(path) + 1
        return True

    def describe(self, ids: Ids) -> Floats:
        """For the gate, as [4, words]: how far each probability is the model's own, and how far it is shared out."""
        pieces = self._table.take(ids, 1, mode="clip")
        first, length = self._reading.first.take(pieces[0]), (pieces != self._end).sum(0)
        unscored = np.maximum(length - self._scored.take(ids), 0)
        share = self.values.take(ids) / (first + _TINY)
        return np.array([np.log(first + 1e-9) / 10 + 1, np.log(share + 1e-6) / 5, length / 2, unscored], np.float32)

    def _share(self, words: slice | NDArray[np.intp], depth: int, chances: Floats) -> None:
        pieces, prior = self._table[depth, words].astype(np.intp), self._prior[words]
        per_prior = chances / (np.bincount(pieces, prior, len(chances)) + _TINY)
        self.values[words] = per_prior.astype(np.float32).take(pieces) * prior
