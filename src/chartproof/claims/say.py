"""Say claims in English. The wording is in say.toml, and `parse` reads all of it back."""

from collections.abc import Sequence
from typing import assert_never

from chartproof.claims import kinds
from chartproof.claims.grid import Line, Side, Spot
from chartproof.claims.kinds import Change, Claim, Comparison, Count, Extreme, Rank, Trend, Value
from chartproof.claims.nouns import kind_of, measure_of
from chartproof.claims.resources import words
from chartproof.claims.topics import topic_clause
from chartproof.claims.wording import Wording, capitalized, listed, ordinal, spelled

MOST_NAMED = 3  # in a tie; of more, only their value is said


def _fill(key: str, *parts: str, **slots: object) -> str:
    """The template at "table.key", or at "key" among the clauses."""
    table, _, name = key.rpartition(".")
    return str(words("say")[table or "clauses"][name]).format(*parts, **slots)


def _end(high: bool) -> str:
    return _fill("ends.high" if high else "ends.low")


class Speaker:
    def __init__(self, wording: Wording) -> None:
        self._say, self._grid = wording, wording.grid
        self._measure = measure_of(wording.grid)

    def sentence(self, claims: Sequence[Claim]) -> str:
        return f"{capitalized(self.clauses(claims))}."

    def clauses(self, claims: Sequence[Claim]) -> str:
        """Claims joined so that each leans on the one before, and says nothing twice."""
        changing = {claim.series for claim in claims if isinstance(claim, Change)}
        steady = [c for c in claims if isinstance(c, Trend) and c.steady and c.line.at in changing]
        text, previous = "", None
        for claim in (claim for claim in claims if claim not in steady):
            is_steady = isinstance(claim, Change) and any(trend.line.at == claim.series for trend in steady)
            join, clause = self._after(previous, claim, steady=is_steady)
            text, previous = _fill(f"joins.{join}", text, clause) if text else clause, claim
        return text

    def _after(self, previous: Claim | None, claim: Claim, *, steady: bool) -> tuple[str, str]:
        """How a claim is joined to the one before, and what is left to say of it."""
        say = self._say
        match previous, claim:
            case Extreme() | Rank(), Rank() if (claim.line, claim.high) == (previous.line, previous.high):
                return "more", _fill("followed", names=self._valued(claim.line, claim.members))
            case Extreme(), Extreme() if claim.line == previous.line and not self._is_over_time(claim.line):
                return "contrast", self._extreme(claim, again=True)
            case Extreme(), Extreme() if claim.line == previous.line and not self._grid.lone:
                return "more", self._turning_point(claim, "again")
            case Change(), Change() if not claim.rivals:
                dated = (claim.start, claim.end) != (previous.start, previous.end)
                join = "and" if claim.direction == previous.direction else "contrast"
                return join, self._change(claim, steady=steady, dated=dated)
            case _, Change():
                return "and", self._change(claim, steady=steady)
            case Value(), Value() if self._grid.timed and claim.amount and previous.spot[0] == claim.spot[0]:
                amount = say.amount(claim.amount, self._grid[claim.spot].unit)
                key = "value_same" if claim.amount == previous.amount else "value_again"
                return "pair", _fill(key, amount=amount, when=say.when(claim.spot.point))
            case Trend(), kinds.Range() if claim.line == previous.line:
                low, high = say.pair(claim.low, claim.high, self._grid[claim.line.spots[0]].unit)
                return "more", _fill("range_again", low=low, high=high)
            case _:
                return "and", self.clause(claim)

    def clause(self, claim: Claim) -> str:
        match claim:
            case kinds.Topic():
                return topic_clause(claim, self._say)
            case Value():
                return self._value(claim)
            case Extreme():
                return self._extreme(claim)
            case Rank():
                return self._rank(claim)
            case Comparison():
                return self._comparison(claim)
            case Change():
                return self._change(claim)
            case Trend():
                return self._trend(claim)
            case kinds.Crossing():
                return self._crossing(claim)
            case kinds.Aggregate():
                return self._aggregate(claim)
            case kinds.Share():
                return self._share(claim)
            case kinds.Range():
                return self._range(claim)
            case Count():
                return self._count(claim)
            case kinds.Readings():
                return self.clause(claim.claims[0])
            case _:
                assert_never(claim)

    # Pieces

    def subject(self, series: int, *, forecast: bool = False) -> str:
        name = self._say.name(Side.SERIES, series)
        if forecast:
            return _fill("forecast") if self._grid.lone else _fill("forecast_of", name=name)
        return self._measure.subject if self._grid.lone else name

    def _is_over_time(self, line: Line) -> bool:
        return self._grid.timed and line.side is Side.POINTS

    def _scope(self, line: Line) -> str:
        """Where a line lies: " for Solar", " in 2019"."""
        if len(self._grid.labels[line.side.other]) == 1:
            return ""
        if self._grid.timed and line.side is Side.SERIES:
            return _fill("scope_in_time", self._say.when(line.at))
        return _fill("scope", self._say.name(line.side.other, line.at))

    def _opened(self, line: Line, clause: str) -> str:
        """A clause about a line, after the words that say which, and whether it is a forecast."""
        if any(map(self._grid.is_forecast, line.spots)):
            scope = _fill("scope", self._say.name(line.side.other, line.at)) if self._scope(line) else ""
            return _fill("opening", _fill("in_forecast", scope), clause)
        return _fill("opening", scope.strip(), clause) if (scope := self._scope(line)) else clause

    def _valued(self, line: Line, members: Sequence[int]) -> str:
        say = self._say
        pairs = ((say.name(line.side, m), say.value(line.spot(m), brief=True)) for m in members)
        return listed([_fill("valued", name=name, value=value) for name, value in pairs])

    def _between(self, first: int, last: int) -> str:
        return _fill(
            "between", first=self._say.name(Side.POINTS, first), last=self._say.name(Side.POINTS, last)
        )

    # One for each kind

    def _value(self, claim: Value, *, name: str = "", when: str = "") -> str:
        say, grid, spot = self._say, self._grid, claim.spot
        if claim.amount is None:
            return _fill("gap", place=say.place(spot))
        amount = say.amount(claim.amount, grid[spot].unit)
        if not grid.timed:
            clause = _fill("value", name=name or say.name(Side.POINTS, spot.point), amount=amount)
            return self._opened(Line(Side.POINTS, spot.series, (spot.point,)), clause)
        forecast = grid.is_forecast(spot)
        subject, when = self.subject(spot.series, forecast=forecast), when or say.when(spot.point)
        return _fill(
            "value_forecast" if forecast else "value_in_time", subject=subject, amount=amount, when=when
        )

    def _extreme(self, claim: Extreme, *, again: bool = False) -> str:
        say, line, members = self._say, claim.line, claim.members
        if self._is_over_time(line):
            return self._turning_point(claim, "lone" if self._grid.lone else "named")
        name, key = say.names(line.side, members[:MOST_NAMED]), "again" if again else "one"
        if len({self._grid[line.spot(member)].amount for member in members}) > 1:
            name, key = self._valued(line, members), "close"
        elif len(members) > 1:
            key = "tied" if len(members) <= MOST_NAMED else "unnamed"
        value = say.value(line.spot(members[0]))
        clause = _fill(
            f"extremes.{key}", name=name, end=_end(claim.high), noun=self._measure.noun, value=value
        )
        return clause if again else self._opened(line, clause)

    def _turning_point(self, claim: Extreme, key: str) -> str:
        say, (first, *rest) = self._say, claim.members
        return _fill(
            f"{'peaks' if claim.high else 'lows'}.{key}",
            name=say.name(Side.SERIES, claim.line.at),
            value=say.value(claim.line.spot(first)),
            when=listed([say.when(first), *(say.name(Side.POINTS, point) for point in rest)]),
        )

    def _rank(self, claim: Rank) -> str:
        say, line = self._say, claim.line
        name = say.names(line.side, claim.members)
        if claim.within:
            key = "top" if claim.high else "bottom"
            return self._opened(line, _fill(key, name=name, size=spelled(claim.place)))
        value = listed([say.value(line.spot(member)) for member in claim.members])
        slots = {"place": ordinal(claim.place), "end": _end(claim.high), "value": value}
        if self._is_over_time(line):
            return _fill(
                "rank_in_time", subject=self.subject(line.at), when=say.when(claim.members[0]), **slots
            )
        return self._opened(line, _fill("rank", name=name, noun=self._measure.noun, **slots))

    def _comparison(self, claim: Comparison, *, where: str = "") -> str:
        say, spot, by = self._say, claim.left[0], claim.by
        side = Side.POINTS if spot.series == claim.right[0].series else Side.SERIES
        left, right = (say.names(side, [spot[side] for spot in spots]) for spots in (claim.left, claim.right))
        key = "ratio" if claim.relation == "apart" and by and by.kind == "times" else claim.relation
        size = f"{say.amount(by, self._grid[spot].unit)} " if by else ""
        clause = _fill(
            f"relations.{key}", noun=self._measure.singular, left=left, right=right, by=size
        ).strip()
        return (
            f"{clause} {where}"
            if where
            else self._opened(Line(side, spot[side.other], (spot[side],)), clause)
        )

    def _change(self, claim: Change, *, steady: bool = False, dated: bool = True) -> str:
        say, grid, way = self._say, self._grid, claim.direction
        start, end = Spot(claim.series, claim.start), Spot(claim.series, claim.end)
        forecast = grid.is_forecast(end)
        old, new = say.pair(say.stated(start), say.stated(end), grid[start].unit)
        if dated and not claim.rivals:  # a date stands between the two, so the first carries the unit
            old, new = say.value(start), say.value(end, brief=True)
        slots = {"subject": self.subject(claim.series, forecast=forecast), "old": old, "new": new}
        by, between = claim.by and say.amount(claim.by, grid[end].unit), self._between(claim.start, claim.end)
        if claim.rivals and claim.rivals[0][0].series != claim.series:
            return _fill("greatest_of", move=_fill(f"moves.{way}"), when=between, **slots)
        if claim.rivals and by:
            first, last = (grid.labels[Side.POINTS][point].period for point in (claim.start, claim.end))
            when = say.when(claim.end) if first and last and first.end == last.start else between
            scope = self._scope(Line(Side.POINTS, claim.series, ()))
            return _fill("greatest_step", move=_fill(f"moves.{way}"), scope=scope, by=by, when=when)
        verb = _fill(f"{'present_verbs' if forecast else 'verbs'}.{way}") + _fill("steadily") * steady
        times = {"first": say.when(claim.start), "last": say.when(claim.end)}
        text = _fill("changed" if dated else "changed_too", verb=verb, **slots, **times)
        return _fill("joins.more", text, _fill(f"sizes.{way}", by)) if by else text

    def _trend(self, claim: Trend) -> str:
        line = claim.line
        first, last = (self._say.name(line.side, member) for member in (line.members[0], line.members[-1]))
        return _fill(
            f"shapes.{claim.shape}",
            subject=self.subject(line.at) if line.side is Side.POINTS else "",
            steadily=_fill("steadily") * claim.steady,
            span=_fill("span", first=first, last=last),
            noun=self._measure.noun,
            scope=self._scope(line),
        )

    def _crossing(self, claim: kinds.Crossing) -> str:
        when = "" if claim.point is None else self._say.when(claim.point)
        other = self._say.name(Side.SERIES, claim.other)
        return _fill("crossing", subject=self.subject(claim.series), other=other, when=when).strip()

    def _aggregate(self, claim: kinds.Aggregate) -> str:
        amount = self._say.amount(claim.amount, self._grid[claim.line.spots[0]].unit)
        return _fill(f"operations.{claim.operation}", scope=self._scope(claim.line), amount=amount)

    def _share(self, claim: kinds.Share) -> str:
        part = claim.part
        amount = self._say.amount(claim.amount, self._grid[part.spots[0]].unit)
        return self._opened(
            part, _fill("share", name=self._say.names(part.side, part.members), amount=amount)
        )

    def _range(self, claim: kinds.Range) -> str:
        low, high = self._say.pair(claim.low, claim.high, self._grid[claim.line.spots[0]].unit)
        slots = {"noun": self._measure.noun, "scope": self._scope(claim.line), "low": low, "high": high}
        return _fill("axis" if claim.axis else "range", **slots)

    def _count(self, claim: Count) -> str:
        """Claims that differ in one label are said once, with a quantifier in its place."""
        first, last, size = claim.claims[0], claim.claims[-1], len(claim.claims)
        key = (
            {size: "every", 0: "none"}.get(claim.least, "count") if claim.least == claim.most else "at_least"
        )

        def group(side: Side) -> str:
            one, many = kind_of(self._grid, side)
            return _fill(f"groups.{key}", one=one, many=many, count=spelled(claim.least), size=spelled(size))

        def within(side: Side) -> str:
            is_time = self._grid.timed and side is Side.POINTS and key == "every"
            unnamed = kind_of(self._grid, side)[0] not in words("lexicon")["grain"]
            return _fill("throughout") if is_time and unnamed else _fill("in_group", group(side))

        match first, last:
            case Change(), Change():
                verb = _fill(f"verbs.{first.direction}")
                if first.series == last.series:
                    return _fill(
                        "moved", subject=self.subject(first.series), verb=verb, when=within(Side.POINTS)
                    )
                return _fill(
                    "moved", subject=group(Side.SERIES), verb=verb, when=self._between(first.start, first.end)
                )
            case Comparison(), Comparison():
                side = Side.POINTS if first.left[0].series == last.left[0].series else Side.SERIES
                return self._comparison(first, where=within(side))
            case Extreme(), Extreme():
                name, when = self._say.names(first.line.side, first.members), within(first.line.side.other)
                return _fill(
                    "extremes.always", name=name, end=_end(first.high), noun=self._measure.noun, when=when
                )
            case Value(), Value() if (first.amount, first.spot.series) == (last.amount, last.spot.series):
                return self._value(first, name=group(Side.POINTS), when=within(Side.POINTS))
            case _:
                return self.clauses(claim.claims)
