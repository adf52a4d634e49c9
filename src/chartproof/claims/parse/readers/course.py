"""When a move begins and ends, where its clause leaves that to the reader."""

from bisect import bisect_left
from collections.abc import Sequence

from chartproof.claims.grid import Line, Side, Spot
from chartproof.claims.kinds import Value
from chartproof.claims.parse.readers.anchors import Anchor, Anchors
from chartproof.claims.parse.scope import Scope
from chartproof.claims.parse.terms import Names, UnreadError
from chartproof.claims.verify import verify
from chartproof.claims.verify.order import ranking


class Course:
    """The points of one series, seen from one clause."""

    def __init__(self, scope: Scope, series: int, ends: Anchors) -> None:
        self._scope, self._grid, self._series, self._ends = scope, scope.grid, series, ends
        self.points = scope.grid.line(Side.POINTS, series).members
        self.facts = self.points if scope.peek("future") else scope.grid.actual(series) or self.points
        if len(self.points) < 2:
            raise UnreadError("no_rivals")
        self.is_sequel = bool(scope.word("follow") or scope.peek("then")) or scope.clause.link == "before"
        before = scope.before
        self._cursor = next(
            reversed(before.subjects[Side.POINTS]), None
        )  # the time that the text has reached
        self._is_fresh = Side.POINTS in before.fresh
        self._restates = bool(ends.by and scope.peek("pronoun", "this"))  # "This was a drop of 31%."
        self._same_subject = not scope.labels(Side.SERIES) or before.subjects[Side.SERIES] == (series,)

    def line(self, points: Sequence[int]) -> Line:
        return Line(Side.POINTS, self._series, tuple(points))

    def previous(self, point: int) -> int:
        """A step is from the label before, even if that has no value: a gap is not stepped over."""
        if step := self._scope.peek("previous"):
            return self._scope.stepped(point, step)
        items = self._grid.items(Side.POINTS)
        if not (at := bisect_left(items, point)):
            raise UnreadError("no_before")
        return items[at - 1]

    def steps(self, start: int | None = None, end: int | None = None) -> list[int]:
        """The points that end a step."""
        first, last = self.facts[0] if start is None else start, self.facts[-1] if end is None else end
        return [point for point in self._grid.items(Side.POINTS) if first < point <= last]

    def stated(self, anchor: Anchor) -> int | None:
        """The point that an end names: by its time, as "the start", or as "its peak"."""
        if anchor.member is not None:
            self._scope.points.add(anchor.member)
            return anchor.member
        if anchor.edge:
            return self.facts[0 if anchor.edge == "first" else -1]
        return self._extreme(self.facts, high=anchor.top.sense == "high") if anchor.top else None

    def _extreme(self, points: Sequence[int], *, high: bool) -> int:
        return ranking(self.line(points), self._grid, high=high)[0]

    def _holding(self, anchor: Anchor, candidates: Sequence[int]) -> int | None:
        """The first of some points that has the value which an end gives."""
        for spot in self.line(candidates).spots:
            value = anchor.quantity and Value(spot, self._scope.amount(anchor.quantity, spot))
            if value and verify(value, self._grid).holds:
                return spot.point
        return None

    def completed(self, start: int | None, end: int | None, *, is_gradual: bool) -> tuple[int, int]:
        """Both ends. A move "in 2019" is one step, unless it is gradual."""
        scope, cursor = self._scope, self._cursor
        is_step = self._ends.end.loose or self._ends.at is not None
        if start is None and end is None:
            if borrowed := self._borrowed():
                return borrowed
            grain = scope.peek("grain")
            leans = (self._is_fresh and not self.is_sequel) or (grain and grain.determiner == "this")
            leans = leans or self._restates or scope.peek("previous")
            if cursor is not None and leans and not scope.peek("period"):
                end, is_step = cursor, True
        if start is None:
            start = self._start(end, is_step=is_step and not is_gradual)
        if end is None:  # "26% in 2019, up from 10% in 2012"
            leans = (self._is_fresh or scope.peek("pronoun", "this")) and self._same_subject
            end = cursor if cursor is not None and cursor > start and leans and not self.is_sequel else None
        return start, self._end(start) if end is None else end

    def _borrowed(self) -> tuple[int, int] | None:
        """The ends of a move with no time of its own: "the next year", "while coal fell", "at first"."""
        scope, cursor, stretch = self._scope, self._cursor, self._scope.before.stretch
        if step := scope.word("next"):
            if cursor is None:
                raise UnreadError("no_antecedent", step)
            return cursor, scope.stepped(cursor, step)
        period = scope.peek("period")
        goes_on = (self._is_fresh and not self.is_sequel) or self._restates
        shares = period.determiner == "this" if period else goes_on
        if stretch and shares and cursor in (None, stretch[1]):
            return stretch
        if len(self.facts) > 1 and not self._ends.start.quantity and scope.word("edge", "first"):
            scope.unsure = True
            return self.facts[0], self.facts[1]
        return None

    def _start(self, end: int | None, *, is_step: bool) -> int:
        scope, anchor, first = self._scope, self._ends.start, self.facts[0]
        if end is not None and scope.word("previous"):
            return self.previous(end)
        last = self.points[-1] if end is None else end
        if scope.peek("future", "forecast") and not anchor.quantity:  # a forecast starts at the last fact
            first = max((point for point in self._grid.actual(self._series) if point < last), default=first)
        goes_on = self._same_subject and (self.is_sequel or self._is_fresh)
        likely = [self._cursor] if goes_on and self._cursor is not None and self._cursor < last else []
        if self.is_sequel and not likely and end is None:
            raise UnreadError("unclear")
        likely += [self.previous(end), first] if is_step and end is not None else [first]
        if not anchor.quantity:
            return likely[0]
        held = self._holding(anchor, likely)
        if (
            held is None
            and self._holding(anchor, [point for point in self.points if point < last]) is not None
        ):
            scope.unsure = True  # some value fits, but nothing says that the move began there
        return first if held is None else held

    def _end(self, start: int) -> int:
        scope, following = self._scope, self._scope.clause.following
        later = [p for p in self.facts if p > start] or [p for p in self.points if p > start]
        if not later:
            raise UnreadError("no_after")
        following = following if following and not following.labels(Side.SERIES) else None
        turns = (
            following and following.words("move") and (following.link == "before" or following.words("then"))
        )
        if self._ends.end.quantity:
            held = self._holding(self._ends.end, later if turns else [later[-1], *later])
            if held is not None and (self.is_sequel or turns):
                return held
            scope.unsure = scope.unsure or held not in (None, later[-1])
        elif turns:  # "rose, then fell"
            scope.unsure = True
            return self._extreme(later, high=scope.peek("move", "up") is not None)
        elif following and following.words("reach", "top") and following.link == "comma":
            times = [term.members[-1] for term in following.labels(Side.POINTS) if isinstance(term, Names)]
            if times and times[0] > start:  # "rose, peaking in 2018"
                return times[0]
        return later[-1]

    def spot(self, point: int) -> Spot:
        return self._scope.spot(self._series, point)
