"""Measuring pies and rings."""

import re
from collections.abc import Sequence
from dataclasses import replace
from typing import NamedTuple

import cv2
import numpy as np

from chartproof.derender.look.marks import Mark, Measurement, Name
from chartproof.derender.look.pixels import Box, Colour, opened, runs
from chartproof.derender.look.plot import Plot
from chartproof.derender.look.text import Text, figure_in, joined

_RAYS = 1440
_ROUND = 0.025  # of the radius, by which the rim may stray from a circle
_LABEL_AND_VALUE = re.compile(
    r"(?P<name>.*?\S)[\s:,;–-]*?[\s:]\(?(?P<value>[$€£]?\d[\d.,]*\s?(?:%|[kKMB]|bn)?)\)?"
)


class Disc(NamedTuple):
    x: float
    y: float
    radius: float

    def point(self, turn: float, reach: float) -> tuple[float, float]:
        """`turn` runs clockwise from 0 at the top to 1. `reach` is a share of the radius."""
        angle = 2 * np.pi * turn
        return self.x + reach * self.radius * np.sin(angle), self.y - reach * self.radius * np.cos(angle)


class Slice(NamedTuple):
    start: float
    share: float
    colour: Colour

    def off(self, turn: float) -> float:
        """How far round the circle it is from the slice's middle."""
        return abs((turn - self.start - self.share / 2 + 0.5) % 1 - 0.5)


def find_discs(plot: Plot) -> list[Disc]:
    if not plot.fills:
        return []
    filled = opened(np.any([mask for _, mask in plot.fills], axis=0), 3).astype(np.uint8)
    closed = opened(cv2.morphologyEx(filled, cv2.MORPH_CLOSE, np.ones((9, 9))), 7).astype(np.uint8)
    discs = []
    for outline in cv2.findContours(closed, cv2.RETR_EXTERNAL, cv2.CHAIN_APPROX_NONE)[0]:
        rim = outline[:, 0].astype(float)
        if cv2.contourArea(outline) < 0.012 * closed.size:
            continue
        # The circle nearest the rim: x² + y² is linear in its centre.
        (x, y, rest), *_ = np.linalg.lstsq(
            np.c_[2 * rim, np.ones(len(rim))], (rim**2).sum(axis=1), rcond=None
        )
        radius = np.sqrt(rest + x**2 + y**2)
        if np.quantile(np.abs(np.hypot(*(rim - (x, y)).T) - radius), 0.75) < _ROUND * radius:
            discs.append(Disc(float(x) + 0.5, float(y) + 0.5, float(radius) + 0.5))
    return discs


def measure_pie(plot: Plot, disc: Disc) -> Measurement | None:
    slices = _slices(plot, disc)
    if len(slices) < 2:
        return None
    entries = plot.entries_of([piece.colour for piece in slices])
    names: list[Text | None] = [entry and entry.name for entry in entries]
    values: list[Text | None] = [None] * len(slices)
    labels = [entry.name for entry in plot.legend]
    for index, texts in enumerate(_labels(plot, disc, slices, named=all(entries))):
        labels += texts
        name, values[index] = _name_and_value(texts)
        if (key := names[index]) and not texts:  # a legend may hold the values too
            names[index], values[index] = _name_and_value([key]) if not key.figure else (key, None)
        names[index] = names[index] or name

    per_pixel = max(100 / (2 * np.pi * disc.radius), 0.3)  # labels and outlines blur a large pie's edges too
    marks = [
        [
            Mark(
                100 * piece.share,
                per_pixel,
                Box(*(2 * disc.point(piece.start + piece.share / 2, 0.75))),
                value,
            )
        ]
        for piece, value in zip(slices, values, strict=True)
    ]
    doubts = ["slices"] if any(entries) and any(entry not in entries for entry in plot.legend) else []
    return Measurement("pie", [*map(Name.of, names)], [Name()], marks, doubts=doubts, labels=labels)


def _slices(plot: Plot, disc: Disc) -> list[Slice]:
    """Clockwise from the top. A gap or an outline between two slices is shared between them."""
    turns, reaches = np.meshgrid((np.arange(_RAYS) + 0.5) / _RAYS, np.linspace(0.78, 0.96, 10))
    xs, ys = disc.point(turns, reaches)  # type: ignore[arg-type]
    height, width = plot.scene.pixels.shape[:2]
    places = np.clip(ys, 0, height - 1).astype(int), np.clip(xs, 0, width - 1).astype(int)
    votes = np.array([mask[places].sum(axis=0) for _, mask in plot.fills])
    owners = np.where(votes.max(axis=0) >= 4, votes.argmax(axis=0), -1)
    least = _RAYS * 2.5 / (2 * np.pi * disc.radius)
    stretches = sorted(
        [start, end, owner]
        for owner in range(len(votes))
        for start, end in runs(owners == owner, bridge=1)
        if end - start >= least or start == 0 or end == _RAYS
    )
    if len(stretches) > 1 and stretches[0][2] == stretches[-1][2]:
        stretches[-1][1] = stretches.pop(0)[1] + _RAYS
    stretches = [stretch for stretch in stretches if stretch[1] - stretch[0] >= least]
    if sum(end - start for start, end, _ in stretches) < 0.9 * _RAYS:
        return []
    starts = np.array([start for start, _, _ in stretches], float)
    ends = np.array([end for _, end, _ in stretches], float)
    edges = (starts + np.r_[ends[-1] - _RAYS, ends[:-1]]) / 2 / _RAYS
    shares = np.diff(np.r_[edges, edges[0] + 1])
    return [
        Slice(float(e), float(s), plot.fills[o][0])
        for e, s, (_, _, o) in zip(edges, shares, stretches, strict=True)
    ]


def _labels(plot: Plot, disc: Disc, slices: Sequence[Slice], *, named: bool) -> list[list[Text]]:
    """The texts on and around each slice."""

    def polar(box: Box) -> tuple[float, float]:
        distance = np.hypot(box.x - disc.x, box.y - disc.y)
        inside = distance < disc.radius
        x = box.x if inside else (np.clip(disc.x, box.left, box.right) * 3 + box.x) / 4
        turn = np.arctan2(x - disc.x, disc.y - box.y) / (2 * np.pi) % 1
        return float(turn), (distance if inside else box.distance(disc.x, disc.y)) / disc.radius

    found: list[list[Text]] = [[] for _ in slices]
    around: list[Text] = []
    for text in plot.texts:
        turn, reach = polar(text.box)
        if text.box.width > 1.5 * disc.radius and text.box.left < disc.x < text.box.right:
            continue  # a title or a note
        if 0.3 < reach < 0.97 and any(np.abs(np.subtract(text.ground, p.colour)).max() < 40 for p in slices):
            under = min(range(len(slices)), key=lambda i: slices[i].off(turn) - slices[i].share / 2)
            found[under].append(text)
        elif 0.85 < reach < 1.75 and text.level and (_has_value(text) or not named):
            above = next((i for i, other in enumerate(around) if _wraps(other, text)), None)
            if above is None:
                around.append(text)
            else:
                around[above] = joined([around[above], text])

    # Crowded labels are pushed aside but keep their order, so they are matched in order.
    cut = max(slices, key=lambda piece: piece.share)
    origin = cut.start + 0.1 * cut.share
    around.sort(key=lambda text: (polar(text.box)[0] - origin) % 1)
    order = sorted(range(len(slices)), key=lambda i: (slices[i].start + slices[i].share / 2 - origin) % 1)
    has_name = [any(not text.figure for text in texts) for texts in found]
    gains = [
        [0.16 - slices[i].off(turn) - 0.08 * (reach - 1) - (has_name[i] and not text.figure) for i in order]
        for text in around
        for turn, reach in [polar(text.box)]
    ]
    pairs = [(around[label], order[piece]) for label, piece in _in_order(gains)]
    for text, index in pairs:
        # With labels left over, one that stands off its slice may be a neighbour's.
        beside = slices[index].off(polar(text.box)[0]) < slices[index].share / 2 + 0.01
        if beside or all(
            max(row) <= 0.03 or other in dict(pairs) for other, row in zip(around, gains, strict=True)
        ):
            found[index].insert(0, text)
    return found


def _wraps(above: Text, line: Text) -> bool:
    """Whether the line goes on with a label that has no value yet."""
    close = -2 <= line.box.top - above.box.bottom < 1.1 * line.size
    overlap = min(above.box.right, line.box.right) > max(above.box.left, line.box.left)
    return close and overlap and not _has_value(above) and bool(line.figure or line.words[0].islower())


def _has_value(text: Text) -> bool:
    return bool(text.figure or _LABEL_AND_VALUE.fullmatch(text.words))


def _in_order(gains: Sequence[Sequence[float]]) -> list[tuple[int, int]]:
    """The pairs of a row and a column, both rising, that gain the most."""
    previous: list[tuple[float, list[tuple[int, int]]]] = [(0, [])] * (len(gains[0]) + 1 if gains else 1)
    for i, row in enumerate(gains):
        best = previous[:1]
        for j, gain in enumerate(row):
            best.append(max(best[j], previous[j + 1], (previous[j][0] + gain, [*previous[j][1], (i, j)])))
        previous = best
    return previous[-1][1]


def _name_and_value(texts: Sequence[Text]) -> tuple[Text | None, Text | None]:
    value = next((text for text in texts if text.figure), None)
    words = [text for text in texts if not text.figure]
    name = joined(words) if words else None
    match = name and _LABEL_AND_VALUE.fullmatch(name.words)
    if name and match and figure_in(match["value"]) and (not value or ":" in name.words):
        return replace(name, words=match["name"].rstrip(":")), replace(name, words=match["value"].strip())
    return name, value
