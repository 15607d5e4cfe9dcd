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
from onword.models.manifest import NETWORK_FILE, Shape
from onword.models.model import Model
from onword.network.definition import define_lstm
from onword.network.torch_network import Network
from onword.training import pipeline
from onword.training.gate import stage as gate_stage
from onword.training.network import loop
from onword.training.recipes import PRESETS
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
    recipe = PRESETS["tiny"].changed(passes=1, gate_examples=500)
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


def test_fine_tuning_adds_new_words_and_keeps_the_old(model, text, out):
    text.write_text("\n\n".join(harbour_texts(40)).replace("deckhand", "quaymistress"))
    recipe = PRESETS["tiny"].changed(base=model, passes=40)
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
    kept = Network.load(define_lstm(shape), out / NETWORK_FILE).embedding.weight[predictor.model.vocabulary.ids["the"]]
    assert kept.tolist() == pytest.approx(vectors["the"], abs=0.005)
    assert len(onword("generate", "The harbour", "--model", out).split()) == 52
    (tmp_path / "new.txt").write_text(harbour_texts(1, seed=5)[0])
    lines = [line.split() for line in onword("classify", tmp_path / "new.txt", "--model", out).splitlines()]
    assert [name for name, _ in lines] == ["port", "food"]
    assert described(out)["classifier"]["accuracy"] > 0.9


def test_the_gpu_preset_rehearsed_small(text, out):
    recipe = PRESETS["gpu"].changed(shape=Shape(100, 16, 32, 2), rate=1e-2, gate_examples=300)
    pipeline.train([text], out, recipe)
    assert described(out)["runs"][0]["curve"][-1]["perplexity"] < 5


def test_lanes_set_the_size_of_a_batch(text, out):
    onword("train", text, "--out", out, "--preset", "tiny", "--lanes", "2", "--passes", "0.5")
    (run,) = described(out)["runs"]
    assert run["tokens"] == run["steps"] * 2 * PRESETS["tiny"].network.steps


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


def test_each_stage_rests_on_every_choice_that_changes_its_result():
    tiny = PRESETS["tiny"]
    for change in ({"dropout": 0.3}, {"steps": 7}, {"sample": 9}, {"weight_decay": 0.3}):
        assert tiny.changed(**change).choices_of("lstm") != tiny.choices_of("lstm")
        assert tiny.changed(**change).choices_of("tokens") == tiny.choices_of("tokens")
    assert tiny.changed(device="cpu").choices_of("lstm") == tiny.choices_of("lstm")


def test_the_best_weights_outlive_a_stop(text, out, tmp_path, monkeypatch):
    """Validation is scripted to be best at its second turn, and the run is stopped at its fifth."""
    recipe, seen = PRESETS["glove-lstm"].changed(shape=Shape(100, 8, 8, 1), freeze_vectors=False, passes=2), []

    def validate(network, _):
        seen.append(network.bias.detach().clone())
        if len(seen) == 5:
            raise KeyboardInterrupt
        return {"perplexity": 10.0 if len(seen) == 2 else 99.0, "accuracy": 0.0}

    monkeypatch.setattr(loop, "validate", validate)
    monkeypatch.setattr(loop, "CHECKPOINT_SECONDS", 0)
    with pytest.raises(KeyboardInterrupt):
        pipeline.train([text], out, recipe.changed(gate_examples=50))
    pipeline.train([text], out, recipe.changed(gate_examples=50))
    assert torch.equal(Network.load(define_lstm(Model.load(out).manifest.shape), out / NETWORK_FILE).bias, seen[1])
    assert "perplexity 10.0 with the weights kept" in (out / "report.html").read_text()


def test_precision_follows_the_processor_alone(monkeypatch):
    for has_it in (True, False):
        monkeypatch.setattr(torch.cpu, "get_capabilities", lambda has_it=has_it: {"avx512_bf16": has_it})
        assert loop._half_precision_pays(torch.device("cpu")) == has_it


def test_arpa_has_all_orders_of_a_blend(model, out, tmp_path):
    (tmp_path / "few.md").write_text("\n\n".join(harbour_texts(8)))
    options = ["--from", model, "--preset", "tiny", "--order", "2", "--arpa", tmp_path / "a.arpa"]
    onword("train", tmp_path / "few.md", "--out", out, *options)
    assert "\\4-grams:" in (tmp_path / "a.arpa").read_text()


def test_a_column_of_numbers_is_refused(tmp_path, out):
    (tmp_path / "a.csv").write_text("id,text\n" + "".join(f"{n},words\n" for n in range(300)))
    assert "no words" in onword("train", tmp_path / "a.csv", "--column", "id", "--out", out, check=False)


@pytest.mark.skipif(sys.platform == "win32", reason="needs a limit on the size of files")
@pytest.mark.parametrize("limit", [1000, 60_000])
def test_a_disk_that_takes_no_more_gives_a_message(text, out, limit):
    """The smaller limit stops the tokens, and the larger the checkpoint."""
    script = f"import resource; resource.setrlimit(resource.RLIMIT_FSIZE, ({limit}, {limit}))\n"
    script += "from onword_server.cli import main; main()"
    command = [sys.executable, "-B", "-c", script, "train", text, "--out", out, "--preset", "tiny"]
    done = subprocess.run(command, capture_output=True, text=True)
    assert (done.returncode, "Traceback" in done.stderr, out.exists()) == (1, False, False)
    assert "Error: " in done.stderr.splitlines()[-1]


def test_english_word_lists_go_to_english_models_alone(text, out, tmp_path):
    (tmp_path / "sv.txt").write_text("Nu är filmen slut och vi går hem. " * 60, encoding="utf-8")
    onword("train", tmp_path / "sv.txt", "--out", out, "--preset", "ngram")
    assert words(Predictor(out), "Nu är filmen ‸")[0] == "slut"
    (tmp_path / "sv.toml").write_text('offensive = "slut"')
    onword("train", tmp_path / "sv.txt", "--out", out, "--preset", "ngram", "--language", tmp_path / "sv.toml")
    assert "slut" not in words(Predictor(out), "Nu är filmen ‸")
    onword("train", text, "--out", out, "--preset", "ngram")
    assert Model.load(out).vocabulary.language.name == "English"
