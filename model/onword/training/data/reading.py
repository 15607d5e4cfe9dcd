"""Reads training input as a stream of texts: prose files, folders of them, JSON Lines, CSV and TSV."""

import csv
import json
import re
from collections import deque
from collections.abc import Iterable, Iterator, Sequence
from functools import lru_cache
from itertools import islice, takewhile
from pathlib import Path
from typing import IO, Any, NamedTuple

from onword.errors import OnwordError
from onword.files.exclusions import Exclusions
from onword.files.streams import COMPRESSED, open_text
from onword.files.walking import Walk, prose_format
from onword.text import formats, tokens

PIECE = 1_000_000  # characters; a huge file is read in pieces, which end at blank lines
MAX_CELL = 100_000_000
HEADER_WITHIN = 50  # lines
JSON_LINES, TABLES = (".jsonl", ".ndjson"), (".csv", ".tsv")
_INDENT = re.compile(r"\n[ \t]+")
_TEX_QUOTES = re.compile(r"``([^`]*?)''")
_DELIMITERS = ",;\t|"


class Text(NamedTuple):
    text: str
    format: str
    kind: str = ""
    source: str = ""


def input_files(inputs: Iterable[Path], column: str | None) -> list[Path]:
    """A folder gives its prose files and JSON Lines, and its tables if there is a column to read."""

    def is_wanted(path: Path) -> bool:
        name = _uncompressed(path)
        return name.suffix.lower() in (JSON_LINES + TABLES if column else JSON_LINES) or prose_format(name) is not None

    files = []
    for path in inputs:
        found = (
            sorted(file for file, _ in Walk(Exclusions()).files(path.absolute(), is_wanted))
            if path.is_dir()
            else [path]
        )
        if not found:
            raise OnwordError(
                f"{path} holds no prose files or JSON Lines" + ("." if column else ". For tables, give --column.")
            )
        files += found
    return files


def read_texts(files: Iterable[Path], column: str | None = None, label_column: str | None = None) -> Iterator[Text]:
    kinds: dict[str, str] = {}  # "Sport" and "sport" are one class, under the first spelling
    for path in files:
        name = _uncompressed(path)
        with open_text(path) as file:
            if name.suffix.lower() in JSON_LINES:
                texts = _json_lines(file, path, column or "text", label_column)
            elif name.suffix.lower() in TABLES:
                texts = _table(file, path, column, label_column)
            else:
                texts = _prose(file, path, formats.for_path(name))
            for text in texts:
                if "\0" in text.text:
                    raise OnwordError(f"{path} holds NUL bytes, so it is binary or not UTF-8 text. Save it as UTF-8.")
                yield text._replace(kind=kinds.setdefault(_plain(text.kind), text.kind))


def _uncompressed(path: Path) -> Path:
    return path.with_suffix("") if path.suffix.lower() in COMPRESSED else path


def _prose(file: IO[str], path: Path, format: formats.Format | None) -> Iterator[Text]:
    if format is None and _uncompressed(path).suffix:
        raise OnwordError(
            f"{path} is in no format that Onword knows. Give prose (.md, .txt, .tex, ...), .jsonl, .csv or .tsv."
        )
    while text := file.read(PIECE):
        rest = takewhile(str.strip, islice(iter(lambda: file.readline(PIECE), ""), 1000))
        yield Text(text + file.readline(PIECE) + "".join(rest), format.name if format else "plaintext")


def _json_lines(file: IO[str], path: Path, column: str, label_column: str | None) -> Iterator[Text]:
    for number, line in enumerate(file, 1):
        if not line.strip():
            continue
        try:
            row = json.loads(line)
        except (ValueError, RecursionError) as error:
            raise OnwordError(f"{path}, line {number}: not JSON ({error}).") from None
        if not isinstance(row, dict):
            raise OnwordError(f"{path}, line {number}: expected an object with the field {column!r}.")
        fields = {_plain(name): value for name, value in row.items()}
        for wanted in filter(None, (column, label_column)):
            if _plain(wanted) not in fields:
                raise OnwordError(
                    f"{path}, line {number}: no field {wanted!r}. It has {', '.join(row)}; name one with --column."
                )
        if not isinstance(text := fields[_plain(column)] or "", str):
            raise OnwordError(f"{path}, line {number}: the field {column!r} is not text.")
        kind, source = (fields.get(_plain(name)) for name in (label_column or "kind", "source"))
        yield Text(_as_markdown(text), "markdown", "" if kind is None else str(kind).strip(), str(source or ""))


def _table(file: IO[str], path: Path, column: str | None, label_column: str | None) -> Iterator[Text]:
    if not column:
        raise OnwordError(f"{path} is a table. Name the column that holds the text with --column.")
    csv.field_size_limit(MAX_CELL)
    above, header, delimiter = _header(file, path, column)
    at, label_at = (_column(header, name, path) if name else None for name in (column, label_column))
    assert at is not None
    dialect: dict[str, Any] = {"delimiter": delimiter, "strict": True, "skipinitialspace": True}
    if delimiter == "\t":
        # Spreadsheets quote cells here as in CSV. Most other programs leave a quote as it is.
        try:
            deque(csv.reader(file, **dialect), 0)
        except csv.Error:
            dialect["quoting"] = csv.QUOTE_NONE
        file.seek(0)
        deque(islice(file, above), 0)
    rows = csv.reader(file, **dialect)
    try:
        for row in rows:
            if any(cell.strip() for cell in row[len(header) :]):
                raise csv.Error(
                    f"it has {len(row)} cells under a header of {len(header)}; quote cells that hold {delimiter!r}"
                )
            row += [""] * (len(header) - len(row))
            if row[at].strip() and row != header:
                yield Text(_as_markdown(row[at].strip()), "markdown", "" if label_at is None else row[label_at].strip())
    except csv.Error as error:
        raise OnwordError(f"{path}, line {above + rows.line_num}: cannot read this row ({error}).") from None


def _as_markdown(cell: str) -> str:
    """A cell may be Markdown or plain text, in which an indent and ``quotes'' are not code."""
    cell = _INDENT.sub("\n", cell.lstrip())
    return _TEX_QUOTES.sub(r'"\1"', cell) if "''" in cell else cell


def _header(file: IO[str], path: Path, column: str) -> tuple[int, list[str], str]:
    """The first row that holds the column: its line, its cells, and the delimiter that gives the most of them."""
    seen: list[str] = []
    for number, line in enumerate(islice(file, HEADER_WITHIN), 1):
        readings = [(next(csv.reader([line], delimiter=mark, skipinitialspace=True), []), mark) for mark in _DELIMITERS]
        if fitting := [(cells, mark) for cells, mark in readings if _plain(column) in map(_plain, cells)]:
            cells, mark = max(fitting, key=lambda reading: len(reading[0]))
            return number, cells, mark if len(cells) > 1 else "\0"
        seen = seen if len(seen) > 1 else max((cells for cells, _ in readings), key=len)
    raise OnwordError(
        f"{path} has no column {column!r}. Its first row is: {', '.join(cell[:30] for cell in seen[:20])}"
    )


def _column(header: Sequence[str], name: str, path: Path) -> int:
    places = [at for at, cell in enumerate(header) if _plain(cell) == _plain(name)]
    places = [at for at in places if header[at] == name] or places
    if len(places) != 1:
        raise OnwordError(
            f"{path} has {len(places) or 'no'} columns named {name!r}. Its header is: {', '.join(header)}"
        )
    return places[0]


@lru_cache(maxsize=1024)
def _plain(name: str) -> str:
    return " ".join(tokens.normal_form(name).casefold().replace("_", " ").split())
