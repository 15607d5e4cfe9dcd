"""Reads a repository's log and staged changes."""

import re
from collections.abc import Callable, Iterator
from pathlib import Path

from onword.files import git, places
from onword.text.secrets import mask_labelled

COMMITS = 3000
MAX_LOG_BYTES, MAX_DIFF_BYTES = 1_500_000, 500_000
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


def staged_changes(folder: Path, may_read: Callable[[Path], bool]) -> Iterator[str]:
    """For each staged file that is not private: its name, and the lines that it gains and loses, less secrets."""
    base = head(folder) or git.output(folder, 100, "hash-object", "-t", "tree", "--stdin").strip()
    # Whole files, as the label that makes a line a secret may stand far above it.
    options = ("--cached", "--patch", "--unified=100000", "--no-ext-diff", "--no-textconv", "--ignore-submodules")
    diff = git.output(folder, MAX_DIFF_BYTES, "diff-index", *options, base, "--")
    top = places.repository_of(folder) or (folder.parent if folder.name == ".git" else folder)
    bodies = {}
    for section in f"\n{diff}".split("\ndiff --git ")[1:]:
        title, _, body = section.partition("\n")
        if (
            (match := _FILE_NAME.search(title, len(title) // 2))
            and may_read(top / match[1])
            and may_read(Path(match[1]))
        ):
            bodies[match[1]] = body.partition("\n@@")[2].replace("\r", "").split("\n")[1:]
    private = places.private_among([top / name for name in bodies], [top])
    for name, lines in bodies.items():
        if top / name not in private:
            yield "\n".join([name.replace("/", " ").replace(".", " "), *_changed(lines, "+"), *_changed(lines, "-")])


def _changed(lines: list[str], sign: str) -> list[str]:
    version = [line for line in lines if line[:1] in (sign, " ")]
    masked = mask_labelled("\n".join(line[1:] for line in version)).split("\n")
    return [text for line, text in zip(version, masked, strict=False) if line[0] == sign]
