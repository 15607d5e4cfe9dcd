"""Cuts text into blocks of bounded size, so that the work for an edit does not depend on the text's length."""

import re
import zlib
from collections.abc import Iterator
from functools import lru_cache

MAX_BLOCK = 4000

_AFTER_BLANK_LINES = re.compile(r"(?:\r\n?+|\n)(?:[ \t]*+(?:\r\n?+|\n))++")
_LINE_END = re.compile(r"\n|\r(?=[^\n])")
# Where to cut a block that has no blank line, best first.
_SEAMS = [re.compile(r"[.!?]\r?\n"), _LINE_END, re.compile(r"[.!?] "), re.compile(" ")]


def block_end(text: str, start: int) -> int:
    """Where the block that begins at `start` ends: after a paragraph and the blank lines that follow it.

    The answer depends on the next MAX_BLOCK + 1 characters alone.
    """
    limit = start + MAX_BLOCK
    if blank := _AFTER_BLANK_LINES.search(text, start, limit):
        return blank.end() + (text[blank.end() - 1 : blank.end() + 1] == "\r\n")
    return len(text) if len(text) <= limit else start + _cut(text[start:limit])


@lru_cache(maxsize=64)  # text that repeats itself asks the same question again and again
def _cut(window: str) -> int:
    """Where to cut a long paragraph: so that an edit moves few of the later cuts, and blocks are not small."""
    least, context = len(window) // 4, len(window) // 16
    for seam in _SEAMS:
        cuts = [match.end() for match in seam.finditer(window)]
        if late := [cut for cut in cuts if cut > least]:
            if _repeats(window):
                # No place differs from the next. A round number of seams at least outlasts typing between them.
                return max(cuts[(1 << len(cuts).bit_length() - 1) - 1], late[0])
            return max(reversed(late), key=lambda cut: _checksum(window[cut - context : cut]))
        if cuts and seam is _LINE_END:
            return cuts[-1]  # a long line follows, which is better kept whole
    return len(window) - window.endswith("\r")


def _repeats(window: str) -> bool:
    """Both ends are tried, since an edit may have touched one."""
    size = len(window) // 8
    return window[:size] in window[1:] or window[-size:] in window[:-1]


def _checksum(text: str) -> int:
    return zlib.crc32(text.encode("utf-8", "surrogatepass"))


def split_blocks(text: str) -> Iterator[str]:
    start = 0
    while start < len(text):
        end = block_end(text, start)
        yield text[start:end]
        start = end
