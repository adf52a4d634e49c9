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
