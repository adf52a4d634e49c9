"""Findings about a chart of time: which series to follow, and how they stand to each other."""

from collections.abc import Iterator
from itertools import combinations

from chartproof.claims.find.finding import Finding
from chartproof.claims.find.lines import course, details, facts_of
from chartproof.claims.find.sizes import way
from chartproof.claims.find.standings import leaders, standings
from chartproof.claims.grid import Grid, Side, Spot
from chartproof.claims.kinds import Change, Claim, Comparison, Count, Crossing, Direction
from chartproof.claims.verify.movement import crossings
from chartproof.claims.wording import Wording

MOST_SERIES = 4  # followed one by one; of more, the two largest are


def findings(say: Wording) -> Iterator[Finding]:
    grid = say.grid
    items = [series for series in grid.items(Side.SERIES) if grid.line(Side.POINTS, series).members]
    spots = (spot for series in items for spot in grid.line(Side.POINTS, series).spots)
    compete = len(items) > 1 and grid.comparable(spots)
    if compete:
        items.sort(key=lambda series: -abs(grid[facts_of(grid, series).spots[-1]].amount))
    few = len(items) <= MOST_SERIES
    followed = items if few else items[:2]
    for total in grid.having(Side.SERIES, "total")[:1]:
        yield from _courses([total], say, 0.97) if total not in items and grid.actual(total) else ()
    latest = grid.line(Side.SERIES, grid.last_fact)
    if compete and not few and len(latest.members) > 2:
        top, *rest = standings(latest, say, 0.96)
        yield from (top, *(Finding(finding.claims, finding.salience - 0.3) for finding in rest))
    for at in range(0, len(followed), 2):
        yield from _courses(followed[at : at + 2], say, (0.95 if few else 0.8) - at / 20)
    if compete:
        yield from _contest(items, say)
    for rank, series in enumerate(followed):
        weight = 1 if len(items) == 1 else 0.75 - rank / 20
        yield from (Finding(f.claims, weight * f.salience) for f in details(facts_of(grid, series), say))


def _courses(series: list[int], say: Wording, salience: float) -> Iterator[Finding]:
    courses = [course(facts_of(say.grid, at), say) for at in series]
    if all(isinstance(claims[0], Change) for claims in courses):
        courses = [tuple(claim for claims in courses for claim in claims)]
    return (Finding(claims, salience) for claims in courses)


def _contest(items: list[int], say: Wording) -> Iterator[Finding]:
    """How the series stand to each other. `items` has the largest first."""
    grid = say.grid
    points = [point for point in grid.items(Side.POINTS) if point <= grid.last_fact]
    lines = [grid.line(Side.SERIES, point) for point in points]
    if len(points) < 2 or any(grid.is_forecast(spot) for line in lines for spot in line.spots):
        return
    if len(points) > 2:
        yield from _passings(items[:MOST_SERIES], grid)
    if any(len(line.members) < len(grid.items(Side.SERIES)) for line in lines):
        return
    tops = [top for line in lines if (top := leaders(line, grid, high=True)) and top.members == (items[0],)]
    if len(tops) == len(points) > 2:
        leads: list[Claim] = [Comparison((Spot(items[0], p),), (Spot(items[1], p),), "up") for p in points]
        yield Finding((Count(tuple(leads if len(items) == 2 else tops), len(points), len(points)),), 0.7)
    if len(items) > MOST_SERIES:
        yield from _movers(items, points[0], points[-1], grid)


def _passings(items: list[int], grid: Grid) -> Iterator[Finding]:
    """Where one series passed another, once and clearly, with at most a tie between."""
    pairs = [(a, b, found[0]) for a, b in combinations(items, 2) if len(found := crossings(grid, a, b)) == 1]
    dated = set()
    for a, b, (below, above) in pairs[:2]:
        is_known = all(grid.value(Spot(series, above - 1)) for series in (a, b)) and above - below <= 2
        if (
            is_known
            and above <= grid.last_fact
            and all(way(grid, Spot(a, p), Spot(b, p)) for p in (below, above))
        ):
            yield Finding(
                (Crossing(a, b, None if grid.chart.sampled else above),), 0.88 if a == items[0] else 0.62
            )
            dated.add((a, b))
    for a, b in combinations(items, 2):  # close estimates hide when it happened, but not that it did
        first, last = ((Spot(b, p), Spot(a, p)) for p in (grid.items(Side.POINTS)[0], grid.last_fact))
        is_rough = all(map(grid.value, first + last)) and grid.chart.estimated and (a, b) not in dated
        if is_rough and (way(grid, *first), way(grid, *last)) == ("down", "up"):
            yield Finding((Crossing(a, b, None),), 0.6)
            return


def _movers(items: list[int], first: int, last: int, grid: Grid) -> Iterator[Finding]:
    """How many of many series went each way, and which went furthest."""
    steps = {series: (Spot(series, first), Spot(series, last)) for series in grid.items(Side.SERIES)}
    ways = {series: way(grid, *step) for series, step in steps.items()}
    lengths = {series: abs(grid[b].amount - grid[a].amount) for series, (a, b) in steps.items()}
    direction: Direction
    for direction in ("up", "down"):
        moved = [series for series in steps if ways[series] == direction]
        if 2 * len(moved) > len(steps) and not (grid.chart.estimated and None in ways.values()):
            changes = tuple(Change(series, first, last, direction) for series in steps)
            yield Finding((Count(changes, len(moved), len(moved)),), 0.75)
        if (
            len(moved) > 1
            and not grid.chart.estimated
            and (best := max(moved, key=lengths.__getitem__)) not in items[:2]
        ):
            rivals = tuple(step for series, step in steps.items() if series != best)
            yield Finding((Change(best, first, last, direction, rivals=rivals),), 0.65)
