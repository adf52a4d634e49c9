"""Whether a run of labels is time, and how its ambiguous labels are to be read."""

import re
from collections.abc import Sequence
from datetime import date, timedelta
from functools import cache
from itertools import accumulate, pairwise

from chartproof.chart.periods import PIVOT, Reading, months, readings, whole_month
from chartproof.chart.units import split_note
from chartproof.chart.words import load, mentions, message

TIME_HEADER = mentions(load("time")["headers"])
_NOT_TIME_HEADER = mentions(load("time")["not_headers"])
_COUNTER = re.compile(r"(year|month|week|day)(?: no\.?| number)?", re.IGNORECASE)
_DATE_HEADER = mentions(load("time")["date_headers"])
_REMARK = re.compile(r" ?\([^()]*\)$|(?i: ytd$|^ytd )")
_SURVEY = re.compile(r"(?<=\d) [A-Z]{4,6}$|^[A-Z]{4,6}[ -](?=\d{4})")  # "2003 KDHS", "TDHS-1993"
_WORD = re.compile(r"([^\s\d.,/'’-]+)\.?")
_SPREADSHEET_EPOCH = date(1899, 12, 30)
_RIVALS = [
    ("years", "numbered_month"),
    ("month_of_year", "day_of_month"),
    ("month_first", "day_first"),
    ("late_winter", "early_winter"),
]

Choices = list[dict[str, Reading]]


def timeline(labels: Sequence[str], header: str, warnings: list[str]) -> list[Reading] | None:
    """A reading of every label, or None if they are not time."""
    if not labels or _are_quantities(labels, header):
        return None
    if (counter := _COUNTER.fullmatch(header)) and all(
        label.isdigit() and len(label) < 4 for label in labels
    ):
        labels = [f"{counter[1].lower()} {label}" for label in labels]
    if _DATE_HEADER.search(header) and all(re.fullmatch(r"[2-5]\d{4}", label) for label in labels):
        serial, labels = labels[0], [str(_SPREADSHEET_EPOCH + timedelta(int(label))) for label in labels]
        warnings.append(message("serial_date", label=serial, reading=labels[0]))
    line = _read_all(labels, header, PIVOT, warnings) or _surveys(labels)
    if not line and (english := _in_english(labels)):
        labels, line = english, _read_all(english, header, PIVOT, warnings)
    if line and _length(line) > 60 and any("'" in label or "’" in label for label in labels):
        others = (_read_all(labels, header, pivot, []) for pivot in (30, 70))
        line = min([line, *filter(None, others)], key=_length)
    if not line or len({bool(reading.cycle) for reading in line}) > 1:
        return None
    return _unwrap(line) if line[0].cycle else _coarsen(line)


def _in_english(labels: Sequence[str]) -> list[str] | None:
    """The labels with their months' names in English, if each has one in the same other language."""
    for months_of in _foreign_months():
        english, named = [], set()
        for label in labels:
            parts = _WORD.split(label[:100].lower())
            if not (own := {months_of[part] for part in parts if part in months_of}):
                break
            english.append("".join(months_of.get(part, part) for part in parts))
            named |= own
        if len(english) == len(labels) and len(named) > 1:  # "Gen 1" and "Gen 2" are no days in January
            return english
    return None


@cache
def _foreign_months() -> list[dict[str, str]]:
    words = load("time")
    return [
        {
            name: month
            for names, month in zip(language, words["months"], strict=True)
            for name in names.split()
        }
        for language in words["foreign_months"].values()
    ]


def _surveys(labels: Sequence[str]) -> list[Reading] | None:
    """Years that each name their survey. They must stand in order, as a list of products need not."""
    line = _read_all([_SURVEY.sub("", label) for label in labels], "", PIVOT, [])
    if not line or len(line) < 2 or not _in_order(line):
        return None
    return [reading._replace(name=label, day=None) for reading, label in zip(line, labels, strict=True)]


def _are_quantities(labels: Sequence[str], header: str) -> bool:
    """Whether labels that look like years are amounts or codes: 1000, 2000, 3000 or 1000-1999."""
    if TIME_HEADER.search(header) or not all(
        re.fullmatch(r"\d{4}(?: ?[-–] ?\d{4})?", text) for text in labels
    ):
        return False
    numbers = [int(label[:4]) for label in labels]
    return (
        not all(1500 <= number <= 2200 for number in numbers)
        or (len(numbers) > 1 and all(number % 100 == 0 for number in numbers))
        or bool(_NOT_TIME_HEADER.search(header))
        or (split_note(header)[1].kind == "other" and _length_of(numbers) > 100)
    )


def _read_all(labels: Sequence[str], header: str, pivot: int, warnings: list[str]) -> list[Reading] | None:
    choices: Choices = []
    for label in labels:
        found = (
            readings(label, pivot)
            or {  # "2012 (London)" keeps its remark in its name
                form: reading._replace(name=label, day=None)
                for form, reading in readings(_REMARK.sub("", label[:100]), pivot).items()
            }
        )
        if not found:
            return None
        choices.append(found)
    for rivals in _RIVALS:
        if not _settle(rivals, choices, labels, header, warnings):
            return None
    return [next(iter(found.values())) for found in choices]


def _settle(
    rivals: tuple[str, str], choices: Choices, labels: Sequence[str], header: str, warnings: list[str]
) -> bool:
    """Leave one of two rival readings in `choices`. False if neither will do for all the labels."""
    contested = [index for index, found in enumerate(choices) if any(form in found for form in rivals)]
    fitting = [form for form in rivals if all(form in choices[index] for index in contested)]
    if not fitting:
        return False
    form = fitting[0]
    differing = len(fitting) == 2 and [i for i in contested if len(set(choices[i].values())) > 1]
    if differing and form == "years":
        form = rivals[any(choices[index][form].grain != "season" for index in contested)]
    elif differing and form == "month_of_year":
        form = rivals[_are_days([choices[index][form] for index in contested], header)]
    elif differing:
        lines = [[found.get(rival) or next(iter(found.values())) for found in choices] for rival in rivals]
        label = labels[differing[0]]
        if _order(lines[0]) != _order(lines[1]):
            if _in_order(lines[0]) == _in_order(lines[1]):
                warnings.append(message("unsure_order", label=label))
                return False
            form = rivals[_in_order(lines[1])]
        elif form == "month_first" and (firsts := [_all_firsts(line) for line in lines]).count(True) == 1:
            form = rivals[firsts[1] != bool(re.search(r"(?i)\bday\b", header))]
        if form in ("month_first", "day_first"):
            warnings.append(message("unsure_date", label=label, reading=choices[differing[0]][form].name))
    for index in contested:
        choices[index] = {form: choices[index][form]}
    return True


def _are_days(as_months: list[Reading], header: str) -> bool:
    """Whether "Jun 20" and its like are days. As months, they would cover a run of years."""
    if re.search(r"(?i)\b(?:month|year|quarter)", header):
        return False
    years = {int(reading.start) for reading in as_months}
    one_month = len({reading.name.split()[0] for reading in as_months}) == 1
    return one_month or len(years) <= _length_of(list(years)) or bool(re.search(r"(?i)\bday\b", header))


def _unwrap(line: list[Reading]) -> list[Reading]:
    """Keep the order of labels without a year that run past the end of one: Nov, Dec, Jan."""
    cycle = line[0].cycle
    if all(a.start < b.start for a, b in pairwise(line)):
        return line
    for run in (line, line[::-1]):
        if all(0 < (b.start - a.start) % cycle < cycle * 0.45 for a, b in pairwise(run)):
            turns = accumulate((b.start < a.start for a, b in pairwise(run)), initial=0)
            moved = [
                reading._replace(start=reading.start + turn * cycle, end=reading.end + turn * cycle)
                for reading, turn in zip(run, turns, strict=True)
            ]
            return moved if run is line else moved[::-1]
    return line


def _coarsen(line: list[Reading]) -> list[Reading]:
    """Dates that all fall on the first of a month stand for months, or years."""
    if len(line) < 2 or not _all_firsts(line):
        return line
    days = [reading.day for reading in line if reading.day]
    if all(day.month == 1 for day in days):
        return [months(day.year, 0, 12, "year", str(day.year)) for day in days]
    return [whole_month(day.year, day.month) for day in days]


def _all_firsts(line: list[Reading]) -> bool:
    return all(reading.day and reading.day.day == 1 for reading in line)


def _order(line: list[Reading]) -> list[int]:
    return sorted(range(len(line)), key=lambda index: line[index].start)


def _in_order(line: list[Reading]) -> bool:
    return len({a.start < b.start for a, b in pairwise(line)}) < 2


def _length(line: list[Reading]) -> float:
    return _length_of([reading.start for reading in line])


def _length_of(numbers: Sequence[float]) -> float:
    return max(numbers) - min(numbers)
