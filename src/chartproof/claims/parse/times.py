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
from chartproof.claims.resources import words
from chartproof.claims.tokens import Token, Tokens, tokenize

LONGEST_DATE = 12  # tokens
LIKELY_YEARS = range(1800, 2101)
PHASES = {"early": (0, 0.4), "middle": (0.3, 0.7), "late": (0.6, 1)}  # as shares of a longer time

_EPSILON = 1e-7  # years
_SECOND_YEAR = re.compile(r" ?[-–] ?\d{4}")
_ENDS_IN_AMOUNT = re.compile(r"\s[-–]\s\d\d$")  # "2018 - 21" is a year and its value
period_of = lru_cache(maxsize=10_000)(parse_period)


class Times:
    def __init__(self, grid: Grid) -> None:
        labels = [label for label in grid.labels[Side.POINTS] if label.period and grid.timed]
        self._periods = [label.period for label in labels if label.period]
        self._starts = [period.start for period in self._periods]
        self._points = {period: point for point, period in enumerate(self._periods)}
        self._written = {
            text.casefold(): point
            for point, label in enumerate(labels)
            for text in (label.text, label.name.removeprefix("the "))
        }
        self.grain: str = self._periods[0].grain if self._periods else ""
        # "Dec 30" to "Jan 2": the labels give no year, and no one year is that of them all.
        self.wraps = bool(labels) and self._starts[0] < 1 <= self._starts[-1]
        # The chart's months end before their year does.
        self.stops_short = self.grain in ("day", "month", "quarter") and self._periods[-1].end % 1 > _EPSILON
        headers = [label.text for label in grid.labels[Side.SERIES] if grid.lone]
        self._titled = [set(_dates_in(text)) for text in (grid.chart.title, *headers)]

    def match(self, tokens: Tokens, at: int) -> tuple[int, list[Term]] | None:
        """The longest time that starts at a token."""
        off_axis: tuple[int, list[Term]] | None = None
        for end in _windows(tokens, at):
            term = self._term(tokens.written(at, end), tokens.span(at, end))
            if term is None or (end == at + 1 and tokens[at].is_number and not _is_year(tokens, at, term)):
                continue
            if isinstance(term, Date):
                off_axis = off_axis or (end, [term])
                continue
            # "March 2031" is not "March", unless the axis has no years. "2018-2019" may be two years.
            apart = self._starts[0] < LIKELY_YEARS.start / 2 or _SECOND_YEAR.match(tokens.text, term.end)
            return off_axis if off_axis and not apart else (end, [term])
        return off_axis

    def _term(self, written: str, span: tuple[int, int]) -> Term | None:
        point, period = self._written.get(written.casefold()), period_of(written)
        if point is None and period:
            point = self._points.get(period, self._in_any_year(period))
        if point is not None:
            return Names(*span, Side.POINTS, [Mention(point, *span)])
        return (self._within(period, span) or Date(*span, period)) if period else None

    def _in_any_year(self, period: Period) -> int | None:
        """A month without its year is a point if the chart has it only once."""
        if period.end > 1 or period.grain != self.grain:
            return None
        found = [i for i, start in enumerate(self._starts) if abs(start % 1 - period.start) < _EPSILON]
        return found[0] if len(found) == 1 else None

    def _within(self, period: Period, span: tuple[int, int]) -> Stretch | None:
        """The points inside a longer time. Of "2012-2019", the axis must have both ends."""
        first = bisect_left(self._starts, period.start - _EPSILON)
        last = bisect_left(self._starts, period.end - _EPSILON) - 1
        if last <= first or self._periods[last].end > period.end + _EPSILON:
            return None
        is_decade = period.end - period.start == 10 and period.start % 10 == 0
        if period.grain != "span" or is_decade:
            return Stretch(*span, first, last, enclosing=True, period=period)
        reaches = self._starts[first] < period.start + 1 and self._periods[last].end > period.end - 1
        return Stretch(*span, first, last) if reaches else None

    def phase(self, whole: Period, phase: str) -> list[int]:
        """The points in "the early 1990s" or "late 2020"."""
        start, end = (whole.start + share * (whole.end - whole.start) - _EPSILON for share in PHASES[phase])
        return list(range(bisect_left(self._starts, start), bisect_left(self._starts, end)))

    def nearest(self, date: Date, *, opening: bool) -> int | None:
        """The season or the one point that a year stands for, at the start or end of a stretch."""
        year = date.period
        inside = [i for i, p in enumerate(self._periods) if p.start < year.end and p.end > year.start]
        if year.grain != "year" or not inside:
            return None
        return inside[-1] if opening else inside[0]

    def in_title(self, dates: Sequence[Date]) -> bool:
        """Whether these are the times that the title gives for the whole chart, or their years."""
        said = {period for date in dates for period in _ends(date.period)}
        return any(
            all(any(_contains(period, other) for other in given) for period in said)
            and all(any(_contains(period, other) for period in said) for other in given)
            for given in self._titled
        )

    def years(self, first: int, last: int) -> float:
        return self._starts[last] - self._starts[first]


def _dates_in(text: str) -> Iterator[Period]:
    tokens, at = Tokens(text, tokenize(text)), 0
    while at < len(tokens):
        readings = ((end, period_of(tokens.written(at, end))) for end in _windows(tokens, at))
        at, period = next((reading for reading in readings if reading[1]), (at + 1, None))
        yield from _ends(period) if period else ()


def _is_year(tokens: Tokens, at: int, term: Term) -> bool:
    """Whether four digits are a year: "the highest was 2015" has one, "it was 2015 in 2019" has one."""
    cues, before = words("numbers"), tokens.key(at - 1)
    if before in cues["before_amounts"]:
        return isinstance(term, Names) and tokens.key(at + 1) not in cues["before_years"]
    is_likely = tokens.key(at).isdecimal() and int(tokens.key(at)) in LIKELY_YEARS
    return before in cues["before_years"] or not isinstance(term, Date) or is_likely


def _contains(outer: Period, inner: Period) -> bool:
    return outer.start <= inner.start and inner.end <= outer.end


def _ends(period: Period) -> list[Period]:
    """A run of years as its first and last; any other time as itself."""
    if period.grain != "span" or period.end - period.start < 2:
        return [period]
    return [Period(start=year, end=year + 1, grain="year") for year in (period.start, period.end - 1)]


def _windows(tokens: Tokens, at: int) -> Iterator[int]:
    """The ends of the stretches of text from a token on that could be a date, longest first."""
    first, end = tokens[at], at
    if not (first.is_number or first.key in _date_words() or first.key in ("'", "’")) or first.key == "of":
        return
    while end < min(len(tokens), at + LONGEST_DATE) and _is_datelike(tokens[end]):
        end += 1
    is_word = first.key in words("numbers")["wordlike_dates"] and first.text.islower()
    stands_alone = not is_word and (first.is_word or len(first.text) == 4)
    for stop in range(end, at if stands_alone else at + 1, -1):
        if (
            tokens.key(stop) != "%"
            and tokens.key(stop - 1) != "."
            and not _ENDS_IN_AMOUNT.search(tokens.written(at, stop))
        ):
            yield stop


def _is_datelike(token: Token) -> bool:
    return token.is_number or token.key in _date_words() or token.key in (*"-–/.,:'’", "'s")


@cache
def _date_words() -> frozenset[str]:
    names = [name.lower() for name in (*load("time")["months"], *load("time")["weekdays"])]
    return frozenset((*names, *(name[:3] for name in names), *words("numbers")["date_words"]))
