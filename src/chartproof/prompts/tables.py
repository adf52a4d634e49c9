"""A chart as a model is shown it."""

from collections.abc import Iterable
from dataclasses import dataclass

from chartproof.chart.model import Chart, Label, Unit, Value
from chartproof.prompts.templates import as_data

LIMIT = 60_000  # characters: about 2,500 rows of one series, and at most as many tokens
TOO_LARGE = f"the table is too large to show a model in full (over {LIMIT:,} characters)"

_SCALES = {1e3: "thousand", 1e6: "million", 1e9: "billion", 1e12: "trillion"}


@dataclass(frozen=True)
class Table:
    lines: list[str]  # each is a name and JSON, safe to put in a prompt as it is
    complete: bool


def tabulate(chart: Chart) -> Table:
    """The chart's notes and rows. Past the limit, rows are left out of the middle, and a line says so."""
    lines = [f"{name}: {as_data(note)}" for name, note in _notes(chart).items() if note]
    room = LIMIT - sum(map(len, lines))
    if room < 0:
        return Table([f"title: {as_data(chart.title[:500])}", f"rows left out: {len(chart.rows)}"], False)
    first: list[str] = []
    last: list[str] = []
    for turn in range(len(chart.rows)):
        index, end = (-1 - len(last), last) if turn % 2 else (len(first), first)
        label = chart.rows[index]
        row = as_data([label.text, *label.details, *map(_cell, chart.values[index])])
        if (room := room - len(row)) < 0:
            return Table([*lines, *first, f"rows left out: {len(chart.rows) - turn}", *last[::-1]], False)
        end.append(row)
    return Table([*lines, *first, *last[::-1]], True)


def _notes(chart: Chart) -> dict[str, object]:
    labels = (*chart.rows, *chart.columns)
    return {
        "title": chart.title,
        "units": _units(chart),
        "forecasts": _texts(label for label in labels if label.forecast),
        "totals": _texts(label for label in labels if label.role == "total"),
        "value axis": chart.axis and [chart.axis.low, chart.axis.high],
        "columns": [chart.dimension, *chart.detail_names, *_texts(chart.columns)],
    }


def _texts(labels: Iterable[Label]) -> list[str]:
    return [label.text for label in labels]


def _units(chart: Chart) -> str | dict[str, str]:
    """The one unit of all the values, or that of each column that has one."""
    by_column = [
        (label.text, {_unit(value.unit) for row in chart.values if (value := row[column])})
        for column, label in enumerate(chart.columns)
    ]
    if len(everywhere := {unit for _, units in by_column for unit in units}) == 1:
        return everywhere.pop()
    return {name: min(units) for name, units in by_column if len(units) == 1 and min(units)}


def _unit(unit: Unit) -> str:
    scale = "" if unit.scale == 1 else _SCALES.get(unit.scale, f"times {unit.scale:g}")
    return f"{scale} {'%' if unit.kind == 'percent' else unit.name or unit.symbol}".strip()


def _cell(value: Value | None) -> str | None:
    return "~" * value.estimated + value.text if value else None
