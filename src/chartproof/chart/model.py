"""What a chart shows."""

import csv
import io
import re
from collections.abc import Iterable
from typing import Literal, Self

from pydantic import FiniteFloat, model_validator

from chartproof.frozen import Frozen

# A leading sign is harmless only in a lone dash or a number with its unit: "-", "-4.5%", "-$3bn".
_FORMULA = re.compile(
    r"\s*(?:[=@＝＠＋－]|[-+](?!-*$|[$€£¥]?\.?\d[\d.,' ]*(?:[eE][-+]?\d+)? ?[%$€£a-zA-Z]*\*?$))"
)


class Unit(Frozen):
    """What the numbers count. "in million U.S. dollars" is a currency at a scale of 1e6."""

    kind: Literal["none", "percent", "points", "currency", "other"] = "none"
    name: str = ""  # as it reads after a number, without the scale: "U.S. dollars", "metric tons"
    currency: str | None = None  # ISO 4217, where known
    symbol: str = ""  # the currency sign, if the chart itself uses one
    scale: float = 1


class Period(Frozen):
    """A stretch of time in fractional years, end excluded: Q3 2024 runs from 2024.5 to 2024.75.

    Labels without a year ("Jan", "Q3", "Monday") count from year 0.
    """

    start: float
    end: float
    grain: Literal["day", "month", "quarter", "half", "year", "season", "span"]


class Label(Frozen):
    """The heading of a row or of a column of numbers."""

    text: str  # as the chart gives it: "2019*", "Revenue in million euros"
    name: str  # as a sentence would say it: "2019", "Revenue"
    details: tuple[str, ...] = ()  # a row's entries in further text columns
    role: Literal["item", "total", "other"] = "item"  # "total" is any summary of the items, an average too
    period: Period | None = None  # set on every item of an axis that is time, else on none
    forecast: bool = False


class Value(Frozen):
    """One number. For the cell "1,200" under "in millions", number is 1200, amount 1.2e9 and step 1e6."""

    text: str
    number: FiniteFloat
    amount: FiniteFloat
    step: FiniteFloat  # the worth of the last written digit
    unit: Unit = Unit()
    estimated: bool = False  # read off an axis, not printed


class Axis(Frozen):
    """The ends of the value axis, as amounts."""

    low: float
    high: float


class Chart(Frozen):
    """A table of numbers with its labels, in the order and orientation in which it was given."""

    version: Literal[1] = 1  # of the chart's JSON form
    title: str = ""  # as given
    topic: str = ""  # the title without its unit note and footnote marks
    dimension: str = ""  # the first header cell: what the rows are
    measure: str = ""  # what the values are, where a long table's header said so before it was made wide
    detail_names: tuple[str, ...] = ()  # the headers of further text columns
    rows: tuple[Label, ...]
    columns: tuple[Label, ...]
    values: tuple[tuple[Value | None, ...], ...]  # values[row][column]; None is a gap
    gap_texts: tuple[tuple[int, int, str], ...] = ()  # row, column and what stood in a gap: "-", "<1"
    column_order: tuple[int, ...] = ()  # for to_rows, if it is not label, details, values
    notes: tuple[str, ...] = ()  # the lines around the table, other than its title
    axis: Axis | None = None
    sampled: bool = False  # a line known at these labels only, which may go higher or lower between them
    warnings: list[str] = []

    @model_validator(mode="after")
    def _check_shape(self) -> Self:
        width = 1 + len(self.detail_names) + len(self.columns)
        if len(self.values) != len(self.rows) or any(len(row) != len(self.columns) for row in self.values):
            raise ValueError("values must have one row for each row label and one entry for each column")
        if not any(map(any, self.values)):
            raise ValueError("values must hold at least one number")
        if any(len(row.details) != len(self.detail_names) for row in self.rows):
            raise ValueError("each row must have one detail for each of detail_names")
        if self.column_order and sorted(self.column_order) != list(range(width)):
            raise ValueError("column_order must give each column's place once")
        return self

    @classmethod
    def from_rows(
        cls,
        rows: Iterable[Iterable[object]],
        *,
        title: str = "",
        estimated: bool = False,
        warnings: Iterable[str] = (),
    ) -> "Chart":
        """Read a table, header first. `estimated` values count only as exactly as the eye reads an axis."""
        from chartproof.chart.build import build  # build makes Charts, so it imports this module

        return build(rows, title=title, estimated=estimated, warnings=warnings)

    @property
    def estimated(self) -> bool:
        """Whether any value was read off an axis."""
        return any(value.estimated for row in self.values for value in row if value)

    def to_rows(self) -> list[list[str]]:
        """The table, header first, with numbers as the chart gives them."""
        gaps = {(row, column): text for row, column, text in self.gap_texts}
        table = [[self.dimension, *self.detail_names, *(column.text for column in self.columns)]]
        for row, (label, values) in enumerate(zip(self.rows, self.values, strict=True)):
            cells = (value.text if value else gaps.get((row, i), "") for i, value in enumerate(values))
            table.append([label.text, *label.details, *cells])
        return [[line[i] for i in self.column_order] for line in table] if self.column_order else table

    def to_csv(self) -> str:
        """The table as CSV. Text that a spreadsheet would run as a formula gets a leading apostrophe."""
        out = io.StringIO()
        safe = ([f"'{cell}" if _FORMULA.match(cell) else cell for cell in row] for row in self.to_rows())
        csv.writer(out, lineterminator="\n").writerows(safe)
        return out.getvalue()

    def _repr_html_(self) -> str:
        from chartproof.display.notebook import of_chart

        return of_chart(self)
