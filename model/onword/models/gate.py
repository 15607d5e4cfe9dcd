"""The gate: a small network that says, for each candidate word, how far to trust each source."""

from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Any, Self

import numpy as np
from safetensors.numpy import load_file, save

from onword.models.vocabulary import Floats

FILE, LARGE_FILE = "gate.safetensors", "large-gate.safetensors"
LAYERS = 3
MAX_LOG_TRUST = 12.0


class Gate:
    """Its inputs are named by `features`, and its outputs by `sources`."""

    def __init__(self, weights: dict[str, Floats], features: Sequence[str], sources: Sequence[str]) -> None:
        self.weights, self.features, self.sources = weights, list(features), list(sources)
        self._layers = [(weights[f"{n}.weight"].T.copy(), weights[f"{n}.bias"]) for n in range(LAYERS)]
        if (len(self._layers[0][0]), len(self._layers[-1][1])) != (len(features), len(sources)):
            raise ValueError("the gate's sizes do not match its names")

    def trust(self, features: Floats) -> Floats:
        """From [candidates, features] to a factor for each of [candidates, sources]."""
        x = features
        for weight, bias in self._layers[:-1]:
            x = np.maximum(x @ weight + bias, 0)
        weight, bias = self._layers[-1]
        factors: Floats = np.exp(np.minimum(np.maximum(x @ weight + bias, -MAX_LOG_TRUST), MAX_LOG_TRUST))
        return factors

    def arranged(self, features: Sequence[str], sources: Sequence[str]) -> "Gate":
        """The same gate for inputs and outputs in another order. Those that it was not fitted on have no effect."""

        def moved(array: Floats, old: list[str], new: Sequence[str]) -> Floats:
            result = np.zeros((len(new), *array.shape[1:]), np.float32)
            result[[new.index(name) for name in old]] = array
            return result

        weights = self.weights | {"0.weight": moved(self.weights["0.weight"].T, self.features, features).T}
        for name in (f"{LAYERS - 1}.weight", f"{LAYERS - 1}.bias"):
            weights[name] = moved(weights[name], self.sources, sources)
        return Gate(weights, features, sources)

    def save(self, path: Path) -> dict[str, Any]:
        """Returns the names, for the manifest to record."""
        path.write_bytes(save(self.weights))
        return {"features": self.features, "sources": self.sources}

    @classmethod
    def load(cls, path: Path, record: Mapping[str, Any]) -> Self:
        return cls(load_file(path), record["features"], record["sources"])
