"""Measuring bars: single, grouped and stacked."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import replace
from itertools import pairwise
from typing import NamedTuple

import numpy as np

from chartproof.derender.look.labels import names_at
from chartproof.derender.look.marks import Mark, Measurement, Name
from chartproof.derender.look.pixels import Array, Box, Colour, apart, difference, opened, runs
from chartproof.derender.look.plot import Plot
from chartproof.derender.look.scales import Scale

_TOUCHING = 3.5  # pixels; an outline or a grid line may lie between a bar and what it stands on
_SOLID = 7  # pixels each way
_LEAST_EXPLAINED = 0.9  # of the filled area


class Bar(NamedTuple):
    box: Box
    colour: Colour
    start: float = 0  # the edge that it stands on
    end: float = 0


def measure_bars(plot: Plot) -> Measurement | None:
    """None unless nearly all that is filled is bars of one width, standing on one line or on each other."""
    patches = [Bar(box, colour) for colour, mask in plot.fills for box in _rectangles(plot, colour, mask)]
    if not patches:
        return None
    width = _commonest([b.box.width for b in patches], [b.box.height * b.box.width for b in patches])
    patches = [bar for bar in patches if abs(bar.box.width - width) <= 2 + 0.08 * width]
    base = _base(plot, patches)
    stacks = [stack for column in _columns(patches) if (stack := _stack(column, base))]
    if len(stacks) < 2 and (len(plot.labels) > 1 or not any(len(stack) > 1 for stack in stacks)):
        return None
    bars = [bar for stack in stacks for bar in stack]
    if not _explains(plot, bars):
        return None

    colours = list(dict.fromkeys(bar.colour for bar in bars))
    entries = dict(zip(colours, plot.entries_of(colours), strict=True))
    labels = plot.labels if plot.scale else plot.labels_under(max(bar.box.bottom for bar in bars))
    stacked = any(len(stack) > 1 for stack in stacks)
    scale = plot.scale or Scale(base, -1)  # in pixels, until the printed values give it a unit

    def mark(bar: Bar) -> Mark:
        below = 0 if bar.start == base else scale.amount(bar.start)
        amount = scale.amount(bar.end) - below
        # With one series, it is likelier that OCR lost the ticks' signs.
        size = abs(amount) if scale.mirrored and len(colours) > 1 else amount
        return Mark(size, scale.per_pixel(bar.end), plot.scene.in_image(bar.box))

    if not stacked and _is_one_series(bars, keyed=all(entries.values()), labels=len(labels)):
        groups, series = [[bar] for bar in bars], [Name()]
        places = [bar.box.x for bar in bars]
        marks: list[list[Mark | None]] = [[mark(bar)] for bar in bars]
    else:
        if plot.legend:
            keys = [*entries.values()]
            if keys.count(None) > 1 or any(entry not in keys for entry in plot.legend):  # OCR may miss a name
                return None
            colours.sort(key=lambda colour: [*plot.legend, None].index(entries[colour]))
        groups, places = (stacks, [stack[0].box.x for stack in stacks]) if stacked else _groups(bars, colours)
        if any(len({bar.colour for bar in group}) < len(group) for group in groups):
            return None
        series = [Name.of(entry.name if (entry := entries[colour]) else None) for colour in colours]
        marks = [[next((mark(b) for b in group if b.colour == c), None) for c in colours] for group in groups]

    pitch = float(np.diff(places).min()) if len(places) > 1 else width
    rows = names_at(plot.scene, labels, places, 0.5 * pitch)
    if len(series) == 1 < len(colours) and all(entries.values()) and not any(row.words for row in rows):
        rows = [Name.of(entry.name) for bar in bars if (entry := entries[bar.colour])]
    named = [*labels, *(entry.name for entry in plot.legend)]
    found = Measurement("bars", rows, series, marks, plot.scale, plot.scene.turned, labels=named)
    return _with_empty_rows(plot, found, places, pitch)


def _rectangles(plot: Plot, colour: Colour, mask: Array) -> list[Box]:
    scene = plot.scene
    coloured = [
        text
        for text in plot.texts
        if apart(text.ground, colour) > 40 and apart(text.ink or colour, colour) < 60
    ]
    lettering = scene.lettering(text for text in plot.texts if text.figure)
    # OCR may take the ends of level bars for turned letters, but no letter is that solid.
    turned = scene.lettering(text for text in coloured if not text.level) & ~opened(mask, _SOLID)
    mask = opened(mask & ~turned & ~scene.lettering(text for text in coloured if text.ink), 3, 2)
    boxes = []
    for left, right in _spans(mask):
        part, hidden = mask[:, left:right], lettering[:, left:right]
        filled = part.sum(axis=1) >= np.maximum(0.5 * (~hidden).sum(axis=1), 2)
        stretches = [
            (top + int(rows[0]), top + int(rows[-1]) + 1)
            for top, bottom in runs(filled | (hidden.mean(axis=1) > 0.3), bridge=3)
            if (rows := np.flatnonzero(filled[top:bottom])).size
        ]
        if not stretches:
            continue
        top, bottom = max(stretches, key=lambda stretch: filled[slice(*stretch)].sum())
        if (part | hidden)[top:bottom].mean() > 0.72 and part[top:bottom].sum() > 0.8 * part.sum():
            blur = (
                _share(scene.pixels[:, left:right], row, way, colour)
                for row, way in ((top, -1), (bottom - 1, 1))
            )
            boxes.append(Box(left, top - next(blur), right, bottom + next(blur)))
    return boxes


def _spans(mask: Array) -> list[tuple[int, int]]:
    """Each bar's left and right. A grid line may split one bar, and two bars may touch."""
    tops, bottoms = mask.argmax(axis=0), mask[::-1].argmax(axis=0)
    spans: list[tuple[int, int]] = []
    for left, right in runs(mask.any(axis=0)):
        if spans and left - (last := spans[-1][1]) <= 3:
            same = abs(tops[left] - tops[last - 1]) <= 1 and abs(bottoms[left] - bottoms[last - 1]) <= 1
            if same and right - spans[-1][0] > 12:
                left = spans.pop()[0]
        spans.append((left, right))
    return spans


def _share(pixels: Array, row: int, way: int, colour: Colour) -> float:
    """How much of the next row a bar covers, by how that row's colour lies between it and what follows."""
    if not 0 <= row + 2 * way < len(pixels):
        return 0
    edge, beyond = (np.median(difference(pixels[None, row + n * way], colour)) for n in (1, 2))
    return float(np.clip(1 - edge / max(beyond, 1), 0, 1)) if beyond > 20 else 0


def _commonest(numbers: Sequence[float], weights: Sequence[float]) -> float:
    near = np.abs(np.subtract.outer(numbers, numbers)) <= 2
    return float(np.median(np.array(numbers)[near[(near @ np.sqrt(weights)).argmax()]]))


def _base(plot: Plot, bars: Sequence[Bar]) -> float:
    """Bars stand on zero, or on the end of an axis that leaves zero out."""
    if plot.scale and not plot.scale.log and plot.region.top <= plot.scale.place(0) <= plot.region.bottom + 2:
        zero = plot.scale.place(0)
        if any(min(abs(bar.box.bottom - zero), abs(bar.box.top - zero)) <= _TOUCHING for bar in bars):
            return zero
    return _commonest([bar.box.bottom for bar in bars] or [0], [bar.box.height for bar in bars] or [1])


def _columns(bars: Sequence[Bar]) -> list[list[Bar]]:
    columns: list[list[Bar]] = []
    for bar in sorted(bars, key=lambda bar: bar.box.x):
        if columns and bar.box.x - columns[-1][0].box.x < 0.3 * bar.box.width:
            columns[-1].append(bar)
        else:
            columns.append([bar])
    return columns


def _stack(column: Sequence[Bar], base: float) -> list[Bar]:
    """The bars that stand on the base or on each other, upwards and downwards."""
    stack: list[Bar] = []
    for way in (-1, 1):
        chain: list[Bar] = []
        for bar in sorted(column, key=lambda bar: way * bar.box.y):
            start, end = (bar.box.bottom, bar.box.top) if way < 0 else (bar.box.top, bar.box.bottom)
            if way * (bar.box.y - base) <= 0 or abs(start - (chain[-1].end if chain else base)) > _TOUCHING:
                continue
            if chain:
                start = (start + chain[-1].end) / 2
                chain[-1] = chain[-1]._replace(end=start)
            chain.append(bar._replace(start=start if chain else base, end=end))
        stack += chain
    return stack


def _explains(plot: Plot, bars: Sequence[Bar]) -> bool:
    """Whether the bars account for their colours and the legend's, and for all that lies among them."""
    scene = plot.scene
    covered = scene.mask(bar.box.grown(2) for bar in bars) | scene.lettering()
    among = scene.mask([Box.around(bar.box for bar in bars)])
    width = round(bars[0].box.width)
    left = 0
    for colour, mask in plot.fills:
        own = any(bar.colour == colour for bar in bars) or any(
            apart(e.colour, colour) < 12 for e in plot.legend
        )
        rest = opened(mask & ~covered & (own or among), max(min(width // 2, 12), 3), 3)
        left += int(rest.sum())
    area = sum(bar.box.width * bar.box.height for bar in bars)
    tallest = max(bar.box.height for bar in bars)
    return left <= min((1 - _LEAST_EXPLAINED) * area, 12 * width) and tallest > 0.08 * plot.region.height


def _is_one_series(bars: Sequence[Bar], *, keyed: bool, labels: int) -> bool:
    """Bars of several colours are one series too, if each has a label or a colour of its own."""
    counts = Counter(bar.colour for bar in bars)
    if len(counts) == 1 or (max(counts.values()) == 1 and labels != 1):
        return True
    gaps = np.diff([bar.box.x for bar in bars])
    return bool(np.ptp(gaps) <= 3) and (labels >= len(bars) or not keyed)


def _groups(bars: Sequence[Bar], colours: Sequence[Colour]) -> tuple[list[list[Bar]], list[float]]:
    """A series keeps its place in each group, so a missing bar moves none of the others."""
    steps = [b.box.x - a.box.x for a, b in pairwise(bars) if a.colour != b.colour]
    pitch = float(np.median([step for step in steps if step < 1.3 * min(steps)]))
    ways = []
    for order in (colours, colours[::-1]):
        groups: list[list[Bar]] = []
        middles: list[float] = []
        for bar in bars:
            middle = bar.box.x - pitch * (order.index(bar.colour) - (len(order) - 1) / 2)
            if middles and abs(middle - middles[-1]) < 0.7 * pitch:
                groups[-1].append(bar)
            else:
                groups.append([bar])
                middles.append(middle)
        ways.append((groups, middles))
    return min(ways, key=lambda way: len(way[0]))


def _with_empty_rows(plot: Plot, found: Measurement, places: list[float], pitch: float) -> Measurement:
    """A label with no bar keeps its row: its value is missing, or too small to see."""
    if len(places) < 2 or pitch < 3:
        return found
    steps = np.round((np.array(places) - places[0]) / pitch)
    pitch = (places[-1] - places[0]) / max(steps[-1], 1)
    free = [step for step in range(-3, int(steps[-1]) + 4) if step not in steps]
    empty = [places[0] + step * pitch for step in free]
    labels = [label for label in plot.labels if not label.slanted]
    rows = [*zip(places, found.rows, found.marks, strict=True)]
    for place in empty:
        if named := [label for label in labels if abs(plot.scene.box(label).x - place) < 0.15 * pitch]:
            rows.append((place, Name.of(named[0]), [None] * len(found.series)))
    _, names, marks = zip(*sorted(rows, key=lambda row: row[0]), strict=True)
    return replace(found, rows=names, marks=marks)
