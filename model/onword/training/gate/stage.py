"""Fits the gate on documents that neither the network nor the n-gram saw."""

import math
from collections.abc import Iterator
from copy import deepcopy
from itertools import islice, pairwise
from random import Random
from typing import Any

import numpy as np
import torch
from torch import Tensor, nn
from tqdm import tqdm

from onword.documents.lexicon import Lexicon
from onword.mixing import features as feature_table
from onword.mixing import sources
from onword.mixing.mixer import Mixer
from onword.models.gate import FILE, LAYERS, MAX_LOG_TRUST, Gate
from onword.models.manifest import NETWORK_FILE
from onword.models.model import Model
from onword.network.definition import define_lstm
from onword.network.onnx_runner import OnnxRunner
from onword.training.data.corpus import Corpus
from onword.training.gate.examples import Example, Typist, sittings
from onword.training.recipes import Recipe

HIDDEN = 96
EPOCHS = 8
BATCH = 256


def run(model: Model, recipe: Recipe) -> dict[str, Any]:
    """Leave the gate beside the rest of the model, in its work folder."""
    if (base := Corpus.load(model.folder).much_larger_base(recipe.base)) and base.gate:
        base.gate.save(model.folder / FILE)  # it was fitted on far more text than can be held out here
        return base.manifest.gate or {}
    arrays = collect(model, recipe.gate.gate_examples)
    features, parts, right = map(torch.from_numpy, arrays)
    gate, before, after = fit(features, parts, right)
    names = gate.save(model.folder / FILE)
    tqdm.write(f"gate: loss per key {before:.3f} with fixed weights, {after:.3f} with the gate")
    return {"examples": len(arrays[0]), "loss_before": before, "loss": after, **names}


def collect(model: Model, most: int) -> list[np.ndarray]:
    """The columns of at most `most` examples."""
    lexicon = Lexicon(model.vocabulary)
    shape = model.manifest.shape
    runner = OnnxRunner(define_lstm(shape), model.folder / NETWORK_FILE) if shape else None
    typist = Typist(Mixer(model), lexicon, runner, Random(0))

    def examples() -> Iterator[Example]:
        for sitting in sittings(Corpus.load(model.folder), lexicon):
            yield from typist.sitting(*sitting)

    return columns_of(examples(), most)


def columns_of(examples: Iterator[Example], most: int) -> list[np.ndarray]:
    columns: list[np.ndarray] = []
    count = 0
    for count, example in enumerate(tqdm(islice(examples, most), "gate", most, unit=" keys", mininterval=1), 1):
        columns = columns or [np.zeros((most, *part.shape), part.dtype) for part in example]
        for column, part in zip(columns, example, strict=True):
            column[count - 1] = part
    return [column[:count] for column in columns]


def fit(features: Tensor, parts: Tensor, right: Tensor, start: Gate | None = None) -> tuple[Gate, float, float]:
    """The gate, and the loss before and after on examples kept aside. It starts as the rough mixture, or `start`."""
    torch.manual_seed(0)
    sizes = [features.shape[2], *[HIDDEN] * (LAYERS - 1), parts.shape[2]]
    layers = nn.ModuleList(nn.Linear(*pair) for pair in pairwise(sizes))
    for parameter in layers[-1].parameters():
        nn.init.zeros_(parameter)

    some = slice(None, None, len(features) // 5000 + 1)
    sample = features[some][parts[some].sum(2) > 0].float()  # without the padding
    mean, spread = sample.mean(0), sample.std(0, correction=0) + 0.05
    if start:
        given = start.arranged(feature_table.NAMES, sources.NAMES).weights
        weights = {name: torch.from_numpy(array) for name, array in given.items()}
        first = {"0.weight": weights["0.weight"] * spread, "0.bias": weights["0.bias"] + weights["0.weight"] @ mean}
        layers.load_state_dict(weights | first)

    def loss(rows: Tensor) -> Tensor:
        x = (features[rows].float() - mean) / spread
        for n, layer in enumerate(layers):
            x = layer(x.relu() if n else x)
        scores = (x.clamp(-MAX_LOG_TRUST, MAX_LOG_TRUST).exp() * parts[rows]).sum(2)
        return -((scores * right[rows]).sum(1) / scores.sum(1) + 1e-9).log().mean()

    # Set aside in stretches, as neighbouring keys are much alike.
    aside = torch.arange(len(right)) // min(500, len(right) // 10 + 1) % 10 == 0
    kept_aside, learning = aside.nonzero()[:, 0], (~aside).nonzero()[:, 0]

    @torch.no_grad()
    def measure() -> float:
        return float(sum(loss(rows) * len(rows) for rows in kept_aside.split(2048))) / len(kept_aside)

    epochs = EPOCHS // 2 if start else EPOCHS
    optimizer = torch.optim.AdamW(layers.parameters(), weight_decay=0.05)
    schedule = torch.optim.lr_scheduler.OneCycleLR(optimizer, 4e-3, epochs * math.ceil(len(learning) / BATCH) + 1)
    before = lowest = measure()
    best = deepcopy(layers.state_dict())
    for _ in range(epochs):
        for rows in learning[torch.randperm(len(learning))].split(BATCH):
            optimizer.zero_grad()
            loss(rows).backward()
            nn.utils.clip_grad_norm_(layers.parameters(), 1.0)
            optimizer.step()
            schedule.step()
        if (now := measure()) < lowest:
            lowest, best = now, deepcopy(layers.state_dict())
    best["0.weight"] /= spread  # the first layer takes the scaling over
    best["0.bias"] -= best["0.weight"] @ mean
    return (
        Gate({name: tensor.numpy() for name, tensor in best.items()}, feature_table.NAMES, sources.NAMES),
        before,
        lowest,
    )
