"""Claims about differences: between items, between times, and along a whole line."""

import math
import statistics
from collections.abc import Callable
from itertools import pairwise

from chartproof.chart import Unit
from chartproof.claims.amounts import Amount
from chartproof.claims.grid import Grid, Line, Side, Spot
from chartproof.claims.kinds import Change, Comparison, Crossing, Degree, Trend
from chartproof.claims.totals import can_add
from chartproof.claims.verify.outcome import Mistake, Outcome, doubted, loosely, reason, settle, unsettled
from chartproof.claims.verify.values import ends
from chartproof.claims.wording import Wording, listed

# Loose words, as shares of the larger value. Between the two limits of a word, the chart cannot tell.
LARGE = (0.05, 0.1)  # "sharply", "far higher": false below the first, true from the second
SMALL = (0.12, 0.25)  # "slightly": true up to the first, false past the second
SIMILAR = (0.05, 0.15)  # "similar", and the spread of a line that is "stable"
UNEVEN = (0.05, 0.25)  # the spread of values that "vary"
WIGGLE = 0.02  # a step smaller than this is no turn
BACKSLIDE = (0.15, 0.3)  # "steadily": steps the other way, as a share of the steps forward
CORRELATED = 0.3  # with time: the least for a line that "rose" with no dates given

_SIGN = {"up": 1, "down": -1}


def comparison(claim: Comparison, grid: Grid) -> Outcome:
    spots = claim.left + claim.right
    if not grid.comparable(spots):
        return unsettled("units_differ", spots)
    if not all(_can_add(grid, side) for side in (claim.left, claim.right)):
        return unsettled("cannot_add", spots)
    left, right = (math.fsum(grid[spot].amount for spot in side) for side in (claim.left, claim.right))

    def explain(say: Wording) -> str:
        left_value, right_value = (
            say.amount(say.rounded(amount, grid.least_sure(*side), derived=True), grid[spots[0]].unit)
            for amount, side in ((left, claim.left), (right, claim.right))
        )
        names = [listed([say.place(spot) for spot in side[:5]]) for side in (claim.left, claim.right)]
        text = reason("compared", left=names[0], a=left_value, right=names[1], b=right_value)
        return f"{text} {_size(say, right, left, grid.least_sure(*spots), claim.by)}".strip()

    match claim.relation:
        case "same":
            apart = abs(left - right) > 1e-9 * abs(left)
            return Outcome(
                None if apart and abs(left - right) <= grid.slack(*spots) else not apart, explain, spots
            )
        case "similar":
            return loosely(_within(_share(left, right), SIMILAR), explain, spots)
        case "apart":
            is_ratio = claim.by is not None and claim.by.kind == "times"
            old, new = (right, left) if is_ratio else sorted((left, right))
            return _sized(grid, old, new, claim.by, claim.degree, explain, spots, 0 if is_ratio else 1)
        case direction:
            return _sized(grid, right, left, claim.by, claim.degree, explain, spots, _SIGN[direction])


def change(claim: Change, grid: Grid) -> Outcome:
    spots = start, end = Spot(claim.series, claim.start), Spot(claim.series, claim.end)
    old, new = grid[start].amount, grid[end].amount
    sign = _SIGN[claim.direction]

    def explain(say: Wording) -> str:
        return f"{_went(say, start, end)} {_size(say, old, new, grid.least_sure(*spots), claim.by)}".strip()

    outcome = _sized(grid, old, new, claim.by, claim.degree, explain, spots, sign)
    return _beats_rivals(claim, grid, outcome) if claim.rivals and outcome.holds else outcome


def _beats_rivals(claim: Change, grid: Grid, own: Outcome) -> Outcome:
    """One series' largest step is the longest. Between series, "grew most" may also mean in proportion."""
    sign = _SIGN[claim.direction]
    start, end = own.spots

    def length(pair: tuple[Spot, Spot]) -> float:
        return sign * (grid[pair[1]].amount - grid[pair[0]].amount)

    def pace(pair: tuple[Spot, Spot]) -> float:
        return length(pair) / (abs(grid[pair[0]].amount) or 1e-12)

    is_relative = claim.basis == "relative"
    if is_relative and min(grid[pair[0]].amount for pair in ((start, end), *claim.rivals)) <= 0:
        return unsettled("no_base", own.spots)
    best = max(claim.rivals, key=pace if is_relative else length)
    if not grid.comparable((start, *(pair[0] for pair in claim.rivals))):
        return unsettled("units_differ", own.spots)
    # In proportion, the rival's step is scaled to the same start.
    scale = grid[start].amount / grid[best[0]].amount if is_relative else 1
    lead = length((start, end)) - scale * length(best)
    slack, blur = (max(1, scale) * doubt(start, end, *best) for doubt in (grid.slack, grid.blur))
    holds: bool | None = lead > 1e-9 * abs(length(best))
    paced = pace((start, end)) > max(map(pace, claim.rivals)) if not claim.basis else holds
    if (
        (best[0].series != claim.series and paced != holds)
        or (not holds and (paced or -lead <= slack))
        or (not holds and math.isclose(lead, 0, abs_tol=1e-9 * abs(length(best))))
    ):
        holds = None
    key = "next_step" if lead > 0 else "other_step"
    outcome = Outcome(
        holds,
        lambda say: f"{own.explain(say)} {reason(key)} {_went(say, *best)}",
        (*own.spots, *best),
        members=[(Side.POINTS, best[1].point), (Side.SERIES, best[1].series)],
    )
    return doubted(outcome, "too_close") if blur and abs(lead) <= 2 * blur else outcome


def trend(claim: Trend, grid: Grid) -> Outcome:
    spots = claim.line.spots
    if len(spots) < 2 or not grid.comparable(spots):
        return unsettled("no_rivals" if len(spots) < 2 else "units_differ", spots)
    amounts = [grid[spot].amount for spot in spots]
    steps = [after - before for before, after in pairwise(amounts)]
    spread = _share(min(amounts), max(amounts))
    blur = grid.blur(*spots)

    def explain(say: Wording) -> str:
        if claim.shape in _SIGN:
            ups, downs = sum(step > 0 for step in steps), sum(step < 0 for step in steps)
            tally = reason("steps", ups=ups, downs=downs) if len(steps) > 1 else ""
            return f"{_went(say, spots[0], spots[-1])} {tally}".strip()
        low, high = ends(claim.line, grid)
        text = reason("range", low=say.value(low, brief=True), high=say.value(high))
        return (
            f"{text} {reason('turns', count=turns(amounts, blur))}" if claim.shape == "fluctuating" else text
        )

    holds: bool | None
    match claim.shape:
        case "constant":
            holds = None if 0 < max(amounts) - min(amounts) <= grid.slack(*spots) else spread == 0
        case "flat":
            holds = _within(spread, SIMILAR)
        case "uneven":
            holds = _beyond(spread, UNEVEN)
        case "fluctuating":
            holds = True if turns(amounts, blur) >= 2 else None if turns(amounts, wiggle=0) else False
        case direction:
            forward = [_SIGN[direction] * step for step in steps]
            holds = _moves(amounts, forward, _SIGN[direction], claim.steady)
            is_close = holds and grid.too_close(spots[0], spots[-1])
            if is_close or (claim.steady and _hangs_on_blur(holds, forward, blur)):
                return doubted(Outcome(holds, explain, spots), "too_close")
    return loosely(holds, explain, spots)


def _moves(amounts: list[float], forward: list[float], sign: int, steady: bool) -> bool | None:
    """A line rises when it ends higher, and its values go up with time."""
    ends_ahead = sign * (amounts[-1] - amounts[0]) > 0
    if steady and ends_ahead:
        back = -sum(step for step in forward if step < 0) / sum(step for step in forward if step > 0)
        return _within(back, BACKSLIDE)
    size = max(map(abs, amounts))  # huge or tiny values would overflow in the sums of squares
    scaled = [amount / size for amount in amounts] if any(forward) else []
    fit = sign * statistics.correlation(range(len(scaled)), scaled) if len(set(scaled)) > 1 else 0
    if ends_ahead:
        return True if fit >= CORRELATED else None
    return False if steady or fit <= 0 else None


def _hangs_on_blur(steady: bool | None, forward: list[float], blur: float) -> bool:
    """Whether steps too small to see could make a line steady that seems not to be, or the reverse."""
    if not blur or steady is None or sum(forward) <= 0:
        return False
    limit = BACKSLIDE[1] * sum(step for step in forward if step > 0)
    back = sum(max(0, (blur if steady else -blur) - step) for step in forward)
    return (back > limit) == steady


def turns(amounts: list[float], blur: float = 0, *, wiggle: float = WIGGLE) -> int:
    """How often a line changes direction, not counting wiggles, or steps within the blur of estimates."""
    least = max(blur, wiggle * max(map(abs, amounts)))
    count, sign, peak = 0, 0, amounts[0]
    for amount in amounts:
        if sign * (amount - peak) > 0:
            peak = amount
        elif abs(amount - peak) > least:
            count, sign, peak = count + abs(sign), 1 if amount > peak else -1, amount
    return count


def crossings(grid: Grid, series: int, other: int) -> list[tuple[int, int]]:
    """Each time that `series` passes above `other`: the last point below, and the first above."""
    found, below = [], None
    for point in grid.line(Side.POINTS, series).members:
        if grid.value(Spot(other, point)):
            lead = grid[Spot(series, point)].amount - grid[Spot(other, point)].amount
            if lead > 0 and below is not None:
                found.append((below, point))
            below = point if lead < 0 else below if lead == 0 else None
    return found


def crossing(claim: Crossing, grid: Grid) -> Outcome:
    pair = (claim.series, claim.other)
    found = crossings(grid, *pair)
    named = [passing for passing in found if claim.point in (None, passing[1])]
    if claim.point is not None and not grid.comparable(Spot(series, claim.point) for series in pair):
        return unsettled("units_differ")
    spots = tuple(
        Spot(series, point) for passing in (named or found)[-1:] for point in passing for series in pair
    )
    if spots and not grid.comparable(spots):
        return unsettled("units_differ")

    def explain(say: Wording) -> str:
        series, other = (say.name(Side.SERIES, member) for member in pair)
        if not found:
            return reason("no_crossing", series=series, other=other)
        when, mine, theirs = say.when(spots[2].point), say.value(spots[2]), say.value(spots[3])
        return reason("crossing", series=series, other=other, when=when, a=mine, b=theirs)

    outcome = Outcome(bool(named), explain, spots, members=[(Side.POINTS, point) for _, point in found])
    return doubted(outcome, "too_close") if _is_blurred(claim, grid, seen=bool(named)) else outcome


def _is_blurred(claim: Crossing, grid: Grid, *, seen: bool) -> bool:
    """Whether the verdict on a crossing turns on which of two close estimates is the higher."""
    points = grid.line(Side.POINTS, claim.series).members
    pairs = [
        (Spot(claim.series, p), Spot(claim.other, p)) for p in points if grid.value(Spot(claim.other, p))
    ]
    if claim.point is not None:
        pairs = [pair for pair in pairs if pair[0].point <= claim.point][-2:]
    if not any(grid.too_close(*pair) for pair in pairs):
        return False
    # A crossing that is seen must outlast the blur. One that is not may hide in it.
    leads = [(grid[a].amount - grid[b].amount, grid.blur(a, b) * (1 if seen else -1)) for a, b in pairs]
    below = next((at for at, (lead, margin) in enumerate(leads) if lead < -margin), len(leads))
    return any(lead > margin for lead, margin in leads[below + 1 :]) != seen


def _sized(
    grid: Grid,
    old: float,
    new: float,
    by: Amount | None,
    degree: Degree | None,
    explain: Callable[[Wording], str],
    spots: tuple[Spot, ...],
    sign: int,
) -> Outcome:
    """Whether `new` lies in the direction of `sign` from `old`, by the stated amount and degree."""
    unit, slack = grid[spots[0]].unit, grid.slack(*spots)
    distance = sign * (new - old)
    is_wrong = sign and distance <= 1e-9 * abs(old)
    is_close = sign and slack and abs(distance) <= (slack / 2 if is_wrong else grid.blur(*spots))
    if is_close and not (is_wrong and degree == "large"):
        return doubted(Outcome(None, explain, spots), "too_close")
    if is_wrong:
        return Outcome(False, explain, spots)
    if degree:
        holds = _beyond(_share(old, new), LARGE) if degree == "large" else _within(_share(old, new), SMALL)
        if not holds:
            return loosely(holds, explain, spots)
    if by is None:
        return Outcome(True, explain, spots)
    if by.kind not in ("percent", "times"):
        unit = Unit(kind="points") if unit.kind == "percent" else unit
        return settle(by, distance, unit, min(slack, abs(distance) / 3), explain, *spots)
    if old <= 0 or new < 0 or (by.kind == "times" and sign < 0 and not new):
        return unsettled("no_base", spots)
    if by.kind == "percent":
        true, margin = 100 * distance / old, 100 * slack / old
    else:
        true, margin = old / new if sign < 0 else new / old, slack / old
    # From a base that is barely known, any proportion would pass.
    return (
        Outcome(True, explain, spots)
        if by.fits(true, min(margin, true / 10))
        else Outcome(False, explain, spots, [Mistake(by, true)])
    )


def _can_add(grid: Grid, spots: tuple[Spot, ...]) -> bool:
    side = Side.POINTS if spots[0].series == spots[-1].series else Side.SERIES
    return can_add(grid, Line(side, spots[0][side.other], tuple(spot[side] for spot in spots)))


def _share(one: float, other: float) -> float:
    return abs(one - other) / (max(abs(one), abs(other)) or 1)


def _within(share: float, limits: tuple[float, float]) -> bool | None:
    return True if share <= limits[0] else False if share > limits[1] else None


def _beyond(share: float, limits: tuple[float, float]) -> bool | None:
    return True if share >= limits[1] else False if share < limits[0] else None


def _went(say: Wording, start: Spot, end: Spot) -> str:
    subject = reason("the_value") if say.grid.lone else say.name(Side.SERIES, start.series)
    old, new = say.value(start), say.value(end, brief=True)
    return reason(
        "went", subject=subject, a=old, first=say.when(start.point), b=new, last=say.when(end.point)
    )


def _size(say: Wording, old: float, new: float, like: Spot, by: Amount | None) -> str:
    """The size of a difference, in the terms in which the sentence gave it."""
    if by is None:
        return ""
    gap = say.gap(new - old, like)
    if by.kind == "times" and old > 0:
        return reason("factor", factor=say.proportion(new / old, 0.01, like))
    if by.kind == "percent" and old > 0:
        return reason("relative", gap=gap, share=say.proportion(100 * abs(new - old) / old, 0.1, like))
    return reason("absolute", gap=gap)
