"""Clauses that set one value against another."""

from dataclasses import replace
from itertools import pairwise
from typing import Any, cast

from chartproof.claims.amounts import Amount
from chartproof.claims.grid import Line, Side, Spot
from chartproof.claims.kinds import Claim, Comparison, Crossing, Degree, Trend, every, none, some
from chartproof.claims.parse.readers.value import held
from chartproof.claims.parse.scope import Scope, Selection
from chartproof.claims.parse.terms import Group, Names, Quantity, Stretch, Term, UnreadError
from chartproof.claims.verify.order import ranking

_MUTUAL = ("same", "similar", "apart")


def is_ratio(scope: Scope) -> bool:
    """ "Twice those to Spain" and "half that of Germany" compare without a word for it."""
    for quantity in scope.clause.quantities:
        after = [term for term in scope.terms if isinstance(term, Names) and term.start > quantity.start]
        twice = any(
            len(scope.labels(term.side)) > 1 and term is scope.labels(term.side)[-1] for term in after[:1]
        )
        if quantity.amount.kind == "times" or (
            quantity.amount.kind == "percent" and twice and after[0].preposition in ("", "of")
        ):
            return True
    return False


def comparison(scope: Scope) -> Claim:
    word = scope.word("compare") or scope.word("cross")
    relation = word.sense if word else "apart"
    by, value = _amounts(scope, word, relation)
    if (
        by
        and (by.kind == "times" or (by.kind == "percent" and (not word or relation == "same")))
        and relation in _MUTUAL
    ):
        relation = "apart"
        if by.kind == "percent":
            by = replace(by, value=by.value / 100, step=by.step / 100, kind="times", span=None)
    elif by and relation in ("same", "similar"):
        raise UnreadError("unclear")
    degree = cast(Degree | None, scope.sense("degree") or None)
    summed = scope.word("aggregate", "sum")

    def compare(left: tuple[Spot, ...], right: tuple[Spot, ...]) -> Claim:
        left, right = (tuple(scope.spot(*spot) for spot in spots) for spots in (left, right))
        claims: list[Claim] = [Comparison(left, right, cast(Any, relation), by, degree)]
        if value:
            pivot = scope.peek("than") or word
            theirs = (
                pivot
                and value.start > pivot.start
                and value.preposition not in ("at", "with")
                and not value.joined
            )
            spots = left + right if relation in ("same", "similar") else right if theirs else left
            claims += [held(scope, value, *spot) for spot in spots]
        return every(claims)

    pivot = scope.word("than") or word or scope.clause.quantities[0]
    side, rival = _rival(scope, pivot, relation)
    if rival is None and relation in _MUTUAL:
        return _mutual(scope, side, compare, degree)
    own = [term for term in scope.labels(side) if term is not rival]
    subjects = scope.selection(own[0]) if own else _implied(scope, side, rival)
    after = scope.after
    rivals = _rivals(scope, side, rival, subjects)
    scope.after = replace(scope.after, subjects=after.subjects)
    others = scope.labels(side.other)
    their_own = scope.selection(others[1]).members if len(others) > 1 else None
    if their_own and len(their_own) > 1:
        raise UnreadError("unread", others[1])

    def read(at: int) -> Claim:
        mine, theirs = (
            Line(side, at, subjects.members),
            Line(side, their_own[0] if their_own else at, rivals.members),
        )
        sums_mine = summed and (summed.start < pivot.start or len(rivals.members) == 1)

        def against(left: tuple[Spot, ...]) -> Claim:
            if summed and len(rivals.members) > 1 and summed.start > pivot.start:
                return compare(left, theirs.spots)
            rest = tuple(member for member in rivals.members if (theirs.spot(member),) != left)
            return replace(rivals, members=rest).claim(lambda member: compare(left, (theirs.spot(member),)))

        return (
            against(mine.spots) if sums_mine else subjects.claim(lambda member: against((mine.spot(member),)))
        )

    return scope.each(side.other, read, "some" if scope.peek("cross") else "unsaid")


def _amounts(scope: Scope, word: Term | None, relation: str) -> tuple[Amount | None, Quantity | None]:
    """The size of the difference, and a value given beside it: "9 points higher, at 26%"."""
    by, value = None, None
    for quantity in scope.clause.quantities:
        adjacent = word is not None and scope.terms.index(word) == scope.terms.index(quantity) + 1
        measures = (
            quantity.preposition == "by" or quantity.amount.kind in ("times", "points") or relation == "apart"
        )
        if (
            by is None
            and len(quantity.amounts) == 1
            and (measures or (adjacent and quantity.preposition != "at"))
        ):
            by = scope.take(quantity).amount
        elif value is None:
            value = scope.take(quantity)
    return by, value


def _rival(scope: Scope, pivot: Term, relation: str) -> tuple[Side, Names | Group | None]:
    """The side on which the comparison is made, and the term that the subject is compared with."""
    grid = scope.grid
    terms = sorted((term for side in Side for term in scope.labels(side)), key=lambda term: term.start)
    after = [term for term in terms if term.start > pivot.start]
    if scope.peek("previous") and grid.timed:
        return Side.POINTS, None
    if after and scope.peek("than"):
        return after[0].side, after[0]
    for term in reversed(after):
        if len(scope.labels(term.side)) > 1:
            return term.side, term
    several = [term for term in terms if isinstance(term, Group) or len(term.mentions) > 1]
    if several and relation in _MUTUAL:
        return several[0].side, None
    if (
        after
        and after[0].preposition in ("", "of", "to", "with")
        and (after[0].side in scope.before.fresh or scope.peek("pronoun") or relation not in _MUTUAL)
    ):
        return after[0].side, after[0]
    dated = (
        any(isinstance(term, Stretch) for term in scope.terms)
        and relation in _MUTUAL
        and len(scope.labels(Side.SERIES)) == 1
    )
    return Side.POINTS if grid.lone or dated else grid.category_side, None


def _implied(scope: Scope, side: Side, rival: Term | None) -> Selection:
    """The subject that a clause leaves out: "..., twice as much as Spain"."""
    members = scope.before.subjects[side]
    if side is Side.POINTS and scope.grid.timed and not members:
        members, scope.unsure = scope.pool(side)[-1:], True
    if not members or (rival is None and not scope.peek("previous")):
        raise UnreadError("unclear")
    return Selection(members)


def _rivals(scope: Scope, side: Side, rival: Names | Group | None, subjects: Selection) -> Selection:
    if isinstance(rival, Group) and rival.others:
        scope.take(rival)
        rest = tuple(member for member in scope.pool(side) if member not in subjects.members)
        if rival.count and rival.count.value != len(rest):
            raise UnreadError("unread", rival)
        return Selection(rest, rival.quantifier)
    if rival:
        return scope.selection(rival)
    if scope.word("previous") and len(subjects.members) == 1 and subjects.members[0] > 0:
        return Selection((subjects.members[0] - 1,))
    items = scope.grid.items(side)
    recent = items if len(items) == 2 else scope.before.subjects[side]
    if not (rest := tuple(member for member in recent if member not in subjects.members)):
        raise UnreadError("unclear")
    scope.unsure = True  # "Coal was lower": than what came before, presumably
    return Selection(rest)


def _mutual(scope: Scope, side: Side, compare: Any, degree: Degree | None) -> Claim:
    """ "A and B were tied", "the gap between A and B", "a large difference between the countries"."""
    terms = scope.labels(side)
    stretch = next((term for term in scope.terms if isinstance(term, Stretch) and side is Side.POINTS), None)
    tops = [term for term in scope.clause.words("top")]
    members: tuple[int, ...] = ()
    if terms:
        selection = scope.selection(terms[0])
        members = selection.members if selection.quantifier == "every" and not selection.excluded else ()
    elif stretch:
        members = scope.take(stretch).first, stretch.last
    elif not tops and (
        scope.peek("pronoun") or side in scope.before.fresh or len(scope.grid.items(side)) == 2
    ):
        members = scope.grid.items(side) if len(scope.grid.items(side)) == 2 else scope.before.subjects[side]
    if len(members) == 1 and scope.peek("previous"):
        scope.word("previous")
        members = (members[0], members[0] - 1) if members[0] else ()

    def read(at: int) -> Claim:
        line = Line(side, at, members) if members else scope.line(side, at)
        if {top.sense for top in tops} == {"high", "low"} and len(line.members) > 1:
            order = ranking(line, scope.grid)
            for top in tops:
                scope.take(top)
            return cast(Claim, compare((line.spot(order[0]),), (line.spot(order[-1]),)))
        is_spread = scope.peek("compare", "apart") and len(members) != 2 and not scope.clause.quantities
        if is_spread and degree != "small" and (scope.peek("kind") or degree) and not tops:
            return Trend(line, "uneven")
        if len(set(members)) < 2 or (len(members) > 2 and scope.peek("compare", "apart")):
            raise UnreadError("unclear")
        pairs = list(pairwise(line.spots)) + ([(line.spots[0], line.spots[-1])] if len(members) > 2 else [])
        return every([compare((one,), (other,)) for one, other in pairs])

    return scope.each(side.other, read)


def crossing(scope: Scope) -> Claim:
    """ "Solar overtook coal in 2018". Where nothing moves, "surpassed" only compares."""
    cross = scope.peek("cross")
    assert cross
    terms = scope.labels(Side.SERIES)
    rival = next((term for term in reversed(terms) if term.start > cross.start), None)
    if not scope.grid.timed or rival is None or scope.clause.quantities:
        return comparison(scope)
    scope.word("cross")
    own = [term for term in terms if term is not rival]
    subjects = scope.selection(own[0]) if own else _implied(scope, Side.SERIES, rival)
    after = scope.after
    rivals = _rivals(scope, Side.SERIES, rival, subjects)
    scope.after = after

    def passed(series: int, other: int) -> Claim:
        pair = (series, other) if cross.sense == "up" else (other, series)
        times = scope.labels(Side.POINTS)
        first = scope.word("first_time")

        def at(point: int) -> Claim:
            scope.spot(series, point)
            scope.spot(other, point)
            earlier = [p for p in scope.grid.items(Side.POINTS) if first and p < point]
            ahead: list[Claim] = [Comparison((Spot(pair[0], p),), (Spot(pair[1], p),), "up") for p in earlier]
            return every([Crossing(*pair, point), *([none(ahead)] if ahead else [])])

        if times and isinstance(times[0], Names) and times[0].preposition == "by":
            point = scope.selection(times[0]).members[0]
            still = Comparison((Spot(pair[0], point),), (Spot(pair[1], point),), "up")
            return every([still, some([at(p) for p in scope.grid.items(Side.POINTS) if p <= point])])
        if (
            times
            or Side.POINTS in scope.before.fresh
            and not scope.peek("then")
            and scope.clause.link == "which"
        ):
            return scope.each(Side.POINTS, at)
        pool = scope.pool(Side.POINTS)
        if len(pool) < len(scope.grid.items(Side.POINTS)):
            return Selection(pool[1:] or pool, "some").claim(at)
        return Crossing(*pair, None)

    return subjects.claim(lambda series: rivals.claim(lambda other: passed(series, other)))
