"""Settle a claim against a grid, by arithmetic alone."""

from dataclasses import replace
from typing import assert_never

from chartproof.claims import kinds
from chartproof.claims.derived import derive
from chartproof.claims.grid import GapError, Grid, Side, Spot
from chartproof.claims.kinds import Claim
from chartproof.claims.verify import between, movement, order, values
from chartproof.claims.verify.outcome import Outcome, doubted, explained, reason, unsettled
from chartproof.claims.wording import Wording

__all__ = ["Outcome", "verify"]

FEW = 3  # claims that are each explained; more get an example and a tally


def verify(claim: Claim, grid: Grid) -> Outcome:
    try:
        known = _verify(claim, grid)
        if grid.chart.sampled and known.holds is not None and between.could_overturn(claim, known, grid):
            return doubted(known, "sampled")
        is_size = any(wrong.amount.kind not in ("percent", "times") for wrong in known.numbers)
        return doubted(known, "two_scales") if is_size and grid.has_two_scales else known
    except GapError as gap:
        spot = gap.spot
        return Outcome(None, lambda say: reason("gap", place=say.place(spot)))


def _verify(claim: Claim, grid: Grid) -> Outcome:
    match claim:
        case kinds.Value():
            return values.value(claim, grid)
        case kinds.Topic():
            return values.topic(claim, grid)
        case kinds.Aggregate():
            return values.aggregate(claim, grid)
        case kinds.Share():
            return values.share(claim, grid)
        case kinds.Range():
            return values.extent(claim, grid)
        case kinds.Extreme():
            return order.extreme(claim, grid)
        case kinds.Rank():
            return order.rank(claim, grid)
        case kinds.Comparison():
            return movement.comparison(claim, grid)
        case kinds.Change():
            return movement.change(claim, grid)
        case kinds.Trend():
            return movement.trend(claim, grid)
        case kinds.Crossing():
            return movement.crossing(claim, grid)
        case kinds.Derived():
            return _derived(claim, grid)
        case kinds.Count():
            return _count(claim, [verify(part, grid) for part in claim.claims])
        case kinds.Readings():
            return _readings(claim, [verify(part, grid) for part in claim.claims])
        case _:
            assert_never(claim)


def _derived(claim: kinds.Derived, grid: Grid) -> Outcome:
    """The outcome on the derived series, with the cells that it is made of as evidence."""
    if not (own := derive(grid, claim.derivation)):
        return unsettled("not_derived")
    (operation, series), outcome = claim.derivation, verify(claim.claim, own)

    def explain(say: Wording) -> str:
        subject = reason(f"derived_{operation}", names=say.names(Side.SERIES, series))
        return f"{subject} {outcome.explain(Wording(own))}"

    return replace(
        outcome,
        explain=explain,
        spots=tuple(Spot(at, spot.point) for spot in outcome.spots for at in series),
        numbers=[mistake._replace(spot=None) for mistake in outcome.numbers],
        members=[member for member in outcome.members if member[0] is Side.POINTS],
    )


def _count(claim: kinds.Count, parts: list[Outcome]) -> Outcome:
    """Three-valued: settled only if it comes out the same however the open parts fall."""
    true = [part for part in parts if part.holds]
    false = [part for part in parts if part.holds is False]
    unknown = [part for part in parts if part.holds is None]
    holds = None
    if claim.least <= len(true) and len(true) + len(unknown) <= claim.most:
        holds, example = True, (true or false or unknown)[0]
    elif len(true) > claim.most:
        holds, example = False, true[0]
    elif len(true) + len(unknown) < claim.least:
        holds, example = False, false[0]
    else:
        example = unknown[0]
    spots = tuple(dict.fromkeys(spot for part in parts for spot in part.spots))
    outcome = Outcome(holds, example.explain, spots, unclear=example.unclear)
    alike = len({type(part) for part in claim.claims}) == 1
    if len(parts) > FEW and alike and holds is not None:
        tally = reason("count", true=len(true), all=len(parts))
        outcome.explain = lambda say: f"{example.explain(say)} {tally}"
    elif holds and len(parts) <= 2 * FEW:
        outcome.explain = lambda say: explained(true or parts, say)
    if claim.least == len(parts) and 0 < len(false) <= FEW:  # one wrong label can fail several parts
        outcome.numbers = [number for part in false for number in part.numbers]
        outcome.members = [member for part in false for member in part.members]
        outcome.place = false[0].place
    return outcome


def _readings(claim: kinds.Readings, parts: list[Outcome]) -> Outcome:
    verdicts = {part.holds for part in parts}
    if verdicts == {True}:
        return _count(kinds.Count(claim.claims, len(parts), len(parts)), parts)
    if verdicts == {None} or (verdicts == {False} and claim.complete):
        return Outcome(parts[0].holds, parts[0].explain, parts[0].spots, unclear=parts[0].unclear)
    doubt = next(part for part in parts if not part.holds)
    return Outcome(None, lambda say: f"{reason('ambiguous')} {doubt.explain(say)}", doubt.spots, unclear=True)
