"""A converted transformer gives the probabilities of the published one, in both runtimes."""

import numpy as np
import pytest
import torch
from safetensors.torch import load_file

from onword.models.large import NETWORK_FILE, LargeModel
from onword.network.attention_cache import CAPACITY
from onword.network.definition import define_transformer
from onword.network.onnx_runner import OnnxRunner
from onword.network.pieces import Pieces
from onword.network.torch_runner import TorchRunner
from tiny_transformer import SENTENCES, reference_scores


@pytest.fixture
def runners(large_model):
    definition, path = define_transformer(LargeModel.load(large_model).shape), large_model / NETWORK_FILE
    return OnnxRunner(definition, path, 1), TorchRunner(definition, path, "cpu")


def test_both_runtimes_agree_with_the_published_weights(runners, large_model, published_model):
    ids = np.array([0, *Pieces(LargeModel.load(large_model)).encode("".join(SENTENCES))], np.int32)
    expected = (
        reference_scores(load_file(published_model / "model.safetensors"), torch.from_numpy(ids)).softmax(1).numpy()
    )
    assert expected.max(1).mean() > 0.8, "it has learned the text"
    for runner in runners:
        vectors, state = runner.read(ids[:20], None)
        runner.read(ids[3:9], state)  # a state can be gone back to
        for part in (ids[20:21], ids[21:]):
            more, state = runner.read(part, state)
            vectors = np.concatenate([vectors, more])
        assert np.abs(np.array(list(map(runner.probabilities, vectors))) - expected).sum(1).mean() < 0.02


def test_a_full_cache_slides_as_if_the_rest_had_been_read_there(runners):
    """The first layer's keys and values depend on their own token and position alone."""
    ids = np.random.default_rng(0).integers(1, 300, CAPACITY + 64, np.int32)
    for runner in runners:
        first_layers = []
        for text in (ids, np.concatenate([ids[:4], ids[196:]])):
            state = None
            for at in range(0, len(text), 64):
                state = runner.read(text[at : at + 64], state)[1]
            position = state[0] if isinstance(runner, OnnxRunner) else state
            first_layers.append(np.asarray(position.cache.arrays[0][..., : len(ids) - 192, :]))
        assert np.abs(first_layers[0]).mean() > 0.1
        assert first_layers[0] == pytest.approx(first_layers[1], abs=0.01)
