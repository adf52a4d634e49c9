"""A chart's unit in the reader's language. What cannot be said in full is quoted, never shortened."""

import re
from collections.abc import Callable, Mapping
from dataclasses import dataclass
from decimal import Decimal
from typing import Any, NamedTuple

from babel.numbers import get_currency_name

from chartproof.chart import Unit
from chartproof.chart.words import load
from chartproof.claims.resources import words

Entry = dict[str, Any]

_PER = re.compile(r"(?:^| )per ")
_COUNTED = re.compile(r"(\d{1,3}(?:,\d{3}){1,4}|\d{1,15}) (.+)")
# The table reader takes these for USD and JPY, but a Canadian or a Chinese chart has them too.
_SHARED = {"dollars", "¥"}


class Parts(NamedTuple):
    """Of "cases per 1,000 people"."""

    unit: Entry | None = None
    per: Entry | None = None
    per_count: Decimal | None = None


@dataclass(frozen=True)
class Units:
    known: Mapping[str, Entry]  # by English name, or by a currency's code
    locale: str
    quoted: Callable[[str], str]

    def parts(self, unit: Unit, count: Decimal) -> Parts:
        """Each is the language's own entry, or else a `name`: Babel's for a currency, or the chart's."""
        name, *divisors = _PER.split(unit.name)
        if divisors[1:] or (unit.kind == "currency" and _has_basis(name)):
            return Parts({"name": self.quoted(unit.name)})
        if unit.symbol in _SHARED:
            return Parts()
        if unit.currency and name.lower() not in _SHARED:
            babels = {"name": get_currency_name(unit.currency, count, self.locale), "code": unit.currency}
            own: Entry | None = self.known.get(unit.currency, babels)
        else:
            own = self._entry(name) if name else None
        if not divisors:
            return Parts(own)
        if counted := _COUNTED.fullmatch(divisors[0]):
            return Parts(own, self._entry(counted[2]), Decimal(counted[1].replace(",", "")))
        return Parts(own, self._listed(f"{divisors[0]}s") or self._entry(divisors[0]))  # listed in the plural

    def _entry(self, name: str) -> Entry:
        name = _spelling(name)
        is_symbol = set(name.split("/")) <= set(load("units")["abbreviations"])
        return self._listed(name) or {"name": name if is_symbol else self.quoted(name)}

    def _listed(self, name: str) -> Entry | None:
        return self.known.get(_spelling(name).lower().replace("-", " "))


def _spelling(name: str) -> str:
    return str(words("wording")["unit_spellings"].get(name.lower(), name))


def _has_basis(name: str) -> bool:
    """Constant 2010 dollars and international dollars are not the currency of their code."""
    qualifiers = name.lower().split()[:-1]  # Brazil's "real" is none
    return any(word in load("units")["price_basis"] or word[0].isdigit() for word in qualifiers)
