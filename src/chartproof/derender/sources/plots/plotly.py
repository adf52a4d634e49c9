"""Plotly figures, as the dict or JSON that they are saved as."""

import base64
import html
import re
from collections.abc import Mapping
from decimal import Decimal
from typing import Any

from chartproof.chart.cells import is_gap, text_of
from chartproof.chart.grid import check_size
from chartproof.chart.periods import readings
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
from chartproof.derender.sources.table import Style
from chartproof.errors import InputError

Spec = Mapping[str, Any]

_WORDS = load("sources")["plotly"]
_BREAK = re.compile(r"<br ?/?>", re.IGNORECASE)
_TAG = re.compile(r"</?[a-z][^<>]*>", re.IGNORECASE)


def is_figure(source: Spec) -> bool:
    traces = source.get("data")
    if not isinstance(traces, list | tuple) or not all(isinstance(trace, Mapping) for trace in traces):
        return False
    arrays = (trace.get(key) for trace in traces[:10] for key in _WORDS["arrays"])
    return isinstance(source.get("layout"), Mapping) or any(map(_is_array, arrays))


def read(figure: Spec) -> Plot:
    figure = figure if "data" in figure else {"data": [figure]}  # a trace on its own
    layout = figure.get("layout") or {}
    traces = [trace for trace in figure["data"] if trace.get("visible", True) is True]
    traces = [trace for trace in traces if not _is_decoration(trace)]
    _check(figure, layout, traces)
    title = layout.get("title") or {}
    subtitle = title.get("subtitle") if isinstance(title, Mapping) else None
    titles = [_text(line) for text in (title, subtitle) for line in _BREAK.split(_raw(text))]
    if not traces:
        raise InputError(message("no_marks"))
    if traces[0].get("type") == "pie":
        return _pie(traces[0], layout, titles)
    across = "y" if any(_is_horizontal(trace, layout) for trace in traces) else "x"
    axis = _axis(traces[0], layout, across)
    labels = [_labels(trace, axis, across) for trace in traces]
    shown = _in_view([label for own in labels for label in own if label], axis)
    series = [_series(trace, layout, across, own, shown) for trace, own in zip(traces, labels, strict=True)]
    doubts = _odd_ticks(_axis(traces[0], layout, "x" if across == "y" else "y"))
    return Plot(series, _text(axis.get("title")), titles, warnings=doubts)


def _check(figure: Spec, layout: Spec, traces: list[Spec]) -> None:
    if figure.get("frames"):
        raise refusal("the frames of an animation")
    defaults = (
        (layout.get("template") or {}).get("layout", {})
        if not isinstance(layout.get("template"), str)
        else {}
    )
    for trace in traces:
        if (kind := trace.get("type", "scatter")) not in _WORDS["traces"]:
            raise refusal(f"a {kind!r} trace")
        settings = [(key, trace.get(key)) for key in _WORDS["trace_settings"]]
        settings += [
            (key, layout.get(key, defaults.get(key))) for key in _WORDS["layout_settings"] if kind == "bar"
        ]
        for key, value in settings:
            if _is_array(value) or (value and text_of(value) != "0"):
                raise refusal(repr(key))
    panels = {_panel(trace, layout) for trace in traces}
    if len(panels) > 1 or (len(traces) > 1 and traces[0].get("type") == "pie"):
        notes = [_text(note) for note in layout.get("annotations", []) if note.get("xref") == "paper"]
        raise InputError(message("panels", names=", ".join(notes) or f"{max(len(panels), 2)} subplots"))


def _panel(trace: Spec, layout: Spec) -> tuple[str, ...]:
    """The axes that frame the trace. A second axis lies over the first, in the same panel."""
    if trace.get("type") == "pie":
        return ("pie",)
    names = (_axis(trace, layout, xy).get("overlaying") or trace.get(f"{xy}axis", xy) for xy in "xy")
    return tuple(re.sub(r"(?<=^[xy])1$", "", name) for name in names)


def _is_decoration(trace: Spec) -> bool:
    """Labels, a fitted line, or the unseen edges of a band of uncertainty."""
    if trace.get("type", "scatter") not in ("scatter", "scattergl") or trace.get("stackgroup"):
        return False
    unseen = number_of((trace.get("line") or {}).get("width")) == 0 and trace.get("mode", "lines") == "lines"
    return (
        trace.get("mode") == "text"
        or "trendline</b>" in str(trace.get("hovertemplate"))
        or trace.get("fill") == "toself"
        or (unseen and not str(trace.get("fill")).startswith("tozero"))
    )


def _is_horizontal(trace: Spec, layout: Spec) -> bool:
    if trace.get("type") == "bar":
        return bool(trace.get("orientation", "h" if "y" not in trace else "v") == "h")
    return any(_is_text(value) for value in _array(trace.get("y"))[:100])


def _is_text(value: Any) -> bool:
    return number_of(value) is None and not is_gap(text_of(value))


def _labels(trace: Spec, axis: Spec, across: str) -> list[str]:
    count = len(_array(trace.get("x" if across == "y" else "y")))
    places = _array(trace[across]) if across in trace else _counted(trace, across, count)
    if places and _is_array(places[0]):  # categories on two levels
        places = [" ".join(map(text_of, parts)) for parts in zip(*map(_array, places), strict=True)]
    return [label_of(place, is_date=axis.get("type") == "date") for place in places]


def _series(trace: Spec, layout: Spec, across: str, labels: list[str], shown: set[str]) -> Series:
    along = "x" if across == "y" else "y"
    values, axis = _array(trace.get(along)), _axis(trace, layout, across)
    if any(_is_text(value) for value in values):
        raise refusal(f"text or dates on its {along} axis of values")
    ticks = dict(zip(map(label_of, _array(axis.get("tickvals"))), _array(axis.get("ticktext")), strict=False))
    if trace.get("mode") == "markers" and not ticks and any((number_of(x) or 0) % 1 for x in labels):
        raise refusal("a scatter plot of two quantities")
    value_axis = _axis(trace, layout, along)
    style = _style(trace, value_axis, along)
    points = [
        (_text(ticks.get(label, label)), style.show(as_number(value)))
        for label, value in zip(labels, values, strict=False)  # Plotly, too, stops at the shorter
        if label in shown
    ]
    return Series(_text(trace.get("name")), points, _text(value_axis.get("title")))


def _counted(trace: Spec, across: str, count: int) -> list[float]:
    start, step = number_of(trace.get(f"{across}0", 0)), number_of(trace.get(f"d{across}", 1))
    if start is None or step is None:
        raise refusal(f"'{across}0' with a date")
    return [start + index * step for index in range(count)]


def _in_view(labels: list[str], axis: Spec) -> set[str]:
    ends = [label_of(end, is_date=axis.get("type") == "date") for end in _array(axis.get("range"))]
    if len(ends) != 2 or not all(ends) or axis.get("autorange") is True:
        return set(labels)
    if any(map(_is_text, ends)) or axis.get("type") == "date":  # ISO dates sort as text
        return {x for x in labels if not readings(x) or min(ends)[: len(x)] <= x <= max(ends)}
    low, high = sorted(10 ** float(end) if axis.get("type") == "log" else float(end) for end in ends)
    if axis.get("type") != "category" and not any(map(_is_text, labels)):
        return {label for label in labels if low <= float(label) <= high}
    order = dict.fromkeys([*map(label_of, _array(axis.get("categoryarray"))), *labels])
    shown = {label for place, label in enumerate(order) if low <= place <= high}
    if len(shown) < len(order) and axis.get("categoryorder", "trace") not in ("trace", "array"):
        raise refusal("a 'range' over sorted categories")
    return shown


def _odd_ticks(axis: Spec) -> list[str]:
    """A warning if the value axis is labelled by hand with other numbers, as a pyramid's is."""
    for place, text in zip(_array(axis.get("tickvals")), _array(axis.get("ticktext")), strict=False):
        if number_of(text) != number_of(place):
            return [message("odd_ticks", label=_text(text), position=float(place))]
    return []


def _style(trace: Spec, axis: Spec, along: str) -> Style:
    printed = re.search(rf"%\{{{along}:([^}}]+)\}}", str(trace.get("texttemplate")))
    code = axis.get("tickformat") or (printed and printed[1])
    return d3_style(code, _text(axis.get("tickprefix")), axis.get("ticksuffix") or "")


def _pie(trace: Spec, layout: Spec, titles: list[str]) -> Plot:
    """Plotly adds up the values of a label, and counts the labels if there are no values."""
    labels = [_text(label_of(label)) for label in _array(trace.get("labels"))]
    values = _array(trace["values"]) if "values" in trace else [1] * len(labels)
    hidden = set(map(text_of, _array(layout.get("hiddenlabels"))))
    sums: dict[str, Decimal] = {}
    for label, value in zip(labels or map(str, range(len(values))), values, strict=False):
        if label not in hidden and number_of(value) is not None:
            sums[label] = sums.get(label, Decimal(0)) + Decimal(text_of(value))
    if any(total < 0 for total in sums.values()):
        raise refusal("a negative slice")
    # Plotly Express names its columns only here.
    named = {role: name for name, role in re.findall(r"([^=>]+)=%\{(\w+)\}", str(trace.get("hovertemplate")))}
    series = Series("", [(label, text_of(total)) for label, total in sums.items()], named.get("value", ""))
    dimension = named.get("label", "")
    return Plot([series], "" if dimension == "label" else dimension, [*titles, _text(trace.get("title"))])


def _axis(trace: Spec, layout: Spec, xy: str) -> Spec:
    number = trace.get(f"{xy}axis", xy)[1:]
    return layout.get(f"{xy}axis{number}") or (layout.get(f"{xy}axis") if number == "1" else None) or {}


def _is_array(value: Any) -> bool:
    if isinstance(value, Mapping):
        return "bdata" in value
    return isinstance(value, list | tuple) or getattr(value, "ndim", 0) > 0


def _array(value: Any) -> list[Any]:
    if isinstance(value, Mapping):  # a typed array, in base 64
        import numpy

        kind = "<" + value["dtype"].removesuffix("c")
        flat = numpy.frombuffer(base64.b64decode(value["bdata"]), kind)
        value = flat.reshape([int(size) for size in str(value.get("shape", -1)).split(",")])
    if not _is_array(value):
        return []
    check_size(len(value))
    return list(value)


def _raw(title: Any) -> str:
    text = title.get("text") if isinstance(title, Mapping) else title
    return "" if text is None else str(text)


def _text(title: Any) -> str:
    """A title or label without the HTML that Plotly allows in it."""
    return text_of(html.unescape(_TAG.sub("", _BREAK.sub(" ", _raw(title)))))
