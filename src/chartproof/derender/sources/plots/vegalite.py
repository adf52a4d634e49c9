"""Vega-Lite specs with inline data, which is also what Altair writes."""

import statistics
from collections.abc import Callable, Iterator, Mapping
from datetime import datetime
from decimal import Decimal
from typing import Any

from chartproof.chart.cells import text_of
from chartproof.chart.words import load, message
from chartproof.derender.sources.plots.series import (
    Plot,
    Series,
    as_number,
    d3_style,
    label_of,
    number_of,
    refusal,
)
from chartproof.derender.sources.plots.vegadata import Spec, column, records_of
from chartproof.derender.sources.sheets.formats import show_date
from chartproof.errors import InputError

_WORDS = load("sources")["vega_lite"]
_AGGREGATES: dict[str, Callable[[list[Decimal]], Any]] = {
    "sum": sum,
    "mean": statistics.mean,
    "average": statistics.mean,
    "median": statistics.median,
    "min": min,
    "max": max,
    "count": len,
}


def is_spec(source: Spec) -> bool:
    schema = source.get("$schema")
    return (
        (isinstance(schema, str) and "vega" in schema)
        or (
            isinstance(source.get("encoding", source.get("spec")), Mapping)
            and not source.keys().isdisjoint(["mark", "layer", "facet", "repeat"])
        )
    ) or any(_are_views(source.get(key)) for key in ("layer", "concat", "hconcat", "vconcat"))


def _are_views(views: object) -> bool:
    return isinstance(views, list) and any(isinstance(view, Mapping) for view in views[:1])


def read(spec: Spec) -> Plot:
    if "marks" in spec or "/vega/" in str(spec.get("$schema")):
        raise refusal("Vega's own grammar")
    layers = list(_layers(spec, {}))
    drawn = [layer for layer in layers if not _is_annotation(layer)]
    if not drawn:
        raise InputError(message("no_marks"))
    # A format may be given only for the labels that a text layer prints.
    formats = {text.get("field"): text.get("format") for x in layers if (text := x["encoding"].get("text"))}
    plots = [_plot(layer, spec, formats) for layer in drawn]
    title = next((layer["title"] for layer in layers if layer.get("title")), "")
    titles = [title.get("text"), title.get("subtitle")] if isinstance(title, Mapping) else [title]
    series = [one for plot in plots for one in plot.series]
    return Plot(series, plots[0].dimension, [_lines(text) for text in titles])


def _layers(view: Spec, parent: Spec) -> Iterator[Spec]:
    """Each mark, with the data, transforms, encoding and title that it inherits."""
    if panels := [key for key in _WORDS["panels"] if key in view]:
        raise InputError(message("panels", names=repr(panels[0])))
    encoding = dict(parent.get("encoding", {}))
    for name, channel in (view.get("encoding") or {}).items():
        inherits = isinstance(channel, Mapping) and channel.keys().isdisjoint(["value", "datum"])
        encoding[name] = {**(encoding.get(name) or {}), **channel} if inherits else channel
    whole = {
        "data": view.get("data", parent.get("data")),
        "transform": [
            *(parent.get("transform", []) if "data" not in view else []),
            *view.get("transform", []),
        ],
        "encoding": {name: channel for name, channel in encoding.items() if channel},
        "title": parent.get("title") or view.get("title"),
    }
    if "layer" in view:
        for layer in view["layer"]:
            yield from _layers(layer, whole)
    else:
        mark = view["mark"]
        yield whole | {"mark": mark if isinstance(mark, Mapping) else {"type": mark}}


def _is_annotation(layer: Spec) -> bool:
    """Labels, reference lines, error bars, and a band between two edges."""
    kind, encoding = layer["mark"]["type"], layer["encoding"]
    unseen = number_of(encoding.get("opacity", {}).get("value", layer["mark"].get("opacity"))) == 0
    ranged = kind in ("area", "rect") and ("x2" in encoding or "y2" in encoding)
    return kind in _WORDS["annotations"] or ranged or (unseen and kind in ("point", "circle"))


def _plot(layer: Spec, spec: Spec, formats: Mapping[str, Any]) -> Plot:
    channels = _channels(layer)
    records = records_of(layer, spec.get("datasets", {}))
    across, along = _axes(layer, channels, records)
    label, value = channels[across], channels[along]
    labels = _labels(label, records)
    if layer["mark"]["type"] in ("point", "circle", "square") and any(
        (number_of(x) or 0) % 1 for x in labels
    ):
        raise refusal("a scatter plot of two quantities")
    splits = {
        (channel["field"], channel.get("timeUnit")): channel
        for name, channel in channels.items()
        if name in _WORDS["series_channels"] and "field" in channel and channel.get("type") != "quantitative"
    }
    splits.pop((label["field"], label.get("timeUnit")), None)
    names = [" ".join(parts) for parts in zip(*(_labels(c, records) for c in splits.values()), strict=True)]
    if "aggregate" in value:
        _check_groups(layer, value, records, [labels, names or labels])
    own = next((text_of(c["datum"]) for n, c in channels.items() if "datum" in c and n not in "xy"), "")
    values = column(records, value["field"]) if "field" in value else [1] * len(records)
    axis = value.get("axis") or {}
    code = (
        axis.get("format")
        or formats.get(value.get("field", ""))
        or spec.get("config", {}).get("numberFormat")
    )
    style, grouped = d3_style(code), dict[str, list[tuple[str, Any]]]()
    for name, text, number in zip(names or [own] * len(records), labels, values, strict=True):
        if _in_view(text, label):
            grouped.setdefault(name, []).append((text, number))
    series = [
        Series(name, [(x, style.show(as_number(y))) for x, y in _aggregated(points, value)], _title(value))
        for name, points in grouped.items()
    ]
    return Plot(series, _title(label))


def _channels(layer: Spec) -> dict[str, Spec]:
    if (kind := layer["mark"]["type"]) not in _WORDS["marks"]:
        raise refusal(f"the mark {kind!r}")
    channels = {}
    for name, given in layer["encoding"].items():
        if name in _WORDS["panel_channels"]:
            raise InputError(message("panels", names=f"a facet by {name!r}"))
        if name in _WORDS["channels"]:
            raise refusal(f"the channel {name!r}")
        if isinstance(given, Mapping):
            condition = given.get("condition")  # what a selection shows until the reader clicks
            channels[name] = condition if isinstance(condition, Mapping) and "field" in condition else given
            if used := next((key for key in _WORDS["settings"] if given.get(key) not in (None, False)), None):
                raise refusal(repr(used))
            if given.get("stack") == "normalize" and name != "theta":
                raise refusal("'stack': 'normalize'")
            if "labelExpr" in (given.get("axis") or given.get("legend") or {}):
                raise refusal("'labelExpr'")
    return channels


def _axes(layer: Spec, channels: dict[str, Spec], records: list[Spec]) -> tuple[str, str]:
    """The channel of the labels, and that of the values."""

    def is_quantity(name: str) -> bool:
        channel = channels.get(name, {})
        if "aggregate" in channel or "type" in channel or "field" not in channel:
            return "aggregate" in channel or (channel.get("type") == "quantitative" and "field" in channel)
        return all(number_of(cell) is not None for cell in column(records, channel["field"]) if text_of(cell))

    pairs = [("x", "y"), ("y", "x")][:: -1 if layer["mark"].get("orient") == "horizontal" else 1]
    pairs += [("color", "theta"), ("fill", "theta"), ("color", "x"), ("color", "y")]
    for across, along in pairs:
        if "field" in channels.get(across, {}) and "aggregate" not in channels[across] and is_quantity(along):
            return across, along
    raise refusal("no pair of a field of labels and a quantitative field")


def _labels(channel: Spec, records: list[Spec]) -> list[str]:
    unit = channel.get("timeUnit") or ""
    is_date = bool(unit) or channel.get("type") == "temporal"
    labels = [label_of(cell, is_date=is_date) for cell in column(records, channel["field"])]
    if not unit:
        return labels
    name = unit.get("unit", "") if isinstance(unit, Mapping) and unit.keys() <= {"unit", "utc"} else unit
    if not (code := _WORDS["time_units"].get(str(name).removeprefix("utc"))):
        raise refusal(f"the timeUnit {unit!r}")
    try:  # "2020" and "2020-03" stand for their first days
        return [x and show_date(datetime.fromisoformat(x + "-01-01"[len(x) - 4 :]), code) for x in labels]
    except ValueError:
        raise refusal(f"the timeUnit {unit!r} on dates that are not written as 2024-03-25") from None


def _in_view(label: str, channel: Spec) -> bool:
    domain = (channel.get("scale") or {}).get("domain")
    if not isinstance(domain, list):
        return bool(label) or channel.get("type") not in ("temporal", "quantitative")
    if channel.get("timeUnit") or any(isinstance(end, Mapping) for end in domain):
        raise refusal("a 'domain' of dates on its axis of labels")
    ends = [label_of(end, is_date=channel.get("type") == "temporal") for end in domain]
    if channel.get("type") == "temporal":  # ISO dates sort as text
        return min(ends)[: len(label)] <= label <= max(ends)
    if channel.get("type") == "quantitative":
        return bool(label) and min(map(float, ends)) <= float(label) <= max(map(float, ends))
    return label in ends


def _check_groups(layer: Spec, value: Spec, records: list[Spec], keys: list[list[str]]) -> None:
    """Every plain field, even a tooltip's, splits an aggregate's groups. Only stacked sums stay the same."""
    if value["aggregate"] in ("sum", "count") and layer["mark"]["type"] in ("bar", "arc"):
        return
    groups = len(set(zip(*keys, strict=True)))
    for name, given in layer["encoding"].items():
        for channel in given if isinstance(given, list) else [given]:
            plain = "field" in channel and "aggregate" not in channel
            if plain and len(set(zip(*keys, _labels(channel, records), strict=True))) > groups:
                raise refusal(f"an aggregate that its {name!r} splits further")


def _aggregated(points: list[tuple[str, Any]], channel: Spec) -> list[tuple[str, Any]]:
    if not (name := channel.get("aggregate")):
        return points
    if not isinstance(name, str) or name not in _AGGREGATES:
        raise refusal(f"the aggregate {name!r}")
    groups: dict[str, list[Decimal]] = {label: [] for label, _ in points}
    for label, value in points:
        if name == "count" or number_of(value) is not None:
            groups[label].append(Decimal(1 if name == "count" else text_of(value)))
    # Through a float, so that a mean has 15 digits and not 28.
    return [(label, float(_AGGREGATES[name](group)) if group else None) for label, group in groups.items()]


def _title(channel: Spec) -> str:
    guide = channel.get("axis") or channel.get("legend") or {}
    field = str(channel.get("field", "")).replace("\\", "")
    if (name := channel.get("aggregate")) and name != "sum":
        field = "Count" if name == "count" else f"{name.capitalize()} {field}"
    return _lines(guide.get("title") or channel.get("title") or field)


def _lines(text: object) -> str:
    return " ".join(map(text_of, text)) if isinstance(text, list) else text_of(text)
