"""Clauses about who is highest, lowest, second or next."""

from dataclasses import replace
from itertools import pairwise
from typing import cast

from chartproof.claims.grid import Line, Side
from chartproof.claims.kinds import Claim, Comparison, Degree, Extreme, Rank, Readings, every, none
from chartproof.claims.parse.context import Standing
from chartproof.claims.parse.readers.value import held, jointly
from chartproof.claims.parse.scope import Scope
from chartproof.claims.parse.terms import Group, Names, Stretch, UnreadError, Word, plays
from chartproof.claims.verify.order import ranking as in_order

AMONG = 4  # "one of the highest" is true of the top quarter
_AMONG = ("among", "of", "between")


def contested(scope: Scope) -> Side:
    """The side on which the rivals are: "Solar peaked" is among its times, "Solar led" among the series."""
    grid, top, names = scope.grid, scope.peek("top"), scope.clause.names
    if grid.lone or len(grid.labels[Side.POINTS]) == 1:
        return Side.POINTS if grid.lone else Side.SERIES
    if not grid.timed:
        after = [term for term in names if top and term.start > top.start and term.preposition]
        leans = len(names) == 1 and (names[0].side.other in scope.before.fresh or scope.peek("pronoun", "it"))
        if top and leans and names[0].start == top.end + 1:
            return names[0].side.other  # "... and the most silver"
        if (
            top
            and after
            and (len(names) > 1 or leans)
            and not (top.determiner or scope.peek("ordinal") or scope.peek("versus"))
        ):
            return after[0].side  # "Television was highest among women"
        subjects = [term for term in names if term.preposition not in ("for", "among", "in", "of")]
        if subjects or len({term.side for term in names}) == 2:
            return (subjects or names[::-1])[0].side
        return names[0].side.other if names else grid.row_side
    opener = scope.peek("ordinal") or top  # "the second highest", "its second highest"
    determiner = opener.determiner if opener else ""
    if scope.peek("versus", "itself") or (top and determiner == "its"):
        return Side.POINTS
    if not top or scope.peek("versus", "others") or scope.peek("kind") or top.preposition == "among":
        return Side.SERIES
    if (grain := scope.peek("grain")) and grain.determiner == "this" and grain.start > top.start:
        return Side.SERIES  # "the highest that year"
    if grain or (determiner != "the" and opener is top):
        return Side.POINTS
    series = next((term for term in names if term.side is Side.SERIES), None)
    if series is None:
        return (
            Side.SERIES if scope.peek("pronoun", "it") or Side.SERIES in scope.before.fresh else Side.POINTS
        )
    return (
        Side.POINTS if series.preposition in ("for", "of", "in") and series.start > top.start else Side.SERIES
    )


def extreme(scope: Scope, line: Line, members: tuple[int, ...], top: Word) -> Claim:
    """In time, "another peak" need only stand above its neighbours, and "a peak" may mean just that."""
    claim = Extreme(line, members, top.sense == "high")
    if not scope.is_time(line.side) or len(members) > 1 or members[0] not in line.members:
        return claim
    at = line.members.index(members[0])
    if not at and scope.clause.overtone("history", "new"):
        raise UnreadError("no_before")
    local = replace(claim, line=replace(line, members=line.members[max(0, at - 1) : at + 2]))
    if scope.word("local"):
        return local
    return Readings((claim, local)) if top.determiner == "a" and not scope.negated else claim


def ranking(scope: Scope) -> Claim:
    return _Ranking(scope).claim()


class _Ranking:
    def __init__(self, scope: Scope) -> None:
        self.scope, self.grid, self.side = scope, scope.grid, contested(scope)
        self.top, self.ordinal = scope.word("top"), scope.word("ordinal")
        self.high = not self.top or self.top.sense == "high"
        self.ahead = self._ahead()
        self.place = self.ordinal.size if self.ordinal else 1 + len(self.ahead)
        if not scope.is_time(self.side):  # the largest share is the largest value, of one whole
            scope.word("share")
        # In "peaked in the 1990s" the longer time holds the extreme, and does not limit the rivals.
        locates = scope.is_time(self.side) and not scope.labels(self.side)
        locates = locates and bool(scope.peek("versus", "itself") or not scope.clause.quantities)
        stretches = (
            t for t in scope.terms if isinstance(t, Stretch) and t.enclosing and t.preposition == "in"
        )
        self.holder = next(stretches, None) if locates else None

    def _ahead(self) -> tuple[int, ...]:
        """The labels of "the largest after Apple" or "apart from Apple", taken out of the clause."""
        scope = self.scope
        if (
            scope.is_time(self.side)
            or len(scope.clause.labels(self.side)) < 2
            or scope.clause.has_bracketed_value
        ):
            return ()
        for before, term in pairwise([None, *scope.terms]):
            is_excepted = plays(before, "except")
            if (
                isinstance(term, Names)
                and term.side is self.side
                and (is_excepted or term.preposition == "after")
            ):
                scope.clause.terms = [t for t in scope.terms if t is not term and not plays(t, "except")]
                scope.unsure = scope.unsure or is_excepted  # they may only be left out of account
                return term.members
        return ()

    def claim(self) -> Claim:
        scope, following = self.scope, self.scope.clause.following
        leads = not self.top or scope.peek("versus", "others")
        if leads and self.grid.lone and self.grid.timed and any(n.preposition for n in scope.clause.names):
            raise UnreadError("no_rivals")  # "led in 2019" and "came first in 2019" are among other series
        scope.unsure = scope.unsure or bool(following and following.link == "after")  # "the most after China"
        is_vague = scope.clause.overtone("vague", "vague") and not scope.clause.quantities
        scope.unsure = scope.unsure or bool(is_vague or scope.clause.overtone("vague", "order"))
        leans = scope.labels(Side.SERIES) or scope.peek("pronoun") or Side.SERIES in scope.before.fresh
        if scope.is_time(self.side) and not (self.grid.lone or leans):
            return self._placed(self._best_series())
        return scope.each(self.side.other, self._placed)

    def _best_series(self) -> int:
        """The series of "the highest value was 30% in 2012", said of a chart with several."""
        scope, grid = self.scope, self.grid
        lines = [scope.line(Side.POINTS, series) for series in grid.items(Side.SERIES)]
        spots = [line.spot(self._order(line)[0]) for line in lines if line.members]
        if not spots or self.place > 1 or not grid.comparable(spots):
            raise UnreadError("unclear")
        series = (max if self.high else min)(spots, key=lambda spot: grid[spot].amount).series
        scope.unsure = True  # it may mean the series that was last spoken of
        scope.focus(Side.SERIES, (series,))
        return series

    def _order(self, line: Line) -> list[int]:
        return in_order(line, self.grid, high=self.high)

    def _field(self, at: int) -> Line:
        """The rivals: "of A, B and C", "among the others", or all."""
        scope, whole = self.scope, self.grid.line(self.side, at)
        terms = scope.labels(self.side)
        for term in terms:
            if term.preposition in _AMONG and (
                isinstance(term, Group) or min(len(terms), len(term.members)) > 1
            ):
                members = set(scope.selection(term).members)
                return replace(whole, members=tuple(member for member in whole.members if member in members))
        line = whole if self.holder else scope.line(self.side, at)
        since = next(
            (t for t in scope.clause.names if t.preposition == "since" and t.side is self.side), None
        )
        named = [term.members[-1] for term in terms if isinstance(term, Names)]
        named = named or list(
            scope.before.subjects[self.side][-1:] if self.side in scope.before.fresh else ()
        )
        if (
            since and named and named[0] > since.members[0]
        ):  # "the lowest since 2015" competes with neither end
            return replace(line, members=tuple(m for m in line.members if since.members[0] < m <= named[0]))
        return line

    def _placed(self, at: int) -> Claim:
        scope, top, line = self.scope, self.top, self._field(at)
        if not line.members:
            raise UnreadError("no_rivals")
        members, size = self._subjects(line), top.size if top else 0
        is_among = scope.word("among") or (top and top.preposition == "among")
        claim: Claim
        if size == len(members) and scope.peek("respectively") and not scope.clause.quantities:
            claim = Rank(line, members, self.place, self.high)  # "the top two are A and B, in that order"
        elif is_among or (size and not self.ordinal):
            scope.unsure = scope.unsure or not size
            reach = size or max(len(members), 2, len(line.members) // AMONG)
            claim = Rank(line, members, reach, self.high, within=True)
            if top and size > len(members) and not (is_among or top.preposition or scope.clause.is_listed):
                raise UnreadError("unread", top)  # "the top three are A and B"
        elif top and self.place == 1:
            claim = extreme(scope, line, members, top)
        else:
            claim = (
                Rank(line, members, self.place, self.high) if self.place > 1 else Extreme(line, members, True)
            )
        scope.after = replace(
            scope.after, standing=Standing(line, self.high, members, self.place + len(members))
        )
        claims = [claim, *self._margin(line, members), *_values(scope, line, members)]
        claims += self._overall(line, members)
        if self.ahead:
            if self.place <= len(self.ahead):
                raise UnreadError("unclear")
            claims.append(Rank(line, self.ahead, self.place - 1, self.high, within=True))
        if (
            scope.clause.overtone("history", "become")
            and isinstance(claim, Extreme | Rank)
            and line.side is Side.SERIES
        ):
            if not at:
                raise UnreadError("no_before")
            claims.append(none([replace(claim, line=self.grid.line(Side.SERIES, at - 1))]))
        return every(claims)

    def _overall(self, line: Line, members: tuple[int, ...]) -> list[Claim]:
        """ "The lowest value in the chart" and "of the whole period" compete with every cell."""
        scope, other, top = self.scope, self.side.other, self.top
        wider = scope.peek("chart") or (self.side is Side.SERIES and self.grid.timed and scope.peek("period"))
        is_one_cell = scope.labels(other) or scope.clause.quantities or scope.peek("pronoun", "this")
        if not (top and wider and wider.start > top.start and is_one_cell) or scope.peek("versus"):
            return []
        lines = [scope.line(self.side, at) for at in self.grid.items(other) if at != line.at]
        if not (rivals := [rival.spot(self._order(rival)[0]) for rival in lines if rival.members]):
            return []
        if self.place > 1 or not self.grid.comparable(rivals):
            raise UnreadError("unread", wider)
        scope.unsure = True
        best = (max if self.high else min)(rivals, key=lambda spot: self.grid[spot].amount)
        return [Comparison((line.spot(m),), (best,), "up" if self.high else "down") for m in members]

    def _subjects(self, line: Line) -> tuple[int, ...]:
        scope, side = self.scope, self.side
        terms = [term for term in scope.labels(side) if isinstance(term, Names)]
        for term in terms:
            if len(terms) == 1 or term.preposition not in _AMONG:
                selection = scope.selection(term)
                if not selection.is_plain:
                    raise UnreadError("unread", term)
                scope.check_edge(side, selection.members)
                scope.points.update(selection.members if scope.is_time(side) else ())
                return selection.members
        holders = self._unnamed(line)
        if not holders:
            raise UnreadError("unclear")
        scope.focus(side, holders)
        return holders

    def _unnamed(self, line: Line) -> tuple[int, ...]:
        scope, order = self.scope, self._order(line)
        if self.holder:
            stretch = scope.take(self.holder)
            return tuple(point for point in order if stretch.first <= point <= stretch.last)[:1]
        is_it = scope.peek("pronoun", "it") and not scope.is_time(self.side)
        is_placed = scope.peek("edge") or scope.peek("next") or scope.peek("previous")
        if is_it or is_placed or not scope.clause.quantities:
            leans = is_placed or scope.peek("pronoun") or self.side in scope.before.fresh
            return scope.inherited(self.side) if leans else ()
        # "The highest value was 26%" is about whoever holds it.
        wanted = [self.grid[line.spot(member)].amount for member in order[self.place - 1 : self.place]]
        holders = tuple(member for member in order if [self.grid[line.spot(member)].amount] == wanted)
        return holders if self.place == 1 else holders[:1]

    def _margin(self, line: Line, members: tuple[int, ...]) -> list[Claim]:
        """The lead over the next: "by far the largest", "led by 300"."""
        scope = self.scope
        quantity = next((q for q in scope.clause.quantities if q.preposition == "by"), None)
        degree = scope.peek("degree")
        if self.place > 1 or not (quantity or (degree and not scope.is_opinion(degree))):
            return []
        rest = [member for member in self._order(line) if member not in members]
        if not rest:
            raise UnreadError("no_rivals")
        by = scope.take(quantity).amount if quantity else None
        size = cast(Degree | None, scope.sense("degree") or None)
        return [
            Comparison((line.spot(member),), (line.spot(rest[0]),), "up" if self.high else "down", by, size)
            for member in members
        ]


def _values(scope: Scope, line: Line, members: tuple[int, ...]) -> list[Claim]:
    spots = [scope.spot(*line.spot(member)) for member in members]
    quantity = next((q for q in scope.clause.quantities if q.preposition != "by"), None)
    if not quantity:
        return []
    may_add = len(spots) > len(quantity.amounts) == 1 and (
        scope.peek("share") or scope.peek("aggregate", "sum")
    )
    if may_add and not (scope.is_time(line.side) or scope.peek("quantifier") or quantity.amount.is_bound):
        return [jointly(scope, replace(line, members=members), scope.take(quantity))]
    return [held(scope, scope.take(quantity), *spot) for spot in spots]


def following(scope: Scope) -> Claim:
    """ "Followed by Spain and Italy" gives their order. "Spain and Italy came next" need not."""
    follow, standing, names = scope.word("follow"), scope.before.standing, scope.clause.names
    candidates = [t for t in names if t.preposition == "by"] or [
        t for t in names if standing is None or t.side is standing.line.side
    ]
    if not follow or not candidates:
        raise UnreadError("unclear")
    followers, side = candidates[0], candidates[0].side
    leader = next((term for term in names if term.side is side and term is not followers), None)
    if leader and followers.preposition != "by":
        raise UnreadError("unread", leader)
    top = scope.word("top")
    high = top.sense == "high" if top else standing is None or standing.high
    scope.word("share")

    def read(at: int) -> Claim:
        kept = standing if standing and (standing.line.side, standing.line.at) == (side, at) else None
        line = kept.line if kept else scope.line(side, at)
        ahead = scope.selection(leader).members if leader else scope.before.subjects[side]
        order = in_order(line, scope.grid, high=high)
        if not ahead or not set(ahead) <= set(order):
            raise UnreadError("no_antecedent", follow)
        place = kept.place if kept and kept.named == ahead else max(map(order.index, ahead)) + 2
        members = scope.selection(followers).members
        if set(members) & set(ahead):
            raise UnreadError("unclear")
        scope.after = replace(scope.after, standing=Standing(line, high, members, place + len(members)))
        is_ordered = followers.preposition == "by" or not set(members) <= set(order)
        ranked = members if is_ordered else tuple(sorted(members, key=order.index))
        claims: list[Claim] = [Rank(line, ranked, place, high), *_values(scope, line, members)]
        if scope.word("degree", "small"):  # "closely followed"
            claims.append(
                Comparison(
                    (line.spot(ranked[0]),), (line.spot(ahead[-1]),), "down" if high else "up", None, "small"
                )
            )
        return every(claims)

    if standing and standing.line.side is side and not scope.labels(side.other):
        return read(standing.line.at)
    return scope.each(side.other, read)
