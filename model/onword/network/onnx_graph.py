"""Writes an ONNX graph and opens it in ONNX Runtime.

The `onnx` package takes longer to import than Onword takes to start, so the few fields of onnx.proto that we need
are encoded here. A test holds the result to that package's checker.
"""

import os
import struct
from collections.abc import Sequence
from typing import Any

import numpy as np
from numpy.typing import NDArray

# Or ONNX Runtime would store a device id and send reports to its maker. It must be set before the import.
os.environ["ORT_DISABLE_TELEMETRY"] = "1"
import onnxruntime

onnxruntime.disable_telemetry_events()  # Windows's own tracing does not heed the variable

MICROSOFT = "com.microsoft"  # the domain of ONNX Runtime's own operators
_TYPES = {"float32": 1, "uint8": 2, "int32": 6, "int64": 7}
_FLOAT, _INT, _EXTERNAL, _IR_VERSION, _OPSET = 1, 2, 1, 10, 21


class Graph:
    """Each method adds something, and returns the name of its value."""

    def __init__(self) -> None:
        self._parts: list[bytes] = []
        self._arrays: dict[str, NDArray[Any]] = {}

    def input(self, name: str, dtype: str = "float32") -> str:
        self._parts.append(_field(11, _value(name, dtype)))
        return name

    def output(self, name: str) -> str:
        self._parts.append(_field(12, _value(name, "float32")))
        return name

    def constant(self, array: NDArray[Any]) -> str:
        """A large array is not copied into the graph, but handed over when the graph is opened."""
        name = f"constant{len(self._parts)}"
        tensor = b"".join(_field(1, size) for size in array.shape) + _field(2, _TYPES[array.dtype.name])
        if array.nbytes < 1024:
            tensor += _field(9, array.tobytes())
        else:
            self._arrays[name] = array
            tensor += _field(13, _field(1, "location") + _field(2, name)) + _field(14, _EXTERNAL)
        self._parts.append(_field(5, tensor + _field(8, name)))
        return name

    def add(self, operator: str, *inputs: str, domain: str = "", **attributes: float) -> str:
        return self.add_several(1, operator, inputs, domain, **attributes)[0]

    def add_several(
        self, count: int, operator: str, inputs: Sequence[str], domain: str = "", **attributes: float
    ) -> list[str]:
        """An operator with `count` outputs. An empty name leaves an optional input out."""
        outputs = [f"{operator}{len(self._parts)}.{n}" for n in range(count)]
        node = [*(_field(1, name) for name in inputs), *(_field(2, name) for name in outputs)]
        for name, value in attributes.items():
            held = (
                _field(2, value) + _field(20, _FLOAT)
                if isinstance(value, float)
                else _field(3, value) + _field(20, _INT)
            )
            node.append(_field(5, _field(1, name) + held))
        self._parts.append(_field(1, b"".join(node) + _field(4, operator) + _field(7, domain)))
        return outputs

    def serialised(self) -> bytes:
        opsets = _field(8, _field(2, _OPSET)) + _field(8, _field(1, MICROSOFT) + _field(2, 1))
        return _field(1, _IR_VERSION) + opsets + _field(7, b"".join(self._parts) + _field(2, "onword"))

    def open(self, threads: int = 1) -> Any:
        options = onnxruntime.SessionOptions()
        options.intra_op_num_threads, options.log_severity_level = threads, 4
        options.graph_optimization_level = onnxruntime.GraphOptimizationLevel.ORT_DISABLE_ALL  # nothing to fuse
        options.add_session_config_entry("session.force_spinning_stop", "1")  # idle between keys
        values = [in_place(np.ascontiguousarray(a)) for a in self._arrays.values()]
        options.add_external_initializers(list(self._arrays), values)
        return onnxruntime.InferenceSession(self.serialised(), options, ["CPUExecutionProvider"])


def in_place(array: NDArray[Any]) -> Any:
    """The runtime's view of an array's own memory."""
    return onnxruntime.OrtValue.ortvalue_from_numpy(array)


def _value(name: str, dtype: str) -> bytes:
    return _field(1, name) + _field(2, _field(1, _field(1, _TYPES[dtype])))


def _field(number: int, value: float | str | bytes) -> bytes:
    """One field of a protocol buffer."""
    if isinstance(value, int):
        return _varint(number << 3) + _varint(value % (1 << 64))
    if isinstance(value, float):
        return _varint(number << 3 | 5) + struct.pack("<f", value)
    data = value.encode() if isinstance(value, str) else value
    return _varint(number << 3 | 2) + _varint(len(data)) + data


def _varint(number: int) -> bytes:
    return bytes([number]) if number < 128 else bytes([number & 127 | 128]) + _varint(number >> 7)
