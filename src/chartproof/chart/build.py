"""From rows of cells to a Chart."""

from collections.abc import Iterable, Sequence
from functools import reduce

from chartproof.chart.cells import Exact, decimal_mark, is_gap, text_of
from chartproof.chart.forecasts import first_forecast_year, future, marked_forecasts, says_forecast
from chartproof.chart.grid import find_grid, whole_grid
from chartproof.chart.labels import Heading, in_company, make_labels, read_header, read_heading
from chartproof.chart.layout import Layout, first_column_labels, lay_out
from chartproof.chart.model import Axis, Chart, Label, Unit, Value
from chartproof.chart.roles import find_roles
from chartproof.chart.units import NO_UNIT, bracketed_units, has_unread_scale, inherit
from chartproof.chart.values import clash, column_units, read_values, spoken
from chartproof.chart.words import load, message


def build(
    rows: Iterable[Iterable[object]],
    *,
    title: str = "",
    estimated: bool = False,
    warnings: Iterable[str] = (),
    headed: bool = False,
    continental: bool = False,
    measure: Heading | None = None,
    notes: Iterable[str] = (),
    labelled: bool = False,
) -> Chart:
    """`headed`: the first row is surely the header. `continental`: the source hints at decimal commas.

    `measure` is the header that the values had, if the table has been made wide before. `notes` stood around
    the table. `labelled`: the rows are one header, one column of labels and values, so no layout is guessed.
    """
    doubts = list(warnings)
    grid = whole_grid(rows) if labelled else find_grid(rows, doubts, headed=headed)
    layout = first_column_labels(grid) if labelled else lay_out(grid)
    title = title or next(iter(grid.above), "")
    notes = [line for line in (*grid.above, *grid.below, *map(text_of, notes)) if line and line != title]
    heading, measure = read_heading(text_of(title)), measure or read_header(layout.measure)
    headers = in_company(read_header(column.header) for column in layout.series)
    stubs = in_company(map(read_heading, layout.labels.cells))

    cells = ((text, n) for c in layout.series for text, n in zip(c.cells, c.numbers, strict=True) if n)
    mark, unsure = decimal_mark(cells, suspect=continental)
    doubts += unsure
    overall = reduce(inherit, [measure.unit, heading.unit, *_noted_units(notes, layout)])
    units = column_units([header.marked.text for header in headers], [h.unit for h in headers], overall)
    doubts += [
        message("unread_scale", heading=given.text)
        for given in (heading, *headers)
        if overall.scale == 1
        and has_unread_scale(given.name, headers[0].unit if given is heading else given.unit)
    ]
    doubts += filter(None, (_two_units(header) for header in headers))
    row_units = [stub.unit for stub in stubs]
    by_column = [
        read_values(
            column,
            unit,
            row_units,
            context=f"{column.header} {heading.name[:200]}",
            mark=mark,
            estimated=estimated,
            warnings=doubts,
        )
        for column, unit in zip(layout.series, units, strict=True)
    ]
    by_row = list(zip(*by_column, strict=True))

    context = " ".join([heading.name, layout.labels.header, headers[0].name if len(headers) == 1 else ""])
    row_labels = make_labels(
        stubs,
        find_roles([stub.name for stub in stubs], by_row, context, across=False),
        [tuple(column.cells[row] for column in layout.details) for row in range(len(stubs))],
        header=layout.labels.header,
        unnamed="row",
        warnings=doubts,
    )
    column_labels = make_labels(
        headers,
        find_roles([header.name for header in headers], by_column, context, across=True),
        [()] * len(headers),
        header="",
        unnamed="series" if len(headers) > 1 else "",
        warnings=doubts,
    )
    row_labels, column_labels = _with_forecasts(row_labels, stubs, column_labels, headers, heading, notes)

    gaps = [
        (row, index, cell)
        for index, column in enumerate(layout.series)
        for row, cell in enumerate(column.cells)
        if cell and not column.numbers[row]
    ]
    if unread := [(row, cell) for row, _, cell in gaps if not is_gap(cell)]:
        row, cell = unread[0]
        doubts.append(message("not_exact", cell=cell, row=row_labels[row].name, count=len(unread)))
    places = [column.place for column in (layout.labels, *layout.details, *layout.series)]
    measured = "" if measure.text.lower() in load("layout")["placeholders"] else measure.name
    return Chart(
        title=title,
        topic=heading.name or measured,
        dimension=layout.labels.header,
        measure=measured,
        detail_names=tuple(column.header for column in layout.details),
        rows=tuple(row_labels),
        columns=tuple(column_labels),
        values=tuple(by_row),
        gap_texts=tuple(gaps),
        column_order=()
        if places == sorted(places)
        else tuple(sorted(range(len(places)), key=places.__getitem__)),
        notes=tuple(notes),
        warnings=list(dict.fromkeys(doubts)),
    )


def amend(chart: Chart, *, title: str | None, estimated: bool) -> Chart:
    """Apply the caller's word to a chart that was made without it."""
    if title and title != chart.title:  # a title gives the unit and the scale, so the cells are read again
        units = {value.unit for value in _numbers(chart)}
        decimals = {value.text for value in _numbers(chart) if value.text == f"{value.number:.3f}"}
        measure = read_header(chart.measure)
        if chart.measure and len(units) == 1 and read_heading(chart.title).unit == NO_UNIT:
            measure = measure._replace(unit=units.pop())
        again = build(
            [[Exact(cell) if cell in decimals else cell for cell in row] for row in chart.to_rows()],
            title=title,
            estimated=chart.estimated,
            warnings=chart.warnings,
            headed=True,
            measure=measure,
            notes=chart.notes,
            labelled=not chart.detail_names and not chart.column_order and any(r.text for r in chart.rows),
        )
        kept = {
            "axis": _axis_of(again, chart),
            "sampled": chart.sampled,
            "values": _as_exact_as(again, chart),
        }
        chart = again.model_copy(update=kept)
    if estimated:
        values = tuple(
            tuple(value and value.model_copy(update={"estimated": True}) for value in row)
            for row in chart.values
        )
        chart = chart.model_copy(update={"values": values})
    return chart


def _numbers(chart: Chart) -> list[Value]:
    return [value for row in chart.values for value in row if value]


def _axis_of(chart: Chart, earlier: Chart) -> Axis | None:
    """The earlier chart's axis at this one's scale. Its length says how far off an estimate may be."""
    new, old = (max(abs(value.amount) for value in _numbers(one)) for one in (chart, earlier))
    factor = float(f"{new / old:.12g}") if old else 1
    return earlier.axis and Axis(low=earlier.axis.low * factor, high=earlier.axis.high * factor)


def _as_exact_as(chart: Chart, earlier: Chart) -> tuple[tuple[Value | None, ...], ...]:
    """The chart's values, of which those that were printed in the earlier one still are."""
    if (len(chart.rows), len(chart.columns)) != (len(earlier.rows), len(earlier.columns)):
        return chart.values
    return tuple(
        tuple(
            value.model_copy(update={"estimated": was.estimated}) if value and was else value
            for value, was in zip(*rows, strict=True)
        )
        for rows in zip(chart.values, earlier.values, strict=True)
    )


def _two_units(header: Heading) -> str | None:
    """A warning for a header that contradicts itself, as "Rent (€)" does above a row of units with "$"."""
    for other in bracketed_units(header.text):
        if clash(header.unit, other):
            return message("clashing_units", column=header.text, own=spoken(header.unit), other=spoken(other))
    return None


def _noted_units(notes: Sequence[str], layout: Layout) -> list[Unit]:
    """Units given apart from the title: in a line such as "Figures in millions", or a column named Unit."""
    lines = [
        f"({note})" if note.count(" ") < 4 else note.rstrip(".") for note in notes[:10] if note[:1].isalnum()
    ]
    lines += notes[:10]
    lines += [f"({c.cells[0]})" for c in layout.details if c.header.lower() == "unit" and c.distinct == 1]
    found = (read_heading(line).unit for line in lines if not line.lower().startswith(("source", "*")))
    return [next((unit for unit in found if unit != NO_UNIT), NO_UNIT)]


def _with_forecasts(
    rows: list[Label],
    stubs: Sequence[Heading],
    columns: list[Label],
    headers: Sequence[Heading],
    title: Heading,
    notes: Sequence[str],
) -> tuple[list[Label], list[Label]]:
    """Marks on labels say which figures are forecasts. Without any, a title that says so covers them."""
    notes = [*notes, title.text.partition(" (")[2]]
    down = marked_forecasts(rows, [stub.marked for stub in stubs], notes)
    across = marked_forecasts(columns, [header.marked for header in headers], notes)
    if len(columns) > 1 or not down:
        across |= {index for index, header in enumerate(headers) if says_forecast(header.name)}
    if any(label.period for label in columns):
        down |= {index for index, stub in enumerate(stubs) if says_forecast(stub.name)}
    starred_title = marked_forecasts([Label(text="", name="")], [title.marked], notes)
    if not down and not across and (says_forecast(title.text) or starred_title):
        since = first_forecast_year(title.text)
        down, across = (
            {index for index, label in enumerate(labels) if label.period and label.period.start >= since}
            for labels in (rows, columns)
        )
        if not any(label.period for label in (*rows, *columns)):
            across = set(range(len(columns)))
    return _flagged(rows, down | future(rows)), _flagged(columns, across | future(columns))


def _flagged(labels: list[Label], forecasts: set[int]) -> list[Label]:
    return [
        label.model_copy(update={"forecast": True}) if i in forecasts else label
        for i, label in enumerate(labels)
    ]
