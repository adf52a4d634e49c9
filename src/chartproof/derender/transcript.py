"""What a model makes of a chart's image, before the second look."""

import re
from collections.abc import Mapping
from dataclasses import dataclass, field, replace

from chartproof.chart.build import build
from chartproof.chart.model import Chart


@dataclass(frozen=True)
class Transcript:
    """A rectangular table of text. A row's label comes first, and a gap is an empty cell."""

    header: list[str]
    body: list[list[str]]
    title: str = ""
    printed: bool = False  # whether the model's confidence suggests that it copied every value
    copied: frozenset[str] = frozenset()  # the digits of each value that it seems to have copied
    sampled: bool = False  # whether it is a line, read at its ticks only
    doubts: Mapping[str, str] = field(default_factory=dict)  # warnings, by cause

    def chart(self, title: str | None = None) -> Chart:
        """The model's word alone. A given `title` replaces the one that was read."""
        chart = build(
            [self.header, *self.body],
            title=title or self.title,
            estimated=bool(self.doubts) or not self.printed,
            warnings=self.doubts.values(),
            headed=True,
        )
        return chart.model_copy(update={"sampled": self.sampled})

    def is_copied(self, cell: str) -> bool:
        return self.printed or significant(cell) in self.copied

    def transposed(self) -> "Transcript":
        header, *body = map(list, zip(self.header, *self.body, strict=True))
        return replace(self, header=["", *header[1:]], body=body)


NOTHING = Transcript([""], [])  # what a model that lost its way has to say


def significant(number: str) -> str:
    """Its digits, without the zeros that one writer adds and another leaves out."""
    return re.sub(r"\D", "", number).strip("0")
