"""Charts from data: CSV, TSV and JSON files, rows, records and data frames."""

import csv
import io
import json
import math
import os
import re
from collections.abc import Iterable, Iterator, Mapping
from itertools import chain, islice
from pathlib import Path
from typing import Any

from pydantic import ValidationError

from chartproof.chart import Chart
from chartproof.chart.build import amend, build
from chartproof.chart.cells import Exact, parse_number
from chartproof.chart.grid import MAX_CELLS, check_size
from chartproof.chart.words import message
from chartproof.errors import InputError

MAX_BYTES = 50_000_000

_ENCODINGS = ["utf_8", "utf_16", "cp1252"]  # the first that fits wins: any bytes fit the last
_DELIMITERS = "\t;|,"  # the comma comes last, since it also occurs inside numbers
_SAMPLE_ROWS = 100
_FENCED = re.compile(r"\s*```\w*\r?\n(.*)```\s*", re.DOTALL)  # as chat models hand tables over
_SPREADSHEETS = (b"PK\x03\x04", b"\xd0\xcf\x11\xe0")  # the containers of .xlsx and .ods, and of .xls
_PLOT_LIBRARIES = {"matplotlib", "plotly", "altair", "bokeh", "seaborn", "plotnine"}


def read_table(
    source: object, *, title: str | None = None, estimated: bool = False, encoding: str | None = None
) -> Chart:
    """Read a path, bytes, rows, records, a dict, a data frame or a Chart. `title` replaces its own."""
    if isinstance(source, str | os.PathLike):
        source = _read_file(Path(source))
    if isinstance(source, bytes | bytearray):
        text = _decode(bytes(source), encoding)
        _check_marks(text)
        if fenced := _FENCED.fullmatch(text):
            text = fenced[1]
        if not _is_json(text):
            return _from_csv(text, title or "", estimated)
        source = _parse_json(text)
    if isinstance(source, Mapping) and {"rows", "columns", "values"} <= source.keys():
        source = _stored_chart(source)
    if isinstance(source, Chart):
        return amend(source, title=title, estimated=estimated)
    if isinstance(source, Mapping) and (table := _wrapped_table(source)):
        own_title = source.get("title")
        title, source = title or (own_title if isinstance(own_title, str) else ""), table
    rows, headed = _rows_of(source)
    return build(rows, title=title or "", estimated=estimated, headed=headed)


def _read_file(path: Path) -> bytes:
    try:
        with path.open("rb") as file:
            return file.read(MAX_BYTES + 1)
    except (OSError, ValueError) as error:
        cause = getattr(error, "strerror", None) or error
        raise InputError(message("unreadable_file", path=str(path), cause=cause)) from None


def _decode(data: bytes, encoding: str | None) -> str:
    if len(data) > MAX_BYTES:
        raise InputError(message("large_file", limit=MAX_BYTES // 10**6))
    if data.startswith(_SPREADSHEETS):
        raise InputError(message("spreadsheet"))
    if encoding:
        try:
            text = data.decode(encoding)
        except (LookupError, ValueError) as error:
            raise InputError(message("wrong_encoding", encoding=encoding, cause=error)) from None
    else:
        from charset_normalizer import from_bytes

        # Left to rank them, the library may prefer Windows-1252 for UTF-8 that mixes scripts.
        fitting = from_bytes(data, cp_isolation=_ENCODINGS, threshold=math.inf)
        text = str(min(fitting, key=lambda match: _ENCODINGS.index(match.encoding), default="\0"))
    if "\0" in text:
        raise InputError(message("not_text"))
    if not (text := text.removeprefix("\ufeff")).strip():
        raise InputError(message("empty_file"))
    return text


def _check_marks(text: str) -> None:
    """Refuse a huge table by its punctuation, before anything is parsed."""
    most_per_cell = 25 if '"amount"' in text else 5  # a saved chart has a dozen fields for each
    check_size(sum(map(text.count, _DELIMITERS + "[{")) // most_per_cell)


def _from_csv(text: str, title: str, estimated: bool) -> Chart:
    delimiter = _delimiter(text[:100_000])
    rows = _csv_rows(text, delimiter)
    return build(rows, title=title, estimated=estimated, continental=delimiter == ";")


def _delimiter(sample: str) -> str:
    """The one that sets numbers apart from their labels. Titles and notes have no say, as they hold none."""
    lines = sample.splitlines()[:_SAMPLE_ROWS]
    counts = {
        delimiter: sum(
            len(row) > 1 and any(parse_number(cell.strip()) for cell in row)
            for row in csv.reader(lines, delimiter=delimiter, skipinitialspace=True)
        )
        for delimiter in _DELIMITERS
    }
    return next((delimiter for delimiter, count in counts.items() if count * 2 > max(counts.values())), ",")


def _csv_rows(text: str, delimiter: str) -> Iterator[list[str]]:
    rows = csv.reader(io.StringIO(text, newline=""), delimiter=delimiter, skipinitialspace=True)
    swallowed_row = re.compile(rf"[\r\n][^\r\n{delimiter}]*[{delimiter}] ?-?[\d.,]+%?(?:[{delimiter}\r\n]|$)")
    try:
        for row in rows:
            if swallowed_row.search("".join(row)):
                raise InputError(message("open_quote", row=row[0].strip().split(delimiter)[0]))
            if rows.line_num > 1 or row[:1] not in (["sep="], [f"sep={delimiter}"]):  # Excel's hint
                yield row
    except csv.Error as error:
        raise InputError(message("bad_csv", line=rows.line_num, cause=error)) from None


def _is_json(text: str) -> bool:
    start = "".join(text[:1000].split())
    return start.startswith(("{", "[[", "[{", "[]", '["', "//", "/*")) or (
        start[:1] == "[" and text.rstrip().endswith("]")
    )


def _parse_json(text: str) -> object:
    try:
        # Numbers stay as written, so that 2.50 keeps its precision.
        return json.loads(text, parse_float=Exact, parse_int=Exact)
    except (ValueError, RecursionError) as error:
        raise InputError(message("bad_json", cause=error)) from None


def _stored_chart(stored: Mapping[str, Any]) -> Chart:
    if str(stored.get("version")) != "1":
        raise InputError(message("other_version"))
    try:
        chart = Chart.model_validate({**stored, "version": 1})
    except ValidationError as error:
        first = error.errors()[0]
        place = ".".join(map(str, first["loc"])) or "chart"
        raise InputError(message("bad_chart", place=place, cause=first["msg"])) from None
    check_size(len(chart.rows) * len(chart.columns))
    return chart


def _wrapped_table(source: Mapping[Any, Any]) -> object:
    """The table in {"title": ..., "table": ...}, {"data": records} or {"columns": names, "data": rows}."""
    table = source.get("table", source.get("data"))
    if isinstance(table, Mapping):
        return table
    if not isinstance(table, list) or not all(isinstance(row, list | tuple | Mapping) for row in table):
        return None
    names, index = source.get("columns"), source.get("index")
    if not isinstance(names, list) or any(isinstance(row, Mapping) for row in table):
        return table
    if isinstance(index, list) and len(index) == len(table):
        return [["", *names], *([key, *row] for key, row in zip(index, table, strict=True))]
    return [names, *table]


def _rows_of(source: object) -> tuple[Iterable[Any], bool]:
    """The rows of any table in memory, and whether the first is surely a header."""
    library = type(source).__module__.partition(".")[0]
    if library in _PLOT_LIBRARIES:
        raise InputError(message("plot_object", library=library))
    if isinstance(source, Mapping):
        return _dict_rows(source), True
    if library not in ("builtins", "numpy") and (rows := _frame_rows(source)):
        return rows, True
    if not isinstance(source, Iterable) or isinstance(source, str):
        raise InputError(message("not_a_table", kind=type(source).__name__))
    items = list(islice(source, MAX_CELLS + 1))
    if items and all(isinstance(item, Mapping) for item in items):
        return _record_rows(items), True
    return items, False


def _record_rows(records: list[Mapping[Any, Any]]) -> Iterator[list[Any]]:
    keys = list(dict.fromkeys(chain.from_iterable(records)))
    check_size(len(keys) * len(records))
    return chain([keys], ([record.get(key) for key in keys] for record in records))


def _dict_rows(table: Mapping[Any, Any]) -> Iterable[Iterable[Any]]:
    """{"Year": [...], "Solar": [...]}, {"Solar": {"2019": 26}} or {"Solar": 26}."""
    columns = list(table.values())
    if all(isinstance(column, Mapping) for column in columns):
        labels = dict.fromkeys(chain.from_iterable(columns))
        return chain(
            [["", *table]], ([label, *(column.get(label) for column in columns)] for label in labels)
        )
    listed = [isinstance(column, Iterable) and not isinstance(column, str) for column in columns]
    if not any(listed):
        return chain([("", "")], table.items())
    if all(listed):
        check_size(len(columns))
        cells = [list(islice(column, MAX_CELLS // len(columns) + 1)) for column in columns]
        check_size(sum(map(len, cells)))
        if len(set(map(len, cells))) == 1:
            return chain([list(table)], zip(*cells, strict=True))
    raise InputError(message("uneven_columns"))


def _frame_rows(source: Any) -> Iterable[Iterable[Any]] | None:
    import narwhals

    frame = narwhals.from_native(source, allow_series=True, pass_through=True)
    if isinstance(frame, narwhals.LazyFrame):
        frame = frame.head(MAX_CELLS + 1).collect()
    elif isinstance(frame, narwhals.Series):
        frame = frame.to_frame() if frame.name is not None else frame.alias("").to_frame()
    if not isinstance(frame, narwhals.DataFrame):
        return None
    check_size(len(frame) * len(frame.columns))
    header = [" ".join(map(str, name)) if isinstance(name, tuple) else name for name in frame.columns]
    index = narwhals.maybe_get_index(frame)
    # An unnamed index of small integers is only what pandas gave the rows; years are more than that.
    if index is None or (index.names == [None] and index.dtype.kind == "i" and not _are_years(index)):
        return chain([header], frame.iter_rows())
    keys = (key if isinstance(key, tuple) else (key,) for key in index)
    body = ((*key, *row) for key, row in zip(keys, frame.iter_rows(), strict=True))
    return chain([[*index.names, *header]], body)


def _are_years(index: Iterable[int]) -> bool:
    return all(1800 <= key <= 2200 for key in index)
