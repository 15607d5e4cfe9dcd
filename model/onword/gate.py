"""The gate: a small network that says, for each candidate word, how far to trust each source."""

from pathlib import Path
from typing import Self

import numpy as np
from safetensors.numpy import load_file, save

from onword.vocabulary import Floats

FILE = "gate.safetensors"
LAYERS = 3
MAX_LOG_TRUST = 12.0


class Gate:
    def __init__(self, weights: dict[str, Floats]) -> None:
        self._weights = weights
        self._layers = [(weights[f"{n}.weight"].T.copy(), weights[f"{n}.bias"]) for n in range(LAYERS)]

    def trust(self, features: Floats) -> Floats:
        """From [candidates, features] to a factor for each of [candidates, sources]."""
        x = features
        for weight, bias in self._layers[:-1]:
            x = np.maximum(x @ weight + bias, 0)
        weight, bias = self._layers[-1]
        factors: Floats = np.exp((x @ weight + bias).clip(-MAX_LOG_TRUST, MAX_LOG_TRUST))
        return factors

    def save(self, folder: Path) -> None:
        (folder / FILE).write_bytes(save(self._weights))

    @classmethod
    def load(cls, folder: Path) -> Self:
        return cls(load_file(folder / FILE))
