"""The records that one layer of a Vega-Lite spec draws."""

import csv
import io
import operator
import re
from collections.abc import Mapping
from datetime import datetime
from functools import reduce
from typing import Any

from chartproof.chart.cells import text_of
from chartproof.chart.grid import check_size
from chartproof.chart.words import message
from chartproof.derender.sources.plots.series import refusal
from chartproof.derender.sources.records import parse_json
from chartproof.errors import InputError

Spec = Mapping[str, Any]

_STEP = re.compile(r"(?:\\.|[^.\[\]])+")  # in a path such as "sales.q1" or "sales[0]"
_DATE_PATTERN = re.compile(r"(?:date|utc):['\"]?(.+?)['\"]?")


def records_of(layer: Spec, datasets: Spec) -> list[Spec]:
    records = _inline(layer["data"] or {}, datasets)
    for transform in layer["transform"]:
        if "fold" not in transform:
            kind = next((key for key in transform if key not in ("as", "groupby", "from")), "")
            raise refusal(f"the transform {kind!r}")
        key, value = transform.get("as", ("key", "value"))
        check_size(len(records) * len(transform["fold"]))
        folded = {name: column(records, name) for name in transform["fold"]}
        records = [
            {**record, key: name.replace("\\", ""), value: cells[index]}
            for index, record in enumerate(records)
            for name, cells in folded.items()
        ]
    return records


def column(records: list[Spec], field: str) -> list[Any]:
    if any(field in record for record in records):
        return [record.get(field) for record in records]
    path = [re.sub(r"\\(.)", r"\1", step) for step in _STEP.findall(field)]
    cells = [reduce(_step, path, record) for record in records]
    if all(cell is None for cell in cells):
        raise InputError(message("no_field", field=field))
    return cells


def _step(holder: Any, step: str) -> Any:
    if isinstance(holder, list) and step.isdigit() and int(step) < len(holder):
        return holder[int(step)]
    return holder.get(step) if isinstance(holder, Mapping) else None


def _inline(data: Spec, datasets: Spec) -> list[Spec]:
    if "url" in data:
        raise InputError(message("data_url", url=text_of(data["url"])))
    values, form = data.get("values", datasets.get(data.get("name", ""))), data.get("format", {})
    if values is None:
        raise refusal("data that is not inline")
    if isinstance(values, str) and form.get("type") in ("csv", "tsv"):
        check_size(values.count("\n"))
        values = list(csv.DictReader(io.StringIO(values), delimiter="," if form["type"] == "csv" else "\t"))
    elif isinstance(values, str):
        values = parse_json(values)
    if "property" in form:
        values = reduce(operator.getitem, form["property"].split("."), values)
    check_size(len(values))
    records = [dict(record) if isinstance(record, Mapping) else {"data": record} for record in values]
    for field, kind in (form.get("parse") or {}).items():
        if pattern := _DATE_PATTERN.fullmatch(str(kind)):
            for record in records:
                record[field] = record.get(field) and datetime.strptime(str(record[field]), pattern[1])
    return list(records)
