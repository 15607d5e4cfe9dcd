"""Masks the secrets of one block, and carries what governs the next block over to it."""

import re
from typing import NamedTuple

from onword.text.masks import BREAK, CODE
from onword.text.secrets import below, inline, tables
from onword.text.secrets.keys import key_blocks
from onword.text.secrets.labels import Label, Span, find_labels
from onword.text.secrets.recovery import recovery_phrases

_TAIL = 240  # characters of a cut paragraph that are read again with the next block
_OPEN_FIELD = "password: "  # stands for a field whose value is longer than that
_PROSE = re.compile(r"[^\n\x01-\x06]++")
_IN_LINE = re.compile(r"[^\n]++")
_PARAGRAPH_END = re.compile(r"\n[ \t\x06]*+\n\s*+\Z")
_MARKED_LABEL = re.compile(r"(?m)^[ \t]*+:[A-Za-z_ -]{2,30}+:(?= )")  # a field of reStructuredText


class Carried(NamedTuple):
    in_key: bool = False
    tail: str = ""
    awaited: below.Awaited | None = None
    table: tables.Table | None = None


_NOTHING = Carried()


def mask_secrets(masked: str, original: str, carried: Carried | None) -> tuple[str, Carried | None]:
    """Masks more of `masked`, which a grammar made from `original`. Both have LF line ends."""
    in_key, tail, awaited, table = carried or _NOTHING
    keys, in_key = key_blocks(original, in_key)
    if keys:
        masked = _overwrite(masked, keys, _IN_LINE, BREAK)
    text, original = tail + _with_field_names(masked, original), tail + original
    labels = list(find_labels(text))
    spans = recovery_phrases(text, original)
    beside = _values_beside(text, labels) if labels else []
    # A table's header may be set as code, which is masked already.
    in_cells = list(find_labels(original)) if "|" in original and "`" in original else labels
    if in_cells or labels or awaited or table:
        cells, headers, table = _values_in_tables(original, len(tail), in_cells, table)
        under, awaited = _values_below(text, len(tail), [it for it in labels if it.end not in headers], awaited)
        spans += beside + under + cells
    if spans:
        masked = _overwrite(tail + masked, spans, _PROSE, CODE)[len(tail) :]
    if text.endswith("\n\n") or _PARAGRAPH_END.search(text, max(len(text) - _TAIL, 0)):
        tail = ""
    else:
        runs_on = any(end == len(text) and end - start > _TAIL // 2 for start, end in beside)
        tail = _OPEN_FIELD if runs_on else text[-_TAIL:]
    return masked, Carried(in_key, tail, awaited, table) if in_key or tail or awaited or table else None


def mask_labelled(text: str) -> str:
    """Masks the secrets of a whole text that no grammar has read, such as a diff."""
    return mask_secrets(text, text, None)[0]


def _with_field_names(masked: str, original: str) -> str:
    """Shows the label in ":Password: walrus", which grammars take for markup. ":param password:" is no label."""
    if not original.startswith(":") and "\n:" not in original:
        return masked
    pieces: list[str] = []
    done = 0
    for field in _MARKED_LABEL.finditer(original):
        if not field[0].lstrip().startswith((":param ", ":type ")):
            pieces += masked[done : field.start()], field[0]
            done = field.end()
    return "".join([*pieces, masked[done:]])


def _values_beside(text: str, labels: list[Label]) -> list[Span]:
    spans: list[Span] = []
    done = 0
    for label in labels:
        if label.end <= done:
            continue
        if span := inline.value_after(text, label):
            spans.append(span)
            done = span[1]
        elif span := inline.value_before(text, label):
            spans.append(span)
    return spans


def _values_below(
    text: str, start: int, labels: list[Label], awaited: below.Awaited | None
) -> tuple[list[Span], below.Awaited | None]:
    spans, done, awaited = below.values_below(text, start, awaited) if awaited else ([], start, None)
    for label in labels:
        if (found := below.announcement(text, label)) is None or found[0] <= start:
            continue
        if found[0] >= done or not text[found[0] : done].strip():
            more, done, awaited = below.values_below(text, *found)
            spans += more
    return spans, awaited


def _values_in_tables(
    original: str, start: int, labels: list[Label], table: tables.Table | None
) -> tuple[list[Span], set[int], tables.Table | None]:
    """Also where the labels end that head a column, and so govern no whole lines."""
    headers: set[int] = set()
    spans, done, table = tables.column_values(original, start, table) if table else ([], start, None)
    for label in labels:
        if label.start >= done and (row := tables.read_row(original, label)):
            beside, done, table = row
            spans += beside
            if table:
                more, done, table = tables.column_values(original, done + 1, table)
                spans += more
                if more or (table and table.cell is not None):
                    headers.add(label.end)
    return spans, headers, table


def _overwrite(text: str, spans: list[Span], pattern: re.Pattern[str], fill: str) -> str:
    """Fills what `pattern` matches within the spans, which may overlap."""
    pieces: list[str] = []
    done = 0
    for start, end in sorted(spans):
        if end > (start := max(start, done)):
            pieces += text[done:start], pattern.sub(lambda match: fill * len(match[0]), text[start:end])
            done = end
    return "".join([*pieces, text[done:]])
