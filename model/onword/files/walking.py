"""Finds the prose files under a folder that Onword may read."""

import os
import re
from collections import defaultdict
from collections.abc import Callable, Iterator, Sequence
from pathlib import Path
from typing import NamedTuple

from onword.errors import OnwordError
from onword.files import places
from onword.files.exclusions import Exclusions
from onword.text import formats, tokens
from onword.text.secrets import suggests_secrets

MAX_FILE_BYTES = 20_000_000
VENDORED = frozenset(
    "node_modules bower_components vendor vendored third_party third-party site-packages dist-packages "  # noqa: SIM905
    "venv __pycache__ Pods _site _build".split()
)
NOT_THE_WRITERS = re.compile(r"(LICEN[CS]E|COPYING)\b.*|(requirements.*|CMakeLists|robots|words|misspellings)\.txt")


class ProseFile(NamedTuple):
    modified: int
    size: int
    path: Path  # the real one
    format: formats.Format
    place: str


class Walk(NamedTuple):
    excluded: Exclusions
    visit: Callable[[], bool] = lambda: True  # asked before each entry; the walk ends at the first False
    on_error: Callable[[OSError], None] = lambda _: None

    def files(
        self, root: Path, wanted: Callable[[Path], bool], roots: Sequence[Path] = ()
    ) -> Iterator[tuple[Path, Path]]:
        """Each file that is not private, with the top of its place; shallow files first.

        Links are not followed: what lies inside the root is found under its own name.
        """
        start, tops = places.real(root), {*map(places.real, roots)}
        level = {places.top_of(start, [start]): [start]}
        while level:
            deeper: dict[Path, list[Path]] = defaultdict(list)
            for top, folders in level.items():
                entries = dict(entry for folder in folders for entry in self._entries(folder, wanted))
                for path in sorted(entries.keys() - places.ignored(top, list(entries))):
                    if not entries[path]:
                        if not (suggests_secrets(path) or root / path.relative_to(start) in self.excluded):
                            yield path, top
                    elif path in tops or os.path.lexists(path / ".git"):
                        deeper[places.top_of(path, [path])].append(path)
                    else:
                        deeper[top].append(path)
            level = deeper

    def prose_files(self, root: Path, roots: Sequence[Path] = ()) -> Iterator[ProseFile]:
        for path, top in self.files(root, lambda path: prose_format(path) is not None, roots):
            try:
                status, format = path.stat(), prose_format(path)
                assert format
                place = places.MAIL if format.name == "mail" else str(top)
                yield ProseFile(status.st_mtime_ns, status.st_size, path, format, place)
            except OSError as error:
                self.on_error(error)

    def _entries(self, folder: Path, wanted: Callable[[Path], bool]) -> Iterator[tuple[Path, bool]]:
        """Each with whether it is a folder."""
        try:
            with os.scandir(folder) as entries:
                for entry in entries:
                    if not self.visit():
                        return
                    if entry.name.startswith(".") and entry.name != ".github":
                        continue
                    if entry.is_dir(follow_symlinks=False):
                        if entry.name not in VENDORED:
                            yield folder / entry.name, True
                    elif entry.is_file(follow_symlinks=False) and not NOT_THE_WRITERS.fullmatch(entry.name):
                        yield from [(path, False)] if wanted(path := folder / entry.name) else ()
        except OSError as error:
            self.on_error(error)


def prose_format(path: Path) -> formats.Format | None:
    """A file's format by its name, unless it is source code."""
    format = formats.for_path(path)
    return format if format and format.start != tokens.COMMENT else None


def read_prose(path: Path) -> str:
    try:
        if path.stat().st_size > MAX_FILE_BYTES:
            raise OnwordError(f"{path} is larger than {MAX_FILE_BYTES:,} bytes.")
        text = path.read_text(encoding="utf-8-sig")
    except UnicodeDecodeError:
        raise OnwordError(f"{path} is not UTF-8 text. Save it as UTF-8.") from None
    except OSError as error:
        raise OnwordError(f"{path} cannot be read: {error.strerror}.") from None
    if "\0" in text:
        raise OnwordError(f"{path} holds NUL bytes, so it is binary or not UTF-8 text. Save it as UTF-8.")
    return text
