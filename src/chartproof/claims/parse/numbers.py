"""Read amounts as people write them: "just over $1.5bn", "two thirds", "more than doubled"."""

import math
from dataclasses import replace
from functools import cache, lru_cache
from typing import Any, NamedTuple

from text_to_num import text2num

from chartproof.chart import Unit
from chartproof.chart.currencies import parse_currency
from chartproof.claims.amounts import Amount
from chartproof.claims.grid import Grid, Side
from chartproof.claims.parse.terms import Quantity, Term, Word
from chartproof.claims.resources import words
from chartproof.claims.tokens import Phrases, Tokens, keys_of, stem, tokenize

LONGEST_NUMBER = 30  # characters
LONGEST_SPELLED = 8  # words
FRACTION_STEP = 2  # percentage points: "a quarter" runs from 24% to 26%
FACTOR_STEP = 0.1  # of the factor: "doubled" runs from 1.9 to 2.1 times
SMALL_WHOLE = 20  # "one in five" is a fraction, "1 in 2019" is not

Found = tuple[int, Amount]  # the token after it, and the amount

_currency_named = lru_cache(maxsize=4096)(parse_currency)


class _Number(NamedTuple):
    end: int
    value: float
    step: float


class Numbers:
    def __init__(self, grid: Grid) -> None:
        self._in_percent = any(unit.kind in ("percent", "points") for unit in grid.units)
        self._has_money = any(unit.kind == "currency" for unit in grid.units)
        period = grid.labels[Side.POINTS][0].period
        self._grain = period.grain if period else "none"  # on a chart of quarters, two of them are a time
        self._units: Phrases[Unit] = Phrases()
        for unit in grid.units:
            if unit.kind in ("other", "currency") and (stems := [t.stem for t in tokenize(unit.name)]):
                self._units.add(stems, unit)
                for short in _short_names(stems):
                    self._units.add([short], unit)

    def match(self, tokens: Tokens, at: int) -> tuple[int, list[Term]] | None:
        start, numbers = tokens[at].start, words("numbers")
        hedge: Any
        after, hedge = _table("hedges").match(tokens.keys, at) or (at, "exactly")
        if factor := numbers["multiplying"].get(tokens.key(after)):
            move = Word(*tokens.span(after, after + 1), "move", "up" if factor > 0 else "down")
            return after + 1, [move, Quantity(start, move.end, [replace(_factor(abs(factor)), hedge=hedge)])]
        found = self._ratio(tokens, after) or self._measure(tokens, after)
        if not found:
            return _signed(tokens, at)
        end, amount = found
        if hedge == "exactly":
            end, hedge = _table("trailing_hedges").match(tokens.keys, end) or (end, amount.hedge)
        cue = " ".join(tokens.keys[at:after])
        quantity = Quantity(*tokens.span(at, end), [replace(amount, hedge=hedge)])
        quantity.level, quantity.plus = cue in numbers["levels"], tokens.key(after) == "+"
        reach = Word(start, start, "reach", "cross" if cue in numbers["crossings"] else "")
        return end, [reach, quantity] if cue in numbers["verbs"] else [quantity]

    def _ratio(self, tokens: Tokens, at: int) -> Found | None:
        """Factors and fractions: "twice", "half", "two thirds", "one in five"."""
        numbers, key = words("numbers"), tokens.key(at)
        if key in numbers["factors"]:
            return at + 1, _factor(numbers["factors"][key])
        if key == "half" and tokens.key(at + 1) == "a" and (scale := _scale(tokens, at + 2)):
            return at + 3, Amount(scale / 2, scale / 10, scaled=True)
        if key == "half":
            return at + 1, _fraction(1, 2)
        part = _Number(at + 1, 1, 0) if key in ("a", "an") else _number(tokens, at)
        if not part:
            return None
        denominator = numbers["fractions"].get(tokens.key(part.end).removesuffix("s"), 0)
        is_time = tokens.key(part.end).startswith(self._grain) and tokens.key(part.end + 1) != "of"
        if 0 < part.value < denominator and not (tokens[at].is_number or is_time):
            return part.end + 1, _fraction(part.value, denominator)
        after = _skip("ratio", tokens, part.end) if self._in_percent else None
        whole = _number(tokens, after) if after else None
        if whole and 0 < part.value < whole.value <= SMALL_WHOLE and part.step == whole.step == 1:
            return whole.end, _fraction(part.value, whole.value)
        return None

    def _measure(self, tokens: Tokens, at: int) -> Found | None:
        """A sign, a currency, a number, a scale and a unit, all but the number optional."""
        at, negative = _sign(tokens, at)
        at, codes = self._currency(tokens, at, leading=True)
        if not negative:
            at, negative = _sign(tokens, at)
        is_one = tokens.key(at) == "a" and _scale(tokens, at + 1) and len(tokens.key(at + 1)) > 3
        number = _Number(at + 1, 1, 0.1) if is_one else _number(tokens, at)
        if not number:
            return None
        end, scale = number.end, 1.0
        # "5 m" is five million, unless the chart is in metres.
        while (size := _scale(tokens, end)) and not (len(tokens.key(end)) == 1 and self._unit(tokens, end)):
            end, scale = end + 1, scale * size
        value = (-number.value if negative else number.value) * scale
        span = tokens.span(at, number.end) if tokens[at].is_number else None
        amount = Amount(value, number.step * scale, scaled=scale > 1, scale=scale, span=span)
        return self._with_unit(tokens, end, amount, codes) if math.isfinite(value * 1e9) else None

    def _with_unit(self, tokens: Tokens, at: int, amount: Amount, codes: frozenset[str]) -> Found:
        if end := _skip("points", tokens, at) or (self._in_percent and _skip("bare_points", tokens, at)):
            return end, replace(amount, kind="points")
        if end := _skip("percent", tokens, at):
            return end, replace(amount, kind="percent")
        named = self._unit(tokens, at)
        if not named and (end := _skip("times", tokens, at)):
            return end, replace(amount, kind="times", step=min(amount.step, FACTOR_STEP * amount.value))
        end, more = self._currency(tokens, at, leading=False)
        if named and named[0] >= end and not codes:
            is_money, units = named[1].kind == "currency", frozenset({named[1].name})
            return named[0], replace(amount, kind="currency" if is_money else "named", units=units)
        if codes or more:
            return end, replace(
                amount, kind="currency", units=codes & more if codes and more else codes | more
            )
        return at, amount

    def _unit(self, tokens: Tokens, at: int) -> tuple[int, Unit] | None:
        return self._units.match(tokens.stems, at)

    def _currency(self, tokens: Tokens, at: int, *, leading: bool) -> tuple[int, frozenset[str]]:
        """The currencies that the words at a position may mean. Only signs and codes lead a number."""
        for end in range(min(at + (2 if leading else 3), len(tokens)), at, -1):
            last, written = tokens[end - 1], tokens.written(at, end)
            is_sign = not last.key[0].isalnum()
            leads = (is_sign or written.isupper()) and (
                tokens.key(end)[-1:].isdecimal() or tokens.key(end) == "-"
            )
            if last.is_number or last.key == "." or (leading and not leads):
                continue
            if end == at + 1 and (shared := words("numbers")["currencies"].get(last.key.removesuffix("s"))):
                return end, frozenset((*shared, written))
            if (is_sign or self._has_money) and (unit := _currency_named(written)):
                return end, frozenset(filter(None, (unit.currency, unit.symbol, unit.name)))
        return at, frozenset()


def _signed(tokens: Tokens, at: int) -> tuple[int, list[Term]] | None:
    """ "Was negative" and "turned negative" compare with zero."""
    turned = _skip("turning", tokens, at)
    if not (sign := _table("signs").match(tokens.keys, turned or at)):
        return None
    side = Quantity(*tokens.span(at, sign[0]), [Amount(0, hedge=sign[1])], level=True)
    return sign[0], [Word(side.start, side.start, "reach", "cross"), side] if turned else [side]


def _short_names(stems: list[str]) -> set[str]:
    """The one-word names of a unit: "tons", "tonnes" and "t" for "metric tons"."""
    groups = [set(map(stem, group)) for group in words("numbers")["unit_names"]]
    return set() if "per" in stems else {stems[-1]}.union(*(g for g in groups if stems[-1] in g))


def _sign(tokens: Tokens, at: int) -> tuple[int, bool]:
    """A dash is a minus if it touches what follows and not what goes before: "-5", but not "3-5"."""
    if at + 1 >= len(tokens):
        return at, False
    sign, before = tokens[at], tokens.text[tokens[at].start - 1 : tokens[at].start]
    touches = sign.end == tokens[at + 1].start and not (before.isalnum() or before == "%")
    if sign.key in words("numbers")["minus"] or (sign.key in ("-", "–") and touches):
        return at + 1, True
    return at + (sign.key == "+" and touches), False


def _number(tokens: Tokens, at: int) -> _Number | None:
    """A number in digits or words, up to its scale word."""
    key = tokens.key(at)
    if key[-1:].isdecimal():
        step = 10.0 ** -len(key.partition(".")[2])
        return _Number(at + 1, float(key), step) if len(key) <= LONGEST_NUMBER else None
    if _spelled(key) is None or _scale(tokens, at):
        return None
    for end in range(min(len(tokens), at + LONGEST_SPELLED), at, -1):
        if not _scale(tokens, end - 1) and (value := _spelled(" ".join(tokens.keys[at:end]))) is not None:
            return _Number(end, value, 1)
    return None


@lru_cache(maxsize=20_000)
def _spelled(phrase: str) -> float | None:
    # text2num also takes "o" for zero, plurals and a trailing "and".
    if len(phrase) < 3 or phrase.endswith(("s", " and")):
        return None
    try:
        return float(text2num(phrase, "en"))
    except ValueError:
        return None


def _scale(tokens: Tokens, at: int) -> float:
    power = words("numbers")["scales"].get(tokens.key(at))
    return float(10**power) if power else 0


def _fraction(count: float, whole: float) -> Amount:
    return Amount(100 * count / whole, FRACTION_STEP, kind="percent")


def _factor(factor: float) -> Amount:
    return Amount(factor, FACTOR_STEP * factor, kind="times")


def _skip(name: str, tokens: Tokens, at: int) -> int | None:
    """The place after a phrase of a list in numbers.toml."""
    found = _table(name).match(tokens.keys, at)
    return found[0] if found else None


@cache
def _table(name: str) -> Phrases[Any]:
    entries = words("numbers")[name]
    groups = entries.items() if isinstance(entries, dict) else [("", entries)]
    return Phrases((keys_of(phrase), sense) for sense, group in groups for phrase in group)
