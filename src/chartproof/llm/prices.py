"""What models charge, from the price list that litellm ships. Importing litellm would take seconds."""

import json
from dataclasses import dataclass
from functools import cache
from importlib.metadata import distribution
from pathlib import Path
from typing import Any


@dataclass(frozen=True)
class Price:
    """U.S. dollars a token. The provider's prompt cache has prices of its own."""

    input: float
    output: float
    cache_read: float
    cache_write: float

    @classmethod
    def per_million(cls, input_price: float, output_price: float) -> "Price":
        each = input_price / 1e6
        return cls(each, output_price / 1e6, each, each)

    def of(self, input_tokens: int, output_tokens: int, cached: int = 0) -> float:
        return (input_tokens - cached) * self.input + cached * self.cache_read + output_tokens * self.output

    def at_most(self, input_tokens: int, output_tokens: int) -> float:
        return input_tokens * max(self.input, self.cache_write) + output_tokens * self.output


def listed_price(model: str) -> Price | None:
    """By the name that litellm takes, such as "anthropic/claude-haiku-4-5"."""
    provider, _, name = model.partition("/")
    entry = _price_list().get(model)
    if entry is None and _price_list().get(name, {}).get("litellm_provider", "").startswith(provider):
        entry = _price_list().get(name)
    if entry is None or not {"input_cost_per_token", "output_cost_per_token"} <= entry.keys():
        return None
    usual = entry["input_cost_per_token"]
    return Price(
        usual,
        entry["output_cost_per_token"],
        entry.get("cache_read_input_token_cost") or usual,
        entry.get("cache_creation_input_token_cost") or usual,
    )


@cache
def _price_list() -> dict[str, dict[str, Any]]:
    path = distribution("litellm").locate_file("litellm/model_prices_and_context_window_backup.json")
    models: dict[str, dict[str, Any]] = json.loads(Path(str(path)).read_bytes())
    return models
