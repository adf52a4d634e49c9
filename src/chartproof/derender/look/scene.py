"""An image with its text, seen so that values grow upwards."""

from collections.abc import Iterable
from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np

from chartproof.derender.look.pixels import Array, Box, Colour, common_colours
from chartproof.derender.look.text import Text


@dataclass(frozen=True, eq=False)
class Scene:
    """Turned a quarter to the left, horizontal bars stand upright, so one set of rules measures both.

    A text's own box stays where it is in the image. `box` gives its place in `pixels`.
    """

    pixels: Array
    texts: list[Text]
    turned: bool = False

    @cached_property
    def page(self) -> Colour:
        """The colour around the chart."""
        inset = min(self.pixels.shape[:2]) // 50  # a frame may run around the edge
        inner = self.pixels[inset : len(self.pixels) - inset, inset : self.pixels.shape[1] - inset]
        return common_colours(np.concatenate([inner[0], inner[-1], inner[:, 0], inner[:, -1]]), most=1)[0][0]

    @property
    def frame(self) -> Box:
        return Box(0, 0, self.pixels.shape[1], len(self.pixels))

    def turn(self) -> "Scene":
        return replace(self, pixels=np.ascontiguousarray(np.rot90(self.pixels)), turned=True)

    def box(self, text: Text) -> Box:
        return self.place(text.box)

    def place(self, box: Box) -> Box:
        """Where a part of the image is in `pixels`."""
        height = len(self.pixels)
        return Box(box.top, height - box.right, box.bottom, height - box.left) if self.turned else box

    def in_image(self, box: Box) -> Box:
        height = len(self.pixels)
        return Box(height - box.bottom, box.left, height - box.top, box.right) if self.turned else box

    def mask(self, boxes: Iterable[Box]) -> Array:
        covered = np.zeros(self.pixels.shape[:2], bool)
        for box in boxes:
            covered[box.area] = True
        return covered

    def lettering(self, texts: Iterable[Text] | None = None) -> Array:
        return self.mask(self.box(text).grown(1) for text in (self.texts if texts is None else texts))
