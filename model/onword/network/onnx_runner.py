"""Runs a network on the CPU, with ONNX Runtime."""

import os
from pathlib import Path
from typing import Any

import numpy as np

from onword.background import release_freed_memory
from onword.models.vocabulary import Floats, Ids
from onword.network import weights
from onword.network.attention_cache import CAPACITY, Cache, Position, rotations
from onword.network.definition import Definition
from onword.network.onnx_builder import Builder
from onword.network.onnx_graph import in_place

MAX_THREADS = 4  # a step is bound by reading the weights, which more cores hardly speed up


class OnnxRunner:
    device = "cpu"

    def __init__(self, definition: Definition, path: Path, threads: int | None = None) -> None:
        self.definition = definition
        # An LSTM's step is too small to share out.
        threads = threads or (min(os.cpu_count() or 1, MAX_THREADS) if definition.attention else 1)
        self._embeddings = weights.Rows(path, "embedding.weight")
        # Each graph gets a view of its own, which it changes, and which is freed once the runtime has its copy.
        builder = Builder(definition, weights.mapped(path))
        self._body = builder.body().open(threads)
        self._inputs, self._outputs = builder.state_shapes, builder.outputs
        del builder
        release_freed_memory()
        self._head = Builder(definition, weights.mapped(path)).head().open(threads)
        release_freed_memory()

    def read(self, ids: Ids, state: Any) -> tuple[Floats, Any]:
        embedded = self._embeddings.read(ids)
        vectors = np.empty((len(ids), self.definition.output_width), np.float32)
        if self.definition.attention:
            return vectors, self._attend(embedded, state or self._new_cache(), vectors)
        state = state or {name: np.zeros(shape, np.float32) for name, shape in self._inputs.items()}
        for n, row in enumerate(embedded):
            vectors[n], *after = self._body.run(self._outputs, {"x": row[None], **state})
            state = dict(zip(state, after, strict=True))
        return vectors, state

    def probabilities(self, vector: Floats) -> Floats:
        result: Floats = self._head.run(None, {"x": vector[None]})[0][0]
        return result

    def _new_cache(self) -> tuple[Position, Any]:
        """The runtime writes new keys and values straight into the arrays that it reads the old ones from."""
        blocks, binding = self.definition.attention, self._body.io_binding()
        arrays = np.zeros((len(blocks), 2, 1, blocks[0].groups, CAPACITY, blocks[0].head_size), np.float32)
        for before, after, array in zip(
            self._inputs, self._outputs[1:], arrays.reshape(-1, *arrays.shape[2:]), strict=True
        ):
            binding.bind_ortvalue_input(before, value := in_place(array))
            binding.bind_ortvalue_output(after, value)
        return Position(Cache(arrays, rotations(blocks[0])), 0), binding

    def _attend(self, embedded: Floats, state: tuple[Position, Any], vectors: Floats) -> tuple[Position, Any]:
        (cache, length), binding = state
        end = cache.make_room(length, len(embedded)) + len(embedded)
        inputs = {"x": embedded[None], "last": np.array([end - 1], np.int32), "total": np.array([end], np.int32)}
        for name, array in inputs.items():
            binding.bind_cpu_input(name, array)
        binding.bind_ortvalue_output(self._outputs[0], in_place(vectors[None]))
        self._body.run_with_iobinding(binding)
        return Position(cache, length + len(embedded)), binding
