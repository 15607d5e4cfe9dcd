"""The network reads only what is new."""

import numpy as np
import pytest

from onword import Predictor
from onword.sources.network_reader import NetworkReader


@pytest.mark.parametrize("period", [1, 7, 50, 5000])
def test_a_reader_catches_up_with_a_cursor_that_moves_on(predictor, period):
    runner = predictor.tracker.runner
    text = np.resize(np.random.default_rng(0).integers(30, runner.definition.words, period, np.int32), 3000)
    reader = NetworkReader(runner, predictor.lexicon)
    end = next(end for end in range(2000, 2400, 2) if reader.catch_up(text[:end]))
    assert reader.follow(text[: end + 3])
    assert reader.follow(text[40 : end + 5]), "the start of the context may move too"
    expected = runner.probabilities(runner.read(text[end - 400 : end + 5], None)[0][-1])
    assert np.abs(reader.reading().probabilities - expected).sum() < 0.05


def test_switching_documents_replays_nothing(model, monkeypatch):
    predictor = Predictor(model, "cpu")
    documents = [predictor.desk.open(text * 30) for text in ("We meet tomorrow. ", "It is very important to us. ")]
    for document in documents:
        predictor.suggest(document)
    read, lengths = predictor.tracker.runner.read, []
    monkeypatch.setattr(
        predictor.tracker.runner, "read", lambda ids, state: lengths.append(len(ids)) or read(ids, state)
    )
    for document in documents:
        predictor.desk.edit(document, len(document.buffer), len(document.buffer), "Thank ")
        assert predictor.suggest(document)[0].word == "you"
    assert lengths == [1, 1]
