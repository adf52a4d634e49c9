"""Clauses about a whole line: stable, fluctuating, uneven, ranging from here to there."""

from dataclasses import replace
from itertools import pairwise
from typing import cast

from chartproof.claims.grid import Line, Side
from chartproof.claims.kinds import Change, Claim, Range, Readings, Shape, Topic, Trend, Value, every, some
from chartproof.claims.parse.readers.anchors import anchors
from chartproof.claims.parse.readers.value import value
from chartproof.claims.parse.scope import Scope
from chartproof.claims.parse.terms import Group, Names, Stretch, UnreadError


def shape(scope: Scope) -> Claim:
    grid = scope.grid
    manner = scope.sense("steady")
    kind = cast(Shape, scope.sense("shape") or ("flat" if manner == "steady" else "constant"))
    if kind != "uneven" and not grid.timed:
        raise UnreadError("no_time")
    scope.word("stay")
    degree = scope.sense("degree") if kind in ("fluctuating", "uneven") else ""
    if kind == "fluctuating":
        scope.word("quantifier", "some", "several")
    side = _side(scope)

    def read(at: int) -> Claim:
        line = _line(scope, side, at)
        if kind == "fluctuating" and (degree == "small" or scope.clause.link == "with"):
            steps = list(pairwise(line.members))
            claims = [some([Change(at, a, b, way) for a, b in steps]) for way in ("up", "down")]  # type: ignore[arg-type]
        elif kind == "uneven" and (degree == "small" or scope.peek("range")):
            claims = [Trend(line, "flat")] if degree == "small" else []
        else:
            claims = [
                Trend(line, kind),
                *([Trend(line, "uneven")] if degree and kind == "fluctuating" else []),
            ]
        quantities = scope.clause.quantities
        if len(quantities) == 1 and quantities[0].amount.upper is None:  # "stable at about 20%"
            amount = scope.take(quantities[0]).amount
            claims += [Value(spot, amount) for spot in line.spots]
        elif quantities:
            claims.append(_between(scope, line))
        if not claims:
            raise UnreadError("unclear")
        return every(claims)

    return scope.each(side.other, read)


def _side(scope: Scope) -> Side:
    """The side that a line runs along: the one that the clause does not fix."""
    grid = scope.grid
    fixed = [
        term for term in scope.labels(Side.POINTS)
        if isinstance(term, Names) and len(term.mentions) == 1 and not any(q.end < term.start for q in scope.clause.quantities[:1] if len(scope.labels(Side.POINTS)) > 1)
    ]  # fmt: skip
    across = (
        fixed
        and not grid.lone
        and not any(isinstance(t, Names) and not t.preposition for t in scope.labels(Side.SERIES))
    )
    return Side.SERIES if across and (scope.peek("range") or scope.peek("shape", "uneven")) else Side.POINTS


def _line(scope: Scope, side: Side, at: int) -> Line:
    line, terms = scope.line(side, at), scope.labels(side)
    over_time = scope.grid.timed and side is Side.POINTS
    if terms and not (scope.clause.quantities and terms[0].start > scope.clause.quantities[0].start):
        selection = scope.selection(terms[0])
        if selection.quantifier != "every":
            raise UnreadError("unread", terms[0])
        members = selection.members
        if over_time and len(members) == 1 and members[0] > 0:  # "was unchanged in 2015"
            scope.word("previous")
            members = (members[0] - 1, members[0])
        line = Line(side, at, members)
    elif (
        over_time
        and not scope.stretch()
        and Side.POINTS in scope.before.fresh | ({side} if scope.peek("then") else set())
    ):
        cursor = scope.before.subjects[side][-1:]
        first, last = scope.before.stretch or (0, len(scope.grid.labels[side]))
        if (scope.peek("then") or scope.clause.link == "before") and cursor:
            first, last, scope.unsure = cursor[0], len(scope.grid.labels[side]), True
        line = Line(side, at, tuple(point for point in line.members if first <= point <= last))
    if len(line.members) < 2:
        raise UnreadError("no_rivals")
    return line


def extent(scope: Scope) -> Claim:
    scope.word("range")
    scope.word("move", "down")  # "fall within a range"
    quantities = scope.clause.quantities
    stretch = next((term for term in scope.terms if isinstance(term, Stretch)), None)
    if not quantities and stretch and not stretch.enclosing:  # "The data runs from 2012 to 2019."
        return Topic(span=(scope.take(stretch).first, stretch.last))
    if any(isinstance(term, Group) and term.quantifier != "every" for term in scope.terms):
        return value(scope)  # "Most range between 1 and 3."
    side = _side(scope)
    return scope.each(side.other, lambda at: _between(scope, _line(scope, side, at)))


def _between(scope: Scope, line: Line) -> Claim:
    quantities = scope.clause.quantities
    if len(quantities) == 1 and (upper := quantities[0].amount.upper) is not None:
        band = scope.take(quantities[0]).amount
        exact = Range(line, replace(band, upper=None), replace(band, value=upper, upper=None))
        # "Between 10 and 30" may give the ends, or only enclose them.
        return some([exact, Readings((exact, every([Value(spot, band) for spot in line.spots])))])
    stretches = [term for term in scope.terms if isinstance(term, Stretch)]
    scope.terms = [term for term in scope.terms if term not in stretches]
    ends = anchors(scope, line.side)
    scope.terms += stretches
    if not ends.start.quantity or not ends.end.quantity or ends.by:
        raise UnreadError("unclear")
    low, high = sorted(
        (ends.start, ends.end), key=lambda anchor: anchor.quantity.amount.value if anchor.quantity else 0
    )
    assert low.quantity and high.quantity
    claims: list[Claim] = [Range(line, low.quantity.amount, high.quantity.amount)]
    for anchor in (low, high):
        if anchor.top and (anchor.top.sense == "high") != (anchor is high):
            raise UnreadError("unread", anchor.top)
        if anchor.member is not None and anchor.quantity:
            claims.append(Value(line.spot(anchor.member), anchor.quantity.amount))
    return every(claims)
