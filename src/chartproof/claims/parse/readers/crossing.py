"""Clauses about one series passing another."""

from chartproof.claims.grid import Side, Spot
from chartproof.claims.kinds import Claim, Comparison, Crossing, every, none, some
from chartproof.claims.parse.readers.comparison import comparison
from chartproof.claims.parse.readers.pairs import parties
from chartproof.claims.parse.scope import Scope
from chartproof.claims.parse.selection import Selection
from chartproof.claims.parse.terms import Names


def crossing(scope: Scope) -> Claim:
    """ "Solar overtook coal in 2018". Where nothing moves, "surpassed" only compares."""
    cross = scope.word("cross")
    assert cross
    rival = next((term for term in reversed(scope.labels(Side.SERIES)) if term.start > cross.start), None)
    if not scope.grid.timed or rival is None or scope.clause.quantities:
        return comparison(scope)
    subjects, rivals = parties(scope, Side.SERIES, rival)

    def read(series: int, other: int) -> Claim:
        return _passed(scope, series, other) if cross.sense == "up" else _passed(scope, other, series)

    return subjects.claim(lambda series: rivals.claim(lambda other: read(series, other)))


def _passed(scope: Scope, series: int, other: int) -> Claim:
    points, times, is_first = (
        scope.grid.items(Side.POINTS),
        scope.labels(Side.POINTS),
        scope.word("first_time"),
    )

    def ahead(point: int) -> Claim:
        return Comparison((Spot(series, point),), (Spot(other, point),), "up")

    def at(point: int) -> Claim:
        scope.spot(series, point)
        scope.spot(other, point)
        earlier = [ahead(p) for p in points if is_first and p < point]
        return every([Crossing(series, other, point), *([none(earlier)] if earlier else [])])

    if times and isinstance(times[0], Names) and times[0].preposition == "by":
        last = scope.selection(times[0]).members[0]
        return every([ahead(last), some([at(point) for point in points if point <= last])])
    if times or (Side.POINTS in scope.before.fresh and scope.clause.link == "which"):
        return scope.each(Side.POINTS, at)
    pool = scope.pool(Side.POINTS)
    return (
        Selection(pool[1:] or pool, "some").claim(at)
        if len(pool) < len(points)
        else Crossing(series, other, None)
    )
