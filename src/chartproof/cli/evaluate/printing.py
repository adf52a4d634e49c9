"""An evaluation's figures, and a comparison, for a terminal."""

from collections.abc import Sequence
from typing import TYPE_CHECKING

from chartproof.cli.terminal import CONTROL, one_line, print_columns
from chartproof.display.blocks import Block, Listing, Table

if TYPE_CHECKING:
    from chartproof.evaluation.comparison import Comparison

LINE = 300  # characters of an example


def print_blocks(blocks: Sequence[Block]) -> None:
    for place, block in enumerate(blocks):
        if place and not (isinstance(block, str) and isinstance(blocks[place - 1], str)):
            print()
        match block:
            case Table(rows, numbers_from):
                print_columns(rows, numbers_from=numbers_from)
            case Listing(heading, lines):
                print(one_line(heading), *(CONTROL.sub("", line) for line in lines), sep="\n")
            case str():
                print(one_line(block))


def print_comparison(comparison: "Comparison", examples: int) -> None:
    from chartproof.evaluation.wording import conclusion, overview

    print_blocks(overview(comparison))
    for effect in comparison.changed:
        for one in [one for one in comparison.examples if one.effect == effect][:examples]:
            print(f"\n{effect}: {_short(f'{one.id}: {one.question}')}")
            for side, answer in (("A", one.a), ("B", one.b)):
                text = _short(answer.text.replace("\n", " / ")) or "(nothing)"
                print(f"  {side}: {text}" + (f" [{_short(answer.detail)}]" if answer.detail else ""))
    print(f"\n{conclusion(comparison)}")


def _short(text: str) -> str:
    line = one_line(text)
    return line if len(line) <= LINE else f"{line[:LINE]}…"
