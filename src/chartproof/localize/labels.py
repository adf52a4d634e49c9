"""What a chart's labels are, as far as another language can know them."""

import datetime as dt
import re
from typing import Any

from chartproof.chart import Label
from chartproof.chart.words import load
from chartproof.claims.grid import Grid, Side
from chartproof.grammar.entities import Entity
from chartproof.grammar.regions import region

SAMPLE = 50  # labels that decide whether a side is made of places
A_LEAP_YEAR = 2024  # stands in where a day has no year; it began on a Monday

_MONTHS, _WEEKDAYS = load("time")["months"], load("time")["weekdays"]
# The names that the table reader gives to times.
_TIMES = {
    "year": r"(?P<fiscal>FY )?(?P<year>\d{4})",
    "years": r"(?P<fiscal>FY ?)?(?P<year>\d{4} ?[/–-] ?\d{2,4})",
    "decade": r"the (?P<year>\d{4})s",
    "quarter": r"Q(?P<index>\d)(?: (?P<fiscal>FY )?(?P<year>\d{4}))?",
    "half": r"H(?P<index>\d)(?: (?P<fiscal>FY )?(?P<year>\d{4}))?",
    "month": rf"(?P<month>{'|'.join(_MONTHS)})(?: (?P<year>\d{{4}}))?",
    "day": rf"(?P<month>{'|'.join(_MONTHS)}) (?P<day>\d\d?)(?:, (?P<year>\d{{4}}))?",
    "weekday": rf"(?P<weekday>{'|'.join(_WEEKDAYS)})",
    "week": r"week (?P<index>\d+) of (?P<year>\d{4})",
}


def time_of(label: Label) -> dict[str, Any] | None:
    """The parts of a time: its grain, year, index in the year, a date inside it, and whether it is fiscal."""
    for grain, pattern in _TIMES.items() if label.period else ():
        if match := re.fullmatch(pattern, label.name):
            parts = match.groupdict()
            month = _MONTHS.index(parts["month"]) + 1 if "month" in parts else 1
            day = _WEEKDAYS.index(parts["weekday"]) + 1 if "weekday" in parts else int(parts.get("day", 1))
            year = parts.get("year")
            return {
                "grain": grain,
                "year": year,
                "index": int(parts.get("index", month)),
                "date": dt.date(int(year) if year and "month" in parts else A_LEAP_YEAR, month, day),
                "fiscal": bool(parts.get("fiscal")),
            }
    return None


def place_of(grid: Grid, side: Side, member: int, language: str) -> Entity | None:
    """One word is a country only among countries: Georgia is also a state, and Turkey a meat."""
    label, labels = grid.labels[side][member], grid.labels[side]
    peers = [labels[at].name for at in grid.items(side)[:SAMPLE]]
    if label.details and len(set(peers)) < len(peers):  # only its details tell it from another
        return None
    is_among_places = 2 * sum(region(name, language) is not None for name in peers) > len(peers)
    return region(label.name, language) if is_among_places or " " in label.name else None
