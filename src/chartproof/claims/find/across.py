"""Findings about categories: who leads, who trails, and how the whole is shared."""

import math
import statistics
from collections.abc import Iterator

from chartproof.claims.find.finding import Finding
from chartproof.claims.find.sizes import difference, has_true_zero, ratio, way
from chartproof.claims.find.standings import leaders, spread, standings
from chartproof.claims.grid import Line, Side, Spot
from chartproof.claims.kinds import Aggregate, Comparison, Count, Share, Value
from chartproof.claims.totals import parts_of, total_of
from chartproof.claims.verify.order import ranking
from chartproof.claims.wording import Wording

MOST_SERIES = 4  # described one by one
CLEAR_LEAD = 1.95  # times the runner-up
NEARLY_ALL = 0.9  # of a total: what its parts must make up for a share of it to be told
MANY = 8  # items, from which their middle is worth telling


def findings(say: Wording) -> Iterator[Finding]:
    grid = say.grid
    series = dict.fromkeys([*grid.having(Side.SERIES, "total")[:1], *grid.items(Side.SERIES)])
    lines = [line for at in series if (line := grid.line(Side.POINTS, at)).members]
    for rank, line in enumerate(lines[:MOST_SERIES]):
        salience = 0.95 - rank / 10
        if len(line.members) == 1 or not grid.comparable(line.spots):
            yield from (
                Finding((Value(spot, say.stated(spot)),), salience) for spot in line.spots[:MOST_SERIES]
            )
        elif grid.chart.sampled:
            ends_of_line = (line.spots[0], line.spots[-1])
            yield Finding(tuple(Value(spot, say.stated(spot)) for spot in ends_of_line), salience)
        elif grid.lone:
            yield from standings(line, say, salience)
            yield from _of_the_whole(line, say)
            yield from _of_the_lead(line, say)
        else:
            ends = [end for high in (True, False) if (end := leaders(line, grid, high=high))]
            yield Finding(tuple(ends) or (spread(line, say),), salience)
    if len(grid.items(Side.SERIES)) == 2 and len(grid.items(Side.POINTS)) > 1:
        yield from _rivalry(say)


def _of_the_whole(line: Line, say: Wording) -> Iterator[Finding]:
    grid, top = say.grid, leaders(line, say.grid, high=True)
    total, is_percent = total_of(grid, line.side, line.at), grid[line.spots[0]].unit.kind == "percent"
    parts = math.fsum(grid[spot].amount for spot in parts_of(grid, line.side, line.at))
    if (
        total
        and top
        and len(top.members) == 1
        and not is_percent
        and parts >= NEARLY_ALL * grid[total].amount > 0
    ):
        part = Line(line.side, line.at, top.members)
        share = 100 * grid[part.spots[0]].amount / grid[total].amount
        yield Finding((Share(part, ratio(share, "percent", exact=not grid.slack(total, *part.spots))),), 0.65)
    for spot in map(line.spot, grid.having(line.side, "total")[:1]):
        if grid.value(spot) and not (is_percent and math.isclose(grid[spot].amount, 100)):
            yield Finding((Value(spot, say.stated(spot)),), 0.6)


def _of_the_lead(line: Line, say: Wording) -> Iterator[Finding]:
    grid = say.grid
    first, second = map(line.spot, ranking(line, grid)[:2])
    most, next_most, slack = grid[first].amount, grid[second].amount, grid.slack(first, second)
    if next_most > 10 * slack and most >= CLEAR_LEAD * next_most and has_true_zero(grid[first].unit):
        factor = ratio(most / next_most, "times", exact=False)
        yield Finding((Comparison((first,), (second,), "apart", factor),), 0.5)
    elif len(line.members) == 2 and most > next_most and not slack:
        yield Finding(
            (Comparison((first,), (second,), "apart", difference(most - next_most, first, say)),), 0.5
        )
    if len(line.members) >= MANY and not grid.slack(*line.spots):
        median = statistics.median(grid[spot].amount for spot in line.spots)
        yield Finding((Aggregate(line, "median", say.rounded(median, first, derived=True)),), 0.3)


def _rivalry(say: Wording) -> Iterator[Finding]:
    """Of two series, which is higher, and how often."""
    grid = say.grid
    one, other = grid.items(Side.SERIES)
    pairs = [(Spot(one, point), Spot(other, point)) for point in grid.items(Side.POINTS)]
    spots = [spot for pair in pairs for spot in pair]
    if not all(map(grid.value, spots)) or not grid.comparable(spots) or any(map(grid.is_forecast, spots)):
        return
    ways = [way(grid, *pair) for pair in pairs]
    if ways.count("up") > ways.count("down"):
        pairs = [(b, a) for a, b in pairs]
    wins = max(ways.count("up"), ways.count("down"))
    if wins and not (grid.chart.estimated and None in ways):
        claims = tuple(Comparison((a,), (b,), "up") for a, b in pairs)
        yield Finding((Count(claims, wins, wins),), 0.8 if wins == len(pairs) else 0.6)
