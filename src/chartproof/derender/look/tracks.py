"""Following lines, and the edges of areas, from one column of pixels to the next."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import NamedTuple

import cv2
import numpy as np

from chartproof.derender.look.pixels import (
    Array,
    Colour,
    apart,
    common_colours,
    depth,
    difference,
    opened,
    pieces,
    runs,
    widened,
)
from chartproof.derender.look.plot import Plot

_FAINTEST = 22  # contrast of a line with its ground
_GREY = 36  # spread of the channels; some styles tint their axes
_MOST_LINES = 8  # with no legend to tell their colours


class Marker(NamedTuple):
    """A dot on a line, or a run of dots that touch."""

    first: float
    last: float
    y: float


@dataclass(frozen=True, eq=False)
class Track:
    colour: Colour
    heights: Array  # for each column of the image; NaN where the line is not seen
    width: float = 0
    markers: Sequence[Marker] = ()

    @property
    def seen(self) -> Array:
        return np.flatnonzero(~np.isnan(self.heights))


def follow_lines(plot: Plot) -> tuple[list[Track], Array] | None:
    """A track for each line, and all their ink. None if the ink is not one line in each colour."""
    pixels, ground = plot.scene.pixels, plot.ground
    contrast = difference(pixels, ground)
    ink = (contrast > _FAINTEST) & plot.open & ~_furniture(plot)
    if not ink.any():
        return None
    ridge = cv2.dilate(np.where(ink, contrast, 0), np.ones((3, 3), np.uint8))
    ink &= contrast >= 0.4 * ridge
    bare = ink & ~widened(plot.scene.lettering(), 1)
    keyed = [entry.colour for entry in plot.legend]
    colours = keyed or _colours(pixels, ground, bare & (contrast >= 0.9 * ridge))
    if not colours:
        return None

    # A pixel at a line's edge is a blend of its colour and the ground. The ridge beside it tells the shade.
    seen = pixels[ink].astype(np.float32) - ground
    full = np.array(colours, np.float32) - ground
    lengths = np.maximum(np.linalg.norm(full, axis=1), 1)
    along = seen @ full.T / lengths
    off_hue = np.sqrt(np.maximum((seen**2).sum(axis=1, keepdims=True) - along**2, 0))
    off_hue = np.where(along > 0, off_hue, np.inf) * (ridge[ink] / contrast[ink])[:, None]
    shade = ridge[ink][:, None] / np.maximum(np.abs(full).max(axis=1), 1)
    off_shade = np.where(shade < 1, 0.3 * (1 - shade), 0.6 * (shade - 1)) * lengths
    misses = np.where((off_hue < 14 + 0.16 * lengths) & (shade > 0.45), off_hue + off_shade, np.inf)
    if np.ptp(full, axis=1).min() > _GREY / 2:  # then what is grey is lettering or a frame
        off_grey = np.std(seen, axis=1) * 3**0.5 * ridge[ink] / contrast[ink]
        misses[off_grey < 0.3 * off_hue.min(axis=1)] = np.inf
    owners = np.full(ink.shape, -1, np.int8)
    owners[ink] = np.where(misses.min(axis=1) < 70, misses.argmin(axis=1), -1)

    tracks = []
    for index, colour in enumerate(colours):
        alike = (text for text in plot.texts if _could_be(text.ink, colour, ground))
        own = owners == index
        dots = opened(own, 5)  # OCR takes two of them for an 8
        track = _follow(own & (~plot.scene.lettering(alike) | widened(dots, 2)), contrast, colour, ink)
        if track:
            tracks.append(track)
        elif keyed:
            return None
    if not tracks:
        return None
    among = np.zeros_like(ink)
    among[:, min(track.seen[0] for track in tracks) : max(track.seen[-1] for track in tracks)] = True
    stray = bare & among & ~widened(np.isin(owners, [colours.index(track.colour) for track in tracks]), 2)
    strong = contrast > 0.5 * min(apart(track.colour, ground) for track in tracks)
    # Ink in many columns that is none of the lines' is a series that was missed.
    return None if (stray & strong).any(axis=0).sum() > 0.45 * among[0].sum() else (tracks, ink)


def follow_areas(plot: Plot) -> list[Track] | None:
    """The upper edge of each layer, from the bottom up. None unless they stand on the axis and each other."""
    assert plot.scale
    layers = []
    for colour, mask in plot.fills:
        labels, boxes = pieces(
            cv2.morphologyEx(opened(mask, 3).astype(np.uint8), cv2.MORPH_CLOSE, np.ones((4, 4)))
        )
        mask = np.isin(labels, [i for i, box in enumerate(boxes, 1) if box.width > 0.04 * plot.region.width])
        if mask.any(axis=0).mean() > 0.25 and depth(mask).max() > 3.5:
            layers.append((colour, mask))
    if not layers:
        return None
    layers.sort(key=lambda layer: -np.nonzero(layer[1])[0].mean())
    columns = np.flatnonzero(np.any([mask.any(axis=0) for _, mask in layers], axis=0))
    if len(columns) < 0.97 * (columns[-1] - columns[0]):  # bars
        return None

    height = len(plot.scene.pixels)
    tops = [np.where(mask.any(axis=0), mask.argmax(axis=0), np.nan) for _, mask in layers]
    bottoms = [np.where(mask.any(axis=0), height - mask[::-1].argmax(axis=0), np.nan) for _, mask in layers]
    floors = [np.full_like(tops[0], np.nanmedian(bottoms[0])), *tops[:-1]]
    for (_, mask), top, bottom, floor in zip(layers, tops, bottoms, floors, strict=True):
        solid = mask.sum(axis=0) > 0.85 * (bottom - top)
        if (solid & (np.abs(bottom - floor) < 6)).sum() < 0.8 * mask.any(axis=0).sum():
            return None
    if floors[0][0] < plot.scale.places[-1] - 4:
        return None
    # An edge lies in the middle of the outline, or the blur, between two layers.
    outline = float(np.clip(np.nanmedian(tops[0] - bottoms[1]), 0, 4)) if len(layers) > 1 else 1
    return [
        Track(colour, top - outline / 2, width=5, markers=_dots_on_edge(plot, colour))
        for (colour, _), top in zip(layers, tops, strict=True)
    ]


def _dots_on_edge(plot: Plot, fill: Colour) -> list[Marker]:
    """A see-through layer's dots have the full colour of its key."""
    [entry] = plot.entries_of([fill])
    if not entry or (contrast := apart(entry.colour, fill)) < 20:
        return []
    return _markers(depth((difference(plot.scene.pixels, entry.colour) < contrast / 2) & plot.open), 1.5)


def _furniture(plot: Plot) -> Array:
    """Grid lines, frames and shaded periods: grey, and the same along a whole row or column."""
    assert plot.scale
    pixels, places = plot.scene.pixels, plot.scale.places
    found = np.zeros(pixels.shape[:2], bool)
    for usual in (
        np.median(pixels[:, ::4], axis=1, keepdims=True),
        np.median(pixels[max(int(places[0]), 0) : int(places[-1]) : 3], axis=0, keepdims=True),
    ):
        grey = np.ptp(usual - plot.ground, axis=2) < _GREY
        found |= grey & (
            difference(cv2.absdiff(pixels, np.broadcast_to(usual.astype(np.uint8), pixels.shape)), (0, 0, 0))
            < 20
        )
    # A frame or an axis may be too short to be its row's median.
    dull = np.ptp(pixels.astype(np.int16) - plot.ground, axis=2) < 25
    drawn = dull & (difference(pixels, plot.ground) > _FAINTEST) & ~found
    on_grid = plot.scene.mask(plot.region._replace(top=place - 1.5, bottom=place + 1.5) for place in places)
    found |= drawn & on_grid & ~opened(drawn, 1, 3)  # a dotted grid line
    return np.asarray(
        found
        | opened(drawn, pixels.shape[1] // 3, 1)
        | opened(drawn, 1, max(int(places[-1] - places[0]) // 2, 9))
    )


def _colours(pixels: Array, ground: Colour, ridges: Array) -> list[Colour]:
    """The hues that run across much of the plot."""
    found: list[Colour] = []
    columns = np.nonzero(ridges)[1]
    rest = pixels[ridges]
    while len(rest) and len(found) < _MOST_LINES:
        seen = rest.astype(np.float32) - ground
        lengths = np.linalg.norm(seen, axis=1)
        ways = seen / lengths[:, None]
        tried = ways[:: max(len(ways) // 100, 1)]
        alike = ways @ tried.T > 0.992
        same = alike[:, (np.sqrt(lengths) @ alike).argmax()]
        if len(np.unique(columns[same])) < 0.15 * pixels.shape[1]:
            break
        found.append(common_colours(rest[same & (lengths >= np.quantile(lengths[same], 0.6))], most=1)[0][0])
        near = ways @ ways[same].mean(axis=0) > 0.985
        rest, columns = rest[~near], columns[~near]
    return found


def _could_be(ink: Colour | None, colour: Colour, ground: Colour) -> bool:
    """Whether lettering in this ink would be taken for the line."""
    one, other = np.subtract(ink or (128, 128, 128), ground), np.subtract(colour, ground)
    return bool(one @ other > 0.985 * np.linalg.norm(one) * np.linalg.norm(other))


def _follow(mask: Array, contrast: Array, colour: Colour, ink: Array) -> Track | None:
    labels, boxes = pieces(widened(mask, 2))
    if not boxes:
        return None
    widths = np.array([0, *(box.width for box in boxes)])
    # A stretch belongs to the line if it is long, or lies near what does.
    kept = (widths > max(0.15 * widths.max(), 8))[labels] & mask
    nearby, _ = pieces(widened(mask | (ink & widened(mask, 25)), 4))
    mask = mask & np.isin(nearby, np.unique(nearby[kept]))

    heights = np.full(mask.shape[1], np.nan)
    split = piled = 0
    for column in np.flatnonzero(mask.any(axis=0)):
        stretches = runs(mask[:, column], bridge=3)
        top, bottom = max(stretches, key=lambda run: (widths[labels[run[0], column]], run[1] - run[0]))
        split += sum(b - a > 1 and widths[labels[a, column]] > 12 for a, b in stretches) > 1
        piled += sum(b - a > 4 for a, b in stretches) > 1
        weights = contrast[top:bottom, column] * mask[top:bottom, column]
        heights[column] = np.average(np.arange(top, bottom) + 0.5, weights=weights)
    seen = np.flatnonzero(~np.isnan(heights))
    if len(seen) < 5 or split > 0.25 * len(seen) or len(seen) < 0.3 * (seen[-1] - seen[0]):
        return None
    if piled > 0.1 * len(seen) and widths.max() < 0.25 * (seen[-1] - seen[0]):  # a scatter plot's dots
        return None

    depths = depth(mask)
    thickness = float(np.median(depths.max(axis=0)[seen]))
    if thickness > 4.5:
        return None
    markers = _markers(depths, thickness)
    for x, last, y in markers:
        if x == last:  # a dot's outline is not the line's course
            reach = round(depths[int(y), int(x)]) + 1
            heights[max(int(x) - reach, 0) : int(x) + reach + 1] = np.nan
            heights[int(x)] = y
    return Track(colour, heights, 2 * thickness - 0.5, markers)


def _markers(depths: Array, thickness: float) -> list[Marker]:
    """Dots are where the line is deepest. Corners and crossings are deep too, but less so."""
    deepest = depths.max(axis=0)
    bumps = sorted(deepest[start:end].max() for start, end in runs(deepest > thickness + 0.7))
    radius = bumps[-min(3, len(bumps) - 1)] if len(bumps) > 1 else 0
    if radius < max(1.3 * thickness + 0.7, 2.7):
        return []
    markers = []
    for start, end in runs(deepest >= max(0.72 * radius, thickness + 0.8), bridge=1):
        rows, columns = np.nonzero(depths[:, start:end] >= deepest[start:end].max() - 0.7)
        x, y = start + float(columns.mean()) + 0.5, float(rows.mean()) + 0.5
        touching = end - start > 1.5 * radius + 3
        markers.append(Marker(start + 2, end - 2, y) if touching else Marker(x, x, y))
    return markers
