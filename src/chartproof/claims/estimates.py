"""Round numbers for values that were read off an axis, and so are known only to within a slack."""

import math

from chartproof.claims.amounts import ABOUT, COARSE, Amount

ROUNDING = ABOUT / 3  # of a value; the rest of what "about" allows is left for the error of the reading


def by_eye(amount: float, slack: float) -> Amount:
    """The roundest number that is near enough, with no digit finer than the eye can tell."""
    finest = _power(slack / 2)
    for step in (10 * finest, 5 * finest):
        if abs(_nearest(amount, step) - amount) <= min(slack / 3, ROUNDING * abs(amount)):
            return Amount(_nearest(amount, step), _power(step), "about")
    step = finest if finest >= slack / 10 else 5 * finest
    if abs(_nearest(amount, step) - amount) > COARSE * abs(amount):  # it would be rounded away
        step = _power(abs(amount))
    return Amount(_nearest(amount, step), _power(step), "about")


def ceiling(amount: float, slack: float) -> Amount:
    """A round number that a small estimate is surely less than."""
    most = amount + slack / 2
    step = _power(max(most, slack))
    return Amount(_nearest((most // step + 1) * step, step), step, "under")


def floor(difference: float, slack: float) -> Amount:
    """A round number that a difference of estimates, itself past the slack, is surely more than."""
    least = difference - 2 * slack / 3
    step = _power(least) / (1 if least < 10 * _power(slack) else 2)
    return Amount(_nearest(least // step * step, step), _power(step), "over")


def two_figures(number: float) -> float:
    return float(f"{number:.2g}")


def _power(size: float) -> float:
    return 10.0 ** math.floor(math.log10(size) + 1e-9)


def _nearest(amount: float, step: float) -> float:
    return float(f"{round(amount / step) * step:.12g}")  # without the float's stray last digits
