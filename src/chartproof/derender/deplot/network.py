"""DePlot's network, Pix2Struct, written out as two ONNX graphs straight from the published weights.

The encoder runs once an image and returns the keys and values that each decoder layer attends to.
The decoder takes any number of tokens a call.
"""

from collections.abc import Callable, Sequence
from pathlib import Path
from typing import BinaryIO

import numpy as np
from onnx import TensorProto
from safetensors import safe_open
from tqdm import tqdm  # type: ignore[import-untyped]

from chartproof.derender.deplot.graph import MICROSOFT, Array, Graph

_Linears = Callable[[Graph, str, Sequence[Array]], list[str]]

_MAX_DISTANCE = 128  # tokens further back than this share one position bias
_POSITION_BIAS = "decoder.layer.0.self_attention.attention.relative_attention_bias.weight"
_PARTS = "query", "key", "value"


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

        for name, wire, rounded in (
            ("encoder", _encoder, Graph.linears_in_bulk),
            ("decoder", _decoder, Graph.linears_by_row),
        ):
            with (folder / f"{name}.weights").open("wb") as file:
                graph = _Layers(read, file, heads, width, rounded if int8 else Graph.linears)
                wire(graph, layers)
            graph.save(folder / f"{name}.onnx")


class _Layers(Graph):
    """The parts of a transformer, each with the weights of its published name."""

    def __init__(
        self, read: Callable[[str], Array], file: BinaryIO, heads: int, width: int, linears: _Linears
    ) -> None:
        super().__init__(file)
        self.read, self.heads, self.width, self.depth = read, heads, width, width // heads
        self._linears, self._int8 = linears, linears is not Graph.linears

    def embed(self, indices: str, name: str) -> str:
        return self.op("Gather", self.weight(self.read(f"{name}.weight")), indices)

    def project(self, x: str, name: str, *parts: str) -> list[str]:
        return self._linears(self, x, [self.read(f"{name}.{part}.weight") for part in parts])

    def norm(self, x: str, name: str) -> str:
        return self.rms_norm(x, self.read(f"{name}.weight"))

    def add_output(self, x: str, mixed: str, attention: str) -> str:
        return self.op("Add", x, *self.project(self.reshape(mixed, -1, self.width), attention, "output"))

    def add_feed_forward(self, x: str, norm: str, name: str) -> str:
        gate, signal = self.project(self.norm(x, norm), name, "wi_0", "wi_1")
        gated = self.op("Mul", self.op("Gelu", gate, approximate="tanh"), signal)
        return self.op("Add", x, *self.project(gated, name, "wo"))

    def by_head(self, x: str, *, keys: bool = False) -> str:
        """As (head, position, depth); keys as (head, depth, position), ready to be multiplied."""
        split = self.reshape(x, -1, self.heads, self.depth)
        return self.op("Transpose", split, perm=[1, 2, 0] if keys else [1, 0, 2])

    def attend(self, queries: str, keys: str, values: str, bias: str | None = None) -> str:
        """As in T5, the scores are not scaled."""
        scores = self.op("MatMul", queries, keys)
        return self.op("MatMul", self.op("Softmax", self.op("Add", scores, bias) if bias else scores), values)

    def output_image(self, index: int, keys: str, values: str) -> None:
        """Hand a layer's keys and values to `attend_to_image`. Every step reads them, so bytes save time."""
        for name, x in ("keys", keys), ("values", values):
            if self._int8:
                mean = self.op("ReduceMean", x, self.constant([0]))
                x, peaks = self.quantize(self.op("Sub", x, mean), axis=0)
                self.output(f"image_{name}_peaks_{index}", self.by_head(peaks))
                if name == "values":  # the keys' mean adds the same to every score, so it changes nothing
                    self.output(f"image_values_mean_{index}", self.by_head(mean))
            kind = TensorProto.UINT8 if self._int8 else TensorProto.FLOAT
            self.output(f"image_{name}_{index}", self.by_head(x, keys=name == "keys"), kind)

    def attend_to_image(self, index: int, queries: str) -> str:
        kind = TensorProto.UINT8 if self._int8 else TensorProto.FLOAT
        keys = self.input(f"image_keys_{index}", [self.heads, self.depth, "patches"], kind)
        values = self.input(f"image_values_{index}", [self.heads, "patches", self.depth], kind)
        if not self._int8:
            return self.attend(queries, keys, values)
        key_peaks, value_peaks, mean = (
            self.input(f"image_{name}_{index}", [self.heads, 1, self.depth])
            for name in ("keys_peaks", "values_peaks", "values_mean")
        )
        shares = self.op("Softmax", self.product(self.op("Mul", queries, key_peaks), keys))
        return self.op("Add", self.op("Mul", self.product(shares, values, signed=False), value_peaks), mean)


def _encoder(g: _Layers, layers: int) -> None:
    pixels = g.input("pixels", [1, "patches", "depth"])
    (x,) = g.linears(pixels, [g.read("encoder.embeddings.patch_projection.weight")])
    x = g.op("Add", x, g.weight(g.read("encoder.embeddings.patch_projection.bias")))
    for axis in "row", "column":
        places = g.input(f"{axis}s", ["patches"], TensorProto.INT64)
        x = g.op("Add", x, g.embed(places, f"encoder.embeddings.{axis}_embedder"))

    for index in range(layers):
        layer = f"encoder.encoder.layer.{index}"
        parts = g.project(g.norm(x, f"{layer}.pre_attention_layer_norm"), f"{layer}.attention", *_PARTS)
        parts = [g.reshape(part, 1, -1, g.width) for part in parts]
        mixed = g.op("MultiHeadAttention", *parts, domain=MICROSOFT, num_heads=g.heads, scale=1.0)
        x = g.add_output(x, mixed, f"{layer}.attention")
        x = g.add_feed_forward(x, f"{layer}.pre_mlp_layer_norm", f"{layer}.mlp")

    x = g.reshape(g.norm(x, "encoder.layernorm"), -1, g.width)
    for index in range(layers):
        attention = f"decoder.layer.{index}.encoder_decoder_attention.attention"
        g.output_image(index, *g.project(x, attention, "key", "value"))


def _decoder(g: _Layers, layers: int) -> None:
    """The outputs are the probabilities after each token, then each past_* input with the tokens added.

    Of the past, only what lies before `position` is used. The rest came of wrong guesses.
    """
    tokens = g.input("token", ["tokens"], TensorProto.INT64)
    position = g.input("position", [], TensorProto.INT64)
    x = g.embed(tokens, "decoder.embed_tokens")
    end = g.op("Add", position, g.op("Size", tokens))
    new, every = (g.op("Range", start, end, g.constant(1)) for start in (position, g.constant(0)))
    distances = g.op("Sub", g.reshape(new, -1, 1), every)
    distances = g.op("Clip", distances, g.constant(-1), g.constant(_MAX_DISTANCE))
    bias = g.op("Gather", g.weight(_bias_by_distance(g.read(_POSITION_BIAS))), distances, axis=1)
    kept = g.constant([0]), g.reshape(position, 1)
    present: dict[str, str] = {}

    def extend(name: str, shape: list[int | str], added: str) -> str:
        axis = shape.index("past")
        past = g.op("Slice", g.input(f"past_{name}", shape), *kept, g.constant([axis]))
        present[name] = g.op("Concat", past, added, axis=axis)
        return present[name]

    for index in range(layers):
        own, image, mlp = (
            f"decoder.layer.{index}.{part}" for part in ("self_attention", "encoder_decoder_attention", "mlp")
        )
        queries, keys, values = g.project(g.norm(x, f"{own}.layer_norm"), f"{own}.attention", *_PARTS)
        keys = extend(f"keys_{index}", [g.heads, g.depth, "past"], g.by_head(keys, keys=True))
        values = extend(f"values_{index}", [g.heads, "past", g.depth], g.by_head(values))
        mixed = g.attend(g.by_head(queries), keys, values, bias)
        x = g.add_output(x, g.op("Transpose", mixed, perm=[1, 0, 2]), f"{own}.attention")

        (queries,) = g.project(g.norm(x, f"{image}.layer_norm"), f"{image}.attention", "query")
        mixed = g.attend_to_image(index, g.by_head(queries))
        x = g.add_output(x, g.op("Transpose", mixed, perm=[1, 0, 2]), f"{image}.attention")
        x = g.add_feed_forward(x, f"{mlp}.layer_norm", f"{mlp}.DenseReluDense")

    (logits,) = g.project(g.norm(x, "decoder.final_layer_norm"), "decoder", "lm_head")
    for name, value in {"probabilities": g.op("Softmax", logits), **present}.items():
        g.output(name, value)


def _bias_by_distance(by_bucket: Array) -> Array:
    """T5's position bias as (head, distance). Near tokens have a bucket each; far ones share.

    The last column, distance -1, hides the tokens that come later.
    """
    near = len(by_bucket) // 2
    distances = np.arange(_MAX_DISTANCE + 1)
    far = near + (np.log(np.maximum(distances, near) / near) / np.log(_MAX_DISTANCE / near) * near).astype(
        int
    )
    buckets = np.where(distances < near, distances, np.minimum(far, len(by_bucket) - 1))
    return np.pad(by_bucket[buckets].T, [(0, 0), (0, 1)], constant_values=-np.inf)
