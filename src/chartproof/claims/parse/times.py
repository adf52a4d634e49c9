"""Find times in a sentence, and place them on the chart's axis."""

import re
from bisect import bisect_left
from collections.abc import Iterator, Sequence
from functools import cache, lru_cache

from chartproof.chart import Period
from chartproof.chart.periods import parse_period
from chartproof.chart.words import load
from chartproof.claims.grid import Grid, Side
from chartproof.claims.parse.terms import Date, Mention, Names, Stretch, Term
from chartproof.claims.parse.tokens import Token, tokenize
from chartproof.claims.resources import words

LONGEST_DATE = 12  # tokens
LIKELY_YEARS = range(1800, 2101)
_EPSILON = 1e-7
_SECOND_YEAR = re.compile(r" ?[-–] ?\d{4}")
_ENDS_IN_AMOUNT = re.compile(r"\s[-–]\s\d\d$")  # "2018 - 21" is a year and its value

_period = lru_cache(maxsize=10_000)(parse_period)


class Times:
    def __init__(self, grid: Grid) -> None:
        labels = grid.labels[Side.POINTS] if grid.timed else ()
        self._periods = [label.period for label in labels if label.period]
        self._starts = [period.start for period in self._periods]
        self._points = {period: point for point, period in enumerate(self._periods)}
        self._written = {
            text.casefold(): point
            for point, label in enumerate(labels)
            if label.period
            for text in (label.text, label.name.removeprefix("the "))
        }
        self.grain = self._periods[0].grain if self._periods else ""
        headers = [label.text for label in grid.labels[Side.SERIES] if grid.lone]
        self._titled = [set(self._dates_in(text)) for text in (grid.chart.title, *headers)]

    def _dates_in(self, text: str) -> Iterator[Period]:
        tokens, at = tokenize(text), 0
        while at < len(tokens):
            end, written = next(((e, w) for e, w in _windows(text, tokens, at) if _period(w)), (at + 1, ""))
            if period := _period(written):
                yield from _years_at_ends(period) if period.grain == "span" else (period,)
            at = end

    def match(self, text: str, tokens: Sequence[Token], at: int) -> tuple[int, Term] | None:
        """The time that starts at a token: its longest reading on the axis, or else its longest."""
        off_axis: tuple[int, Term] | None = None
        for end, written in _windows(text, tokens, at):
            span = tokens[at].start, tokens[end - 1].end
            point, period = self._written.get(written.casefold()), _period(written)
            if point is None and period:
                point = self._points.get(period, self._in_any_year(period))
            if point is not None:
                term: Term = Names(*span, Side.POINTS, [Mention(point, *span)])
            elif period:
                term = self._within(period, span) or Date(*span, period)
            else:
                continue
            if end == at + 1 and tokens[at].is_number and not self._is_year(tokens, at, term):
                continue
            if not isinstance(term, Date):
                # "March 2031" is not "March", unless the axis has no years. "2018-2019" may be two years.
                apart = self._starts[0] < 100 or _SECOND_YEAR.match(text, span[1])
                return off_axis if off_axis and not apart else (end, term)
            off_axis = off_axis or (end, term)
        return off_axis

    def _is_year(self, tokens: Sequence[Token], at: int, term: Term) -> bool:
        before, cues = tokens[at - 1].key if at else "", words("numbers")
        if not tokens[at].text.isdecimal() or before in cues["before_amounts"]:
            return isinstance(term, Names) and not _is_amount_slot(tokens, at)
        return (
            before in cues["before_years"]
            or not isinstance(term, Date)
            or int(tokens[at].key) in LIKELY_YEARS
        )

    def _in_any_year(self, period: Period) -> int | None:
        """ "March" is a point if the chart has only one."""
        if period.end > 1 or period.grain != self.grain:
            return None
        found = [i for i, start in enumerate(self._starts) if abs(start % 1 - period.start) < _EPSILON]
        return found[0] if len(found) == 1 else None

    def _within(self, period: Period, span: tuple[int, int]) -> Stretch | None:
        """The points inside a longer time, if the axis goes through it."""
        first = bisect_left(self._starts, period.start - _EPSILON)
        last = bisect_left(self._starts, period.end - _EPSILON) - 1
        if last <= first or self._periods[last].end > period.end + _EPSILON:
            return None
        is_decade = period.grain == "span" and period.end - period.start == 10 and period.start % 10 == 0
        reaches = self._starts[first] < period.start + 1 and self._periods[last].end > period.end - 1
        if period.grain == "span" and not is_decade:
            return Stretch(*span, first, last) if reaches else None
        return Stretch(*span, first, last, enclosing=True)

    def nearest(self, date: Date, *, opening: bool) -> int | None:
        """The season or the one point that a year stands for, at the start or end of a stretch."""
        year = date.period
        inside = [i for i, p in enumerate(self._periods) if p.start < year.end and p.end > year.start]
        if year.grain != "year" or not inside:
            return None
        return inside[-1] if opening else inside[0]

    def in_title(self, dates: Sequence[Date]) -> bool:
        """Whether these are the times that the title gives for the whole chart."""
        said = {
            p for d in dates for p in (_years_at_ends(d.period) if d.period.grain == "span" else [d.period])
        }
        return any(
            given
            and all(any(_contains(period, other) for other in given) for period in said)
            and all(any(_contains(period, other) for period in said) for other in given)
            for given in self._titled
        )

    def years(self, first: int, last: int) -> float:
        return self._starts[last] - self._starts[first]

    def before(self, point: int, years: float) -> int | None:
        """The point that lies so many years before another."""
        found = bisect_left(self._starts, self._starts[point] - years - _EPSILON)
        return found if abs(self.years(found, point) - years) < 1 / 400 else None


def _contains(outer: Period, inner: Period) -> bool:
    return outer.start <= inner.start and inner.end <= outer.end


def _years_at_ends(span: Period) -> list[Period]:
    return [Period(start=year, end=year + 1, grain="year") for year in (span.start, span.end - 1)]


def _is_amount_slot(tokens: Sequence[Token], at: int) -> bool:
    """ "It was 2015 in 2019", against "the highest year was 2015"."""
    return at + 1 < len(tokens) and tokens[at + 1].key in words("numbers")["before_years"]


def _windows(text: str, tokens: Sequence[Token], at: int) -> Iterator[tuple[int, str]]:
    """The stretches of text from a token on that could be a date, longest first."""
    first, end = tokens[at], at
    if not (first.is_number or first.key in _date_words() or first.key in "'’") or first.key == "of":
        return
    while end < min(len(tokens), at + LONGEST_DATE) and _is_datelike(tokens[end]):
        end += 1
    for stop in range(end, at, -1):
        lone_word = (
            stop == at + 1 and first.key in words("numbers")["wordlike_dates"] and first.text.islower()
        )
        written = text[first.start : tokens[stop - 1].end]
        counted = _ENDS_IN_AMOUNT.search(written) or (stop < len(tokens) and tokens[stop].key == "%")
        if not lone_word and not counted and (stop > at + 1 or first.is_word or len(first.text) == 4):
            yield stop, written


def _is_datelike(token: Token) -> bool:
    return token.is_number or token.key in _date_words() or token.key in "-–/.,:'’" or token.key == "'s"


@cache
def _date_words() -> frozenset[str]:
    names = [name.lower() for name in (*load("time")["months"], *load("time")["weekdays"])]
    return frozenset((*names, *(name[:3] for name in names), *words("numbers")["date_words"]))
