"""Running the real stages with no request, to see what they would ask."""

from collections.abc import Awaitable, Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from dataclasses import dataclass

from chartproof.errors import BudgetError
from chartproof.llm.replies import Reply
from chartproof.prompts import Prompt

is_rehearsal = ContextVar("is_rehearsal", default=False)


@dataclass(eq=False)
class UnaskedError(BudgetError):
    """What a rehearsal would have had to ask for. It passes wherever a spent budget does."""

    prompt: Prompt  # as it would be sent
    temperature: float
    missing: list[int]  # the indices of the samples
    cached: list[Reply]

    def __str__(self) -> str:
        return f"This would take a request with the prompt {self.prompt.record.name}, and none is made here."


@contextmanager
def rehearsing() -> Iterator[None]:
    """In this block and the tasks that it starts, clients answer from the cache or raise UnaskedError."""
    token = is_rehearsal.set(True)
    try:
        yield
    finally:
        is_rehearsal.reset(token)


async def unasked(work: Awaitable[object]) -> UnaskedError | None:
    """The first thing that the work would ask a model for, if there is any."""
    try:
        with rehearsing():
            await work
    except UnaskedError as asked:
        return asked
    return None
