"""Describe charts in words that are true, and check what anyone else says about them."""

from importlib import import_module
from typing import TYPE_CHECKING

from chartproof.errors import BudgetError, ChartproofError, InputError, ModelError

__version__ = "0.1.0"

__all__ = [
    "BudgetError",
    "Chart",
    "ChartproofError",
    "Entity",
    "Estimate",
    "Form",
    "GrammarWarning",
    "InputError",
    "Judgement",
    "ModelError",
    "Pipeline",
    "Progress",
    "Rendering",
    "Report",
    "Sentence",
    "Summary",
    "check",
    "inflect",
    "inflection",
    "read",
    "render",
    "rendering",
    "stress_test",
    "summarize",
]

if TYPE_CHECKING:
    from chartproof.chart import Chart
    from chartproof.grammar.entities import Entity, Form
    from chartproof.grammar.inflection import GrammarWarning, inflect, inflection
    from chartproof.grammar.stress import stress_test
    from chartproof.grammar.templates import Rendering, render, rendering
    from chartproof.pipeline import Pipeline, check, read, summarize
    from chartproof.results import Estimate, Judgement, Progress, Report, Sentence, Summary
else:  # names load when first used, which keeps `chartproof --help` quick
    _HOMES = {
        "chart": {"Chart"},
        "grammar.entities": {"Entity", "Form"},
        "grammar.inflection": {"GrammarWarning", "inflect", "inflection"},
        "grammar.stress": {"stress_test"},
        "grammar.templates": {"Rendering", "render", "rendering"},
        "pipeline": {"Pipeline", "check", "read", "summarize"},
        "results": {"Estimate", "Judgement", "Progress", "Report", "Sentence", "Summary"},
    }

    def __getattr__(name: str) -> object:
        for home, names in _HOMES.items():
            if name in names:
                return globals().setdefault(name, getattr(import_module(f"chartproof.{home}"), name))
        raise AttributeError(f"module 'chartproof' has no attribute {name!r}")

    def __dir__() -> list[str]:
        return __all__
