"""Asks git about a repository, without running anything that the repository's configuration names."""

import os
import subprocess
import threading
from contextlib import suppress
from pathlib import Path

TIMEOUT_SECONDS = 5
# Only plumbing commands are used: they heed no pager, alias, signature or diff driver setting.
_SETTINGS = ("core.fsmonitor=false", f"core.hooksPath={os.devnull}", "core.quotePath=false")
# A partial clone would fetch what it lacks, through a program that its configuration names.
_ENVIRONMENT = {"GIT_NO_LAZY_FETCH": "1", "GIT_ALLOW_PROTOCOL": "none", "GIT_OPTIONAL_LOCKS": "0"}


def output(folder: Path, limit: int, *arguments: str) -> str:
    """The start of a command's output; nothing if there is no git or no repository."""
    try:
        process = _start(folder, arguments, subprocess.DEVNULL)
    except OSError:
        return ""
    with process:
        timer = threading.Timer(TIMEOUT_SECONDS, process.kill)
        timer.start()
        assert process.stdout
        start: bytes = process.stdout.read(limit)
        timer.cancel()
        process.kill()
    return start.decode(errors="replace")


def answer(folder: Path, question: bytes, *arguments: str) -> bytes | None:
    """The whole output of a command that reads its input and ends with 0 or 1; None if it failed."""
    with suppress(OSError, subprocess.TimeoutExpired), _start(folder, arguments, subprocess.PIPE) as process:
        try:
            reply = process.communicate(question, TIMEOUT_SECONDS)[0]
        finally:
            process.kill()
        return reply if process.returncode in (0, 1) else None
    return None


def _start(folder: Path, arguments: tuple[str, ...], stdin: int) -> "subprocess.Popen[bytes]":
    settings = [part for setting in _SETTINGS for part in ("-c", setting)]
    command = [_program(), "-C", str(folder), "--no-pager", *settings, *arguments]
    return subprocess.Popen(
        command, stdin=stdin, stdout=subprocess.PIPE, stderr=subprocess.DEVNULL, env=_environment(folder)
    )


def _program() -> str:
    """By its whole path: Windows, or a PATH with "." in it, would run a `git` that lies in the project."""
    for folder in map(Path, os.get_exec_path()):
        program = folder / ("git.exe" if os.name == "nt" else "git")
        if folder.is_absolute() and os.access(program, os.X_OK) and program.is_file():
            return str(program)
    raise FileNotFoundError("git is not on PATH")


def _environment(folder: Path) -> dict[str, str]:
    """An editor that git started has git's variables, which may be relative or meant for another repository."""
    kept = {name: value for name, value in os.environ.items() if not name.startswith("GIT_") or "CONFIG" in name}
    index = folder / Path(os.environ.get("GIT_INDEX_FILE", "")).name  # `git commit -a` stages in a file of its own
    return kept | _ENVIRONMENT | ({"GIT_INDEX_FILE": str(index)} if os.path.isfile(index) else {})  # noqa: PTH113
