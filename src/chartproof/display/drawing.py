"""Where the marks go in a small picture of a chart: lines over time, and bars otherwise."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from decimal import Decimal
from math import ceil, floor
from typing import NamedTuple

from babel.numbers import format_compact_decimal

from chartproof.chart import Chart, Label, Value
from chartproof.claims.grid import Grid, Spot, measure

MAX_SERIES, MAX_TIMES, MAX_BARS = 6, 500, 30
MAX_STEPS = 5  # of the value axis, before its ends are rounded outwards


class Tick(NamedTuple):
    at: float
    text: str


class Mark(NamedTuple):
    point: int  # its place in `Drawing.points`
    at: float  # on the value axis
    estimated: bool
    forecast: bool


@dataclass(frozen=True)
class Drawing:
    """Each `at` runs from 0 to 1 along its axis. A gap has no mark."""

    timed: bool
    points: list[Tick]
    series: list[tuple[str, list[Mark]]]
    ticks: list[Tick]
    zero: float

    @property
    def marks(self) -> list[Mark]:
        return [mark for _, marks in self.series for mark in marks]


def draw(chart: Chart) -> Drawing:
    grid = Grid(chart)
    values = _drawn(grid)
    names, labels = grid.labels
    points = sorted({spot.point for spot in values})
    places = {point: place for place, point in enumerate(points)}
    timed = grid.timed and len(points) > 1 and all(labels[point].period for point in points)
    # Decimals give exact ticks, and do not overflow.
    amounts = {spot: Decimal(repr(value.amount)) for spot, value in values.items()}
    levels = _levels(min(Decimal(), *amounts.values()), max(Decimal(), *amounts.values()))

    def at(amount: Decimal) -> float:
        return float((amount - levels[0]) / (levels[-1] - levels[0]))

    series: dict[int, list[Mark]] = {}
    for spot, amount in amounts.items():
        mark = Mark(places[spot.point], at(amount), values[spot].estimated, grid.is_forecast(spot))
        series.setdefault(spot.series, []).append(mark)
    return Drawing(
        timed=timed,
        points=_points([labels[point] for point in points], timed),
        series=[(names[index].text, marks) for index, marks in series.items()],
        ticks=[Tick(at(level), _spelled(level, list(values.values()))) for level in levels],
        zero=at(Decimal()),
    )


def _drawn(grid: Grid) -> dict[Spot, Value]:
    """What one axis can hold: the commonest unit, with no total, and as much as fits."""
    names, labels = grid.labels
    spots = (Spot(series, point) for series in range(len(names)) for point in range(len(labels)))
    values = {spot: value for spot in spots if (value := grid.value(spot))}
    values = {
        spot: value
        for spot, value in values.items()
        if "total" not in (names[spot.series].role, labels[spot.point].role)
    } or values
    [(unit, _)] = Counter(measure(value.unit) for value in values.values()).most_common(1)
    values = {spot: value for spot, value in values.items() if measure(value.unit) == unit}
    series = sorted({spot.series for spot in values})[:MAX_SERIES]
    points = sorted({spot.point for spot in values if spot.series in series})
    kept = set(points[-MAX_TIMES:] if grid.timed else points[: MAX_BARS // len(series)])
    return {spot: value for spot, value in values.items() if spot.series in series and spot.point in kept}


def _points(labels: Sequence[Label], timed: bool) -> list[Tick]:
    """Times stand as far apart as they are."""
    middles = [
        (label.period.start + label.period.end) / 2 if timed and label.period else place
        for place, label in enumerate(labels)
    ]
    first, span = min(middles), max(middles) - min(middles) or 1
    return [Tick((middle - first) / span, label.text) for middle, label in zip(middles, labels, strict=True)]


def _levels(low: Decimal, high: Decimal) -> list[Decimal]:
    """Round numbers, from one that is at most `low` to one that is at least `high`."""
    high = high if high > low else Decimal(1)
    power = Decimal(10) ** ((high - low) / MAX_STEPS).adjusted()
    step = next(power * factor for factor in (1, 2, 5, 10) if power * factor * MAX_STEPS >= high - low)
    return [step * count for count in range(floor(low / step), ceil(high / step) + 1)]


def _spelled(level: Decimal, values: Sequence[Value]) -> str:
    """At the table's own scale, if it has just one."""
    unit, *_ = units = [value.unit for value in values]
    number = level / Decimal(repr(unit.scale)) if all(one.scale == unit.scale for one in units) else level
    is_large = 10**3 <= abs(number) < 10**15
    text = (
        format_compact_decimal(number, locale="en", fraction_digits=2) if is_large else f"{float(number):g}"
    )
    return text + "%" * (unit.kind == "percent")
