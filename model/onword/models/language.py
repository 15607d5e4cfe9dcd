"""What a model knows of its language beyond counts: the word lists in its folder's `language.toml`."""

import re
import tomllib
import unicodedata
from collections.abc import Mapping
from functools import cached_property
from pathlib import Path
from typing import Self

import regex

from onword.errors import OnwordError

FILE = "language.toml"
MAX_ENDINGS = 4
_SEPARATOR = re.compile(r"[\W\d_]+")


class Language:
    """The bundled model's file explains each key. An empty source is a language of which nothing is known."""

    def __init__(self, source: str = "") -> None:
        self.source = source
        self._keys = tomllib.loads(source)
        self.name: str = self._keys.get("name", "")
        self.abbreviations = self.words("abbreviations")
        self.inflections = self.words("inflections")
        self.endings: list[str] = self._keys.get("endings", "").split()
        if len(self.endings) > MAX_ENDINGS:
            raise ValueError(f"there may be {MAX_ENDINGS} endings at most")

    @classmethod
    def load(cls, path: Path) -> Self:
        try:
            return cls(path.read_text(encoding="utf-8-sig"))
        except (ValueError, AttributeError) as error:
            raise OnwordError(f"{path} is not a language file that Onword can read: {error}.") from error

    def words(self, key: str) -> frozenset[str]:
        return frozenset(self._keys.get(key, "").split())

    def is_language_of(self, counts: Mapping[str, int]) -> bool:
        """Whether a text with these counts of its words is in this language."""
        return 10 * sum(counts.get(word, 0) for word in self.words("commonest")) > sum(counts.values())

    def is_offensive(self, word: str) -> bool:
        """Whether a word, or a part of it between hyphens or apostrophes, is a slur or profane."""
        parts = _SEPARATOR.split(unicodedata.normalize("NFKC", word).casefold())
        if "-" in word:
            parts.append("".join(parts))
        return any(part in self._offensive or self._offensive_pattern.fullmatch(part) for part in parts if part)

    @cached_property
    def _offensive(self) -> set[str]:
        return {word + ending for word in self.words("offensive") for ending in ("", "s")} - self.words("inoffensive")

    @cached_property
    def _offensive_pattern(self) -> regex.Pattern[str]:
        return regex.compile(self._keys.get("offensive_pattern", ""), regex.X)
