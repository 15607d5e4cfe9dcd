"""A network's weights on disk: a safetensors file, with each matrix in int8 beside its scales."""

import json
import weakref
from collections.abc import Mapping
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray
from safetensors.numpy import save

from onword.models.vocabulary import Floats, Ids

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


def in_floats(weights: Weights, name: str) -> Floats:
    """A tensor with the quantising undone."""
    return _scaled(weights[name], weights[name + SCALE]) if name + SCALE in weights else weights[name].copy()


def _scaled(values: NDArray[Any], scales: NDArray[Any]) -> Floats:
    scales = scales.reshape(len(values), -1, 1)
    floats: Floats = (values.reshape(len(values), scales.shape[1], -1) * scales).reshape(values.shape)
    return floats


class Rows:
    """Reads single rows of a matrix from its file. Mapped, all of it would soon count as resident memory."""

    def __init__(self, path: Path, name: str) -> None:
        self._file = path.open("rb", buffering=0)
        weakref.finalize(self, self._file.close)
        start, tensors = _header(path)
        self._start, self._width = start + tensors[name]["data_offsets"][0], tensors[name]["shape"][1]
        self._scales = mapped(path)[name + SCALE].copy()

    def read(self, rows: Ids) -> Floats:
        values = np.empty((len(rows), self._width), np.int8)
        for row, value in zip(rows.tolist(), values, strict=True):
            self._file.seek(self._start + row * self._width)
            self._file.readinto(value.data)
        return _scaled(values, self._scales[rows])


def write(weights: Weights, path: Path) -> None:
    path.write_bytes(save(weights))  # save_file would let only its owner read it


def mapped(path: Path) -> Weights:
    """Views of the file, which take memory only once they are read; safetensors's own reader makes copies.

    Writing to them changes this process's view alone.
    """
    data, (start, tensors) = np.asarray(np.memmap(path, np.uint8, "c")), _header(path)
    return {
        name: data[start:][slice(*tensor["data_offsets"])].view(_TYPES[tensor["dtype"]]).reshape(tensor["shape"])
        for name, tensor in tensors.items()
        if name != "__metadata__"
    }


def _header(path: Path) -> tuple[int, dict[str, Any]]:
    """Where the data begins, and what is where in it."""
    with path.open("rb") as file:
        size = min(int.from_bytes(file.read(8), "little"), path.stat().st_size)
        return 8 + size, json.loads(file.read(size))
