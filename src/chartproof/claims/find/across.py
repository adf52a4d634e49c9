"""Findings about categories: who leads, who trails, and how the whole is shared."""

import math
import statistics
from collections.abc import Iterator
from itertools import takewhile

from chartproof.claims.amounts import Amount
from chartproof.claims.find.finding import Finding
from chartproof.claims.grid import Grid, Line, Side, Spot
from chartproof.claims.kinds import Aggregate, Claim, Comparison, Count, Extreme, Range, Rank, Share, Value
from chartproof.claims.totals import total_of
from chartproof.claims.verify.order import ranking
from chartproof.claims.wording import Wording

MOST_SERIES = 4  # described one by one
MOST_NAMED = 3  # leaders too close to tell apart
FOLLOWERS = 2
CLEAR_LEAD = 1.5  # times the runner-up
MANY = 8  # items, from which their middle is worth telling


def findings(say: Wording) -> Iterator[Finding]:
    grid = say.grid
    series = [*grid.having(Side.SERIES, "total")[:1], *(s for s in grid.items(Side.SERIES))]
    lines = [grid.line(Side.POINTS, at) for at in dict.fromkeys(series)]
    lines = [line for line in lines if line.members][:MOST_SERIES]
    for rank, line in enumerate(lines):
        if len(line.members) == 1 or not grid.comparable(line.spots):
            for spot in line.spots[:MOST_SERIES]:
                yield Finding((Value(spot, say.stated(spot)),), 0.9 - rank / 10)
        elif grid.lone:
            yield from standings(line, say, 0.95)
            yield from _proportions(line, say)
        else:
            ends = [end for high in (True, False) if (end := leaders(line, grid, high=high))]
            yield Finding(tuple(ends) or (spread(line, say),), 0.95 - rank / 10)
    if len(grid.items(Side.SERIES)) == 2 and len(grid.items(Side.POINTS)) > 1:
        yield from _rivalry(say)


def leaders(line: Line, grid: Grid, *, high: bool) -> Extreme | None:
    """Those at one end of a line: several, if they tie or are estimates too close to tell apart."""
    order = ranking(line, grid, high=high)
    amounts = [grid[line.spot(member)].amount for member in order]
    slack = max(grid.slack(line.spot(member)) for member in order[: MOST_NAMED + 1])
    count = next((i for i in range(1, len(order)) if abs(amounts[i] - amounts[i - 1]) > slack), None)
    if count is None or (count > MOST_NAMED and (slack or amounts[count - 1] != amounts[0])):
        return None
    return Extreme(line, tuple(order[:count]), high)


def spread(line: Line, say: Wording) -> Claim:
    """The least and greatest values, or the one value that all have."""
    order = ranking(line, say.grid)
    low, high = (say.stated(line.spot(member)) for member in (order[-1], order[0]))
    if low.value != high.value:
        return Range(line, low, high)
    return Count(tuple(Value(spot, low) for spot in line.spots), len(order), len(order))


def standings(line: Line, say: Wording, salience: float) -> Iterator[Finding]:
    grid = say.grid
    top, bottom = leaders(line, grid, high=True), leaders(line, grid, high=False)
    if len(line.members) == 2 and top and bottom:
        yield Finding((top, bottom), salience)
        return
    if top:
        followers = _followers(line, top, bottom, grid)
        yield Finding((top, Rank(line, followers, len(top.members) + 1)) if followers else (top,), salience)
    if bottom:
        yield Finding((bottom,), salience - 0.2)
    if not top or not bottom:
        yield Finding((spread(line, say),), salience - (0.25 if top or bottom else 0))


def _followers(line: Line, top: Extreme, bottom: Extreme | None, grid: Grid) -> tuple[int, ...]:
    """The next few, as far as each is clearly ahead of the rest or ties with another that is named."""
    order = ranking(line, grid)[len(top.members) :]
    amounts = [grid[line.spot(member)].amount for member in order]
    room = len(list(takewhile(lambda member: not bottom or member not in bottom.members, order[:FOLLOWERS])))
    for count in range(room if len(top.members) == 1 else 0, 0, -1):
        slack = grid.slack(line.spot(order[0]))
        steps = [amounts[i] - amounts[i + 1] for i in range(min(count, len(order) - 1))]
        if steps and steps[-1] > slack and (not slack or min(steps) > slack):
            return tuple(order[:count])
    return ()


def _proportions(line: Line, say: Wording) -> Iterator[Finding]:
    grid = say.grid
    order = ranking(line, grid)
    first, second = line.spot(order[0]), line.spot(order[1])
    most, next_most = grid[first].amount, grid[second].amount
    unit, slack = grid[first].unit, grid.slack(first)
    total = total_of(grid, line.side, line.at)
    if total and unit.kind != "percent" and most > next_most:
        share = 100 * most / grid[total].amount
        yield Finding(
            (Share(Line(line.side, line.at, (order[0],)), ratio(share, "percent", exact=not slack)),), 0.65
        )
    for spot in map(line.spot, grid.having(line.side, "total")[:1]):
        if grid.value(spot) and not (unit.kind == "percent" and math.isclose(grid[spot].amount, 100)):
            yield Finding((Value(spot, say.stated(spot)),), 0.6)
    if (
        next_most > 10 * slack
        and most >= CLEAR_LEAD * next_most
        and not unit.name.startswith(("°", "degree"))
    ):
        yield Finding(
            (Comparison((first,), (second,), "apart", ratio(most / next_most, "times", exact=False)),), 0.5
        )
    elif len(order) == 2 and most > next_most and not slack:
        yield Finding(
            (Comparison((first,), (second,), "apart", difference(most - next_most, first, say)),), 0.5
        )
    if len(order) >= MANY and not slack:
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
    leads = [grid[a].amount - grid[b].amount for a, b in pairs]
    if any(0 < grid.slack(a) >= abs(lead) for (a, _), lead in zip(pairs, leads, strict=True)):
        return
    if sum(lead < 0 for lead in leads) > sum(lead > 0 for lead in leads):
        pairs, leads = [(b, a) for a, b in pairs], [-lead for lead in leads]
    if wins := sum(lead > 0 for lead in leads):
        claims = tuple(Comparison((a,), (b,), "up") for a, b in pairs)
        yield Finding((Count(claims, wins, wins),), 0.8 if wins == len(pairs) else 0.6)


def ratio(value: float, kind: str, *, exact: bool) -> Amount:
    """A percentage or a factor, to two figures."""
    step = 1 if value >= 9.95 else 10.0 ** (math.floor(math.log10(value)) - 1)
    rounded = round(value / step) * step
    hedge = "exactly" if exact or math.isclose(rounded, value) else "about"
    return Amount(rounded, step, hedge, "times" if kind == "times" else "percent")  # type: ignore[arg-type]


def difference(size: float, like: Spot, say: Wording) -> Amount:
    """Percentages differ by points."""
    amount = say.rounded(abs(size), like, derived=True)
    kind = "points" if say.grid[like].unit.kind == "percent" else "bare"
    return Amount(amount.value, amount.step, amount.hedge, kind)  # type: ignore[arg-type]
