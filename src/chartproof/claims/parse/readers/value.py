"""Clauses that give a value, a sum, a mean or a share."""

from dataclasses import replace
from typing import cast

from chartproof.claims.amounts import Amount
from chartproof.claims.grid import Line, Side, Spot
from chartproof.claims.kinds import Aggregate, Claim, Operation, Share, Value, some
from chartproof.claims.parse.scope import Scope, Selection
from chartproof.claims.parse.terms import Names, Quantity, UnreadError
from chartproof.claims.verify.order import ranking


def is_level(scope: Scope) -> bool:
    """ "Never fell below 10%" and "never rose to 30%" are about values, whatever the verb."""
    quantities = scope.clause.quantities
    ends = len(quantities) == 1 and (quantities[0].level or quantities[0].preposition == "to")
    return ends and scope.peek("not") is not None


def value(scope: Scope) -> Claim:
    quantity = scope.quantity()
    if quantity is None:
        return _without_amount(scope)
    if quantity.preposition in ("by", "from") or (
        quantity.preposition == "to" and not scope.peek("move") and not scope.peek("reach")
    ):
        raise UnreadError("unread", quantity)
    move = scope.sense("move") if is_level(scope) else ""
    if scope.negated and (move or scope.peek("reach")) and not quantity.amount.is_bound:
        # "Never reached 25%" is false of a line that jumped from 24% to 26%.
        quantity.amounts = [
            replace(a, hedge="at most" if move == "down" else "at least") for a in quantity.amounts
        ]
    if pooled := _pooled(scope, quantity):
        return pooled
    default = "some" if move or scope.peek("reach") else "unsaid"
    return scope.each(
        Side.SERIES,
        lambda series: scope.each(Side.POINTS, lambda point: held(scope, quantity, series, point), default),
    )


def held(scope: Scope, quantity: Quantity, series: int, point: int) -> Claim:
    """A spot has this value or, if that is a percentage of a count, this share of the whole."""
    spot = scope.spot(series, point)
    amount = scope.amount(quantity, spot)
    if _is_share(scope, amount, spot):
        side = _parts_side(scope)
        return Share(Line(side, spot[side.other], (spot[side],)), amount)
    return Value(spot, amount)


def _is_share(scope: Scope, amount: Amount, spot: Spot) -> bool:
    true = scope.grid.value(spot)
    if amount.kind != "percent" or not true or true.unit.kind == "percent":
        return False
    return bool(scope.word("share") or scope.peek("quantifier", "every"))


def _parts_side(scope: Scope) -> Side:
    """The side whose labels make up a whole: that of the subject."""
    grid = scope.grid
    names = [term for term in scope.terms if isinstance(term, Names)]
    if grid.lone or grid.timed or not names:
        return Side.POINTS if grid.lone else grid.category_side
    return min(names, key=lambda term: bool(term.preposition)).side


def _without_amount(scope: Scope) -> Claim:
    """ "Japan has no data", or labels with their values in brackets."""
    valued = any(m.amount for term in scope.terms if isinstance(term, Names) for m in term.mentions)
    if not valued and not scope.word("gap"):
        raise UnreadError("unclear")

    def read(series: int, point: int) -> Claim:
        spot = scope.spot(series, point)
        own = [claim for claim in scope.asides if isinstance(claim, Value) and claim.spot == spot]
        if valued and not own:
            raise UnreadError("unclear")
        return own[0] if valued else Value(spot, None)

    return scope.each(Side.SERIES, lambda series: scope.each(Side.POINTS, lambda point: read(series, point)))


def _pooled(scope: Scope, quantity: Quantity) -> Claim | None:
    """The claim of a clause that puts several values together, if it does."""
    word, top = scope.peek("aggregate"), scope.peek("top")
    if top:
        return _of_the_top(scope, quantity)
    side = _pooled_side(scope, quantity, stated=word is not None)
    if side is None:
        return None
    scope.word("aggregate")
    terms = scope.labels(side)
    selection = scope.selection(terms[0]) if terms else None
    if selection and (selection.quantifier != "every" or selection.excluded):
        raise UnreadError("unread", terms[0])
    recent = scope.before.subjects[side] if not terms and scope.peek("pronoun") else ()
    members = selection.members if selection else recent if len(recent) > 1 else None

    def read(at: int) -> Claim:
        line = Line(side, at, members) if members else scope.line(side, at)
        if not line.members:
            raise UnreadError("no_rivals")
        if (
            not members
            and side is Side.POINTS
            and scope.before.stretch
            and side in scope.before.fresh
            and not scope.stretch()
        ):
            first, last = scope.before.stretch
            line = Line(
                side, at, tuple(point for point in line.members if first <= point <= last) or line.members
            )
        together = _together(scope, line, quantity, cast(Operation, word.sense if word else "sum"))
        if word:
            return together
        # "Spain and Italy account for 22%": either each does or both do.
        return some(
            [
                Selection(line.members).claim(lambda member: held(scope, quantity, *line.spot(member))),
                together,
            ]
        )

    return scope.each(side.other, read)


def _pooled_side(scope: Scope, quantity: Quantity, *, stated: bool) -> Side | None:
    grid = scope.grid
    several = [s for s in Side for t in scope.labels(s) if not isinstance(t, Names) or len(t.mentions) > 1]
    if not stated:
        listed = several and isinstance(scope.labels(several[0])[0], Names) and not scope.peek("quantifier")
        open_to_both = listed and len(quantity.amounts) == 1 and not quantity.amount.is_bound
        return several[0] if open_to_both and scope.peek("share") and not scope.negated else None
    is_sum = scope.peek("aggregate", "sum") is not None
    if (
        several
        and len(quantity.amounts) == 1
        and (is_sum or several[-1] is Side.POINTS or scope.labels(Side.POINTS))
    ):
        return None if is_sum and scope.peek("quantifier", "every") else several[0] if is_sum else several[-1]
    if (
        not grid.lone
        and not scope.labels(Side.SERIES)
        and not (scope.peek("pronoun", "it", "its") or Side.SERIES in scope.before.fresh)
    ):
        return Side.SERIES
    if len(scope.before.subjects[Side.SERIES]) > 1 and scope.peek("pronoun") and is_sum:
        return Side.SERIES
    fresh = Side.POINTS in scope.before.fresh and len(scope.before.subjects[Side.POINTS]) == 1
    if scope.labels(Side.POINTS) or (is_sum and fresh and not scope.stretch()):
        return None  # "with a total of 7 million" only gives the value
    return Side.POINTS


def _of_the_top(scope: Scope, quantity: Quantity) -> Claim:
    """ "The top three account for 60%", "the top three each had over 100"."""
    top = scope.word("top")
    assert top
    side = Side.POINTS if scope.grid.lone else scope.grid.category_side
    word = scope.word("aggregate")

    def read(at: int) -> Claim:
        order = ranking(scope.line(side, at), scope.grid, high=top.sense == "high")
        if top.size > len(order):
            raise UnreadError("no_rivals")
        line = Line(side, at, tuple(order[: top.size]))
        scope.focus(side, line.members)
        if word or (scope.peek("share") and not scope.peek("quantifier")):
            return _together(scope, line, quantity, cast(Operation, word.sense if word else "sum"))
        scope.unsure = True
        return Selection(line.members).claim(lambda member: held(scope, quantity, *line.spot(member)))

    return scope.each(side.other, read)


def _together(scope: Scope, line: Line, quantity: Quantity, operation: Operation) -> Claim:
    spots = [scope.spot(*spot) for spot in line.spots]
    amount = scope.amount(quantity, spots[0])
    if operation == "sum" and _is_share(scope, amount, spots[0]):
        return Share(line, amount)
    return Aggregate(line, operation, amount)
