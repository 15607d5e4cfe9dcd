"""A model's tokens, commonest first, and the classes that stand for all other tokens."""

import unicodedata
from bisect import bisect_left
from collections.abc import Sequence
from pathlib import Path
from typing import Self

import numpy as np
from numpy.typing import NDArray

from onword.models import language as language_file
from onword.models.language import Language
from onword.text import tokens

Ids = NDArray[np.int32]
Floats = NDArray[np.float32]

# An unknown token is known by its shape, so that a model can still expect a name or a verb.
# The second to the fifth stand for the language's endings, whichever those are.
SHAPES = ("<word>", "<words>", "<worded>", "<wording>", "<wordly>", "<Word>", "<WORD>", "<wOrd>", "<word's>", "<mark>")
RESERVED = (*SHAPES, *tokens.PLACEHOLDERS)
_COMMON_WORDS = 25_000


def fold(word: str) -> str:
    """The key by which typed letters find a word: no case and no accents."""
    if word.isascii():
        return word.lower()
    decomposed = unicodedata.normalize("NFD", word.lower())
    return unicodedata.normalize("NFC", "".join(c for c in decomposed if not "\u0300" <= c <= "\u036f"))


def prefix_range(keys: Sequence[str], key: str) -> slice:
    """Where the sorted `keys` begin with `key`."""
    return slice(bisect_left(keys, key), bisect_left(keys, key + "\U0010ffff"))


class Vocabulary:
    """Token `n` is line `n` of `words.txt`. The network knows a first part of it, the n-gram all."""

    FILE = "words.txt"
    ARRAYS = "words.npy"
    _COLUMNS = np.dtype([("count", "<u4"), ("shape", "u1")])

    def __init__(
        self, words: list[str], counts: NDArray[np.uint32], language: Language, shapes: NDArray[np.uint8] | None = None
    ) -> None:
        self.words, self.counts, self.language = words, counts, language
        self.shapes = np.array([self.shape_of(word) for word in words], np.uint8) if shapes is None else shapes
        self.ids = dict(zip(words, range(len(words)), strict=True))
        self.common = min(_COMMON_WORDS, len(words))  # from this id on come also fragments, typos and foreign words

    def __len__(self) -> int:
        return len(self.words)

    def tokenize(self, masked: str) -> list[str]:
        return tokens.tokenize(masked, self.language.abbreviations)

    def word_counts(self) -> dict[str, int]:
        return {word: n for word, n in zip(self.words, self.counts.tolist(), strict=True) if tokens.is_word(word)}

    def shape_of(self, token: str) -> int:
        """The id of the class that stands for this token where a model lacks it."""
        if not tokens.is_word(token):
            return SHAPES.index("<mark>")
        if token.endswith("'s"):
            return SHAPES.index("<word's>")
        if token.isupper():
            return SHAPES.index("<WORD>")
        if not token.isalpha() or token[1:] != token[1:].lower():
            return SHAPES.index("<wOrd>")
        if token[0].isupper():
            return SHAPES.index("<Word>")
        return next((n for n, ending in enumerate(self.language.endings, 1) if token.endswith(ending)), 0)

    def usual_form(self, token: str) -> str:
        """A sentence's first word as it is mostly written in mid-sentence; other tokens as they are."""
        if token[0] != tokens.OPENER:
            return token
        word, unknown = token[1:], len(self.words)
        return word.lower() if self.ids.get(word.lower(), unknown) < self.ids.get(word, unknown) else word

    def id_of(self, token: str) -> int:
        word = self.usual_form(token)
        return self.ids[word] if word in self.ids else self.shape_of(word)

    def narrowed(self, size: int) -> Ids:
        """For each id, the id under which a network that knows `size` tokens sees it."""
        return np.concatenate([np.arange(size), self.shapes[size:]]).astype(np.int32)

    def save(self, folder: Path) -> None:
        (folder / self.FILE).write_text("\n".join(self.words) + "\n", encoding="utf-8")
        (folder / language_file.FILE).write_text(self.language.source, encoding="utf-8")
        np.save(folder / self.ARRAYS, np.rec.fromarrays([self.counts, self.shapes], dtype=self._COLUMNS))

    @classmethod
    def load(cls, folder: Path, language: Language | None = None) -> Self:
        words = (folder / cls.FILE).read_text(encoding="utf-8").split()
        columns = np.load(folder / cls.ARRAYS)
        if len(words) != len(columns) or tuple(words[: len(RESERVED)]) != RESERVED:
            raise ValueError(f"{cls.FILE} does not match {cls.ARRAYS}")
        language = language or Language.load(folder / language_file.FILE)
        return cls(words, columns["count"].copy(), language, columns["shape"].copy())
