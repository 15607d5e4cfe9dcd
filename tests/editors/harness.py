"""What the drivers of both editors share."""

import os
import subprocess
import sys
import time
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path

import psutil

EDITORS = Path(__file__).parents[2] / "editors"
TOOLS = EDITORS / ".tools"
PROGRAM = Path(os.environ.get("ONWORD_PROGRAM") or Path(sys.executable).with_name("onword")).absolute()
PATIENCE = 120  # seconds; only a failing test waits this long

# Any model goes on with a phrase that the document keeps repeating.
PHRASE = "The amber lighthouse keeper counts purple herons daily."
OPENING, ENDING = "The amber lighthouse ke", "eper"
REPEATED = f"{PHRASE}\n\n" * 12
COMMENTS = f"# {PHRASE}\n" * 12
LOG_OPENING, LOG_ENDING = "Polish the crimson ga", "zebo"  # in no file, only in git's log
ENOUGH_FOR_THE_TIP = 50  # suggestions taken


def until(probe: Callable[[], object], expected: object = True):
    """Wait until `probe` returns what is expected, or by default anything true, and return that."""
    deadline = time.monotonic() + PATIENCE
    while not ((found := probe()) == expected or (expected is True and found)):
        assert time.monotonic() < deadline, f"expected {expected!r}, still found {found!r}"
        time.sleep(0.03)
    return found


def environment(home: Path) -> dict[str, str]:
    """The real server on PATH, and nothing of the developer's own editors, git or personal memory."""
    return {
        "HOME": str(home),
        "ONWORD_HOME": str(home / "onword"),
        "PATH": os.pathsep.join([str(PROGRAM.parent), os.defpath]),
        "LANG": "C.UTF-8",
        **{f"GIT_{role}_NAME": "Test" for role in ("AUTHOR", "COMMITTER")},
        **{f"GIT_{role}_EMAIL": "test@example.com" for role in ("AUTHOR", "COMMITTER")},
    }


def run(home: Path, *command: str | Path) -> str:
    return subprocess.run(command, env=environment(home), check=True, capture_output=True, text=True).stdout


def remembered(home: Path) -> str:
    return run(home, PROGRAM, "memory", "--json")


def make_repository(home: Path, folder: Path) -> None:
    """With a log that repeats a phrase, and a change that is ready to commit."""
    run(home, "git", "init", folder)
    for _ in range(12):
        run(home, "git", "-C", folder, "commit", "--allow-empty", "-m", LOG_OPENING + LOG_ENDING)
    (folder / "staged.txt").write_text("A change.\n")
    run(home, "git", "-C", folder, "add", "staged.txt")


def is_alive(process: psutil.Process) -> bool:
    with suppress(psutil.NoSuchProcess):
        return process.is_running() and process.status() != psutil.STATUS_ZOMBIE
    return False


def servers_under(pid: int) -> list[psutil.Process]:
    found = []
    for process in psutil.Process(pid).children(recursive=True):
        with suppress(psutil.NoSuchProcess):
            if process.cmdline()[-1:] == ["serve"]:
                found.append(process)
    return found


def end_tree(pid: int) -> None:
    """code-server keeps each window's extension host, and so its server, for hours after the window has closed."""
    root = psutil.Process(pid)
    root.suspend()  # so that it starts nothing new meanwhile
    tree = [root, *root.children(recursive=True)]
    for process in tree:
        with suppress(psutil.NoSuchProcess):
            process.kill()
    until(lambda: list(filter(is_alive, tree)), [])
