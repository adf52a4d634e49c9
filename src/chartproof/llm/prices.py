"""What OpenAI charges, from the price list that litellm ships. Importing litellm would take seconds."""

import json
from functools import cache
from importlib.metadata import distribution
from pathlib import Path
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from openai.types import CompletionUsage


def openai_cost(model: str, usage: "CompletionUsage | None") -> float | None:
    """The price of one request in U.S. dollars, or None if it is not known."""
    prices = _price_list().get(model, {})
    if usage is None or not {"input_cost_per_token", "output_cost_per_token"} <= prices.keys():
        return None
    cached = getattr(usage.prompt_tokens_details, "cached_tokens", 0) or 0
    return float(
        (usage.prompt_tokens - cached) * prices["input_cost_per_token"]
        + cached * prices.get("cache_read_input_token_cost", prices["input_cost_per_token"])
        + usage.completion_tokens * prices["output_cost_per_token"]
    )


@cache
def _price_list() -> dict[str, dict[str, Any]]:
    path = distribution("litellm").locate_file("litellm/model_prices_and_context_window_backup.json")
    models = json.loads(Path(str(path)).read_bytes())
    return {name: prices for name, prices in models.items() if prices.get("litellm_provider") == "openai"}
