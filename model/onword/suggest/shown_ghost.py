"""Keeps the last ghost text steady while the writer types along it."""

from collections.abc import Hashable
from typing import NamedTuple

from onword.results import Phrase
from onword.text.buffer import Buffer


class ShownGhost(NamedTuple):
    """A phrase, and the text around the cursor when it was offered."""

    conditions: Hashable
    start: int
    before: str
    length_after: int
    phrase: Phrase

    @classmethod
    def at(cls, conditions: Hashable, buffer: Buffer, offset: int, phrase: Phrase) -> "ShownGhost":
        start = max(offset - 200, 0)
        return cls(conditions, start, buffer.slice(start, offset), len(buffer) - offset, phrase)

    def rest(self, conditions: Hashable, buffer: Buffer, offset: int) -> Phrase | None:
        typed = offset - self.start - len(self.before)
        if (conditions, len(buffer) - offset) != (self.conditions, self.length_after):
            return None
        if (
            0 < typed < len(self.phrase.text)
            and buffer.slice(self.start, offset) == self.before + self.phrase.text[:typed]
        ):
            return self.phrase._replace(text=self.phrase.text[typed:])
        return None
