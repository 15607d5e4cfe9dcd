"""Turns a network's definition into ONNX graphs that multiply by its int8 weights as they are."""

from collections.abc import Iterable

import numpy as np

from onword.network.attention_cache import CAPACITY, rotations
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
from onword.network.onnx_graph import MICROSOFT, Graph
from onword.network.weights import SCALE, Weights

BLOCK_SIZE = 64  # the kernel scales weights and inputs in blocks of this many


class Builder:
    """Builds the `body`, from embeddings to vectors, and the `head`, from a vector to probabilities.

    A body with attention reads many tokens in a call, and any other reads one.
    """

    def __init__(self, definition: Definition, weights: Weights) -> None:
        self._definition, self._weights = definition, weights
        self.state_shapes: dict[str, tuple[int, ...]] = {}  # the body's further inputs, in the order of its outputs
        self.outputs: list[str] = []  # of the body: the vectors, and then the states
        self._positions: list[str] = []
        self._matrices: dict[str, tuple[str, str]] = {}
        self._in_window: dict[str, list[str]] | None = None  # there, states pass from step to step within the graph

    def body(self) -> Graph:
        graph = self._graph = Graph()
        if attention := self._definition.attention:
            lengths = [graph.input(name, "int32") for name in ("last", "total")]
            self._positions = [*lengths, *map(graph.constant, rotations(attention[0]))]
        self.outputs.insert(0, self._blocks(self._definition.blocks, graph.input("x")))
        for name in self.outputs:
            graph.output(name)
        return graph

    def head(self) -> Graph:
        graph = self._graph = Graph()
        bias = "bias" if self._definition.biased else ""
        graph.output(graph.add("Softmax", self._multiply(graph.input("x"), self._definition.output_matrix, bias)))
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
            case RmsNorm(name, _, epsilon):
                return add("SimplifiedLayerNormalization", x, self._vector(f"{name}.weight"), epsilon=epsilon)
            case Attention():
                return self._attention(block, x)
            case GatedFeed(name):
                both = self._multiply(x, f"{name}.up.weight")
                gate, value = self._graph.add_several(2, "Split", [both], axis=-1, num_outputs=2)
                gate = add("QuickGelu", gate, domain=MICROSOFT, alpha=1.0)  # that is SiLU
                return self._multiply(add("Mul", gate, value), f"{name}.down.weight")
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
            self.outputs += hidden, cell
        else:
            self._in_window[name] = [hidden, cell]
        return hidden

    def _attention(self, block: Attention, x: str) -> str:
        cache = [self._state(1, block.groups, CAPACITY, block.head_size) for _ in range(2)]
        inputs = [self._multiply(x, f"{block.name}.split.weight"), "", "", *cache, *self._positions]
        attended, *after = self._graph.add_several(
            3, "GroupQueryAttention", inputs, MICROSOFT, num_heads=block.heads, kv_num_heads=block.groups, do_rotary=1
        )
        self.outputs += after
        return self._multiply(attended, f"{block.name}.merge.weight")

    def _window(self, block: Window, x: str) -> str:
        inputs = [*(self._state(1, self._definition.width) for _ in range(block.size - 1)), x]
        self.outputs += (self._graph.add("Identity", name) for name in inputs[1:])
        self._in_window = {}
        outputs = [self._blocks(block.blocks, name) for name in inputs]
        self._in_window = None
        return outputs[-1]

    def _state(self, *shape: int) -> str:
        name = f"state{len(self.state_shapes)}"
        self.state_shapes[name] = shape
        return self._graph.input(name)

    def _vector(self, name: str) -> str:
        return self._graph.constant(self._weights[name])

    def _multiply(self, x: str, matrix: str, bias: str = "") -> str:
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
            "MatMulNBits", x, *self._matrices[matrix], "", "", bias and self._vector(bias),
            domain=MICROSOFT, K=inputs, N=outputs, bits=8, block_size=BLOCK_SIZE, accuracy_level=4,
        )  # fmt: skip
