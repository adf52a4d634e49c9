"""The signs, in a tidy table, that DePlot has misread a chart. Each is a warning in wording.toml."""

import re

from chartproof.derender.deplot.rows import Row, is_number, is_year

_ROUNDING = 0.5  # by which each share may be off, in percentage points
_LONG_SERIES = 4  # values; fewer may well be equal by chance
_QUESTION = "underlying data table"  # from the line that is drawn above every image


def in_table(title: str, series: Row, table: list[Row]) -> dict[str, bool]:
    labels, *columns = [list(column) for column in zip(*table, strict=True)] or [[]]
    named_rows, named_series = list(filter(None, labels)), list(filter(None, series))
    values = [cell for column in columns for cell in column if cell]
    return {
        "square": len(series) > 1 and 2 * len({*named_rows} & {*series}) > min(len(labels), len(series)),
        "duplicates": any(len({*names}) < len(names) for names in (named_rows, named_series)),
        "unlabelled": "" in labels or (len(series) > 1 and "" in series),
        "stray_label": (title in named_rows) or any(_QUESTION in name for name in (title, *series, *labels)),
        "values_in_header": _has_values(series, values),
        "disordered": _is_disordered(labels, columns),
        "flat": len({*values}) == 1 and len(values) != 2,  # two equal values are a plausible tie
        "filler": len({*values}) > 1 and _has_filler(columns),
    }


def shares_miss_the_whole(table: list[Row]) -> bool:
    """Whether one series of percentages fails to add up to 100."""
    cells = [cell for row in table for cell in row[1:]]
    shares = _numbers([cell.removesuffix("%") for cell in cells if cell.endswith("%")])
    return len(shares) == len(cells) == len(table) > 1 and abs(sum(shares) - 100) > _ROUNDING * len(shares)


def skips_years(table: list[Row]) -> bool:
    years = {int(row[0]) for row in table if is_year(row[0])}
    return len(years) == len(table) > 2 and max(years) - min(years) >= len(years)


def _has_values(series: Row, values: Row) -> bool:
    """Series may all be named by numbers, and some by years. Other numbers there are stray values."""
    numbers = [name for name in series if is_number(name) and not is_year(name.rstrip("*"))]
    if len(series) > 1:
        return len(numbers) < len(series) and any("." in name for name in numbers)
    shares = all(cell.endswith("%") for cell in values)
    return bool(numbers) or (shares and any(re.search(r"\d%$", name) for name in series))


def _is_disordered(labels: Row, columns: list[Row]) -> bool:
    """Numbers on an axis run one way, unless the bars are ranked by their values."""
    places = _numbers(labels)
    ranked = any(len({*column}) > 1 and _is_sorted(_numbers(column)) for column in columns)
    return bool(places) and not _is_sorted(places) and not (ranked and all(map(is_year, labels)))


def _has_filler(columns: list[Row]) -> bool:
    """A series that the model cannot find is filled with zeros, or with a copy of another."""
    filled = [tuple(column) for column in columns if sum(map(bool, column)) >= _LONG_SERIES]
    return len({*filled}) < len(filled) or any({*_numbers([*column])} == {0} for column in filled)


def _is_sorted(numbers: list[float]) -> bool:
    return bool(numbers) and sorted(numbers) in (numbers, numbers[::-1])


def _numbers(cells: Row) -> list[float]:
    """The cells as numbers; none unless all of them are plain ones."""
    plain = [cell.replace("−", "-") for cell in cells]
    return [*map(float, plain)] if all(re.fullmatch(r"-?\d+(?:\.\d+)?", cell) for cell in plain) else []
