"""What several test files need: cursor marks, a small corpus, the real command and a bare LSP client."""

import json
import os
import queue
import random
import subprocess
import sys
import threading
import time
from collections import Counter

ONWORD = [sys.executable, "-m", "onword_server"]


def split(marked):
    """The text without its cursor mark, and the cursor."""
    return marked.replace("‸", ""), marked.index("‸")


def words(predictor, marked, n=5, **options):
    return [candidate.word for candidate in predictor.suggest(*split(marked), n, **options)]


def onword(*arguments, check=True):
    done = subprocess.run([*ONWORD, *map(str, arguments)], capture_output=True, text=True, timeout=300)
    assert "Traceback" not in done.stderr
    assert (done.returncode == 0) == check, done.stderr
    return done.stdout if check else done.stderr


def harbour_texts(count, seed=0):
    """Made-up reports in which only "the harbour" leads to "master"."""
    pick = random.Random(seed).choice
    who = ["the harbour master", "the old pilot", "our night watchman", "a young deckhand"]
    did = ["inspected", "painted", "moored", "unloaded", "repaired"]
    what = ["the ferry", "the trawler", "a grain barge", "the lifeboat"]
    when = ["at dawn", "before the storm", "on Friday", "after dark"]

    def sentence():
        text = f"{pick(who)} {pick(did)} {pick(what)} {pick(when)}."
        return text[0].upper() + text[1:]

    return [" ".join(sentence() for _ in range(5)) for _ in range(count)]


class Wire:
    """Speaks to a real server byte by byte, for messages that a well-behaved client cannot send."""

    default_model = None  # a function that gives it, set in conftest.py

    def __init__(self, root=None, options=None, env=None, editor=None, arguments=()):
        pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE, "stderr": subprocess.PIPE}
        self.process = subprocess.Popen(
            [*ONWORD, "serve", "--stdio", *arguments], env=os.environ | (env or {}), **pipes
        )
        self.inbox, self.shown, self.last_id = queue.Queue(), [], 0
        threading.Thread(target=self._listen, daemon=True).start()
        root, options = root and root.as_uri(), options or {}
        options = options if "model" in options else options | {"model": str(self.default_model())}
        self.request(
            "initialize", {"capabilities": {}, "rootUri": root, "initializationOptions": options, "processId": editor}
        )
        self.notify("initialized", {})

    def __enter__(self):
        return self

    def __exit__(self, *_):
        self.process.kill()
        self.process.wait()

    def _listen(self):
        while header := self.process.stdout.readline():
            assert header.startswith(b"Content-Length: "), "only protocol may reach stdout"
            while self.process.stdout.readline().strip():
                pass
            message = json.loads(self.process.stdout.read(int(header.split()[1])))
            if message.get("method") == "window/showMessage":
                self.shown.append(message["params"]["message"])
            elif "method" not in message:
                self.inbox.put(message)

    def send(self, *messages):
        bodies = [m if isinstance(m, bytes) else json.dumps({"jsonrpc": "2.0", **m}).encode() for m in messages]
        self.process.stdin.write(b"".join(b"Content-Length: %d\r\n\r\n%s" % (len(body), body) for body in bodies))
        self.process.stdin.flush()

    def receive(self):
        return self.inbox.get(timeout=60)

    def notify(self, method, params):
        self.send({"method": method, "params": params})

    def request(self, method, params=None):
        self.last_id += 1
        self.send({"id": self.last_id, "method": method, "params": params})
        answer = self.receive()
        assert answer["id"] == self.last_id
        return answer

    def ready(self):
        for _ in range(2400):
            status = self.request("workspace/executeCommand", {"command": "onword.status"})["result"]
            if status["ready"]:
                return status
            time.sleep(0.05)
        raise AssertionError("the server never became ready")

    def open(self, uri, text="", language="markdown"):
        item = {"uri": uri, "languageId": language, "version": 1, "text": text}
        self.notify("textDocument/didOpen", {"textDocument": item})

    def insert(self, uri, line, column, text):
        at = {"line": line, "character": column}
        change = {"range": {"start": at, "end": at}, "text": text}
        self.notify("textDocument/didChange", {"textDocument": {"uri": uri, "version": 2}, "contentChanges": [change]})

    def type(self, uri, line, text):
        for column, key in enumerate(text):
            self.insert(uri, line, column, key)

    def words(self, uri, line, column):
        params = {"textDocument": {"uri": uri}, "position": {"line": line, "character": column}}
        return [item["label"] for item in self.request("textDocument/completion", params)["result"]["items"]]


def git(folder, *arguments):
    identity = ["-c", "user.name=Test", "-c", "user.email=test@example.invalid"]
    subprocess.run(["git", *identity, *map(str, arguments)], cwd=folder, check=True, capture_output=True)


def repository(folder, **files):
    """A new one. Each keyword is a file's text, under its name with a dot in front."""
    folder.mkdir(parents=True, exist_ok=True)
    git(folder, "init")
    for name, text in files.items():
        (folder / f".{name}").write_text(text)
    return folder


def times(store):
    """How often memory has each n-gram, in all places together."""
    counts = Counter()
    for gram in store.grams():
        counts[gram.text] += gram.times
    return dict(counts)


def type_in(predictor, document, text):
    for letter in text:
        predictor.desk.edit(document, len(document.buffer), len(document.buffer), letter)


def type_and_save(predictor, path, text, language="markdown"):
    document = predictor.desk.open("", language, path)
    type_in(predictor, document, text)
    predictor.desk.saved(document)
    predictor.desk.close(document)


def is_offered(predictor, word, path, language="markdown"):
    """Whether a new document there is offered the word, once all but its last two letters are typed."""
    document = predictor.desk.open(f"We asked {word[:-2]}", language, path)
    found = [candidate.word for candidate in predictor.suggest(document, n=10)]
    predictor.desk.close(document)
    return word in found
