"""CSV and its kin, separated by commas, semicolons, tabs or bars."""

import csv
import io
from collections.abc import Iterator

from chartproof.chart.cells import parse_number
from chartproof.chart.grid import is_note
from chartproof.chart.words import message
from chartproof.derender.sources.table import Table
from chartproof.errors import InputError

_DELIMITERS = "\t;|,"  # the comma comes last, since it also occurs inside numbers
_SAMPLE_ROWS = 100


def read(text: str) -> Table:
    delimiter = _delimiter(text[:100_000])
    return Table(_csv_rows(text, delimiter), continental=delimiter == ";")


def _delimiter(sample: str) -> str:
    """The one that sets numbers apart from their labels. Titles and notes have no say, as they hold none."""
    lines = sample.splitlines()[:_SAMPLE_ROWS]
    counts = {
        delimiter: sum(map(_is_data, csv.reader(lines, delimiter=delimiter, skipinitialspace=True)))
        for delimiter in _DELIMITERS
    }
    return next((delimiter for delimiter, count in counts.items() if count * 2 > max(counts.values())), ",")


def _is_data(row: list[str]) -> bool:
    return len(row) > 1 and any(parse_number(cell.strip()) for cell in row)


def _csv_rows(text: str, delimiter: str) -> Iterator[list[str]]:
    rows = csv.reader(io.StringIO(text, newline=""), delimiter=delimiter, skipinitialspace=True)
    try:
        for row in rows:
            if any(_holds_rows(cell, delimiter) for cell in row):
                raise InputError(message("open_quote", row=row[0].strip().split(delimiter)[0]))
            if rows.line_num > 1 or row[:1] not in (["sep="], [f"sep={delimiter}"]):  # Excel's hint
                yield row
    except csv.Error as error:
        raise InputError(message("bad_csv", line=rows.line_num, cause=error)) from None


def _holds_rows(cell: str, delimiter: str) -> bool:
    """Whether a quote that was never closed has made one cell of the rows below it."""
    below = (line.split(delimiter) for line in cell.splitlines()[1:])
    return any(map(_is_data, below)) and not is_note(cell)
