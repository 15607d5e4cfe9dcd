"""Models that commit 788bd89 trained, on a few made-up sentences, still open and give the answers that it gave."""

import json
import tarfile
from pathlib import Path

import pytest

from onword import Predictor
from support import Wire, harbour_texts, onword, words


@pytest.fixture
def old(tmp_path):
    with tarfile.open(Path(__file__).with_name("format-1.tar.xz")) as archive:
        archive.extractall(tmp_path / "old", filter="data")
    files = {path: path.read_bytes() for path in (tmp_path / "old").rglob("*") if path.is_file()}
    yield tmp_path / "old"
    assert {path: path.read_bytes() for path in (tmp_path / "old").rglob("*") if path.is_file()} == files


@pytest.mark.parametrize("preset", ["tiny", "glove-lstm", "ngram"])
def test_the_answers_are_the_same(old, preset):
    expected = json.loads((old / "answers.json").read_text())[preset]
    found = {c.word: c.probability for c in Predictor(old / preset, "cpu").suggest(expected["text"], n=10)}
    assert {word: found.get(word) for word in expected["words"]} == pytest.approx(expected["words"], abs=0.01)


def test_the_baseline_keeps_its_order_and_gives_the_ngrams_own_probabilities(old):
    """Format 1's release gave the words off the shortlist too large a share."""
    expected, predictor = (
        json.loads((old / "answers.json").read_text())["stupid-backoff"],
        Predictor(old / "stupid-backoff"),
    )
    found, ids = predictor.suggest(expected["text"], n=3), predictor.model.vocabulary.ids
    assert [candidate.word for candidate in found] == list(expected["words"])
    own = predictor.model.ngram.distribution([ids[word] for word in expected["text"].split()[-3:]])
    assert [c.probability for c in found] == pytest.approx([own[ids[c.word]] for c in found], rel=1e-3)


def test_it_opens_without_torch(old, tmp_path):
    (tmp_path / "torch.py").write_text("raise SystemExit('torch was imported')")
    with Wire(options={"model": str(old / "glove-lstm"), "device": "cpu"}, env={"PYTHONPATH": str(tmp_path)}) as server:
        assert server.ready()["lstm"]


def test_only_an_english_model_gets_the_english_word_lists(old):
    assert Predictor(old / "tiny", "cpu").model.vocabulary.language.name == "English"
    assert words(Predictor(old / "ngram"), "Der Brief ist ‸")[0] == "dick"


def test_training_goes_on_from_it(old, tmp_path):
    (tmp_path / "more.md").write_text("\n\n".join(harbour_texts(30)))
    onword("train", tmp_path / "more.md", "--from", old / "tiny", "--preset", "tiny", "--out", tmp_path / "new")
    assert words(Predictor(tmp_path / "new", "cpu"), "The harbour ‸")[0] == "master"
