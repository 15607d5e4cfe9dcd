"""A larger model as a source, with a tiny one in its place."""

import json
import threading
import time

import pytest

from onword import OnwordError, Predictor
from onword.editing import large_source
from onword.network.devices import GpuFailed
from support import Wire, is_offered, onword, words


@pytest.fixture(scope="module")
def large(large_model):
    return Predictor(large_model, "cpu")


def read_by(predictor, text, language="markdown", path=None):
    document = predictor.desk.open(text, language, path)
    reading = predictor.at(document, len(text)).prediction.context.large
    predictor.desk.close(document)
    return "".join(reading.words.pieces.texts[piece] for piece in reading.ids[1:]) + reading.space


def until_ready(predictor):
    deadline = time.monotonic() + 60
    while not predictor.status.ready:
        assert time.monotonic() < deadline
        time.sleep(0.01)


def test_its_words_come_first(large, english):
    for marked, word in (("We asked the wa‸", "walrus"), ("We asked the w‸", "walrus")):
        assert word in words(large, marked, 3)
        assert word not in words(english, marked, 3)
    assert large.suggest("We asked the walr")[0].shares["large model"] > 0.3


def test_it_spells_a_word_that_no_vocabulary_has(large):
    assert words(large, "Then came the zorb‸")[0] == "zorblification"


def test_a_forgotten_word_is_not_spelled(large_model):
    predictor = Predictor(large_model, "cpu")
    predictor.desk.forget("zorblification")
    assert "zorblification" not in words(predictor, "Then came the zorb‸")


def test_the_writers_own_names_still_come_first(large):
    assert words(large, "We asked the Walburgas. We asked the Walburgas. We asked the Wa‸")[0] == "Walburgas"


@pytest.mark.parametrize(
    ("language", "text", "read"),
    [
        ("markdown", "# A title\r\n\r\nRun `make` **now**, and ", "# A title\n\nRun `make` **now**, and "),
        ("plaintext", "Best,\nAnn\n\n", "Best,\nAnn\n\n"),
        ("gitcommit", "Fix\n\n" + "word " * 12 + "end\n", "Fix\n\n" + "word " * 12 + "end "),
        ("python", "x = 1\n# " + "word " * 12 + "end\n# and ", "x = 1\n# " + "word " * 12 + "end and "),
        ("markdown", "<|end|> is text, and so,", "<|end|> is text, and so, "),
    ],
)
def test_it_reads_the_real_text_with_hard_wraps_undone(large, language, text, read):
    assert read_by(large, text, language) == read


@pytest.mark.parametrize(
    "text",
    [
        "The wifi password is {}.",
        "Password:\n\n`{}`",
        "| Site | Password |\n|---|---|\n| bank | `{}` |",
        "```\nexport DB_PASSWORD={}\n```",
        "---\npassword: {}\n---",
        "```\n-----BEGIN PRIVATE KEY-----\n{}\n-----END PRIVATE KEY-----\n```",
        "Use `Hx7Qp2Lm9Zt4Wv8R{}` here.",
        "See https://ann:{}@example.org/ for more.",
    ],
)
def test_it_reads_no_secret(large, text):
    read = read_by(large, text.format("snorklewhistle") + "\n\nWe asked ")
    assert read.endswith("We asked ")
    assert "snorkle" not in read


def test_a_short_document_is_led_in_by_its_own_place_alone(large_model, tmp_path):
    predictor = Predictor(large_model, "cpu")
    (tmp_path / "home").mkdir(exist_ok=True)
    filler = "Nothing much happened that day. " * 60
    (tmp_path / "home/a.md").write_text(f"{filler}We asked Aldwyth about the ferry. {filler}")
    predictor.desk.set_workspace([tmp_path / "home"])
    assert "We asked Aldwyth about the ferry." in read_by(predictor, "The ferry ", path=tmp_path / "home/new.md")
    assert read_by(predictor, "The ferry ", path=tmp_path / "work/new.md") == "The ferry "
    assert not is_offered(predictor, "Aldwyth", tmp_path / "work/new.md")


@pytest.fixture
def served(large_model, monkeypatch):
    """As in the server, with a list of what the model reads and a switch that holds it up."""
    monkeypatch.setattr(large_source, "PATIENCE_SECONDS", 30)
    warnings = []
    predictor = Predictor(large_model, "cpu", background=True, warn=warnings.append)
    until_ready(predictor)
    runner = predictor.tracker.large.reader.runner
    read, predictor.calls, predictor.going, predictor.warnings = runner.read, [], threading.Event(), warnings
    predictor.going.set()
    runner.read = lambda ids, state: predictor.going.wait() and (predictor.calls.append(len(ids)) or read(ids, state))
    yield predictor
    predictor.going.set()
    predictor.stop()


def test_the_lstm_answers_while_it_is_late(served, monkeypatch):
    monkeypatch.setattr(large_source, "PATIENCE_SECONDS", 0.01)
    served.going.clear()
    assert served.suggest("We asked the wa")[0].shares["large model"] == 0
    served.going.set()
    until_ready(served)
    assert served.suggest("We asked the wa")[0].shares["large model"] > 0


def test_no_key_waits_after_a_jump(served):
    served.going.clear()
    assert served.suggest("It rained all day long. " * 200 + "Please let me ")[0].shares["large model"] == 0


def test_it_works_ahead_in_a_pause_and_then_goes_idle(served):
    assert served.suggest("We asked the walr")[0].word == "walrus"
    reader = served.tracker.large.reader
    while reader._ahead:
        time.sleep(0.01)
    served.going.clear()  # from here on, only what was worked out ahead can answer
    calls = len(served.calls)
    assert served.suggest("We asked the walrus ")[0].shares["large model"] > 0
    assert len(served.calls) == calls


@pytest.mark.parametrize(("error", "goes_on"), [(GpuFailed("out of memory"), True), (RuntimeError("broken"), False)])
def test_a_failure_is_reported_once(served, error, goes_on):
    def fail(*_):
        raise error

    served.tracker.large.reader.runner.read = fail
    assert served.suggest("Please let me ")[0].word == "know"
    while not served.warnings:
        time.sleep(0.01)
    time.sleep(0.1)
    until_ready(served)
    assert (bool(served.status.large), len(served.warnings)) == (goes_on, 1)


def test_one_that_was_never_added_leaves_the_lstm_in_use():
    with pytest.raises(OnwordError, match="onword model add smollm2-135m"):
        Predictor("smollm2-135m")
    with Wire(options={"model": "smollm2-135m"}) as server:
        status = server.ready()
        assert (status["lstm"], status["large"]) == (True, None)
        assert ["onword model add" in message for message in server.shown] == [True]


def test_eval_has_a_row_for_it(large_model, tmp_path):
    (tmp_path / "a.md").write_text("We asked the walrus about it. She rode home.")
    rows = json.loads(onword("eval", tmp_path / "a.md", "--model", large_model, "--json"))
    assert rows["+ larger model"]["saved@1"] > rows["+ similar states"]["saved@1"]
