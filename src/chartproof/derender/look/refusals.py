"""Images that hold no chart, or several."""

from itertools import combinations

import numpy as np

from chartproof.derender.look.pixels import Box, common_colours, difference, opened, widened
from chartproof.derender.look.scales import Scale
from chartproof.derender.look.scene import Scene
from chartproof.derender.look.sight import Sight
from chartproof.derender.look.text import plain
from chartproof.derender.look.wording import WORDING
from chartproof.errors import InputError

_FLAT = 0.75  # the share of a chart's pixels, at the least, that its few colours cover


def refuse_all_but_one_chart(sight: Sight) -> None:
    if _has_panels(sight):
        raise InputError(WORDING["errors"]["panels"])
    if sight.measurement or sight.plot.scale:
        return
    scene = sight.scene
    ink = difference(scene.pixels, scene.page) > 25
    numbers = sum(any(map(str.isdigit, text.words)) for text in scene.texts)
    flat = sum(count for _, count in common_colours(scene.pixels[::2, ::2], most=8)) / ink[::2, ::2].size
    if not ink.any():
        cause = "blank"
    elif flat < _FLAT and numbers < 4:
        cause = "photo"
    elif len(scene.texts) > 2 and _is_all_text(scene, ink):
        cause = "text"
    elif not numbers and not sight.discs:
        cause = "no_numbers"
    else:
        return
    raise InputError(WORDING["errors"][cause])


def _is_all_text(scene: Scene, ink: np.ndarray) -> bool:
    """Whether nothing is drawn but letters and straight rules."""
    lettering = widened(scene.lettering(), 4)
    rules = (opened(ink, 30, 1) | opened(ink, 1, 15)) & ~opened(ink, 5)
    return bool((ink & ~lettering & ~widened(rules, 1)).sum() < 0.1 * (ink & lettering).sum())


def _has_panels(sight: Sight) -> bool:
    scene = sight.scene
    upright, level = ([s for s in scales if not s.of_years] for scales in (sight.upright, sight.level))
    if sight.discs and (len(sight.discs) > 1 or any(scale.is_round for scale in upright + level)):
        return True
    for one, other in combinations(upright, 2):
        left, right = sorted(map(_box, (one, other)), key=lambda box: box.x)
        if left.bottom < right.top or right.bottom < left.top:
            return True
        # A second axis of one plot has only its title, and perhaps the legend, beyond it.
        beyond = [
            t for t in scene.texts if t.box.left > right.right and 0 < t.box.top - right.bottom < 6 * t.size
        ]
        if len([text for text in beyond if text not in {entry.name for entry in sight.legend}]) > 1:
            return True
    for one, other in combinations(sight.level, 2):
        left, right = sorted(map(_box, (one, other)), key=lambda box: box.x)
        shared = {f.amount for f in one.figures} & {f.amount for f in other.figures}
        apart = abs(left.y - right.y) > 0.2 * len(scene.pixels)
        if (left.right < right.left and (0 in shared or len(shared) > 2)) or (
            apart and one.of_years and other.of_years
        ):
            return True
    return _repeats(
        [plain(label.words) for label in sorted(sight.plot.labels, key=lambda t: sight.plot.scene.box(t).x)]
    )


def _box(scale: Scale) -> Box:
    return Box.around(tick.box for tick in scale.ticks)


def _repeats(labels: list[str]) -> bool:
    """Whether the labels run through the same names again. Months and quarters do so on one axis, too."""
    period = len({*labels})
    cyclic = labels and all(
        label[:3] in WORDING["cycles"] or (label.isdecimal() and len(label) < 3) for label in labels
    )
    return (
        1 < period <= len(labels) / 2 and labels == labels[:period] * (len(labels) // period) and not cyclic
    )
