"""An open document: its text, and its prose as tokens, kept up to date edit by edit."""

from collections.abc import Hashable, Iterable
from pathlib import Path
from typing import NamedTuple

from onword.documents.lexicon import Lexicon
from onword.files.places import NOWHERE
from onword.text import tokens
from onword.text.buffer import Buffer
from onword.text.cursor import Cursor, read_cursor
from onword.text.formats import Format

MAX_DOCUMENT = 30_000_000
TOO_LARGE = f"Onword does not read a document of more than {MAX_DOCUMENT:,} characters."
REACH_BEFORE, REACH_AFTER = 60_000, 20_000  # characters around the cursor that count as near
MAX_NEAR_BLOCKS = 1500
KEY_BUDGET = 6000  # characters that one key may mask, and as many that it may tokenise
REACHING_BUDGETS = 30  # that it may spend on masking its way to the cursor in a file that was just opened
_BLOCK_COST = 100  # what a block costs beyond its characters


class Surroundings(NamedTuple):
    """The token ids of the blocks near one block."""

    block: int
    before: bytes
    after: bytes
    complete: bool


class Document:
    """Work is lazy and comes in budgets, so that no key pays for a whole large file."""

    def __init__(self, buffer: Buffer, format: Format, lexicon: Lexicon, path: Path | None = None) -> None:
        for block in buffer.blocks:
            block.states = None
        self.buffer = buffer
        self.format = format
        self.path = path
        self.version = 0
        self.real_path = path
        self.place = NOWHERE  # where its words may be offered
        self.private = False  # if so, they are neither stored nor offered in any other document
        self._unsettled = range(len(self.buffer.blocks))  # blocks whose finder state may be out of date
        self.use(lexicon)

    def use(self, lexicon: Lexicon) -> None:
        self.lexicon = lexicon
        self._surroundings: Surroundings | None = None
        for block in self.buffer.blocks:
            block.ids = None

    @property
    def settled(self) -> bool:
        return not self._unsettled

    def edit(self, start: int, end: int, text: str) -> None:
        first, removed, added = self.buffer.replace(start, end, text)
        self.version += 1
        low, high = first, first + max(added, 1)
        if self._unsettled:
            low, high = min(low, self._unsettled.start), max(high, self._unsettled.stop + added - removed)
        self._unsettled = range(low, min(high, len(self.buffer.blocks)))
        if self._surroundings and (first, removed, added) != (self._surroundings.block, 1, 1):
            self._surroundings = None

    def settle(self, budget: int = KEY_BUDGET) -> None:
        """Run the prose finder on from the first edit, until its state is again what it was."""
        blocks = self.buffer.blocks
        while self._unsettled and budget > 0:
            index, stop = self._unsettled.start, self._unsettled.stop
            block, state = blocks[index], self.state_before(index)
            budget -= 10
            if block.states is None or block.states[0] != state:
                block.states, block.ids = (state, self.format.mask(block.text, state)[1]), None
                block.apostrophe = None
                budget -= len(block.text) + _BLOCK_COST
                stop = max(stop, min(index + 2, len(blocks)))
                if (
                    self._surroundings
                    and index != self._surroundings.block
                    and index in self.near(self._surroundings.block)
                ):
                    self._surroundings = None
            self._unsettled = range(index + 1, stop)

    def state_before(self, index: int) -> Hashable:
        """Exact once the document is settled, and the best guess until then."""
        states = self.buffer.blocks[index - 1].states if index else None
        return states[1] if states else None

    def masked(self, index: int) -> str:
        # By the state that the block was settled in, so that `settle` can tell when its tokens are out of date.
        block = self.buffer.blocks[index]
        return self.format.mask(block.text, block.states[0] if block.states else self.state_before(index))[0]

    def ids(self, index: int) -> bytes:
        block = self.buffer.blocks[index]
        if block.ids is None:
            block.ids = self.lexicon.encode(self.lexicon.vocabulary.tokenize(self.masked(index))).tobytes()
        return block.ids

    def cursor(self, offset: int) -> Cursor | None:
        """None outside prose, and while the prose finder has not reached the cursor, which may lie in code."""
        index = self.buffer.index_at(offset)
        self.settle()
        for _ in range(REACHING_BUDGETS):
            if self.settled or self._unsettled.start >= index:
                break
            self.settle()
        else:
            return None
        at = offset - self.buffer.start_of(index)
        return read_cursor(self.buffer.blocks[index].text, at, self.format, self.state_before(index))

    def near(self, index: int) -> range:
        start = self.buffer.start_of(index)
        first, last = self.buffer.index_at(max(start - REACH_BEFORE, 0)), self.buffer.index_at(start + REACH_AFTER)
        return range(max(first, index - MAX_NEAR_BLOCKS), min(last, index + MAX_NEAR_BLOCKS) + 1)

    def surroundings(self, index: int, widen: bool = False) -> Surroundings:
        """What is near a block, as far as one budget reaches. Each call with `widen` spends another."""
        known = self._surroundings
        if known is None or known.block != index or (widen and not known.complete):
            near = self.near(index)
            before, left = self._gather(range(index - 1, near.start - 1, -1), KEY_BUDGET)
            after, _ = self._gather(range(index + 1, near.stop), max(left, KEY_BUDGET // 4))
            complete = len(before) + len(after) + 1 == len(near)
            known = self._surroundings = Surroundings(index, b"".join(reversed(before)), b"".join(after), complete)
        return known

    def curly(self, index: int) -> bool | None:
        """Whether the nearest apostrophe in prose is curly; None if there is none about."""
        blocks = self.buffer.blocks
        for near in (*range(index, max(index - 30, -1), -1), *range(index + 1, min(index + 10, len(blocks)))):
            if (block := blocks[near]).apostrophe is None:
                has_one = "'" in block.text or "’" in block.text
                block.apostrophe = "".join(tokens.APOSTROPHE.findall(self.masked(near))[-1:]) if has_one else ""
            if block.apostrophe:
                return bool(block.apostrophe == "’")
        return None

    def _gather(self, indices: Iterable[int], budget: int) -> tuple[list[bytes], int]:
        found: list[bytes] = []
        for index in indices:
            block = self.buffer.blocks[index]
            if block.ids is None:
                if budget <= 0:
                    break
                budget -= len(block.text) + _BLOCK_COST
            found.append(self.ids(index))
        return found, budget
