"""The words for judged sentences."""

from collections import Counter
from collections.abc import Sequence
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from chartproof.results import Cell, Sentence

SIGNS = {"supported": "✓", "refuted": "✗", "unverified": "?", "no claim": "-"}
MAX_CELLS = 6


def verdict_of(sentence: "Sentence") -> str:
    return "no claim" if sentence.cause == "no_claim" else sentence.verdict


def notes_on(sentence: "Sentence") -> dict[str, str]:
    notes = {
        "Reason": sentence.reason,
        "Evidence": _evidence(sentence.cells),
        "Correction": sentence.correction,
    }
    return {name: note for name, note in notes.items() if note and sentence.cause != "no_claim"}


def tally(sentences: Sequence["Sentence"]) -> str:
    counts = Counter(map(verdict_of, sentences))
    claims = len(sentences) - counts["no claim"]
    if not claims:
        return "The text makes no claim to check."
    others = "".join(
        f", {counts[verdict]} {verdict}" for verdict in ("refuted", "unverified") if counts[verdict]
    )
    return (
        f"{counts['supported']} of {claims} {'sentence' if claims == 1 else 'sentences'} supported{others}."
    )


def _evidence(cells: Sequence["Cell"]) -> str:
    shown = [f"{', '.join(filter(None, (cell.column, cell.row)))} = {cell.value:,.15g}" for cell in cells]
    if len(shown) > MAX_CELLS:
        shown = [*shown[:2], f"… {len(shown) - 4:,} more …", *shown[-2:]]
    return "; ".join(shown)
