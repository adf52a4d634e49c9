"""When values may be added up, and what whole they are parts of."""

import math
import re

from chartproof.claims.grid import Grid, Line, Side, Spot
from chartproof.claims.resources import words

ROUNDING = 0.02  # rounded parts may miss their total by this share


def total_of(grid: Grid, side: Side, at: int) -> Spot | None:
    """The chart's own total of a line, unless that row is an average or a single part exceeds it."""
    line = grid.line(side, at)
    totals = [spot for spot in map(line.spot, grid.having(side, "total")) if grid.value(spot)]
    if len(totals) != 1 or not line.members or not grid.comparable((*totals, *line.spots)):
        return None
    parts = [grid[spot].amount for spot in parts_of(grid, side, at)]
    if min(parts) < 0 or math.fsum(parts) > grid[totals[0]].amount * (1 + ROUNDING):
        return None
    return totals[0]


def whole(grid: Grid, part: Line) -> tuple[Spot, ...]:
    """The spots whose sum is the whole that `part` belongs to; none if there is no such whole."""
    if total := total_of(grid, part.side, part.at):
        return (total,)
    parts = parts_of(grid, part.side, part.at)
    complete = len(parts) == len(grid.labels[part.side]) and not _mentions(grid.chart.title, "selections")
    if (
        complete
        and can_add(grid, grid.line(part.side, part.at))
        and all(grid[spot].amount >= 0 for spot in parts)
    ):
        return parts
    return ()


def can_add(grid: Grid, line: Line) -> bool:
    """Counts and money add up. Rates and averages do not, and percentages only as parts of one whole."""
    labels = grid.labels[line.side]
    if len(line.members) == 1:
        return True
    if any(labels[member].role == "total" for member in line.members):
        return False
    unit = grid[line.spots[0]].unit
    if unit.kind == "percent":
        parts = [grid[spot].amount for spot in parts_of(grid, line.side, line.at)]
        over_time = grid.timed and line.side is Side.POINTS
        is_split = _mentions(grid.chart.title, "shares") and not _mentions(grid.chart.title, "conditions")
        in_shares = abs(math.fsum(parts) - 100) <= 100 * ROUNDING or is_split
        return not over_time and in_shares and math.fsum(parts) <= 100 * (1 + ROUNDING)
    series = {grid.labels[Side.SERIES][spot.series].text for spot in line.spots}
    return not _mentions(" ".join([grid.chart.title, unit.name, *series]), "rates")


def parts_of(grid: Grid, side: Side, at: int) -> tuple[Spot, ...]:
    members = [index for index, label in enumerate(grid.labels[side]) if label.role != "total"]
    return tuple(spot for spot in Line(side, at, tuple(members)).spots if grid.value(spot))


def _mentions(text: str, group: str) -> bool:
    return not set(re.findall(r"\w+", text.lower())).isdisjoint(words("style")[group])
