"""The pieces into which a larger model cuts text."""

from bisect import bisect_left
from collections.abc import Sequence
from functools import partial

import numpy as np
from numpy.typing import NDArray

from onword.models import large
from onword.models.large import LargeModel
from onword.models.vocabulary import Ids

DEPTH = 4  # of a word's pieces that are told apart


class Pieces:
    def __init__(self, model: LargeModel) -> None:
        from tokenizers import Tokenizer  # only those who have a larger model wait for it

        self._tokenizer = Tokenizer.from_file(str(model.folder / large.TOKENIZER_FILE)).compile()
        # "<|endoftext|>" in a document is text like any other.
        self._encode = partial(self._tokenizer.encode, add_special_tokens=False, encode_special_tokens=True)
        self.start, self.end = model.start, model.shape.pieces  # `end` is no piece: it stands for a word's end
        self.texts: list[str] = [self._tokenizer.decode([piece]) for piece in range(self.end)]
        self.spaced = np.array([text[:1] == " " for text in self.texts], np.float32)
        self.in_word = np.array([text[:1].isalpha() or text in _CONTRACTIONS for text in self.texts], np.float32)
        self._order = np.array(sorted(range(self.end), key=self.texts.__getitem__), np.int32)

    def encode(self, text: str) -> list[int]:
        text = text.encode(errors="replace").decode()  # a lone surrogate would raise
        return list(self._encode(text).ids)

    def before_word(self, text: str) -> Ids:
        """As the text is cut when a word follows, which takes the last space for itself."""
        ids = self.encode(text + "x")
        return np.array(ids[:-1] if self.texts[ids[-1]] in ("x", " x") else self.encode(text), np.int32)

    def of_words(self, words: Sequence[str]) -> NDArray[np.int32]:
        """The first DEPTH pieces of each, filled up with `end`."""
        padding = [self.end] * DEPTH
        rows = [(self._encode(word).ids + padding)[:DEPTH] for word in words]
        return np.array(rows, np.int32).reshape(-1, DEPTH)

    def beginning_with(self, letters: str) -> Ids:
        start, stop = (
            bisect_left(self._order, key, key=self.texts.__getitem__) for key in (letters, letters + "\U0010ffff")
        )
        return self._order[start:stop]


_CONTRACTIONS = frozenset(f"'{ending}" for ending in ("s", "t", "re", "ve", "m", "ll", "d"))
