"""Figures as functions of a weight for each record, which is all that a bootstrap has to vary."""

from collections.abc import Callable, Iterable

import numpy as np
from numpy.typing import NDArray

Weights = NDArray[np.float64]
Statistic = Callable[[Weights], float]  # NaN where it is not defined


def ratio(parts: Iterable[float], wholes: Iterable[float]) -> Statistic:
    top, bottom = np.fromiter(parts, float), np.fromiter(wholes, float)
    return lambda weights: float(top @ weights / total) if (total := bottom @ weights) else np.nan


def mean(values: Iterable[float | None]) -> Statistic:
    """Of those that are not None."""
    values = list(values)
    return ratio((value or 0 for value in values), (value is not None for value in values))


def value_of(statistic: Statistic, records: int) -> float | None:
    """With each record counted once."""
    value = statistic(np.ones(records))
    return None if np.isnan(value) else value
