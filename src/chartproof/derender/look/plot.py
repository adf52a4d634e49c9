"""The part of a scene that holds the marks, and the colours in it."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property

import cv2
import numpy as np

from chartproof.derender.look.legend import Entry, blend_miss
from chartproof.derender.look.pixels import Array, Box, Colour, apart, common_colours, difference, opened
from chartproof.derender.look.scales import Scale
from chartproof.derender.look.scene import Scene
from chartproof.derender.look.text import Text, joined

_NEAR_PAGE = 45  # a plot's own ground is a tint of the page
_SAME_FILL = 30


@dataclass(frozen=True, eq=False)
class Plot:
    scene: Scene
    scale: Scale | None
    legend: Sequence[Entry]

    @cached_property
    def texts(self) -> list[Text]:
        """Those that are neither ticks of the value axis nor in the legend."""
        taken = [*(self.scale.ticks if self.scale else ()), *(entry.name for entry in self.legend)]
        return [text for text in self.scene.texts if not text.is_part_of(taken)]

    @cached_property
    def labels(self) -> list[Text]:
        return self.labels_under(self.scale.places[-1]) if self.scale else []

    @cached_property
    def region(self) -> Box:
        """Marks may run up to a step past the outer ticks."""
        if not self.scale:
            return self.scene.frame
        places, step = self.scale.places, self.scale.step
        floor = min((self.scene.box(text).top - 1 for text in self.labels), default=np.inf)
        bottom = max(min(places[-1] + 2 * step, floor), places[-1] + 2)
        return self.scene.frame._replace(top=max(places[0] - 1.3 * step, 0), bottom=bottom)

    @cached_property
    def open(self) -> Array:
        """Where marks may be."""
        keys = [Box.around([entry.key, entry.name.box]).grown(0.5 * entry.name.size) for entry in self.legend]
        ticks = self.scale.ticks if self.scale else ()
        inside = self.scene.mask([self.region]) & ~self.scene.mask(map(self.scene.place, keys))
        return np.asarray(
            inside & ~self.scene.lettering(t for t in ticks if apart(t.ground, self.scene.page) < _NEAR_PAGE)
        )

    @cached_property
    def ground(self) -> Colour:
        page = self.scene.page
        span = (
            self.region._replace(top=self.scale.places[0], bottom=self.scale.places[-1])
            if self.scale
            else self.region
        )
        pixels = self.scene.pixels[span.area][::2, ::2]
        for colour, count in common_colours(pixels, least=pixels.size // 3 // 8, most=3):
            tint = 3 < apart(colour, page) < _NEAR_PAGE
            keyed = any(apart(colour, entry.colour) < 10 for entry in self.legend)
            if not keyed and (tint or count > 0.6 * pixels.size / 3) and self._surrounds(colour):
                return colour
        return page

    @cached_property
    def fills(self) -> list[tuple[Colour, Array]]:
        """The colours that fill patches, each with its mask."""
        pixels, kernel = self.scene.pixels, np.ones((3, 3), np.uint8)
        flat = difference(cv2.morphologyEx(pixels, cv2.MORPH_GRADIENT, kernel), (0, 0, 0)) < 10
        grounds = [self.ground, self.scene.page]
        for ground in grounds:
            flat &= difference(pixels, ground) > 14
        colours = [colour for colour, _ in common_colours(pixels[flat & self.open], least=25, most=24)]
        for index in reversed(range(1, len(colours))):  # compression tints a fill's edges
            keyed = any(apart(colours[index], entry.colour) < 6 for entry in self.legend)
            if not keyed and min(apart(colours[index], other) for other in colours[:index]) < 22:
                del colours[index]
        distances = np.stack([difference(pixels, colour) for colour in (*colours, *grounds)])
        nearest, close = distances.argmin(axis=0), (distances.min(axis=0) < _SAME_FILL) & self.open
        return [(colour, close & (nearest == index)) for index, colour in enumerate(colours)]

    @property
    def has_patches(self) -> bool:
        return any(opened(mask, 12).any() for _, mask in self.fills)

    def entries_of(self, colours: Sequence[Colour]) -> list[Entry | None]:
        """The legend's entry for each colour. None has two."""
        pairs = sorted(
            (blend_miss(colour, entry.colour, self.ground), i, j)
            for i, colour in enumerate(colours)
            for j, entry in enumerate(self.legend)
        )
        chosen: dict[int, int] = {}
        for miss, i, j in pairs:
            if miss < 45 and i not in chosen and j not in chosen.values():
                chosen[i] = j
        return [self.legend[chosen[i]] if i in chosen else None for i in range(len(colours))]

    def labels_under(self, floor: float) -> list[Text]:
        """The labels of the other axis: the fullest row of text under the marks."""
        boxes = {text: box for text in self.texts if (box := self.scene.box(text)).top > floor - 1}
        if self.scene.turned:
            boxes = {text: box for text, box in boxes.items() if text.level}
        rows = [
            [
                other
                for other in boxes
                if abs(boxes[other][side] - box[side]) <= (0.6 if text.level else 1.2) * text.size + 1
            ]
            for text, box in sorted(boxes.items(), key=lambda item: item[1].top)
            for side in ((1, 3) if self.scene.turned else (1,))
        ]
        most = max(map(len, rows), default=0)
        row = next((row for row in rows if len(row) >= max(0.6 * most, min(most, 2))), [])
        if self.scene.turned:  # the lines of a label that wraps may be centred on each other
            return row + [
                t for t in boxes if t not in row and any(_follows(t, o) or _follows(o, t) for o in row)
            ]
        rest = sorted(
            (text for text in boxes if text not in row and text.level), key=lambda text: text.box.top
        )
        # Where several labels wrap, what follows one is not the axis's title, even with more space between.
        loose = sum(any(_follows(text, label, 1.15) for text in rest) for label in row) > 1
        for text in (text for text in rest if loose or not _is_title(text, row)):
            for index, label in enumerate(row):
                if label.level and _follows(text, label, 1.15 if loose else 0.68):
                    row[index] = joined([label, text])
                    break
        return row

    def _surrounds(self, colour: Colour) -> bool:
        """Whether it lies along the top of the plot, as no fill but a full stack's does."""
        if not self.scale:
            return True
        top = self.scale.places[0]
        band = self.scene.pixels[self.region._replace(top=top + 2, bottom=top + self.scale.step / 3 + 3).area]
        return bool(band.size and (difference(band, colour) < 8).mean() > 0.2)


def _follows(line: Text, above: Text, spacing: float = 0.68) -> bool:
    """Whether it is the next line of the same label."""
    size = max(line.size, above.size)
    aligned = min(abs(line.box.x - above.box.x), abs(line.box.right - above.box.right)) < size
    return aligned and -0.3 * size <= line.box.top - above.box.bottom <= spacing * size


def _is_title(text: Text, row: Sequence[Text]) -> bool:
    """An axis's title stands under the middle label, and begins with a capital."""
    places = [label.box.x for label in row]
    centred = len(places) > 1 and abs(text.box.x - (min(places) + max(places)) / 2) <= text.size
    return centred and text.words[0].isupper()
