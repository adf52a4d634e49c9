"""Calibrating a value axis from its ticks."""

import re
from collections.abc import Sequence
from dataclasses import dataclass, replace
from itertools import combinations

import cv2
import numpy as np

from chartproof.derender.look.pixels import Array, Box, difference
from chartproof.derender.look.scene import Scene
from chartproof.derender.look.text import Figure, Text, figure_in, is_year

_LEAST_TICKS = 3
_MOST_TICKS = 40
# At the end of an axis may stand a common factor, an offset, or both: 1e6, ×10⁶, +1e5, 1e-5+1.
_FACTOR = re.compile(
    r"(?:(?:[1l]e|[x×]10\^?)(?P<power>-?[1-9]\d?)|(?=.+e))(?P<offset>[-+]\d(?:\.\d+)?(?:e-?\d{1,2})?)?"
)
_POWER = re.compile(r"10\^?([-−⁻]?[\d⁰¹²³⁴-⁹])")
_SUPERSCRIPTS = str.maketrans("⁰¹²³⁴⁵⁶⁷⁸⁹⁻−", "0123456789--")


@dataclass(frozen=True)
class Scale:
    """Where amounts lie along an axis: at `origin + slope * amount`, or its logarithm."""

    origin: float
    slope: float
    ticks: tuple[Text, ...] = ()
    figures: tuple[Figure, ...] = ()  # one for each tick
    log: bool = False
    mirrored: bool = False  # whether the ticks under zero have no sign, as a population pyramid's

    def place(self, amount: float) -> float:
        return self.origin + self.slope * (float(np.log10(amount)) if self.log else amount)

    def amount(self, place: float) -> float:
        along = (place - self.origin) / self.slope
        return 10**along if self.log else along

    def per_pixel(self, place: float) -> float:
        return abs(self.amount(place - 0.5) - self.amount(place + 0.5))

    @property
    def places(self) -> list[float]:
        return sorted(self.place(figure.amount) for figure in self.figures)

    @property
    def step(self) -> float:
        """The pixels from one tick to the next."""
        return float(np.diff(self.places).min())

    @property
    def is_round(self) -> bool:
        """Whether its ticks are whole steps from zero, with at most one missing."""
        steps = [(figure.amount * self.slope) / self.step for figure in self.figures]
        whole = all(abs(step - round(step)) < 0.02 for step in steps)
        return self.log or (whole and max(steps) - min(steps) < len(steps) + 0.5)

    @property
    def of_years(self) -> bool:
        return all(is_year(tick.words) for tick in self.ticks) and abs(self.step / self.slope) < 100


def find_scales(scene: Scene) -> list[Scale]:
    """Every column of numbers that rise evenly, those with the most ticks first."""
    numbers = [text for text in scene.texts if text.figure or _POWER.fullmatch(text.words)]
    scales: list[Scale] = []
    while found := [scale for column in _columns(scene, numbers) for scale in _fits(scene, column)]:
        scale = max(found, key=lambda scale: len(scale.ticks))
        scale = _with_mirror(scene, scale, numbers)
        scales.append(_with_factor(scene, _on_grid(scene, scale)))
        numbers = [text for text in numbers if text not in scale.ticks]
    return scales


def ticks_counting_down(scene: Scene) -> set[Text]:
    """Such an axis, of ranks or with its signs unread, is not measured, but its ticks are no values."""
    ticks: set[Text] = set()
    for column in _columns(scene, [text for text in scene.texts if text.figure]):
        negated = [text.figure and text.figure._replace(number=-text.figure.number) for text in column]
        if (scale := _fit(scene, column, negated, log=False)) and scale.is_round:
            ticks.update(scale.ticks)
    return ticks


def fit_line(amounts: Array, places: Array, reach: Array) -> tuple[float, float, Array] | None:
    """The origin and slope that put the most amounts within `reach` of their places, and which those are.

    Renderers push the outer labels inwards, so the line is drawn through those that fit it closely.
    """
    pairs = [(i, j) for i, j in combinations(range(len(amounts)), 2) if amounts[i] != amounts[j]]
    if not pairs:
        return None
    first, second = np.array(pairs).T
    slopes = (places[first] - places[second]) / (amounts[first] - amounts[second])
    misses = np.abs(places[first, None] + slopes[:, None] * (amounts - amounts[first, None]) - places)
    merit = (misses <= reach).sum(axis=1) - np.minimum(misses, 2).sum(axis=1) / (2 * len(amounts) + 1)
    miss = misses[merit.argmax()]
    slope, origin = np.polyfit(amounts[miss <= 1.5], places[miss <= 1.5], 1)
    return float(origin), float(slope), miss <= reach


def _columns(scene: Scene, numbers: Sequence[Text]) -> list[tuple[Text, ...]]:
    boxes = [scene.box(text) for text in numbers]
    edges = np.array([(box.left, box.x, box.right) for box in boxes]).reshape(-1, 3)
    columns = {
        tuple(np.flatnonzero(np.abs(edges[:, side] - edges[index, side]) <= max(0.45 * text.size, 3)))
        for index, text in enumerate(numbers)
        for side in range(3)
    }
    return [
        tuple(numbers[int(index)] for index in column)
        for column in sorted(columns)
        if _LEAST_TICKS <= len(column) <= _MOST_TICKS and not any({*column} < {*other} for other in columns)
    ]


def _fits(scene: Scene, column: Sequence[Text]) -> list[Scale]:
    """The column as a linear and as a logarithmic axis, with either decimal mark. The likeliest is first."""
    words = [text.words for text in column]
    thousands = r"\.\d{3}\b" if "0" in words else r"\.\d00\b"
    grouped = all(re.search(thousands, word) for word in words if word != "0")
    ways = [[figure_in(word, mark) for word in words] for mark in (",." if grouped else ".,")]
    if sum(map(bool, powers := [_power(scene, text) for text in column])) >= _LEAST_TICKS:
        ways = [powers]
    fits = (_fit(scene, column, figures, log) for log in (False, True) for figures in ways)
    return list(filter(None, fits))


def _fit(scene: Scene, column: Sequence[Text], figures: Sequence[Figure | None], log: bool) -> Scale | None:
    known = [(t, f) for t, f in zip(column, figures, strict=True) if f and (f.amount > 0 or not log)]
    boxes = [scene.box(text) for text, _ in known]
    amounts = np.array([figure.amount for _, figure in known])
    amounts = np.log10(amounts) if log else amounts
    reach = np.array([box.height / 2 + 2 if scene.turned else 0.3 * box.height + 1.5 for box in boxes])
    line = fit_line(amounts, np.array([box.y for box in boxes]), reach)
    if not line:
        return None
    origin, slope, fitting = line
    steps = np.diff(np.sort(amounts[fitting]))
    if len(steps) + 1 < _LEAST_TICKS or slope >= 0 or -slope * steps.min() < 8:
        return None
    # Ticks are evenly spaced, though OCR may miss some. Printed values that happen to line up are not.
    multiples = steps / steps.min()
    if log and (steps.min() < 0.29 or np.ptp(amounts[fitting]) < 1):
        return None
    if not log and (np.abs(multiples - multiples.round()).max() > 0.05 or multiples.sum() > 1.7 * len(steps)):
        return None
    round_numbers = np.abs((amounts[fitting] / steps.min() + 0.5) % 1 - 0.5).max() < 0.01
    if (
        len(steps) < 4 and not (log or round_numbers or is_year(known[0][0].words))
    ) or -slope * steps.sum() < 0.08 * len(scene.pixels):
        return None
    ticks, read = zip(*(pair for pair, fits in zip(known, fitting, strict=True) if fits), strict=True)
    return Scale(origin, slope, ticks, read, log)


def _with_mirror(scene: Scene, scale: Scale, numbers: Sequence[Text]) -> Scale:
    """With the ticks that stand where their negatives belong."""
    if scale.log or min(figure.amount for figure in scale.figures) != 0:
        return scale
    column = Box.around(map(scene.box, scale.ticks))
    mirror = {
        text: text.figure._replace(number=-text.figure.number)
        for text in numbers
        if text.figure and text.figure.amount > 0
        if column.left <= (box := scene.box(text)).x <= column.right
        and abs(box.y - scale.place(-text.figure.amount)) <= 3
    }
    if len(mirror) < 2:
        return scale
    return replace(
        scale, ticks=(*scale.ticks, *mirror), figures=(*scale.figures, *mirror.values()), mirrored=True
    )


def _power(scene: Scene, text: Text) -> Figure | None:
    """OCR reads 10⁴ as 104. The raised digit leaves the lower right corner of its box empty."""
    if not (match := _POWER.fullmatch(text.words)):
        return None
    box = text.box
    corner = Box(box.right - 0.2 * box.width, box.bottom - 0.25 * box.height, box.right, box.bottom)
    pixels = scene.pixels[scene.place(corner).area]
    if not pixels.size or difference(pixels, text.ground).max() > 50:
        return None
    return Figure(10.0 ** int(match[1].translate(_SUPERSCRIPTS)))


def _on_grid(scene: Scene, scale: Scale) -> Scale:
    """Labels sit a little off their values, or above them. Grid lines and tick marks sit on them."""
    size = max(tick.size for tick in scale.ticks)
    grey = cv2.cvtColor(scene.pixels, cv2.COLOR_RGB2GRAY).astype(np.int16)
    above, below = grey - np.roll(grey, 2, axis=0), grey - np.roll(grey, -2, axis=0)
    thin = np.where(above * below > 0, np.minimum(np.abs(above), np.abs(below)), 0) * ~scene.lettering()
    labels = Box.around(map(scene.box, scale.ticks))
    beside = thin[:, max(round(labels.left - 1.5 * size), 0) : round(labels.right + 1.5 * size)]
    lines = np.maximum((thin > 2).mean(axis=1), 0.3 * np.minimum((beside > 20).sum(axis=1) / 3, 1))
    lines *= 1 + np.minimum(thin, 60).mean(axis=1) / 60  # the darker row of a line that lies between two

    amounts = np.array([figure.amount for figure in scale.figures])
    places = np.array([scale.place(amount) for amount in amounts])
    reach = int(min(1.3 * size, scale.step / 3))
    rows = np.clip(places.astype(int)[:, None] + np.arange(-reach - 1, reach + 2), 0, len(lines) - 1)
    windows = np.lib.stride_tricks.sliding_window_view(rows, 3, axis=1)
    found = lines[windows].max(axis=2)
    shift = (
        np.minimum(found, 0.3).sum(axis=0)
        + 0.1 * found.sum(axis=0)
        - 0.01 * np.abs(np.arange(-reach, reach + 1))
    ).argmax()
    seen = found[:, shift] > 0.15
    if seen.sum() < max(2, 0.6 * len(places)):
        return scale
    near = windows[seen, shift]
    weights = lines[near] ** 3
    centres = (near * weights).sum(axis=1) / weights.sum(axis=1) + 0.5
    along = np.log10(amounts[seen]) if scale.log else amounts[seen]
    if seen.sum() < 3:
        return replace(scale, origin=float(np.mean(centres - scale.slope * along)))
    slope, origin = np.polyfit(along, centres, 1)
    return replace(scale, origin=float(origin), slope=float(slope))


def _with_factor(scene: Scene, scale: Scale) -> Scale:
    end = min(map(scene.box, scale.ticks), key=lambda box: box.y)
    for text in scene.texts:
        match = _FACTOR.fullmatch(text.words.translate(_SUPERSCRIPTS).replace(" ", ""))
        if match and scene.box(text).distance(end.x, end.y) < scale.step + 4 * text.size and not scale.log:
            factor, offset = 10.0 ** int(match["power"] or 0), float(match["offset"] or 0)
            figures = tuple(
                f._replace(number=f.number + offset / factor, scale=factor) for f in scale.figures
            )
            slope = scale.slope / factor
            return replace(scale, origin=scale.origin - slope * offset, slope=slope, figures=figures)
    return scale
