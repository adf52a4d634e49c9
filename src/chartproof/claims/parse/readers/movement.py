"""Clauses about rising and falling."""

from dataclasses import replace
from itertools import pairwise
from typing import cast

from chartproof.claims.grid import Side, Spot
from chartproof.claims.kinds import (
    Basis,
    Change,
    Claim,
    Degree,
    Direction,
    Readings,
    Trend,
    Value,
    every,
    none,
    some,
)
from chartproof.claims.parse.readers.anchors import Anchors, anchors
from chartproof.claims.parse.readers.course import Course
from chartproof.claims.parse.readers.ranking import contested, extreme
from chartproof.claims.parse.scope import Scope
from chartproof.claims.parse.selection import Selection
from chartproof.claims.parse.terms import Group, Names, Quantity, UnreadError, Word
from chartproof.claims.verify.outcome import times

Step = tuple[Spot, Spot]

MOST_STEPS = 20_000  # in all the runs that a clause may mean


def movement(scope: Scope) -> Claim:
    if not scope.grid.timed:
        raise UnreadError("no_time")
    ends = anchors(scope)
    if scope.clause.is_listed and ends.by and not (ends.by.preposition or ends.by.plus):
        scope.unsure = True  # under "Sales fell in:", the "540" of "2020: 540" may be the value
    return scope.each(Side.SERIES, lambda series: _Move(scope, series, ends).claim())


class _Move:
    def __init__(self, scope: Scope, series: int, ends: Anchors) -> None:
        self.scope, self.series, self.ends = scope, series, ends
        self.course = Course(scope, series, ends)
        move = scope.word("move", "up", "down") or scope.word("move")
        assert move
        self.move = move
        self.ways = cast(list[Direction], ["up", "down"] if move.sense == "any" else [move.sense])
        self.degree = cast(Degree | None, scope.sense("degree") or None)
        self.manner = scope.sense("steady") or ("steady" if scope.word("stay") else "")
        scope.word("move", "any")
        scope.word("onward")

    def claim(self) -> Claim:
        scope, ends, at = self.scope, self.ends, self.ends.at
        self._check_tops()
        start, end = self.course.stated(ends.start), self.course.stated(ends.end)
        if (rival := self._rival()) is not None:
            return self._outpaced(rival, start, end)
        for top in scope.clause.words("top"):
            if top not in (ends.start.top, ends.end.top):
                return self._greatest(scope.take(top), start, end)
        if run := scope.word("run"):
            return self._run(run, start, end)
        if ends.by and scope.peek("aggregate", "mean") and isinstance(at, Group):
            return self._on_average(at, ends.by, start, end)
        # "Since 2012 it rose in 2019" is no step, and nor need "in 2019 it rose from 10%" be.
        ends_there = (
            isinstance(at, Names) and len(at.members) == 1 and (start is not None or ends.start.quantity)
        )
        if at and not ends_there:
            return self._in_steps(at, start, end)
        if at and end is None:
            end = scope.selection(at).members[0]
        if start is None and end is None and (whenever := self._at_some_step()):
            return whenever
        stated = start is not None and end is not None and not ends.within
        first, last = self._completed(start, end)
        claim = self._between(first, last, stated=stated)
        is_bare = not (ends.by or ends.end.quantity or self.manner or self.degree)
        is_any = self.move.determiner == "a" or scope.clause.overtone("number", "ever")
        is_open = is_any or (start is not None and end is None)
        if scope.clause.denial and is_bare and is_open and not scope.peek("trend"):
            # "Has not fallen since 2019" may deny the whole move, or each step.
            steps = [self._change(self.course.previous(p), p) for p in self.course.steps(first, last)]
            return Readings((claim, some(steps)))
        return claim

    def _check_tops(self) -> None:
        """ "Rose to its peak" is about values. "Rose to the top" and "lost the lead" are about ranks."""
        scope, is_own = self.scope, self.scope.grid.lone or self.scope.peek("versus", "itself")
        ranks = [top for top in (self.ends.start.top, self.ends.end.top) if top and top.determiner == "the"]
        if rivalry := scope.peek("versus", "others") or (ranks and not is_own and ranks[0]):
            raise UnreadError("unread", rivalry)

    def _completed(self, start: int | None, end: int | None) -> tuple[int, int]:
        is_gradual = bool(self.manner or self.scope.peek("trend") or self.scope.peek("period"))
        return self.course.completed(start, end, is_gradual=is_gradual)

    def _reached(self, start: int, end: int) -> None:
        self.scope.focus(Side.POINTS, (end,))
        self.scope.points.add(end)
        self.scope.after = replace(self.scope.after, stretch=(start, end))

    def _change(self, start: int, end: int, rivals: tuple[Step, ...] = ()) -> Claim:
        sizes = [self.ends.by, *filter(None, [self.ends.percentage])]
        return every([self._sized(start, end, size, rivals) for size in sizes])

    def _sized(self, start: int, end: int, size: Quantity | None, rivals: tuple[Step, ...]) -> Claim:
        by, ways = self.scope.amount(size, Spot(self.series, end)) if size else None, self.ways
        if size and size.amount.kind == "times" and size.start > self.move.start:
            self.scope.unsure = True  # "fell twice" may count the falls
        if by and by.value < 0 and "down" in ways:  # "a change of -5%"
            by, ways = replace(by, value=-by.value, span=None), ["down"]
        elif size and size.plus:
            if "up" not in ways:
                raise UnreadError("unread", size)
            ways = ["up"]
        basis = self._basis() if rivals else None
        return some([Change(self.series, start, end, way, by, self.degree, rivals, basis) for way in ways])

    def _basis(self) -> Basis | None:
        """ "The largest percentage rise" is in proportion, unless the values are percentages themselves."""
        scope, share = self.scope, self.scope.peek("share")
        is_counted = all(unit.kind != "percent" for unit in scope.grid.units)
        if share and is_counted and scope.clause.overtone("vague", "percentage"):
            return "relative" if share.end + 1 == self.move.start and scope.take(share) else None
        return cast(Basis | None, scope.sense("basis") or None)

    def _values(self, start: int, end: int) -> list[Claim]:
        """What the clause says of the two ends themselves."""
        claims: list[Claim] = []
        for anchor, point in ((self.ends.start, start), (self.ends.end, end)):
            spot = self.course.spot(point)
            if anchor.quantity:
                amount = self.scope.amount(anchor.quantity, spot)
                claims.append(Value(spot, amount))
                if anchor is self.ends.end and anchor.quantity.level:
                    is_first = self.scope.word("first_time")  # either way, it was not "below" before
                    before = [p for p in self.course.points if p < end] if is_first else [start]
                    claims.append(none([Value(Spot(self.series, p), amount) for p in before or [start]]))
            if anchor.top:
                claims.append(extreme(self.scope, self.course.line(self.course.facts), (point,), anchor.top))
        return claims

    def _step(self, point: int) -> Claim:
        start = self.course.previous(point)
        if self.ends.by and not (self.scope.grid.adjoin(start, point) or self.scope.peek("previous")):
            raise UnreadError("no_between")  # "by 4 million in 2020" is not by that since 2010
        return every([self._change(start, point), *self._values(start, point), *self._precedents(start)])

    def _precedents(self, start: int) -> list[Claim]:
        """What "continued", "rebounded" and "the third year in a row" say of the time before a move."""
        history, way = self.scope.clause.overtone("history"), self.ways[0]
        earlier = [point for point in self.course.points if point < start]
        if streak := self.scope.word("streak"):
            run = [*earlier, start][-streak.size - 1 :]
            if not streak.size or len(run) < streak.size:
                raise UnreadError("no_before" if streak.size else "unread", streak)
            steps: list[Claim] = [Change(self.series, a, b, way) for a, b in pairwise(run)]
            return steps if len(run) == streak.size else [*steps[1:], none(steps[:1])]
        if not history or history.sense in ("before", "become", "new"):
            return []
        if history.sense == "turn":  # "began to fall in 2014" may name the last year of the rise
            self.scope.unsure = True
            before = [none([Change(self.series, point, start, way)]) for point in earlier[-1:]]
            return [Change(self.series, start, start + 1, way), *before]
        if not earlier:
            if history.sense == "again":
                raise UnreadError("no_before")
            return []
        if history.sense == "recover":
            return [some([Change(self.series, point, start, "down") for point in earlier])]
        origins = {earlier[0], earlier[-1]} if history.sense != "again" else ()
        return (
            [some([Change(self.series, point, start, way) for point in sorted(origins)])] if origins else []
        )

    def _between(self, start: int, end: int, *, stated: bool) -> Claim:
        scope, by = self.scope, self.ends.by
        values = self._values(start, end)
        amounts = [claim.amount for claim in values if isinstance(claim, Value)]
        if start == end or (len(amounts) == 2 and amounts[0] == amounts[1]):
            raise UnreadError("unclear")
        if start > end:  # "rose from 26% in 2019 to 10% in 2012" has its times the wrong way round
            raise UnreadError("backwards")
        self._reached(start, end)
        line = self.course.line([point for point in self.course.points if start <= point <= end])
        is_long, periodic = len(line.members) > 2, scope.peek("periodic")
        if not is_long and scope.peek("steady") and not scope.grid.adjoin(start, end):
            raise UnreadError("no_between")
        one_step = next((word for word in scope.clause.words("grain") if word.determiner == "a"), None)
        one_step = one_step if one_step and one_step.sense != "decade" else None
        one_step = one_step or scope.clause.overtone("setting", "step") or (periodic if by else None)
        if one_step and is_long:  # "doubled in a year", "a sudden rise", "an annual rise of 5%"
            raise UnreadError("unread", one_step)
        if self.move.sense == "any":  # "went from 10 to 26"
            return every(
                values if values and not (by or self.degree) else [self._change(start, end), *values]
            )
        by_ends = stated or by or values or not is_long
        claims = [self._change(start, end)] if by_ends or self.degree else []
        if self.manner == "strict" or (periodic and is_long and not scope.peek("trend")):
            points = [start, *self.course.steps(start, end)]
            claims += [Change(self.series, a, b, self.ways[0]) for a, b in pairwise(points)]
        elif is_long and (self.manner or (scope.peek("trend") and not (by or values)) or not by_ends):
            claims.insert(0, Trend(line, self.ways[0], steady=bool(self.manner)))
        return every([*claims, *values, *self._precedents(start), *self._going_on(line.members)])

    def _going_on(self, points: tuple[int, ...]) -> list[Claim]:
        """ "Has been rising since 2020" is in doubt if the last step is plainly a fall."""
        scope, grid = self.scope, self.scope.grid
        is_said = scope.clause.overtone("ongoing") and not (self.move.determiner or scope.peek("trend"))
        if not is_said or len(points) < 3:
            return []
        old, new = (Spot(self.series, point) for point in points[-2:])
        back = (grid[old].amount - grid[new].amount) * (1 if self.ways[0] == "up" else -1)
        last = Change(self.series, old.point, new.point, self.ways[0])
        return [Readings((last,), complete=False)] if back > grid.slack(old, new) else []

    def _in_steps(self, at: Names | Group, start: int | None, end: int | None) -> Claim:
        """ "Fell in 2015 and 2018", "rose every year"."""
        scope, previous, steps = self.scope, self.course.previous, self.course.steps(start, end)
        scope.word("previous")
        has_manner = self.manner and (scope.peek("steady") or not scope.clause.overtone("ongoing"))
        if isinstance(at, Names) and (has_manner or end is not None):  # "fell to its 2008 level in 2015"
            raise UnreadError("unclear")
        selection = scope.selection(at, steps)
        if isinstance(at, Names):
            self._reached(previous(at.members[-1]), at.members[-1])
            scope.focus(Side.POINTS, at.members)
            return selection.claim(
                lambda p: self._step(p) if p in at.members else self._change(previous(p), p)
            )
        if not all(scope.grid.adjoin(point - 1, point) for point in steps):
            raise UnreadError("no_between")
        claim = selection.claim(lambda point: self._change(previous(point), point))
        return every([claim, *self._values(previous(steps[0]), steps[-1])])

    def _run(self, run: Word, start: int | None, end: int | None) -> Claim:
        """ "Rose for five years in a row". It may count the years, or the steps between them."""
        scope, points = self.scope, self.course.facts
        if self.ends.by or len(self.ways) > 1 or scope.negated or not scope.grid.is_continuous:
            raise UnreadError("unread", run)
        if start is not None and end is not None and start < end and run.size - (end - start) in (0, 1):
            spans = [(start, end)]
            self._reached(start, end)
        elif start is None and end is None:
            spans = [(point, point + run.size) for point in points if point + run.size <= points[-1]]
            scope.unsure = True
        else:
            spans = []
        if not spans or len(spans) * run.size > MOST_STEPS:
            raise UnreadError("unread", run)

        def steps(first: int, last: int) -> list[Claim]:
            return [self._change(point, point + 1) for point in range(first, last)]

        return some([every([*steps(*span), *self._values(*span)]) for span in spans])

    def _on_average(self, at: Group, by: Quantity, start: int | None, end: int | None) -> Claim:
        """ "Rose by an average of 5 a year" sizes the whole move. Percentages do not add up so."""
        scope, amount = self.scope, by.amount
        start, end = self.course.completed(start, end, is_gradual=True)
        is_each = at.quantifier == "every" and not (at.count or at.others) and scope.grid.is_continuous
        if not is_each or start >= end or amount.kind in ("percent", "times") or len(by.amounts) > 1:
            raise UnreadError("unread", by)
        scope.take(at)
        scope.word("aggregate")
        self._reached(start, end)
        whole = replace(by, amounts=[replace(times(amount, end - start), span=None)])
        return every([self._sized(start, end, whole, ()), *self._values(start, end)])

    def _at_some_step(self) -> Claim | None:
        """ "Never fell", "with some dips", "fell below 20%": true if any one step is such."""
        scope, end = self.scope, self.ends.end.quantity
        crosses = end is not None and end.level and not self.course.is_sequel
        is_noun = self.move.determiner == "a" or (self.degree and not scope.labels(Side.SERIES))
        is_aside = (
            scope.clause.link == "with" and is_noun and not (self.ends.by or end or scope.peek("trend"))
        )
        quantifier = scope.word("quantifier", "some", "several")
        if not (crosses or is_aside or quantifier or scope.peek("not", "never", "no")):
            return None
        stretch = scope.before.stretch if Side.POINTS in scope.before.fresh else None
        steps = self.course.steps(*stretch or ())
        claim = Selection(tuple(steps), quantifier.sense if quantifier else "some").claim(self._step)
        # Small steps may add up to the "sharp rise" that is denied.
        return (
            some([claim, self._change(self.course.previous(steps[0]), steps[-1])]) if scope.negated else claim
        )

    def _rival(self) -> int | None:
        """The other series of "exports grew more than imports"."""
        scope, than = self.scope, self.scope.peek("than")
        after = [
            t for t in scope.labels(Side.SERIES) if than and t.start > than.start and isinstance(t, Names)
        ]
        if (
            len(after) != 1
            or len(after[0].members) > 1
            or len(self.ways) > 1
            or not scope.word("compare", "up")
        ):
            return None
        return scope.take(after[0]).members[0]

    def _outpaced(self, rival: int, start: int | None, end: int | None) -> Claim:
        at = self.ends.at
        if isinstance(at, Names) and len(at.members) == 1:
            end = self.scope.selection(at).members[0]
        start, end = self._completed(start, end)
        self._reached(start, end)
        return self._change(start, end, ((Spot(rival, start), Spot(rival, end)),))

    def _greatest(self, top: Word, start: int | None, end: int | None) -> Claim:
        """ "Its largest rise came in 2019", "Solar grew the most"."""
        scope, grid, at, previous = self.scope, self.scope.grid, self.ends.at, self.course.previous
        if (
            (top.sense != "high" and scope.peek("versus"))
            or len(self.ways) > 1
            or (at and not (isinstance(at, Names) and len(at.members) == 1))
        ):
            raise UnreadError("unread", top)
        end = scope.selection(at).members[0] if at else end
        if end is not None and start is None and (at or self.ends.end.loose):
            start = previous(end)
        is_step = end is not None and start == previous(end)
        if not grid.lone and (contested(scope) is Side.SERIES or not (is_step or self.ends.by)):
            start, end = self._completed(start, end)
            steps = [(Spot(other, start), Spot(other, end)) for other in grid.items(Side.SERIES)]
        else:
            points = self.course.steps() if is_step else self.course.steps(start, end)
            steps = [(Spot(self.series, previous(point)), Spot(self.series, point)) for point in points]
            steps = [step for step in steps if all(map(grid.value, step))]
            if start is None or end is None or not is_step:
                start, end = self._longest(steps if top.sense == "high" else [])
        own = Spot(self.series, start), Spot(self.series, end)
        rivals = tuple(step for step in steps if step != own and all(map(grid.value, step)))
        if not rivals:
            raise UnreadError("no_rivals")
        self._reached(start, end)
        self.degree = None  # "the biggest jump" is large enough
        if top.sense == "high":
            claim = every([self._change(start, end, rivals), *self._values(start, end)])
            size = self.ends.end.quantity
            if size and size.preposition == "at" and not (self.ends.by or self.ends.start.quantity):
                return some([self._sized(start, end, size, rivals), claim])  # "the largest rise, at 140"
            return claim
        outdone = [self._outdone(own, rival) for rival in rivals]
        return every([self._change(start, end), *outdone, *self._values(start, end)])

    def _outdone(self, own: Step, rival: Step) -> Claim:
        """The smallest rise is less than each other one. Of one series, the falls do not compete."""
        move = Change(rival[0].series, rival[0].point, rival[1].point, self.ways[0])
        further = replace(move, rivals=(own,), basis=self._basis())
        if move.series == self.series:
            return some([further, none([move])])
        self.scope.unsure = True
        return further

    def _longest(self, steps: list[Step]) -> tuple[int, int]:
        """The step that "the largest rise was 5 points" is about."""
        if not self.ends.by or not steps:
            raise UnreadError("unclear")
        grid, sign = self.scope.grid, 1 if self.ways[0] == "up" else -1
        start, end = max(steps, key=lambda step: sign * (grid[step[1]].amount - grid[step[0]].amount))
        return start.point, end.point
