"""Amounts that findings work out: differences, percentages and factors."""

import math
from dataclasses import replace
from typing import Literal

from chartproof.chart import Unit
from chartproof.claims.amounts import Amount
from chartproof.claims.estimates import floor
from chartproof.claims.grid import Grid, Spot
from chartproof.claims.kinds import Direction
from chartproof.claims.resources import words
from chartproof.claims.wording import Wording


def way(grid: Grid, start: Spot, end: Spot) -> Direction | None:
    """None if the two are equal, or estimates too close to tell apart."""
    rise = grid[end].amount - grid[start].amount
    return None if abs(rise) <= grid.slack(start, end) else "up" if rise > 0 else "down"


def has_true_zero(unit: Unit) -> bool:
    """20 °C is not twice 10 °C."""
    return not unit.name.lower().startswith(tuple(words("style")["arbitrary_zero"]))


def ratio(value: float, kind: Literal["percent", "times"], *, exact: bool) -> Amount:
    """A percentage or a factor, to two figures or to the whole number."""
    step = min(1, 10.0 ** (math.floor(math.log10(value)) - 1))
    rounded = round(value / step) * step
    return Amount(rounded, step, "exactly" if exact or math.isclose(rounded, value) else "about", kind)


def difference(size: float, like: Spot, say: Wording) -> Amount:
    """Percentages differ by points. Estimates' errors add up, so their difference is only "more than"."""
    slack = say.grid.slack(like)
    amount = floor(abs(size), slack) if abs(size) > slack > 0 else say.rounded(abs(size), like, derived=True)
    return replace(amount, kind="points") if say.grid[like].unit.kind == "percent" else amount
