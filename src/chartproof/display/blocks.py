"""The pieces of a report, which a terminal and a notebook each set in their own way."""

from collections.abc import Sequence
from typing import NamedTuple


class Table(NamedTuple):
    rows: Sequence[Sequence[str]]  # header first
    numbers_from: int | None = 1  # the first column that is set to the right


class Listing(NamedTuple):
    """Lines that are shown as they are, such as a diff."""

    heading: str
    lines: Sequence[str]


Block = str | Table | Listing
