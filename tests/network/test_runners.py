"""Both runtimes build the same network from its one definition."""

import os
import subprocess
import sys

import numpy as np
import onnx
import pytest
import torch

from onword import Predictor
from onword.models.manifest import Shape
from onword.network import devices, weights
from onword.network.definition import define_lstm
from onword.network.onnx_builder import Builder
from onword.network.onnx_runner import OnnxRunner
from onword.network.torch_network import Network
from onword.network.torch_runner import TorchRunner
from support import Wire, onword

TEXT = "If you have any questions, please let me "
SHAPES = [Shape(203, 48, 70, 2), Shape(203, 64, 128, 1), Shape(203, 50, 100, 2, dense=100, window=5)]


def saved_network(shape, folder):
    torch.manual_seed(0)
    network = Network(define_lstm(shape)).eval()
    for name, parameter in network.named_parameters():
        parameter.data *= (
            1 if "norm" in name else 3 if shape.tied else 4
        )  # or every word would be about as likely, and any answer pass
    network.save(folder / "network")
    return network, folder / "network"


@pytest.mark.parametrize("shape", SHAPES)
def test_the_runtimes_give_the_same_probabilities(tmp_path, shape):
    network, path = saved_network(shape, tmp_path)
    ids = torch.randint(shape.words, (30,))
    trained = network.logits(network(network.embedding(ids[:, None]))[0])[:, 0].softmax(1).detach().numpy()
    assert np.abs(trained[-1] - trained[-2]).sum() > 0.2, "the answer depends on the text"
    answers = []
    for runner in (OnnxRunner(network.definition, path), TorchRunner(network.definition, path, "cpu")):
        _, state = runner.read(ids[:28].int().numpy(), None)
        runner.read(ids[:3].int().numpy(), state)  # a state can be gone back to
        for word in ids[28:].int().split(1):
            vectors, state = runner.read(word.numpy(), state)
        answers.append(runner.probabilities(vectors[-1]))
    assert np.abs(answers[0] - answers[1]).sum() < 0.04
    assert np.abs(answers[0] - trained[-1]).sum() < 0.06


@pytest.mark.parametrize("shape", SHAPES)
def test_the_graphs_are_valid_onnx(tmp_path, shape):
    network, path = saved_network(shape, tmp_path)
    stored = path.read_bytes()
    builder = Builder(network.definition, weights.mapped(path))
    for graph in (builder.body(), builder.head()):
        model = onnx.load_from_string(graph.serialised())
        assert len(model.SerializeToString()) == len(graph.serialised())
        model.DiscardUnknownFields()
        assert len(model.SerializeToString()) == len(graph.serialised()), "every field is one of onnx.proto's"
        for node in (node for node in model.graph.node if not node.domain):
            onnx.checker.check_node(node)
    assert path.read_bytes() == stored


@pytest.mark.parametrize("device", ["cuda", "mps"])
def test_a_gpu_agrees_with_the_cpu(predictor, model, device):
    if not getattr(torch, device).is_available():
        pytest.skip(f"needs a GPU ({device})")
    on_gpu = Predictor(model, device)
    assert on_gpu.status.device == device
    assert on_gpu.suggest(TEXT)[0].probability == pytest.approx(predictor.suggest(TEXT)[0].probability, abs=0.03)


@pytest.mark.skipif(torch.cuda.is_available(), reason="needs a machine without CUDA")
def test_a_missing_gpu_is_reported_once(model):
    warnings = []
    predictor = Predictor(model, "cuda", warn=warnings.append)
    assert predictor.suggest(TEXT)[0].word == "know"
    assert (predictor.status, len(warnings)) == ((True, True, "cpu", None), 1)


def test_auto_takes_cuda_and_never_mps(monkeypatch):
    monkeypatch.setattr(torch.mps, "is_available", lambda: True)
    for card, usable, chosen in ((False, False, None), (True, False, None), (True, True, "cuda")):
        monkeypatch.setattr(devices, "has_card", lambda card=card: card)
        monkeypatch.setattr(torch.cuda, "is_available", lambda usable=usable: usable)
        assert devices.gpu_for("auto") == chosen
    assert devices.gpu_for("mps") == "mps"


@pytest.mark.parametrize("from_the_start", [True, False])
def test_a_device_that_fails_gives_way_to_the_cpu(monkeypatch, model, from_the_start):
    # torch's meta device holds weights and computes shapes, but raises when asked for a result.
    stand_in = "meta" if from_the_start else "cpu"
    monkeypatch.setattr(devices, "gpu_for", lambda setting: stand_in if setting == "auto" else None)
    warnings = []
    predictor = Predictor(model, warn=warnings.append)
    if not from_the_start:
        assert predictor.suggest("Thank ")[0].word == "you"
        predictor.tracker.runner.device = "meta"
    assert predictor.suggest(TEXT)[0].word == "know"
    assert (type(predictor.tracker.runner), len(warnings)) == (OnnxRunner, 1)


def test_with_a_card_and_no_torch_info_says_what_to_install(model):
    script = (
        "import sys; sys.modules['torch'] = None\n"
        "from onword.network import devices; devices.has_card = lambda: True\n"
        "from onword_server.cli import main; main()"
    )
    command = [sys.executable, "-c", script, "info", "--model", model]
    assert ".[gpu]" in subprocess.run(command, capture_output=True, text=True, check=True).stdout
    assert ".[gpu]" not in onword("info", "--model", model, "--device", "cpu")


def test_the_cpu_needs_no_torch(tmp_path):
    (tmp_path / "torch.py").write_text("raise SystemExit('torch was imported')")
    with Wire(options={"device": "cpu"}, env={"PYTHONPATH": str(tmp_path)}) as server:
        assert server.ready()["lstm"]


@pytest.mark.skipif(sys.platform != "linux", reason="looks in Linux's folders")
def test_the_runtime_keeps_no_device_id_and_opens_no_socket(tmp_path, monkeypatch):
    for name in ("ORT_DISABLE_TELEMETRY", "XDG_CACHE_HOME", "CI"):
        monkeypatch.delenv(name, raising=False)
    with Wire(options={"device": "cpu"}, env={"HOME": str(tmp_path)}) as server:
        assert server.ready()["lstm"]
        files = [os.readlink(entry.path) for entry in os.scandir(f"/proc/{server.process.pid}/fd")]  # noqa: PTH115
    assert [name for name in files if name.startswith("socket:")] == []
    assert list(tmp_path.iterdir()) == []
