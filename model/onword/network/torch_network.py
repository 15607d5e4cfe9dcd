"""Builds a network's definition in torch, for training and for GPUs."""

from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import Self

import torch
from torch import Tensor, nn

from onword.network import weights
from onword.network.definition import Block, Definition, Dropout, Linear, Lstm, Norm, Relu, Residual, Window

State = list[tuple[Tensor, ...]]  # an entry for each block that remembers, in their order
EMBEDDING_STD = 0.06


class Network(nn.Module):
    def __init__(self, definition: Definition) -> None:
        super().__init__()
        self.definition = definition
        self.embedding = nn.Embedding(definition.words, definition.width)
        self._add_modules(definition.blocks)
        if not definition.tied:
            self.output = nn.Linear(definition.output_width, definition.words, bias=False)
            nn.init.normal_(self.output.weight, std=EMBEDDING_STD)
        self.bias = nn.Parameter(torch.zeros(definition.words))
        self.dropout = nn.Dropout(0.0)
        nn.init.normal_(self.embedding.weight, std=EMBEDDING_STD)

    def forward(self, embedded: Tensor, state: State | None = None) -> tuple[Tensor, State]:
        """From embeddings [time, batch, width] to the vectors that score the next token."""
        after: State = []
        return self._run(self.definition.blocks, embedded, iter(state or ()), after), after

    def logits(self, vectors: Tensor) -> Tensor:
        return nn.functional.linear(vectors, self.get_parameter(self.definition.output_matrix), self.bias)

    def save(self, path: Path) -> None:
        weights.write(weights.quantised({name: t.cpu().numpy() for name, t in self.state_dict().items()}), path)

    @classmethod
    def load(cls, definition: Definition, path: Path) -> Self:
        network, stored = cls(definition), weights.mapped(path)
        network.load_state_dict(
            {name: torch.from_numpy(weights.in_floats(stored, name)) for name in network.state_dict()}
        )
        return network

    def _add_modules(self, blocks: Iterable[Block]) -> None:
        for block in blocks:
            match block:
                case Norm(name, width):
                    self._add(name, nn.LayerNorm(width))
                case Linear(name, inputs, outputs):
                    self._add(name, nn.Linear(inputs, outputs))
                case Lstm(name, inputs, hidden):
                    self._add(name, lstm := nn.LSTM(inputs, hidden))
                    lstm.get_parameter("bias_hh_l0").data[hidden : 2 * hidden] = 1  # start by remembering
                case Residual() | Window():
                    self._add_modules(block.blocks)

    def _add(self, name: str, module: nn.Module) -> None:
        parent: nn.Module = self
        *path, last = name.split(".")
        for part in path:
            if not hasattr(parent, part):
                parent.add_module(part, nn.Module())
            parent = parent.get_submodule(part)
        parent.add_module(last, module)

    def _run(self, blocks: Iterable[Block], x: Tensor, before: Iterator[tuple[Tensor, ...]], after: State) -> Tensor:
        for block in blocks:
            match block:
                case Norm(name) | Linear(name):
                    x = self.get_submodule(name)(x)
                case Lstm(name):
                    x, state = self.get_submodule(name)(x, next(before, None))
                    after.append(state)
                case Relu():
                    x = x.relu()
                case Dropout():
                    x = self.dropout(x)
                case Residual(inner):
                    x = x + self._run(inner, x, before, after)
                case Window(size, inner):
                    (earlier,) = next(before, (x.new_zeros(size - 1, *x.shape[1:]),))
                    joined = torch.cat([earlier, x])
                    windows = joined.unfold(0, size, 1).permute(3, 0, 1, 2).flatten(1, 2)
                    x = self._run(inner, windows, iter(()), [])[-1].unflatten(0, x.shape[:2])
                    after.append((joined[1 - size :],))
        return x
