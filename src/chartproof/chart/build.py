"""From rows of cells to a Chart."""

import re
from collections.abc import Iterable

from chartproof.chart.model import Chart, Label, Unit, Value
from chartproof.errors import InputError


def build(rows: Iterable[Iterable[object]], title: str, estimated: bool, warnings: Iterable[str]) -> Chart:
    def value(text: str) -> Value | None:
        if not (match := re.fullmatch(r"(-?[\d,]*\d(?:\.(\d+))?)(%?)", text)):
            return None
        number, unit = float(match[1].replace(",", "")), Unit(kind="percent" if match[3] else "none")
        step = 10.0 ** -len(match[2] or "")
        return Value(text=text, number=number, amount=number, step=step, unit=unit, estimated=estimated)

    header, *body = [[str(cell).strip() for cell in row] for row in rows] or [[]]
    values = tuple(tuple(value(cell) for cell in (row + [""] * len(header))[1 : len(header)]) for row in body)
    if not any(any(row) for row in values):
        raise InputError("The table has no numbers. Give it a column of numbers beside its labels.")
    return Chart(
        title=title,
        topic=title,
        dimension=header[0],
        rows=tuple(Label(text=row[0], name=row[0]) for row in body),
        columns=tuple(Label(text=text, name=text) for text in header[1:]),
        values=values,
        warnings=list(warnings),
    )
