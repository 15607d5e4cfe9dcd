"""Blocks stay large and few on any text, and an edit cuts few of them anew."""

import random

import pytest

from onword.text.blocks import MAX_BLOCK, split_blocks
from onword.text.buffer import Buffer

SIZE = 200_000
_draw = random.Random(0)
REPEATED = {
    "two runs": "0\n" * (SIZE // 4) + "1\n" * (SIZE // 4),
    "one row": "0,0,0\n" * (SIZE // 6),
    "crlf": "ok.\r\n" * (SIZE // 5),
    "a cycle": "Ann\nBob\nCyd\n" * (SIZE // 12),
    "one line": "word " * (SIZE // 5),
}
VARIED = {
    "log": "".join(f"12:{n} INFO the request was served without error\n" for n in range(SIZE // 50)),
    "digits": "".join(f"{_draw.randrange(10)}\n" for _ in range(SIZE // 2)),
    "sorted names": "".join(f"user{n:06}\n" for n in range(SIZE // 11)),
    "one varied line": " ".join(str(_draw.random()) for _ in range(SIZE // 19)),
}
SHAPELESS = {"blank lines": "\n" * SIZE, "no spaces": "a" * SIZE}
TEXTS = REPEATED | VARIED | SHAPELESS


@pytest.mark.parametrize("name", TEXTS)
def test_blocks_are_neither_small_nor_too_large(name: str) -> None:
    blocks = list(split_blocks(TEXTS[name]))
    assert "".join(blocks) == TEXTS[name]
    assert all(MAX_BLOCK // 4 < len(block) <= MAX_BLOCK for block in blocks[:-1])


def test_a_short_line_is_not_joined_to_half_a_long_one() -> None:
    assert [len(block) for block in split_blocks("ab\n" + "word " * 799 + "end\nnext")] == [3, 3999, 4]


def test_each_tiny_paragraph_is_a_block() -> None:
    held = Buffer("a\n\n" * 10_000)
    assert len(held.blocks) == 10_000
    assert held.replace(300, 300, "b") == (100, 1, 1)


@pytest.mark.parametrize(
    ("name", "new"), [*((name, "x") for name in REPEATED | VARIED), *((name, "x y\n") for name in VARIED)]
)
def test_an_edit_cuts_few_blocks_anew(name: str, new: str) -> None:
    held = Buffer(TEXTS[name])
    for at in range(3000, 30_000, 2700):
        start = held.start_of(held.index_at(at)) + 300
        assert held.replace(start, start, new)[2] <= 8
    assert [block.text for block in held.blocks] == list(split_blocks(held.text))
