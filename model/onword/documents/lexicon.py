"""The open vocabulary: a model's words, and then the writer's own, under one set of ids."""

from array import array
from bisect import bisect_left, bisect_right
from collections.abc import Iterable
from functools import lru_cache
from operator import mul

import numpy as np
from numpy.typing import NDArray

from onword.models.vocabulary import Ids, Vocabulary, fold, prefix_range
from onword.text import tokens

MAX_OWN_WORDS = 300_000  # further ones count as their class
MAX_BULK_WORDS = 220_000  # the rest are kept for the text at the cursor
STEM_BUCKETS = 16_381  # a prime
_STEM_FACTORS = (7919, 3301, 12_007, 557, 1)


class _Index:
    """Ids in the order of their folded spelling."""

    def __init__(self, keys: list[str]) -> None:
        self.ids = array("i", sorted(range(len(keys)), key=keys.__getitem__))
        self.keys = [keys[n] for n in self.ids]

    def add(self, key: str, word_id: int) -> None:
        at = bisect_left(self.keys, key)
        self.keys.insert(at, key)
        self.ids.insert(at, word_id)

    def letters_after(self, key: str) -> str:
        letters, at = "", bisect_right(self.keys, key)
        while at < len(self.keys) and self.keys[at].startswith(key):
            letters += self.keys[at][len(key)]
            at = bisect_left(self.keys, f"{key}{letters[-1]}\U0010ffff", at)
        return letters


class Lexicon(dict[str, int]):
    """Maps each token to its id, and gives a new word the next one."""

    def __init__(self, vocabulary: Vocabulary) -> None:
        self.vocabulary = vocabulary
        self.words = list(vocabulary.words)
        self.only_opening: set[int] = set()  # own words whose capital may be just the sentence's
        keys = [word if word.islower() and word.isascii() else fold(word) for word in self.words]
        self._known = _Index(keys)
        self._known_letters_after = lru_cache(maxsize=4096)(self._known.letters_after)
        self._own: dict[str, _Index] = {}  # by first letter, so that adding a word moves few others
        self._limit = MAX_OWN_WORDS
        room = (0, MAX_OWN_WORDS)
        self.shapes = np.pad(vocabulary.shapes, room)
        self.capital = np.pad(np.strings.isupper(np.array(self.words, "U1")), room)
        self.stems = np.pad(_stems(keys), room)

    def __missing__(self, token: str) -> int:
        word = self.vocabulary.usual_form(token)
        if word in self.vocabulary.ids:
            found = self.vocabulary.ids[word]
        elif word != token and word.lower() in self:
            found = self[word.lower()]
        elif (found := self.get(word, self.get(tokens.OPENER + word, -1))) >= 0:
            if word == token:
                self.only_opening.discard(found)
        elif len(self.words) >= len(self.vocabulary) + self._limit:
            return self.vocabulary.shape_of(word)
        else:
            found = self._add(word)
            if word != token:
                self.only_opening.add(found)
        self[token] = found
        return found

    @property
    def is_full(self) -> bool:
        return len(self.words) >= len(self.vocabulary) + MAX_BULK_WORDS

    def encode(self, found: Iterable[str], in_bulk: bool = False) -> Ids:
        self._limit = MAX_BULK_WORDS if in_bulk else MAX_OWN_WORDS
        return np.fromiter(map(self.__getitem__, found), np.int32)

    def closed(self, ids: Ids, size: int) -> Ids:
        """The ids as a model of `size` words sees them."""
        return np.where(ids < size, ids, self.shapes[ids])

    def starting_with(self, key: str) -> Ids:
        """The words whose folded spelling begins with `key`."""
        ids = self._known.ids[prefix_range(self._known.keys, key)]
        if own := self._own.get(key[:1]):
            ids += own.ids[prefix_range(own.keys, key)]
        return np.frombuffer(ids, np.int32)

    def begins_word(self, key: str) -> bool:
        for index in (self._known, self._own.get(key[:1])):
            if index and (at := bisect_left(index.keys, key)) < len(index.keys) and index.keys[at].startswith(key):
                return True
        return False

    def letters_after(self, key: str) -> str:
        """The letters with which words go on from this beginning."""
        own = self._own[key[0]].letters_after(key) if key[:1] in self._own else "" if key else "".join(self._own)
        return "".join(dict.fromkeys(self._known_letters_after(key) + own))

    def _add(self, word: str) -> int:
        found, key = len(self.words), fold(word)
        self.shapes[found], self.capital[found] = self.vocabulary.shape_of(word), word[0].isupper()
        self.stems[found] = _stem(key)
        self.words.append(word)
        self._own.setdefault(key[:1], _Index([])).add(key, found)
        return found


def _stem(key: str) -> int:
    """A hash of the first five letters, which the forms of one word mostly share."""
    return sum(map(mul, map(ord, key), _STEM_FACTORS)) % STEM_BUCKETS


def _stems(keys: list[str]) -> NDArray[np.uint16]:
    """The same for many keys at once."""
    letters = np.array(keys, f"U{len(_STEM_FACTORS)}").view(np.uint32).reshape(len(keys), -1)
    return np.asarray(letters @ np.array(_STEM_FACTORS) % STEM_BUCKETS, np.uint16)
