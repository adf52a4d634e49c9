"""Clauses that give a value, a sum, a mean or a share."""

from dataclasses import replace
from typing import cast

from chartproof.claims.amounts import Amount
from chartproof.claims.derived import Derivation
from chartproof.claims.grid import Line, Side, Spot
from chartproof.claims.kinds import Aggregate, Claim, Operation, Share, Value, every, none, some
from chartproof.claims.parse.scope import Scope
from chartproof.claims.parse.selection import Selection
from chartproof.claims.parse.terms import Group, Quantity, Stretch, UnreadError, Word, plays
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
    if scope.clause.link == "but" and scope.terms == [quantity]:
        raise UnreadError("unclear")  # whose is the second amount of "(36% vs. 28%)"?
    if _spans_steps(scope, quantity):
        scope.terms.append(Word(quantity.end, quantity.end, "aggregate", "sum"))
        scope.unsure = True
        return _pooled(scope, quantity, Side.POINTS)
    if _is_either(scope, quantity):
        scope.terms.append(Word(quantity.end, quantity.end, "aggregate", "sum"))
        scope.clause.terms = [term for term in scope.terms if not plays(term, "quantifier", "every")]
        scope.unsure = True
    move = scope.sense("move") if is_level(scope) else ""
    reaches = bool(move or scope.peek("reach"))
    if quantity.preposition in ("by", "from") or (quantity.preposition == "to" and not reaches):
        raise UnreadError("unread", quantity)
    if scope.negated and reaches and not quantity.amount.is_bound:
        # "Never reached 25%" is false of a line that jumped from 24% to 26%.
        quantity.amounts = [
            replace(a, hedge="at most" if move == "down" else "at least") for a in quantity.amounts
        ]
    if top := scope.word("top"):
        return _of_the_top(scope, quantity, top)
    if (side := _pooled_side(scope, quantity)) is not None:
        return _pooled(scope, quantity, side)

    def read(series: int) -> Claim:
        default = "some" if reaches else "unsaid"
        return scope.each(Side.POINTS, lambda point: reached(series, point), default)

    def reached(series: int, point: int) -> Claim:
        """ "First exceeded 400 in 2021" denies it of the years before, and "passed 400" of the last."""
        claim = held(scope, quantity, series, point)
        if not (reaches and scope.grid.timed):
            return claim
        is_first = quantity.amount.is_bound and scope.word("first_time")
        is_dated = any(term.preposition == "in" for term in scope.clause.names if term.side is Side.POINTS)
        if not (is_first or (is_dated and scope.peek("reach", "cross"))):
            return claim
        earlier = [spot for spot in scope.grid.line(Side.POINTS, series).spots if spot.point < point]
        earlier = earlier if is_first else earlier[-1:]
        if not earlier:
            raise UnreadError("no_before")
        return every([claim, none([Value(spot, quantity.amount) for spot in earlier])])

    return scope.each(Side.SERIES, read)


def _spans_steps(scope: Scope, quantity: Quantity) -> bool:
    """On a chart of quarters, "15 in 2023" can only be their sum."""
    in_one_time = any(isinstance(term, Stretch) and term.enclosing for term in scope.terms)
    is_plain = not (quantity.amount.is_bound or scope.clause.words("stay", "steady", "reach", "aggregate"))
    return in_one_time and is_plain and not scope.labels(Side.POINTS)


def _is_either(scope: Scope, quantity: Quantity) -> bool:
    """ "60% agree or strongly agree" gives a sum."""
    word = scope.clause.overtone("number", "or")
    lists = [names for names in scope.clause.names if word and names.start < word.start < names.end]
    is_share = len(quantity.amounts) == 1 and quantity.amount.kind == "percent" and not scope.negated
    is_plain = not (scope.peek("quantifier", "none") or scope.peek("aggregate"))
    return is_share and is_plain and any(not scope.is_time(names.side) for names in lists)


def held(scope: Scope, quantity: Quantity, series: int, point: int) -> Claim:
    """A spot has this value or, if that is a percentage of a count, this share of the whole."""
    spot = scope.spot(series, point)
    amount = scope.amount(quantity, spot)
    if _is_share(scope, amount, spot):
        side = _parts_side(scope)
        if scope.is_time(side) and any(term.preposition for term in scope.labels(side)):
            scope.unsure = True  # "made up 14% of sales in 2023" may be of a whole that is not drawn
        return Share(Line(side, spot[side.other], (spot[side],)), amount)
    if amount.kind == "percent" and (true := scope.grid.value(spot)) and true.unit.kind != "percent":
        scope.unsure = True  # it may be a share or a change
    return Value(spot, amount)


def _is_share(scope: Scope, amount: Amount, spot: Spot) -> bool:
    true = scope.grid.value(spot)
    if amount.kind != "percent" or not true or true.unit.kind == "percent":
        return False
    return bool(scope.word("share") or scope.peek("quantifier", "every"))


def _parts_side(scope: Scope) -> Side:
    """The side whose labels make up a whole: that of the subject."""
    grid, names = scope.grid, scope.clause.names
    if grid.lone or grid.timed or not names:
        return grid.item_side
    return min(names, key=lambda term: bool(term.preposition)).side


def _without_amount(scope: Scope) -> Claim:
    """ "Japan has no data", or labels with their values in brackets."""
    valued = scope.clause.has_bracketed_value
    if not valued and not scope.word("gap"):
        raise UnreadError("unclear")

    def read(series: int, point: int) -> Claim:
        spot = scope.spot(series, point)
        own = [claim for claim in scope.asides if isinstance(claim, Value) and claim.spot == spot]
        if valued and not own:
            raise UnreadError("unclear")
        return own[0] if valued else Value(spot, None)

    return scope.each(Side.SERIES, lambda series: scope.each(Side.POINTS, lambda point: read(series, point)))


def _pooled_side(scope: Scope, quantity: Quantity) -> Side | None:
    """The side along which a clause puts several values together, if it does."""
    word, before = scope.peek("aggregate"), scope.before
    terms = [term for side in Side for term in scope.labels(side)]
    several = [term for term in terms if isinstance(term, Group) or len(term.members) > 1]
    is_one = len(quantity.amounts) == 1
    if word is None:  # "A and B account for 40%"
        may_add = is_one and scope.peek("share") and not (quantity.amount.is_bound or scope.negated)
        if not may_add or scope.peek("quantifier"):
            return None
        if several:
            return None if isinstance(several[0], Group) else several[0].side
        side = scope.grid.category_side  # "The top two (A and B) account for 40%"
        return (
            side
            if side in before.fresh and len(before.subjects[side]) > 1 and not scope.labels(side)
            else None
        )
    is_sum = word.sense == "sum"
    if several and is_one and is_sum:
        return None if scope.peek("quantifier", "every") else several[0].side
    if several and is_one and scope.labels(Side.POINTS):
        return several[-1].side
    if not scope.grid.lone and not scope.labels(Side.SERIES):
        leans = scope.peek("pronoun", "it", "its") or Side.SERIES in before.fresh
        if not leans or (is_sum and len(before.subjects[Side.SERIES]) > 1):
            return Side.SERIES
    at_one_point = Side.POINTS in before.fresh and len(before.subjects[Side.POINTS]) == 1
    if scope.labels(Side.POINTS) or (is_sum and at_one_point and not scope.stretch()):
        return None  # "with a total of 7 million" only gives the value
    return Side.POINTS


def _pooled(scope: Scope, quantity: Quantity, side: Side) -> Claim:
    word, before = scope.word("aggregate"), scope.before
    leans = scope.peek("pronoun") or not (word or scope.is_time(side))
    members = before.subjects[side] if leans and len(before.subjects[side]) > 1 else ()
    if scope.peek("pronoun", "it") and not (members or scope.labels(side) or scope.is_time(side)):
        members = tuple(sorted(member for of, member in before.mentioned if of is side))  # "together they"
        scope.unsure = True
    for term in scope.labels(side)[:1]:
        selection = scope.selection(term)
        if not selection.is_plain:
            raise UnreadError("unread", term)
        members = selection.members
    # "Rose from 2015 to 2019, averaging 20%" is the mean of those years.
    shared = before.stretch if scope.is_time(side) and side in before.fresh and not scope.stretch() else None

    def read(at: int) -> Claim:
        pool = scope.line(side, at).members if word and word.sense != "sum" else _parts(scope, side)
        inside = (point for point in pool if not shared or shared[0] <= point <= shared[1])
        line = Line(side, at, members or tuple(inside))
        if not line.members:
            raise UnreadError("no_rivals")
        if word and word.sense == "sum" and side is Side.SERIES:  # "..., up from 369"
            scope.after = replace(
                scope.after.focused(side, line.members), derived=Derivation("sum", line.members)
            )
        return jointly(scope, line, quantity)

    return scope.each(side.other, read)


def _parts(scope: Scope, side: Side) -> tuple[int, ...]:
    """What a sum takes in: the remainder too, and any gap, which leaves it unknown."""
    return (*scope.pool(side), *(() if scope.is_time(side) else scope.grid.having(side, "other")))


def jointly(scope: Scope, line: Line, quantity: Quantity) -> Claim:
    """With no word for a sum or a mean, either each has the amount or all have it together."""
    word = scope.word("aggregate")
    together = _together(scope, line, quantity, word)
    return together if word else some([_each(scope, line, quantity), together])


def _of_the_top(scope: Scope, quantity: Quantity, top: Word) -> Claim:
    """ "The top three account for 60%", "the top three each had over 100"."""
    side, word = scope.grid.item_side, scope.word("aggregate")

    def read(at: int) -> Claim:
        order = ranking(scope.line(side, at), scope.grid, high=top.sense == "high")
        if top.size > len(order):
            raise UnreadError("no_rivals")
        line = Line(side, at, tuple(order[: top.size]))
        scope.focus(side, line.members)
        if word or (scope.peek("share") and not scope.peek("quantifier")):
            return _together(scope, line, quantity, word)
        scope.unsure = True
        return _each(scope, line, quantity)

    return scope.each(side.other, read)


def _each(scope: Scope, line: Line, quantity: Quantity) -> Claim:
    return Selection(line.members).claim(lambda member: held(scope, quantity, *line.spot(member)))


def _together(scope: Scope, line: Line, quantity: Quantity, word: Word | None) -> Claim:
    spots = [scope.spot(*spot) for spot in line.spots]
    amount, operation = scope.amount(quantity, spots[0]), cast(Operation, word.sense if word else "sum")
    if operation == "sum" and _is_share(scope, amount, spots[0]):
        return Share(line, amount)
    return Aggregate(line, operation, amount)
