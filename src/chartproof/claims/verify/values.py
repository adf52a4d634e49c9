"""Claims that state a number, or what the chart covers."""

import math
import statistics
from dataclasses import replace

from chartproof.chart import Unit
from chartproof.claims.amounts import Amount
from chartproof.claims.grid import Grid, Line, Side, Spot
from chartproof.claims.kinds import Aggregate, Range, Share, Topic, Value
from chartproof.claims.nouns import kind_of
from chartproof.claims.totals import can_add, whole
from chartproof.claims.verify.outcome import Outcome, reason, settle, unsettled
from chartproof.claims.wording import Wording

AXIS_MARGIN = 0.25  # an axis that was not read may end this share of its length past the data
NAMED_IN_A_SUM = 5

_PERCENT = Unit(kind="percent")


def value(claim: Value, grid: Grid) -> Outcome:
    spot = claim.spot

    def explain(say: Wording) -> str:
        if grid.value(spot) is None:
            return reason("gap", place=say.place(spot))
        return reason("value", place=say.place(spot), value=say.value(spot))

    if claim.amount is None:
        return Outcome(False, explain, (spot,)) if grid.value(spot) else Outcome(True, explain)
    true = grid[spot]
    outcome = settle(claim.amount, true.amount, true.unit, grid.slack(spot), explain, spot)
    if outcome.holds and (neighbour := _mistaken_for(claim.amount, spot, grid)):
        return unsettled("neighbours_value", (spot, neighbour))
    return outcome


def _mistaken_for(amount: Amount, spot: Spot, grid: Grid) -> Spot | None:
    """ "About 10.6" is near 10.2, but with 10.6 in the next row it is more likely a slip than a rounding."""
    if amount.hedge != "about" or amount.is_bound or amount.is_round or grid.slack(spot):
        return None
    exact = replace(amount, hedge="exactly")

    def fits(at: Spot) -> bool | None:
        cell = grid.value(at)
        return settle(exact, cell.amount, cell.unit, 0, lambda _: "").holds if cell else None

    points = (
        point for point in (spot.point - 1, spot.point + 1) if 0 <= point < len(grid.labels[Side.POINTS])
    )
    return None if fits(spot) else next(filter(fits, (Spot(spot.series, point) for point in points)), None)


def topic(claim: Topic, grid: Grid) -> Outcome:
    if claim.size:
        side, size = claim.size
        sizes = {len(grid.items(side)), len(grid.labels[side]) - len(grid.having(side, "total"))}
        if size not in sizes:
            return Outcome(
                False, lambda _: reason("size", count=len(grid.items(side)), many=kind_of(grid, side)[1])
            )
    if claim.span is None:
        return Outcome(True, lambda _: reason("topic"))
    points = grid.items(Side.POINTS)
    first, last = points[0], points[-1]
    is_forecast = claim.span == (grid.last_fact + 1, last)  # which may be all that is meant
    return Outcome(
        None if is_forecast else claim.span in ((first, last), (first, grid.last_fact)),
        lambda say: reason("span", first=say.name(Side.POINTS, first), last=say.name(Side.POINTS, last)),
        members=[(Side.POINTS, first), (Side.POINTS, last)],
    )


def aggregate(claim: Aggregate, grid: Grid) -> Outcome:
    spots = claim.line.spots
    amounts = [grid[spot].amount for spot in spots]
    if not grid.comparable(spots):
        return unsettled("units_differ", spots)
    slack = grid.slack(*spots)
    match claim.operation:
        case "sum" if not can_add(grid, claim.line):
            return unsettled("cannot_add", spots)
        case "sum":
            true, slack = math.fsum(amounts), slack * math.sqrt(len(spots))
        case "mean":
            true = statistics.fmean(amounts)
        case "median":
            true = statistics.median(amounts)
    unit = grid[spots[0]].unit

    def explain(say: Wording) -> str:
        amount = say.amount(say.rounded(true, grid.least_sure(*spots), derived=True), unit)
        if claim.operation == "sum" and len(spots) <= NAMED_IN_A_SUM:
            return reason("sum_of", names=say.names(claim.line.side, claim.line.members), value=amount)
        return reason(claim.operation, count=len(spots), value=amount)

    return settle(claim.amount, true, unit, slack, explain, *spots)


def share(claim: Share, grid: Grid) -> Outcome:
    spots = claim.part.spots
    part = math.fsum(grid[spot].amount for spot in spots)
    parts = whole(grid, claim.part)
    total = math.fsum(grid[spot].amount for spot in parts)
    if total <= 0 or not grid.comparable(spots + parts):
        return unsettled("no_whole", spots)
    true = 100 * part / total

    def explain(say: Wording) -> str:
        return reason(
            "share",
            names=say.names(claim.part.side, claim.part.members),
            share=say.proportion(true, 0.1, *spots, *parts),
            total=say.amount(say.rounded(total, grid.least_sure(*parts), derived=True), grid[parts[0]].unit),
        )

    slack = 100 * grid.slack(*spots, *parts) / total
    return settle(claim.amount, true, _PERCENT, slack, explain, *dict.fromkeys(spots + parts))


def extent(claim: Range, grid: Grid) -> Outcome:
    if not grid.comparable(claim.line.spots):
        return unsettled("units_differ")
    low, high = ends(claim.line, grid)
    unit, slack = grid[low].unit, grid.slack(low, high)

    def explain(say: Wording) -> str:
        return reason("range", low=say.value(low, brief=True), high=say.value(high))

    least, most = grid[low].amount, grid[high].amount
    targets = [(claim.low, least, grid.slack(low)), (claim.high, most, grid.slack(high))]
    if claim.axis:
        bottom, top = grid.axis(unit)
        if grid.chart.axis:
            targets = [(claim.low, bottom, slack), (claim.high, top, slack)]
        else:  # all that is known is that the axis holds the data, with little to spare
            spare = AXIS_MARGIN * (top - bottom) / 2
            floor = (claim.low, least - spare, spare + slack) if least < 0 else (claim.low, 0, slack)
            targets = [
                floor,
                (claim.high, most + spare, spare + slack) if most > 0 else (claim.high, 0, slack),
            ]
    outcomes = [settle(amount, true, unit, margin, explain, low, high) for amount, true, margin in targets]
    failed = [outcome for outcome in outcomes if not outcome.holds]
    if failed and claim.axis and not grid.chart.axis:
        return Outcome(None, lambda say: f"{reason('no_axis')} {explain(say)}", (low, high))
    outcome = (failed or outcomes)[0]
    outcome.numbers = [number for part in failed for number in part.numbers]
    return outcome


def ends(line: Line, grid: Grid) -> tuple[Spot, Spot]:
    """The lowest and the highest spot of a line."""
    spots = line.spots
    return min(spots, key=lambda spot: grid[spot].amount), max(spots, key=lambda spot: grid[spot].amount)
