"""A program that acts out `onword model add`, and passes all else to the real `onword`.

Nothing is downloaded, so the real server is given the bundled model wherever the editor names a larger one.
"""

import json
import os
import re
import shlex
import subprocess
import sys
import threading
import time
from collections.abc import Iterator
from pathlib import Path
from typing import IO

BUNDLED = Path(__file__).parents[2] / "model/onword/english"
PROGRESS = "Downloading 42%"
FAILURE = "The disk is full: 100% of [it](command:onword.toggle) | 'echo' is used."


class StandIn:
    """The test's side. Each `model add` shows progress, and then waits until the test says how it ends."""

    def __init__(self, home: Path, program: Path) -> None:
        self.path, self._outcome, self._call = home / "my onword", home / "outcome", home / "call"
        self.path.write_text(f'#!/bin/sh\nexec {shlex.join([sys.executable, __file__, str(program)])} "$@"\n')
        self.path.chmod(0o755)

    def call(self) -> dict:
        """The arguments and the process id of the last `model add`."""
        return json.loads(self._call.read_text())

    def end(self, outcome: str) -> None:
        self._outcome.with_suffix(".new").write_text(outcome)
        self._outcome.with_suffix(".new").rename(self._outcome)


def add_model(arguments: list[str]) -> None:
    (Path.home() / "call").write_text(json.dumps({"arguments": arguments, "pid": os.getpid()}))
    print(f"Downloading 1%\r{PROGRESS}", end="", file=sys.stderr, flush=True)
    path = Path.home() / "outcome"
    while not path.exists():
        time.sleep(0.05)
    outcome = path.read_text()
    path.unlink()
    sys.exit(0 if outcome == "success" else f"\nError: {FAILURE}")


def messages(stream: IO[bytes]) -> Iterator[bytes]:
    while header := stream.readline():
        while stream.readline().strip():
            pass
        yield stream.read(int(header.split(b":")[1]))


def send(stream: IO[bytes], body: bytes) -> None:
    stream.write(b"Content-Length: %d\r\n\r\n%s" % (len(body), body))
    stream.flush()


def serve(program: str) -> None:
    server = subprocess.Popen([program, "serve"], stdin=subprocess.PIPE, stdout=subprocess.PIPE)
    large = None

    def pass_requests() -> None:
        nonlocal large
        for body in messages(sys.stdin.buffer):
            if found := re.search(rb'"model": ?"(smollm2-\w+|)"', body):
                large = found[1].decode() or None
            send(
                server.stdin, body.replace(f'"{large}"'.encode(), json.dumps(str(BUNDLED)).encode()) if large else body
            )
        server.stdin.close()

    threading.Thread(target=pass_requests, daemon=True).start()
    for message in map(json.loads, messages(server.stdout)):
        status = message.get("result") or message.get("params")
        if isinstance(status, dict) and "lstm" in status:
            status["large"] = large
        send(sys.stdout.buffer, json.dumps(message).encode())
    os._exit(server.wait())  # the thread may still be reading


if __name__ == "__main__":
    _, program, *arguments = sys.argv
    if arguments[:2] == ["model", "add"]:
        add_model(arguments)
    elif arguments == ["serve"]:
        serve(program)
    else:
        os.execv(program, [program, *arguments])
