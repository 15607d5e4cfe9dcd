import numpy as np
import pytest
import torch

from onword import Predictor
from onword.manifest import Shape
from onword.network import Network
from onword.sources import lstm
from onword.sources.lstm import Runner
from onword.sources.reader import Reader
from onword.training.objective import Objective

TEXT = "If you have any questions, please let me "


@pytest.mark.parametrize("shape", [Shape(203, 48, 70, 2), Shape(203, 50, 100, 2, dense=100, window=5)])
def test_int8_steps_agree_with_the_float_network(tmp_path, shape):
    torch.manual_seed(0)
    network = Network(shape).eval()
    network.embedding.weight.data *= 5  # or every word would be about as likely, and any answer would pass
    network.save(tmp_path)
    ids = torch.randint(shape.words, (30,))
    expected = network.logits(network(network.embedding(ids[:, None]))[0])[-1, 0].softmax(0).detach().numpy()
    runner = Runner(tmp_path, shape, "cpu", print)
    _, state = runner.read(ids[:28].int().numpy(), None)
    for word in ids[28:].int().split(1):
        vectors, state = runner.read(word.numpy(), state)
    assert np.abs(runner.probabilities(vectors[-1]) - expected).sum() < 0.04


def test_the_sampled_softmax_learns_the_full_distribution():
    torch.manual_seed(0)
    true = 1 / torch.arange(1, 201.0)
    true /= true.sum()
    network = Network(Shape(200, 4, 4, 1))
    objective, optimizer = Objective(network, true, sample=40), torch.optim.Adam([network.bias], 0.03)
    network.embedding.weight.data.zero_()
    for _ in range(400):
        targets = torch.multinomial(true, 1024, replacement=True).view(4, -1)
        optimizer.zero_grad()
        objective(targets, targets, None)[0].backward()
        optimizer.step()
    assert network.bias.softmax(0)[50:].sum().item() == pytest.approx(true[50:].sum().item(), rel=0.15)


@pytest.mark.parametrize("device", ["cuda", "mps"])
def test_a_gpu_agrees_with_the_cpu(predictor, device):
    if not getattr(torch, device).is_available():
        pytest.skip(f"needs a GPU ({device})")
    on_gpu = Predictor(device=device)
    assert on_gpu.status.device == device
    assert on_gpu.suggest(TEXT)[0].probability == pytest.approx(predictor.suggest(TEXT)[0].probability, abs=0.03)


@pytest.mark.skipif(torch.cuda.is_available(), reason="needs a machine without CUDA")
def test_a_missing_gpu_is_reported_once():
    warnings = []
    predictor = Predictor(device="cuda", warn=warnings.append)
    assert predictor.suggest(TEXT)[0].word == "know"
    assert (predictor.status, len(warnings)) == ((True, True, "cpu"), 1)


def test_a_device_that_fails_while_running_gives_way_to_the_cpu(monkeypatch):
    # torch's meta device holds weights and computes shapes, but raises when asked for a result.
    monkeypatch.setattr(lstm, "choose_device", lambda _: torch.device("meta"))
    warnings = []
    predictor = Predictor(warn=warnings.append)
    assert predictor.suggest(TEXT)[0].word == "know"
    assert (predictor.status, len(warnings)) == ((True, True, "cpu"), 1)


@pytest.mark.parametrize("period", [1, 7, 50, 5000])
def test_a_reader_catches_up_with_a_cursor_that_moves_on(predictor, period):
    text = np.resize(np.random.default_rng(0).integers(30, 5000, period, np.int32), 3000)
    reader = Reader(predictor.forecaster.runner, predictor.lexicon)
    end = next(end for end in range(2000, 2400, 2) if reader.catch_up(text[:end]))
    assert reader.follow(text[: end + 3])
    assert reader.follow(text[40 : end + 5]), "the start of the context may move too"
