import json
import shutil
import subprocess
import sys

import pytest

from support import Wire, harbour_texts, onword


def test_predict():
    found = json.loads(onword("predict", "please let me ", "-n", "3", "--json"))
    assert [sorted(row) for row in found] == [["probability", "word"]] * 3
    assert found[0]["word"] == "know"


def test_info(home):
    shown = onword("info")
    assert all(part in shown for part in ("LSTM 2", "4-grams", "device", str(home)))


@pytest.mark.parametrize("arguments", [["--help"], ["--version"], ["train", "--help"]])
def test_help_imports_neither_torch_nor_numpy(arguments):
    command = [sys.executable, "-X", "importtime", "-m", "onword_server", *arguments]
    imported = subprocess.run(command, capture_output=True, text=True, check=True).stderr.split()
    assert "click" in imported
    assert not {"torch", "numpy"} & set(imported)


def test_eval_shows_what_each_source_adds_and_leaves_the_text_out_of_its_workspace(tmp_path):
    (tmp_path / "new.md").write_text(harbour_texts(1, seed=1)[0] + " Aldwyth watched.")
    (tmp_path / "old.md").write_text("\n\n".join(harbour_texts(30)))
    rows = json.loads(onword("eval", tmp_path / "new.md", "--workspace", tmp_path, "--json"))
    assert list(rows) == ["n-gram", "+ LSTM", "+ document", "+ similar states", "+ workspace"]
    assert rows["+ workspace"]["saved@5"] > rows["+ document"]["saved@5"] > rows["n-gram"]["saved@5"]
    assert rows["+ workspace"]["perplexity"] < rows["n-gram"]["perplexity"]
    assert rows["+ workspace"]["unknown"] > 0


@pytest.mark.parametrize(
    ("name", "change", "message"),
    [
        ("model.json", None, "no model"),
        ("model.json", lambda data: data[:99], "damaged"),
        ("model.json", lambda data: data.replace(b'"format": 2', b'"format": 9'), "Upgrade"),
        ("lstm.safetensors", lambda data: data[:-9], "damaged"),
        ("ngram/2-entries.npy", None, "damaged"),
        ("gate.safetensors", lambda data: bytes(len(data)), "damaged"),
    ],
)
def test_a_bad_model_gives_one_clear_message(model, tmp_path, name, change, message):
    model = shutil.copytree(model, tmp_path / "model")
    if change:
        (model / name).write_bytes(change((model / name).read_bytes()))
    else:
        (model / name).unlink()
    (line,) = onword("predict", "a ", "--model", model, check=False).splitlines()
    assert message in line
    with Wire(options={"model": str(model)}) as server:
        assert not server.ready()["lstm"]
        server.open("untitled:1", "the ")
        assert server.words("untitled:1", 0, 4) == []
        assert server.shown == [line.removeprefix("Error: ")]
