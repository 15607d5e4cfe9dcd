"""Times Onword through each interface, on small and large input. Linux only, as it reads /proc.

Usage: python benchmarks/speed.py [PART...], where a part is the name of a function below.
The text is the help that ships with Python, which is prose that every machine has.
"""

import json
import os
import random
import re
import statistics
import subprocess
import sys
import tempfile
import time
import urllib.request
from collections.abc import Callable
from functools import partial
from pathlib import Path
from pydoc_data.topics import topics
from typing import Any

from client import GHOST, LIST, SERVER, Client

from onword import Predictor
from onword.models import large

ONWORD = SERVER[:-1]
PARAGRAPHS = list(
    dict.fromkeys(
        " ".join(part.encode("ascii", "ignore").decode().split())
        for topic in topics.values()
        for part in topic.split("\n\n")
        if len(part) > 200 and part[0].isalpha() and not re.search(r"::=|===|[`<$]", part)
    )
)
TYPED = "\n\n".join(PARAGRAPHS[::25])[:4000]


def prose(characters: int, seed: int = 0) -> str:
    """Real paragraphs with a fifth of their words swapped, so that a large text is not a small one repeated."""
    draw = random.Random(seed)
    words, parts, size = " ".join(PARAGRAPHS).split(), [], 0
    while size < characters:
        paragraph = draw.choice(PARAGRAPHS).split()
        for at in draw.sample(range(len(paragraph)), len(paragraph) // 5):
            new_word = "".join(draw.choices("aeioubcdlmnrst", k=7)) if draw.random() < 0.02 else None
            paragraph[at] = new_word or draw.choice(words)
        parts.append(" ".join(paragraph))
        size += len(parts[-1]) + 2
    return "\n\n".join(parts) + "\n\n"


def show(what: str, figure: str) -> None:
    print(f"{what:58}{figure}", flush=True)


def spread(times: list[float]) -> str:
    p99 = statistics.quantiles(times, n=100, method="inclusive")[98]
    return f"median {statistics.median(times):.2f} ms, p99 {p99:.1f} ms, slowest {max(times):.0f} ms"


def timed(action: Callable[[], object]) -> float:
    started = time.perf_counter()
    action()
    return 1000 * (time.perf_counter() - started)


def keys(root: Path) -> None:
    with Client(root, [sys.executable, str(Path(__file__).with_name("bare_server.py"))]) as bare:
        bare.open()
        show("A bare pygls server, key to list", spread(bare.type(TYPED[:2000])))
    with Client(root).wait() as client:
        client.open()
        show("Key to list", spread(client.type(TYPED)))
        client.open()
        show("Key to ghost text", spread(client.type(TYPED, GHOST)))


def sizes(root: Path) -> None:
    with Client(root).wait() as client:
        for name, size, line in (("10 KB", 10**4, 0), ("1 MB", 10**6, 0), ("10 MB", 10**7, 0), ("1 MB line", 10**6, 1)):
            before, after = (prose(size // 2, seed).replace("\n", " " if line else "\n") for seed in (1, 2))
            client.open(before, after if line else "\n\n" + after)
            first = client.key(" ")
            client.wait()
            show(
                f"A key in the middle of {name}", spread(client.type(TYPED[:1500].replace("\n", " " if line else "\n")))
            )
            show("  the first, sent with the document", f"{first:.0f} ms")
            if size == 10**7:
                jumps = []
                for row in random.Random(0).sample(range(before.count("\n") // 2), 30):
                    client.wait().line, client.column = 2 * row, before.split("\n", 2 * row + 1)[2 * row].find(" ", 100)
                    jumps.append(client.key(" "))
                show("  the first after a jump", spread(jumps))


def repetitive(root: Path) -> None:
    draw = random.Random(0)
    lines: dict[str, Callable[[int], str]] = {
        "one short line": lambda _: "0\n",
        "a log": lambda n: f"12:{n // 60 % 60:02}:{n % 60:02} INFO request served in {n % 7} ms\n",
        "a table of numbers": lambda _: ",".join(str(draw.randrange(3)) for _ in range(8)) + "\n",
        "a list of names": lambda _: "".join(draw.choices("aeioubcdlmnrst", k=9)) + "\n",
    }
    for name, line in lines.items():
        for size in (10**5, 10**6, 10**7):
            text = "".join(map(line, range(size // len(line(0)))))
            with Client(root).wait() as client:
                opening = timed(partial(client.open, "", "\n\n" + text)) + client.key("T")
                keys = spread(client.type(TYPED[:300]))
                show(f"{size // 1000:,} KB of {name}", f"opened in {opening:.0f} ms; keys: {keys}")


def start(root: Path) -> None:
    with Client(root) as client:
        client.open("Please let me")
        client.key(" ")
        assert client.answer["items"]
        show("Process start to first suggestion", f"{time.perf_counter() - client.started:.2f} s")
        times: list[float] = []
        while not client.status()["lstm"]:
            times.append(client.key(TYPED[len(times)]))
            time.sleep(0.02)
        show("Process start to the LSTM in use", f"{time.perf_counter() - client.started:.2f} s")
        show("  keys meanwhile", spread(times))


def larger(root: Path) -> None:
    """Each model that has been added: at full speed, and with a pause before each key, in which it works ahead."""
    for name in large.added():
        with Client(root, [*SERVER, "--model", name]).wait() as client:
            show(f"{name}: process start to in use", f"{time.perf_counter() - client.started:.1f} s")
            for what, method, pause, size in (
                ("list", LIST, 0, 4000),
                ("ghost text", GHOST, 0, 1000),
                ("list", LIST, 0.1, 300),
            ):
                client.open()
                times = client.type(TYPED[:size], method, pause)
                show(f"  key to {what}" + ", after a pause" * bool(pause), spread(times))
            show("  resident memory", f"{client.megabytes():.0f} MB, {client.megabytes('VmHWM'):.0f} MB at the peak")
            time.sleep(1)
            before = sum(client.thread_seconds().values())
            time.sleep(2)
            show("  CPU in 2 idle seconds", f"{sum(client.thread_seconds().values()) - before:.3f} s")


def workspace(root: Path) -> None:
    for words in (10**6, 10**7):
        folder = root / f".{words}"  # hidden, until it is added as a folder of its own
        folder.mkdir()
        for n in range(words // 2000):
            (folder / f"{n}.md").write_text(prose(12_400, n))
        with Client(root).wait() as client:
            client.open()
            started = time.perf_counter()
            times: list[float] = []
            event = {"added": [{"uri": folder.as_uri(), "name": "large"}], "removed": []}
            client.send("workspace/didChangeWorkspaceFolders", {"event": event})
            while not times or not client.status()["ready"]:
                times.append(client.key(TYPED[len(times) % len(TYPED)]))
                time.sleep(0.005)
            show(f"A workspace of {words:,} words, read in", f"{time.perf_counter() - started:.2f} s")
            show("  keys meanwhile", spread(times))
            show("  keys afterwards", spread(client.type(TYPED[:1500])))
            show("  resident memory", f"{client.megabytes():.0f} MB, {client.megabytes('VmHWM'):.0f} MB at the peak")


def endurance(root: Path) -> None:
    with Client(root).wait() as client:
        for n in range(25):
            client.open()
            client.type(prose(4000, n)[:4000], GHOST if n % 2 else LIST)
            if n in (1, 12, 24):
                show(f"Resident memory after {4000 * (n + 1):,} keys", f"{client.megabytes():.0f} MB")
        for what, action in (("typing", lambda: client.type(TYPED)), ("5 idle seconds", lambda: time.sleep(5))):
            before = client.wait().thread_seconds()
            timed(action)
            used = [seconds - before.get(thread, 0) for thread, seconds in client.thread_seconds().items()]
            show(f"CPU in {what}", f"{sum(used):.3f} s, in {sum(seconds > 0.001 for seconds in used)} threads")


def library(_: Path) -> None:
    predictor = Predictor()
    for name, before in (("a short", ""), ("a 1 MB", prose(10**6))):
        texts = (before + TYPED[:n] for n in range(600))
        predictor.suggest(before)
        show(f"Library: suggest in {name} string", spread([timed(partial(predictor.suggest, text)) for text in texts]))


def commands(root: Path) -> None:
    (root / "short.md").write_text(TYPED)
    (root / "long.md").write_text(prose(6_200_000))
    environment = os.environ | {"ONWORD_HOME": str(root / ".home")}
    lines = ["--help", "predict the", "info", "generate The", "generate The --words 2000"]
    lines += [f"{command} {name}.md" for command in ("classify", "eval", "learn") for name in ("short", "long")]
    lines += ["memory", "forget object", "train short.md --preset tiny --out a"]
    lines += [f"train {name}.md --preset ngram --out {name}" for name in ("short", "long")]
    for line in lines:
        run = partial(subprocess.run, [*ONWORD, *line.split()], check=True, capture_output=True)
        show(f"onword {line}", f"{timed(partial(run, cwd=root, env=environment)) / 1000:.2f} s")


def playground(_: Path) -> None:
    with subprocess.Popen([*ONWORD, "playground", "--no-open"], stdout=subprocess.PIPE, text=True) as process:
        assert process.stdout
        address = process.stdout.readline().split()[4] + "predict"

        def ask(text: str) -> Any:
            request = urllib.request.Request(
                address, json.dumps({"before": text}).encode(), {"Content-Type": "application/json"}
            )
            with urllib.request.urlopen(request) as response:
                return json.load(response)

        for name, before in (("a short text", ""), ("100 KB", prose(10**5))):
            while not ask(before + "The")["status"]["ready"]:
                time.sleep(0.1)
            show(
                f"Playground: list and ghost in {name}",
                spread([timed(partial(ask, before + TYPED[:n])) for n in range(600)]),
            )
        process.kill()


if __name__ == "__main__":
    for part in (keys, sizes, repetitive, start, larger, workspace, endurance, library, commands, playground):
        if part.__name__ in sys.argv[1:] or not sys.argv[1:]:
            with tempfile.TemporaryDirectory() as scratch:
                part(Path(scratch))
