"""The one description of a network, as data. Training and each runtime build from it.

A block's `name` is the start of its weights' names in the model's file.
"""

from __future__ import annotations

from dataclasses import dataclass
from functools import cached_property

from onword.models.large import TransformerShape
from onword.models.manifest import Shape


@dataclass(frozen=True)
class Norm:
    name: str
    width: int


@dataclass(frozen=True)
class Linear:
    name: str
    inputs: int
    outputs: int


@dataclass(frozen=True)
class Lstm:
    name: str
    inputs: int
    hidden: int


@dataclass(frozen=True)
class RmsNorm:
    name: str
    width: int
    epsilon: float


@dataclass(frozen=True)
class Attention:
    """Causal, with rotary positions. The heads of a group share their keys and values."""

    name: str
    width: int
    heads: int
    groups: int
    head_size: int
    rotation_base: float


@dataclass(frozen=True)
class GatedFeed:
    """SwiGLU."""

    name: str
    width: int
    hidden: int


@dataclass(frozen=True)
class Relu:
    pass


@dataclass(frozen=True)
class Dropout:
    """Acts in training only."""


@dataclass(frozen=True)
class Residual:
    """Adds the result of its blocks to their input."""

    blocks: tuple[Block, ...]


@dataclass(frozen=True)
class Window:
    """Runs its blocks afresh for each token, over the last `size` inputs."""

    size: int
    blocks: tuple[Block, ...]


Block = Norm | Linear | Lstm | RmsNorm | Attention | GatedFeed | Relu | Dropout | Residual | Window


@dataclass(frozen=True)
class Definition:
    """Tokens are embedded, pass through the blocks, and come out as vectors that score the next token."""

    words: int
    width: int  # of the embeddings
    blocks: tuple[Block, ...]
    output_width: int
    tied: bool  # the embeddings also score the next token
    biased: bool = True  # each token's score has a constant added

    @cached_property
    def attention(self) -> list[Attention]:
        outer = (block for block in self.blocks if isinstance(block, Residual))
        return [inner for block in outer for inner in block.blocks if isinstance(inner, Attention)]

    @property
    def output_matrix(self) -> str:
        return "embedding.weight" if self.tied else "output.weight"


def define_lstm(shape: Shape) -> Definition:
    blocks = _residual_stack(shape) if shape.tied else _plain_stack(shape)
    if shape.window:
        blocks = (Window(shape.window, blocks),)
    return Definition(shape.words, shape.width, blocks, shape.dense or shape.width, shape.tied)


def define_transformer(shape: TransformerShape) -> Definition:
    width, blocks = shape.width, list[Block]()
    for name in (f"layers.{n}" for n in range(shape.layers)):
        attention = Attention(
            f"{name}.attention", width, shape.heads, shape.groups, shape.head_size, shape.rotation_base
        )
        for block in (attention, GatedFeed(f"{name}.feed", width, shape.hidden)):
            blocks.append(Residual((RmsNorm(f"{block.name}_norm", width, shape.epsilon), block)))
    blocks.append(RmsNorm("norm_out", width, shape.epsilon))
    return Definition(shape.pieces, width, tuple(blocks), width, shape.tied, biased=False)


def _residual_stack(shape: Shape) -> tuple[Block, ...]:
    """LSTMs beside a stream that keeps the width of the tied embeddings."""
    width, hidden = shape.width, shape.hidden

    def layer(name: str) -> Residual:
        lstm, project = Lstm(f"{name}.lstm", width, hidden), Linear(f"{name}.project", hidden, width)
        return Residual((Norm(f"{name}.norm", width), lstm, project, Dropout()))

    layers = (layer(f"layers.{n}") for n in range(shape.layers))
    return (
        Norm("norm_in", width),
        Dropout(),
        *layers,
        Norm("norm_out", width),
        Dropout(),
        Linear("mix_out", width, width),
    )


def _plain_stack(shape: Shape) -> tuple[Block, ...]:
    blocks: list[Block] = [Dropout()]
    for n in range(shape.layers):
        blocks += Lstm(f"layers.{n}.lstm", shape.hidden if n else shape.width, shape.hidden), Dropout()
    return *blocks, Linear("mix_out", shape.hidden, shape.dense), Relu()
