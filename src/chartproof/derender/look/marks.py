"""What measuring an image's marks gives."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from statistics import median
from typing import Literal, NamedTuple

from chartproof.derender.look.pixels import Box
from chartproof.derender.look.scales import Scale
from chartproof.derender.look.text import Figure, Text, plain

_SURE_TEXT = 0.97  # OCR's score
_SMALL = 11  # the height of a name, in pixels
_CLEAR = 10  # the height from which OCR needs no second reader
_PRECISION = 2.5  # pixels

Kind = Literal["bars", "lines", "areas", "pie"]


class Mark(NamedTuple):
    """A bar, a slice or a point of a line."""

    amount: float
    per_pixel: float  # how much the amount would change with the mark a pixel longer
    box: Box  # in the image; a point has no size
    beside: Text | None = None  # the number that is printed on it or next to it
    printed: Figure | None = None  # that number, once it is known to agree

    def agrees(self, figure: Figure) -> bool:
        return abs(figure.amount - self.amount) <= _PRECISION * self.per_pixel + figure.rounding


class Name(NamedTuple):
    """A label, and how sure the reading of it is, from 0 to 1."""

    words: str = ""
    score: float = 0
    small: bool = False  # whether OCR may take one letter for another, and be sure of it

    @classmethod
    def of(cls, text: Text | None) -> "Name":
        return (
            cls(text.words, text.score, text.size < _SMALL or not text.level)
            if text and plain(text.words)
            else cls()
        )


@dataclass(frozen=True)
class Measurement:
    kind: Kind
    rows: Sequence[Name]
    series: Sequence[Name]
    marks: Sequence[Sequence[Mark | None]]  # marks[row][series]
    scale: Scale | None = None
    turned: bool = False  # whether the value axis is horizontal
    sampled: bool = False  # whether a line has more detail than its rows hold
    doubts: Sequence[str] = ()  # causes, as wording.toml names them
    labels: Sequence[Text] = ()  # the texts that name the rows and the series

    @property
    def found(self) -> list[Mark]:
        return [mark for row in self.marks for mark in row if mark]

    @property
    def is_whole(self) -> bool:
        """Whether DePlot could add nothing, as every mark was measured and every text read beyond doubt."""
        names = [*self.rows, *(self.series if len(self.series) > 1 else ())]
        legible = all(name.score >= _SURE_TEXT for name in names) and all(t.level for t in self.labels)
        if not legible or self.sampled:
            return False
        unprinted = not any(mark.beside for mark in self.found)
        if unprinted and self.kind in ("lines", "areas"):  # at its worst here, and slowest
            return True
        numbers = [mark.beside for mark in self.found if mark.printed and mark.beside]
        printed = len(numbers) == len(self.found) and all(text.score >= _SURE_TEXT for text in numbers)
        large = all(
            median(text.size for text in texts) >= _CLEAR for texts in (self.labels, numbers) if texts
        )
        return (printed or unprinted) and large and all(map(all, self.marks)) and not self.doubts

    def with_marks(self, change: Callable[[Mark], Mark]) -> "Measurement":
        return replace(self, marks=[[mark and change(mark) for mark in row] for row in self.marks])
