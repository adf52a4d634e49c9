"""From an image to the encoder's inputs, as Pix2Struct was trained to see it."""

import functools
import io
import math
from importlib import resources
from typing import Any

import numpy as np
from numpy.typing import NDArray
from PIL import Image, ImageDraw, ImageFont

QUESTION = "Generate underlying data table of the figure below:"
FONT = resources.files(__package__) / "font" / "LiberationSans-Regular.ttf"  # has Arial's metrics

_MARGIN = 5
_PATCH = 16
_MAX_PATCHES = 2048
_MAX_SIDE = 4096  # far more than the patches hold; bounds memory whatever the image's size and shape


def to_patches(image: Image.Image) -> dict[str, NDArray[Any]]:
    """Cut the RGB image, under its question, into normalized patches with their rows and columns."""
    page = _under_question(image)
    scale = math.sqrt(_MAX_PATCHES * (_PATCH / page.height) * (_PATCH / page.width))
    rows, columns = (int(scale * side / _PATCH) for side in (page.height, page.width))

    size = columns * _PATCH, rows * _PATCH
    bands = [band.convert("F").resize(size, Image.Resampling.BILINEAR) for band in page.split()]
    levels, counts = np.arange(256), np.reshape(page.histogram(), (3, 256)).sum(axis=0)
    mean = np.average(levels, weights=counts)
    deviation = np.sqrt(np.average((levels - mean) ** 2, weights=counts))
    pixels = ((np.dstack([*map(np.asarray, bands)]) - mean) / deviation).astype(np.float32)

    patches = pixels.reshape(rows, _PATCH, columns, _PATCH, 3).swapaxes(1, 2).reshape(1, rows * columns, -1)
    places = np.indices((rows, columns), np.int64).reshape(2, -1) + 1  # 0 stood for padding in training
    return {"pixels": patches, "rows": places[0], "columns": places[1]}


def _under_question(image: Image.Image) -> Image.Image:
    question = _question()
    scale = min(max(question.width / image.width, 1), _MAX_SIDE / max(image.size))
    width = max(round(image.width * scale), 1)
    # Without the gap, shrinking a strip millions of pixels long takes gigabytes.
    image = image.resize((width, max(int(image.height * scale), 1)), reducing_gap=3)
    if width > question.width:
        question = question.resize((width, int(question.height * (width / question.width))))
    page = Image.new("RGB", (question.width, question.height + image.height), "white")
    page.paste(question)
    page.paste(image, (0, question.height))
    return page


@functools.cache
def _question() -> Image.Image:
    # The basic layout is the one that every build of Pillow has.
    font = ImageFont.truetype(io.BytesIO(FONT.read_bytes()), 36, layout_engine=ImageFont.Layout.BASIC)
    *_, width, height = map(int, font.getbbox(QUESTION))
    banner = Image.new("RGB", (width + 2 * _MARGIN, height + 2 * _MARGIN), "white")
    ImageDraw.Draw(banner).text((_MARGIN, _MARGIN), QUESTION, fill="black", font=font)
    return banner
