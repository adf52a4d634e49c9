"""A chart with what it takes to find its labels."""

import re
from collections import defaultdict
from functools import cached_property
from typing import NamedTuple

from chartproof.chart import Chart, Unit
from chartproof.claims.grid import Grid, Side, measure
from chartproof.claims.parse.link import Linker
from chartproof.claims.parse.terms import Names, Stretch, plays
from chartproof.claims.wording import Wording
from chartproof.tools.words import LONGEST_LABEL, WORDS, clipped, error, nearest, quoted, visible


class Found(NamedTuple):
    side: Side
    members: tuple[int, ...]
    exact: bool = True


class Table:
    def __init__(self, chart: Chart) -> None:
        self.chart = chart
        self.grid = Grid(chart)
        self._wording = Wording(self.grid)

    def side(self, word: str) -> Side:
        return self.grid.row_side if word == "row" else self.grid.row_side.other

    def word(self, side: Side) -> str:
        return "row" if side is self.grid.row_side else "column"

    def label(self, side: Side, member: int) -> str:
        """As the table has it, unless more is needed to tell it from another."""
        label = self.grid.labels[side][member]
        is_own = label.text and len(self._index[side][_key(label.text)]) == 1
        return clipped(label.text if is_own else self._wording.bare_name(side, member))

    def unit_for(self, unit: Unit) -> Unit:
        """The chart's own unit or, where it mixes scales ("1.2bn", "800m"), one with none."""
        scales = {other.scale for other in self.grid.units if measure(other) == measure(unit)}
        return unit if len(scales) == 1 else unit.model_copy(update={"scale": 1})

    def is_heading(self, text: str) -> bool:
        """Whether it heads a column of labels, as "Year" does, and is no label itself."""
        headings = map(_key, (self.chart.dimension, *self.chart.detail_names))
        return _key(text) in headings and not any(_key(text) in index for index in self._index)

    def find(self, text: str, first: Side) -> Found:
        """What a label means: on the side where it was named if it is there, else as a sentence is read."""
        if not (key := _key(text)):
            raise error("blank_label")
        for side in (first, first.other):
            if members := self._index[side].get(key):
                return Found(side, tuple(members), exact=len(members) == 1)
        if self.grid.lone and key in WORDS["aliases"]["labels"]["only_series"]:
            return Found(Side.SERIES, (0,))
        if len(text) <= 2 * LONGEST_LABEL and (found := self._linked(text)):
            return found
        rows, columns = (
            nearest(text, dict.fromkeys(label.text or label.name for label in labels))
            for labels in (self.chart.rows, self.chart.columns)
        )
        raise error("no_label", label=quoted(text), rows=rows, columns=columns)

    def _linked(self, text: str) -> Found | None:
        terms = [term for term in self._linker.link(text) if not plays(term, "determiner", "the")]
        if self.grid.lone and terms and all(plays(term, "topic") for term in terms):
            return Found(Side.SERIES, (0,))
        match [term for term in terms if not plays(term, "topic")]:
            case [Names() as names]:
                return Found(names.side, names.members, exact=False)
            case [Stretch() as stretch]:
                return Found(Side.POINTS, tuple(range(stretch.first, stretch.last + 1)), exact=False)
        return None

    @cached_property
    def _linker(self) -> Linker:
        return Linker(self.grid)

    @cached_property
    def _index(self) -> list[dict[str, list[int]]]:
        """By side. A label's own text wins over another's name, and that over a further text column."""
        indexes = []
        for side, labels in zip(Side, self.grid.labels, strict=True):
            tiers: list[dict[str, list[int]]] = [defaultdict(list) for _ in range(3)]
            for member, label in enumerate(labels):
                names = {label.name, self._wording.bare_name(side, member)}
                names |= {clipped(name) for name in (label.text, *names)}
                for tier, texts in zip(tiers, (label.details, names, [label.text]), strict=True):
                    for key in set(map(_key, texts)):
                        tier[key].append(member)
            indexes.append({**tiers[0], **tiers[1], **tiers[2]})
        return indexes


def _key(text: str) -> str:
    return re.sub(r"[\s_]+", " ", visible(text)).strip().casefold()
