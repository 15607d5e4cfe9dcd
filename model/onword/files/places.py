"""Every document has a place, and its words stay there: its repository, else its workspace folder, else its folder."""

import os
import tempfile
from collections import defaultdict
from collections.abc import Iterable, Sequence
from contextlib import suppress
from functools import lru_cache
from pathlib import Path

from onword.files import git
from onword.text.formats import Format
from onword.text.secrets import suggests_secrets

# A place's name is its folder's real path, or one of these.
MAIL, UNNAMED, NOWHERE = "mail", "unnamed", ""


def place_of(path: Path | None, format: Format, roots: Sequence[Path]) -> str:
    if format.name == "mail":
        return MAIL
    return str(top_of(real(path).parent, roots)) if path else UNNAMED


def top_of(folder: Path, roots: Sequence[Path] = ()) -> Path:
    """The top of the place that a real folder lies in."""
    holders = [root for root in map(real, roots) if folder.is_relative_to(root)]
    return repository_of(folder) or max(holders, key=lambda root: len(root.parts), default=folder)


def repository_of(folder: Path) -> Path | None:
    """The top of the work tree. A repository of dotfiles that spans the home folder does not count."""
    for above in (folder, *folder.parents):
        if top := above if os.path.lexists(above / ".git") else _work_tree_of(above):
            return None if _spans_home(top) else top
    return None


def private_among(paths: Iterable[Path], roots: Sequence[Path]) -> set[Path]:
    """The files that git ignores, or whose names suggest secrets. That may hold for a link or for its target."""
    names = {path: {real(path.parent) / path.name, real(path)} for path in paths}
    by_top: dict[Path, list[Path]] = defaultdict(list)
    for name in set[Path]().union(*names.values()):
        if ".git" not in name.parts:
            by_top[top_of(name.parent, roots)].append(name)
    hidden = set[Path]().union(*(ignored(top, found, unless_tracked=True) for top, found in by_top.items()))
    return {path for path, own in names.items() if own & hidden or any(map(suggests_secrets, own))}


def ignored(top: Path, paths: Sequence[Path], unless_tracked: bool = False) -> set[Path]:
    """Those of a place's files and folders that git ignores. If git cannot say, it is all that it might ignore."""
    if os.path.lexists(top / ".git/HEAD") or os.path.isfile(top / ".git"):  # noqa: PTH113
        # Looking each of many paths up in a large index is slow.
        return set() if _spans_home(top) else _check(top, paths, (), () if unless_tracked else ("--no-index",))
    ruled = {folder: _has_rules(folder, top) for folder in {path.parent for path in paths}}
    if not (paths := [path for path in paths if ruled[path.parent]]):
        return set()
    with tempfile.TemporaryDirectory() as empty:  # git heeds .gitignore files only for a repository
        for folder in ("objects", "refs"):
            Path(empty, folder).mkdir()
        Path(empty, "HEAD").write_bytes(b"ref: refs/heads/main\n")
        return _check(top, paths, (f"--git-dir={empty}", "--work-tree=."), ("--no-index",))


def real(path: Path) -> Path:
    return Path(os.path.realpath(path))


def _check(top: Path, paths: Sequence[Path], before: Sequence[str], after: Sequence[str]) -> set[Path]:
    names = {os.fsencode(f"./{path.relative_to(top).as_posix()}"): path for path in paths}
    question = b"".join(name + b"\0" for name in names)
    reply = git.answer(top, question, *before, "check-ignore", *after, "--stdin", "-z") if names else b""
    return set(paths) if reply is None else {names[name] for name in reply.split(b"\0") if name in names}


def _has_rules(folder: Path, top: Path) -> bool:
    return any(os.path.lexists(f / ".gitignore") for f in (folder, *folder.parents) if f.is_relative_to(top))


def _spans_home(top: Path) -> bool:
    return real(Path.home()).is_relative_to(top)


def _work_tree_of(folder: Path) -> Path | None:
    """Git's own folder for a linked work tree or a submodule, where commit messages lie, names its work tree."""
    if ".git" not in folder.parts[:-1] or not os.path.lexists(folder / "HEAD"):
        return None
    with suppress(OSError):
        return real(folder / os.fsdecode((folder / "gitdir").read_bytes().strip())).parent
    return _configured_work_tree(folder)


@lru_cache(maxsize=64)
def _configured_work_tree(folder: Path) -> Path | None:
    tree = git.output(folder, 10_000, "config", "--file", "config", "core.worktree").strip()
    return real(folder / tree) if tree else None
