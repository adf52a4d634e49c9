"""What any plot comes down to: named series of labelled values, and the table of those."""

import re
from collections import Counter
from dataclasses import dataclass, field, replace
from datetime import datetime, timedelta
from typing import Any

from chartproof.chart.cells import Exact, text_of
from chartproof.chart.grid import check_size
from chartproof.chart.labels import read_header
from chartproof.chart.units import NO_UNIT
from chartproof.chart.values import unit_as_header
from chartproof.chart.words import load, message
from chartproof.derender.sources.table import Style, Table
from chartproof.errors import InputError

_D3_FORMAT = re.compile(
    r"(?:.?[<>=^])?[-+( ]?(?P<symbol>[$#])?\d*,?(?:\.(?P<digits>\d\d?))?~?(?P<type>[a-z%])?"
)
_NUMBER = re.compile(r"[-+]?\d*\.?\d+(?:[eE][-+]?\d{1,3})?")
_TIMESTAMP = re.compile(r"\d{4}-\d\d-\d\d[T ]\d\d:\d\d[\d:.]*(?:Z|[-+]\d\d:?\d\d)?")


@dataclass(frozen=True)
class Series:
    name: str
    points: list[tuple[str, str]]  # a label and a value, which is empty at a gap
    measure: str = ""  # the title of its value axis

    @property
    def drawn(self) -> set[tuple[str, str]]:
        return {point for point in self.points if point[1]}


@dataclass(frozen=True)
class Plot:
    series: list[Series]
    dimension: str = ""  # the title of the axis of labels
    titles: list[str] = field(default_factory=list)  # the title first, then subtitles and captions
    order: list[str] = field(default_factory=list)  # of the labels, if not as the series give them
    notes: list[str] = field(default_factory=list)
    warnings: list[str] = field(default_factory=list)

    def table(self) -> Table:
        check_size(sum(len(one.points) for one in self.series))
        given = dict.fromkeys(label for one in self.series for label, _ in one.points)
        check_size(len(given) * len(self.series))
        if not (series := _joined(_distinct([one for one in self.series if one.drawn]))):
            raise InputError(message("no_marks"))
        columns = [_by_label(one) for one in series]
        labels = [x for x in dict.fromkeys([*self.order, *given]) if any(x in column for column in columns)]
        title, *notes = [text for text in map(text_of, self.titles) if text] or [""]
        headers, measure = _headers(series)
        if unit_as_header(measure) != NO_UNIT:  # an axis titled "%" says nothing of what is measured
            notes, measure = [f"({measure.strip('()')})", *notes], ""
        body = ([label, *(column.get(label, "") for column in columns)] for label in labels)
        rows = [[_meant(self.dimension), *headers], *body]
        return Table(rows, title, measure, [*notes, *self.notes], self.warnings, labelled=True)


def refusal(feature: str) -> InputError:
    return InputError(message("not_applied", feature=feature))


def d3_style(code: object, prefix: str = "", suffix: str = "") -> Style:
    """What a d3 format such as ".0%" or "$,.2f" adds to a number."""
    match = _D3_FORMAT.fullmatch(code) if isinstance(code, str) else None
    if not match:
        return Style(prefix, suffix)
    percent = match["type"] in ("%", "p")
    return Style(prefix + "$" * (match["symbol"] == "$"), "%" * percent + suffix, 2 * percent)


def number_of(value: Any) -> float | None:
    """A value in a spec, where a number may be written as text."""
    try:
        return float(text_of(value))
    except ValueError:
        return None


def as_number(value: Any) -> Any:
    return Exact(value) if type(value) is str and _NUMBER.fullmatch(value) else value


def label_of(value: Any, *, is_date: bool = False) -> str:
    """A date is taken as written, in no time zone. On an axis of dates, a number counts milliseconds."""
    text = text_of(value)
    if is_date and isinstance(text, Exact) and not 1000 <= float(text) <= 9999:
        return text_of(datetime(1970, 1, 1) + timedelta(milliseconds=float(text)))
    if _TIMESTAMP.fullmatch(text):
        return text_of(datetime.fromisoformat(text).replace(tzinfo=None))
    return text


def _distinct(series: list[Series]) -> list[Series]:
    """Without marks that only repeat another series' points: dots on a line, or a highlighted bar."""
    kept: list[tuple[Series, set[tuple[str, str]]]] = []
    for one in sorted(series, key=lambda one: (not one.name, -len(one.points))):
        drawn = one.drawn
        if not any(one.name in ("", other.name) and drawn <= points for other, points in kept):
            kept.append((one, drawn))
    chosen = {id(one) for one, _ in kept}
    return [one for one in series if id(one) in chosen]


def _joined(series: list[Series]) -> list[Series]:
    """One series drawn in pieces, or with a colour for each bar, is one series."""
    if len(series) > 1 and all({label for label, _ in one.drawn} == {one.name} for one in series):
        series = [replace(one, name="", points=[p for p in one.points if p[1]]) for one in series]
    joined: list[Series] = []
    latest: dict[tuple[str, str], tuple[Series, dict[str, str]]] = {}
    for one in series:
        earlier, values = latest.get((one.name, one.measure), (None, {}))
        if earlier and all(values.get(label, value) == value for label, value in one.drawn):
            earlier.points.extend(point for point in one.points if point[0] not in values)
            values.update(one.drawn)
        else:
            joined.append(replace(one, points=list(one.points)))
            latest[one.name, one.measure] = joined[-1], dict(one.drawn)
    return joined


def _by_label(series: Series) -> dict[str, str]:
    counts = Counter(label for label, value in series.points if value)
    if (repeated := next((label for label, count in counts.items() if count > 1), None)) is not None:
        name = repr(series.name) if series.name else "one series"
        raise InputError(message("repeated_point", label=repeated, series=name))
    return {label: "" for label, _ in series.points} | dict(series.drawn)


def _headers(series: list[Series]) -> tuple[list[str], str]:
    """Each column's header, and the measure if they share one that the headers do not give."""
    measures = [_meant(one.measure) for one in series]
    names = [one.name if series[1:] else _meant(one.name) for one in series]
    if len(set(measures)) == 1 and (series[1:] or names[0] not in ("", measures[0])):
        return names, measures[0]
    return list(map(_with_unit, names, measures)), ""


def _with_unit(name: str, measure: str) -> str:
    """With two value axes, each column's header carries the unit of its own."""
    heading = read_header(measure)
    if not name or read_header(name).unit != NO_UNIT:
        return name or measure
    if unit_as_header(measure) != NO_UNIT:
        return f"{name} ({measure})"
    return (
        name if heading.unit == NO_UNIT else f"{name} ({measure.replace(heading.name, '').strip(' ,()[]')})"
    )


def _meant(name: str) -> str:
    return "" if name in load("sources")["made_up_names"] else text_of(name)
