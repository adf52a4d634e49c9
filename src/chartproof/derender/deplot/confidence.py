"""How sure the model was of what it wrote. docs/images.md has the measurements behind the thresholds."""

from collections.abc import Sequence
from statistics import fmean
from typing import NamedTuple

_PRINTED = 0.9  # the least probability of any digit in a value
_STEADY = 0.9  # the least mean probability of all digits


class Token(NamedTuple):
    text: str
    probability: float


def values_look_printed(tokens: Sequence[Token]) -> bool:
    """The model copies a printed digit with near certainty, and wavers over one that it judges by eye."""
    digits, in_values = [], False
    for text, probability in tokens:
        in_values = "|" in text or (in_values and text != "<0x0A>")
        if in_values and text.strip().isdigit():
            digits.append(probability)
    return min(digits, default=0) >= _PRINTED


def digits_are_unsure(tokens: Sequence[Token]) -> bool:
    digits = [probability for text, probability in tokens if text.strip().isdigit()]
    return bool(digits) and fmean(digits) < _STEADY


def belief_in(name: str, tokens: Sequence[Token]) -> float:
    """The probability of the least likely token where the name is first written; 1 if that is not known."""
    first_line = name.partition("\n")[0]
    start = "".join(token.text for token in tokens).find(first_line)
    by_character = [probability for text, probability in tokens for _ in text]
    return 1 if start < 0 else min(by_character[start : start + len(first_line)], default=1)
