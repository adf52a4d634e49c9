"""The values of a table, each with the unit that its cell, column, row or title gives it."""

import math
from collections.abc import Sequence
from functools import cache, reduce
from itertools import combinations

from chartproof.chart.cells import Mark, Number
from chartproof.chart.currencies import narrows
from chartproof.chart.layout import Column
from chartproof.chart.model import Unit, Value
from chartproof.chart.units import NO_UNIT, inherit, is_wordlike, parse_unit, sense_of
from chartproof.chart.words import load, mentions, message

_COUNT = mentions(load("units")["counts"])
_RATIO = mentions(load("units")["ratios"])
_MILLIONS = Unit(scale=1e6)
_BARE_M = Unit(kind="other", name="m")


def column_units(headers: Sequence[str], noted: Sequence[Unit], title: Unit) -> list[tuple[Unit, Unit]]:
    """For each column, the unit that its header gives and what the title may add."""
    lone = len(headers) == 1
    own = [
        unit if unit != NO_UNIT or not (lone or title == NO_UNIT) else unit_as_header(header)
        for header, unit in zip(headers, noted, strict=True)
    ]
    alike = len(set(own)) == 1
    claimed = title in own  # a header repeats the title's unit, so the title speaks of that column
    counts = [bool(_COUNT.search(header)) and title.kind in ("currency", "percent") for header in headers]
    ratios = [bool(_RATIO.search(header)) and title.kind != "percent" for header in headers]
    apart = [count or ratio for count, ratio in zip(counts, ratios, strict=True)]
    return [
        (unit, NO_UNIT if (not alike and (claimed or unit.name)) or (other and not all(apart)) else title)
        for unit, other in zip(own, apart, strict=True)
    ]


def unit_as_header(header: str) -> Unit:
    """A header may be nothing but a unit: "Million euros", "Hours", "%"."""
    text = header.split(" (")[0]
    unit = parse_unit(text) if 2 < len(text) < 60 or text in ("%", "$", "€", "£", "kg", "km") else None
    return unit if unit and not text[0].isdigit() and not is_wordlike(text) else NO_UNIT


def read_values(
    column: Column,
    units: tuple[Unit, Unit],
    row_units: Sequence[Unit],
    *,
    context: str,
    mark: Mark,
    estimated: bool,
    warnings: list[str],
) -> list[Value | None]:
    """One column. `units` are its header's and the title's; `context` is the text that may explain an "m"."""
    header, title = units
    written = _written_units(column, context, mark, warnings)
    marked = [unit for unit, row in zip(written, row_units, strict=True) if unit.name and row is NO_UNIT]
    shared = marked[0].model_copy(update={"scale": 1.0}) if len({u.name for u in marked}) == 1 else NO_UNIT
    filled = [unit for unit, number in zip(written, column.numbers, strict=True) if number]
    if marked and not filled[0].name and len(marked) * 2 <= len(filled):
        shared = NO_UNIT  # a sign in the first cell stands for all, but a last row in "%" is only itself
    if both := next((pair for pair in combinations((shared, header, title), 2) if clash(*pair)), None):
        own, other = map(spoken, both)
        warnings.append(message("clashing_units", column=column.header, own=own, other=other))

    @cache
    def resolve(cell: Unit, row: Unit) -> tuple[Unit, int]:
        # A row that names its own measure is not covered by its neighbours, nor by the title's scale.
        levels = (header, row) if row.name and title.name else (header, row, title)
        unit = reduce(inherit, levels if row.name else (shared, *levels), cell)
        return unit, round(math.log10(unit.scale))

    values: list[Value | None] = []
    for text, number, cell_unit, row_unit in zip(
        column.cells, column.numbers, written, row_units, strict=True
    ):
        if number is None:
            values.append(None)
            continue
        unit, power = resolve(cell_unit, row_unit)
        digits, exponent = number.digits(mark), number.exponent
        values.append(  # powers of ten are applied in the text, where they are exact
            Value(
                text=text,
                number=float(f"{digits}e{exponent}") + 0.0,
                amount=float(f"{digits}e{exponent + power}") + 0.0,
                step=float(f"1e{exponent + power - len(digits.partition('.')[2])}"),
                unit=unit,
                estimated=estimated or number.about,
            )
        )
    return values


def clash(own: Unit, outer: Unit) -> bool:
    """Whether two statements of a unit cannot both hold: millions and billions, or euros and dollars."""
    if 1 != own.scale != outer.scale != 1:
        return True
    return (
        own.kind == outer.kind == "currency"
        and inherit(own, outer).currency != outer.currency
        and not (outer.symbol and narrows(own, outer))
    )


def spoken(unit: Unit) -> str:
    scales = (word for word, power in load("units")["scales"].items() if 10**power == unit.scale)
    return f"{next(scales, f'{unit.scale:,.0f}' * (unit.scale > 1))} {unit.name}".strip()


def _written_units(column: Column, context: str, mark: Mark, warnings: list[str]) -> list[Unit]:
    """The unit written in each cell, with "m" settled and a scale lent where one was left out."""
    units = [number.unit if number else NO_UNIT for number in column.numbers]
    if all(unit is NO_UNIT for unit in units):
        return units
    if kelvins := sense_of("K", context):
        units = [kelvins if cell[-1:] == "K" else u for cell, u in zip(column.cells, units, strict=True)]
    if _BARE_M in units:
        tight = not any(cell.endswith(" m") for cell in column.cells) or any(u.scale > 1 for u in units)
        metres = any(unit.name in ("km", "cm") for unit in units)
        meant = _BARE_M if metres else sense_of("m", context) or (_MILLIONS if tight else _BARE_M)
        units = [meant if unit == _BARE_M else unit for unit in units]
    scaled = [index for index, unit in enumerate(units) if unit.scale > 1]
    if len({units[index].scale for index in scaled}) != 1:
        return units
    # Beside "$3.2bn", "4.1" is billions too; beside "1.2k", "950" is just 950.
    lender = units[scaled[0]]
    sizes = [_size(column.numbers[index], mark) for index in scaled]
    low, high = min(sizes) / 10, max(sizes) * 10
    bare = [
        i for i, n in enumerate(column.numbers) if n and n.unit is NO_UNIT and low <= _size(n, mark) <= high
    ]
    if bare and (lender.scale > 1e3 or scaled == [0]):
        warnings.append(message("borrowed_scale", cell=column.cells[bare[0]], other=column.cells[scaled[0]]))
        for index in bare:
            units[index] = lender
    return units


def _size(number: Number | None, mark: Mark) -> float:
    return abs(float(number.digits(mark))) if number else 0
