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
        for pattern in patterns:
            with suppress(ValueError):  # git skips a malformed line too, and heeds the others
                self._spec += GitIgnoreSpec.from_lines([from_the_root(pattern, Path.home())])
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
        return "/".join(["", *(re.sub(r"[][*?]", r"\\\g<0>", part) for part in home.parts[1:]), pattern[2:]])
    return pattern
