"""Clauses that set one value against another."""

from dataclasses import replace
from itertools import pairwise
from typing import cast

from chartproof.claims.amounts import Amount
from chartproof.claims.derived import Derivation
from chartproof.claims.grid import Line, Side, Spot
from chartproof.claims.kinds import Claim, Comparison, Degree, Extreme, Relation, Trend, Value, every
from chartproof.claims.parse.readers.pairs import parties
from chartproof.claims.parse.readers.value import held, value
from chartproof.claims.parse.scope import Scope
from chartproof.claims.parse.terms import Group, Names, Quantity, Stretch, UnreadError, plays
from chartproof.claims.verify.order import ranking

_MUTUAL = ("same", "similar", "apart")


def is_ratio(scope: Scope) -> bool:
    """ "Twice those to Spain" and "half that of Germany" compare without a word for it."""
    for quantity in scope.clause.quantities:
        after = next((names for names in scope.clause.names if names.start > quantity.start), None)
        is_second = after and after in scope.labels(after.side)[1:] and after.preposition in ("", "of")
        if quantity.amount.kind == "times" or (quantity.amount.kind == "percent" and is_second):
            return True
    return False


def comparison(scope: Scope) -> Claim:
    word, terms = scope.peek("compare", "up", "down"), scope.terms
    rest = [term for term in terms[terms.index(word) + 1 :] if not plays(term, "share")] if word else []
    if word and len(rest) == 1 and isinstance(limit := rest[0], Quantity) and limit.preposition == "of":
        if limit.amount.hedge != "exactly":
            raise UnreadError("unread", limit)
        # "Exceeded a share of 20%" compares with a number.
        limit.amounts = [replace(limit.amount, hedge="over" if scope.take(word).sense == "up" else "under")]
        return value(scope)
    return _Comparing(scope).claim()


class _Comparing:
    def __init__(self, scope: Scope) -> None:
        self.scope = scope
        self.word = scope.word("compare") or scope.word("cross")
        self.pivot = scope.word("than") or self.word or scope.clause.quantities[0]  # the rival comes after
        self.relation = cast(Relation, self.word.sense if self.word else "apart")
        self.degree = cast(Degree | None, scope.sense("degree") or None)
        self.summed = scope.word("aggregate", "sum")
        self.by, self.value = self._amounts()
        by = self.by
        if by and by.kind == "percent" and (not self.word or self.relation == "same"):  # "half as much"
            self.by = by = replace(by, value=by.value / 100, step=by.step / 100, kind="times", span=None)
        if by and by.kind == "times" and self.relation in _MUTUAL:
            self.relation = "apart"
        elif by and self.relation in ("same", "similar"):
            raise UnreadError("unclear")

    def _amounts(self) -> tuple[Amount | None, Quantity | None]:
        """The size of the difference, and a value given beside it: "9 points higher, at 26%"."""
        scope, by, value = self.scope, None, None
        for quantity in scope.clause.quantities:
            after = scope.terms[scope.terms.index(quantity) + 1 :]
            leads = after[:1] == [self.word] and quantity.preposition != "at"
            is_size = quantity.preposition == "by" or quantity.amount.kind in ("times", "points")
            if by is None and len(quantity.amounts) == 1 and (leads or is_size or self.relation == "apart"):
                by = scope.take(quantity).amount
            elif value is None:
                value = scope.take(quantity)
        return by, value

    def claim(self) -> Claim:
        scope, summed = self.scope, self.summed
        side, rival = self._rival()
        if rival is None and self.relation in _MUTUAL:
            return self._mutual(side)
        subjects, rivals = parties(scope, side, rival)
        # "Solar in 2019 was lower than Coal in 2012" gives each party a place of its own.
        places = [scope.selection(term).members for term in scope.labels(side.other)[1:2]]
        if places and len(places[0]) > 1:
            raise UnreadError("unclear")
        adds_rivals = summed and summed.start > self.pivot.start and len(rivals.members) > 1

        def read(at: int) -> Claim:
            mine, theirs = (
                Line(side, at, subjects.members),
                Line(side, places[0][0] if places else at, rivals.members),
            )

            def against(left: tuple[Spot, ...]) -> Claim:
                if adds_rivals:
                    return self._compare(left, theirs.spots)
                rest = tuple(member for member in rivals.members if (theirs.spot(member),) != left)
                return replace(rivals, members=rest).claim(lambda m: self._compare(left, (theirs.spot(m),)))

            if summed and not adds_rivals:
                return against(mine.spots)
            return subjects.claim(lambda member: against((mine.spot(member),)))

        return scope.each(side.other, read, "some" if scope.peek("cross") else "unsaid")

    def _compare(self, left: tuple[Spot, ...], right: tuple[Spot, ...]) -> Claim:
        scope, value = self.scope, self.value
        left, right = (tuple(scope.spot(*spot) for spot in spots) for spots in (left, right))
        claims: list[Claim] = [Comparison(left, right, self.relation, self.by, self.degree)]
        top = scope.peek("top")
        is_in_time = scope.grid.timed and left[0].series == right[0].series
        if top and top.start > self.pivot.start and is_in_time and self.relation != "apart":
            scope.word("top")  # "lower than its 2014 peak"
            claims.append(
                Extreme(scope.grid.line(Side.POINTS, right[0].series), (right[0].point,), top.sense == "high")
            )
        if value and value.versus and len(left) == len(right) == 1:  # "(52% vs. 41%)"
            scope.unsure = True
            claims += [Value(spot, amount) for spot, amount in zip(left + right, value.amounts, strict=True)]
        elif value:
            is_theirs = value.start > self.pivot.start and value.preposition != "at" and not value.joined
            spots = left + right if self.relation in ("same", "similar") else right if is_theirs else left
            claims += [held(scope, value, *spot) for spot in spots]
        return every(claims)

    def _rival(self) -> tuple[Side, Names | Group | None]:
        """The side on which the comparison is made, and the term that the subject is compared with."""
        scope, is_mutual = self.scope, self.relation in _MUTUAL
        terms = sorted((term for side in Side for term in scope.labels(side)), key=lambda term: term.start)
        after = [term for term in terms if term.start > self.pivot.start]
        if scope.peek("previous") and scope.grid.timed:
            return Side.POINTS, None
        if after and scope.peek("than"):
            return after[0].side, after[0]
        for one, other in pairwise(after):  # "exceeded its 2017 level in 2022"
            if one.side is other.side and one.preposition != "in" and not is_mutual:
                return one.side, one
        for term in reversed(after):
            if len(scope.labels(term.side)) > 1:
                return term.side, term
        several = [term for term in terms if isinstance(term, Group) or len(term.members) > 1]
        if several and is_mutual:
            return several[0].side, None
        for term in after[:1]:
            has_subject = term.side in scope.before.fresh or scope.peek("pronoun") or not is_mutual
            if term.preposition in ("", "of", "to") and has_subject:
                return term.side, term
        is_dated = any(isinstance(term, Stretch) for term in scope.terms) and is_mutual
        has_one = [len(names.members) for names in scope.clause.names if names.side is Side.SERIES] == [1]
        return Side.POINTS if is_dated and has_one else scope.grid.item_side, None

    def _mutual(self, side: Side) -> Claim:
        """ "A and B were tied", "the gap between A and B", "a large difference between the countries"."""
        scope, members = self.scope, self._members(side)
        tops = scope.clause.words("top")
        if self.relation == "apart" and side is Side.SERIES and len(members) == 2:  # "..., up from 40"
            scope.after = replace(scope.after.focused(side, members), derived=Derivation("gap", members))

        def read(at: int) -> Claim:
            line = Line(side, at, members) if members else scope.line(side, at)
            if {top.sense for top in tops} == {"high", "low"} and len(line.members) > 1:
                order = ranking(line, scope.grid)
                for top in tops:
                    scope.take(top)
                return self._compare((line.spot(order[0]),), (line.spot(order[-1]),))
            if self.relation == "apart" and len(members) != 2:
                if (
                    scope.clause.quantities
                    or self.degree == "small"
                    or not (self.degree or scope.peek("kind"))
                ):
                    raise UnreadError("unclear")
                return Trend(line, "uneven")
            if len(set(members)) < 2:
                raise UnreadError("unclear")
            pairs = [*pairwise(line.spots), *([(line.spots[0], line.spots[-1])] * (len(members) > 2))]
            return every([self._compare((one,), (other,)) for one, other in pairs])

        return scope.each(side.other, read)

    def _members(self, side: Side) -> tuple[int, ...]:
        scope, items = self.scope, self.scope.grid.items(side)
        if terms := scope.labels(side):
            selection = scope.selection(terms[0])
            if not selection.is_plain:
                raise UnreadError("unread", terms[0])
            members = selection.members
        elif stretch := next(
            (t for t in scope.terms if isinstance(t, Stretch) and side is Side.POINTS), None
        ):
            members = scope.take(stretch).first, stretch.last
        elif scope.peek("top") or len(items) == 2:
            members = () if scope.peek("top") else items
        else:
            members = (
                scope.before.subjects[side] if scope.peek("pronoun") or side in scope.before.fresh else ()
            )
        if len(members) == 1 and scope.is_time(side) and (step := scope.word("previous")):
            return members[0], scope.stepped(members[0], step)
        return members
