"""What a model makes of a chart's image, before the second look."""

from collections.abc import Mapping
from dataclasses import dataclass, field

from chartproof.chart.build import build
from chartproof.chart.model import Chart


@dataclass(frozen=True)
class Transcript:
    """A rectangular table of text. A row's label comes first, and a gap is an empty cell."""

    header: list[str]
    body: list[list[str]]
    title: str = ""
    printed: bool = False  # whether the model's confidence suggests that it copied every value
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
