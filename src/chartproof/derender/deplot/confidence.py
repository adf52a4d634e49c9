"""How sure the model was of what it wrote."""

from collections.abc import Sequence
from statistics import fmean
from typing import NamedTuple

_PRINTED = 0.995  # the least probability of any digit in a value
_STEADY = 0.95  # the least mean probability of the values' leading digits


class Token(NamedTuple):
    text: str
    probability: float


def values_look_printed(tokens: Sequence[Token]) -> bool:
    """The model copies a printed digit with near certainty, and wavers over one that it judges by eye."""
    return min((digit.probability for value in _values(tokens) for digit in value), default=0) >= _PRINTED


def copied_values(tokens: Sequence[Token]) -> list[str]:
    """The digits of each value that looks printed."""
    sure = (value for value in _values(tokens) if min(digit.probability for digit in value) >= _PRINTED)
    return ["".join(digit.text for digit in value) for value in sure]


def digits_are_unsure(tokens: Sequence[Token]) -> bool:
    """Even a good estimate wavers in its last digits, so only the leading ones count."""
    return fmean([*map(_belief_in_size, _values(tokens))] or [1]) < _STEADY


def belief_in(name: str, tokens: Sequence[Token]) -> float:
    """The probability of the least likely token where the name is first written; 1 if that is not known."""
    first_line = name.partition("\n")[0]
    start = "".join(token.text for token in tokens).find(first_line)
    by_character = [probability for text, probability in tokens for _ in text]
    return 1 if start < 0 else min(by_character[start : start + len(first_line)], default=1)


def _values(tokens: Sequence[Token]) -> list[list[Token]]:
    """The digits of each cell after a row's label. Labels are always printed, so they tell nothing."""
    cells: list[list[Token]] = []
    in_values = False
    for text, probability in tokens:
        if "|" in text:
            cells.append([])
        in_values = "|" in text or (in_values and text != "<0x0A>")
        if in_values and text.strip().isdigit():
            cells[-1].append(Token(text.strip(), probability))
    return list(filter(None, cells))


def _belief_in_size(digits: list[Token]) -> float:
    """The least probability up to the first digit that is not 0."""
    first = next((index for index, digit in enumerate(digits) if digit.text != "0"), len(digits))
    return min(digit.probability for digit in digits[: first + 1])
