"""The files that are never read: those that usually hold secrets, and those that the user's settings name."""

import re
from collections.abc import Sequence
from contextlib import suppress
from pathlib import Path, PurePath, PureWindowsPath

from pathspec import GitIgnoreSpec

from onword.files.places import real
from onword.text.secrets import holds_secrets


class Exclusions:
    def __init__(self, patterns: Sequence[str] = (), roots: Sequence[Path] = ()) -> None:
        self._spec = GitIgnoreSpec([])
        whole = (from_the_root(pattern, Path.home()) for pattern in patterns)
        for line in (form for pattern in whole for form in dict.fromkeys([pattern, _without_links(pattern)])):
            with suppress(ValueError):  # git skips a malformed line too, and heeds the others
                self._spec += GitIgnoreSpec.from_lines([line])
        self._roots = {*roots, *map(real, roots)}

    def __contains__(self, path: Path) -> bool:
        return self._matches(path) or (path.is_absolute() and self._matches(real(path)))

    def _matches(self, path: Path) -> bool:
        """A pattern may match the whole path, or the part under a workspace folder."""
        if holds_secrets(path):
            return True
        names = (path.relative_to(root) for root in (Path(path.anchor), *self._roots) if path.is_relative_to(root))
        return bool(self._spec.patterns) and any(map(self._spec.match_file, names))


def from_the_root(pattern: str, home: PurePath) -> str:
    """Spell out `~`. Whole paths are matched without their drive, and with forward slashes."""
    if isinstance(home, PureWindowsPath) and (pattern.startswith("~") or PureWindowsPath(pattern).drive):
        pattern = pattern.removeprefix(PureWindowsPath(pattern).drive).replace("\\", "/")
    if pattern.startswith("~/"):
        return "/".join(["", *map(_escaped, home.parts[1:]), pattern[2:]])
    return pattern


def _without_links(pattern: str) -> str:
    """A whole path may lead through a link, while the editor opens the folder that it points to."""
    if not (folder := re.match(r"(?:/(?:\\.|[^\\/*?[\0])+(?![^/]))+", pattern)):
        return pattern
    target = real(Path(re.sub(r"\\(.)", r"\1", folder[0])))
    return "/".join(["", *map(_escaped, target.parts[1:])]) + pattern[folder.end() :] if target.name else pattern


def _escaped(name: str) -> str:
    return re.sub(r"[][*?]", r"\\\g<0>", name)
