"""What a line that is known only at its ticks leaves open: anything may happen between them."""

from collections import defaultdict
from collections.abc import Hashable
from typing import assert_never

from chartproof.claims import kinds
from chartproof.claims.grid import Grid, Side, Spot
from chartproof.claims.kinds import Claim
from chartproof.claims.verify.outcome import Outcome

_ON_A_LINE = kinds.Extreme | kinds.Rank | kinds.Range | kinds.Trend | kinds.Aggregate


def could_overturn(claim: Claim, known: Outcome, grid: Grid) -> bool:
    """Whether values between the ticks could change the verdict that the known ones give."""
    if isinstance(claim, _ON_A_LINE) and claim.line.side is Side.SERIES:
        return False
    match claim:
        case kinds.Extreme():
            return bool(known.holds)
        case kinds.Rank():  # unseen values only push a point further down
            return bool(known.holds) or 0 < known.place < claim.place
        case kinds.Range():
            is_wider = all(  # a wider range may be the true one
                (wrong.amount.value > wrong.true) == (wrong.amount is claim.high) for wrong in known.numbers
            )
            return not claim.axis and bool(known.holds or known.numbers) and is_wider
        case kinds.Trend():
            if claim.shape in ("fluctuating", "uneven"):
                return not known.holds
            return bool(known.holds) and (claim.steady or claim.shape in ("flat", "constant"))
        case kinds.Change():
            return bool(known.holds and claim.rivals) and claim.rivals[0][0].series == claim.series
        case kinds.Crossing():
            if (point := claim.point) is None:
                return not known.holds
            # They may have crossed at any time since the tick before.
            mine, theirs = (grid.value(Spot(series, point)) for series in (claim.series, claim.other))
            return bool(mine and theirs and mine.amount >= theirs.amount)
        case kinds.Aggregate():
            return len(claim.line.members) > 2
        case kinds.Count():
            size = len(claim.claims)
            is_some = (claim.least, claim.most) == (1, size)
            # One known case proves "at some time", and refutes "always" or "never".
            is_open = not is_some if known.holds else claim.least < size and claim.most > 0
            return is_open and _runs_through_time(claim)
        case kinds.Topic() | kinds.Value() | kinds.Comparison() | kinds.Share():
            return False
        case kinds.Derived() | kinds.Readings():  # their parts have been asked
            return False
        case _:
            assert_never(claim)


def _runs_through_time(claim: kinds.Count) -> bool:
    """Whether it says one thing of time after time, as "always" does, and not of two named times."""
    times = defaultdict(set)
    for part in claim.claims:
        if dated := _dated(part):
            times[dated[0]].add(dated[1])
    return any(len(points) > 2 or max(points) - min(points) == 1 for points in times.values())


def _dated(claim: Claim) -> tuple[Hashable, int] | None:
    """A claim about one time, as what it says and when."""
    match claim:
        case kinds.Value(amount=amount) if amount:
            return (claim.spot.series, amount), claim.spot.point
        case kinds.Comparison():
            series = tuple(spot.series for spot in claim.left + claim.right)
            return (series, claim.relation, claim.by), claim.left[0].point
        case kinds.Change():
            return (claim.series, claim.direction, claim.by), claim.end
        case kinds.Extreme() | kinds.Rank() if claim.line.side is Side.SERIES:
            return (claim.members, claim.high), claim.line.at
        case kinds.Count() | kinds.Readings():
            parts = [dated for part in claim.claims if (dated := _dated(part))]
            is_one_time = len({point for _, point in parts}) == 1
            return (tuple(said for said, _ in parts), parts[0][1]) if is_one_time else None
        case _:
            return None
