"""Say claims: choose the templates and fill their slots. The words are a voice's, in any language."""

from collections.abc import Sequence
from typing import assert_never

from chartproof.claims import kinds
from chartproof.claims.amounts import Amount
from chartproof.claims.grid import Line, Side, Spot
from chartproof.claims.kinds import Change, Claim, Comparison, Count, Extreme, Rank, Trend, Value
from chartproof.claims.voice import Voice
from chartproof.claims.wording import Wording, as_sentence

MOST_NAMED = 3  # in a tie; of more, only their value is said


class Speaker:
    def __init__(self, wording: Wording, voice: Voice) -> None:
        self._grid, self._stated, self._voice, self._fill = wording.grid, wording.stated, voice, voice.fill

    def sentence(self, claims: Sequence[Claim]) -> str:
        return as_sentence(self.clauses(claims))

    def clauses(self, claims: Sequence[Claim]) -> str:
        """Claims joined so that each leans on the one before, and says nothing twice."""
        changing = {claim.series for claim in claims if isinstance(claim, Change)}
        steady = [c for c in claims if isinstance(c, Trend) and c.steady and c.line.at in changing]
        text, previous = "", None
        for claim in (claim for claim in claims if claim not in steady):
            is_steady = isinstance(claim, Change) and any(trend.line.at == claim.series for trend in steady)
            text, previous = self._after(text, previous, claim, steady=is_steady), claim
        return text

    def _after(self, before: str, previous: Claim | None, claim: Claim, *, steady: bool) -> str:
        """The text so far, with what is left to say of one more claim."""
        fill, grid, join = self._fill, self._grid, "and"
        match previous, claim:
            case Extreme() | Rank(), Rank() if _goes_on(previous, claim):
                leaders = self._names(claim.line.side, previous.members)
                pairs = self._pairs(claim.line, claim.members)
                return fill("followed", before=before, leaders=leaders, pairs=pairs, high=claim.high)
            case Extreme(), Extreme() if claim.line == previous.line and not self._is_over_time(claim.line):
                join, clause = "contrast", self._extreme(claim, again=True)
            case Extreme(), Extreme() if (
                claim.line == previous.line and claim.members > previous.members and not grid.lone
            ):
                return fill("turn_again", before=before, **self._turn(claim))
            case Change(), Change() if not claim.rivals:
                dated = (claim.start, claim.end) != (previous.start, previous.end)
                join = "and" if claim.direction == previous.direction else "contrast"
                clause = self._change(claim, steady=steady, dated=dated)
            case _, Change():
                clause = self._change(claim, steady=steady)
            case Value(), Value() if (
                claim.amount and previous.amount and self._is_sequel(previous.spot, claim.spot)
            ):
                amount, time = self._amount(claim.amount, claim.spot), self._time(claim.spot.point)
                return fill(
                    "value_again",
                    before=before,
                    amount=amount,
                    time=time,
                    same=claim.amount == previous.amount,
                )
            case Trend(), kinds.Range() if claim.line == previous.line:
                return fill("range_again", before=before, **self._ends(claim))
            case _:
                clause = self.clause(claim)
        return fill(join, before=before, clause=clause) if before else clause

    def clause(self, claim: Claim) -> str:
        match claim:
            case kinds.Topic():
                return self._voice.topic(claim)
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
                series, other = self._names(Side.SERIES, (claim.series, claim.other))
                time = None if claim.point is None else self._time(claim.point)
                return self._fill("crossing", series=series, other=other, time=time)
            case kinds.Aggregate():
                amount = self._amount(claim.amount, claim.line.spots[0])
                return self._fill(claim.operation, scope=self._scope(claim.line), amount=amount)
            case kinds.Share():
                names, amount = (
                    self._names(claim.part.side, claim.part.members),
                    self._amount(claim.amount, claim.part.spots[0]),
                )
                return self._opened(claim.part, self._fill("share", names=names, amount=amount))
            case kinds.Range():
                key = "axis" if claim.axis else "range"
                return self._fill(key, scope=self._scope(claim.line), **self._ends(claim))
            case Count():
                return self._count(claim)
            case kinds.Readings():
                return self.clause(claim.claims[0])
            case kinds.Derived():
                return ""  # it is never found, and has no templates, so its sentence is not restated
            case _:
                assert_never(claim)

    # Slots

    def _names(self, side: Side, members: Sequence[int]) -> list[object]:
        return [self._voice.name(side, member) for member in members]

    def _time(self, point: int) -> object:
        return self._voice.name(Side.POINTS, point)

    def _series(self, series: int) -> object:
        """A lone series needs no name."""
        return None if self._grid.lone else self._voice.name(Side.SERIES, series)

    def _scope(self, line: Line) -> object:
        """The label at which a line lies, unless it is the only one."""
        side = line.side.other
        return self._voice.name(side, line.at) if len(self._grid.labels[side]) > 1 else None

    def _amount(self, amount: Amount, like: Spot) -> object:
        return self._voice.amount(amount, self._grid[like].unit)

    def _held(self, spot: Spot) -> object:
        return self._amount(self._stated(spot), spot)

    def _pairs(self, line: Line, members: Sequence[int]) -> list[dict[str, object]]:
        return [{"label": self._voice.name(line.side, m), "value": self._held(line.spot(m))} for m in members]

    def _ends(self, claim: kinds.Range) -> dict[str, object]:
        like = claim.line.spots[0]
        return {"low": self._amount(claim.low, like), "high": self._amount(claim.high, like)}

    def _turn(self, claim: Extreme) -> dict[str, object]:
        return {
            "series": self._series(claim.line.at),
            "high": claim.high,
            "value": self._held(self._grid.least_sure(*map(claim.line.spot, claim.members))),
            "times": self._names(Side.POINTS, claim.members),
        }

    def _is_over_time(self, line: Line) -> bool:
        return self._grid.timed and line.side is Side.POINTS

    def _is_sequel(self, one: Spot, other: Spot) -> bool:
        """Whether two values in time can share their subject and their verb."""
        grid = self._grid
        return grid.timed and one.series == other.series and grid.is_forecast(one) == grid.is_forecast(other)

    def _opened(self, line: Line, clause: str) -> str:
        """A clause about a line, after the words that say which, and whether it is a forecast."""
        scope, forecast = self._scope(line), any(map(self._grid.is_forecast, line.spots))
        return (
            self._fill("opened", scope=scope, forecast=forecast, clause=clause)
            if scope or forecast
            else clause
        )

    # One for each kind

    def _value(self, claim: Value) -> str:
        grid, spot = self._grid, claim.spot
        series, point = self._series(spot.series), self._time(spot.point)
        if claim.amount is None:
            return self._fill("gap", series=series, point=point)
        amount = self._amount(claim.amount, spot)
        if grid.timed:
            return self._fill(
                "value_in_time", series=series, time=point, amount=amount, forecast=grid.is_forecast(spot)
            )
        clause = self._fill("value", label=point, amount=amount)
        return self._opened(Line(Side.POINTS, spot.series, (spot.point,)), clause)

    def _extreme(self, claim: Extreme, *, again: bool = False) -> str:
        line, members, high = claim.line, claim.members, claim.high
        if self._is_over_time(line):
            return self._fill("turn", **self._turn(claim))
        value = self._held(self._grid.least_sure(*map(line.spot, members)))
        if len({self._grid[line.spot(member)].amount for member in members}) > 1:
            clause = self._fill("extreme_close", pairs=self._pairs(line, members), high=high)
        elif len(members) > MOST_NAMED:
            clause = self._fill("extreme_unnamed", high=high, value=value)
        else:
            clause = self._fill(
                "extreme", names=self._names(line.side, members), high=high, value=value, again=again
            )
        return clause if again else self._opened(line, clause)

    def _rank(self, claim: Rank) -> str:
        line, names = claim.line, self._names(claim.line.side, claim.members)
        slots = {"place": claim.place, "high": claim.high}
        if claim.within:
            return self._opened(line, self._fill("rank_within", names=names, **slots))
        values = [self._held(line.spot(member)) for member in claim.members]
        if self._is_over_time(line):
            return self._fill(
                "rank_in_time", series=self._series(line.at), time=names[0], value=values[0], **slots
            )
        return self._opened(line, self._fill("rank", names=names, values=values, **slots))

    def _comparison(self, claim: Comparison, *, group: object = None) -> str:
        spot, by = claim.left[0], claim.by
        side = Side.POINTS if spot.series == claim.right[0].series else Side.SERIES
        left, right = (self._names(side, [s[side] for s in spots]) for spots in (claim.left, claim.right))
        relation = "ratio" if claim.relation == "apart" and by and by.kind == "times" else claim.relation
        clause = self._fill(
            "comparison",
            left=left,
            right=right,
            relation=relation,
            by=by and self._amount(by, spot),
            group=group,
        )
        return clause if group else self._opened(Line(side, spot[side.other], (spot[side],)), clause)

    def _change(self, claim: Change, *, steady: bool = False, dated: bool = True) -> str:
        grid, start, end = self._grid, Spot(claim.series, claim.start), Spot(claim.series, claim.end)
        slots = self._move(claim) | {"old": self._held(start), "new": self._held(end)}
        slots["by"] = claim.by and self._amount(claim.by, end)
        if claim.rivals and claim.rivals[0][0].series != claim.series:
            return self._fill("greatest_mover", **slots)
        if claim.rivals and claim.by:
            return self._fill("greatest_step", adjoin=grid.adjoin(claim.start, claim.end), **slots)
        return self._fill("change", forecast=grid.is_forecast(end), steady=steady, dated=dated, **slots)

    def _move(self, claim: Change) -> dict[str, object]:
        first, last = self._names(Side.POINTS, (claim.start, claim.end))
        return {
            "series": self._series(claim.series),
            "up": claim.direction == "up",
            "first": first,
            "last": last,
        }

    def _trend(self, claim: Trend) -> str:
        line = claim.line
        if claim.shape == "uneven":
            return self._fill("uneven", scope=self._scope(line))
        first, last = self._names(line.side, (line.members[0], line.members[-1]))
        return self._fill(
            "trend",
            series=self._series(line.at),
            shape=claim.shape,
            steady=claim.steady,
            first=first,
            last=last,
        )

    def _count(self, claim: Count) -> str:
        """Claims that differ in one label are said once, with a quantifier in its place."""
        first, last, size = claim.claims[0], claim.claims[-1], len(claim.claims)
        exact = {size: "every", 0: "none"}.get(claim.least, "count")

        def group(side: Side) -> dict[str, object]:
            return {
                "quantifier": exact if claim.least == claim.most else "at_least",
                "number": claim.least,
                "size": size,
                "noun": self._voice.noun(side),
                "is_time": self._grid.timed and side is Side.POINTS,
                "is_sampled": self._grid.timed and side is Side.POINTS and not self._grid.is_continuous,
            }

        match first, last:
            case Change(), Change() if first.series == last.series:
                return self._fill("steps", group=group(Side.POINTS), **self._move(first))
            case Change(), Change():
                return self._fill("movers", group=group(Side.SERIES), **self._move(first))
            case Comparison(), Comparison():
                side = Side.POINTS if first.left[0].series == last.left[0].series else Side.SERIES
                return self._comparison(first, group=group(side))
            case Extreme(), Extreme():
                names = self._names(first.line.side, first.members)
                return self._fill("always", names=names, high=first.high, group=group(first.line.side.other))
            case Value(amount=Amount() as amount), Value() if (amount, first.spot.series) == (
                last.amount,
                last.spot.series,
            ):
                slots = {"group": group(Side.POINTS), "amount": self._amount(amount, first.spot)}
                if self._grid.timed:
                    forecast = self._grid.is_forecast(first.spot)
                    return self._fill(
                        "level", series=self._series(first.spot.series), forecast=forecast, **slots
                    )
                return self._opened(
                    Line(Side.POINTS, first.spot.series, (first.spot.point,)), self._fill("alike", **slots)
                )
            case _:
                return self.clauses(claim.claims)


def _goes_on(previous: Extreme | Rank, claim: Rank) -> bool:
    """Whether a rank takes up the order where the claim before left it."""
    place = (previous.place if isinstance(previous, Rank) else 1) + len(previous.members)
    return (claim.line, claim.high, claim.place, claim.within) == (previous.line, previous.high, place, False)
