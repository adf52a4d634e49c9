"""Clauses about rising and falling."""

from dataclasses import replace
from itertools import pairwise
from typing import cast

from chartproof.claims.grid import Line, Side, Spot
from chartproof.claims.kinds import (
    Change,
    Claim,
    Degree,
    Direction,
    Extreme,
    Readings,
    Trend,
    Value,
    every,
    none,
    some,
)
from chartproof.claims.parse.readers.anchors import Anchor, Anchors, anchors
from chartproof.claims.parse.readers.ranking import contested
from chartproof.claims.parse.scope import Scope, Selection
from chartproof.claims.parse.terms import Names, UnreadError, Word
from chartproof.claims.verify import verify
from chartproof.claims.verify.order import ranking


def movement(scope: Scope) -> Claim:
    if not scope.grid.timed:
        raise UnreadError("no_time")
    ends = anchors(scope)
    return scope.each(Side.SERIES, lambda series: _Move(scope, series, ends).claim())


class _Move:
    def __init__(self, scope: Scope, series: int, ends: Anchors) -> None:
        self.scope, self.grid, self.series, self.ends = scope, scope.grid, series, ends
        move = scope.word("move", "up", "down") or scope.word("move")
        assert move
        scope.word("move", "any")
        self.move = move
        self.degree = cast(Degree | None, scope.sense("degree") or None)
        self.manner = scope.sense("steady") or ("steady" if scope.word("stay") else "")
        self.points = self.grid.line(Side.POINTS, series).members
        self.facts = self.points if scope.peek("future") else self.grid.actual(series) or self.points
        self.sequel = bool(scope.peek("then") or scope.word("follow")) or scope.clause.link == "before"
        if len(self.points) < 2:
            raise UnreadError("no_rivals")
        scope.word("onward")

    def claim(self) -> Claim:
        scope, ends = self.scope, self.ends
        start, end = self._fixed(ends.start), self._fixed(ends.end)
        top = next(
            (
                w
                for w in scope.terms
                if isinstance(w, Word) and w.role == "top" and w not in (ends.start.top, ends.end.top)
            ),
            None,
        )
        if top:
            return self._greatest(scope.take(top), start, end)
        if ends.at and not (
            isinstance(ends.at, Names)
            and len(ends.at.mentions) == 1
            and (start is not None or ends.start.quantity)
        ):
            return self._in_steps(start, end)
        if ends.at and end is None:
            end = scope.selection(ends.at).members[0]
        if start is None and end is None and (whenever := self._at_some_step()):
            return whenever
        stated = start is not None and end is not None and not ends.within
        start, end = self._open_ends(start, end)
        return self._between(start, end, stated=stated)

    # Finding the ends

    def _fixed(self, anchor: Anchor) -> int | None:
        if anchor.member is not None:
            self.scope.points.add(anchor.member)
            return anchor.member
        if anchor.edge:
            return self.facts[0 if anchor.edge == "first" else -1]
        if anchor.top:
            return ranking(
                Line(Side.POINTS, self.series, self.facts), self.grid, high=anchor.top.sense == "high"
            )[0]
        return None

    def _cursor(self) -> int | None:
        """The time that the text has reached."""
        points = self.scope.before.subjects[Side.POINTS]
        return points[-1] if points else None

    def _previous(self, point: int) -> int:
        """A step is from the label before, even if that has no value: a gap is not stepped over."""
        earlier = [p for p in self.grid.items(Side.POINTS) if p < point]
        if not earlier:
            raise UnreadError("no_before")
        return earlier[-1]

    def _holding(self, anchor: Anchor, candidates: list[int]) -> int | None:
        quantity = anchor.quantity
        for point in candidates if quantity else ():
            spot = Spot(self.series, point)
            if quantity and verify(Value(spot, self.scope.amount(quantity, spot)), self.grid).holds:
                return point
        return None

    def _open_ends(self, start: int | None, end: int | None) -> tuple[int, int]:
        """Fill in the ends that the clause leaves to the reader."""
        scope, before, ends = self.scope, self.scope.before, self.ends
        cursor, fresh = self._cursor(), Side.POINTS in before.fresh
        own = (
            self.grid.lone or not scope.labels(Side.SERIES) or before.subjects[Side.SERIES] == (self.series,)
        )
        period = scope.peek("period")
        if start is None and end is None:
            if step := scope.word("next"):
                if cursor is None or cursor + 1 not in self.points:
                    raise UnreadError("no_antecedent", step)
                return cursor, cursor + 1
            shared = fresh and not self.sequel and not period
            if (
                before.stretch
                and (shared or (period and period.determiner == "this"))
                and cursor == before.stretch[1]
            ):
                return before.stretch
            grain = scope.peek("grain")
            if cursor is not None and (
                shared or (grain and grain.determiner == "this") or scope.peek("previous")
            ):
                end = cursor
                ends = replace(ends, end=replace(ends.end, loose=True))
            elif scope.word("edge", "first") and not ends.start.quantity:
                scope.unsure = True
                return self.facts[0], self.facts[1 if len(self.facts) > 1 else 0]
        if start is None:
            start = self._open_start(ends, end, cursor if own and (self.sequel or fresh) else None)
        if end is None:
            leans = fresh or scope.peek("pronoun", "this")
            end = (
                cursor
                if cursor is not None and cursor > start and leans and own and not self.sequel
                else self._open_end(start)
            )
        return start, end

    def _open_start(self, ends: Anchors, end: int | None, cursor: int | None) -> int:
        scope = self.scope
        first = self.facts[0]
        if scope.peek("future", "forecast") and self.grid.actual(self.series) and not ends.start.quantity:
            first = self.grid.actual(self.series)[-1]
            first = first if first < (self.points[-1] if end is None else end) else self.facts[0]
        if cursor is not None and end is not None and cursor >= end:
            cursor = None
        if self.sequel and cursor is None and end is None:
            raise UnreadError("unclear")
        is_step = (
            end is not None
            and ends.end.loose
            and not (self.manner or scope.peek("trend") or scope.peek("period"))
        )
        if end is not None and scope.word("previous"):
            return self._previous(end)
        likely = [
            p
            for p in (cursor, self._previous(end) if is_step and end is not None else None, first)
            if p is not None
        ]
        if not ends.start.quantity:
            return likely[0]
        held = self._holding(ends.start, likely)
        if (
            held is None
            and self._holding(ends.start, [p for p in self.points[:-1] if end is None or p < end]) is not None
        ):
            scope.unsure = True  # some value fits, but nothing says that the move began there
        return held if held is not None else likely[-1]

    def _open_end(self, start: int) -> int:
        scope, following = self.scope, self.scope.clause.following
        later = [point for point in self.facts if point > start] or [
            point for point in self.points if point > start
        ]
        if not later:
            raise UnreadError("no_after")
        continues = following is not None and not following.labels(Side.SERIES)
        turns = (
            following
            and continues
            and (following.link == "before" or following.words("then"))
            and following.words("move")
        )
        if self.ends.end.quantity:
            held = self._holding(self.ends.end, later[-1:] + later)
            if held is not None and (self.sequel or turns):
                return held
            scope.unsure = scope.unsure or held not in (None, later[-1])
        elif following and continues and following.words("reach", "top") and following.link == "comma":
            times = [term for term in following.labels(Side.POINTS) if isinstance(term, Names)]
            if times and times[0].members[-1] > start:  # "rose, peaking in 2018"
                return times[0].members[-1]
        elif turns:
            scope.unsure = True
            return ranking(
                Line(Side.POINTS, self.series, tuple(later)), self.grid, high=self.move.sense == "up"
            )[0]
        return later[-1]

    # Making the claim

    def _change(self, start: int, end: int) -> Claim:
        by = self.ends.by and self.scope.amount(self.ends.by, Spot(self.series, end))
        if by and by.value < 0 and self.move.sense != "up":  # "a change of -5%"
            return Change(
                self.series, start, end, "down", replace(by, value=-by.value, span=None), self.degree
            )
        ways = ("up", "down") if self.move.sense == "any" else (cast(Direction, self.move.sense),)
        return some([Change(self.series, start, end, way, by, self.degree) for way in ways])  # type: ignore[arg-type]

    def _values(self, start: int, end: int) -> list[Claim]:
        claims: list[Claim] = []
        for anchor, point in ((self.ends.start, start), (self.ends.end, end)):
            spot = self.scope.spot(self.series, point)
            if anchor.quantity:
                amount = self.scope.amount(anchor.quantity, spot)
                claims.append(Value(spot, amount))
                if (
                    anchor is self.ends.end and anchor.quantity.level
                ):  # to fall below 20 it was not below before
                    claims.append(none([Value(Spot(self.series, start), amount)]))
            if anchor.top:
                whole = Line(Side.POINTS, self.series, self.facts)
                near = tuple(p for p in self.points if abs(p - point) <= 1)
                extreme, local = (
                    Extreme(line, (point,), anchor.top.sense == "high")
                    for line in (whole, replace(whole, members=near))
                )
                is_local = self.scope.word("local")
                claims.append(
                    local
                    if is_local
                    else Readings((extreme, local))
                    if anchor.top.determiner == "a"
                    else extreme
                )
        return claims

    def _between(self, start: int, end: int, *, stated: bool) -> Claim:
        scope, ends = self.scope, self.ends
        if start == end:
            raise UnreadError("unclear")
        values = self._values(start, end)
        if start > end:  # "rose from 26% in 2019 to 10% in 2012" has its times the wrong way round
            start, end, scope.unsure = end, start, True
        self._reached(start, end)
        line = Line(Side.POINTS, self.series, tuple(point for point in self.points if start <= point <= end))
        if ends.by and scope.peek("periodic") and len(line.members) > 2:
            raise UnreadError("unread", ends.by)  # "an annual rise of 5%"
        if self.move.sense == "any":
            return every(
                values if values and not (ends.by or self.degree) else [self._change(start, end), *values]
            )
        direction = cast(Direction, self.move.sense)
        by_ends = stated or ends.by or values or len(line.members) < 3
        claims: list[Claim] = [self._change(start, end)] if by_ends or self.degree else []
        if self.manner == "strict" or (scope.peek("periodic") and not ends.by and not scope.peek("trend")):
            claims += [Change(self.series, a, b, direction) for a, b in pairwise(line.members)]
        elif len(line.members) > 2 and (self.manner or scope.peek("trend") or not by_ends):
            claims.insert(0, Trend(line, direction, steady=bool(self.manner)))
        return every([*claims, *values])

    def _reached(self, start: int, end: int) -> None:
        self.scope.focus(Side.POINTS, (end,))
        self.scope.after = replace(self.scope.after, stretch=(start, end))

    def _steps(self, start: int | None, end: int | None) -> list[int]:
        """The points that end a step."""
        first, last = self.facts[0] if start is None else start, self.facts[-1] if end is None else end
        return [point for point in self.grid.items(Side.POINTS) if first < point <= last]

    def _in_steps(self, start: int | None, end: int | None) -> Claim:
        """ "Fell in 2015 and 2018", "rose every year"."""
        scope, at = self.scope, self.ends.at
        assert at
        scope.word("previous")
        steps = self._steps(start, end)
        if isinstance(at, Names):

            def step(point: int) -> Claim:
                self._reached(self._previous(point), point)
                values = self._values(self._previous(point), point) if point in at.members else []
                return every([self._change(self._previous(point), point), *values])

            selection = scope.selection(at, steps)
            claim = selection.claim(step)
            self._reached(self._previous(at.members[-1]), at.members[-1])
            return claim
        claim = scope.selection(at, steps).claim(lambda point: self._change(self._previous(point), point))
        return every([claim, *self._values(self._previous(steps[0]), steps[-1])])

    def _at_some_step(self) -> Claim | None:
        """ "Never fell", "with some dips", "fell below 20%": true if any one step is such."""
        scope, ends = self.scope, self.ends
        crosses = ends.end.quantity is not None and ends.end.quantity.level and not self.sequel
        aside = (
            scope.clause.link == "with"
            and self.move.determiner != "the"
            and not (ends.by or ends.end.quantity or scope.peek("trend"))
        )
        quantifier = scope.word("quantifier", "some", "several")
        if not (crosses or aside or quantifier or scope.peek("not", "never", "no")):
            return None
        stretch = scope.before.stretch if Side.POINTS in scope.before.fresh else None
        steps = self._steps(*(stretch or (None, None)))
        claims = [
            every([self._change(self._previous(p), p), *self._values(self._previous(p), p)]) for p in steps
        ]
        if scope.negated and steps:
            claims.append(self._change(self._previous(steps[0]), steps[-1]))
        return Selection(tuple(range(len(claims))), quantifier.sense if quantifier else "some").claim(
            claims.__getitem__
        )

    def _greatest(self, top: Word, start: int | None, end: int | None) -> Claim:
        """ "Its largest rise came in 2019", "Solar grew the most"."""
        scope, ends, series = self.scope, self.ends, self.series
        if top.sense != "high" or self.move.sense == "any" or (ends.at and not isinstance(ends.at, Names)):
            raise UnreadError("unread", top)
        direction = cast(Direction, self.move.sense)
        if ends.at:
            members = scope.selection(ends.at).members
            if len(members) > 1:
                raise UnreadError("unread", ends.at)
            end = members[0]
        is_step = end is not None and start in (None, self._previous(end))
        among_series = not self.grid.lone and (contested(scope) is Side.SERIES or not (is_step or ends.by))
        if among_series:
            start, end = (
                (self._previous(end), end) if is_step and end is not None else self._open_ends(start, end)
            )
            pairs = [
                (Spot(other, start), Spot(other, end))
                for other in self.grid.items(Side.SERIES)
                if other != series
            ]
        else:
            steps = self._steps(*((None, None) if is_step else (start, end)))
            pairs = [(Spot(series, self._previous(point)), Spot(series, point)) for point in steps]
        pairs = [pair for pair in pairs if self.grid.value(pair[0]) and self.grid.value(pair[1])]
        if not among_series:
            if not is_step or end is None:
                if not ends.by or not pairs:
                    raise UnreadError("unclear")
                pick = max if direction == "up" else min
                end = pick(pairs, key=lambda pair: self.grid[pair[1]].amount - self.grid[pair[0]].amount)[
                    1
                ].point
            start = self._previous(end)
            pairs = [pair for pair in pairs if pair[1].point != end]
        if not pairs or start is None or end is None:
            raise UnreadError("no_rivals")
        self._reached(start, end)
        by = ends.by and scope.amount(ends.by, Spot(series, end))
        return every(
            [Change(series, start, end, direction, by, self.degree, tuple(pairs)), *self._values(start, end)]
        )
