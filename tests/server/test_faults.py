"""No message or document ends the server, and every request gets an answer."""

import random
import subprocess
import sys

import pytest

from onword.documents.document import MAX_DOCUMENT
from support import Wire

URI = "untitled:1"


@pytest.fixture
def server():
    with Wire() as wire:
        yield wire


def still_works(server):
    server.open("untitled:check", "Please let me kn")
    return server.words("untitled:check", 0, 16)[0] == "know"


def test_malformed_messages_get_errors(server):
    completion = "textDocument/completion"
    negative = {"textDocument": {"uri": URI}, "position": {"line": -1, "character": 0}}
    for message, request, code in [
        (b"{not json", None, -32700),
        (b"\xff\xfe\xfd", None, -32700),
        (b"[" * 100_000, None, -32700),
        (b"[1]", None, -32600),
        (b'{"id": 7, "method": "shutdown"}', 7, -32600),
        ({"id": 8, "method": "no/such/method", "params": {"a b": 1}}, 8, -32601),
        ({"id": 9, "method": completion, "params": {"position": "here"}}, 9, -32602),
        ({"id": "ten", "method": completion}, "ten", -32602),
        ({"id": 11, "method": completion, "params": negative}, 11, -32602),
        ({"id": 12, "method": "workspace/executeCommand", "params": {"command": "onword.forget"}}, 12, -32803),
        ({"id": 13, "method": None}, 13, -32600),
    ]:
        server.send(message)
        answer = server.receive()
        assert (answer["id"], answer["error"]["code"]) == (request, code)
    server.send(
        {"method": "textDocument/didChange", "params": 5}, {"method": "$/cancelRequest"}, {"id": 99, "result": 1}
    )
    assert still_works(server)
    assert server.shown == []


def test_odd_documents_and_positions(server):
    server.insert("untitled:unknown", 0, 0, "text")
    assert server.words("file:///no/such/file.md", 0, 0) == []
    noise = random.Random(0).randbytes(200_000).decode("latin-1")
    for text in ("", "\0\0 the", "\ud83d th", noise, "(" * 100_000, "a" * 100_000, "> " * 50_000, "\n" * 100_000):
        server.open(URI, text)
        server.insert(URI, 10**6, 10**6, "\n\n")
        assert isinstance(server.words(URI, 10**7, 10**7), list)
        assert isinstance(server.words(URI, 0, 3), list)
    assert still_works(server)


def test_a_document_past_the_limit_is_refused_once(server):
    server.open(URI, "word " * (MAX_DOCUMENT // 5 + 1))
    server.insert(URI, 0, 0, "the ")
    assert server.words(URI, 0, 2) == []
    assert still_works(server)
    assert len(server.shown) == 1


def test_a_flood_of_cancelled_requests(server):
    server.open(URI, "Please let me ")
    params = {"textDocument": {"uri": URI}, "position": {"line": 0, "character": 14}}
    flood = []
    for n in range(1000, 3000):
        flood += [
            {"id": n, "method": "textDocument/completion", "params": params},
            {"method": "$/cancelRequest", "params": {"id": n}},
        ]
    server.send(*flood)
    answers = [server.receive() for _ in range(2000)]
    assert [answer["id"] for answer in answers] == list(range(1000, 3000))
    assert sum(answer.get("error", {}).get("code") == -32800 for answer in answers) > 1500
    assert still_works(server)


def test_a_failing_runtime_leaves_the_ngram(tmp_path):
    (tmp_path / "onnxruntime.py").write_text("print('noise on stdout')\nraise OSError('libonnxruntime is missing')")
    with Wire(env={"PYTHONPATH": str(tmp_path)}) as server:
        assert not server.ready()["lstm"]
        assert still_works(server)
        assert ["libonnxruntime is missing" in message for message in server.shown] == [True]


def test_it_answers_and_exits_while_the_runtime_is_loading(tmp_path):
    (tmp_path / "onnxruntime.py").write_text("import time\ntime.sleep(600)")
    with Wire(env={"PYTHONPATH": str(tmp_path)}) as server:
        assert still_works(server)
        server.process.stdin.close()
        assert server.process.wait(30) == 1


@pytest.mark.parametrize("shut_down", [True, False])
def test_exit_codes_follow_the_protocol(server, shut_down):
    if shut_down:
        assert server.request("shutdown")["result"] is None
        assert server.request("workspace/executeCommand", {"command": "onword.status"})["error"]["code"] == -32600
    server.send({"method": "exit"})
    assert server.process.wait(30) == (0 if shut_down else 1)


def test_the_users_text_is_never_logged(server):
    server.open(URI, "Aldwyth wrote this")
    server.notify("textDocument/didOpen", {"textDocument": {"uri": 5, "text": "Aldwyth"}})
    server.request("textDocument/completion", {"textDocument": "Aldwyth"})
    server.words(URI, 0, 4)
    server.process.stdin.close()
    assert b"Aldw" not in server.process.stderr.read()


def test_it_ends_when_the_editor_dies():
    with (
        subprocess.Popen([sys.executable, "-c", "input()"], stdin=subprocess.PIPE) as editor,
        Wire(editor=editor.pid) as server,
    ):
        assert still_works(server)
        editor.kill()
        editor.wait()
        assert server.process.wait(30) == 1
