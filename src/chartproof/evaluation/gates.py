"""Floors under a run's figures, for continuous integration."""

import math
from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from difflib import get_close_matches
from typing import Any, Self

from chartproof.errors import InputError

HEADLINES = {
    "critic": "balanced_accuracy",
    "summaries": "faithfulness",
    "derender": "rms_f1",
    "inflection": "accuracy",
    "dialog": "slot_accuracy",
}


@dataclass(frozen=True)
class Gate:
    metric: str  # a path into the JSON, such as "by_language.fr.f1"
    floor: float

    @classmethod
    def parse(cls, text: str, stage: str) -> Self:
        """From "f1=0.8", "f1=80%", or a bare number for the stage's main figure."""
        metric, _, number = (piece.strip() for piece in text.rpartition("="))
        try:
            floor = float(number.removesuffix("%")) / (100 if number.endswith("%") else 1)
        except ValueError:
            floor = math.nan
        if not math.isfinite(floor):
            raise InputError(f"--fail-under takes a number or METRIC=NUMBER, such as f1=0.8, not {text!r}.")
        return cls(metric or HEADLINES[stage], floor)

    def check_name(self, fields: Mapping[str, object]) -> None:
        """As far as that can be done before the run."""
        if self.metric.partition(".")[0] not in fields:
            raise self._unknown(self.metric.partition(".")[0], fields)

    def failure(self, figures: Mapping[str, Any]) -> str | None:
        """A figure that could not be measured fails."""
        value = min(self._values(figures, self.metric), default=None)
        if value is None:
            return f"{self.metric} could not be measured, so it does not reach {self.floor:g}."
        if value >= self.floor - 1e-12:
            return None
        hint = f" Shares run from 0 to 1: for per cent, write {self.floor:g}%." * (value <= 1 < self.floor)
        return f"{self.metric} is {value:.4f}, which is under {self.floor:g}.{hint}"

    def _values(self, node: Any, path: str) -> Iterator[float]:
        if isinstance(node, list):
            for entry in node:
                yield from self._values(entry, path)
        elif isinstance(node, Mapping) and path:
            name, _, rest = (path, "", "") if path in node else path.partition(".")
            if name not in node:
                raise self._unknown(name, node)
            yield from self._values(node[name], rest)
        elif isinstance(node, int | float) and not path:
            yield node
        elif node is not None:
            raise InputError(
                f"--fail-under: {self.metric} is not a number. See the fields that --json prints."
            )

    def _unknown(self, name: str, known: Mapping[str, object]) -> InputError:
        near = get_close_matches(name, known, n=1)
        hint = f"Did you mean {near[0]}?" if near else f"There are {', '.join(known) or 'none'}."
        return InputError(f"--fail-under: there is no figure {name!r}. {hint}")
