"""Reads a repository's log and staged changes."""

import re
from pathlib import Path

from onword.files import git, places
from onword.files.exclusions import Exclusions
from onword.text.secrets import suggests_secrets

COMMITS = 3000
MAX_LOG_BYTES, MAX_DIFF_BYTES = 1_500_000, 100_000
_TRAILER = re.compile(r"^(?:[A-Za-z-]+-(?:[Bb]y|[Oo]n|Id)|Cc): .*", re.M)
_FILE_NAME = re.compile(r'"?b/(.*?)"?$')


def head(folder: Path) -> str:
    """The current commit's id; empty outside a repository and before its first commit."""
    return git.output(folder, 100, "rev-parse", "--quiet", "--verify", "HEAD").strip()


def recent_messages(folder: Path) -> list[str]:
    options = ("--no-merges", f"--max-count={COMMITS}", "--format=%B%x00")
    log = git.output(folder, MAX_LOG_BYTES, "rev-list", *options, "HEAD", "--")
    # Each record opens with a line that names its commit, and the last is empty or cut short.
    return [_TRAILER.sub("", record.lstrip().partition("\n")[2]) for record in log.split("\0")[:-1]]


def staged_changes(folder: Path, excluded: Exclusions) -> str:
    """The names of the staged files, and the lines that they gain and lose."""
    base = head(folder) or git.output(folder, 100, "hash-object", "-t", "tree", "--stdin").strip()
    safely = ("--no-ext-diff", "--no-textconv", "--ignore-submodules")
    diff = git.output(folder, MAX_DIFF_BYTES, "diff-index", "--cached", "--patch", "--unified=0", *safely, base, "--")
    top = places.repository_of(folder) or (folder.parent if folder.name == ".git" else folder)
    lines = []
    for section in f"\n{diff}".split("\ndiff --git ")[1:]:
        title, _, body = section.partition("\n")
        name = _FILE_NAME.search(title, len(title) // 2)
        if name and not (top / name[1] in excluded or Path(name[1]) in excluded or suggests_secrets(top / name[1])):
            lines.append(name[1].replace("/", " ").replace(".", " "))
            lines += [line[1:] for line in body.partition("\n@@")[2].split("\n")[1:] if line[:1] in "+-"]
    return "\n".join(lines)
