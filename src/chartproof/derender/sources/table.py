"""What every source is turned into."""

import re
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from decimal import Decimal
from typing import NamedTuple

from chartproof.chart import Chart
from chartproof.chart.build import build
from chartproof.chart.cells import Exact, parse_number, text_of
from chartproof.chart.labels import read_header

_COMPUTED_DIGITS = 13  # nobody types so many, but a quotient has them
_MOST_ZEROS = 20
_SIGN_LIKE = re.compile(r"[.,]?[-–—−]|[()]")


@dataclass(frozen=True)
class Table:
    """Rows of cells, and what their source knows about them. The fields are `build`'s arguments."""

    rows: Iterable[Iterable[object]]
    title: str = ""
    measure: str = ""
    notes: Sequence[str] = ()
    warnings: Sequence[str] = ()
    headed: bool = False
    labelled: bool = False
    continental: bool = False

    def chart(self, title: str | None, estimated: bool) -> Chart:
        return build(
            self.rows,
            title=title or self.title,
            estimated=estimated,
            warnings=self.warnings,
            headed=self.headed,
            continental=self.continental,
            measure=read_header(text_of(self.measure)) if self.measure else None,
            notes=self.notes,
            labelled=self.labelled,
        )


class Style(NamedTuple):
    """How a sheet or an axis shows numbers. A suffix of "%" with a power of 2 shows 0.21 as 21%."""

    prefix: str = ""
    suffix: str = ""
    power: int = 0
    decimals: int | None = None

    def show(self, value: object) -> str:
        """The value as a cell, without any ornament that would make it text or change its sign."""
        text = text_of(value)
        if not isinstance(text, Exact) or self == PLAIN or abs(Decimal(text).adjusted()) >= _MOST_ZEROS:
            return text
        number = self._rounded(Decimal(text).scaleb(self.power))
        prefix, suffix = (_SIGN_LIKE.sub("", affix) for affix in (self.prefix, self.suffix))
        affixes = [(prefix, suffix), (self.prefix, self.suffix), ("", suffix)]  # "CHF 5.-", "▲21%"
        for before, after in affixes + [("", "%")] * ("%" in prefix + suffix):
            shown = Exact(f"{'-' * (number < 0)}{before}{abs(number):f}{after}")
            if (read := parse_number(shown)) and read.digits(".").startswith("-") == (number < 0):
                return shown
        return text

    def _rounded(self, number: Decimal) -> Decimal:
        """Typed digits are all kept. A computed number is rounded as shown, but not below two digits."""
        if self.decimals is None:
            return number.normalize()
        _, digits, exponent = number.normalize().as_tuple()
        least = 1 - number.adjusted() if len(digits) >= _COMPUTED_DIGITS else -int(exponent)
        return Decimal(f"{number:.{max(self.decimals, least)}f}")


PLAIN = Style()


def listed(names: Iterable[str]) -> str:
    return ", ".join(map(repr, names))
