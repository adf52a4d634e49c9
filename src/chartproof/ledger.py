"""A record of what a piece of work spent and noticed, kept without threading it through every call."""

import re
from collections import Counter
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from dataclasses import dataclass, field

from chartproof.results import PromptRecord, Usage


@dataclass
class Ledger:
    usage: Usage = field(default_factory=Usage)
    prompts: list[PromptRecord] = field(default_factory=list)
    warnings: list[str] = field(default_factory=list)

    def use(self, prompt: PromptRecord) -> None:
        if prompt not in self.prompts:
            self.prompts.append(prompt)

    def warn(self, warning: str) -> None:
        if warning not in self.warnings:
            self.warnings.append(warning)

    def count_failure(self, what: str, why: str) -> None:
        """Note that a draft, vote or the like failed. Those with the same cause share a line."""
        self.warnings[:] = tally([*self.warnings, f"1 {what} failed: {why}"])


def tally(warnings: Iterable[str]) -> list[str]:
    """The warnings without repeats, with the counts of like failures added up. Joins several ledgers too."""
    counts: Counter[str | tuple[str, str]] = Counter()
    for warning in warnings:
        if failed := re.fullmatch(r"(\d+) (\w+?)s? failed: (.*)", warning):
            counts[failed[2], failed[3]] += int(failed[1])
        else:
            counts[warning] = 1
    return [
        key if isinstance(key, str) else f"{count} {key[0]}{'s' * (count > 1)} failed: {key[1]}"
        for key, count in counts.items()
    ]


_current: ContextVar[Ledger] = ContextVar("ledger")


@contextmanager
def recording() -> Iterator[Ledger]:
    """Collect what is entered by the block, and by the tasks that it starts."""
    ledger = Ledger()
    token = _current.set(ledger)
    try:
        yield ledger
    finally:
        _current.reset(token)


def current() -> Ledger:
    """The ledger to write to. Outside `recording`, entries go nowhere."""
    return _current.get(None) or Ledger()
