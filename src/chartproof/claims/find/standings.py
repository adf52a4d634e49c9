"""Who is at each end of a line."""

from collections.abc import Iterator
from itertools import pairwise, takewhile

from chartproof.claims.find.finding import Finding
from chartproof.claims.grid import Grid, Line
from chartproof.claims.kinds import Claim, Count, Extreme, Range, Rank, Value
from chartproof.claims.verify.order import ranking
from chartproof.claims.wording import Wording

MOST_NAMED = 3  # leaders too close to tell apart
FOLLOWERS = 2


def leaders(line: Line, grid: Grid, *, high: bool) -> Extreme | None:
    """Those at one end of a line: several, if they tie or are estimates too close to tell apart."""
    order = ranking(line, grid, high=high)
    amounts = [grid[line.spot(member)].amount for member in order]
    slack = grid.slack(*map(line.spot, order[: MOST_NAMED + 1]))
    count = next((at for at, (a, b) in enumerate(pairwise(amounts), 1) if abs(a - b) > slack), None)
    if count is None or (count > MOST_NAMED and slack):
        return None
    return Extreme(line, tuple(order[:count]), high)


def spread(line: Line, say: Wording) -> Claim:
    """The least and greatest values, or the one value that all have."""
    order = ranking(line, say.grid)
    low, high = (say.stated(line.spot(member)) for member in (order[-1], order[0]))
    if low.value != high.value:
        return Range(line, low, high)
    if len(order) < len(say.grid.items(line.side)):  # "every" would speak of a gap, too
        return Value(line.spots[-1], low)
    return Count(tuple(Value(spot, low) for spot in line.spots), len(order), len(order))


def standings(line: Line, say: Wording, salience: float) -> Iterator[Finding]:
    """The first of these has the given salience."""
    top, bottom = (leaders(line, say.grid, high=high) for high in (True, False))
    if top and bottom and len(line.members) == 2:
        yield Finding((top, bottom), salience)
        return
    if top:
        followers = _followers(line, top, bottom, say.grid)
        yield Finding((top, Rank(line, followers, 2)) if followers else (top,), salience)
    if not top or not bottom:
        yield Finding((spread(line, say),), salience - 0.25 * bool(top))
    if bottom:
        yield Finding((bottom,), salience - 0.2)


def _followers(line: Line, top: Extreme, bottom: Extreme | None, grid: Grid) -> tuple[int, ...]:
    """The next few after a sole leader, as far as their places are clear."""
    if len(top.members) > 1:
        return ()
    order = ranking(line, grid)[1 : FOLLOWERS + 2]
    leads = [grid[line.spot(a)].amount - grid[line.spot(b)].amount for a, b in pairwise(order)]
    slack = grid.slack(*map(line.spot, order))
    room = len(list(takewhile(lambda member: not bottom or member not in bottom.members, order[:-1])))
    clear = (n for n in range(room, 0, -1) if leads[n - 1] > slack and (not slack or min(leads[:n]) > slack))
    return tuple(order[: next(clear, 0)])
