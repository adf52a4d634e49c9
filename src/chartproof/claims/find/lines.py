"""Findings about one series in time: where it went, where it turned, and its largest steps."""

from collections.abc import Iterator
from itertools import pairwise

from chartproof.claims.find.finding import Finding
from chartproof.claims.find.sizes import difference, has_true_zero, ratio, way
from chartproof.claims.find.standings import MOST_NAMED, leaders, spread
from chartproof.claims.grid import Grid, Line, Side, Spot
from chartproof.claims.kinds import Change, Claim, Direction, Extreme, Range, Trend, Value
from chartproof.claims.verify.movement import SIMILAR, turns
from chartproof.claims.verify.order import ranking
from chartproof.claims.wording import Wording

EVEN_PACE = 3  # a rise is steady if no step is more than so many times the mean, or most of the whole
NOTABLE = 0.1  # of a line's spread: how far beyond both ends a low must lie, in a chart of several lines
MANY_TURNS = 3
PROPORTIONS = (0.01, 5)  # a change is also given in per cent, if it is between these shares of its start
EQUAL_STEPS = 1.2  # the longest step in time over the shortest: months differ that much


def facts_of(grid: Grid, series: int) -> Line:
    """A series without its forecasts, unless it is nothing else."""
    return Line(Side.POINTS, series, grid.actual(series) or grid.line(Side.POINTS, series).members)


def course(line: Line, say: Wording) -> tuple[Claim, ...]:
    """Where a line went from its first value to its last."""
    grid, start, end = say.grid, line.spots[0], line.spots[-1]
    if start == end or not grid.comparable(line.spots):
        return (Value(end, say.stated(end)),)
    direction = way(grid, start, end)
    if direction is None or say.stated(start) == say.stated(end):
        return _level_course(line, say)
    amounts = [grid[spot].amount for spot in line.spots]
    old, new, unit = amounts[0], amounts[-1], grid[start].unit
    is_count = grid.lone and unit.kind not in ("percent", "points") and has_true_zero(unit)
    share = abs(new / old - 1) if is_count and min(amounts) > 0 and not grid.slack(start, end) else 0
    by = ratio(100 * share, "percent", exact=True) if PROPORTIONS[0] <= share < PROPORTIONS[1] else None
    change = Change(line.at, start.point, end.point, direction, by)
    steps = [(b - a) / (new - old) for a, b in pairwise(amounts)]
    is_steady = len(steps) > 2 and min(steps) > 0 and max(steps) <= min(EVEN_PACE / len(steps), 0.6)
    is_seen = not grid.chart.sampled and all(way(grid, *step) for step in pairwise(line.spots))
    return (change, Trend(line, direction, steady=True)) if is_steady and is_seen else (change,)


def _level_course(line: Line, say: Wording) -> tuple[Claim, ...]:
    """The course of a line that ends where it began."""
    amounts = [say.grid[spot].amount for spot in line.spots]
    size = max(amounts) - min(amounts)
    is_whole, widest = not say.grid.chart.sampled, size + say.grid.blur(*line.spots)
    if is_whole and not size and len(amounts) == len(say.grid.items(Side.POINTS)):
        return (spread(line, say),)
    if is_whole and size and widest <= SIMILAR[0] * max(map(abs, amounts)) and len(amounts) > 2:
        ends = spread(line, say)
        return (Trend(line, "flat"), ends) if isinstance(ends, Range) else (ends,)
    return tuple(Value(spot, say.stated(spot)) for spot in (line.spots[0], line.spots[-1]))


def details(line: Line, say: Wording) -> Iterator[Finding]:
    grid = say.grid
    if len(line.members) > 2 and grid.comparable(line.spots) and not any(map(grid.is_forecast, line.spots)):
        yield from _turning_points(line, say)
        yield from _largest_steps(line, say)
    last = grid.line(Side.POINTS, line.at).spots[-1]
    if last != line.spots[-1]:  # a forecast
        yield Finding((Value(last, say.stated(last)),), 0.85)


def _turning_points(line: Line, say: Wording) -> Iterator[Finding]:
    grid = say.grid
    amounts = [grid[spot].amount for spot in line.spots]
    size, net, ends = max(amounts) - min(amounts), abs(amounts[-1] - amounts[0]), (amounts[0], amounts[-1])
    beyond = {True: max(amounts) - max(ends), False: min(ends) - min(amounts)}
    slack = grid.slack(*line.spots)
    inner = [
        Extreme(line, tuple(sorted(found.members)), high)
        for high, distance in beyond.items()
        if distance > (0 if high or grid.lone else NOTABLE * size)
        and not grid.chart.sampled
        and (found := leaders(line, grid, high=high))
        if len(found.members) <= (1 if grid.slack(*map(line.spot, found.members)) else MOST_NAMED)
        and len({grid[line.spot(m)].amount for m in found.members}) == 1
    ]
    # A turn that cannot be called the peak or the low point still has a value worth telling.
    unnamed = sorted(
        line.spot(ranking(line, grid, high=high)[0])
        for high, distance in beyond.items()
        if (slack or grid.chart.sampled)
        and distance > max(slack, NOTABLE * size)
        and not any(extreme.high == high for extreme in inner)
    )
    if inner:
        salience = min(0.9, 0.6 + max(beyond.values()) / size)
        yield Finding(tuple(sorted(inner, key=lambda extreme: extreme.members)), salience)
    if unnamed:
        yield Finding(tuple(Value(spot, say.stated(spot)) for spot in unnamed), 0.6)
    elif not inner and size > net + slack and size > SIMILAR[0] * max(map(abs, amounts)):
        yield Finding((spread(line, say),), 0.6)
    is_wide = size > max(2 * net, SIMILAR[1] * max(map(abs, amounts)))
    if is_wide and turns(amounts, slack) >= max(MANY_TURNS, len(amounts) / 4):
        yield Finding((Trend(line, "fluctuating"),), 0.4)


def _largest_steps(line: Line, say: Wording) -> Iterator[Finding]:
    grid, steps = say.grid, list(pairwise(line.spots))
    times = [period.start for point in line.members if (period := grid.labels[Side.POINTS][point].period)]
    lengths = [b - a for a, b in pairwise(times)]
    has_gap = any(end.point > start.point + 1 for start, end in steps)
    if len(steps) < 3 or has_gap or max(lengths) > EQUAL_STEPS * min(lengths):
        return  # steps of different lengths do not compete
    signs: dict[Direction, int] = {"up": 1, "down": -1}
    for direction, sign in signs.items():
        sizes: dict[tuple[Spot, Spot], float] = {
            (a, b): sign * (grid[b].amount - grid[a].amount) for a, b in steps
        }
        best, second = sorted(steps, key=sizes.__getitem__, reverse=True)[:2]
        by = difference(sizes[best], grid.least_sure(*best), say)
        if (
            by.value
            and sizes[second] > 0
            and sizes[best] * (1 - 1e-9) - sizes[second] > 2 * grid.slack(*best, *second)
        ):
            rivals = tuple(step for step in steps if step != best)
            is_main = direction == way(grid, line.spots[0], line.spots[-1])
            claim = Change(line.at, best[0].point, best[1].point, direction, by, rivals=rivals)
            yield Finding((claim,), 0.55 if is_main else 0.38)
