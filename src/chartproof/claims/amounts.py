"""A number as a sentence states it, and whether a true value agrees with it."""

import math
from dataclasses import dataclass, field
from typing import Literal

Hedge = Literal[
    "exactly",
    "about",
    "nearly",
    "just over",
    "over",
    "under",
    "at least",
    "at most",
    "well over",
    "well under",
]
Kind = Literal["bare", "percent", "points", "currency", "named", "times"]

ABOUT = 0.05  # "about 40" reaches this share to either side ...
ROUND = 0.10  # ... or this, where the number is the true one rounded; also "nearly" and "just over"
DIGITS = 5  # but a precise number means it: "about" reaches only so many of its last digit ...
FINE = 0.005  # ... or this share, and "nearly" twice as far
WELL = 0.05  # "well over 40" starts this share past it
COARSE = 0.2  # rounding never excuses more than this share of the true value
NOISE = 1e-9


@dataclass(frozen=True, slots=True)
class Amount:
    value: float  # in full: 1.5e9 for "1.5 billion"
    step: float = 0  # the worth of the last written digit
    hedge: Hedge = "exactly"
    kind: Kind = "bare"
    units: frozenset[str] = frozenset()  # ISO codes that the currency word may mean, or the unit's name
    scaled: bool = False  # says its own scale, so is not in the chart's
    scale: float = field(default=1, compare=False)  # that of its scale word
    upper: float | None = None  # makes it a band, "between value and upper"
    span: tuple[int, int] | None = field(default=None, compare=False)  # of its digits in the sentence

    def fits(self, true: float, slack: float = 0) -> bool:
        """Whether `true`, known to within `slack`, is what this amount says."""
        stated, size = self.value, abs(self.value)
        noise = NOISE * max(size, abs(true))
        if self.upper is not None:
            margin = max(slack, ABOUT * abs(self.upper - stated) if self.hedge == "about" else 0) + noise
            return stated - margin <= true <= self.upper + margin
        error = abs(true - stated)
        near = max(min(self.step / 2, COARSE * abs(true)), slack) + noise
        last = self.step if 0 < self.step < self.scale else max(self.step, _roundness(stated))  # "23.10"
        loose = max(DIGITS * last, FINE * size)
        close = max(near, min(ROUND * size, 2 * loose))
        match self.hedge:
            case "exactly":
                return error <= near
            case "about":
                rounding = min(last / 2, ROUND * size)
                return error <= max(near, min(ABOUT * size, loose), rounding) + noise
            case "nearly":
                # "Nearly -5" may lie on either side: of its size, or of the number line.
                return error <= close and (stated <= 0 or true <= stated + max(slack / 2, noise))
            case "just over":
                return error <= close and (true > stated + noise or (stated < 0 and error > noise))
            case "over":
                return true > stated + noise
            case "under":
                return true < stated - noise
            case "at least":
                return true >= stated - noise
            case "at most":
                return true <= stated + noise
            case "well over":
                return true > stated + WELL * size
            case "well under":
                return true < stated - WELL * size

    @property
    def is_round(self) -> bool:
        """Whether it has at most two digits that matter."""
        return abs(self.value) <= 100 * _roundness(self.value)

    @property
    def is_bound(self) -> bool:
        """Whether it limits a value, and does not state one."""
        return self.upper is not None or self.hedge not in ("exactly", "about", "nearly", "just over")


def _roundness(number: float) -> float:
    """The largest power of ten that divides a number: 100 for 1,500."""
    if not number:
        return 0
    mantissa, exponent = f"{abs(number):.9e}".split("e")
    digits = len(mantissa.replace(".", "").rstrip("0"))
    return math.pow(10, int(exponent) - digits + 1)
