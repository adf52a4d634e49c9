"""A record of what a piece of work spent and noticed, kept without threading it through every call."""

from collections.abc import Iterator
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
        for index, warning in enumerate(self.warnings):
            count, _, rest = warning.partition(" ")
            if count.isdecimal() and rest in (f"{what} failed: {why}", f"{what}s failed: {why}"):
                self.warnings[index] = f"{int(count) + 1} {what}s failed: {why}"
                return
        self.warnings.append(f"1 {what} failed: {why}")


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
