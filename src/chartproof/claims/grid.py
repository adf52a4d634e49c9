"""A chart turned so that claims need not care how its table was laid out."""

import math
from bisect import bisect_left
from collections.abc import Iterable
from dataclasses import dataclass
from enum import IntEnum
from functools import cached_property
from itertools import pairwise
from typing import NamedTuple

from chartproof.chart import Chart, Label, Unit, Value
from chartproof.chart.units import split_note
from chartproof.results import Cell

ESTIMATE_TOLERANCE = 0.03  # of the axis: how far from the mark a careful eye lands


class Side(IntEnum):
    """The two directions of a grid. Time, if there is any, runs along the points."""

    SERIES = 0
    POINTS = 1

    @property
    def other(self) -> "Side":
        return Side.POINTS if self is Side.SERIES else Side.SERIES


class Spot(NamedTuple):
    series: int
    point: int


@dataclass(frozen=True, slots=True)
class Line:
    """Values that compete: `members` of one side, all at the same index of the other."""

    side: Side
    at: int
    members: tuple[int, ...]

    def spot(self, member: int) -> Spot:
        return Spot(member, self.at) if self.side is Side.SERIES else Spot(self.at, member)

    @property
    def spots(self) -> tuple[Spot, ...]:
        return tuple(map(self.spot, self.members))


class Grid:
    """Series by points, with the points in order of time where they are times."""

    def __init__(self, chart: Chart) -> None:
        self.chart = chart
        self._across = _runs_across(chart)
        points, series = (chart.columns, chart.rows) if self._across else (chart.rows, chart.columns)
        self.timed = _is_time(points)
        self._order = list(range(len(points)))
        if self.timed:
            self._order.sort(key=lambda index: _start(points[index]))
        self.labels = (series, tuple(points[index] for index in self._order))
        self._values = [
            [chart.values[row][column] for row, column in map(self._address, self._row(index))]
            for index in range(len(series))
        ]
        self._items = tuple(_items(labels) for labels in self.labels)
        self._lines: dict[tuple[Side, int], Line] = {}
        self._reach: dict[str, tuple[float, float]] = {}

    def _row(self, series: int) -> list[Spot]:
        return [Spot(series, point) for point in range(len(self._order))]

    def _address(self, spot: Spot) -> tuple[int, int]:
        point = self._order[spot.point]
        return (spot.series, point) if self._across else (point, spot.series)

    @property
    def row_side(self) -> Side:
        """The side that the table's first column names."""
        return Side.SERIES if self._across else Side.POINTS

    @property
    def category_side(self) -> Side:
        """The side that "countries" or "the others" ranges over."""
        return Side.SERIES if self.timed else Side.POINTS

    @property
    def item_side(self) -> Side:
        """The side that "the top three" are taken from: the categories or, with one series, the points."""
        return Side.POINTS if self.lone else self.category_side

    @cached_property
    def last_fact(self) -> int:
        """The last point that is no forecast, if any is not."""
        points = self.items(Side.POINTS)
        return max((p for p in points if not self.labels[Side.POINTS][p].forecast), default=points[-1])

    @property
    def lone(self) -> bool:
        """With one series, its name says what is measured and tells nothing apart."""
        return len(self.labels[Side.SERIES]) == 1

    def items(self, side: Side) -> tuple[int, ...]:
        """The members of a side that can be ranked: neither a total nor a remainder."""
        return self._items[side]

    def having(self, side: Side, role: str) -> list[int]:
        return [index for index, label in enumerate(self.labels[side]) if label.role == role]

    def value(self, spot: Spot) -> Value | None:
        return self._values[spot.series][spot.point]

    def __getitem__(self, spot: Spot) -> Value:
        value = self._values[spot.series][spot.point]
        if value is None:
            raise GapError(spot)
        return value

    def line(self, side: Side, at: int) -> Line:
        """The items that have a value at `at`."""
        if (side, at) not in self._lines:
            whole = Line(side, at, self._items[side])
            members = tuple(member for member in whole.members if self.value(whole.spot(member)))
            self._lines[side, at] = Line(side, at, members)
        return self._lines[side, at]

    def actual(self, series: int) -> tuple[int, ...]:
        """The points of a series that have a value and are no forecast."""
        points = self.line(Side.POINTS, series).members
        return tuple(point for point in points if not self.is_forecast(Spot(series, point)))

    def shifted(self, point: int, years: float) -> int | None:
        """The point that lies so many years after another."""
        labels = self.labels[Side.POINTS]
        wanted = _start(labels[point]) + years
        margin = min(abs(years) / 6, 1 / 24)  # months differ in length, and so do years of days
        found = bisect_left(labels, wanted - margin, key=_start)
        near = range(found, bisect_left(labels, wanted + margin, key=_start))
        return min(near, key=lambda at: abs(_start(labels[at]) - wanted), default=None)

    def adjoin(self, point: int, following: int) -> bool:
        """Whether no time lies between two points."""
        one, other = (self.labels[Side.POINTS][at].period for at in (point, following))
        return bool(one and other and other.start - one.end < (one.end - one.start) / 2)

    @cached_property
    def is_continuous(self) -> bool:
        return all(self.adjoin(*step) for step in pairwise(self.items(Side.POINTS)))

    def is_forecast(self, spot: Spot) -> bool:
        return self.labels[Side.POINTS][spot.point].forecast or self.labels[Side.SERIES][spot.series].forecast

    def comparable(self, spots: Iterable[Spot]) -> bool:
        return len({measure(self[spot].unit) for spot in spots}) == 1

    @cached_property
    def units(self) -> list[Unit]:
        found = {id(value.unit): value.unit for values in self._values for value in values if value}
        return list(dict.fromkeys(found.values()))

    @cached_property
    def has_two_scales(self) -> bool:
        """Whether the title says billions, say, and the headers or cells say millions."""
        titled, own = split_note(self.chart.title)[1].scale, {unit.scale for unit in self.units}
        return titled > 1 and titled not in own and max(own) > 1

    def axis(self, unit: Unit) -> tuple[float, float]:
        """The ends of the value axis: the chart's own, else from zero to a round number past the data."""
        if self.chart.axis:
            return self.chart.axis.low, self.chart.axis.high
        key = measure(unit)
        if key not in self._reach:
            amounts = [v.amount for values in self._values for v in values if v and measure(v.unit) == key]
            low, high = min(0, *amounts), max(0, *amounts)
            tick = _tick(high - low)
            self._reach[key] = (math.floor(low / tick) * tick, math.ceil(high / tick) * tick)
        return self._reach[key]

    def slack(self, *spots: Spot) -> float:
        """How far from the table's number the true one may lie, for the least sure of some spots."""
        value = self[self.least_sure(*spots)]
        if not value.estimated:
            return 0
        low, high = self.axis(value.unit)
        return ESTIMATE_TOLERANCE * (high - low)

    def least_sure(self, *spots: Spot) -> Spot:
        """What is worked out from several values is an estimate if any of them is."""
        return next((spot for spot in spots if self[spot].estimated), spots[0])

    def blur(self, *spots: Spot) -> float:
        """The gap within which estimates have no order. The eye compares marks better than it reads one.

        Without the chart's own axis there is no telling how far apart two marks were drawn.
        """
        return self.slack(*spots) / 2 if self.chart.axis else 0

    def too_close(self, one: Spot, other: Spot) -> bool:
        blur = self.blur(one, other)
        return blur > 0 and abs(self[one].amount - self[other].amount) <= blur

    def cell(self, spot: Spot) -> Cell:
        row, column = self._address(spot)
        return Cell(
            row=self.chart.rows[row].text, column=self.chart.columns[column].text, value=self[spot].number
        )


class GapError(LookupError):
    """A claim needs a value that the chart leaves out."""

    def __init__(self, spot: Spot) -> None:
        self.spot = spot


def measure(unit: Unit) -> str:
    """A key that is equal for units whose amounts can be compared."""
    return f"{unit.kind} {unit.currency or unit.symbol or unit.name.casefold()}"


def _tick(span: float) -> float:
    """The round step that cuts a span into about five."""
    if span <= 0:
        return 1
    power = 10.0 ** math.floor(math.log10(span / 5))
    return min((power * factor for factor in (1, 2, 5, 10)), key=lambda step: abs(span / step - 5))


def _items(labels: tuple[Label, ...]) -> tuple[int, ...]:
    items = tuple(index for index, label in enumerate(labels) if label.role == "item")
    return items or tuple(range(len(labels)))


def _start(label: Label) -> float:
    return label.period.start if label.period else math.inf


def _is_time(labels: tuple[Label, ...]) -> bool:
    """Two or more times, each once: a repeated time has no single value to follow."""
    periods = [label.period for label in labels if label.period]
    return len(periods) > 1 and len(set(periods)) == len(periods)


def _runs_across(chart: Chart) -> bool:
    """Whether the columns are the points: they are time and the rows are not, or there is one row."""
    if _is_time(chart.rows):
        return False
    return _is_time(chart.columns) or (len(chart.rows) == 1 and len(chart.columns) > 1)
