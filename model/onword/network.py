"""The one definition of the network, for training and inference, on any device."""

from pathlib import Path
from typing import Self

import torch
from safetensors.torch import load_file, save
from torch import Tensor, nn

from onword.manifest import NETWORK_FILE, Shape

State = list[tuple[Tensor, ...]]  # per layer, the hidden and cell vectors
EMBEDDING_STD = 0.06


class Layer(nn.Module):
    """An LSTM, by default on a residual stream that keeps the width of the tied embeddings."""

    def __init__(self, shape: Shape, inputs: int) -> None:
        super().__init__()
        self.norm = nn.LayerNorm(inputs) if shape.tied else nn.Identity()
        self.lstm = nn.LSTM(inputs, shape.hidden)
        self.project = nn.Linear(shape.hidden, inputs) if shape.tied else nn.Identity()
        with torch.no_grad():
            self.lstm.get_parameter("bias_hh_l0")[shape.hidden : 2 * shape.hidden] = 1  # start by remembering

    def forward(self, x: Tensor, state: tuple[Tensor, ...] | None) -> tuple[Tensor, tuple[Tensor, ...]]:
        y, after = self.lstm(self.norm(x), state)
        return self.project(y), after


class Output(nn.Module):
    """Scores each word, by weights of its own or by the embeddings."""

    def __init__(self, shape: Shape) -> None:
        super().__init__()
        if not shape.tied:
            self.weight = nn.Parameter(torch.randn(shape.words, shape.dense) * EMBEDDING_STD)

    def forward(self, vectors: Tensor, embeddings: Tensor, bias: Tensor) -> Tensor:
        return nn.functional.linear(vectors, getattr(self, "weight", embeddings), bias)


class Network(nn.Module):
    def __init__(self, shape: Shape) -> None:
        super().__init__()
        self.shape = shape
        stream = shape.width if shape.tied else shape.hidden
        self.embedding = nn.Embedding(shape.words, shape.width)
        self.norm_in = nn.LayerNorm(shape.width) if shape.tied else nn.Identity()
        self.layers = nn.ModuleList(Layer(shape, stream if n else shape.width) for n in range(shape.layers))
        self.norm_out = nn.LayerNorm(stream) if shape.tied else nn.Identity()
        self.mix_out = nn.Linear(stream, shape.dense or shape.width)
        self.output = Output(shape)
        self.bias = nn.Parameter(torch.zeros(shape.words))
        self.dropout = nn.Dropout(0.0)
        nn.init.normal_(self.embedding.weight, std=EMBEDDING_STD)

    def forward(self, embedded: Tensor, state: State | None = None) -> tuple[Tensor, State]:
        """From embeddings [time, batch, width] to the vectors that score the next token."""
        if not (window := self.shape.window):
            return self._run(embedded, state)
        # Each position is read afresh from its last few words, which are all the state there is.
        earlier = state[0][0] if state else embedded.new_zeros(window - 1, *embedded.shape[1:])
        joined = torch.cat([earlier, embedded])
        vectors, _ = self._run(joined.unfold(0, window, 1).permute(3, 0, 1, 2).flatten(1, 2), None)
        return vectors[-1].unflatten(0, embedded.shape[:2]), [(joined[1 - window :],)]

    def _run(self, embedded: Tensor, state: State | None) -> tuple[Tensor, State]:
        x = self.dropout(self.norm_in(embedded))
        after: State = []
        for n, layer in enumerate(self.layers):
            y, layer_state = layer(x, state[n] if state else None)
            x = x + self.dropout(y) if self.shape.tied else self.dropout(y)
            after.append(layer_state)
        x = self.mix_out(self.dropout(self.norm_out(x)))
        return x if self.shape.tied else x.relu(), after

    def logits(self, vectors: Tensor) -> Tensor:
        scores: Tensor = self.output(vectors, self.embedding.weight, self.bias)
        return scores

    def save(self, folder: Path) -> None:
        """Matrices are stored as int8, with a scale for each row."""
        tensors = {name: tensor.cpu() for name, tensor in self.state_dict().items()}
        for name, matrix in [item for item in tensors.items() if item[1].ndim == 2]:
            scale = tensors[f"{name}.scale"] = matrix.abs().amax(1).clamp(min=1e-12) / 127
            tensors[name] = (matrix / scale[:, None]).round().to(torch.int8)
        (folder / NETWORK_FILE).write_bytes(save(tensors))  # save_file would let only its owner read it

    @classmethod
    def load(cls, folder: Path, shape: Shape) -> Self:
        tensors = load_file(folder / NETWORK_FILE)
        for name in [name for name in tensors if f"{name}.scale" in tensors]:
            tensors[name] = tensors[name] * tensors.pop(f"{name}.scale")[:, None]
        network = cls(shape)
        network.load_state_dict(tensors)
        return network
