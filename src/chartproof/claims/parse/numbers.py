"""Read amounts as people write them: "just over $1.5bn", "two thirds", "more than doubled"."""

import math
from collections.abc import Sequence
from dataclasses import replace
from functools import cache, lru_cache
from typing import Any, cast

from text_to_num import text2num

from chartproof.chart import Unit
from chartproof.chart.currencies import parse_currency
from chartproof.claims.amounts import Amount, Hedge
from chartproof.claims.grid import Grid
from chartproof.claims.parse.terms import Quantity, Term, Word
from chartproof.claims.parse.tokens import Phrases, Token, keys_of, tokenize
from chartproof.claims.resources import words

LONGEST_NUMBER = 30  # characters
FRACTION_STEP = 2  # percentage points: "a quarter" runs from 24% to 26%
FACTOR_STEP = 0.1  # of the factor: "doubled" runs from 1.9 to 2.1 times


class Numbers:
    def __init__(self, grid: Grid) -> None:
        self._in_percent = any(unit.kind in ("percent", "points") for unit in grid.units)
        self._has_money = any(unit.kind == "currency" for unit in grid.units)
        self._units: Phrases[Unit] = Phrases()
        for unit in grid.units:
            if unit.kind in ("other", "currency") and (stems := [t.stem for t in tokenize(unit.name)]):
                self._units.add(stems, unit)
                if "per" not in stems:
                    self._units.add(stems[-1:], unit)  # "tons" for "metric tons"

    def match(
        self, text: str, tokens: Sequence[Token], keys: Sequence[str], at: int
    ) -> tuple[int, list[Term]] | None:
        start, numbers = tokens[at].start, words("numbers")
        after, hedge = _table("hedges").match(keys, at) or (at, "exactly")
        cue = " ".join(keys[at:after])
        if after < len(keys) and (factor := numbers["multiplying"].get(keys[after])):
            span = tokens[after].start, tokens[after].end
            amount = replace(_factor(abs(factor)), hedge=cast(Hedge, hedge))
            move = Word(*span, "move", "up" if factor > 0 else "down")
            return after + 1, [move, Quantity(start, span[1], [amount])]
        found = self._ratio(tokens, keys, after) or self._measure(text, tokens, keys, after)
        if not found:
            return None
        end, amount = found
        if hedge == "exactly" and (trailing := _table("trailing_hedges").match(keys, end)):
            end, hedge = trailing
        amounts = [replace(amount, hedge=cast(Hedge, hedge))]
        quantity = Quantity(start, tokens[end - 1].end, amounts, level=cue in numbers["levels"])
        return end, [Word(start, start, "reach"), quantity] if cue in numbers["verbs"] else [quantity]

    def _ratio(self, tokens: Sequence[Token], keys: Sequence[str], at: int) -> tuple[int, Amount] | None:
        """ "Twice", "half", "two thirds", "one in five"."""
        numbers = words("numbers")
        if at >= len(keys):
            return None
        if keys[at] in numbers["factors"]:
            return at + 1, _factor(numbers["factors"][keys[at]])
        if keys[at] == "half":
            if list(keys[at + 1 : at + 2]) == ["a"] and (power := _scale(keys, at + 2)):
                return at + 3, Amount(10.0**power / 2, 10.0**power / 10, scaled=True)
            return at + 1, _fraction(1, 2)
        end, count, _ = (
            (at + 1, 1.0, 0.0) if keys[at] in ("a", "an") else _number(tokens, keys, at) or (at, 0.0, 0.0)
        )
        if not count or end >= len(keys):
            return None
        denominator = numbers["fractions"].get(keys[end].removesuffix("s"), 0)
        if count < denominator and not tokens[at].is_number:
            return end + 1, _fraction(count, denominator)
        link = _list("ratio").match(keys, end) if self._in_percent else None
        whole = link and _number(tokens, keys, link[0])
        if (
            whole
            and count < whole[1] <= 20
            and count % 1 == whole[1] % 1 == 0
            and tokens[link[0]].is_number == tokens[at].is_number
        ):
            return whole[0], _fraction(count, whole[1])
        return None

    def _measure(
        self, text: str, tokens: Sequence[Token], keys: Sequence[str], at: int
    ) -> tuple[int, Amount] | None:
        """A sign, a currency, a number, a scale and a unit, all but the number optional."""
        at, negative = _sign(tokens, at)
        at, codes = self._currency(text, tokens, at, before=True)
        if not negative:
            at, negative = _sign(tokens, at)
        if at + 1 < len(keys) and keys[at] == "a" and _scale(keys, at + 1) and len(keys[at + 1]) > 3:
            end, value, step = at + 1, 1.0, 0.1
        elif number := _number(tokens, keys, at):
            end, value, step = number
        else:
            return None
        span = tokens[at].start, tokens[end - 1].end
        amount = Amount(-value if negative else value, step, span=span if tokens[at].is_number else None)
        stems = [token.stem for token in tokens[end : end + 12]]
        while (power := _scale(keys, end)) and not (len(keys[end]) == 1 and self._units.match(stems, 0)):
            amount = replace(
                amount,
                value=amount.value * 10**power,
                step=amount.step * 10**power,
                scale=amount.scale * 10**power,
                scaled=True,
            )
            end, stems = end + 1, stems[1:]
        if not math.isfinite(amount.value):
            return None
        if suffix := _list("points").match(keys, end) or (
            self._in_percent and _list("bare_points").match(keys, end)
        ):
            return suffix[0], replace(amount, kind="points")
        if suffix := _list("percent").match(keys, end):
            return suffix[0], replace(amount, kind="percent")
        named = self._units.match(stems, 0)
        if not named and (suffix := _list("times").match(keys, end)):
            return suffix[0], replace(amount, kind="times", step=min(step, FACTOR_STEP * value))
        after, more = self._currency(text, tokens, end, before=False)
        if named and end + named[0] >= after and not (codes and named[1].kind == "currency"):
            unit = named[1]
            kind: Any = "currency" if unit.kind == "currency" else "named"
            if not codes:
                return end + named[0], replace(amount, kind=kind, units=frozenset({unit.name}))
        if codes or more:
            return after, replace(
                amount, kind="currency", units=codes & more if codes and more else codes | more
            )
        return end, amount

    def _currency(
        self, text: str, tokens: Sequence[Token], at: int, *, before: bool
    ) -> tuple[int, frozenset[str]]:
        """The currencies that the words at a position may mean."""
        for end in range(min(at + (2 if before else 3), len(tokens)), at, -1):
            last = tokens[end - 1]
            if before and not (end < len(tokens) and (tokens[end].is_number or tokens[end].key == "-")):
                continue
            written = text[tokens[at].start : last.end]
            is_sign = not last.key[0].isalnum()
            if last.is_number or not (is_sign or written.isupper() or not before):
                continue
            shared = words("numbers")["currencies"].get(last.stem) if end == at + 1 else None
            if shared:
                return end, frozenset((*shared, written))
            if (is_sign or self._has_money) and (unit := _currency_named(written)):
                return end, frozenset(filter(None, (unit.currency, unit.symbol, unit.name)))
        return at, frozenset()


_currency_named = lru_cache(maxsize=4096)(parse_currency)


def _sign(tokens: Sequence[Token], at: int) -> tuple[int, bool]:
    if at + 1 >= len(tokens):
        return at, False
    sign = tokens[at]
    touches = sign.end == tokens[at + 1].start and not (
        at and tokens[at - 1].end == sign.start and _ends_amount(tokens[at - 1])
    )
    if sign.key in words("numbers")["minus"] or (sign.key in "-–" and touches):
        return at + 1, True
    return at + (sign.key == "+" and touches), False


def _ends_amount(token: Token) -> bool:
    return token.key[-1].isalnum() or token.key == "%"


def _number(tokens: Sequence[Token], keys: Sequence[str], at: int) -> tuple[int, float, float] | None:
    """Where a number in digits or words ends, its value, and the worth of its last digit."""
    if at >= len(keys):
        return None
    if tokens[at].is_number:
        digits = keys[at]
        return (
            (at + 1, float(digits), 10.0 ** -len(digits.partition(".")[2]))
            if len(digits) <= LONGEST_NUMBER
            else None
        )
    end = at
    while end < min(len(keys), at + 8) and _spelled(keys[end]) is not None and (_scale(keys, end) or 0) < 6:
        end += 1
    for stop in range(end, at, -1):
        if (
            not _scale(keys, at)
            and not _scale(keys, stop - 1)
            and (value := _spelled(" ".join(keys[at:stop]))) is not None
        ):
            return stop, value, 1
    return None


@lru_cache(maxsize=20_000)
def _spelled(phrase: str) -> float | None:
    if phrase in ("o", "nought") or phrase in words("numbers")["ordinals"] or phrase.endswith(("s", "th")):
        return None
    try:
        return float(text2num(phrase, "en"))
    except ValueError:
        return None


def _scale(keys: Sequence[str], at: int) -> int | None:
    return cast(int | None, words("numbers")["scales"].get(keys[at])) if at < len(keys) else None


def _fraction(count: float, whole: float) -> Amount:
    return Amount(100 * count / whole, FRACTION_STEP, kind="percent")


def _factor(factor: float) -> Amount:
    return Amount(factor, FACTOR_STEP * factor, kind="times")


@cache
def _table(name: str) -> Phrases[str]:
    return Phrases(
        (keys_of(phrase), sense) for sense, group in words("numbers")[name].items() for phrase in group
    )


@cache
def _list(name: str) -> Phrases[None]:
    return Phrases((keys_of(phrase), None) for phrase in words("numbers")[name])
