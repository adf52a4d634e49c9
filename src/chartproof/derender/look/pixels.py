"""Boxes, colours and runs. Pixel i covers the stretch from i to i + 1."""

from collections.abc import Iterable
from typing import Any, NamedTuple

import cv2
import numpy as np
from numpy.typing import ArrayLike, NDArray

Array = NDArray[Any]
Colour = tuple[int, int, int]


class Box(NamedTuple):
    left: float
    top: float
    right: float
    bottom: float

    @classmethod
    def around(cls, boxes: Iterable["Box"]) -> "Box":
        lefts, tops, rights, bottoms = zip(*boxes, strict=True)
        return cls(min(lefts), min(tops), max(rights), max(bottoms))

    @classmethod
    def of(cls, mask: Array) -> "Box":
        left, top, width, height = cv2.boundingRect(mask.astype(np.uint8))
        return cls(left, top, left + width, top + height)

    @property
    def x(self) -> float:
        return (self.left + self.right) / 2

    @property
    def y(self) -> float:
        return (self.top + self.bottom) / 2

    @property
    def width(self) -> float:
        return self.right - self.left

    @property
    def height(self) -> float:
        return self.bottom - self.top

    @property
    def area(self) -> tuple[slice, slice]:
        """The index of its pixels in an image."""
        left, top, right, bottom = (max(round(edge), 0) for edge in self)
        return slice(top, bottom), slice(left, right)

    def grown(self, across: float, down: float | None = None) -> "Box":
        down = across if down is None else down
        return Box(self.left - across, self.top - down, self.right + across, self.bottom + down)

    def moved(self, across: float, down: float) -> "Box":
        return Box(self.left + across, self.top + down, self.right + across, self.bottom + down)

    def holds(self, x: float, y: float) -> bool:
        return self.left <= x <= self.right and self.top <= y <= self.bottom

    def distance(self, x: float, y: float) -> float:
        return float(np.hypot(max(self.left - x, 0, x - self.right), max(self.top - y, 0, y - self.bottom)))


def difference(pixels: Array, colour: Colour) -> Array:
    """How far each pixel is from a colour, in the channel where it is furthest."""
    red, green, blue = cv2.split(cv2.absdiff(np.ascontiguousarray(pixels), np.array([*colour, 0.0])))
    return np.asarray(cv2.max(cv2.max(red, green), blue))


def apart(one: Colour, other: Colour) -> int:
    return max(abs(a - b) for a, b in zip(one, other, strict=True))


def middle_colour(pixels: Array) -> Colour:
    red, green, blue = np.median(pixels.reshape(-1, 3), axis=0)
    return int(red), int(green), int(blue)


def common_colours(pixels: Array, *, least: int = 1, most: int = 16) -> list[tuple[Colour, int]]:
    """The commonest colours and their counts. Near shades count as one, as compression scatters them."""
    pixels = pixels.reshape(-1, 3)
    bins = (pixels >> 3).astype(np.int32) @ np.array([1024, 32, 1], np.int32)
    counts = np.bincount(bins, minlength=32**3)
    used = np.flatnonzero(counts)
    counts = counts[used]
    means = np.stack([np.bincount(bins, channel)[used] for channel in pixels.T], axis=-1) / counts[:, None]
    found: list[tuple[Colour, int]] = []
    while len(found) < most and counts.any():
        peak = means[counts.argmax()]
        near = np.abs(means - peak).max(axis=1) <= 12
        if (count := int(counts[near].sum())) < least:
            break
        found.append((middle_colour(peak.round()), count))
        counts = np.where(near, 0, counts)
    return found


def runs(flags: ArrayLike, *, bridge: int = 0) -> list[tuple[int, int]]:
    """Where each stretch of true values starts and ends. Gaps up to `bridge` long do not end one."""
    places = np.flatnonzero(flags)
    if not places.size:
        return []
    breaks = np.flatnonzero(np.diff(places) > bridge + 1)
    starts, ends = places[np.r_[0, breaks + 1]], places[np.r_[breaks, -1]] + 1
    return list(zip(starts.tolist(), ends.tolist(), strict=True))


def opened(mask: Array, width: int, height: int | None = None) -> Array:
    """The mask without whatever a box of this size does not fit into."""
    kernel = np.ones((height or width, width), np.uint8)
    rows, columns = kernel.shape
    core = cv2.erode(mask.astype(np.uint8), kernel, anchor=(0, 0), borderValue=0)
    return np.asarray(cv2.dilate(core, kernel, anchor=(columns - 1, rows - 1)) > 0)


def widened(mask: Array, by: int) -> Array:
    return np.asarray(cv2.dilate(mask.astype(np.uint8), np.ones((2 * by + 1,) * 2, np.uint8)) > 0)


def pieces(mask: Array) -> tuple[Array, list[Box]]:
    """Each pixel's connected piece, counted from 1, and the pieces' boxes."""
    _, labels, stats, _ = cv2.connectedComponentsWithStats(mask.astype(np.uint8))
    return labels, [Box(x, y, x + width, y + height) for x, y, width, height, _ in stats[1:].tolist()]


def depth(mask: Array) -> Array:
    """Each pixel's distance from the mask's edge: 1 at the edge."""
    return np.asarray(cv2.distanceTransform(np.pad(mask, 1).astype(np.uint8), cv2.DIST_L2, 5)[1:-1, 1:-1])
