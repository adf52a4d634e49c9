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
    manner = scope.sense("steady")
    kind = cast(Shape, scope.sense("shape") or ("flat" if manner == "steady" else "constant"))
    if kind != "uneven" and not scope.grid.timed:
        raise UnreadError("no_time")
    scope.word("stay")
    side = _side(scope)

    def read(at: int) -> Claim:
        line, quantities = _line(scope, side, at), scope.clause.quantities
        claims = _shape(scope, line, kind)
        if len(quantities) == 1 and quantities[0].amount.upper is None:  # "stable at about 20%"
            amount = scope.take(quantities[0]).amount
            claims += [Value(spot, amount) for spot in line.spots]
        elif quantities:
            claims.append(_between(scope, line))
        return every(claims)

    return scope.each(side.other, read)


def _shape(scope: Scope, line: Line, kind: Shape) -> list[Claim]:
    degree = scope.sense("degree") if kind in ("fluctuating", "uneven") else ""
    if kind == "uneven" and (degree == "small" or (scope.clause.quantities and not degree)):
        return [Trend(line, "flat")] if degree else []  # "varied between 10 and 12" gives only a range
    if kind != "fluctuating":
        return [Trend(line, kind)]
    clause = scope.clause
    is_slight = scope.word("quantifier", "some", "several") or clause.link == "with" or clause.quantities
    if degree == "small" or (is_slight and not degree):  # any step each way will do
        steps = list(pairwise(line.members))
        return [some([Change(line.at, a, b, way) for a, b in steps]) for way in ("up", "down")]
    return [Trend(line, kind), Trend(line, "uneven")] if degree else [Trend(line, kind)]


def _side(scope: Scope) -> Side:
    """The side that a line runs along. "In 2019 values ranged from 17 to 26" runs across the series."""
    points, series = scope.labels(Side.POINTS), scope.labels(Side.SERIES)
    is_fixed = len(points) == 1 and isinstance(points[0], Names) and len(points[0].members) == 1
    has_subject = any(isinstance(term, Names) and not term.preposition for term in series)
    spreads = scope.peek("range") or scope.peek("shape", "uneven")
    return Side.SERIES if is_fixed and spreads and not (scope.grid.lone or has_subject) else Side.POINTS


def _line(scope: Scope, side: Side, at: int) -> Line:
    line, quantities = scope.line(side, at), scope.clause.quantities
    # Labels after an amount are whose it is, not what the line is made of.
    is_held = scope.is_time(side) and len(quantities) == 1 and scope.peek("shape", "constant")
    terms = [t for t in scope.labels(side) if is_held or not quantities or t.start < quantities[0].start]
    if terms:
        selection = scope.selection(terms[0])
        if not selection.is_plain:
            raise UnreadError("unread", terms[0])
        members = selection.members
        if scope.is_time(side) and len(members) == 1 and members[0] > 0:  # "was unchanged in 2015"
            step = scope.word("previous")
            members = (scope.stepped(members[0], step) if step else members[0] - 1, members[0])
        line = Line(side, at, members)
    elif scope.is_time(side) and not scope.stretch() and (stretch := _implied_stretch(scope)):
        line = Line(side, at, tuple(point for point in line.members if stretch[0] <= point <= stretch[1]))
    if len(line.members) < 2:
        raise UnreadError("no_rivals")
    return line


def _implied_stretch(scope: Scope) -> tuple[int, int] | None:
    """ "Then it was stable" starts where the text has got to. "With some dips" shares its sentence's time."""
    cursor = scope.before.subjects[Side.POINTS][-1:]
    if scope.peek("then") or scope.clause.link == "before":
        if not cursor:
            raise UnreadError("unclear")
        scope.unsure = True
        return cursor[0], scope.grid.last_fact
    return scope.before.stretch if Side.POINTS in scope.before.fresh else None


def extent(scope: Scope) -> Claim:
    scope.word("range")
    scope.word("move", "down")  # "fall within a range"
    stretch = next((term for term in scope.terms if isinstance(term, Stretch)), None)
    if (
        stretch and not stretch.enclosing and not scope.clause.quantities
    ):  # "The data runs from 2012 to 2019."
        return Topic(span=(scope.take(stretch).first, stretch.last))
    counted = any(isinstance(term, Group) and term.quantifier != "every" for term in scope.terms)
    if counted or scope.peek("quantifier", "most"):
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
    ends = anchors(scope, line.side, stretches=False)
    if not ends.start.quantity or not ends.end.quantity or ends.by:
        raise UnreadError("unclear")
    pairs = [(ends.start.quantity.amount, ends.start), (ends.end.quantity.amount, ends.end)]
    (low, bottom), (high, top) = sorted(pairs, key=lambda pair: pair[0].value)
    claims: list[Claim] = [Range(line, low, high)]
    for amount, anchor, sense in ((low, bottom, "low"), (high, top, "high")):
        if anchor.top and anchor.top.sense != sense:
            raise UnreadError("unread", anchor.top)
        if anchor.member is not None:
            claims.append(Value(line.spot(anchor.member), amount))
    return every(claims)
