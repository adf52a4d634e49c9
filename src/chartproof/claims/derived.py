"""A series that the chart only implies: the sum of several, or the gap between two."""

import math
from functools import lru_cache
from typing import Literal, NamedTuple

from chartproof.chart import Label, Unit, Value
from chartproof.claims.grid import Grid, Line, Side
from chartproof.claims.totals import can_add


class Derivation(NamedTuple):
    operation: Literal["sum", "gap"]
    series: tuple[int, ...]


@lru_cache(maxsize=8)
def derive(grid: Grid, derivation: Derivation) -> Grid | None:
    """A grid with that one series and the same points. None if it would have no value."""
    points, series = grid.labels[Side.POINTS], [grid.labels[Side.SERIES][at] for at in derivation.series]
    values = [_value(grid, Line(Side.SERIES, at, derivation.series), derivation) for at in range(len(points))]
    column = Label(text="", name="", forecast=any(label.forecast for label in series))
    table = {"rows": points, "columns": (column,), "values": tuple((value,) for value in values)}
    return Grid(grid.chart.model_copy(update={**table, "axis": None})) if any(values) else None


def _value(grid: Grid, line: Line, derivation: Derivation) -> Value | None:
    """Estimates give none, as their errors add up to more than any tolerance allows for."""
    parts = [value for spot in line.spots if (value := grid.value(spot)) and not value.estimated]
    if len(parts) < len(line.members) or not grid.comparable(line.spots):
        return None
    unit, step = parts[0].unit, min(part.step for part in parts)
    if derivation.operation == "gap":
        amount = abs(parts[0].amount - parts[1].amount)
        unit = Unit(kind="points") if unit.kind == "percent" else unit
    elif can_add(grid, line):
        amount = math.fsum(part.amount for part in parts)
    else:
        return None
    amount = float(f"{amount:.12g}")  # so that equal gaps are equal floats
    return Value(text="", number=amount / unit.scale, amount=amount, step=step, unit=unit)
