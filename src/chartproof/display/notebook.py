"""What `_repr_html_` gives: a fragment that loads nothing, runs nothing, and takes its theme's colours."""

from collections.abc import Sequence
from functools import cache
from typing import NamedTuple, TypeVar

from jinja2 import Environment, PackageLoader, StrictUndefined

from chartproof.chart import Chart, Value
from chartproof.display import verdicts
from chartproof.display.blocks import Block, Table
from chartproof.display.drawing import draw
from chartproof.results import Report, Summary

MAX_ROWS, MAX_COLUMNS = 20, 10  # of a chart's table
ELLIPSIS = "…"

T = TypeVar("T")


class Cut(NamedTuple):
    table: Table
    rows: int  # left out
    columns: int


def of_chart(chart: Chart) -> str:
    return _render("chart", warnings=chart.warnings, **_figure(chart))


def of_result(result: Summary | Report) -> str:
    template = "summary" if isinstance(result, Summary) else "report"
    warnings = dict.fromkeys(result.chart.warnings + result.warnings)
    return _render(template, result=result, warnings=list(warnings), **_figure(result.chart))


def of_blocks(blocks: Sequence[Block], warnings: Sequence[str]) -> str:
    return _render("blocks", blocks=blocks, warnings=warnings)


def _figure(chart: Chart) -> dict[str, object]:
    marked = chart.model_copy(update={"values": [list(map(_marked, row)) for row in chart.values]})
    return {
        "chart": chart,
        "drawing": draw(chart),
        "cut": _cut(marked.to_rows()),
        "value_count": sum(value is not None for row in chart.values for value in row),
    }


def _marked(value: Value | None) -> Value | None:
    """Not with ~, which in small type passes for a minus."""
    if value and value.estimated:
        return value.model_copy(update={"text": f"≈\N{NO-BREAK SPACE}{value.text.lstrip('~≈ ')}"})
    return value


def _cut(table: list[list[str]]) -> Cut:
    """Both ends stay, as either may hold the latest time."""
    header, *body = table
    rows = [header, *_ends(body, MAX_ROWS, [ELLIPSIS] * len(header))]
    return Cut(
        Table([_ends(row, MAX_COLUMNS, ELLIPSIS) for row in rows]),
        max(0, len(body) - MAX_ROWS),
        max(0, len(header) - MAX_COLUMNS),
    )


def _ends(items: list[T], most: int, gap: T) -> list[T]:
    return items if len(items) <= most else [*items[: most // 2], gap, *items[-(most // 2) :]]


def _render(template: str, **values: object) -> str:
    return _environment().get_template(f"{template}.html.jinja").render(values)


@cache
def _environment() -> Environment:
    environment = Environment(
        loader=PackageLoader("chartproof.display"),
        autoescape=True,
        undefined=StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
    )
    environment.globals["verdicts"] = verdicts
    environment.filters["clip"] = lambda text, most: (
        text if len(text) <= most else text[: most - 1] + ELLIPSIS
    )
    environment.filters["counted"] = lambda count, noun: f"{count:,} {noun}{'s' * (count != 1)}"
    return environment
