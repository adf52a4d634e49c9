"""Limits on what a client spends. The most that a request could cost is set aside before it is made."""

import asyncio
from collections.abc import AsyncIterator, Callable
from contextlib import asynccontextmanager
from dataclasses import dataclass

from chartproof.errors import BudgetError


@dataclass(eq=False)
class Hold:
    samples: int  # as many as there is money for
    cost: float  # the most that they could cost, until the holder knows better


class Budget:
    """Used on the shared loop only, and so needs no lock."""

    def __init__(self, max_cost: float | None = None, max_requests: int | None = None) -> None:
        self.max_cost = max_cost
        self.max_requests = max_requests
        self._cost = 0.0
        self._requests = 0
        self._under_way: dict[Hold, asyncio.Future[None]] = {}

    @asynccontextmanager
    async def hold(self, samples: int, most: Callable[[int], float]) -> AsyncIterator[Hold]:
        """Admit one request for up to so many samples, of which n cost at most `most(n)`."""
        loop = asyncio.get_running_loop()
        while problem := self._obstacle(cost := 0 if self.max_cost is None else most(samples)):
            # Those under way may cost less than was set aside, and an error would cancel them.
            # A forked child never sees the end of its parent's.
            if ends := [end for end in self._under_way.values() if end.get_loop() is loop]:
                await asyncio.wait(ends, return_when=asyncio.FIRST_COMPLETED)
            elif samples > 1:
                samples -= 1
            else:
                raise BudgetError(problem)
        hold = Hold(samples, cost)
        self._requests += 1
        self._under_way[hold] = loop.create_future()
        try:
            yield hold
        finally:
            self._cost += hold.cost
            self._under_way.pop(hold).set_result(None)

    def _obstacle(self, cost: float) -> str | None:
        if self.max_requests is not None and self._requests >= self.max_requests:
            return f"Stopped at the budget: max_requests is {self.max_requests:,}. Raise it to go on."
        held = sum(hold.cost for hold in self._under_way)
        if self.max_cost is not None and self._cost + held + cost > self.max_cost:
            return (
                f"Stopped at the budget: max_cost is ${self.max_cost:g}, ${self._cost:.4f} is spent, "
                f"and the next request could cost ${cost:.4f}. Raise it to go on, or lower max_tokens."
            )
        return None
