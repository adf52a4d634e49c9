"""Finding the legend: names, each beside a key in its series' colour."""

from collections.abc import Iterable, Sequence
from typing import NamedTuple

import numpy as np

from chartproof.derender.look.pixels import (
    Array,
    Box,
    Colour,
    apart,
    common_colours,
    difference,
    middle_colour,
    runs,
)
from chartproof.derender.look.scene import Scene
from chartproof.derender.look.text import Text, is_year, joined


class Entry(NamedTuple):
    name: Text
    colour: Colour
    key: Box


def find_legend(scene: Scene, texts: Sequence[Text]) -> list[Entry]:
    """The entries in reading order. A lone one cannot be told from an icon, and is left out."""
    lettering = scene.mask(text.box for text in scene.texts)
    groups = [
        group
        for side in (-1, 1)  # gnuplot puts its keys on the right
        for group in _groups(
            filter(None, (_entry(scene, lettering, text, side) for text in texts if text.level))
        )
        if len(group) > 1 and _distinct(group)
    ]
    best = max(groups, key=len, default=[])
    rest = [text for text in texts if text.level and text not in {entry.name for entry in best}]
    best = [entry._replace(name=_with_next_lines(entry.name, rest)) for entry in best]
    return sorted(best, key=lambda e: (round((e.key.y - best[0].key.y) / e.name.size), e.key.x))


def blend_miss(colour: Colour, key: Colour, ground: Colour) -> float:
    """How far a colour is from the key's, allowing that either may be see-through or drawn thinly."""
    seen, full = np.subtract(colour, ground), np.subtract(key, ground)
    share = float(np.clip(seen @ full / max(full @ full, 1), 0.35, 1.8))
    return float(np.linalg.norm(seen - share * full) + 0.15 * abs(1 - share) * np.linalg.norm(full))


def _with_next_lines(name: Text, texts: Sequence[Text]) -> Text:
    for text in texts:
        under = (
            abs(text.box.left - name.box.left) < 3 and -2 < text.box.top - name.box.bottom < 0.8 * name.size
        )
        if under and (text.words[0].islower() or text.box.top - name.box.bottom < 0.5 * name.size):
            name = joined([name, text])
    return name


def _entry(scene: Scene, lettering: Array, text: Text, side: int) -> Entry | None:
    box, size = text.box, text.size
    if text.figure and not text.words.isdecimal() and "*" not in text.words:
        return None  # a value, printed beside a short bar
    left, right = (box.left - 8 * size, box.left - 1) if side < 0 else (box.right + 1, box.right + 8 * size)
    strip = Box(left, box.y - 0.45 * size, right, box.y + 0.45 * size)
    if not scene.pixels[strip.area].size:
        return None
    ground = _ground(scene, text)
    contrast = difference(scene.pixels[strip.area], ground)
    outwards = slice(None, None, side)
    inked = contrast.max(axis=0)[outwards] > 18
    free = np.cumsum(lettering[strip.area].max(axis=0)[outwards]) == 0
    stretches = runs(inked & free, bridge=round(0.25 * size))
    for start, end in [run for run in stretches if run[1] - run[0] >= 0.35 * size][:1]:
        if start > 2.5 * size or end - start > 6.5 * size:
            break
        contrast = contrast[:, outwards][:, start:end]
        pixels = scene.pixels[strip.area][:, outwards][:, start:end]
        colour = _key_colour(pixels, contrast)
        edge = strip.area[1].start
        near, far = (
            (edge + start, edge + end) if side > 0 else (edge + len(inked) - end, edge + len(inked) - start)
        )
        around = Box(near, box.y - 2 * size, far, box.y + 2 * size)
        rows = runs(
            (difference(scene.pixels[around.area], colour) < min(25, apart(colour, ground) / 2)).any(axis=1)
        )
        middle = box.y - around.area[0].start
        top, bottom = min(rows, key=lambda run: abs(sum(run) / 2 - middle), default=(0, 0))
        if 0 < bottom - top <= 3 * size and abs((top + bottom) / 2 - middle) <= 0.55 * size:
            key = Box(near, top, far, bottom).moved(0, around.area[0].start)
            return None if _runs_on(scene, key, colour, side) else Entry(text, colour, key)
    return None


def _runs_on(scene: Scene, key: Box, colour: Colour, side: int) -> bool:
    """A line that passes by a printed value goes on past what looks like its key."""
    edge = key.left - 4 if side < 0 else key.right + 2
    beyond = scene.pixels[Box(edge, key.top - 4, edge + 2, key.bottom + 4).area]
    return bool(beyond.size and (difference(beyond, colour) < 25).any() and np.ptp(colour) > 25)


def _ground(scene: Scene, text: Text) -> Colour:
    return common_colours(scene.pixels[text.box.grown(2).area], most=1)[0][0]


def _key_colour(pixels: Array, contrast: Array) -> Colour:
    """A patch has the colour inside its outline. A thin line has its strongest."""
    rows, columns = contrast.shape
    core = pixels[rows // 2 - 1 : rows // 2 + 2, columns // 2 - 1 : columns // 2 + 2]
    if core.size == 27 and np.ptp(core, axis=(0, 1)).max() < 12 and contrast[rows // 2, columns // 2] > 18:
        return middle_colour(core)
    colour, count = common_colours(pixels[contrast > 18], most=1)[0]
    if count >= 3.5 * contrast.shape[1]:
        return colour
    return common_colours(pixels[contrast >= 0.9 * np.quantile(contrast.max(axis=0), 0.8)], most=1)[0][0]


def _groups(entries: Iterable[Entry]) -> list[list[Entry]]:
    groups: list[list[Entry]] = []
    for entry in entries:
        near = [group for group in groups if any(_belong_together(entry, other) for other in group)]
        groups = [group for group in groups if group not in near]
        groups.append([*(other for group in near for other in group), entry])
    return groups


def _belong_together(one: Entry, other: Entry) -> bool:
    size = max(one.name.size, other.name.size)
    across, down = abs(one.key.x - other.key.x), abs(one.key.y - other.key.y)
    alike = abs(one.key.width - other.key.width) <= 0.35 * max(one.key.width, other.key.width) + 1
    in_a_row = down < 0.4 * size and across < max(one.name.box.width, other.name.box.width) + 25 * size
    numbered = [bool(entry.name.figure) and not is_year(entry.name.words) for entry in (one, other)]
    return alike and numbered[0] == numbered[1] and (in_a_row or (across < 0.5 * size and down < 7 * size))


def _distinct(group: list[Entry]) -> bool:
    """Markers beside their printed values have one colour. A legend may repeat a few."""
    repeats = sum(any(apart(e.colour, o.colour) < 12 for o in group[:i]) for i, e in enumerate(group))
    return 3 * repeats < len(group)
