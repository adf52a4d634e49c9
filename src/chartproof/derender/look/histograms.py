"""Measuring histograms: bars that touch, each over a range of an axis of numbers."""

import math
from itertools import pairwise

import numpy as np

from chartproof.derender.look.marks import Mark, Measurement, Name
from chartproof.derender.look.pixels import Array, Box, opened
from chartproof.derender.look.plot import Plot
from chartproof.derender.look.scales import fit_line
from chartproof.derender.look.text import is_year

_FEWEST_BINS = 4
_NARROWEST = 8  # pixels
_OUTLINE = 2


def measure_histogram(plot: Plot) -> Measurement | None:
    """None unless one colour fills even bins that stand on zero, and the labels are not simply theirs."""
    assert plot.scale
    scale, ticks = plot.scale, plot.labels
    numbers = [tick.figure.amount for tick in ticks if tick.level and tick.figure and not is_year(tick.words)]
    if scale.log or len(numbers) < max(len(ticks), 3):
        return None
    places = np.array([tick.box.x for tick in ticks])
    line = fit_line(np.array(numbers), places, np.full(len(ticks), 4))
    fills = [mask for _, mask in plot.fills if opened(mask, 5).any()]
    if not line or not line[2].all() or len(fills) != 1:
        return None
    origin, slope, _ = line
    mask, zero = opened(fills[0], 3, 2), scale.place(0)
    filled = np.asarray(mask.any(axis=0))
    tops = np.where(filled, mask.argmax(axis=0), zero)
    floors = len(mask) - mask[::-1].argmax(axis=0)[filled]
    if np.abs(floors - zero).max() > 2 * _OUTLINE or (edges := _edges(tops, filled)) is None:
        return None
    middles, width = (edges[1:] + edges[:-1]) / 2, edges[1] - edges[0]
    under = places[(edges[0] < places) & (places < edges[-1])]
    if (np.abs(under[:, None] - middles).min(axis=1) <= _OUTLINE + 0.15 * width).all():
        return None

    # An edge is named to the last digit that is sure, and that tells it from the next.
    decimals = -math.ceil(math.log10(min(_OUTLINE, width / 20) / abs(slope)))
    ends = [f"{round((edge - origin) / slope, decimals) + 0:.{max(decimals, 0)}f}" for edge in edges]
    rows = [Name(f"{low} to {high}", 1) for low, high in pairwise(ends)]
    marks = []
    for left, right in pairwise(edges):
        top = float(np.median(_inside(tops, left, right)))
        mark = Mark(scale.amount(top), scale.per_pixel(top), Box(left, top, right, zero))
        marks.append([mark if top < zero else None])
    return Measurement("bars", rows, [Name()], marks, scale, labels=ticks)


def _edges(tops: Array, filled: Array) -> Array | None:
    """The fewest even bins of which each is flat, and most end in a step."""
    first, last = np.flatnonzero(filled)[[0, -1]]
    if filled[first:last].mean() < 0.7:
        return None
    for count in range(_FEWEST_BINS, (last - first) // _NARROWEST + 1):
        edges = np.linspace(first, last + 1, count + 1)
        bins = [_inside(tops, left, right) for left, right in pairwise(edges)]
        if all(np.ptp(np.quantile(part, [0.1, 0.9])) <= 1 for part in bins):
            steps = [abs(one[-1] - other[0]) > _OUTLINE for one, other in pairwise(bins)]
            return edges if np.mean(steps) >= 0.6 else None
    return None


def _inside(tops: Array, left: float, right: float) -> Array:
    return tops[round(left) + _OUTLINE : round(right) - _OUTLINE]
