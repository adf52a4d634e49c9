"""Charts from data: CSV, TSV and JSON files, rows, records and data frames."""

import csv
import io
import json
import os
from collections.abc import Iterable, Iterator, Mapping
from itertools import chain, islice
from pathlib import Path
from typing import Any

from pydantic import ValidationError

from chartproof.chart import Chart
from chartproof.chart.build import build
from chartproof.chart.cells import Exact
from chartproof.chart.grid import MAX_CELLS, check_size
from chartproof.errors import InputError

MAX_BYTES = 50_000_000

_ENCODINGS = ["utf_8", "utf_16", "cp1252"]
_DELIMITERS = [",", ";", "\t", "|"]
_SAMPLE = 8192  # characters from which the dialect is told
_SPREADSHEETS = (b"PK\x03\x04", b"\xd0\xcf\x11\xe0")  # the containers of .xlsx and .ods, and of .xls
_PLOT_LIBRARIES = {"matplotlib", "plotly", "altair", "bokeh", "seaborn", "plotnine"}


def read_table(
    source: object, *, title: str | None = None, estimated: bool = False, encoding: str | None = None
) -> Chart:
    """Read a path, a file's bytes, rows, records, a dict or a data frame. `title` replaces the source's own."""
    if isinstance(source, str | os.PathLike):
        source = _read_file(Path(source))
    if isinstance(source, bytes | bytearray):
        text = _decode(bytes(source), encoding)
        if not _is_json(text):
            return _from_csv(text, title or "", estimated)
        source = _parse_json(text)
    if isinstance(source, Mapping) and {"rows", "columns", "values"} <= source.keys():
        return _from_stored(source, title, estimated)
    if isinstance(source, Mapping) and isinstance(source.get("table"), list | Mapping):
        title, source = title or str(source.get("title") or ""), source["table"]
    rows, headed = _rows_of(source)
    return build(rows, title=title or "", estimated=estimated, headed=headed)


def _read_file(path: Path) -> bytes:
    try:
        with path.open("rb") as file:
            return file.read(MAX_BYTES + 1)
    except (OSError, ValueError) as error:
        cause = getattr(error, "strerror", None) or error
        raise InputError(
            f"Cannot read {str(path)[:200]!r}: {cause}. Give the path of a chart's file."
        ) from None


def _decode(data: bytes, encoding: str | None) -> str:
    if len(data) > MAX_BYTES:
        raise InputError(
            f"The file is over {MAX_BYTES // 10**6} MB. Keep only the data that the chart shows."
        )
    if data.startswith(_SPREADSHEETS):
        raise InputError(
            "The file is a spreadsheet (.xlsx, .xls, .ods) or an archive. Save the sheet as CSV."
        )
    if encoding:
        try:
            text = data.decode(encoding)
        except (LookupError, UnicodeError) as error:
            raise InputError(f"Cannot read the file as {encoding!r} ({error}). Name its encoding.") from None
    else:
        from charset_normalizer import from_bytes

        best = from_bytes(data, cp_isolation=_ENCODINGS).best()
        text = "\0" if best is None else str(best)
    if "\0" in text:
        raise InputError(
            "The file is not text in UTF-8, UTF-16 or Windows-1252. Give a CSV, TSV or JSON file, or name its encoding."
        )
    if not (text := text.removeprefix("\ufeff")).strip():
        raise InputError("The file is empty. Give it a header and at least one row.")
    return text


def _from_csv(text: str, title: str, estimated: bool) -> Chart:
    import clevercsv

    sample = text if len(text) <= _SAMPLE else text[:_SAMPLE].rpartition("\n")[0]
    dialect = clevercsv.Detector().detect(sample, delimiters=_DELIMITERS)
    delimiter = (dialect and dialect.delimiter) or ","
    rows = csv.reader(io.StringIO(text, newline=""), delimiter=delimiter, skipinitialspace=True, strict=False)
    try:
        return build(rows, title=title, estimated=estimated, continental=delimiter == ";")
    except csv.Error as error:
        raise InputError(f"Line {rows.line_num} is not valid CSV ({error}). Check its quotes.") from None


def _is_json(text: str) -> bool:
    start = "".join(text[:1000].split())
    return start.startswith(("{", "[[", "[{", "[]", '["')) or (
        start[:1] == "[" and text.rstrip().endswith("]")
    )


def _parse_json(text: str) -> object:
    try:
        # Numbers stay as written, so that 2.50 keeps its precision.
        return json.loads(text, parse_float=Exact, parse_int=Exact)
    except (ValueError, RecursionError) as error:
        raise InputError(
            f"The file is not valid JSON ({error}). Mend it, or save the table as CSV."
        ) from None


def _from_stored(stored: Mapping[str, Any], title: str | None, estimated: bool) -> Chart:
    if str(stored.get("version")) != "1":
        raise InputError("The saved chart is not of version 1. Read it with the chartproof that saved it.")
    try:
        chart = Chart.model_validate({**stored, "version": 1})
    except ValidationError as error:
        first = error.errors()[0]
        place = ".".join(map(str, first["loc"])) or "chart"
        raise InputError(
            f"The saved chart is not valid ({place!r}: {first['msg']}). Save it again."
        ) from None
    if (title or chart.title) == chart.title and (chart.estimated or not estimated):
        return chart
    rows = [*chart.to_rows(), [], *([note] for note in chart.notes)]
    estimated = estimated or chart.estimated
    again = build(rows, title=title or chart.title, estimated=estimated, warnings=chart.warnings, headed=True)
    return again.model_copy(update={"axis": chart.axis})


def _rows_of(source: object) -> tuple[Iterable[Any], bool]:
    """The rows of any table in memory, and whether the first is surely a header."""
    library = type(source).__module__.partition(".")[0]
    if library in _PLOT_LIBRARIES:
        raise InputError(
            f"A {library} object cannot be read. Pass its data as a table, or save it as an image."
        )
    if isinstance(source, Mapping):
        return _dict_rows(source), True
    if library not in ("builtins", "numpy") and (rows := _frame_rows(source)):
        return rows, True
    if not isinstance(source, Iterable) or isinstance(source, str):
        raise InputError(
            f"Cannot read a table from a {type(source).__name__}. Give rows, records or a data frame."
        )
    items = list(islice(source, MAX_CELLS + 1))
    if items and all(isinstance(item, Mapping) for item in items):
        return _record_rows(items), True
    return items, False


def _record_rows(records: list[Mapping[Any, Any]]) -> Iterator[list[Any]]:
    keys = list(dict.fromkeys(chain.from_iterable(records)))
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
    raise InputError(
        'The columns are not lists of one length. Give such lists, or {"title": ..., "table": rows}.'
    )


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
