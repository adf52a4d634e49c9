"""The third stage: from a sentence to a verdict, and from verdicts to a repaired text."""

from collections.abc import Awaitable
from typing import Protocol

from chartproof.chart import Chart
from chartproof.results import Judgement


class Critic(Protocol):
    """Judges one sentence. `context` is the earlier text that it leans on. `judge` may be sync or async."""

    def judge(self, chart: Chart, sentence: str, context: str, /) -> Judgement | Awaitable[Judgement]: ...
