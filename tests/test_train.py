"""`onword train`, through the real command."""

import csv
import json
import random
import shutil
import subprocess
import sys
import time
from dataclasses import replace

import numpy as np
import pytest
import torch

from onword import Predictor
from onword.manifest import Shape
from onword.model import Model
from onword.network import Network
from onword.training import gate_stage, pipeline
from onword.training.presets import PRESETS
from support import ONWORD, Wire, harbour_texts, onword, words


@pytest.fixture
def text(tmp_path):
    (tmp_path / "log.md").write_text("\n\n".join(harbour_texts(110)))  # about 5,000 words
    return tmp_path / "log.md"


@pytest.fixture
def out(tmp_path):
    return tmp_path / "model"


def described(out):
    return json.loads((out / "model.json").read_text())


def contents(folder):
    return {path.name: path.read_bytes() for path in folder.rglob("*") if path.is_file()}


def test_a_tiny_model_is_trained_and_served(text, out):
    onword("train", text, "--out", out, "--preset", "tiny")
    assert sorted(path.name for path in out.parent.iterdir()) == ["log.md", "model"]
    assert {path.stat().st_mode for path in out.rglob("*") if path.is_file()} == {text.stat().st_mode}
    curve = described(out)["runs"][0]["curve"]
    assert curve[-1]["perplexity"] < 4 < curve[0]["perplexity"]
    assert (out / "report.html").read_text().count("<polyline") == 4
    with Wire(options={"model": str(out)}) as server:
        assert server.ready()["lstm"]
        server.open("untitled:1", "The harbour ")
        assert server.words("untitled:1", 0, 12)[0] == "master"


def test_the_gate_is_fitted_on_what_it_is_asked_when_serving(text, out, tmp_path):
    recipe = replace(PRESETS["tiny"], passes=1, gate_examples=500)
    pipeline.train([text], out, recipe, tmp_path / "work", stages=["tokens", "ngram", "lstm", "gate"])
    served = Model.load(tmp_path / "work")
    asked = gate_stage.collect(served, 500)
    for fitted_on, column in zip(gate_stage.collect(replace(served, gate=None), 500), asked, strict=True):
        assert np.array_equal(fitted_on, column)

    gate, before, after = gate_stage.fit(*map(torch.from_numpy, asked))
    features, parts, right = asked
    scores = (gate.trust(features.astype(np.float32)) * parts).sum(2)
    losses = -np.log((scores * right).sum(1) / scores.sum(1) + 1e-9)
    assert after < before
    assert losses[:51].mean() == pytest.approx(after, rel=1e-3), "the stretch that the fit set aside"


def test_a_killed_run_resumes_and_spares_the_old_model(text, out):
    onword("train", text, "--out", out, "--preset", "ngram")
    (out / "NOTES.md").write_text("mine")
    before = contents(out)
    arguments = ["train", str(text), "--out", str(out), "--preset", "tiny", "--passes", "9999", "--minutes", "0.1"]
    with subprocess.Popen([*ONWORD, *arguments], stderr=subprocess.DEVNULL) as process:
        while process.poll() is None and not out.with_name("model.work").joinpath("checkpoint.pt").exists():
            time.sleep(0.02)
        process.kill()
    assert contents(out) == before
    assert "unfinished run" in onword(*arguments, "--words", "20", check=False)
    assert "resuming after" in onword(*arguments)
    assert described(out)["shape"]
    assert (out / "NOTES.md").read_text() == "mine"


def test_stages_run_apart_and_the_network_on_two_processes(text, out, tmp_path):
    common = ["train", "--out", str(out), "--device", "cpu", "--work"]
    assert "needs the tokens stage" in onword(*common, tmp_path / "here", "--stage", "lstm", check=False)
    onword(*common, tmp_path / "here", text, "--stage", "tokens", "--preset", "tiny", "--order", "5")
    there = shutil.move(tmp_path / "here", tmp_path / "there")
    torchrun = [sys.executable, "-m", "torch.distributed.run", "--nproc-per-node=2", "--master-addr=127.0.0.1"]
    torchrun += ["--rdzv-backend=c10d", "--rdzv-endpoint=127.0.0.1:0", "--local-addr=127.0.0.1"]
    subprocess.run([*torchrun, "-m", "onword_server", *common, there, "--stage", "lstm"], check=True, timeout=300)
    assert not out.exists()
    onword(*common, there, "--stage", "ngram", "--stage", "gate")
    assert described(out)["ngram"]["order"] == 5
    (run,) = described(out)["runs"]
    assert run["curve"][-1]["perplexity"] < 4
    assert run["tokens"] == pytest.approx(4 * 0.9 * described(out)["corpus"]["tokens"], rel=0.1)


def test_fine_tuning_adds_new_words_and_keeps_english(text, out):
    text.write_text(text.read_text().replace("deckhand", "quaymistress"))
    recipe = replace(PRESETS["tiny"], base=Predictor().model.folder, passes=2)
    pipeline.train([text], out, recipe)
    tuned = Predictor(out)
    assert tuned.model.vocabulary.ids["quaymistress"] < tuned.model.manifest.shape.words
    assert words(tuned, "A young ‸")[0] == "quaymistress"
    context = [tuned.model.vocabulary.ids[word] for word in ("please", "let", "me")]
    assert tuned.model.ngram.score(context, tuned.model.vocabulary.ids["know"]) > 0.5
    assert "know" in words(tuned, "If you have any questions, please let me ‸")


def test_glove_lstm_from_a_table_generates_and_classifies(tmp_path, out):
    recipes = [f"Stir the {a} into the {b} and bake it slowly." for a in ("flour", "sugar") for b in ("milk", "eggs")]
    with (tmp_path / "news.csv").open("w", newline="") as file:
        rows = [(text, "port") for text in harbour_texts(60)] + [
            (" ".join(random.Random(n).choices(recipes, k=4)), "food") for n in range(60)
        ]
        csv.writer(file).writerows([("Article", "Desk"), *rows])
    vectors = {
        word: [random.Random(word + str(n)).uniform(-1, 1) for n in range(10)] for word in ("the", "at", "zebra")
    }
    (tmp_path / "glove.txt").write_text("".join(f"{word} {' '.join(map(str, row))}\n" for word, row in vectors.items()))
    options = ["--column", "article", "--label-column", "desk", "--vectors", tmp_path / "glove.txt", "--passes", "3"]
    assert "found 2 of" in onword("train", tmp_path / "news.csv", "--out", out, "--preset", "glove-lstm", *options)

    predictor = Predictor(out)
    shape = predictor.model.manifest.shape
    assert shape == Shape(shape.words, 10, 100, 2, dense=100, window=5)
    kept = Network.load(out, shape).embedding.weight[predictor.model.vocabulary.ids["the"]]
    assert kept.tolist() == pytest.approx(vectors["the"], abs=0.005)
    assert len(onword("generate", "The harbour", "--model", out).split()) == 52
    (tmp_path / "new.txt").write_text(harbour_texts(1, seed=5)[0])
    lines = [line.split() for line in onword("classify", tmp_path / "new.txt", "--model", out).splitlines()]
    assert [name for name, _ in lines] == ["port", "food"]
    assert described(out)["classifier"]["accuracy"] > 0.9


def test_the_gpu_preset_rehearsed_small(text, out):
    recipe = replace(PRESETS["gpu"], shape=Shape(100, 16, 32, 2), rate=1e-2, gate_examples=300)
    pipeline.train([text], out, recipe)
    assert described(out)["runs"][0]["curve"][-1]["perplexity"] < 5


def test_lanes_set_the_size_of_a_batch(text, out):
    onword("train", text, "--out", out, "--preset", "tiny", "--lanes", "2", "--passes", "0.5")
    (run,) = described(out)["runs"]
    assert run["tokens"] == run["steps"] * 2 * PRESETS["tiny"].steps


def test_another_language(tmp_path, out):
    pick = random.Random(0).choice
    who, what = ["Der müde Bäcker", "Die junge Ärztin", "Unser Nachbar"], ["die Tür", "das große Fenster", "den Brief"]
    lines = (f"{pick(who)} öffnet {pick(['heute', 'später', 'nie'])} {pick(what)}." for _ in range(700))
    (tmp_path / "de.txt").write_text(" ".join(lines), encoding="utf-8")
    onword("train", tmp_path / "de.txt", "--out", out, "--preset", "ngram")
    german = Predictor(out)
    assert words(german, "Die junge ‸")[0] == "Ärztin"
    assert german.phrase("Der müde Bäcker öffnet nie das gr").text.startswith("oße Fenster")


def test_stupid_backoff_reports_its_own_scores(tmp_path, out):
    (tmp_path / "a.txt").write_text("red fish red fish red boat old boat old boat old boat")
    options = ["--preset", "ngram", "--smoothing", "stupid-backoff", "--order", "2", "--arpa", tmp_path / "a.arpa"]
    onword("train", tmp_path / "a.txt", "--out", out, *options)
    found = json.loads(onword("predict", "old boat red ", "--model", out, "--json", "-n", "3"))
    # 14 tokens with the two that open the text. "old" and "red" back off, as those two do.
    scores = {"fish": 2 / 3, "boat": 1 / 3, "old": 0.4 * 3 / 14}
    total = 1 + 0.4 * 8 / 14
    assert [row["word"] for row in found][:2] == ["fish", "boat"]
    assert [row["probability"] for row in found] == pytest.approx(
        [score / total for score in scores.values()], rel=1e-3
    )
    assert "\tred fish\n" in (tmp_path / "a.arpa").read_text()


def test_a_vocabulary_by_coverage(tmp_path, out):
    (tmp_path / "a.txt").write_text("one " * 150 + "two " * 90 + "three " * 45 + "four " * 15)
    onword("train", tmp_path / "a.txt", "--out", out, "--preset", "ngram", "--coverage", "0.74")
    assert [word for word in (out / "words.txt").read_text().split() if word.isalpha()] == ["one", "two"]


def test_refusals_lose_nothing(text, out, tmp_path):
    out.mkdir()
    (out / "thesis.md").write_text("mine")
    assert "holds other files" in onword("train", text, "--out", out, check=False)
    assert "holds other files" in onword("train", text, "--out", tmp_path / "new", "--work", out, check=False)
    assert "training needs" in onword("train", out / "thesis.md", "--out", tmp_path / "new", check=False)
    assert "--vectors" in onword("train", text, "--out", tmp_path / "new", "--preset", "glove-lstm", check=False)
    assert contents(out) == {"thesis.md": b"mine"}
