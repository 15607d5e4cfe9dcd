"""A bare LSP client with a stopwatch, so that a timing holds little but the server's work."""

import json
import os
import subprocess
import sys
import time
from pathlib import Path
from typing import Any, Self

SERVER = [sys.executable, "-m", "onword_server", "serve"]
LIST, GHOST = "textDocument/completion", "textDocument/inlineCompletion"


class Client:
    def __init__(self, root: Path, command: list[str] = SERVER) -> None:
        self.started = time.perf_counter()
        environment = os.environ | {"ONWORD_HOME": str(root / ".home")}
        self.process = subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE, env=environment)
        self.line = self.column = self.opened = 0
        self.request("initialize", {"capabilities": {}, "rootUri": root.as_uri()})
        self.send("initialized", {})

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.process.kill()
        self.process.wait()

    def send(self, method: str, params: Any, **more: Any) -> None:
        assert self.process.stdin
        body = json.dumps({"jsonrpc": "2.0", "method": method, "params": params, **more}).encode()
        self.process.stdin.write(b"Content-Length: %d\r\n\r\n%s" % (len(body), body))
        self.process.stdin.flush()

    def request(self, method: str, params: Any) -> Any:
        assert self.process.stdout
        self.send(method, params, id=1)
        while True:
            length = int(self.process.stdout.readline().split()[1])
            while self.process.stdout.readline().strip():
                pass
            if "id" in (message := json.loads(self.process.stdout.read(length))):
                return message["result"]

    def status(self) -> dict[str, Any]:
        return dict(self.request("workspace/executeCommand", {"command": "onword.status"}))

    def wait(self) -> Self:
        while not self.status()["ready"]:
            time.sleep(0.02)
        return self

    def open(self, before: str = "", after: str = "") -> None:
        """In the place of the last document. The texts must be ASCII, so that columns are characters."""
        self.send("textDocument/didClose", {"textDocument": {"uri": f"untitled:{self.opened}"}})
        self.opened += 1
        item = {"uri": f"untitled:{self.opened}", "languageId": "markdown", "version": 1, "text": before + after}
        self.send("textDocument/didOpen", {"textDocument": item})
        self.line, self.column = before.count("\n"), len(before.rpartition("\n")[2])

    def key(self, key: str, method: str = LIST) -> float:
        """Milliseconds from the key to the parsed answer."""
        started = time.perf_counter()
        document, at = {"uri": f"untitled:{self.opened}"}, {"line": self.line, "character": self.column}
        change = {"range": {"start": at, "end": at}, "text": key}
        self.send("textDocument/didChange", {"textDocument": {**document, "version": 2}, "contentChanges": [change]})
        self.line, self.column = (self.line + 1, 0) if key == "\n" else (self.line, self.column + 1)
        position = {"line": self.line, "character": self.column}
        self.answer = self.request(
            method, {"textDocument": document, "position": position, "context": {"triggerKind": 1}}
        )
        return 1000 * (time.perf_counter() - started)

    def type(self, text: str, method: str = LIST, pause: float = 0) -> list[float]:
        times = []
        for key in text:
            if pause:
                time.sleep(pause)
            times.append(self.key(key, method))
        return times

    def megabytes(self, field: str = "VmRSS") -> float:
        return int(Path(f"/proc/{self.process.pid}/status").read_text().split(f"{field}:")[1].split()[0]) / 1024

    def thread_seconds(self) -> dict[str, float]:
        """The CPU time of each of the server's threads."""
        tasks = Path(f"/proc/{self.process.pid}/task").iterdir()
        return {task.name: int((task / "schedstat").read_text().split()[0]) / 1e9 for task in tasks}
