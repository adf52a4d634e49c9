"""The second stage: from a Chart to drafts of its summary."""

from collections.abc import Awaitable, Sequence
from typing import Protocol

from chartproof.chart import Chart


class Writer(Protocol):
    """Writes up to `n` drafts. `write` may be sync or async."""

    def write(self, chart: Chart, n: int, /) -> Sequence[str] | Awaitable[Sequence[str]]: ...
