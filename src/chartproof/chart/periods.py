"""The stretch of time that one label names."""

import calendar
import re
from datetime import date, timedelta
from functools import cache
from typing import Literal, NamedTuple

from chartproof.chart.model import Period
from chartproof.chart.words import any_of, load

Grain = Literal["day", "month", "quarter", "half", "year", "season", "span"]

DAY = 1 / (12 * 31)  # of January, where weekdays and times of day lie
PIVOT = 50  # '49 is 2049 and '50 is 1950, unless the rest of an axis says otherwise
_WORDS = load("time")
_MONTHS: list[str] = _WORDS["months"]
_WEEKDAYS: list[str] = _WORDS["weekdays"]
_LONGEST_LABEL = 48
_PUNCTUATION = str.maketrans("’‘`´–—−‑", "''''----")
_SPACED_OUT = re.compile(r" (?=,|[/-] )|(?<= [/-]) ")  # "2007 - 04 - 01", "May 3 , 2020"
_COUNTED: dict[str, tuple[float, Grain]] = {
    "year": (1, "year"),
    "month": (1 / 12, "month"),
    "week": (7 / 365, "span"),
    "day": (1 / 365, "day"),
}


class Reading(NamedTuple):
    """One way to read a label."""

    start: float
    end: float
    grain: Grain
    name: str
    cycle: float = 0  # for a label without a year, the time after which it comes round again
    day: date | None = None  # for a whole, dated day

    @property
    def period(self) -> Period:
        return Period(start=self.start, end=self.end, grain=self.grain)


def parse_period(text: str) -> Period | None:
    """The period that the text names; None if it names none, or could name two ("03/04/2020", "Jun 20")."""
    found = readings(" ".join(text.split()).rstrip("*†‡ "))
    if "years" in found and "numbered_month" in found:  # "2010-11" is a season and "2010-12" a month
        del found["numbered_month" if found["years"].grain == "season" else "years"]
    periods = {reading.period for reading in found.values()}
    return periods.pop() if len(periods) == 1 else None


def readings(text: str, pivot: int = PIVOT) -> dict[str, Reading]:
    """Every way to read the text, by the name of its form in data/time.toml."""
    if len(text) > _LONGEST_LABEL:
        return {}
    label = _SPACED_OUT.sub("", text.lower().translate(_PUNCTUATION))
    found = {}
    for form, pattern in _forms():
        if match := pattern.fullmatch(label):
            fields = {key: value for key, value in match.groupdict().items() if value}
            if reading := _read(form, fields, text, pivot):
                found[form] = reading
    return found or _stretch(label, text)


def _stretch(label: str, text: str) -> dict[str, Reading]:
    """From one month or day to another: "Jul 2018-Jun 2019", "24 Feb-1 Mar"."""
    ends = re.split(r" ?- ?| to ", label)
    if len(ends) != 2 or not re.search(r"[a-z]{3}", label):
        return {}
    first, last = (found.get("day") or found.get("month") for found in map(readings, ends))
    if not first or not last or (first.grain, first.cycle) != (last.grain, last.cycle):
        return {}
    end = last.end + last.cycle * (last.start < first.start)
    return {"stretch": Reading(first.start, end, "span", text, first.cycle)} if first.start < end else {}


def months(year: int | None, first: float, count: float, grain: Grain, name: str) -> Reading:
    """`count` months from `first` months into the year. One division keeps neighbours' ends exactly equal."""
    start = (year or 0) * 12 + first
    return Reading(start / 12, (start + count) / 12, grain, name, cycle=0 if year else 1)


def whole_month(year: int | None, month: int) -> Reading:
    return months(year, month - 1, 1, "month", f"{_MONTHS[month - 1]} {year or ''}".strip())


def _read(form: str, fields: dict[str, str], text: str, pivot: int) -> Reading | None:
    year = _year(fields["year"], pivot) if "year" in fields else None
    if "part" in fields:
        return _part(year, fields, text)
    if "day" in fields:
        return _day(year, fields)
    if "month" in fields:
        first, last = _month(fields["month"]), _month(fields.get("last", fields["month"]))
        if first == last:
            return whole_month(year, first)
        return months(year, first - 1 - 12 * (last < first), (last - first) % 12 + 1, "span", text)
    if year:
        return _dated(form, year, fields, text)
    if form == "weekday":
        index = [day[:3].lower() for day in _WEEKDAYS].index(fields["weekday"][:3])
        return Reading(index * DAY, (index + 1) * DAY, "day", _WEEKDAYS[index], cycle=7 * DAY)
    if form == "clock":
        seconds = _seconds(fields)
        return Reading(seconds * DAY / 86400, (seconds + 1) * DAY / 86400, "span", text, cycle=DAY)
    length, grain = _COUNTED[fields["counter"]]
    return Reading(int(fields["index"]) * length, (int(fields["index"]) + 1) * length, grain, text)


def _dated(form: str, year: int, fields: dict[str, str], text: str) -> Reading | None:
    """The forms that give a year, but no month or part of it by number."""
    if form == "year":
        return months(year, 0, 12, "year", f"FY {year}" if "fiscal" in fields else str(year))
    if form == "decade":
        return months(year, 0, 120, "span", f"the {year}s")
    if form == "week":
        try:
            monday = date.fromisocalendar(year, int(fields["index"]), 1)
        except ValueError:
            return None
        start, end = (_moment(d.year, d.month, d.day - 1) for d in (monday, monday + timedelta(7)))
        return Reading(start, end, "span", f"week {int(fields['index'])} of {year}")
    if form in ("season", "early_winter", "late_winter"):
        first = _WORDS["seasons"].get(fields.get("season"), -1 if form == "early_winter" else 11)
        return months(year, first, 3, "season", text)
    until = int(fields["until"].lstrip("'"))
    length = until - year if until > 99 else (until - year) % 100
    name = text if fields["year"] == str(year) or "fiscal" in fields else f"{year}/{until % 100:02}"
    if length == 1:  # from one summer to the next, so that seasons follow each other without overlap
        return months(year, 6, 12, "season", name)
    if form == "short_season" or not 1 < length <= (200 if until > 99 else 30):
        return None
    return months(year, 0, 12 * (length + 1), "span", name.replace("/", "-") if name != text else text)


def _part(year: int | None, fields: dict[str, str], text: str) -> Reading | None:
    word = fields["index"]
    index = int(word[0]) if word[0].isdigit() else _WORDS["ordinals"].index(word) + 1
    length, letter = (3, "Q") if fields["part"] == "q" else (6, "H")
    if index * length > 12:
        return None
    name = f"{letter}{index} {'FY ' * ('fiscal' in fields)}{year or ''}".strip()
    first = (index - 1) * length
    if "until" in fields:
        first, name = first + 6, text
    return months(year, first, length, "quarter" if letter == "Q" else "half", name)


def _day(year: int | None, fields: dict[str, str]) -> Reading | None:
    month, day = _month(fields["month"]), int(fields["day"])
    if not 1 <= day <= _days_in(year or 0, month):
        return None
    name = f"{_MONTHS[month - 1]} {day}" + (f", {year}" if year else "")
    if seconds := _seconds(fields):
        start = _moment(year or 0, month, day - 1 + seconds / 86400)
        clock = f"{seconds // 3600:02}:{seconds // 60 % 60:02}:{seconds % 60:02}".removesuffix(":00")
        return Reading(start, start + DAY / 86400, "span", f"{name} {clock}")
    start, end = _moment(year or 0, month, day - 1), _moment(year or 0, month, day)
    return Reading(start, end, "day", name, 0 if year else 1, date(year, month, day) if year else None)


def _moment(year: int, month: int, days: float) -> float:
    return (year * 12 + month - 1 + days / _days_in(year, month)) / 12


def _days_in(year: int, month: int) -> int:
    return calendar.monthrange(year or 2000, month)[1]


def _seconds(fields: dict[str, str]) -> int:
    hour = int(fields.get("hour", 0))
    if "noon" in fields:
        hour = hour % 12 + 12 * (fields["noon"] == "p")
    return hour * 3600 + int(fields.get("minute", 0)) * 60 + int(fields.get("second", 0))


def _year(text: str, pivot: int) -> int:
    year = int(text.lstrip("'"))
    return year if year > 99 else year + (2000 if year < pivot else 1900)


def _month(text: str) -> int:
    return int(text) if text.isdigit() else [month[:3].lower() for month in _MONTHS].index(text[:3]) + 1


@cache
def _forms() -> list[tuple[str, re.Pattern[str]]]:
    pieces = _WORDS["pieces"] | {
        "month_name": any_of({"sept", *(name.lower()[:n] for name in _MONTHS for n in (3, None))}),
        "weekday_name": any_of(
            {"tues", "thur", "thurs", *(d.lower()[:n] for d in _WEEKDAYS for n in (3, None))}
        ),
        "season_name": any_of(_WORDS["seasons"]),
        "ordinal": any_of(_WORDS["ordinals"]),
    }

    def expand(pattern: str) -> str:
        return re.sub(r"(?<!\?P)<(\w+)>", lambda piece: f"(?:{expand(pieces[piece[1]])})", pattern)

    return [
        (form, re.compile(expand(p), re.ASCII))
        for form, patterns in _WORDS["forms"].items()
        for p in patterns
    ]
