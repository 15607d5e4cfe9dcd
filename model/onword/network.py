"""The one definition of the network, for training and inference, on any device."""

from collections.abc import Callable
from dataclasses import asdict, dataclass
from pathlib import Path
from typing import Self

import torch
from safetensors.torch import load_file, save_file
from torch import Tensor, nn

from onword.manifest import NETWORK_FILE, Shape

State = list[tuple[Tensor, Tensor]]  # per layer, the hidden and cell vectors


class Layer(nn.Module):
    """An LSTM on a residual stream, so that the stream keeps the width of the tied embeddings."""

    def __init__(self, shape: Shape) -> None:
        super().__init__()
        self.norm = nn.LayerNorm(shape.width)
        self.lstm = nn.LSTM(shape.width, shape.hidden)
        self.project = nn.Linear(shape.hidden, shape.width)
        with torch.no_grad():
            self.lstm.get_parameter("bias_hh_l0")[shape.hidden : 2 * shape.hidden] = 1  # start by remembering

    def forward(self, x: Tensor, state: tuple[Tensor, Tensor] | None) -> tuple[Tensor, tuple[Tensor, Tensor]]:
        y, state = self.lstm(self.norm(x), state)
        return self.project(y), state


class Network(nn.Module):
    def __init__(self, shape: Shape, dropout: float = 0.0) -> None:
        super().__init__()
        self.shape = shape
        self.embedding = nn.Embedding(shape.words, shape.width)
        self.norm_in = nn.LayerNorm(shape.width)
        self.layers = nn.ModuleList(Layer(shape) for _ in range(shape.layers))
        self.norm_out = nn.LayerNorm(shape.width)
        self.mix_out = nn.Linear(shape.width, shape.width)
        self.bias = nn.Parameter(torch.zeros(shape.words))
        self.dropout = nn.Dropout(dropout)
        nn.init.normal_(self.embedding.weight, std=EMBEDDING_STD)

    def forward(self, embedded: Tensor, state: State | None = None) -> tuple[Tensor, State]:
        """From embeddings [time, batch, width] to the vectors that score the next token."""
        x = self.dropout(self.norm_in(embedded))
        after: State = []
        for n, layer in enumerate(self.layers):
            y, layer_state = layer(x, state[n] if state else None)
            x = x + self.dropout(y)
            after.append(layer_state)
        return self.mix_out(self.dropout(self.norm_out(x))), after

    def logits(self, vectors: Tensor) -> Tensor:
        return nn.functional.linear(vectors, self.embedding.weight, self.bias)

    def save(self, folder: Path) -> None:
        """Matrices are stored as int8, with a scale for each row."""
        tensors = {}
        for name, tensor in self.state_dict().items():
            tensors[name] = tensor.cpu()
            if tensor.ndim == 2:
                tensors[name], tensors[f"{name}.scale"] = quantize(tensor.cpu())
        save_file(tensors, folder / NETWORK_FILE)

    @classmethod
    def load(cls, folder: Path, shape: Shape, dropout: float = 0.0) -> Self:
        tensors = load_file(folder / NETWORK_FILE)
        for name in [name for name in tensors if f"{name}.scale" in tensors]:
            tensors[name] = tensors[name] * tensors.pop(f"{name}.scale")[:, None]
        network = cls(shape, dropout)
        network.load_state_dict(tensors)
        return network


EMBEDDING_STD = 0.06


def quantize(matrix: Tensor) -> tuple[Tensor, Tensor]:
    scale = matrix.abs().amax(1).clamp(min=1e-12) / 127
    return (matrix / scale[:, None]).round().to(torch.int8), scale
