"""A comparison as tables and sentences, for the terminal, the notebook and the page alike."""

import re

from chartproof.display.blocks import Block, Listing, Table
from chartproof.evaluation.comparison import FEW_CHARTS, Comparison, Difference
from chartproof.evaluation.gates import HEADLINES
from chartproof.evaluation.saving import spelled

COUNTS = frozenset({"words", "sentences"})  # every other figure is a share
MERITS = {
    "summaries": "F of the chosen draft",
    "derender": "RMS-F1",
    "inflection": "Share of the two forms that are right",
    "dialog": "Share of values and names that are right",
}
MAX_DIFF = 12  # lines, outside the page
MAX_EXAMPLES = 5  # of each effect, in a notebook


def conclusion(comparison: Comparison) -> str:
    """By the stage's main figure."""
    name = HEADLINES[comparison.stage]
    if (main := comparison.differences.get(name)) is None:
        return f"There is no {name} to compare the runs by."
    if main.clear:
        finding = f"B is {'better' if main.difference > 0 else 'worse'} than A"
    elif comparison.charts < FEW_CHARTS:
        finding = "there is too little data to call B better or worse than A"
    else:
        finding = "these items do not show that B is better or worse than A"
    interval = _interval(main, 100)
    within = f" ({comparison.confidence:.0%} interval {interval})" if interval else ""
    return f"By {name}, {finding}: {100 * main.difference:+z.1f} points{within}."


def overview(comparison: Comparison) -> list[Block]:
    """All but the conclusion and the examples."""
    a, b = comparison.a.folder, comparison.b.folder
    blocks: list[Block] = [f"A is {a}, and B is {b}. Items paired: {comparison.items:,}."]
    if settings := setting_rows(comparison):
        blocks.append(Table(settings, numbers_from=None))
    else:
        blocks.append("Their settings, prompts and data are the same. To use a new prompt, give --prompt.")
    blocks += [_edits(name, diff) for name, diff in comparison.prompt_diffs.items()]
    blocks += [Table(rows) for rows in (difference_rows(comparison), cost_rows(comparison)) if rows]
    counts = ", ".join(f"{count:,} {effect}" for effect, count in comparison.changed.items())
    blocks.append(f"Changed items: {counts}.")
    if any(comparison.changed.values()) and not comparison.examples:
        blocks.append("Held-out items are not shown.")
    return blocks


def examples(comparison: Comparison) -> list[Block]:
    rows = [
        [effect, one.question, one.a.text, one.b.text]
        for effect in comparison.changed
        for one in [one for one in comparison.examples if one.effect == effect][:MAX_EXAMPLES]
    ]
    blocks: list[Block] = [Table([["In B", "Item", "A", "B"], *rows], numbers_from=None)] if rows else []
    if rest := len(comparison.examples) - len(rows):
        blocks.append(f"Not shown: {rest:,} more. All are in .examples, and to_html() adds plots.")
    return blocks


def difference_rows(comparison: Comparison) -> list[list[str]]:
    rows = [["", "A", "B", "B − A", f"{comparison.confidence:.0%} interval", ""]]
    for name, one in comparison.differences.items():
        scale, sign = (1, "") if name in COUNTS else (100, "%")
        verdict = ("higher" if one.difference > 0 else "lower") if one.clear else ""
        values = [f"{scale * value:.1f}{sign}" for value in (one.a, one.b)]
        rows.append([name, *values, f"{scale * one.difference:+z.1f}", _interval(one, scale), verdict])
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


def _interval(one: Difference, scale: int) -> str:
    if one.low is None or one.high is None:
        return ""
    return f"{scale * one.low:+z.1f} to {scale * one.high:+z.1f}"


def _edits(name: str, diff: str) -> Listing:
    """Without the heading that `prompts new` adds."""
    lines = re.findall(r"^[-+](?!\{# format).*", diff, re.MULTILINE)[2:]
    rest = [f"… and {len(lines) - MAX_DIFF:,} more"] if len(lines) > MAX_DIFF else []
    return Listing(f"Lines of the prompt {name} that B drops (-) or adds (+):", lines[:MAX_DIFF] + rest)
