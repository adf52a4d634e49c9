"""What the image shows and a measurement leaves out. Each is a warning in wording.toml."""

import re
from dataclasses import replace

import numpy as np

from chartproof.derender.look.marks import Mark, Measurement
from chartproof.derender.look.pixels import Box, difference, middle_colour, pieces, widened
from chartproof.derender.look.plot import Plot

_STRONG = 60  # contrast
_EITHER_MARK = re.compile(r"\D*[1-9]\d{0,2}\.\d\d0\D*")  # a decimal would need no last zero


def with_oversights(plot: Plot, found: Measurement) -> Measurement:
    bars, scale = found.kind == "bars", found.scale
    doubts = {
        "line": bars and _has_a_line(plot, found),
        "cut": bars and _is_cut_off(plot, found),
        "mirrored": bars and scale and scale.mirrored and len(found.series) > 1,
        "separator": scale and all(_EITHER_MARK.fullmatch(tick.words) for tick in scale.ticks),
    }
    return replace(found, doubts=[*found.doubts, *(cause for cause, holds in doubts.items() if holds)])


def _has_a_line(plot: Plot, found: Measurement) -> bool:
    """Whether one thin stroke, which is neither level nor upright, runs across half of the bars."""
    scene = plot.scene
    boxes = [scene.place(mark.box) for mark in found.found]
    span = Box.around(boxes)
    ink = difference(scene.pixels, plot.ground) > _STRONG
    for box in boxes:
        ink[box.grown(2).area] = False  # its outline
        if (face := scene.pixels[box.grown(-2).area]).size:
            ink[box.grown(-2).area] = difference(face, middle_colour(face[::3, ::3])) > _STRONG
    ink &= plot.open & ~scene.lettering()
    ink = ink[(plot.region._replace(left=span.left, right=span.right) if plot.scale else span).area]
    ink &= (ink.mean(axis=1, keepdims=True) < 0.3) & (ink.mean(axis=0) < 0.3)  # grid lines and frames
    labels, blots = pieces(widened(ink, 4))
    for index, blot in enumerate(blots, 1):
        if blot.width > 0.5 * span.width and blot.height > 24:
            stroke = (labels == index) & ink
            stroke = stroke[:, stroke.any(axis=0)]
            if np.median(len(stroke) - stroke[::-1].argmax(axis=0) - stroke.argmax(axis=0)) <= 12:
                return True
    return False


def _is_cut_off(plot: Plot, found: Measurement) -> bool:
    """Whether a bar with no number ends where the plot does. In a full stack, every row has one."""
    if not (scale := plot.scale):
        return False
    scene, places = plot.scene, scale.places
    span = Box.around(scene.place(mark.box) for mark in found.found)

    def is_cut(mark: Mark) -> bool:
        box = scene.place(mark.box)
        end = box.bottom if scale.amount(box.y) < 0 else box.top
        if mark.printed or (end < places[-1] - 2 if end == box.bottom else end > places[0] + 2):
            return False
        band = scene.pixels[span._replace(top=end - 2, bottom=end + 1).area]
        framed = band.size and (difference(band, plot.ground) > 2 * _STRONG).any(axis=0).mean() > 0.98
        return bool(framed or min(abs(end - plot.region.top), abs(end - plot.region.bottom)) <= 1)

    cut = [any(is_cut(mark) for mark in row if mark) for row in found.marks]
    return any(cut) and not all(cut)
