"""Corrections to a chart that was read. What they do not touch stays as it was, doubts included."""

from collections.abc import Sequence
from typing import Self, TypeVar

from pydantic import Field, model_validator

from chartproof.chart import Axis, Chart, Value
from chartproof.chart.build import build
from chartproof.chart.cells import Mark, is_gap, parse_number, text_of
from chartproof.chart.grid import check_size
from chartproof.chart.layout import Column
from chartproof.chart.units import NO_UNIT
from chartproof.chart.values import read_values
from chartproof.errors import InputError
from chartproof.frozen import Frozen

T = TypeVar("T")


class Edit(Frozen):
    """New text for the value at a row and a column or, with only one of the two, for that label."""

    row: int | None = Field(None, ge=0, description="An index into the chart's `rows`.")
    column: int | None = Field(None, ge=0, description="An index into the chart's `columns`.")
    text: str = Field(max_length=1000)

    @model_validator(mode="after")
    def _has_a_place(self) -> Self:
        if self.row is None and self.column is None:
            raise ValueError("Give a row, a column or both")
        return self


def edited(chart: Chart, edits: Sequence[Edit], title: str | None = None) -> Chart:
    check_size(len(chart.rows) * len(chart.columns))
    if any((edit.row or 0) >= len(chart.rows) or (edit.column or 0) >= len(chart.columns) for edit in edits):
        raise InputError(
            f"An edit lies outside the chart's {len(chart.rows)} rows and {len(chart.columns)} columns. "
            "Count from 0, without the labels."
        )
    labels = [edit for edit in edits if edit.row is None or edit.column is None]
    if labels or title not in (None, chart.title):
        chart = _relabelled(chart, labels, chart.title if title is None else title)
    cells = {(e.row, e.column): text_of(e.text) for e in edits if e.row is not None and e.column is not None}
    return _with_values(chart, cells) if cells else chart


def _with_values(chart: Chart, cells: dict[tuple[int, int], str]) -> Chart:
    values, mark = [list(row) for row in chart.values], _decimal_mark(chart)
    for (row, column), text in cells.items():
        values[row][column] = None if is_gap(text) else _value(chart, row, column, text, mark)
    if not any(map(any, values)):
        raise InputError("That would leave the chart with no number. Keep at least one.")
    gaps = [gap for gap in chart.gap_texts if gap[:2] not in cells]
    gaps += [(row, column, text) for (row, column), text in cells.items() if text and is_gap(text)]
    axis = chart.axis
    if axis and (amounts := [value.amount for row, column in cells if (value := values[row][column])]):
        axis = Axis(low=min(axis.low, *amounts), high=max(axis.high, *amounts))
    return chart.model_copy(
        update={"values": tuple(map(tuple, values)), "gap_texts": tuple(sorted(gaps)), "axis": axis}
    )


def _value(chart: Chart, row: int, column: int, text: str, mark: Mark) -> Value | None:
    """The text read as the table would read it, in the unit of the value that it replaces or stands by."""
    if (number := parse_number(text)) is None:
        raise InputError(f"{text!r} is not a number. Give one, or nothing for a gap.")
    near = (chart.values[row][column], *(line[column] for line in chart.values), *chart.values[row])
    like = next(filter(None, near), None)
    unit, texts, numbers = like.unit if like else NO_UNIT, [text], [number]
    if like and (written := parse_number(like.text)):
        texts, numbers = [text, like.text], [number, written]
        if written.unit.scale > 1:  # the "k" of "1.2k" is that cell's alone
            unit = unit.model_copy(update={"scale": 1.0})
    header = chart.columns[column].text
    return read_values(
        Column(header, texts, [*numbers], column),
        (unit, NO_UNIT),
        [NO_UNIT] * len(texts),
        context=f"{header} {chart.topic}",
        mark=mark,
        estimated=False,
        warnings=[],
    )[0]


def _decimal_mark(chart: Chart) -> Mark:
    """The one that the chart's numbers were read with."""
    for value in (value for row in chart.values for value in row if value):
        number = parse_number(value.text)
        if number and (number.point is None or float(f"{number.point}e{number.exponent}") != value.number):
            return ","
    return "."


def _relabelled(chart: Chart, edits: Sequence[Edit], title: str) -> Chart:
    """Labels give times, roles and units, so the table is read again, with the edits and without.

    Only what differs between the two is taken over: a chart can know more than its rows say.
    """
    rows, columns = list(chart.rows), list(chart.columns)
    for edit in edits:
        labels, index = (columns, edit.column or 0) if edit.row is None else (rows, edit.row)
        labels[index] = labels[index].model_copy(update={"text": edit.text})
    before = _read_again(chart)
    after = _read_again(chart.model_copy(update={"rows": rows, "columns": columns, "title": title}))
    values = tuple(
        tuple(map(_merged_value, *lines))
        for lines in zip(chart.values, before.values, after.values, strict=True)
    )
    return chart.model_copy(
        update={
            "title": title,
            "topic": _merged(chart.topic, before.topic, after.topic),
            "rows": tuple(map(_merged, chart.rows, before.rows, after.rows)),
            "columns": tuple(map(_merged, chart.columns, before.columns, after.columns)),
            "values": values,
            "axis": _rescaled(chart, values),
            "warnings": chart.warnings
            + [text for text in after.warnings if text not in chart.warnings + before.warnings],
        }
    )


def _read_again(chart: Chart) -> Chart:
    again = build([*chart.to_rows(), [], *([note] for note in chart.notes)], title=chart.title, headed=True)
    if (len(again.rows), len(again.columns)) != (len(chart.rows), len(chart.columns)):
        raise InputError("With that label the table has another shape. Correct the table itself and send it.")
    return again


def _merged(own: T, before: T, after: T) -> T:
    return own if before == after else after


def _merged_value(own: Value | None, before: Value | None, after: Value | None) -> Value | None:
    if not (own and before and after) or before.unit == after.unit:
        return own
    factor = after.unit.scale / own.unit.scale
    amount, step = (float(f"{size * factor:.15g}") for size in (own.amount, own.step))
    return own.model_copy(update={"unit": after.unit, "amount": amount, "step": step})


def _rescaled(chart: Chart, values: Sequence[Sequence[Value | None]]) -> Axis | None:
    """An axis is in amounts, so it follows a new scale."""
    pairs = (pair for lines in zip(chart.values, values, strict=True) for pair in zip(*lines, strict=True))
    factor = max(new.unit.scale / old.unit.scale for old, new in pairs if old and new)
    return chart.axis and Axis(low=chart.axis.low * factor, high=chart.axis.high * factor)
