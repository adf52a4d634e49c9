"""DePlot's network, Pix2Struct, written out as two ONNX graphs straight from the published weights.

The encoder runs once an image and returns the keys and values that each decoder layer attends to.
The decoder takes one token a call.
"""

import itertools
from collections.abc import Callable, Sequence
from pathlib import Path
from typing import Any, BinaryIO

import numpy as np
from numpy.typing import NDArray
from onnx import NodeProto, TensorProto, ValueInfoProto, helper, numpy_helper
from safetensors import safe_open
from tqdm import tqdm  # type: ignore[import-untyped]

Array = NDArray[Any]

_EPSILON = np.float32(1e-6)
_MAX_DISTANCE = 128  # tokens further back than this share one position bias
_BLOCK = 32  # int8 weights that share one scale
_ALIGNMENT = 1 << 16  # lets every operating system map a weight straight from the file
_MICROSOFT = "com.microsoft"
_POSITION_BIAS = "decoder.layer.0.self_attention.attention.relative_attention_bias.weight"


def export(weights: Path, folder: Path, *, int8: bool) -> None:
    """Write encoder.onnx and decoder.onnx, each with a file of its weights, into the folder."""
    with safe_open(weights, "numpy") as source:
        names = source.keys()
        layers = sum(name.endswith("pre_mlp_layer_norm.weight") for name in names)
        heads = source.get_slice(_POSITION_BIAS).get_shape()[1]
        width = source.get_slice("encoder.layernorm.weight").get_shape()[0]

    with tqdm(total=len(names), desc="Preparing DePlot (once only)", unit="tensor") as progress:

        def read(name: str) -> Array:
            progress.update()
            with safe_open(weights, "numpy") as source:  # left open, all that was read would stay in memory
                return np.asarray(source.get_tensor(name), np.float32)

        for name, wire, quantized in ("encoder", _encoder, False), ("decoder", _decoder, int8):
            with (folder / f"{name}.weights").open("wb") as file:
                graph = _Graph(read, file, heads, width, int8=quantized)
                wire(graph, layers)
            graph.save(folder / f"{name}.onnx")


class _Graph:
    """An ONNX graph under construction. Weights go to disk as they come, so memory stays flat."""

    def __init__(
        self, read: Callable[[str], Array], file: BinaryIO, heads: int, width: int, *, int8: bool
    ) -> None:
        self.read, self.heads, self.head_width = read, heads, width // heads
        self._file, self._int8 = file, int8
        self._names = map("t{}".format, itertools.count())
        self._nodes: list[NodeProto] = []
        self._constants: list[TensorProto] = []
        self._inputs: list[ValueInfoProto] = []
        self._outputs: list[ValueInfoProto] = []

    def input(self, name: str, shape: Sequence[int | str], kind: int = TensorProto.FLOAT) -> str:
        self._inputs.append(helper.make_tensor_value_info(name, kind, shape))
        return name

    def output(self, name: str, value: str) -> None:
        self._nodes.append(helper.make_node("Identity", [value], [name]))
        self._outputs.append(helper.make_tensor_value_info(name, TensorProto.FLOAT, None))

    def op(self, kind: str, *inputs: str, **attributes: Any) -> str:
        name = next(self._names)
        self._nodes.append(helper.make_node(kind, inputs, [name], **attributes))
        return name

    def constant(self, value: int | list[int] | np.float32) -> str:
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

    def embed(self, indices: str, name: str) -> str:
        return self.op("Gather", self.weight(self.read(f"{name}.weight")), indices)

    def linear(self, x: str, name: str) -> str:
        matrix = self.read(f"{name}.weight")
        if not self._int8:
            return self.op("MatMul", x, self.weight(matrix.T))
        outputs, inputs = matrix.shape
        blocks = matrix.reshape(outputs, -1, _BLOCK)
        scales = np.maximum(np.abs(blocks).max(axis=2) / 127, np.finfo(np.float32).tiny)
        levels = (np.rint(blocks / scales[..., None]) + 128).astype(np.uint8)  # 128 is the operator's zero
        layout = {"K": inputs, "N": outputs, "bits": 8, "block_size": _BLOCK, "accuracy_level": 4}
        return self.op(
            "MatMulNBits", x, self.weight(levels), self.weight(scales), domain=_MICROSOFT, **layout
        )

    def norm(self, x: str, name: str) -> str:
        mean_square = self.op("ReduceMean", self.op("Mul", x, x), self.constant([-1]))
        root = self.op("Sqrt", self.op("Add", mean_square, self.constant(_EPSILON)))
        return self.op("Mul", self.op("Div", x, root), self.weight(self.read(f"{name}.weight")))

    def feed_forward(self, x: str, name: str) -> str:
        gate = self.op("Gelu", self.linear(x, f"{name}.wi_0"), approximate="tanh")
        return self.linear(self.op("Mul", gate, self.linear(x, f"{name}.wi_1")), f"{name}.wo")

    def by_head(self, x: str, name: str, *, keys: bool = False) -> str:
        """Project to (head, position, depth); keys to (head, depth, position), ready to be multiplied."""
        split = self.op("Reshape", self.linear(x, name), self.constant([-1, self.heads, self.head_width]))
        return self.op("Transpose", split, perm=[1, 2, 0] if keys else [1, 0, 2])

    def attend(self, x: str, name: str, keys: str, values: str, bias: str | None = None) -> str:
        """One token's attention. As in T5, the scores are not scaled."""
        scores = self.op("MatMul", self.by_head(x, f"{name}.query"), keys)
        shares = self.op("Softmax", self.op("Add", scores, bias) if bias else scores)
        mixed = self.op("Reshape", self.op("MatMul", shares, values), self.constant([1, -1]))
        return self.linear(mixed, f"{name}.output")

    def save(self, path: Path) -> None:
        graph = helper.make_graph(self._nodes, path.stem, self._inputs, self._outputs, self._constants)
        operators = [helper.make_opsetid("", 20), helper.make_opsetid(_MICROSOFT, 1)]
        path.write_bytes(helper.make_model(graph, opset_imports=operators, ir_version=9).SerializeToString())


def _encoder(g: _Graph, layers: int) -> None:
    x = g.linear(g.input("pixels", [1, "patches", "depth"]), "encoder.embeddings.patch_projection")
    x = g.op("Add", x, g.weight(g.read("encoder.embeddings.patch_projection.bias")))
    for axis in "row", "column":
        places = g.input(f"{axis}s", ["patches"], TensorProto.INT64)
        x = g.op("Add", x, g.embed(places, f"encoder.embeddings.{axis}_embedder"))

    for index in range(layers):
        layer = f"encoder.encoder.layer.{index}"
        normed = g.norm(x, f"{layer}.pre_attention_layer_norm")
        parts = [g.linear(normed, f"{layer}.attention.{part}") for part in ("query", "key", "value")]
        mixed = g.op("MultiHeadAttention", *parts, domain=_MICROSOFT, num_heads=g.heads, scale=1.0)
        x = g.op("Add", x, g.linear(mixed, f"{layer}.attention.output"))
        x = g.op("Add", x, g.feed_forward(g.norm(x, f"{layer}.pre_mlp_layer_norm"), f"{layer}.mlp"))

    x = g.norm(x, "encoder.layernorm")
    for index in range(layers):
        attention = f"decoder.layer.{index}.encoder_decoder_attention.attention"
        g.output(f"image_keys_{index}", g.by_head(x, f"{attention}.key", keys=True))
        g.output(f"image_values_{index}", g.by_head(x, f"{attention}.value"))


def _decoder(g: _Graph, layers: int) -> None:
    """The outputs are the next token's probabilities, then each past_* input with this token added."""
    x = g.embed(g.input("token", [1], TensorProto.INT64), "decoder.embed_tokens")
    distances = g.op("Range", g.input("position", [], TensorProto.INT64), g.constant(-1), g.constant(-1))
    distances = g.op("Min", distances, g.constant(_MAX_DISTANCE))
    bias = g.op("Gather", g.weight(_bias_by_distance(g.read(_POSITION_BIAS))), distances, axis=2)
    keys_shape: list[int | str] = [g.heads, g.head_width]
    present: dict[str, str] = {}

    for index in range(layers):
        own, image, mlp = (
            f"decoder.layer.{index}.{part}" for part in ("self_attention", "encoder_decoder_attention", "mlp")
        )
        normed = g.norm(x, f"{own}.layer_norm")
        keys = g.input(f"past_keys_{index}", [*keys_shape, "past"])
        values = g.input(f"past_values_{index}", [g.heads, "past", g.head_width])
        keys = g.op("Concat", keys, g.by_head(normed, f"{own}.attention.key", keys=True), axis=2)
        values = g.op("Concat", values, g.by_head(normed, f"{own}.attention.value"), axis=1)
        present |= {f"keys_{index}": keys, f"values_{index}": values}
        x = g.op("Add", x, g.attend(normed, f"{own}.attention", keys, values, bias))

        keys = g.input(f"image_keys_{index}", [*keys_shape, "patches"])
        values = g.input(f"image_values_{index}", [g.heads, "patches", g.head_width])
        x = g.op("Add", x, g.attend(g.norm(x, f"{image}.layer_norm"), f"{image}.attention", keys, values))
        x = g.op("Add", x, g.feed_forward(g.norm(x, f"{mlp}.layer_norm"), f"{mlp}.DenseReluDense"))

    logits = g.linear(g.norm(x, "decoder.final_layer_norm"), "decoder.lm_head")
    for name, value in {"probabilities": g.op("Softmax", logits), **present}.items():
        g.output(name, value)


def _bias_by_distance(by_bucket: Array) -> Array:
    """T5's position bias as (head, 1, distance). Near tokens have a bucket each; far ones share."""
    near = len(by_bucket) // 2
    distances = np.arange(_MAX_DISTANCE + 1)
    far = near + (np.log(np.maximum(distances, near) / near) / np.log(_MAX_DISTANCE / near) * near).astype(
        int
    )
    buckets = np.where(distances < near, distances, np.minimum(far, len(by_bucket) - 1))
    return by_bucket[buckets].T[:, None, :]
