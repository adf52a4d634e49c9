"""All that the pixels tell, with no model's help."""

import logging
from dataclasses import dataclass, replace

import numpy as np
from PIL import Image

from chartproof.derender.look.bars import measure_bars
from chartproof.derender.look.histograms import measure_histogram
from chartproof.derender.look.legend import Entry, find_legend
from chartproof.derender.look.lines import measure_lines
from chartproof.derender.look.marks import Measurement
from chartproof.derender.look.ocr import read_texts
from chartproof.derender.look.oversights import with_oversights
from chartproof.derender.look.pies import Disc, find_discs, measure_pie
from chartproof.derender.look.pixels import apart
from chartproof.derender.look.plot import Plot
from chartproof.derender.look.printed import with_printed
from chartproof.derender.look.scales import Scale, find_scales
from chartproof.derender.look.scene import Scene
from chartproof.derender.look.text import Text
from chartproof.derender.look.wording import WORDING
from chartproof.errors import InputError

MIN_SIDE = 32
MAX_SIDE = 1600  # a larger image is scaled down: its marks are exact enough, and time grows with the pixels


@dataclass(frozen=True, eq=False)
class Sight:
    scene: Scene
    upright: list[Scale]
    level: list[Scale]  # as the turned scene has them
    legend: list[Entry]
    discs: list[Disc]
    plot: Plot  # with the value axis, if one was found
    measurement: Measurement | None = None

    @property
    def scales(self) -> list[Scale]:
        return self.upright + self.level

    @property
    def ticks(self) -> set[Text]:
        """The labels of every axis."""
        return {tick for scale in self.scales for tick in scale.ticks} | {*self.plot.labels}

    @property
    def has_two_axes(self) -> bool:
        """One axis that is drawn on both sides is not two."""
        scales = [scale for scale in self.upright if not scale.of_years]
        return any(
            abs(scales[0].place(f.amount) - other.place(f.amount)) > 3
            for other in scales[1:]
            for f in other.figures
        )


def see(image: Image.Image) -> Sight:
    image = image.copy()
    image.thumbnail((MAX_SIDE, MAX_SIDE))
    if min(image.size) < MIN_SIDE:
        raise InputError(WORDING["errors"]["small"].format(least=MIN_SIDE, ratio=MAX_SIDE // MIN_SIDE))
    pixels = np.asarray(image)
    return survey(Scene(pixels, read_texts(pixels)))


def survey(scene: Scene) -> Sight:
    turned = scene.turn()
    upright, level = find_scales(scene), find_scales(turned)
    ticks = {tick for scale in upright + level if not scale.of_years for tick in scale.ticks}
    legend = find_legend(scene, [text for text in scene.texts if text not in ticks])
    names = {entry.name for entry in legend}
    upright, level = ([s for s in scales if not names & {*s.ticks}] for scales in (upright, level))

    upright, level = _true_axes(upright), _true_axes(level)

    whole = Plot(scene, None, legend)
    plots = [
        Plot(way, scale, legend)
        for way, scales in ((scene, upright), (turned, level))
        for scale in [scale for scale in scales if not scale.of_years][:1]
    ]
    sight = Sight(scene, upright, level, legend, find_discs(whole), plots[0] if plots else whole)
    if sight.has_two_axes:  # which marks go with which cannot be told
        return sight
    if plots:
        standing = [plot for plot in plots if not plot.scene.turned]
        ways = (standing, measure_histogram), (plots, measure_bars), (standing, measure_lines)
        attempts = [(plot, measure) for suited, measure in ways for plot in suited]
    elif sight.discs:
        attempts = [(whole, lambda plot: measure_pie(plot, sight.discs[0]))]
    else:
        attempts = [(whole, measure_bars), (Plot(turned, None, legend), measure_bars)]
    for plot, measure in attempts:
        try:
            found = measure(plot)
        except (ArithmeticError, LookupError, ValueError):
            # Any image can come here. One that the geometry does not foresee still gets the model's reading.
            logging.getLogger(__name__).debug("The marks could not be measured.", exc_info=True)
            continue
        if found:
            found = with_printed(scene, found)
            return replace(sight, plot=plot, measurement=found and with_oversights(plot, found))
    return sight


def _true_axes(scales: list[Scale]) -> list[Scale]:
    """Printed values may line up like ticks. A further axis is set in the first one's type, or is long."""

    def is_like_first(scale: Scale) -> bool:
        one, other = scale.ticks[-1], scales[0].ticks[-1]
        inks = apart(one.ink, other.ink) if one.ink and other.ink else 0
        return abs(one.size - other.size) <= 1.5 and inks < 35 and apart(one.ground, other.ground) < 20

    def is_long(scale: Scale) -> bool:
        return len(scale.ticks) > 3 and scale.is_round

    return scales[:1] + [
        s for s in scales[1:] if s.of_years or is_long(s) or (s.is_round and is_like_first(s))
    ]
