"""Builds a network's definition in torch, for training and for GPUs."""

from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import Self

import torch
from torch import Tensor, nn

from onword.network import weights
from onword.network.attention_cache import CAPACITY, Cache, Position, rotations
from onword.network.definition import (
    Attention,
    Block,
    Definition,
    Dropout,
    GatedFeed,
    Linear,
    Lstm,
    Norm,
    Relu,
    Residual,
    RmsNorm,
    Window,
)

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
        self.bias = nn.Parameter(torch.zeros(definition.words)) if definition.biased else None
        self.dropout = nn.Dropout(0.0)
        nn.init.normal_(self.embedding.weight, std=EMBEDDING_STD)

    def forward(self, embedded: Tensor, state: State | None = None) -> tuple[Tensor, State]:
        """From embeddings [time, batch, width] to the vectors that score the next token."""
        after: State = []
        return self._run(self.definition.blocks, embedded, iter(state or ()), after), after

    def attend(self, embedded: Tensor, state: Position | None) -> tuple[Tensor, Position]:
        """`forward` for a network with attention, and a batch of one."""
        blocks = self.definition.attention
        cos, sin = (embedded.new_tensor(part) for part in rotations(blocks[0])) if state is None else state.cache.turns
        shape = (len(blocks), 2, 1, blocks[0].groups, CAPACITY, blocks[0].head_size)
        cache, length = state or (Cache(embedded.new_zeros(shape), (cos, sin)), 0)
        end = (at := cache.make_room(length, len(embedded))) + len(embedded)
        layers = ((*layer[:, 0, :, :end], cos[at:end], sin[at:end]) for layer in cache.arrays)
        return self._run(self.definition.blocks, embedded, layers, []), Position(cache, length + len(embedded))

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
                case RmsNorm(name, width, epsilon):
                    self._add(name, nn.RMSNorm(width, epsilon))
                case Attention(name, width, heads, groups, size):
                    self._add(f"{name}.split", nn.Linear(width, (heads + 2 * groups) * size, bias=False))
                    self._add(f"{name}.merge", nn.Linear(heads * size, width, bias=False))
                case GatedFeed(name, width, hidden):
                    self._add(f"{name}.up", nn.Linear(width, 2 * hidden, bias=False))
                    self._add(f"{name}.down", nn.Linear(hidden, width, bias=False))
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
                case Norm(name) | RmsNorm(name) | Linear(name):
                    x = self.get_submodule(name)(x)
                case Lstm(name):
                    x, state = self.get_submodule(name)(x, next(before, None))
                    after.append(state)
                case Attention(name):
                    attended = _attention(block, self.get_submodule(f"{name}.split")(x), *next(before))
                    x = self.get_submodule(f"{name}.merge")(attended)
                case GatedFeed(name):
                    gate, value = self.get_submodule(f"{name}.up")(x).chunk(2, -1)
                    x = self.get_submodule(f"{name}.down")(nn.functional.silu(gate) * value)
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


def _attention(block: Attention, x: Tensor, keys: Tensor, values: Tensor, cos: Tensor, sin: Tensor) -> Tensor:
    """The new tokens take the last places of `keys` and `values`, which are [groups, tokens, head size]."""

    def turned(heads: Tensor) -> Tensor:
        first, second = heads.chunk(2, -1)
        return torch.cat([first * cos - second * sin, second * cos + first * sin], -1)

    heads = x[:, 0].unflatten(1, (-1, block.head_size)).transpose(0, 1)
    queries, new_keys, values[:, -len(x) :] = heads.split([block.heads, block.groups, block.groups])
    keys[:, -len(x) :] = turned(new_keys)
    seen = x.new_ones(len(x), keys.shape[1], dtype=torch.bool).tril(keys.shape[1] - len(x))
    attended = nn.functional.scaled_dot_product_attention(
        turned(queries)[None], keys[None], values[None], seen, enable_gqa=True
    )
    return attended.permute(2, 0, 1, 3).flatten(2)
