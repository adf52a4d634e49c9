"""Running DePlot on ONNX Runtime."""

import functools
import json
import os
import threading
from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import Any

import numpy as np
from PIL import Image

from chartproof.derender.deplot import cache, rows
from chartproof.derender.deplot.confidence import Token
from chartproof.derender.deplot.patches import to_patches

MAX_TOKENS = 1536  # about 100 rows of one series

_START, _END = 0, 1  # token ids
_CHECK_EVERY = 16  # tokens
_loading = threading.Lock()


class Model:
    def __init__(self, folder: Path) -> None:
        self._encoder = _session(folder / "encoder.onnx")
        self._decoder = _session(folder / "decoder.onnx")
        self._pieces: list[str] = json.loads((folder / "vocabulary.json").read_bytes())
        self._running = threading.Lock()

    def transcribe(self, image: Image.Image) -> tuple[list[Token], bool]:
        """What the model writes for an RGB image, and whether it came to its end."""
        with self._running:  # one image keeps every core busy, so a second would only add its memory
            return take_table(self.tokens(image))

    def tokens(self, image: Image.Image) -> Iterator[Token]:
        """The likeliest next piece of text and its probability, until the model says that it is done."""
        names = [output.name for output in self._encoder.get_outputs()]
        seen = dict(zip(names, self._encoder.run(names, to_patches(image)), strict=True))
        past = {
            tensor.name: np.zeros([0 if size == "past" else size for size in tensor.shape], np.float32)
            for tensor in self._decoder.get_inputs()
            if "past" in tensor.shape
        }
        token, position = _START, 0
        while True:
            step = {"token": np.array([token], np.int64), "position": np.array(position, np.int64)}
            (probabilities,), *present = self._decoder.run(None, step | seen | past)
            token = int(probabilities.argmax())
            if token == _END:
                return
            yield Token(self._pieces[token].replace("▁", " "), float(probabilities[token]))
            past, position = dict(zip(past, present, strict=True)), position + 1


def load(folder: Path | None, *, int8: bool = True) -> Model:
    """The model, loaded once a process."""
    with _loading:
        return _load(folder, int8)


def take_table(stream: Iterable[Token]) -> tuple[list[Token], bool]:
    """Take tokens until they end (True), or until more of them would be of no use (False)."""
    tokens: list[Token] = []
    for token in stream:
        tokens.append(token)
        if len(tokens) % _CHECK_EVERY == 0:
            table = rows.split("".join(token.text for token in tokens))
            if (
                len(tokens) >= MAX_TOKENS
                or rows.loop_start(table) is not None
                or rows.is_square_of_years(table)
            ):
                return tokens, False
    return tokens, True


@functools.cache
def _load(folder: Path | None, int8: bool) -> Model:
    return Model(cache.prepare(folder, int8=int8))


def _session(path: Path) -> Any:
    os.environ.setdefault("ORT_DISABLE_TELEMETRY", "1")  # official builds report to Microsoft by default
    import onnxruntime  # type: ignore[import-untyped]

    options = onnxruntime.SessionOptions()
    # Threads that spin while they wait slow everything down once the cores are shared.
    options.add_session_config_entry("session.intra_op.allow_spinning", "0")
    return onnxruntime.InferenceSession(path, options, providers=["CPUExecutionProvider"])
