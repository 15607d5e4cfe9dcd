"""Nothing that goes wrong drops a guard."""

from pathlib import Path, PureWindowsPath

import pytest
from pygls import uris

from onword.memory.store import Store
from onword_server.lsp import files, settings
from support import Wire, times

GUARDS = {"exclude": ["diary.md"], "disabledLanguages": ["plaintext"], "memory": False}


def change(server, given):
    server.notify("workspace/didChangeConfiguration", {"settings": given})
    server.ready()


def leaks(server, root, home):
    uri = (root / "new.md").as_uri()
    server.open(uri, "Ask Aldw\nAsk Brann\nAsk Corw\n")
    server.ready()
    offered = {word for line in range(3) for word in server.words(uri, line, 9)}
    server.type(uri, 3, "Dunstable came. ")
    server.notify("textDocument/didSave", {"textDocument": {"uri": uri}})
    server.ready()
    assert "Corwenna" in offered
    return (offered & {"Aldwyth", "Brannoch"}) | set(times(Store(home, print)))


@pytest.fixture
def root(tmp_path):
    (root := tmp_path / "work").mkdir()
    for name, word in (("diary.md", "Aldwyth"), ("log.txt", "Brannoch"), ("public.md", "Corwenna")):
        (root / name).write_text(f"We asked {word} about it.")
    return root


@pytest.mark.parametrize(
    "later",
    [
        {"python": {"analysis": {}}},
        {"rootMarkers": [".git"], "languages": {}},
        {},
        None,
        {"onword": None},
        {"onword": "on"},
        {"onword": {"exclude": 5, "disabledLanguages": [None], "memory": "no"}},
    ],
)
def test_a_foreign_or_bad_notification_keeps_the_guards(root, home, later):
    with Wire(root) as server:
        change(server, {"onword": GUARDS})
        change(server, later)
        assert leaks(server, root, home) == set()


def test_without_the_guards_all_of_that_is_used(root, home):
    with Wire(root) as server:
        change(server, {"onword": GUARDS})
        change(server, {"onword": {}})
        assert {"Aldwyth", "Brannoch", "Dunstable"} <= leaks(server, root, home)


@pytest.mark.parametrize("name", ["~models/german", "a\0b", "x" * 5000])
def test_a_model_that_cannot_be_found_keeps_the_guards(root, home, name):
    with Wire(root) as server:
        change(server, {"onword": GUARDS | {"model": name}})
        server.open("untitled:1", "Ask Aldw")
        assert server.words("untitled:1", 0, 8) == []
        assert ["There is no model" in message for message in server.shown] == [True]
        change(server, {"onword": GUARDS})
        assert leaks(server, root, home) == set()


def test_a_malformed_list_keeps_what_it_names():
    layers = [{"exclude": ["a"], "memory": False}, {"exclude": {"b": True}, "memory": None}]
    parsed = settings.parse(layers, settings.Settings(), print)
    assert (parsed.exclude, parsed.memory) == (["a", "b"], False)


def test_a_notebook_cell_has_its_notebooks_path_on_windows_too(monkeypatch):
    monkeypatch.setattr(uris, "IS_WIN", True)
    monkeypatch.setattr(files, "Path", PureWindowsPath)
    assert files.path_of("vscode-notebook-cell:/c%3A/diary/a.ipynb#W0").as_posix() == "c:/diary/a.ipynb"


@pytest.mark.skipif(not Path("/proc/self").exists(), reason="reads /proc")
def test_changing_the_model_frees_the_last_one():
    with Wire(options={"model": "", "device": "cpu"}) as server:
        sizes = []
        for n in range(7):
            change(server, {"onword": {"model": "english" * (n % 2)}})
            sizes.append(int(Path(f"/proc/{server.process.pid}/statm").read_text().split()[1]) * 4096)
    assert sizes[-1] - sizes[2] < 40e6
