"""Decides whether the cursor is in prose, and which word is being typed there."""

import re
from collections.abc import Hashable
from typing import NamedTuple

from onword.text import masks, tokens
from onword.text.blocks import split_blocks
from onword.text.formats import Format

PROBE = "x"  # typed in imagination: where a letter would be prose, a word would be
_SEPARATORS = r"\s\x03-\x06"
_CHUNK = re.compile(rf"[^{_SEPARATORS}]{{0,{tokens.MAX_CHUNK}}}")
# What a word needs a space after: a closing mark, inline code, or markup that closes on a word.
_CLOSED = re.compile(r"""(?:[,.;:!?)”…\x01]|[\w,.!?][*_~\]}]*["’])[*_~\]}"’'\x06]{0,8}\Z|\w[*~\]}]{1,4}\Z""")
_OPEN_QUOTE = re.compile(r"(?<![\w.,!?])[‘'](?:[^'‘’]|['’](?=\w))*+\Z")
_EMPHASIS_END = re.compile(r"[^\W_]_+\Z")
_POSSESSIVE = re.compile(r"['’]s\Z")


class Cursor(NamedTuple):
    before: str  # the masked block up to the word
    lead: str  # a space, if a word here must bring its own
    prefix: str  # the word's letters before the cursor
    suffix: str  # and after it
    after: str  # the masked block from the word's end


def read_cursor(block: str, at: int, format: Format, state: Hashable) -> Cursor | None:
    """None where Onword keeps silent."""
    masked = ""
    for part in split_blocks(block[:at] + PROBE + block[at:]):
        part, state = format.mask(part, state)
        masked += part
    if masked[at] != PROBE:
        return None
    head, tail = masked[:at], masked[at + 1 :]
    left, right = _chunk(head[: -tokens.MAX_CHUNK - 1 : -1])[::-1], _chunk(tail)
    # After a letter, an apostrophe is a contraction's unless a quote is open, and an underscore ends emphasis.
    contraction = left[-1:] in ("'", "’") and left[-2:-1].isalpha()
    if (contraction and _OPEN_QUOTE.search(head, max(at - 500, 0), at - 1)) or _EMPHASIS_END.search(left):
        return None
    lead = " " if not contraction and _CLOSED.search(head, max(at - 16, 0)) else ""
    if lead:
        # A dot after a link or a number is more likely to be its middle than the sentence's end.
        if tokens.LINK in tokens.tokenize(left + PROBE) or left[-2:-1].isdigit() or right[:1].isalnum():
            return None
        left = ""
    span = tokens.word_at(left + PROBE + right, len(left))
    if span is None or left[: span[0]].endswith(masks.CODE):
        return None
    prefix, suffix = left[span[0] :], right[: span[1] - len(left) - 1]
    suffix = _POSSESSIVE.sub("", suffix) if prefix else suffix  # it stays, whichever word is taken
    if not prefix and left and (left[-1].isalnum() or tokens.UNSPACED_RUN.match(left[-1])):
        return None
    return Cursor(head[: at - len(prefix)], lead, prefix, suffix, tail[len(suffix) :])


def _chunk(text: str) -> str:
    match = _CHUNK.match(text)
    return match[0] if match else ""
