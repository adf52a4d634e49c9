"""Writing an ONNX graph, with its products in fp32 or in 8-bit integers."""

import functools
import itertools
import math
from collections.abc import Sequence
from pathlib import Path
from typing import Any, BinaryIO

import numpy as np
from numpy.typing import NDArray
from onnx import NodeProto, TensorProto, ValueInfoProto, helper, numpy_helper

Array = NDArray[Any]

MICROSOFT = "com.microsoft"

_ALIGNMENT = 1 << 16  # lets every operating system map a weight straight from the file
_BULK_BLOCK, _ROW_BLOCK = 64, 256  # channels that are rotated together; more are finer, and slower
_TINY, _LEAST_SIZE = np.float32(1e-20), np.float32(1e-3)
_EPSILON = 1e-6
_STEP, _ZERO = np.float32(1 / 127), np.uint8(128)  # of bytes that stand for -1 to 1


class Graph:
    """An ONNX graph under construction. Weights go to disk as they come, so memory stays flat."""

    def __init__(self, file: BinaryIO) -> None:
        self._file = file
        self._names = map("t{}".format, itertools.count())
        self._nodes: list[NodeProto] = []
        self._constants: list[TensorProto] = []
        self._inputs: list[ValueInfoProto] = []
        self._outputs: list[ValueInfoProto] = []
        self._output_names: dict[str, str] = {}
        self._normed: dict[str, Array] = {}  # the outputs of norms, with the scales of their channels

    def input(self, name: str, shape: Sequence[int | str], kind: int = TensorProto.FLOAT) -> str:
        self._inputs.append(helper.make_tensor_value_info(name, kind, shape))
        return name

    def output(self, name: str, value: str, kind: int = TensorProto.FLOAT) -> None:
        self._output_names[value] = name
        self._outputs.append(helper.make_tensor_value_info(name, kind, None))

    def op(self, kind: str, *inputs: str, **attributes: Any) -> str:
        return self._node(kind, inputs, 1, **attributes)[0]

    def constant(self, value: int | list[int] | np.generic) -> str:
        self._constants.append(numpy_helper.from_array(np.array(value), next(self._names)))
        return self._constants[-1].name

    def weight(self, array: Array) -> str:
        self._file.write(bytes(-self._file.tell() % _ALIGNMENT))
        tensor = TensorProto(name=next(self._names), dims=array.shape, data_location=TensorProto.EXTERNAL)
        tensor.data_type = helper.np_dtype_to_tensor_dtype(array.dtype)
        place = {"location": Path(self._file.name).name, "offset": self._file.tell(), "length": array.nbytes}
        for key, value in place.items():
            tensor.external_data.add(key=key, value=str(value))
        self._file.write(np.ascontiguousarray(array).data)
        self._constants.append(tensor)
        return tensor.name

    def reshape(self, x: str, *shape: int) -> str:
        return self.op("Reshape", x, self.constant(list(shape)))

    def rms_norm(self, x: str, scales: Array) -> str:
        y = self.op("SimplifiedLayerNormalization", x, self.weight(scales), axis=-1, epsilon=_EPSILON)
        self._normed[y] = scales
        return y

    def linears(self, x: str, matrices: Sequence[Array]) -> list[str]:
        """The rows of `x` through each matrix, which is given as (output, input)."""
        return [self.op("MatMul", x, self.weight(matrix.T)) for matrix in matrices]

    def linears_in_bulk(self, x: str, matrices: Sequence[Array]) -> list[str]:
        """`linears` in integers, for thousands of rows, where arithmetic takes the time.

        Signed weights have the fastest kernels. They keep to 7 bits: with 8, x86 without VNNI saturates.
        """
        rotated, matrices = self._rotate(x, matrices, _BULK_BLOCK)
        if x in self._normed:  # its rows are of one size, so one step suits them all
            peaks, (rounded, step, zero) = None, self._node("DynamicQuantizeLinear", [rotated], 3)
        else:
            (rounded, peaks), (step, zero) = self.quantize(rotated, axis=-1), self._step_and_zero(signed=True)
        products = []
        for matrix in matrices:
            levels, steps = _round(matrix, 63)
            inputs = rounded, self.weight(levels.astype(np.int8)), step, self.weight(steps), zero
            y = self.op("MatMulIntegerToFloat", *inputs, domain=MICROSOFT)
            products.append(self.op("Mul", y, peaks) if peaks else y)
        return products

    def linears_by_row(self, x: str, matrices: Sequence[Array]) -> list[str]:
        """`linears` in integers, for a few rows, where fetching the weights takes the time."""
        joined = np.concatenate(matrices)
        # Where a channel's weights are large and its values small, or the reverse, they meet halfway.
        sizes = np.abs(self._normed.get(x, np.float32(1))) + _LEAST_SIZE
        balance = np.sqrt(np.sqrt(np.square(joined).mean(axis=0) + _TINY) / sizes)
        x, (joined,) = self._rotate(self.op("Mul", x, self.weight(balance)), [joined / balance], _ROW_BLOCK)
        levels, steps = _round(joined, 127)
        y = self.product(x, self.weight((levels + _ZERO).astype(np.uint8)), self.weight(steps))
        count = len(matrices)
        return self._node("Split", [y], count, axis=-1, num_outputs=count) if count > 1 else [y]

    def quantize(self, x: str, *, axis: int, signed: bool = True) -> tuple[str, str]:
        """Bytes that span the largest magnitude along the axis, and that magnitude."""
        peaks = self.op("ReduceMax", self.op("Abs", x) if signed else x, self.constant([axis]))
        peaks = self.op("Add", peaks, self.constant(_TINY))
        return self.op("QuantizeLinear", self.op("Div", x, peaks), *self._step_and_zero(signed)), peaks

    def product(self, x: str, levels: str, steps: str | None = None, *, signed: bool = True) -> str:
        """`x` times bytes. Both sides are unsigned, which saturates on no processor.

        Each row is rounded by itself, so that no token depends on a guess beside it.
        """
        rounded, peaks = self.quantize(x, axis=-1, signed=signed)
        step, zero = self._step_and_zero(signed)
        inputs = rounded, levels, step, steps or self.constant(_STEP), zero, self.constant(_ZERO)
        return self.op("Mul", self.op("MatMulIntegerToFloat", *inputs, domain=MICROSOFT), peaks)

    def save(self, path: Path) -> None:
        for node in self._nodes:  # an Identity node would give the name too, but copies its tensor
            for names in node.input, node.output:
                names[:] = [self._output_names.get(name, name) for name in names]
        graph = helper.make_graph(self._nodes, path.stem, self._inputs, self._outputs, self._constants)
        operators = [helper.make_opsetid("", 20), helper.make_opsetid(MICROSOFT, 1)]
        path.write_bytes(helper.make_model(graph, opset_imports=operators, ir_version=9).SerializeToString())

    def _node(self, kind: str, inputs: Sequence[str], outputs: int, **attributes: Any) -> list[str]:
        names = list(itertools.islice(self._names, outputs))
        self._nodes.append(helper.make_node(kind, inputs, names, **attributes))
        return names

    def _rotate(self, x: str, matrices: Sequence[Array], block: int) -> tuple[str, list[Array]]:
        """Spread out the few huge channels, which would leave the rest no bits. Products stay the same."""
        width = matrices[0].shape[1]
        rotation = _hadamard(math.gcd(width, block))
        x = self.op("MatMul", self.reshape(x, -1, len(rotation)), self.weight(rotation))
        rotated = [(matrix.reshape(-1, len(rotation)) @ rotation).reshape(-1, width) for matrix in matrices]
        return self.reshape(x, -1, width), rotated

    def _step_and_zero(self, signed: bool) -> tuple[str, str]:
        step, zero = (_STEP, _ZERO) if signed else (np.float32(1 / 255), np.uint8(0))
        return self.constant(step), self.constant(zero)


def _round(matrix: Array, most: int) -> tuple[Array, Array]:
    """Whole numbers up to `most` as (input, output), and the size of a step for each output."""
    steps = (np.abs(matrix).max(axis=1) + _TINY) / most
    return np.rint(matrix.T / steps), steps


def _hadamard(size: int) -> Array:
    """An orthogonal matrix whose entries are all of one magnitude. The size is a power of two."""
    doublings = [np.array([[1, 1], [1, -1]])] * (size.bit_length() - 1)
    return np.asarray(functools.reduce(np.kron, doublings) / math.sqrt(size), np.float32)
