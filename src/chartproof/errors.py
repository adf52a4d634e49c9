"""A user's mistake and a failed run are different errors."""


class ChartproofError(Exception):
    """The base of every error that chartproof raises on purpose."""


class InputError(ChartproofError, ValueError):
    """A chart, text or setting cannot be used. The message names the cause and the fix."""


class ModelError(ChartproofError):
    """A model could not be loaded or reached, or gave nothing usable."""


class BudgetError(ChartproofError):
    """The next request could go over `max_cost` or `max_requests`, and so was not made."""
