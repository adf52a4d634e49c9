"""Running DePlot on ONNX Runtime."""

import functools
import itertools
import json
import threading
from collections.abc import Callable, Iterable, Iterator, Sequence
from pathlib import Path

import numpy as np
from numpy.typing import NDArray
from PIL import Image

from chartproof.derender import runtime
from chartproof.derender.deplot import cache, rows
from chartproof.derender.deplot.confidence import Token
from chartproof.derender.deplot.drafting import Drafter
from chartproof.derender.deplot.patches import to_patches

MAX_TOKENS = 1536  # about 100 rows of one series

_START, _END = 0, 1  # token ids
_CHECK_EVERY = 16  # tokens
_MOST_GUESSES = 11  # a step
_loading = threading.Lock()


class Model:
    def __init__(self, folder: Path, device: str = "cpu") -> None:
        self._device = device
        self._encoder = runtime.session(folder / "encoder.onnx", device)
        self._decoder = runtime.session(folder / "decoder.onnx", device)
        vocabulary = json.loads((folder / "vocabulary.json").read_bytes())
        self._pieces: list[str] = [piece.replace("▁", " ") for piece in vocabulary]
        self._ids = {piece: index for index, piece in enumerate(self._pieces)}
        one_at_a_time = self._decoder.get_inputs()[0].shape == [1]  # in the cache's first format
        self._most_guesses = 0 if one_at_a_time else _MOST_GUESSES
        self._running = threading.Lock()

    def transcribe(self, image: Image.Image, hints: Sequence[str] = ()) -> tuple[list[Token], bool]:
        """What the model writes for an RGB image, and whether it came to its end.

        `hints` are the lines of text in the image, in reading order. Good ones save time.
        """
        with self._running:  # one image keeps every core busy, so a second would only add its memory
            return take_table(self.tokens(image, hints))

    def tokens(self, image: Image.Image, hints: Sequence[str] = ()) -> Iterator[Token]:
        """The likeliest next piece of text and its probability, until the model says that it is done."""
        step, drafter = self._look_at(image), Drafter(self._ids, hints)
        token, position = _START, 0
        while True:
            guesses = list(itertools.islice(drafter.draft(), self._most_guesses))
            for probabilities, guess in zip(step([token, *guesses], position), [*guesses, None], strict=True):
                token, position = int(probabilities.argmax()), position + 1
                if token == _END:
                    return
                yield Token(self._pieces[token], float(probabilities[token]))
                drafter.follow(self._pieces[token])
                if token != guess:
                    break

    def _look_at(self, image: Image.Image) -> Callable[[list[int], int], NDArray[np.float32]]:
        """Run the encoder. The result gives the probabilities after each of the tokens at a position.

        Keys and values are bound, so they stay on the device that made them.
        """
        encoder, decoder = self._encoder.io_binding(), self._decoder.io_binding()
        for name, array in to_patches(image).items():
            encoder.bind_cpu_input(name, array)
        seen = [output.name for output in self._encoder.get_outputs()]
        for name in seen:
            encoder.bind_output(name, self._device)
        self._encoder.run_with_iobinding(encoder)
        for name, value in zip(seen, encoder.get_outputs(), strict=True):
            decoder.bind_ortvalue_input(name, value)
        past = {tensor.name: tensor.shape for tensor in self._decoder.get_inputs() if "past" in tensor.shape}
        for name, shape in past.items():
            decoder.bind_cpu_input(name, np.zeros([0 if n == "past" else n for n in shape], np.float32))

        def step(tokens: list[int], position: int) -> NDArray[np.float32]:
            decoder.bind_cpu_input("token", np.array(tokens, np.int64))
            decoder.bind_cpu_input("position", np.array(position, np.int64))
            decoder.bind_output("probabilities", "cpu")
            for name in past:
                decoder.bind_output(name.removeprefix("past_"), self._device)
            self._decoder.run_with_iobinding(decoder)
            probabilities, *present = decoder.get_outputs()
            for name, value in zip(past, present, strict=True):
                decoder.bind_ortvalue_input(name, value)
            return np.array(probabilities.numpy())

        return step


def load(folder: Path | None, *, int8: bool = True) -> Model:
    """The model, loaded once a process. On a GPU it runs in fp32."""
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
    device = runtime.best_device()
    return Model(cache.prepare(folder, int8=int8 and device == "cpu"), device)
