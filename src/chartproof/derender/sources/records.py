"""JSON, and the same in Python: rows, records, dicts and saved charts."""

import json
from collections.abc import Iterable, Iterator, Mapping
from itertools import chain, islice
from typing import Any

from pydantic import ValidationError

from chartproof.chart import Chart
from chartproof.chart.cells import Exact
from chartproof.chart.grid import MAX_CELLS, check_size
from chartproof.chart.words import message
from chartproof.derender.sources.table import Table
from chartproof.errors import InputError


def read(source: object) -> Table:
    title = ""
    if isinstance(source, Mapping) and (table := _wrapped_table(source)):
        own_title = source.get("title")
        title, source = own_title if isinstance(own_title, str) else "", table
    if isinstance(source, Mapping):
        return Table(_dict_rows(source), title, headed=True)
    if not isinstance(source, Iterable) or isinstance(source, str) or getattr(source, "ndim", 1) == 0:
        raise InputError(message("not_a_table", kind=type(source).__name__))
    items = list(islice(source, MAX_CELLS + 1))
    if items and all(isinstance(item, Mapping) for item in items):
        return Table(_record_rows(items), title, headed=True)
    return Table(items, title)


def is_json(text: str) -> bool:
    start = "".join(text[:1000].split())
    return start.startswith(("{", "[[", "[{", "[]", '["', "//", "/*")) or (
        start[:1] == "[" and text.rstrip().endswith("]")
    )


def parse_json(text: str) -> object:
    try:
        # Numbers stay as written, so that 2.50 keeps its precision.
        return json.loads(text, parse_float=Exact, parse_int=Exact)
    except (ValueError, RecursionError) as error:
        raise InputError(message("bad_json", cause=error)) from None


def stored_chart(stored: Mapping[str, Any]) -> Chart:
    if str(stored.get("version")) != "1":
        raise InputError(message("other_version"))
    try:
        chart = Chart.model_validate({**stored, "version": 1})
        chart.model_dump_json()  # half of a surrogate pair can be read from JSON, but not written
    except ValidationError as error:
        first = error.errors()[0]
        place = ".".join(map(str, first["loc"])) or "chart"
        raise InputError(message("bad_chart", place=place, cause=first["msg"])) from None
    except ValueError as error:
        raise InputError(message("bad_chart", place="chart", cause=error)) from None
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
