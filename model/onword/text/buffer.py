"""A text held as blocks, with edits and position look-ups that cost the same at any length."""

import re
from collections.abc import Hashable
from dataclasses import dataclass
from itertools import islice

import numpy as np
from numpy.typing import NDArray

from onword.text.blocks import MAX_BLOCK, block_end, split_blocks

_LINE_END = re.compile(r"\r\n?|\n")
_UNITS = {"utf-8": ("utf-8", 1), "utf-16": ("utf-16-le", 2), "utf-32": ("utf-32-le", 4)}
_CHARACTERS, _LINES, _CODE_UNITS = range(3)


@dataclass(slots=True, weakref_slot=True, eq=False)
class Block:
    text: str
    states: tuple[Hashable, Hashable] | None = None  # the prose finder's, before and after, once it has run
    ids: bytes | None = None  # its tokens, once they were needed
    apostrophe: str | None = None  # the last in its prose, once that was needed


class Buffer:
    """Offsets count code points. Columns count the code units of `encoding`, as editors do."""

    def __init__(self, text: str = "", encoding: str = "utf-16") -> None:
        self._codec, self._unit = _UNITS[encoding]
        self.blocks = [Block(part) for part in split_blocks(text)] or [Block("")]
        self._last_index, self._last_span = 0, range(0)
        # Characters, line ends and code units before each block, and in all.
        self._before = np.hstack([np.zeros((3, 1), np.int64), self._sizes(self.blocks).cumsum(1)])

    def __len__(self) -> int:
        return int(self._before.item(_CHARACTERS, -1))

    @property
    def text(self) -> str:
        return "".join(block.text for block in self.blocks)

    def start_of(self, index: int) -> int:
        return int(self._before.item(_CHARACTERS, index))

    def index_at(self, offset: int) -> int:
        """One key asks this a dozen times, nearly always of one block."""
        if offset not in self._last_span:
            index = self._last_index = self._find(_CHARACTERS, offset)
            self._last_span = range(self.start_of(index), self.start_of(index + 1) + (index == len(self.blocks) - 1))
        return self._last_index

    def slice(self, start: int, end: int) -> str:
        first = self.index_at(start)
        origin, text = self.start_of(first), self.blocks[first].text
        if end - origin > len(text):
            text = "".join(block.text for block in self.blocks[first : self.index_at(end) + 1])
        return text[start - origin : end - origin]

    def replace(self, start: int, end: int, new: str) -> tuple[int, int, int]:
        """Edit, and cut blocks as a fresh buffer would. Returns which block changed first, how many went and came."""
        first, last = self.index_at(max(start - MAX_BLOCK - 1, 0)), self.index_at(end) + 1
        previous = self.index_at(start) - 1
        if previous > first and self.blocks[previous - 1].text.endswith("\n\n") and self.blocks[previous].text.strip():
            first = previous  # no edit moves a cut at a blank line that lies a whole block before it
        origin = self.start_of(first)
        text = "".join(block.text for block in self.blocks[first:last])
        text = text[: start - origin] + new + text[end - origin :]
        old_cuts = {len(text): last}  # from an old cut on, all is as it was
        parts: list[str] = []
        at = dropped = 0
        while dropped + at not in old_cuts:
            while len(text) - at <= MAX_BLOCK and last < len(self.blocks):
                # What is cut already goes, or an edit that moves every later cut would take quadratic time.
                text, last, dropped, at = text[at:] + self.blocks[last].text, last + 1, dropped + at, 0
                old_cuts[dropped + len(text)] = last
            parts.append(text[at : (at := block_end(text, at))])
        last = old_cuts[dropped + at]

        same = 0
        while same < min(len(parts), last - first) and parts[same] == self.blocks[first + same].text:
            same += 1
        first += same
        added = [Block(part) for part in parts[same:]] or ([Block("")] if last - first == len(self.blocks) else [])
        self.blocks[first:last] = added
        self._resize(first, last, added)
        self._last_span = range(0)
        return first, last - first, len(added)

    def offset(self, line: int, column: int) -> int:
        """The offset of a position. One past its line's or the text's end stops at that end."""
        if line > self._before[_LINES, -1]:
            return len(self)
        start, end = self._line(line)
        units = self._units_before(start) + column
        index = self._find(_CODE_UNITS, units)
        text, units = self.blocks[index].text, units - int(self._before[_CODE_UNITS, index])
        if not text.isascii():
            low, high = 0, min(units, len(text))
            while low < high:
                middle = (low + high + 1) // 2
                low, high = (middle, high) if self.width(text[:middle]) <= units else (low, middle - 1)
            units = low
        return min(self.start_of(index) + units, end)

    def width(self, text: str) -> int:
        """The length of text in code units."""
        return len(text) if text.isascii() else len(text.encode(self._codec, "surrogatepass")) // self._unit

    def position(self, offset: int) -> tuple[int, int]:
        index = self.index_at(offset)
        line = int(self._before[_LINES, index]) + _line_ends(self.blocks[index].text[: offset - self.start_of(index)])
        return line, self._units_before(offset) - self._units_before(self._line_end(line - 1)[1])

    def _line(self, line: int) -> tuple[int, int]:
        return self._line_end(line - 1)[1], self._line_end(line)[0]

    def _line_end(self, line: int) -> tuple[int, int]:
        """The span of the characters that end a line."""
        if line < 0 or line >= self._before[_LINES, -1]:
            return (0, 0) if line < 0 else (len(self), len(self))
        index = self._find(_LINES, line)
        ends = _LINE_END.finditer(self.blocks[index].text)
        match = next(islice(ends, line - int(self._before[_LINES, index]), None))
        return self.start_of(index) + match.start(), self.start_of(index) + match.end()

    def _units_before(self, offset: int) -> int:
        index = self.index_at(offset)
        return int(self._before[_CODE_UNITS, index]) + self.width(
            self.blocks[index].text[: offset - self.start_of(index)]
        )

    def _find(self, measure: int, amount: int) -> int:
        return min(int(self._before[measure].searchsorted(amount, "right")), len(self.blocks)) - 1

    def _sizes(self, blocks: list[Block]) -> NDArray[np.int64]:
        sizes = [(len(block.text), _line_ends(block.text), self.width(block.text)) for block in blocks]
        return np.array(sizes, np.int64).reshape(-1, 3).T

    def _resize(self, first: int, last: int, added: list[Block]) -> None:
        ends = self._before[:, first : first + 1] + self._sizes(added).cumsum(1)
        growth = (ends[:, -1] if added else self._before[:, first]) - self._before[:, last]
        self._before[:, last + 1 :] += growth[:, None]
        if len(added) == last - first:
            self._before[:, first + 1 : last + 1] = ends
        else:
            self._before = np.hstack([self._before[:, : first + 1], ends, self._before[:, last + 1 :]])


def _line_ends(text: str) -> int:
    return text.count("\n") + (text.count("\r") - text.count("\r\n") if "\r" in text else 0)


def difference(old: str, new: str) -> tuple[int, int, str]:
    """The one edit that turns `old` into `new`: its start, its end and what it inserts."""
    before, after = (np.frombuffer(text.encode("utf-32-le", "surrogatepass"), np.uint32) for text in (old, new))
    head = common_length(before, after)
    tail = common_length(before[head:][::-1], after[head:][::-1])
    return head, len(old) - tail, new[head : len(new) - tail]


def common_length(one: NDArray[np.integer], other: NDArray[np.integer]) -> int:
    """How many items agree at the start."""
    size = min(len(one), len(other))
    differ = one[:size] != other[:size]
    return int(differ.argmax()) if differ.any() else size
