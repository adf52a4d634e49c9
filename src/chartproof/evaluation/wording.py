"""A comparison's tables as rows of text, header first, for the terminal and the page alike."""

from chartproof.evaluation.comparison import Comparison
from chartproof.evaluation.saving import spelled

COUNTS = frozenset({"words", "sentences"})  # every other figure is a share
MERITS = {
    "summaries": "F of the chosen draft",
    "derender": "RMS-F1",
    "inflection": "Share of the two forms that are right",
    "dialog": "Share of values and names that are right",
}


def difference_rows(comparison: Comparison) -> list[list[str]]:
    rows = [["", "A", "B", "B − A", f"{comparison.confidence:.0%} interval", ""]]
    for name, one in comparison.differences.items():
        scale, sign = (1, "") if name in COUNTS else (100, "%")
        known = one.low is not None and one.high is not None
        interval = f"{scale * (one.low or 0):+z.1f} to {scale * (one.high or 0):+z.1f}" if known else ""
        verdict = ("higher" if one.difference > 0 else "lower") if one.clear else ""
        values = [f"{scale * value:.1f}{sign}" for value in (one.a, one.b)]
        rows.append([name, *values, f"{scale * one.difference:+z.1f}", interval, verdict])
    return rows


def cost_rows(comparison: Comparison) -> list[list[str]]:
    """None, if neither run asked a model."""
    sides = {"A": comparison.a.usage, "B": comparison.b.usage}
    rows = [["", "Requests", "Cached replies", "Tokens in", "Tokens out", "Cost"]]
    for name, usage in sides.items():
        counts = (usage.requests, usage.cached, usage.input_tokens, usage.output_tokens)
        cost = "unknown" if usage.cost is None else f"${usage.cost:.4f}"
        rows.append([name, *(f"{count:,}" for count in counts), cost])
    return rows if any(usage.requests or usage.cached for usage in sides.values()) else []


def setting_rows(comparison: Comparison) -> list[list[str]]:
    rows = [[name, *map(spelled, pair)] for name, pair in comparison.settings.items()]
    return [["What differs", "A", "B"], *rows] if rows else []
