"""A table read from an image, of which some cells were printed in it and the rest are estimates."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import NamedTuple

from chartproof.chart.build import build
from chartproof.chart.cells import Exact
from chartproof.chart.labels import read_header
from chartproof.chart.model import Axis, Chart
from chartproof.derender.look.scales import Scale
from chartproof.derender.look.text import Figure


class Cell(NamedTuple):
    figure: Figure
    printed: bool = False


@dataclass(frozen=True)
class Reading:
    rows: Sequence[str]
    series: Sequence[str]
    cells: Sequence[Sequence[Cell | None]]
    title: str = ""
    subtitle: str = ""
    measure: str = ""  # the title of the value axis
    dimension: str = ""
    scale: Scale | None = None
    sampled: bool = False
    warnings: Sequence[str] = ()

    def chart(self, title: str | None = None) -> Chart:
        """A given `title` replaces the one that was read, which may still give the unit."""
        chart = self._build(title, 1)
        worth = next(value.unit.scale for row in chart.values for value in row if value)
        # "2 M" on an axis that is titled "in millions" says the scale twice.
        if self.scale and worth >= 1e6 and worth == max(figure.scale for figure in self.scale.figures):
            chart, worth = self._build(title, worth), 1

        printed = [[bool(cell and cell.printed) for cell in row] for row in self.cells]
        if (len(chart.rows), len(chart.columns)) != (len(self.rows), len(self.series)):  # blanks were dropped
            alike = all(cell.printed for row in self.cells for cell in row if cell)
            printed = [[alike] * len(chart.columns)] * len(chart.rows)
        values = tuple(
            tuple(
                value and value.model_copy(update={"estimated": not exact})
                for value, exact in zip(*row, strict=True)
            )
            for row in zip(chart.values, printed, strict=True)
        )
        axis = None
        if self.scale:
            amounts = [figure.amount * worth for figure in self.scale.figures]
            amounts += [value.amount for row in values for value in row if value]
            axis = Axis(low=min(amounts), high=max(amounts))
        return chart.model_copy(update={"values": values, "axis": axis, "sampled": self.sampled})

    def _build(self, title: str | None, worth: float) -> Chart:
        lone = len(self.series) == 1
        header = [self.dimension, *([self.series[0] or self.measure] if lone else self.series)]
        body = [
            [label, *(_written(cell.figure, worth) if cell else "" for cell in row)]
            for label, row in zip(self.rows, self.cells, strict=True)
        ]
        return build(
            [header, *body],
            title=title or self.title,
            warnings=self.warnings,
            notes=[self.title, self.subtitle],
            labelled=True,
            measure=read_header(self.measure) if self.measure and self.measure not in header else None,
        )


def _written(figure: Figure, worth: float) -> str:
    if worth != 1:
        number = figure.amount / worth
        figure = figure._replace(number=number, scale=1, decimals=len(f"{number:.12g}".partition(".")[2]))
    return Exact(figure)
