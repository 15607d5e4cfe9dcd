"""Runs a network on the CPU, with ONNX Runtime."""

from pathlib import Path
from typing import Any

import numpy as np

from onword.models.vocabulary import Floats, Ids
from onword.network import weights
from onword.network.definition import Definition
from onword.network.onnx_builder import Builder


class OnnxRunner:
    device = "cpu"

    def __init__(self, definition: Definition, path: Path) -> None:
        self.definition = definition
        self._stored = weights.mapped(path)
        # Each graph gets a view of its own, which it changes, and which is freed once the runtime has its copy.
        builder = Builder(definition, weights.mapped(path))
        self._body = builder.body().open()
        self._start = {name: np.zeros(shape, np.float32) for name, shape in builder.state_shapes.items()}
        del builder
        self._head = Builder(definition, weights.mapped(path)).head().open()

    def read(self, ids: Ids, state: Any) -> tuple[Floats, Any]:
        state = state or self._start
        vectors = np.empty((len(ids), self.definition.output_width), np.float32)
        for n, embedded in enumerate(weights.in_floats(self._stored, "embedding.weight", ids)):
            vectors[n], *after = self._body.run(None, {"x": embedded[None], **state})
            state = dict(zip(state, after, strict=True))
        return vectors, state

    def probabilities(self, vector: Floats) -> Floats:
        result: Floats = self._head.run(None, {"x": vector[None]})[0][0]
        return result
