"""Say claims in English. The wording is in say.toml, and `parse` reads all of it back."""

from collections.abc import Sequence
from typing import assert_never

from chartproof.chart import Unit
from chartproof.claims import kinds
from chartproof.claims.amounts import Amount
from chartproof.claims.grid import Line, Side, Spot
from chartproof.claims.kinds import Change, Claim, Comparison, Count, Extreme, Rank, Trend
from chartproof.claims.nouns import kind_of, measure_of
from chartproof.claims.resources import words
from chartproof.claims.topics import topic_clause
from chartproof.claims.wording import Wording, capitalized, listed, ordinal, spelled

MOST_NAMED = 3  # in a tie; of more, only their value is said


def _fill(key: str, *parts: str, **slots: object) -> str:
    return str(words("say")["clauses"][key]).format(*parts, **slots)


def _word(group: str, key: str) -> str:
    return str(words("say")[group][key])


class Speaker:
    def __init__(self, wording: Wording) -> None:
        self._say, self._grid = wording, wording.grid
        self._measure = measure_of(wording.grid)

    def sentence(self, claims: Sequence[Claim]) -> str:
        return f"{capitalized(self.clauses(claims))}."

    def clauses(self, claims: Sequence[Claim]) -> str:
        """Claims joined so that each leans on the one before, and says nothing twice."""
        steady = {c.line.at for c in claims if isinstance(c, Trend) and c.steady}
        changing = {c.series for c in claims if isinstance(c, Change)}
        text, previous = "", None
        for claim in claims:
            if isinstance(claim, Trend) and claim.steady and claim.line.at in changing:
                continue
            join, clause = self._after(previous, claim, steady)
            text = _word("joins", join).format(text, clause) if text else clause
            previous = claim
        return text

    def _after(self, previous: Claim | None, claim: Claim, steady: set[int]) -> tuple[str, str]:
        match previous, claim:
            case Extreme() | Rank(), Rank() if claim.line == previous.line and claim.high == previous.high:
                return "more", _fill("followed", names=self._valued(claim.line, claim.members))
            case Extreme(), Extreme() if claim.line == previous.line and not self._is_over_time(claim.line):
                return "contrast", self._extreme(claim, again=True)
            case Change(), Change() if not claim.rivals:
                join = "and" if claim.direction == previous.direction else "contrast"
                same_time = (claim.start, claim.end) == (previous.start, previous.end)
                return join, self._change(claim, steady=claim.series in steady, dated=not same_time)
            case _, Change():
                return "and", self._change(claim, steady=claim.series in steady)
            case _:
                return "and", self.clause(claim)

    def clause(self, claim: Claim) -> str:
        say, grid = self._say, self._grid
        match claim:
            case kinds.Topic():
                return topic_clause(claim, say)
            case kinds.Value():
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
                when = "" if claim.point is None else f" {say.when(claim.point)}"
                return _fill(
                    "crossing",
                    subject=self.subject(claim.series),
                    other=say.name(Side.SERIES, claim.other),
                    when=when,
                )
            case kinds.Aggregate():
                amount = say.amount(claim.amount, grid[claim.line.spots[0]].unit)
                count = spelled(len(claim.line.members))
                return _word("operations", claim.operation).format(
                    count=count, scope=self._scope(claim.line), amount=amount
                )
            case kinds.Share():
                names = say.names(claim.part.side, claim.part.members)
                return self._opened(
                    claim.part, _fill("share", name=names, amount=say.amount(claim.amount, Unit()))
                )
            case kinds.Range():
                unit = grid[claim.line.spots[0]].unit
                low, high = self._pair(claim.low, claim.high, unit)
                return _fill(
                    "axis" if claim.axis else "range",
                    noun=self._measure.noun,
                    scope=self._scope(claim.line),
                    low=low,
                    high=high,
                )
            case Count():
                return self._count(claim)
            case kinds.Readings():
                return self.clause(claim.claims[0])
            case _:
                assert_never(claim)

    # Pieces

    def _is_over_time(self, line: Line) -> bool:
        return self._grid.timed and line.side is Side.POINTS

    def subject(self, series: int, *, forecast: bool = False) -> str:
        name = self._say.name(Side.SERIES, series)
        if forecast:
            return _fill("forecast") if self._grid.lone else _fill("forecast_of", name=name)
        if self._grid.lone:
            return self._measure.subject
        return _fill("the", name.lower()) if name.lower() == "total" else name

    def _scope(self, line: Line) -> str:
        """Where a line lies: " for Solar", " in 2019"."""
        if len(self._grid.labels[line.side.other]) == 1:
            return ""
        if self._grid.timed and line.side is Side.SERIES:
            return _fill("scope_in_time", self._say.when(line.at))
        return _fill("scope", self._say.name(line.side.other, line.at))

    def _opened(self, line: Line, clause: str) -> str:
        """A clause about a line, after the words that say which."""
        grid = self._grid
        if len(grid.labels[line.side.other]) > 1:
            if grid.timed and line.side is Side.SERIES:
                clause = _fill("opening_in_time", when=self._say.when(line.at), clause=clause)
            else:
                clause = _fill("opening", name=self._say.name(line.side.other, line.at), clause=clause)
        return _fill("in_forecast", clause) if any(map(grid.is_forecast, line.spots)) else clause

    def _valued(self, line: Line, members: Sequence[int]) -> str:
        say = self._say
        return listed(
            [
                _fill("valued", name=say.name(line.side, m), value=say.value(line.spot(m), brief=True))
                for m in members
            ]
        )

    def _pair(self, first: Amount, second: Amount, unit: Unit) -> tuple[str, str]:
        return self._say.amount(first, unit, brief=True), self._say.amount(second, unit)

    def _size(self, amount: Amount, like: Spot) -> str:
        return self._say.amount(amount, self._grid[like].unit)

    # One for each kind

    def _value(self, claim: kinds.Value, *, name: str = "", when: str = "") -> str:
        say, grid, spot = self._say, self._grid, claim.spot
        if claim.amount is None:
            return _fill("gap", place=say.place(spot))
        amount = self._size(claim.amount, spot)
        if grid.timed:
            forecast = grid.is_forecast(spot)
            subject = name or self.subject(spot.series, forecast=forecast)
            return _fill(
                "value_forecast" if forecast else "value_in_time",
                subject=subject,
                amount=amount,
                when=when or say.when(spot.point),
            )
        is_total = not name and grid.labels[Side.POINTS][spot.point].name.lower() == "total"
        clause = _fill(
            "total" if is_total else "value", name=name or say.name(Side.POINTS, spot.point), amount=amount
        )
        return self._opened(Line(Side.POINTS, spot.series, (spot.point,)), clause)

    def _extreme(self, claim: Extreme, *, again: bool = False) -> str:
        say, line, members = self._say, claim.line, claim.members
        end, value = _word("ends", "high" if claim.high else "low"), say.value(line.spot(members[0]))
        if self._is_over_time(line):
            when = listed([say.when(members[0]), *(say.name(Side.POINTS, member) for member in members[1:])])
            key = (
                ("peak_lone" if self._grid.lone else "peak")
                if claim.high
                else "low_lone"
                if self._grid.lone
                else "low_of"
            )
            return _fill(
                key,
                subject=self.subject(line.at),
                name=say.name(Side.SERIES, line.at),
                value=value,
                when=when,
            )
        tied = len({self._grid[line.spot(member)].amount for member in members}) == 1
        if len(members) == 1:
            key = "extreme_again" if again else "extreme"
        else:
            key = (
                "extreme_close"
                if not tied
                else "extreme_tied"
                if len(members) <= MOST_NAMED
                else "extreme_unnamed"
            )
        name = say.names(line.side, members[:MOST_NAMED]) if tied else self._valued(line, members)
        clause = _fill(key, name=name, end=end, noun=self._measure.noun, value=value)
        return clause if again else self._opened(line, clause)

    def _rank(self, claim: Rank) -> str:
        say, line = self._say, claim.line
        name, end = say.names(line.side, claim.members), _word("ends", "high" if claim.high else "low")
        if claim.within:
            side = _fill("top" if claim.high else "bottom")
            return self._opened(line, _fill("within", name=name, side=side, size=spelled(claim.place)))
        value = listed([say.value(line.spot(member)) for member in claim.members])
        slots = {"place": ordinal(claim.place), "end": end, "value": value}
        if self._is_over_time(line):
            return _fill(
                "rank_in_time", subject=self.subject(line.at), when=say.when(claim.members[0]), **slots
            )
        return self._opened(line, _fill("rank", name=name, noun=self._measure.noun, **slots))

    def _comparison(self, claim: Comparison, *, where: str = "") -> str:
        left, right = claim.left[0], claim.right[0]
        side = Side.POINTS if left.series == right.series else Side.SERIES
        by = self._size(claim.by, left) if claim.by else ""
        slots = {
            "noun": _fill("figure") if self._measure.noun.endswith("s") else self._measure.noun,
            "left": self._say.names(side, [spot[side] for spot in claim.left]),
            "right": self._say.names(side, [spot[side] for spot in claim.right]),
        }
        if claim.relation == "apart":
            clause = _fill("ratio" if claim.by and claim.by.kind == "times" else "apart", by=by, **slots)
        else:
            clause = _fill(
                "compared", by=f"{by} ".lstrip(), relation=_word("relations", claim.relation), **slots
            )
        return (
            f"{clause} {where}"
            if where
            else self._opened(Line(side, left[side.other], (left[side],)), clause)
        )

    def _change(self, claim: Change, *, steady: bool = False, dated: bool = True) -> str:
        say, grid = self._say, self._grid
        start, end = Spot(claim.series, claim.start), Spot(claim.series, claim.end)
        forecast = grid.is_forecast(end)
        subject, move = self.subject(claim.series, forecast=forecast), _word("moves", claim.direction)
        old, new = self._pair(say.stated(start), say.stated(end), grid[start].unit)
        between = _fill(
            "between", first=say.name(Side.POINTS, claim.start), last=say.name(Side.POINTS, claim.end)
        )
        if claim.rivals and claim.rivals[0][0].series != claim.series:
            return _fill("greatest_of", subject=subject, move=move, when=between, old=old, new=new)
        if claim.rivals and claim.by:
            periods = [grid.labels[Side.POINTS][point].period for point in (claim.start, claim.end)]
            adjoining = periods[0] and periods[1] and periods[0].end == periods[1].start
            scope = self._scope(Line(Side.POINTS, claim.series, ()))
            when = say.when(claim.end) if adjoining else between
            return _fill("greatest_step", move=move, scope=scope, by=self._size(claim.by, end), when=when)
        text = _fill(
            "changed" if dated else "changed_too",
            subject=subject,
            verb=_word("present_verbs" if forecast else "verbs", claim.direction),
            steadily=_fill("steadily") if steady else "",
            old=say.value(start) if dated else old,
            new=new,
            first=say.when(claim.start),
            last=say.when(claim.end),
        )
        return (
            _word("joins", "more").format(text, _fill("by", move=move, by=self._size(claim.by, end)))
            if claim.by
            else text
        )

    def _trend(self, claim: Trend) -> str:
        line = claim.line
        first, last = (self._say.name(line.side, member) for member in (line.members[0], line.members[-1]))
        return _word("shapes", claim.shape).format(
            subject=self.subject(line.at) if line.side is Side.POINTS else "",
            steadily=_fill("steadily") if claim.steady else "",
            span=_fill("span", first=first, last=last),
            noun=self._measure.noun,
            scope=self._scope(line),
        )

    def _count(self, claim: Count) -> str:
        """Claims that differ in one label are said once, with a quantifier in its place."""
        say, first, last = self._say, claim.claims[0], claim.claims[-1]

        def group(side: Side) -> str:
            one, many = kind_of(self._grid, side)
            size = len(claim.claims)
            key = (
                "every"
                if claim.least == size
                else "none"
                if not claim.most
                else "count"
                if claim.least == claim.most
                else "at_least"
            )
            return _word("groups", key).format(
                one=one, many=many, count=spelled(claim.least), size=spelled(size)
            )

        match first, last:
            case Change(), Change() if first.series == last.series:
                when = _fill("in_group", group(Side.POINTS))
                return _fill(
                    "stepped",
                    subject=self.subject(first.series),
                    verb=_word("verbs", first.direction),
                    when=when,
                )
            case Change(), Change():
                ends = {"first": say.name(Side.POINTS, first.start), "last": say.name(Side.POINTS, first.end)}
                return _fill(
                    "changed_bare", subject=group(Side.SERIES), verb=_word("verbs", first.direction), **ends
                )
            case Comparison(), Comparison():
                side = Side.POINTS if first.left[0].series == last.left[0].series else Side.SERIES
                return self._comparison(first, where=_fill("in_group", group(side)))
            case Extreme(), Extreme():
                name, when = (
                    say.names(first.line.side, first.members),
                    _fill("in_group", group(first.line.side.other)),
                )
                return _fill(
                    "extreme_bare",
                    name=name,
                    end=_word("ends", "high" if first.high else "low"),
                    noun=self._measure.noun,
                    when=when,
                )
            case kinds.Value(), kinds.Value() if (
                first.amount == last.amount and first.spot.series == last.spot.series
            ):
                if self._grid.timed:
                    return self._value(first, when=_fill("in_group", group(Side.POINTS)))
                return self._value(first, name=group(Side.POINTS))
            case _:
                return self.clauses(claim.claims)
