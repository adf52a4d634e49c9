"""What holds of every chart that was read, and may not of one that was changed by hand."""

import math
from collections.abc import Iterator

from chartproof.chart.model import Chart
from chartproof.chart.words import message
from chartproof.errors import InputError


def sound(chart: Chart) -> Chart:
    """The chart, if its fields agree. A validator would miss what `model_copy` has changed."""
    for place, fault in _faults(chart):
        raise InputError(message("unsound_chart", place=place, cause=message(fault)))
    return chart


def _faults(chart: Chart) -> Iterator[tuple[str, str]]:
    for row, values in enumerate(chart.values):
        for column, value in enumerate(values):
            if value and not (value.step > 0 and value.unit.scale > 0):
                yield f"values.{row}.{column}", "no_size"
            if value and not math.isclose(value.amount, value.number * value.unit.scale):
                yield f"values.{row}.{column}", "other_amount"
    for side, labels in (("rows", chart.rows), ("columns", chart.columns)):
        if len({label.period is None for label in labels if label.role == "item"}) > 1:
            yield side, "partly_time"
        for index, label in enumerate(labels):
            if label.period and not 0 < label.period.end - label.period.start < math.inf:
                yield f"{side}.{index}.period", "backward"
    if chart.axis and not 0 <= chart.axis.high - chart.axis.low < math.inf:
        yield "axis", "backward"
