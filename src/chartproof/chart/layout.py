"""Which columns label the rows and which hold values. A long table becomes a wide one."""

import re
from dataclasses import dataclass, replace

from chartproof.chart.cells import Number, is_gap, is_inexact, parse_number
from chartproof.chart.grid import Grid, Row, is_year
from chartproof.chart.periods import readings
from chartproof.chart.roles import may_be_summary
from chartproof.chart.timeline import TIME_HEADER
from chartproof.chart.words import load, mentions, message
from chartproof.errors import InputError

_WORDS = load("layout")
_YEAR_HEADER = mentions(_WORDS["years"])


@dataclass(frozen=True)
class Column:
    header: str
    cells: list[str]
    numbers: list[Number | None]
    place: int  # where it stood in the table

    @property
    def is_numeric(self) -> bool:
        numbers = sum(number is not None for number in self.numbers)
        rest = (cell for cell, number in zip(self.cells, self.numbers, strict=True) if number is None)
        unread = [cell for cell in rest if not is_gap(cell)]
        bounds = sum(is_inexact(cell) for cell in unread)
        if not any(self.cells):  # an unused column of remarks is no series, but a year yet to come is
            return bool(readings(self.header))
        return not unread or (
            numbers > 0 and numbers + bounds >= len(unread) - bounds and numbers * 3 >= bounds
        )

    @property
    def is_years(self) -> bool:
        filled = [cell for cell in self.cells if not is_gap(cell)]
        return bool(_YEAR_HEADER.search(self.header)) and sum(map(is_year, filled)) * 2 > len(filled)

    @property
    def is_time(self) -> bool:
        return all(readings(cell.rstrip("*")) for cell in self.cells[:3])

    @property
    def distinct(self) -> int:
        return len(set(self.cells))


@dataclass(frozen=True)
class Layout:
    labels: Column
    details: list[Column]
    series: list[Column]
    measure: str = ""  # the header that a long table had over its values


def lay_out(grid: Grid) -> Layout:
    columns = _columns(grid)
    if len(grid.body) == 1 and len(columns) > 1 and _lacks_labels(columns):  # one row of values, named above
        columns = [_column("", grid.header, 0), _column("", grid.body[0], 1)]
    texts = [column for column in columns if column.is_years or not column.is_numeric]
    numbering: list[Column] = []
    first = columns[0]
    if first in texts and texts[1:] and first.header and _are_places(first):
        numbering, texts, columns = [first], texts[1:], columns[1:]
    elif first not in texts and len(columns) > 1:
        if _numbers_the_rows(first, beside_text=bool(texts), others=len(columns) - 1):
            numbering = [first] if first.header else []
            columns = columns[1:]
            texts = texts or columns[:1]
        elif (
            not texts or _is_label(first) or sum(column.is_numeric for column in columns) > 1 > _words(texts)
        ):
            texts.insert(0, first)
    places = {column.place for column in texts}
    series = [column for column in columns if column.place not in places]
    if not any(any(column.numbers) for column in series):
        years = [column for column in texts[1:] if column.is_years and column.is_numeric]
        if not years:
            raise InputError(message("no_numbers"))
        series, texts = years, [column for column in texts if column not in years]
    texts = texts or [_column("", [""] * len(grid.body), -1)]
    layout = _join_dates(Layout(_filled_down(texts[0]) if texts[1:] else texts[0], texts[1:], series))
    if layout.labels.distinct < len(grid.body) and (other := _pivot(layout) or _relabel(layout)):
        return other
    return replace(layout, details=numbering + layout.details)


def first_column_labels(grid: Grid) -> Layout:
    labels, *series = _columns(grid)
    if not any(any(column.numbers) for column in series):
        raise InputError(message("no_numbers"))
    return Layout(labels, [], series)


def _columns(grid: Grid) -> list[Column]:
    return [_column(header, [row[i] for row in grid.body], i) for i, header in enumerate(grid.header)]


def _column(header: str, cells: Row, place: int) -> Column:
    return Column(header, cells, [parse_number(cell) for cell in cells], place)


def _words(texts: list[Column]) -> int:
    """How many of the label columns could name the rows by themselves."""
    return sum(column.distinct * 2 > len(column.cells) or column.is_years for column in texts)


def _lacks_labels(columns: list[Column]) -> bool:
    return all(column.numbers[0] and column.header for column in columns) and not _is_label(columns[0])


def _is_label(first: Column) -> bool:
    return bool(TIME_HEADER.fullmatch(first.header)) or all(map(is_year, first.cells))


def _are_places(column: Column) -> bool:
    """Whether the column ranks the rows, ties and a total included: "1", "T2", "3rd"."""
    places = sum(bool(re.fullmatch(r"(?i)[t=]?\d+(?:st|nd|rd|th|=)?", cell)) for cell in column.cells)
    return column.header.lower() in _WORDS["numbering"] and places * 2 > len(column.cells)


def _numbers_the_rows(first: Column, *, beside_text: bool, others: int) -> bool:
    named = first.header.lower() in _WORDS["numbering"]
    counts = {start: first.cells == [str(start + i) for i in range(len(first.cells))] for start in (0, 1)}
    if not beside_text:  # the index of a saved data frame
        return counts[0] and named and others > 1
    if others == 1 or TIME_HEADER.fullmatch(first.header):
        return False
    return (named and bool(first.header)) or counts[0] or counts[1]


def _filled_down(column: Column) -> Column:
    """A merged cell is saved as one label and then blanks."""
    cells = column.cells[:1]
    for cell in column.cells[1:]:
        cells.append(cell or cells[-1])
    return replace(column, cells=cells)


def _join_dates(layout: Layout) -> Layout:
    """A column of years and one of months or quarters are one time axis."""
    texts = [layout.labels, *layout.details]
    years = next((column for column in texts if all(map(is_year, column.cells))), None)
    if not years:
        return layout
    for part in (*texts, *layout.series):
        prefix = {"month": "M", "quarter": "Q"}.get(part.header.lower(), "")
        names = [prefix + cell if cell.isdigit() else cell for cell in part.cells]
        if part is years or not all(re.match(r"[^\W\d]", name) for name in names):
            continue
        dates = [f"{year} {name}" for year, name in zip(years.cells, names, strict=True)]
        if all(readings(text).keys() & {"month", "part"} for text in dates):
            joined = replace(years, header=part.header, cells=dates)
            labels, *details = [
                joined if column is years else column for column in texts if column is not part
            ]
            return Layout(labels, details, [column for column in layout.series if column is not part])
    return layout


def _pivot(layout: Layout) -> Layout | None:
    """Year, Country, Value becomes a row for each year and a column for each country."""
    count, last = len(layout.labels.cells), layout.labels.cells[-1]
    for given in layout.details:
        key = given
        if not given.cells[-1] and may_be_summary(last):  # a grand total gets the corner, as in a pivot table
            key = replace(given, cells=[*given.cells[:-1], last])
        down, across = (
            (key, layout.labels) if key.is_time and not layout.labels.is_time else (layout.labels, key)
        )
        cells = {pair: index for index, pair in enumerate(zip(down.cells, across.cells, strict=True))}
        is_grid = 1 < down.distinct < count and 1 < across.distinct < count
        if len(cells) < count or not is_grid or down.distinct * across.distinct > 2 * count:
            continue
        rest = [column for column in layout.details if column is not given]
        kept = [column for column in rest if _follows(column, down)]
        if not all(column in kept or _follows(column, across) for column in rest):
            continue
        rows = {label: index for index, label in enumerate(down.cells)}
        lone = len(layout.series) == 1
        series = [
            _column(
                name if lone else f"{name} {column.header}",
                [column.cells[cells[row, name]] if (row, name) in cells else "" for row in rows],
                len(layout.details) + len(layout.series) + 1,
            )
            for column in layout.series
            for name in dict.fromkeys(across.cells)
        ]
        labels, *details = [_column(c.header, [c.cells[i] for i in rows.values()], 0) for c in (down, *kept)]
        return Layout(labels, details, series, layout.series[0].header if lone else "")
    return None


def _follows(column: Column, key: Column) -> bool:
    """Whether the key settles the column's entry, as a country settles its code."""
    return len(set(zip(key.cells, column.cells, strict=True))) == key.distinct


def _relabel(layout: Layout) -> Layout | None:
    """A first column that is the same all the way down does not tell the rows apart; another may."""
    unique = next((column for column in layout.details if column.distinct == len(column.cells)), None)
    if layout.labels.distinct > 1 or not unique:
        return None
    return Layout(unique, [layout.labels, *(c for c in layout.details if c is not unique)], layout.series)
