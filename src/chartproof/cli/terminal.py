"""Writing to a terminal, which must never be sent a label's control characters."""

import io
import os
import re
import sys
import unicodedata
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import contextmanager
from typing import TYPE_CHECKING, TextIO

if TYPE_CHECKING:
    from pydantic import BaseModel

    from chartproof import Progress
    from chartproof.results import Estimate, Usage

# C0 but for tab and newline, C1, and the marks that reverse the order of what follows
CONTROL = re.compile("[\x00-\x08\x0b-\x1f\x7f-\x9f\u202a-\u202e\u2066-\u2069]")

ACTIVITIES = {
    "derender": "Reading the chart",
    "generate": "Writing drafts",
    "critic": "Checking sentences",
    "repair": "Repairing",
    "rank": "Ranking",
    "localize": "Finishing",
}


def one_line(text: str) -> str:
    return CONTROL.sub("", " ".join(text.split()))


def open_streams() -> None:
    """Printing a result to a closed standard output is an error. A closed standard error is none."""
    if sys.stdout is None:
        sys.stdout = os.fdopen(os.open(os.devnull, os.O_RDONLY), "w")
    if sys.stderr is None:
        sys.stderr = os.fdopen(os.open(os.devnull, os.O_WRONLY), "w", errors="replace")
    if isinstance(sys.stdout, io.TextIOWrapper):  # labels come in any script, and JSON is UTF-8
        sys.stdout.reconfigure(encoding="utf-8", errors="backslashreplace")


def discard(stream: TextIO) -> None:
    """Give up a stream that cannot be written to. Python would flush it once more at exit, and fail."""
    os.dup2(os.open(os.devnull, os.O_WRONLY), stream.fileno())


def tell(message: str) -> None:
    try:
        print(f"chartproof: {one_line(message)}", file=sys.stderr, flush=True)
    except OSError:  # the result and the exit status may still reach someone
        discard(sys.stderr)


def warn(warnings: Iterable[str]) -> None:
    for warning in warnings:
        tell(f"warning: {warning}")


def tell_usage(usage: "Usage") -> None:
    if usage.requests or usage.cached:
        cost = "cost unknown" if usage.cost is None else f"${usage.cost:.4f}"
        tokens = f"{usage.input_tokens:,} in, {usage.output_tokens:,} out"
        cached = f"; replies from the cache: {usage.cached:,}" if usage.cached else ""
        tell(f"requests: {usage.requests:,}; tokens: {tokens}; {cost}{cached}")


def print_estimate(estimate: "Estimate") -> None:
    def column(name: str, usage: "Usage") -> list[str]:
        counts = (f"{count:,}" for count in (usage.requests, usage.input_tokens, usage.output_tokens))
        return [name, *counts, "unknown" if usage.cost is None else f"${usage.cost:.4f}"]

    names = ["", "requests", "tokens in", "tokens out", "cost"]
    for name, least, most in zip(
        names, column("least", estimate.least), column("most", estimate.most), strict=True
    ):
        print(f"{name:10}  {least:>11}  {most:>11}")
    for note in estimate.notes:
        tell(f"note: {note}")


def print_columns(
    rows: Sequence[Sequence[str]], *, numbers_from: int | None = None, ruled: bool = False
) -> None:
    table = [[one_line(cell) for cell in row] for row in rows]
    widths = [max(map(_width, column)) for column in zip(*table, strict=True)]
    if ruled:
        table.insert(1, ["-" * width for width in widths])
    for row in table:
        cells = []
        for place, (cell, width) in enumerate(zip(row, widths, strict=True)):
            padding = " " * (width - _width(cell))
            cells.append(cell + padding if numbers_from is None or place < numbers_from else padding + cell)
        print("  ".join(cells).rstrip())


def _width(text: str) -> int:
    """In a terminal's cells: none for a vowel sign above a letter, two for a Chinese character."""
    spacing = (letter for letter in text if unicodedata.category(letter) not in ("Mn", "Cf"))
    return sum(2 if unicodedata.east_asian_width(letter) in "WF" else 1 for letter in spacing)


def print_json(model: "BaseModel") -> None:
    print(CONTROL.sub(lambda match: f"\\u{ord(match[0]):04x}", model.model_dump_json(indent=2)))


def is_terminal(stream: TextIO) -> bool:
    return stream.isatty() and os.environ.get("TERM") != "dumb"


def paint(text: str, code: int, stream: TextIO) -> str:
    return f"\x1b[{code}m{text}\x1b[0m" if is_terminal(stream) and not os.environ.get("NO_COLOR") else text


@contextmanager
def status_line() -> Iterator[Callable[["Progress"], None]]:
    """One line on standard error that follows a run and is wiped at its end. Files and pipes get none."""

    def write(text: str) -> None:
        if is_terminal(sys.stderr):
            print(f"\r\x1b[K{text}\r", end="", file=sys.stderr, flush=True)

    def show(event: "Progress") -> None:
        write(ACTIVITIES[event.stage] + (f": {event.done} of {event.total}" if event.total else "…"))

    try:
        yield show
    finally:
        write("")
