"""Opens input that may be compressed, and writes output whole or not at all."""

import bz2
import gzip
import lzma
import zlib
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import IO

from onword.errors import OnwordError

COMPRESSED: dict[str, Callable[..., IO[str]]] = {".gz": gzip.open, ".xz": lzma.open, ".bz2": bz2.open}


@contextmanager
def open_text(path: Path) -> Iterator[IO[str]]:
    try:
        with COMPRESSED.get(path.suffix.lower(), open)(path, "rt", encoding="utf-8-sig") as file:
            yield file
    except UnicodeDecodeError:
        raise OnwordError(f"{path} is not UTF-8 text. Save it as UTF-8 and try again.") from None
    except (OSError, EOFError, lzma.LZMAError, zlib.error) as error:
        raise OnwordError(f"{path} cannot be read: {error}") from None


@contextmanager
def replacing(path: Path) -> Iterator[Path]:
    """A scratch path that takes the place of `path` once it is written, so a kill leaves the old file."""
    scratch = path.with_name(path.name + ".part")
    yield scratch
    scratch.replace(path)
