"""`onword model`, against a local stand-in for Hugging Face."""

import json
import shutil
import socket
import subprocess
import sys
import threading
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

import pytest

from onword.models.large import KNOWN
from support import Wire, onword

NAME = "smollm2-135m"
REPOSITORY, REVISION = KNOWN[NAME]


@pytest.fixture
def hub(published_model, tmp_path, monkeypatch):
    class Handler(BaseHTTPRequestHandler):
        def do_GET(self):
            server.asked.append(self.path)
            name = self.path.partition("?")[0].rpartition("/")[2]
            if self.path.startswith("/api/"):
                files = [{"rfilename": path.name} for path in server.folder.iterdir()]
                body = json.dumps({"id": REPOSITORY, "sha": REVISION, "siblings": files}).encode()
            else:
                body = (server.folder / name).read_bytes()
            self.send_response(200)
            for header in (("Content-Length", len(body)), ("ETag", f'"{hash(body)}"'), ("X-Repo-Commit", REVISION)):
                self.send_header(*header)
            self.end_headers()
            if self.command == "GET":
                if name == "model.safetensors" and server.on_weights:
                    self.wfile.write(body[:1000])
                    server.on_weights()
                else:
                    self.wfile.write(body)

        do_HEAD = do_GET

        def log_message(self, *_):
            pass

    with ThreadingHTTPServer(("127.0.0.1", 0), Handler) as server:
        server.folder, server.asked, server.on_weights = shutil.copytree(published_model, tmp_path / "hub"), [], None
        (server.folder / "modeling.py").write_text("raise SystemExit('code from the model was run')")
        monkeypatch.setenv("HF_ENDPOINT", f"http://127.0.0.1:{server.server_port}")
        monkeypatch.setenv("HF_HOME", str(tmp_path / "hf"))
        monkeypatch.setenv("NO_PROXY", "127.0.0.1")
        threading.Thread(target=server.serve_forever, daemon=True).start()
        yield server
        server.shutdown()


def works():
    return "walrus" in onword("predict", "We asked the wa", "--model", NAME)


def test_add_use_list_and_remove(hub, tmp_path):
    assert NAME in onword("model", "add", NAME)
    assert all(REVISION in path and "modeling.py" not in path for path in hub.asked if REPOSITORY in path)
    assert [path.name for path in (tmp_path / "models").iterdir()] == [NAME]
    asked = len(hub.asked)
    with Wire(options={"model": ""}, arguments=["--model", NAME]) as server:
        assert server.ready()["large"] == NAME
    assert works()
    assert f"{NAME:16}  added" in onword("model", "list")
    onword("model", "remove", NAME)
    assert f"{NAME:16}  not added" in onword("model", "list")
    assert "No model named" in onword("model", "remove", "..", check=False)
    assert len(hub.asked) == asked, "only adding uses the network"


def test_failures_leave_the_working_model(hub, published_model, tmp_path, monkeypatch):
    onword("model", "add", shutil.copytree(published_model, tmp_path / NAME))

    with subprocess.Popen(
        [sys.executable, "-m", "onword_server", "model", "add", NAME], stderr=subprocess.PIPE
    ) as process:
        hub.on_weights = lambda: process.send_signal(2)
        assert b"Traceback" not in process.stderr.read()
    assert process.returncode == 1
    hub.on_weights = None

    limited = "import resource; resource.setrlimit(resource.RLIMIT_FSIZE, (50_000, 50_000))\n"
    for source in (NAME, tmp_path / NAME):  # the disk fills while downloading, and while converting
        command = [
            sys.executable,
            "-B",
            "-c",
            limited + "from onword_server.cli import main; main()",
            "model",
            "add",
            source,
        ]
        message = subprocess.run(command, capture_output=True, text=True).stderr.splitlines()[-1]
        assert message.startswith("Error: ")
        assert "File too large" in message

    (tmp_path / NAME / "model.safetensors").write_bytes((published_model / "model.safetensors").read_bytes()[:-999])
    assert "damaged" in onword("model", "add", tmp_path / NAME, check=False)

    hub.asked.clear()
    (hub.folder / "config.json").write_text('{"model_type": "gpt2"}')
    assert "of type gpt2" in onword("model", "add", "someone/other", check=False)
    assert not any("safetensors" in path for path in hub.asked)

    with socket.socket() as closed:
        closed.bind(("127.0.0.1", 0))  # ours, and not listening
        monkeypatch.setenv("HF_ENDPOINT", f"http://127.0.0.1:{closed.getsockname()[1]}")
        assert "could not be downloaded" in onword("model", "add", NAME, check=False)
    assert "OWNER/NAME" in onword("model", "add", "smollm3", check=False)
    assert works()
