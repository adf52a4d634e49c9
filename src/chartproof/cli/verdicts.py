"""Judged sentences, laid out for a person."""

import shutil
import textwrap
from collections.abc import Sequence
from typing import TYPE_CHECKING, TextIO

from chartproof.cli.terminal import is_terminal, one_line, paint
from chartproof.display.verdicts import SIGNS, notes_on, verdict_of

if TYPE_CHECKING:
    from chartproof.results import Sentence

RED, GREEN, YELLOW, DIM = 31, 32, 33, 2
COLOURS = {"supported": GREEN, "refuted": RED, "unverified": YELLOW, "no claim": DIM}
INDENT = len("? unverified  ")
MAX_WIDTH = 110


def print_sentences(sentences: Sequence["Sentence"], stream: TextIO) -> None:
    for sentence in sentences:
        verdict = verdict_of(sentence)
        label = paint(f"{SIGNS[verdict]} {verdict}".ljust(INDENT), COLOURS[verdict], stream)
        print(label + wrap(sentence.text, stream, INDENT), file=stream)
        for name, note in notes_on(sentence).items():
            print(" " * INDENT + paint(wrap(f"{name}: {note}", stream, INDENT), DIM, stream), file=stream)


def wrap(text: str, stream: TextIO, indent: int = 0) -> str:
    """Lines are broken only for a terminal, so that piped text stays whole."""
    if not is_terminal(stream):
        return one_line(text)
    width = max(min(shutil.get_terminal_size().columns, MAX_WIDTH) - indent, 20)
    return ("\n" + " " * indent).join(textwrap.wrap(one_line(text), width, break_on_hyphens=False))
