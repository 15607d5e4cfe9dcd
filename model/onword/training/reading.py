"""Reads training input as a stream of documents."""

import bz2
import gzip
import json
import lzma
from collections.abc import Callable, Iterable, Iterator
from pathlib import Path
from typing import IO, NamedTuple

from onword.errors import OnwordError
from onword.text import formats

_OPENERS: dict[str, Callable[..., IO[str]]] = {".gz": gzip.open, ".xz": lzma.open, ".bz2": bz2.open}


class Text(NamedTuple):
    text: str
    format: str
    kind: str = ""
    source: str = ""


def read_texts(inputs: Iterable[Path]) -> Iterator[Text]:
    for path in inputs:
        with _OPENERS.get(path.suffix, open)(path, "rt", encoding="utf-8-sig") as file:
            for line in file:
                row = json.loads(line)
                yield Text(row["text"], "markdown", row.get("kind", ""), row.get("source", ""))
