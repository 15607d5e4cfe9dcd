"""A network's weights on disk: a safetensors file, with each matrix in int8 beside its scales."""

import json
from collections.abc import Mapping
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray
from safetensors.numpy import save

from onword.models.vocabulary import Floats

SCALE = ".scale"  # ends the name of a matrix's scales: one for each row, or for each of a row's equal parts
Weights = dict[str, NDArray[Any]]
_TYPES = {"I8": "i1", "F32": "<f4", "F16": "<f2", "BF16": "<u2"}


def quantised(tensors: Mapping[str, Floats], part: int | None = None) -> Weights:
    """With a scale for each row or, where they divide it, for each `part` so many columns wide."""
    weights: Weights = dict(tensors)
    for name, matrix in tensors.items():
        if matrix.ndim == 2:
            parts = matrix.reshape(len(matrix), -1, part) if part and not matrix.shape[1] % part else matrix
            scale = weights[name + SCALE] = np.maximum(np.abs(parts).max(-1), np.float32(1e-12)) / 127
            weights[name] = np.rint(parts / scale[..., None]).astype(np.int8).reshape(matrix.shape)
    return weights


def in_floats(weights: Weights, name: str, rows: NDArray[np.integer] | slice = slice(None)) -> Floats:
    """A tensor, or some of its rows, with the quantising undone."""
    values = weights[name][rows]
    if name + SCALE not in weights:
        return values.copy()
    scales = weights[name + SCALE][rows].reshape(len(values), -1, 1)
    floats: Floats = (values.reshape(len(values), scales.shape[1], -1) * scales).reshape(values.shape)
    return floats


def write(weights: Weights, path: Path) -> None:
    path.write_bytes(save(weights))  # save_file would let only its owner read it


def mapped(path: Path) -> Weights:
    """Views of the file, which take memory only once they are read; safetensors's own reader makes copies.

    Writing to them changes this process's view alone.
    """
    data = np.asarray(np.memmap(path, np.uint8, "c"))
    start = 8 + int(data[:8].view("<u8")[0])
    return {
        name: data[start:][slice(*tensor["data_offsets"])].view(_TYPES[tensor["dtype"]]).reshape(tensor["shape"])
        for name, tensor in json.loads(data[8:start].tobytes()).items()
        if name != "__metadata__"
    }
