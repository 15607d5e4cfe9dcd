"""A gate finds its inputs and outputs by name."""

import json
import shutil

import numpy as np
import pytest

from onword import OnwordError, Predictor
from onword.mixing import features, sources
from onword.models.gate import Gate


def test_names_are_unique():
    assert len({*features.NAMES, *sources.NAMES}) == len(features.NAMES) + len(sources.NAMES)


def test_a_gate_gives_the_same_answer_among_more_and_reordered_inputs():
    random = np.random.default_rng(0)
    sizes = {"0.weight": (8, 3), "0.bias": 8, "1.weight": (8, 8), "1.bias": 8, "2.weight": (2, 8), "2.bias": 2}
    gate = Gate({name: random.normal(size=size).astype(np.float32) / 2 for name, size in sizes.items()}, "abc", "xy")
    ((x, y),) = gate.trust(np.array([[1, 2, 3]], np.float32))
    assert x != y
    assert gate.arranged("cdab", "yzx").trust(np.array([[3, 9, 1, 2]], np.float32))[0] == pytest.approx([y, 1, x])


def test_a_gate_with_an_unknown_input_is_refused(model, tmp_path):
    folder = shutil.copytree(model, tmp_path / "model")
    described = json.loads((folder / "model.json").read_text())
    described["gate"]["features"][0] = "phase of the moon"
    (folder / "model.json").write_text(json.dumps(described))
    with pytest.raises(OnwordError, match="phase of the moon"):
        Predictor(folder)
