"""Describe charts in words that are true, and check what anyone else says about them."""

from importlib import import_module
from typing import TYPE_CHECKING

from chartproof.errors import ChartproofError, InputError, ModelError

__version__ = "0.1.0"

__all__ = [
    "Chart",
    "ChartproofError",
    "InputError",
    "Judgement",
    "ModelError",
    "Pipeline",
    "Progress",
    "Report",
    "Sentence",
    "Summary",
    "check",
    "read",
    "summarize",
]

if TYPE_CHECKING:
    from chartproof.chart import Chart
    from chartproof.pipeline import Pipeline, check, read, summarize
    from chartproof.results import Judgement, Progress, Report, Sentence, Summary
else:  # names load when first used, which keeps `chartproof --help` quick

    def __getattr__(name: str) -> object:
        if name not in __all__:
            raise AttributeError(f"module 'chartproof' has no attribute {name!r}")
        modules = (import_module(f"chartproof.{home}") for home in ("chart", "results", "pipeline"))
        return next(getattr(module, name) for module in modules if hasattr(module, name))

    def __dir__() -> list[str]:
        return __all__
