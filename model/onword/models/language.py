"""What a model knows of its language beyond counts: the word lists in its folder's `language.toml`."""

import re
import tomllib
import unicodedata
from collections.abc import Iterator, Mapping
from functools import cached_property
from pathlib import Path
from typing import Any, Self

import regex

from onword.errors import OnwordError

FILE = "language.toml"
MAX_ENDINGS = 4
CAPITALISED = "Capitalised"  # in a pattern, any word that looks like a name
_SEPARATOR = re.compile(r"[\W\d_]+")

# Words in a row: for each, the words and the names of lists that fit there.
Pattern = tuple[frozenset[str], ...]


class HarmLists:
    """The table `harm`: named lists of words, and patterns made of them."""

    def __init__(self, table: Mapping[str, Any]) -> None:
        self._lists: dict[str, list[str]] = {name: text.split() for name, text in table.get("words", {}).items()}
        self._endings: list[tuple[str, str, str]] = [rule.partition(">") for rule in table.get("forms", "").split()]
        self.phrases = self._patterns(table.get("phrases", ""))
        self.groups = self._patterns(table.get("groups", ""))
        self.verdicts = self._patterns(table.get("verdicts", ""))

    def forms(self, word: str) -> frozenset[str]:
        """The word without case, and all that it may be an inflection of."""
        return frozenset(form for form, _ in self._analyses(word))

    def kinds(self, word: str) -> frozenset[str]:
        """All that stands for the word in a pattern: its forms, their lists, and each list with the word's ending."""
        kinds = {CAPITALISED} if word.istitle() else set()
        for form, ending in self._analyses(word):
            stems = [form[:length] + "*" for length in range(1, len(form) + 1)] if not ending else []
            names = [name for entry in (form, *stems) for name in self._names.get(entry, ())]
            kinds |= {form, *names, *(f"{name}+{ending}" for name in names)}
        return frozenset(kinds)

    def _analyses(self, word: str) -> Iterator[tuple[str, str]]:
        """Each base form with the ending that was taken off. Of a compound, each part counts too."""
        word = unicodedata.normalize("NFKC", word).casefold().replace("’", "'").removesuffix("'s")
        for part in dict.fromkeys((word, word.replace("-", ""), *word.split("-"))):
            yield part, ""
            for ending, _, replacement in self._endings:
                if part.endswith(ending) and len(base := part.removesuffix(ending) + replacement) > 2:
                    yield base, ending

    @cached_property
    def _names(self) -> dict[str, list[str]]:
        names: dict[str, list[str]] = {}
        for name, words in self._lists.items():
            for word in words:
                names.setdefault(word, []).append(name)
        return names

    def _patterns(self, text: str) -> list[Pattern]:
        lines = (line.partition("#")[0].split() for line in text.splitlines())
        patterns = [tuple(frozenset(slot.split("|")) for slot in line) for line in lines if line]
        # A misspelt name would switch its rule off without a sign.
        for item in (item for pattern in patterns for slot in pattern for item in slot):
            if item[:1].isupper() and item.partition("+")[0] not in (CAPITALISED, *self._lists):
                raise ValueError(f"harm.words has no list {item}")
        return patterns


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
        self.harm = HarmLists(self._keys.get("harm", {}))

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
