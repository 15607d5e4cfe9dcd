"""Makes a prose finder from a grammar, with what all formats share: line ends, stray bytes and secrets."""

import re
from collections.abc import Callable, Hashable
from dataclasses import dataclass
from functools import partial

from onword.text import secrets, tokens
from onword.text.formats.scanner import TOP, Grammar, State
from onword.text.masks import BREAK, GAP

_CONTROL = re.compile(r"[\x00-\x08]")
_CARRIAGE_RETURN = re.compile(r"(\r\n?)")


@dataclass(frozen=True)
class Format:
    name: str
    # Masks one block, given the state that the block before it left (None at the top of the file).
    mask: Callable[[str, Hashable], tuple[str, Hashable]]
    start: str = tokens.DOCUMENT


def make_format(name: str, grammar: Grammar, start: str = tokens.DOCUMENT) -> Format:
    return Format(name, partial(_mask, grammar), start)


def without_secrets(block: str, masked: str, state: Hashable) -> str:
    """A block as it is written, code and all, but for its secrets. `masked` is what it became in this `state`."""
    return secrets.hide_secrets(block, masked, state[1] if isinstance(state, tuple) else None)


def _mask(grammar: Grammar, block: str, state: Hashable) -> tuple[str, Hashable]:
    mark = GAP if state is None and block.startswith("\ufeff") else ""
    block = _CONTROL.sub(GAP, block[len(mark) :])
    text = block.replace("\r\n", "\n").replace("\r", "\n") if "\r" in block else block
    scanned, carried = state if isinstance(state, tuple) else (State(TOP), None)
    masked, scanned = grammar.mask(text, scanned)
    masked, carried = secrets.mask_secrets(masked, text, carried)
    return mark + (masked if text is block else _with_line_ends(masked, block)), (scanned, carried)


def _with_line_ends(masked: str, block: str) -> str:
    """Puts back the CRLF and CR that were read as LF."""
    pieces = []
    at = 0
    for part in _CARRIAGE_RETURN.split(block):
        if part.startswith("\r"):
            pieces.append(part if masked[at] == "\n" else part[:-1] + BREAK)
            at += 1
        else:
            pieces.append(masked[at : at + len(part)])
            at += len(part)
    return "".join(pieces)
