"""Finds the prose files under a folder that Onword may read."""

import os
import re
from collections import deque
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import suppress
from pathlib import Path
from typing import NamedTuple

from pathspec import GitIgnoreSpec

from onword.text import formats, tokens
from onword.text.secrets import holds_secrets

MAX_FILE_BYTES = 20_000_000
VENDORED = frozenset(
    "node_modules bower_components vendor vendored third_party third-party site-packages dist-packages "  # noqa: SIM905
    "venv __pycache__ Pods _site _build".split()
)
NOT_THE_WRITERS = re.compile(r"(LICEN[CS]E|COPYING)\b.*|(requirements.*|CMakeLists|robots|words|misspellings)\.txt")
_Ignores = tuple[tuple[str, GitIgnoreSpec], ...]  # each with the folder that it is relative to, innermost first


class ProseFile(NamedTuple):
    modified: float
    size: int
    path: Path
    format: formats.Format


class Exclusions:
    """Files that are never read: those that usually hold secrets, and those that match the user's patterns."""

    def __init__(self, patterns: Sequence[str] = (), roots: Sequence[Path] = ()) -> None:
        home = f"{Path.home().as_posix().lstrip('/')}/"
        self._spec = _compiled(home + line[2:] if line.startswith("~/") else line for line in patterns)
        self._roots = {*roots, *(Path(os.path.realpath(root)) for root in roots)}

    def __contains__(self, path: Path) -> bool:
        return self._matches(path) or (path.is_absolute() and self._matches(Path(os.path.realpath(path))))

    def _matches(self, path: Path) -> bool:
        """A pattern may match the whole path, or the part under a workspace folder."""
        if holds_secrets(path):
            return True
        names = (path.relative_to(root) for root in (Path(path.anchor), *self._roots) if path.is_relative_to(root))
        return bool(self._spec.patterns) and any(map(self._spec.match_file, names))


def files_under(
    root: Path, excluded: Exclusions, wanted: Callable[[Path], bool], visit: Callable[[], bool] = lambda: True
) -> Iterator[Path]:
    """Shallow files first, for as long as `visit` allows each further entry.

    Links are not followed: what lies inside the root is found under its own name.
    """
    folders: deque[tuple[str, _Ignores]] = deque([(str(root), _inherited_ignores(root))])
    while folders:
        folder, ignores = folders.popleft()
        ignores = _with_ignores(Path(folder), ignores)
        with suppress(OSError), os.scandir(folder) as entries:
            for entry in entries:
                if not visit():
                    return
                if entry.name.startswith(".") and entry.name != ".github":
                    continue
                if entry.is_dir(follow_symlinks=False):
                    if entry.name not in VENDORED and not _ignored(entry.path + "/", ignores):
                        folders.append((entry.path, ignores))
                elif entry.is_file(follow_symlinks=False) and not NOT_THE_WRITERS.fullmatch(entry.name):
                    path = Path(entry.path)
                    if wanted(path) and not _ignored(entry.path, ignores) and path not in excluded:
                        yield path


def prose_files(root: Path, excluded: Exclusions, visit: Callable[[], bool] = lambda: True) -> Iterator[ProseFile]:
    for path in files_under(root, excluded, lambda path: prose_format(path) is not None, visit):
        with suppress(OSError):
            status, format = path.stat(), prose_format(path)
            assert format
            yield ProseFile(status.st_mtime, status.st_size, path, format)


def prose_format(path: Path) -> formats.Format | None:
    """A file's format by its name, unless it is source code."""
    format = formats.for_path(path)
    return format if format and format.start != tokens.COMMENT else None


def read_prose(path: Path) -> str | None:
    """None for a file that is gone, unreadable, binary or not UTF-8."""
    with suppress(OSError, UnicodeDecodeError):
        text = path.read_text(encoding="utf-8-sig")
        return None if "\0" in text else text
    return None


def _inherited_ignores(root: Path) -> _Ignores:
    """The rules of the folders above, where the root lies inside a repository."""
    top = next((folder for folder in (root, *root.parents) if os.path.exists(folder / ".git")), root)  # noqa: PTH110
    ignores = _with_ignores(top, (), ".git/info/exclude")
    for folder in reversed(root.parents):
        if folder.is_relative_to(top):
            ignores = _with_ignores(folder, ignores)
    return ignores


def _with_ignores(folder: Path, ignores: _Ignores, name: str = ".gitignore") -> _Ignores:
    with suppress(OSError):
        if (folder / name).is_file():
            lines = (folder / name).read_text(encoding="utf-8-sig", errors="replace").splitlines()
            return (str(folder), _compiled(lines)), *ignores
    return ignores


def _compiled(lines: Iterable[str]) -> GitIgnoreSpec:
    spec = GitIgnoreSpec([])
    for line in lines:
        with suppress(ValueError):  # git skips a malformed line too, and heeds the others
            spec += GitIgnoreSpec.from_lines([line])
    return spec


def _ignored(path: str, ignores: _Ignores) -> bool:
    verdicts = (spec.check_file(path[len(folder) :]).include for folder, spec in ignores)
    return next((verdict for verdict in verdicts if verdict is not None), False)
