"""Finds the cells of a table that a label governs: those of its column, and those after it in its row.

Cells are read from the original text, since a prose finder masks their borders.
"""

import re
from typing import NamedTuple

from onword.text.secrets import wording
from onword.text.secrets.labels import Label, Span, find_labels, line_around

# What may part cells, in the order in which it is tried.
_BORDERS = {
    "|": re.compile(r"(?<!\\)\|"),
    "\t": re.compile(r"\t++"),
    " & ": re.compile(r" & "),
    "  ": re.compile(r" {2,}+"),
    ";": re.compile(r";"),
    ",": re.compile(r","),
}
_LINE = re.compile(r"[^\n]*+\n|[^\n]++")
_RULE = re.compile(r"[-=+|:~ \t]*+|\s*+\\(?:hline|[a-z]+rule)\s*+")
_AFTER_HEADER = re.compile(r"[\W_\d]*+(?:(?:number|no|for \w++|(?<=\()[^()]*+|(?<=[/&] )\w++|(?<=/)\w++)\W*+)?")
_ASCIIDOC_FENCE = "|===\n"


class Table(NamedTuple):
    border: str
    width: int
    columns: frozenset[int]
    sure: bool
    cell: int | None = None  # in AsciiDoc, where a row may take many lines: the column of the next cell
    after_blank: bool = False


def read_row(text: str, label: Label) -> tuple[list[Span], int, Table | None] | None:
    """If the label fills a cell: the values beside it, the row's end, and the table if the row may be its header."""
    start, end = line_around(text, label.start, 1000)
    if fenced := _asciidoc_header(text, start, end):
        return fenced
    line = text[start:end].strip()
    border = next((border for border in _BORDERS if border in line), None)
    if border is None:
        return None
    cells = _cells(text, start, end, border)
    labels = {n: found for n, cell in enumerate(cells) if (found := _cell_label(text[slice(*cell)]))}
    # Without drawn borders, only a row of short names is told from a sentence.
    if not labels or (border not in "|\t" and not all(_is_name(text[slice(*cell)]) for cell in cells)):
        return [], end, None
    sure = any(found.sure for found in labels.values())
    above = text[line_around(text, start - 1, 1000)[0] : start] if start else ""
    first_row = border not in above or bool(_RULE.fullmatch(above.rstrip("\n")))
    beside = []
    if sure and (border not in ",;" or len(cells) == 2) and (min(labels) == 0 or not first_row):
        beside = [cell for cell in cells[min(labels) + 1 :] if not wording.reads_as_prose(text[slice(*cell)])]
    columns = frozenset(n for n, found in labels.items() if (found.sure and n) or (first_row and (found.sure or n)))
    return beside, end, Table(border, len(cells), columns, sure) if columns and len(cells) > 1 else None


def column_values(text: str, at: int, table: Table) -> tuple[list[Span], int, Table | None]:
    """The secret cells from the line at `at` on, where the table ended, and the table if it may go on."""
    spans: list[Span] = []
    for match in _LINE.finditer(text, at):
        line = match[0].rstrip("\n")
        start, end = match.start(), match.start() + len(line)
        if table.cell is not None:
            if line.startswith(_ASCIIDOC_FENCE.strip()):
                return spans, end, None
            cells = _cells(text, start, end, "|") if "|" in line else []
            spans += (cell for n, cell in enumerate(cells, table.cell) if n % table.width in table.columns)
            table = table._replace(cell=(table.cell + len(cells)) % table.width)
        elif not line.strip():
            table = table._replace(after_blank=True)
        elif not _RULE.fullmatch(line):
            cells = _cells(text, start, end, table.border)
            if _ends_table(line, len(cells), table):
                return spans, start, None
            spans += _secret_cells(text, cells, table)
            table = table._replace(after_blank=False) if table.after_blank else table
    return spans, len(text), table


def _ends_table(line: str, width: int, table: Table) -> bool:
    if table.border not in line:
        return True
    if table.after_blank:
        return table.border == "|" or width != table.width or wording.reads_as_prose(line)
    return table.border in ",;" and width != table.width and wording.reads_as_prose(line)


def _secret_cells(text: str, cells: list[Span], table: Table) -> list[Span]:
    """A row with cells missing or to spare may have its secret further left or right."""
    shift = len(cells) - table.width
    found = [
        cell
        for n, cell in enumerate(cells)
        if any(max(column + min(shift, 0), min(column, 1)) <= n <= column + max(shift, 0) for column in table.columns)
    ]
    return [cell for cell in found if table.sure or not wording.reads_as_prose(text[slice(*cell)])]


def _asciidoc_header(text: str, start: int, end: int) -> tuple[list[Span], int, Table] | None:
    fence = text.rfind(_ASCIIDOC_FENCE, max(start - 400, 0), start)
    if fence < 0 or not text.startswith("|", start) or "\n\n" in text[fence:start].rstrip("\n"):
        return None
    top = fence + len(_ASCIIDOC_FENCE)
    if text.count("|", start, end) == 1:  # one cell a line, down to a blank line
        end = text.find("\n\n", start, start + 400)
    elif text[top:start].strip():
        return None
    names = text[top:end].split("|")[1:] if end >= 0 else []
    columns = frozenset(n for n, name in enumerate(names) if _cell_label(name))
    return ([], end, Table("|", len(names), columns, True, 0)) if columns - {0} else None


def _cells(text: str, start: int, end: int, border: str) -> list[Span]:
    line = text[start:end]
    start, end = end - len(line.lstrip(" >")), start + len(line.rstrip(" "))
    if border == "|":
        start, end = start + text.startswith("|", start), end - text.endswith("|", start + 1, end)
    cells = []
    for match in _BORDERS[border].finditer(text, start, end):
        cells.append((start, match.start()))
        start = match.end()
    return [*cells, (start, end)]


def _is_name(cell: str) -> bool:
    return len(cell.split()) <= 3 and not wording.reads_as_prose(cell) and not cell.rstrip().endswith(".")


def _cell_label(cell: str) -> Label | None:
    """The label, if the cell holds little else: "Password", "**Wifi pwd**", "PIN (old)"."""
    for label in find_labels(cell) if len(cell.strip()) <= 60 else ():
        before = wording.words_of(cell[: label.start])
        plain = len(before) <= 2 and not any(word != "or" and wording.is_function_word(word) for word in before)
        if plain and _AFTER_HEADER.fullmatch(cell[label.end :].strip().lower()):
            return label
    return None
