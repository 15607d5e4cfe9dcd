"""Prose finders: one per format, each of which masks all that is not prose."""

import re
from collections.abc import Callable, Hashable
from dataclasses import dataclass
from pathlib import PurePath

from onword.text import masks, tokens


@dataclass(frozen=True)
class Format:
    name: str
    # Masks one block, given the state that the block before it left (None at the top of the file).
    mask: Callable[[str, Hashable], tuple[str, Hashable]]
    start: str = tokens.DOCUMENT


_RULES = re.compile(
    r"(?P<h>^#{1,6} )|(?P<i>^[ \t]*(?:[-*+]|\d{1,3}[.)]) )|(?P<g>^>[> ]*)|(?P<c>`[^`\n]+`|\$[^\s$][^$\n]*(?<=\S)\$(?!\d))",
    re.M,
)
_FILL = {"h": masks.HEADING, "i": masks.ITEM, "g": masks.GAP, "c": masks.CODE}


def _markdown(block: str, state: Hashable) -> tuple[str, Hashable]:
    return _RULES.sub(lambda m: _FILL[m.lastgroup or ""] * len(m[0]), block), state


_MARKDOWN = Format("markdown", _markdown)


def for_language(language_id: str) -> Format | None:
    return _MARKDOWN


def for_path(path: PurePath) -> Format | None:
    return _MARKDOWN if path.suffix in (".md", ".txt", ".tex") else None


def mask_text(text: str, format: Format) -> str:
    return format.mask(text, None)[0]
