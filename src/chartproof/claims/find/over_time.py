"""Findings about time: where each line went, where it turned, and who passed whom."""

from collections.abc import Iterator
from itertools import combinations, pairwise

from chartproof.claims.find.across import difference, leaders, ratio, spread, standings
from chartproof.claims.find.finding import Finding
from chartproof.claims.grid import Grid, Line, Side, Spot
from chartproof.claims.kinds import (
    Change,
    Claim,
    Comparison,
    Count,
    Crossing,
    Direction,
    Extreme,
    Trend,
    Value,
)
from chartproof.claims.verify.movement import SIMILAR, crossings, turns
from chartproof.claims.wording import Wording

MOST_SERIES = 4  # followed one by one
EVEN_PACE = 3  # a rise is steady if no step is more than so many times the mean
NOTABLE = 0.1  # of a line's spread: a peak must stand this far beyond both its ends
MANY_TURNS = 3


def findings(say: Wording) -> Iterator[Finding]:
    grid = say.grid
    items = [series for series in grid.items(Side.SERIES) if grid.line(Side.POINTS, series).members]
    totals = [s for s in grid.having(Side.SERIES, "total")[:1] if s not in items and grid.actual(s)]
    few = len(items) <= MOST_SERIES
    if not grid.lone and _share_a_unit(grid, items):
        items.sort(key=lambda series: -abs(grid[_facts(grid, series).spots[-1]].amount))
    followed = items if few else items[:2]
    for total in totals:
        yield from _courses([total], say, 0.97)
    if not few:
        yield from _latest(say, 0.96)
    for at in range(0, len(followed), 2):
        yield from _courses(followed[at : at + 2], say, (0.95 if few else 0.8) - at / 20)
    if not grid.lone and _share_a_unit(grid, items):
        yield from _contest(items, say)
    for rank, series in enumerate(followed):
        weight = 1 if grid.lone else 0.75 - rank / 20
        yield from _turning_points(_facts(grid, series), say, weight)
        yield from _forecast(series, say, weight)


def _facts(grid: Grid, series: int) -> Line:
    """A series without its forecasts, unless it is nothing else."""
    return Line(Side.POINTS, series, grid.actual(series) or grid.line(Side.POINTS, series).members)


def _share_a_unit(grid: Grid, series: list[int]) -> bool:
    return bool(series) and grid.comparable(grid.line(Side.POINTS, at).spots[0] for at in series)


def _way(grid: Grid, start: Spot, end: Spot) -> Direction | None:
    rise = grid[end].amount - grid[start].amount
    return None if abs(rise) <= max(grid.slack(start), grid.slack(end)) else "up" if rise > 0 else "down"


def _courses(series: list[int], say: Wording, salience: float) -> Iterator[Finding]:
    courses = [_course(_facts(say.grid, at), say) for at in series]
    if all(isinstance(course[0], Change) for course in courses):
        yield Finding(tuple(claim for course in courses for claim in course), salience)
    else:
        yield from (Finding(course, salience) for course in courses)


def _course(line: Line, say: Wording) -> tuple[Claim, ...]:
    """Where a line went from its first value to its last."""
    grid, start, end = say.grid, line.spots[0], line.spots[-1]
    if start == end or not grid.comparable(line.spots):
        return (Value(end, say.stated(end)),)
    amounts = [grid[spot].amount for spot in line.spots]
    direction = _way(grid, start, end)
    if direction is None or say.stated(start).value == say.stated(end).value:
        if min(amounts) == max(amounts) and len(line.members) == len(grid.items(Side.POINTS)):
            return (spread(line, say),)
        ends = (Value(start, say.stated(start)), Value(end, say.stated(end)))
        is_flat = max(amounts) - min(amounts) <= SIMILAR[0] * max(map(abs, amounts))
        return (
            (Trend(line, "flat"), spread(line, say))
            if is_flat and len(amounts) > 2 and min(amounts) < max(amounts)
            else ends
        )
    old, new = amounts[0], amounts[-1]
    unit = grid[start].unit
    in_proportion = (
        grid.lone and unit.kind not in ("percent", "points") and not unit.name.startswith(("°", "degree"))
    )
    in_proportion = (
        in_proportion and min(amounts) > 0 and not grid.slack(start) and 0.01 <= abs(new / old - 1) < 5
    )
    by = ratio(100 * abs(new / old - 1), "percent", exact=True) if in_proportion else None
    change = Change(line.at, start.point, end.point, direction, by)
    steps = [(b - a) / (new - old) for a, b in pairwise(amounts)]
    steady = len(steps) > 2 and min(steps) > 0 and max(steps) <= min(EVEN_PACE / len(steps), 0.6)
    return (change, Trend(line, direction, steady=True)) if steady else (change,)


def _turning_points(line: Line, say: Wording, weight: float) -> Iterator[Finding]:
    grid = say.grid
    if len(line.members) < 3 or not grid.comparable(line.spots) or any(map(grid.is_forecast, line.spots)):
        return
    amounts = [grid[spot].amount for spot in line.spots]
    size = max(amounts) - min(amounts)
    inner: list[Extreme] = []
    for high, end in ((True, max(amounts[0], amounts[-1])), (False, min(amounts[0], amounts[-1]))):
        extreme = leaders(line, grid, high=high)
        held = {grid[line.spot(member)].amount for member in extreme.members} if extreme else set()
        if (
            extreme
            and len(held) == 1
            and len(extreme.members) <= 3
            and (beyond := abs(held.pop() - end) / size)
        ):
            inner.append(Extreme(line, tuple(sorted(extreme.members)), high))
            if beyond < NOTABLE and not high and not grid.lone:
                inner.pop()
    if inner:
        stands_out = (
            max(max(amounts) - max(amounts[0], amounts[-1]), min(amounts[0], amounts[-1]) - min(amounts))
            / size
        )
        yield Finding(tuple(sorted(inner, key=lambda e: e.members)), weight * min(0.9, 0.6 + stands_out))
    elif grid.slack(line.spots[0]) and size > abs(amounts[-1] - amounts[0]) + grid.slack(line.spots[0]):
        yield Finding((spread(line, say),), weight * 0.6)
    if (
        turns(amounts) >= max(MANY_TURNS, len(amounts) / 4)
        and abs(amounts[-1] - amounts[0]) < size / 2
        and size > SIMILAR[1] * max(map(abs, amounts))
    ):
        yield Finding((Trend(line, "fluctuating"),), weight * 0.4)
    yield from _steps(line, say, weight)


def _steps(line: Line, say: Wording, weight: float) -> Iterator[Finding]:
    grid = say.grid
    pairs = [(a, b) for a, b in pairwise(line.spots) if b.point == a.point + 1]
    spans = [_years(grid, a, b) for a, b in pairs]
    if len(pairs) < 3 or len(pairs) < len(line.members) - 1 or max(spans) > 1.2 * min(spans):
        return  # steps of different lengths do not compete
    main = _way(grid, line.spots[0], line.spots[-1])
    for direction, sign in (("up", 1), ("down", -1)):
        ranked = sorted(pairs, key=lambda pair: sign * (grid[pair[0]].amount - grid[pair[1]].amount))
        best, second = (sign * (grid[b].amount - grid[a].amount) for a, b in ranked[:2])
        start, end = ranked[0]
        by = difference(best, start, say)
        if second > 0 and best - second > max(2 * grid.slack(start), 1e-9 * best) and by.value:
            rivals = tuple(pair for pair in pairs if pair != ranked[0])
            claim = Change(line.at, start.point, end.point, direction, by, rivals=rivals)  # type: ignore[arg-type]
            yield Finding((claim,), weight * (0.55 if direction == main else 0.38))


def _years(grid: Grid, start: Spot, end: Spot) -> float:
    first, last = (grid.labels[Side.POINTS][spot.point].period for spot in (start, end))
    return last.start - first.start if first and last else 1


def _forecast(series: int, say: Wording, weight: float) -> Iterator[Finding]:
    last = say.grid.line(Side.POINTS, series).spots[-1]
    if say.grid.is_forecast(last) and say.grid.actual(series):
        yield Finding((Value(last, say.stated(last)),), weight * 0.85)


def _last_fact(grid: Grid) -> int:
    points = grid.items(Side.POINTS)
    return max((p for p in points if not grid.labels[Side.POINTS][p].forecast), default=points[-1])


def _latest(say: Wording, salience: float) -> Iterator[Finding]:
    line = say.grid.line(Side.SERIES, _last_fact(say.grid))
    if len(line.members) > 2 and say.grid.comparable(line.spots):
        top, *rest = standings(line, say, salience)
        yield top
        yield from (Finding(finding.claims, finding.salience - 0.3) for finding in rest)


def _contest(items: list[int], say: Wording) -> Iterator[Finding]:
    """How the series stand to each other."""
    grid = say.grid
    points = [point for point in grid.items(Side.POINTS) if point <= _last_fact(grid)]
    lines = [grid.line(Side.SERIES, point) for point in points]
    if any(grid.is_forecast(spot) for line in lines for spot in line.spots) or not all(
        grid.comparable(l.spots) for l in lines if l.members
    ):
        return
    complete = (
        all(len(line.members) == len(grid.items(Side.SERIES)) > 1 for line in lines) and len(points) > 1
    )
    tops = [leaders(line, grid, high=True) for line in lines] if complete else []
    if len(points) > 2 and tops and all(top and top.members == (items[0],) for top in tops):
        claims: list[Claim] = [top for top in tops if top]
        if len(items) == 2:
            claims = [Comparison((Spot(items[0], p),), (Spot(items[1], p),), "up") for p in points]
        yield Finding((Count(tuple(claims), len(claims), len(claims)),), 0.7)
    passings = [
        (found[-1], a, b)
        for a, b in combinations(items[:MOST_SERIES], 2)
        if len(found := crossings(grid, a, b)) == 1
    ]
    for (below, above), a, b in passings[:2]:
        pair = [(Spot(a, point), Spot(b, point)) for point in (below, above)]
        clear = all(_way(grid, *spots) for spots in pair) and all(
            grid.value(Spot(s, above - 1)) for s in (a, b)
        )
        if clear and above in points and len(points) > 2 and above - below <= 2:
            yield Finding((Crossing(a, b, above),), 0.88 if a == items[0] else 0.62)
    if len(items) > MOST_SERIES and complete:
        yield from _movers(items, points[0], points[-1], say)


def _movers(items: list[int], first: int, last: int, say: Wording) -> Iterator[Finding]:
    grid = say.grid
    pairs = {series: (Spot(series, first), Spot(series, last)) for series in grid.items(Side.SERIES)}
    ways = {series: _way(grid, *pair) for series, pair in pairs.items()}
    direction: Direction
    for direction in ("up", "down"):
        moved = [series for series in pairs if ways[series] == direction]
        if 2 * len(moved) > len(pairs) and (None not in ways.values() or not grid.chart.estimated):
            changes = tuple(Change(series, first, last, direction) for series in pairs)
            yield Finding((Count(changes, len(moved), len(moved)),), 0.75)
        if len(moved) > 1 and not grid.chart.estimated:
            best = max(
                moved, key=lambda series: abs(grid[pairs[series][1]].amount - grid[pairs[series][0]].amount)
            )
            rivals = tuple(pair for series, pair in pairs.items() if series != best)
            if best not in items[:2]:
                yield Finding((Change(best, first, last, direction, rivals=rivals),), 0.65)
