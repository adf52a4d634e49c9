"""Currencies by sign, code and name."""

import re
from functools import cache

from chartproof.chart.model import Unit
from chartproof.chart.words import any_of, load

_WORDS = load("units")
_BASIS = re.compile(rf"(?:(?:{any_of(_WORDS['price_basis'])}|\d{{4}}) )*", re.IGNORECASE)


def parse_currency(text: str) -> Unit | None:
    """The currency that the whole text names: "€", "GBP", "chained 2012 U.S. dollars"."""
    name = _BASIS.sub("", text, count=1)
    basis = text.removesuffix(name)
    signs, names = _known()
    if found := signs.get(name.upper() if name in _WORDS["lower_case_codes"] else name):
        code, spoken = found
        symbol = "" if name.isascii() and name.isalpha() else name
        return Unit(kind="currency", name=basis + spoken, currency=code or None, symbol=symbol)
    key = _key(name)
    *origin, word = key.split(" ")
    if key in names:
        code = names[key]
    elif word in _WORDS["currency_words"] and (not origin or (name[0].isupper() and _is_origin(origin))):
        # "pounds sterling" and "Korean won" have one code; "Ruritanian dollars" has none that we know.
        code = "" if origin and word == "dollar" else _WORDS["currency_words"][word]
    elif key == "pound sterling":
        code = "GBP"
    else:
        return None
    if not origin:
        name = name.lower() + ("s" if name.lower() in ("dollar", "euro") else "")
    return Unit(kind="currency", name=basis + name, currency=code or None)


def narrows(named: Unit, vague: Unit) -> bool:
    """Whether one currency says which the other is, as "Canadian dollars" does for "$"."""
    signs, _ = _known()
    return vague.name in named.name or any(
        vague.symbol and vague.symbol in sign for sign, (code, _) in signs.items() if code == named.currency
    )


def _is_origin(words: list[str]) -> bool:
    """Whether the words before a currency can say whose it is. "Million" cannot."""
    others = {*_WORDS["scales"], *_WORDS["money_scales"], *_WORDS["stops"], *_WORDS["links"]}
    return len(words) <= 2 and others.isdisjoint(words)


def _key(name: str) -> str:
    return re.sub(r"\.|(?<=\w{3})s\b", "", name.lower())


@cache
def _known() -> tuple[dict[str, tuple[str, str]], dict[str, str]]:
    """Code and spoken name by sign or code, and code by name, for the currencies in use."""
    from babel.core import get_global
    from babel.numbers import get_currency_name, get_currency_symbol

    signs, names = {}, {}
    for history in get_global("territory_currencies").values():
        for code, _, withdrawn, tender in history:
            if tender and not withdrawn and code not in signs:
                plural = get_currency_name(code, 2, "en")
                signs[code] = signs[get_currency_symbol(code, "en")] = code, plural
                names[_key(plural)] = names[_key(get_currency_name(code, 1, "en"))] = code
    return signs | {sign: (code, name) for sign, (code, name) in _WORDS["currencies"].items()}, names
