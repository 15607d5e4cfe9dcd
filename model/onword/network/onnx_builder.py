"""Turns a network's definition into ONNX graphs that multiply by its int8 weights as they are."""

from collections.abc import Iterable

import numpy as np

from onword.network.definition import Block, Definition, Dropout, Linear, Lstm, Norm, Relu, Residual, Window
from onword.network.onnx_graph import MICROSOFT, Graph
from onword.network.weights import SCALE, Weights

BLOCK_SIZE = 64  # the kernel scales weights and inputs in blocks of this many


class Builder:
    """Builds the `body`, from one token's embedding to its vector, and the `head`, from that to probabilities."""

    def __init__(self, definition: Definition, weights: Weights) -> None:
        self._definition, self._weights = definition, weights
        self.state_shapes: dict[str, tuple[int, int]] = {}  # the body's further inputs, in the order of its outputs
        self._states_after: list[str] = []
        self._matrices: dict[str, tuple[str, str]] = {}
        self._in_window: dict[str, list[str]] | None = None  # there, states pass from step to step within the graph

    def body(self) -> Graph:
        graph = self._graph = Graph()
        for name in (self._blocks(self._definition.blocks, graph.input("x")), *self._states_after):
            graph.output(name)
        return graph

    def head(self) -> Graph:
        graph = self._graph = Graph()
        graph.output(graph.add("Softmax", self._multiply(graph.input("x"), self._definition.output_matrix, "bias")))
        return graph

    def _blocks(self, blocks: Iterable[Block], x: str) -> str:
        for block in blocks:
            x = self._block(block, x)
        return x

    def _block(self, block: Block, x: str) -> str:
        add = self._graph.add
        match block:
            case Norm(name):
                return add("LayerNormalization", x, self._vector(f"{name}.weight"), self._vector(f"{name}.bias"))
            case Linear(name):
                return self._multiply(x, f"{name}.weight", f"{name}.bias")
            case Lstm():
                return self._lstm(block, x)
            case Relu():
                return add("Relu", x)
            case Dropout():
                return x
            case Residual(blocks):
                return add("Add", x, self._blocks(blocks, x))
            case Window():
                return self._window(block, x)

    def _lstm(self, block: Lstm, x: str) -> str:
        """ONNX's own LSTM operator takes no int8 weights."""
        graph, add, name = self._graph, self._graph.add, block.name
        if self._in_window is None:
            hidden, cell = (self._state(1, block.hidden) for _ in range(2))
        else:
            hidden, cell = self._in_window.get(name) or [graph.constant(np.zeros((1, block.hidden), np.float32))] * 2
        from_input = self._multiply(x, f"{name}.weight_ih_l0", f"{name}.bias_ih_l0")
        gates = add("Add", from_input, self._multiply(hidden, f"{name}.weight_hh_l0", f"{name}.bias_hh_l0"))
        take, keep, new, show = graph.add_several(4, "Split", [gates], axis=1, num_outputs=4)
        cell = add("Add", add("Mul", add("Sigmoid", keep), cell), add("Mul", add("Sigmoid", take), add("Tanh", new)))
        hidden = add("Mul", add("Sigmoid", show), add("Tanh", cell))
        if self._in_window is None:
            self._states_after += hidden, cell
        else:
            self._in_window[name] = [hidden, cell]
        return hidden

    def _window(self, block: Window, x: str) -> str:
        inputs = [*(self._state(1, self._definition.width) for _ in range(block.size - 1)), x]
        self._states_after += (self._graph.add("Identity", name) for name in inputs[1:])
        self._in_window = {}
        outputs = [self._blocks(block.blocks, name) for name in inputs]
        self._in_window = None
        return outputs[-1]

    def _state(self, rows: int, width: int) -> str:
        name = f"state{len(self.state_shapes)}"
        self.state_shapes[name] = rows, width
        return self._graph.input(name)

    def _vector(self, name: str) -> str:
        return self._graph.constant(self._weights[name])

    def _multiply(self, x: str, matrix: str, bias: str) -> str:
        outputs, inputs = self._weights[matrix].shape
        if matrix not in self._matrices:
            values = self._weights[matrix].view(np.uint8)
            if inputs % BLOCK_SIZE:
                values = np.pad(values, ((0, 0), (0, -inputs % BLOCK_SIZE)))
            values ^= 0x80  # the kernel takes unsigned bytes, in which 128 stands for zero
            blocks = values.reshape(outputs, -1, BLOCK_SIZE)
            scales = np.broadcast_to(self._weights[matrix + SCALE].reshape(outputs, -1), blocks.shape[:2])
            self._matrices[matrix] = self._graph.constant(blocks), self._graph.constant(scales)
        return self._graph.add(
            "MatMulNBits", x, *self._matrices[matrix], "", "", self._vector(bias),
            domain=MICROSOFT, K=inputs, N=outputs, bits=8, block_size=BLOCK_SIZE, accuracy_level=4,
        )  # fmt: skip
