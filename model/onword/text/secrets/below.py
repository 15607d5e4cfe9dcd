"""Finds the values on the lines below a label that ends its line, such as "Password:" or a heading."""

import re
from typing import NamedTuple

from onword.text.secrets import wording
from onword.text.secrets.inline import OF_WHAT
from onword.text.secrets.labels import Label, Span, line_around

_ENDS_LINE = re.compile(
    rf"{OF_WHAT}(?P<lead> (?:is|are)(?: below| as follows)?[:.]?| below[:.]|[ \t]*+[:=：])?"
    r"[*_#= \t\x06]*+(?:\n|\x05\n?|\Z)"
)
_LINE = re.compile(r"[^\n\x05]++")  # a heading's line ends in a break
_CODE_BLOCK = re.compile(r"\x05\x05\n++\x05\x05")  # one masked line would be an underline
_ASIDE = re.compile(r" (?:\(|[–—-] ).*")
_NAMED_VALUE = re.compile(r"[^:=]{1,60}+[:=] ++\S++\s*+")
_FIRST_WORD = re.compile(r"[^\w\x01]*+([^\s\x06]++)")


class Awaited(NamedTuple):
    """A label's values may still follow."""

    several: bool  # they may run over several paragraphs
    insistent: bool  # a bare "Password:" governs its next line even if that holds a function word
    begun: bool = False


def announcement(text: str, label: Label) -> tuple[int, Awaited] | None:
    """If the label ends its line and leads one to expect a value: where that line ends."""
    ending = _ENDS_LINE.match(text, label.end)
    if not ending:
        return None
    line = text[line_around(text, label.start, 80)[0] : label.start]
    if ending[0].endswith("\x05") and "\x03" not in line:
        return None  # a cell's border
    before = wording.words_of(line.rpartition("\x05")[2])
    stands_alone = len(before) <= 3 and not wording.words_of(line.rpartition("\x05")[0])
    stands_alone &= all(word in ("my", "our", "the", "and") or not wording.is_function_word(word) for word in before)
    if label.sure:
        announces = stands_alone or bool(ending["lead"])
    else:
        announces = stands_alone and len(before) <= 1 and label.noun not in ("key", "token", "bearer")
    field = label.sure and stands_alone and bool(ending["lead"]) and "\x03" not in line
    return (ending.end(), Awaited(label.several, field)) if announces else None


def values_below(text: str, at: int, awaited: Awaited) -> tuple[list[Span], int, Awaited | None]:
    """The values from the line at `at` on, where the search ended, and what is still awaited at the text's end."""
    spans: list[Span] = []
    for match in _LINE.finditer(text, at):
        line = match[0]
        if not line.strip(" \t\x04\x05\x06|"):
            continue
        if "\x03" in line or _is_over(text[at : match.start()], awaited):
            return spans, match.start(), None
        if not _is_value(line, awaited):
            first = _FIRST_WORD.match(text, *match.span())
            if first and not awaited.begun and len(first[1]) > 5 and wording.is_no_word(first[1]):
                spans.append(first.span(1))
            return spans, match.start(), None
        spans.append(match.span())
        at, awaited = match.end(), Awaited(awaited.several, False, True)
    return spans, len(text), None if _is_over(text[at:], awaited) else awaited


def _is_over(gap: str, awaited: Awaited) -> bool:
    """One value ends with its paragraph. A block of code in its place was the value."""
    return not awaited.several and (gap.count("\n") > 1 if awaited.begun else bool(_CODE_BLOCK.search(gap)))


def _is_value(line: str, awaited: Awaited) -> bool:
    if awaited.several and _NAMED_VALUE.fullmatch(line):  # "Bank of Scotland: walrus"
        return True
    if awaited.insistent and len(line.split()) <= 6 and not line.rstrip().endswith((".", "?", ":")):
        return True
    return not wording.reads_as_prose(_ASIDE.sub("", line))
