"""Numbers and units as a reply gives them, and conditions on them."""

import operator
import re
from collections.abc import Callable
from decimal import Decimal
from typing import NamedTuple

from chartproof.chart import Unit
from chartproof.chart.cells import parse_number
from chartproof.chart.words import any_of
from chartproof.claims.grid import measure
from chartproof.claims.wording import scale_of
from chartproof.tools.words import WORDS, clipped, error, note

_SIGNS = {word: sign for sign, words in WORDS["aliases"]["comparisons"].items() for word in words}
_IN_WORDS = re.compile(rf"\b{any_of(_SIGNS)}(?= \D?\d)", re.IGNORECASE | re.ASCII)
_BETWEEN = re.compile(r"^(.*?)\bbetween (.+?) and ", re.IGNORECASE)
_COMPARISON = re.compile(r"(?:values?\b)?([^<>=!≥≤≠]*)([<>!=]=|[<>=≥≤≠]) ?(.+)", re.IGNORECASE)
_OPERATORS: dict[str, Callable[[Decimal, Decimal], bool]] = {
    **dict.fromkeys(["=", "=="], operator.eq),
    **dict.fromkeys(["!=", "≠"], operator.ne),
    **dict.fromkeys([">=", "≥"], operator.ge),
    **dict.fromkeys(["<=", "≤"], operator.le),
    ">": operator.gt,
    "<": operator.lt,
}


def unit_name(unit: Unit) -> str:
    size, word = scale_of(unit.scale)
    scale = word if size == unit.scale else f"× {unit.scale:,.10g}"
    name = {"percent": "%", "points": note("points")}.get(unit.kind, unit.name or unit.symbol)
    return clipped(f"{scale} {name}".strip())


def exact(amount: float, unit: Unit | None = None) -> Decimal:
    """An amount as a number in a unit. Decimals keep 0.3 - 0.1 from coming out as 0.19999999999999998."""
    number = Decimal(int(amount) if amount == int(amount) and abs(amount) < 2**53 else f"{amount:.15g}")
    return number / exact(unit.scale) if unit else number


def plain(number: Decimal, *, rounded: bool = False) -> float:
    """For JSON. A `rounded` one keeps six figures, and at least two decimals."""
    value = round(float(number), max(2, 5 - number.adjusted())) if rounded else float(number)
    return int(value) if value.is_integer() and abs(value) < 2**53 else value


class Bound(NamedTuple):
    subject: str  # the label in "Solar > 20"
    compare: Callable[[Decimal, Decimal], bool]
    number: Decimal
    unit: Unit

    def within(self, unit: Unit) -> Decimal:
        """The bound as a number in the values' unit. A bare one is there already."""
        if self.unit.kind != "none" and not _agree(self.unit, unit):
            raise error("where_unit", unit=unit_name(unit) or note("no_unit"))
        return (
            self.number if self.unit.scale == 1 else self.number * exact(self.unit.scale) / exact(unit.scale)
        )


def _agree(given: Unit, unit: Unit) -> bool:
    return measure(given) == measure(unit) or bool(given.symbol and given.symbol == unit.symbol)


def read_bounds(where: str) -> list[Bound]:
    where = _BETWEEN.sub(r"\1 >= \2 and <= ", " ".join(where.split()))
    where = _IN_WORDS.sub(lambda words: _SIGNS[words[0].lower()], where)
    bounds: list[Bound] = []
    for part in re.split(r"(?i) and |&&?|,(?= ?[<>=!≥≤≠])", where) if where else ():
        comparison = _COMPARISON.fullmatch(part.strip())
        number = comparison and parse_number(comparison[3])
        if not comparison or not number or len(bounds) == 2:
            raise error("bad_where")
        size = Decimal(number.digits(".")).scaleb(number.exponent)
        bounds.append(Bound(comparison[1].strip(), _OPERATORS[comparison[2]], size, number.unit))
    return bounds
