"""Cuts text into blocks of bounded size, so that the work for an edit does not depend on the text's length."""

import re
import zlib
from collections.abc import Iterator

MAX_BLOCK = 4000

_AFTER_BLANK_LINES = re.compile(r"(?:\r\n?+|\n)(?:[ \t]*+(?:\r\n?+|\n))++")
# Where to cut a block that has no blank line, best first.
_SEAMS = [re.compile(end) for end in (r"[.!?]\r?\n", r"\n|\r(?=[^\n])", r"[.!?] ")]


def block_end(text: str, start: int) -> int:
    """Where the block that begins at `start` ends: after a paragraph and the blank lines that follow it.

    The answer depends on the next MAX_BLOCK + 1 characters alone.
    """
    limit = start + MAX_BLOCK
    if blank := _AFTER_BLANK_LINES.search(text, start, limit):
        return blank.end() + (text[blank.end() - 1 : blank.end() + 1] == "\r\n")
    if len(text) <= limit:
        return len(text)
    for seam in _SEAMS:
        if cuts := [match.end() for match in seam.finditer(text, start, limit)]:
            # Chosen by the text itself, so that an edit does not move every cut after it.
            return max(reversed(cuts), key=lambda cut: _checksum(text[max(cut - 16, start) : cut]))
    return text.rfind(" ", start, limit) + 1 or limit - (text[limit - 1] == "\r")


def _checksum(text: str) -> int:
    return zlib.crc32(text.encode("utf-8", "surrogatepass"))


def split_blocks(text: str) -> Iterator[str]:
    start = 0
    while start < len(text):
        end = block_end(text, start)
        yield text[start:end]
        start = end
