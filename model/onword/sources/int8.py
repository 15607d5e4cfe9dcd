"""Layers that multiply by int8 weights as they are stored. One step on a CPU is bound by memory, not arithmetic."""

from pathlib import Path

import torch
from safetensors.torch import load_file
from torch import Tensor, nn

from onword.manifest import NETWORK_FILE, Shape
from onword.network import Network

_LANES = 32  # the kernel reads whole vectors, so rows are padded to a multiple


class Linear(nn.Module):
    def __init__(self, weight: Tensor, scale: Tensor, bias: Tensor) -> None:
        super().__init__()
        self.padding = -weight.shape[1] % _LANES
        self.weight = nn.functional.pad(weight, (0, self.padding)) if self.padding else weight
        self.scale, self.bias = scale, bias
        self.ones = torch.ones(len(scale), dtype=torch.bfloat16)  # its own scales would round ours

    def forward(self, x: Tensor, *_: Tensor) -> Tensor:
        rows = x.reshape(-1, x.shape[-1]).bfloat16()
        rows = nn.functional.pad(rows, (0, self.padding)) if self.padding else rows
        product = torch._weight_int8pack_mm(rows.contiguous(), self.weight, self.ones)
        return torch.addcmul(self.bias, product.float(), self.scale).view(*x.shape[:-1], -1)


class Embedding(nn.Module):
    def __init__(self, weight: Tensor, scale: Tensor) -> None:
        super().__init__()
        self.weight, self.scale = weight, scale[:, None]

    def forward(self, ids: Tensor) -> Tensor:
        return self.weight[ids] * self.scale[ids]


class LSTM(nn.Module):
    def __init__(self, from_input: Linear, from_hidden: Linear) -> None:
        super().__init__()
        self.from_input, self.from_hidden = from_input, from_hidden

    def forward(self, x: Tensor, state: tuple[Tensor, ...] | None) -> tuple[Tensor, tuple[Tensor, ...]]:
        size = len(self.from_hidden.scale) // 4
        hidden, cell = state or (x.new_zeros(1, x.shape[1], size),) * 2
        outputs = []
        for gates in self.from_input.forward(x).split(1):
            gates = gates + self.from_hidden.forward(hidden)
            keep_new, keep_old, _, show = gates.sigmoid().chunk(4, 2)
            cell = torch.addcmul(keep_old * cell, keep_new, gates[..., 2 * size : 3 * size].tanh())
            hidden = show * cell.tanh()
            outputs.append(hidden)
        return torch.cat(outputs) if len(outputs) > 1 else hidden, (hidden, cell)


def load(folder: Path, shape: Shape) -> Network:
    """The network with these layers in the place of torch's, so that its structure is still defined once."""
    tensors = {name: tensor.clone() for name, tensor in load_file(folder / NETWORK_FILE).items()}

    def linear(weight: str, bias: str) -> Linear:
        return Linear(tensors[weight], tensors[f"{weight}.scale"], tensors[bias])

    network = Network(shape.with_words(1))  # no float table is made just to be thrown away
    network.shape = shape
    for name, module in list(network.named_modules()):
        replacement: nn.Module
        if isinstance(module, nn.LSTM):
            replacement = LSTM(*(linear(f"{name}.weight_{part}_l0", f"{name}.bias_{part}_l0") for part in ("ih", "hh")))
        elif name == "output":
            replacement = linear("embedding.weight" if shape.tied else "output.weight", "bias")
        elif isinstance(module, nn.Linear):
            replacement = linear(f"{name}.weight", f"{name}.bias")
        elif isinstance(module, nn.Embedding):
            replacement = Embedding(tensors["embedding.weight"], tensors["embedding.weight.scale"])
        else:
            if isinstance(module, nn.LayerNorm):
                module.load_state_dict({part: tensors[f"{name}.{part}"] for part in ("weight", "bias")})
            continue
        network.set_submodule(name, replacement)
    return network
