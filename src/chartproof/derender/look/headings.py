"""The title, and the titles of the axes, which often hold the unit and the scale."""

from collections.abc import Sequence
from typing import NamedTuple

from chartproof.derender.look.marks import Name
from chartproof.derender.look.pixels import Box, apart
from chartproof.derender.look.plot import Plot
from chartproof.derender.look.sight import Sight
from chartproof.derender.look.text import Text, joined
from chartproof.derender.look.wording import WORDING


class Headings(NamedTuple):
    title: Name
    subtitle: Name
    measure: Name  # the value axis's
    dimension: Name  # the other axis's


def find_headings(sight: Sight) -> Headings:
    found, scene = sight.measurement, sight.scene
    labels = [*(found.labels if found else sight.plot.labels), *(entry.name for entry in sight.legend)]
    labels += [tick for scale in sight.scales for tick in scale.ticks]
    free = [
        text
        for text in scene.texts
        if not text.figure and ("%" in text.words or any(map(str.isalpha, text.words)))
        if not text.is_part_of(labels) and text.words not in {entry.name.words for entry in sight.legend}
    ]
    measure, dimension = _axis_titles(sight.plot, free)
    drawn = [mark.box for mark in found.found] if found else []
    drawn += [tick.box for scale in sight.upright for tick in scale.ticks]
    drawn += [text.box for text in sight.plot.labels]
    drawn += [Box(disc.x, disc.y - disc.radius, disc.x, disc.y) for disc in sight.discs]
    ceiling = min((box.top for box in drawn), default=0)
    # A banner or a button has a ground of its own.
    above = [
        t
        for t in free
        if t.level and t.box.y < ceiling and apart(t.ground, scene.page) < 8 and t not in measure
    ]
    above = [text for text in above if not text.words.casefold().startswith(tuple(WORDING["credits"]))]
    if sight.discs and labels:  # a word over a pie, no larger than its labels, is one of them
        above = [text for text in above if " " in text.words or text.size > 1.2 * max(t.size for t in labels)]
    blocks = sorted(_blocks(above), key=lambda block: block.box.top)
    title, subtitle, *_ = [*blocks, None, None]
    return Headings(Name.of(title), Name.of(subtitle), _along(measure), _along(dimension))


def _axis_titles(plot: Plot, texts: Sequence[Text]) -> tuple[list[Text], list[Text]]:
    """Each runs along its axis, just beyond the labels."""
    if not plot.scale:
        return [], []
    scene = plot.scene
    ticks = Box.around(map(scene.box, plot.scale.ticks))
    boxes = {text: scene.box(text) for text in texts if not text.slanted}
    upright = {text for text in boxes if text.level == scene.turned}
    middle = Box.around([ticks, *map(scene.box, plot.labels)]).x
    measure = [
        text
        for text, box in boxes.items()
        if text in upright
        and ticks.top < box.y < ticks.bottom
        and (box.x - ticks.x) * (ticks.x - middle) >= 0
        if ticks.distance(box.x, box.y) < 6 * text.size
    ]
    if not plot.labels:
        return measure, []
    labels = Box.around(map(scene.box, plot.labels))
    dimension = [
        text
        for text, box in boxes.items()
        if text not in upright
        and 0 < box.y - labels.bottom < 5 * text.size
        and abs(box.x - labels.x) < 0.1 * labels.width
    ]
    return measure, dimension[:1]


def _along(texts: Sequence[Text]) -> Name:
    if not texts or texts[0].level:
        return Name.of(joined(texts) if texts else None)
    ordered = sorted(texts, key=lambda text: (round((text.box.x - texts[0].box.x) / text.size), -text.box.y))
    return Name(" ".join(text.words for text in ordered), min(text.score for text in texts))


def _blocks(lines: Sequence[Text]) -> list[Text]:
    """Lines that follow each other in one type are one heading."""
    blocks: list[list[Text]] = []
    for line in lines:
        last = blocks[-1][-1] if blocks else None
        size = max(line.size, last.size) if last else 0
        beside = last and abs(line.box.y - last.box.y) < 0.6 * size
        same = (
            last
            and min(line.size, last.size) > 0.68 * size
            and apart(line.ink or (0, 0, 0), last.ink or (0, 0, 0)) < 40
        )
        if (
            last
            and same
            and (beside or (line.box.top - last.box.bottom < 0.9 * size and not _starts_anew(last, line)))
        ):
            blocks[-1].append(line)
        else:
            blocks.append([line])
    return [*map(joined, blocks)]


def _starts_anew(last: Text, line: Text) -> bool:
    """A line wraps only when it is full, so a longer one under it begins something else."""
    return line.box.width > 1.25 * last.box.width
