"""Reads a repository's log and staged changes, without running anything that its configuration names."""

import os
import re
import subprocess
import threading
from contextlib import suppress
from pathlib import Path

from onword.files.walking import Exclusions

COMMITS = 3000
MAX_LOG_BYTES, MAX_DIFF_BYTES = 1_500_000, 100_000
TIMEOUT_SECONDS = 5
# Only plumbing commands are used: they heed no pager, alias, signature or diff driver setting.
_OPTIONS = (
    "--no-pager",
    "-c",
    "core.fsmonitor=false",
    "-c",
    f"core.hooksPath={os.devnull}",
    "-c",
    "core.quotePath=false",
)
# A partial clone would fetch what it lacks, through a program that its configuration names.
_ENVIRONMENT = {"GIT_NO_LAZY_FETCH": "1", "GIT_ALLOW_PROTOCOL": "none", "GIT_OPTIONAL_LOCKS": "0"}
_TRAILER = re.compile(r"^(?:[A-Za-z-]+-(?:[Bb]y|[Oo]n|Id)|Cc): .*", re.M)
_FILE_NAME = re.compile(r'"?b/(.*?)"?$')


def head(folder: Path) -> str:
    """The current commit's id; empty outside a repository and before its first commit."""
    return _git(folder, 100, "rev-parse", "--quiet", "--verify", "HEAD").strip()


def recent_messages(folder: Path) -> list[str]:
    log = _git(
        folder, MAX_LOG_BYTES, "rev-list", "--no-merges", f"--max-count={COMMITS}", "--format=%B%x00", "HEAD", "--"
    )
    # Each record opens with a line that names its commit, and the last is empty or cut short.
    return [_TRAILER.sub("", record.lstrip().partition("\n")[2]) for record in log.split("\0")[:-1]]


def staged_changes(folder: Path, excluded: Exclusions) -> str:
    """The names of the staged files, and the lines that they gain and lose."""
    base = head(folder) or _git(folder, 100, "hash-object", "-t", "tree", "--stdin").strip()
    safely = ("--no-ext-diff", "--no-textconv", "--ignore-submodules")
    diff = _git(folder, MAX_DIFF_BYTES, "diff-index", "--cached", "--patch", "--unified=0", *safely, base, "--")
    top = _work_tree(folder)
    lines = []
    for section in f"\n{diff}".split("\ndiff --git ")[1:]:
        title, _, body = section.partition("\n")
        name = _FILE_NAME.search(title, len(title) // 2)
        if name and top / name[1] not in excluded and Path(name[1]) not in excluded:
            lines.append(name[1].replace("/", " ").replace(".", " "))
            lines += [line[1:] for line in body.partition("\n@@")[2].split("\n")[1:] if line[:1] in "+-"]
    return "\n".join(lines)


def _work_tree(folder: Path) -> Path:
    """A commit message lies in git's own folder, which for a linked work tree says where that tree is."""
    with suppress(OSError, UnicodeDecodeError):
        return (folder / (folder / "gitdir").read_text(encoding="utf-8").strip()).parent
    return folder.parent if folder.name == ".git" else folder


def _environment(folder: Path) -> dict[str, str]:
    """An editor that git started has git's variables, which may be relative or meant for another repository."""
    environment = {name: value for name, value in os.environ.items() if not name.startswith("GIT_")} | _ENVIRONMENT
    index = folder / Path(os.environ.get("GIT_INDEX_FILE", "")).name  # `git commit -a` stages in a file of its own
    return environment | ({"GIT_INDEX_FILE": str(index)} if os.path.isfile(index) else {})  # noqa: PTH113


def _git(folder: Path, limit: int, *arguments: str) -> str:
    """The start of a command's output; nothing if there is no git or no repository."""
    try:
        process = subprocess.Popen(
            ["git", "-C", folder, *_OPTIONS, *arguments],
            stdin=subprocess.DEVNULL,
            stdout=subprocess.PIPE,
            stderr=subprocess.DEVNULL,
            env=_environment(folder),
        )
    except OSError:
        return ""
    with process:
        timer = threading.Timer(TIMEOUT_SECONDS, process.kill)
        timer.start()
        assert process.stdout
        output = process.stdout.read(limit)
        timer.cancel()
        process.kill()
    return output.decode(errors="replace")
