"""Judged sentences, laid out for a person."""

import shutil
import textwrap
from collections import Counter
from collections.abc import Sequence
from typing import TYPE_CHECKING, TextIO

from chartproof.cli.terminal import is_terminal, one_line, paint

if TYPE_CHECKING:
    from chartproof.results import Cell, Sentence

RED, GREEN, YELLOW, DIM = 31, 32, 33, 2
MARKS = {
    "supported": ("✓", GREEN),
    "refuted": ("✗", RED),
    "unverified": ("?", YELLOW),
    "no claim": ("-", DIM),
}
INDENT = len("? unverified  ")
MAX_CELLS = 6
MAX_WIDTH = 110


def print_sentences(sentences: Sequence["Sentence"], stream: TextIO) -> None:
    for sentence in sentences:
        verdict = _verdict(sentence)
        mark, colour = MARKS[verdict]
        label = paint(f"{mark} {verdict}".ljust(INDENT), colour, stream)
        print(label + wrap(sentence.text, stream, INDENT), file=stream)
        notes = {
            "Reason": sentence.reason,
            "Evidence": _evidence(sentence.cells),
            "Correction": sentence.correction,
        }
        for name, note in notes.items():
            if note and verdict != "no claim":
                print(" " * INDENT + paint(wrap(f"{name}: {note}", stream, INDENT), DIM, stream), file=stream)


def tally(sentences: Sequence["Sentence"]) -> str:
    counts = Counter(map(_verdict, sentences))
    claims = len(sentences) - counts["no claim"]
    if not claims:
        return "The text makes no claim to check."
    others = "".join(
        f", {counts[verdict]} {verdict}" for verdict in ("refuted", "unverified") if counts[verdict]
    )
    return (
        f"{counts['supported']} of {claims} {'sentence' if claims == 1 else 'sentences'} supported{others}."
    )


def wrap(text: str, stream: TextIO, indent: int = 0) -> str:
    """Lines are broken only for a terminal, so that piped text stays whole."""
    if not is_terminal(stream):
        return one_line(text)
    width = max(min(shutil.get_terminal_size().columns, MAX_WIDTH) - indent, 20)
    return ("\n" + " " * indent).join(textwrap.wrap(one_line(text), width, break_on_hyphens=False))


def _verdict(sentence: "Sentence") -> str:
    return "no claim" if sentence.cause == "no_claim" else sentence.verdict


def _evidence(cells: Sequence["Cell"]) -> str:
    shown = [f"{', '.join(filter(None, (cell.column, cell.row)))} = {cell.value:,.15g}" for cell in cells]
    if len(shown) > MAX_CELLS:
        shown = [*shown[:2], f"… {len(shown) - 4:,} more …", *shown[-2:]]
    return "; ".join(shown)
