"""What a chart shows."""

from collections.abc import Iterable
from typing import Literal

from chartproof.frozen import Frozen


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
    number: float
    amount: float
    step: float  # the worth of the last written digit
    unit: Unit = Unit()
    estimated: bool = False  # read off an axis, not printed


class Axis(Frozen):
    """The ends of the value axis, as amounts."""

    low: float
    high: float


class Chart(Frozen):
    """A table of numbers with its labels, in the order and orientation in which it was given."""

    title: str = ""  # as given
    topic: str = ""  # the title without its unit note and footnote marks
    dimension: str = ""  # the first header cell: what the rows are
    detail_names: tuple[str, ...] = ()  # the headers of further text columns
    rows: tuple[Label, ...]
    columns: tuple[Label, ...]
    values: tuple[tuple[Value | None, ...], ...]  # values[row][column]; None is a gap
    axis: Axis | None = None
    warnings: list[str] = []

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

        return build(rows, title, estimated, warnings)

    @property
    def estimated(self) -> bool:
        """Whether any value was read off an axis."""
        return any(value.estimated for row in self.values for value in row if value)

    def to_rows(self) -> list[list[str]]:
        """The table, header first, with numbers as the chart gives them."""
        return [[self.dimension, *(column.text for column in self.columns)]] + [
            [label.text, *(value.text if value else "" for value in row)]
            for label, row in zip(self.rows, self.values, strict=True)
        ]
