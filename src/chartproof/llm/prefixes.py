"""Anthropic's prompt cache, which holds only what is marked, and only once a request with it is answered."""

import asyncio
import os
import time
from collections.abc import AsyncIterator
from contextlib import AsyncExitStack, asynccontextmanager
from weakref import WeakValueDictionary

from chartproof.llm.tokens import most_tokens
from chartproof.prompts import Prompt

_SHORTEST = 512  # tokens; no model caches less
_LIFETIME = 270.0  # seconds; the provider keeps a prefix for five minutes after its last use


def worth_marking(prompt: Prompt, *, repeated: bool) -> tuple[int, ...]:
    """The messages that end the fixed part and, if it will be sent again, the whole. A mark costs extra."""
    last = len(prompt.messages) - 1
    ends = [end for end in (last - 1, last) if end >= 0 and (end < last or repeated)]
    return tuple(
        end for end in ends if most_tokens(Prompt(prompt.messages[: end + 1], prompt.record)) >= _SHORTEST
    )


class Prefixes:
    """Lets the first request with a marked prefix go alone. Used on the shared loop only."""

    def __init__(self) -> None:
        self._used: dict[int, float] = {}  # when, oldest first
        self._firsts: WeakValueDictionary[int, asyncio.Lock] = WeakValueDictionary()

    @asynccontextmanager
    async def turn(self, prompt: Prompt, marks: tuple[int, ...]) -> AsyncIterator[None]:
        prefixes = [hash((os.getpid(), str(prompt.messages[: end + 1]))) for end in marks]
        async with AsyncExitStack() as held:
            for prefix in prefixes:
                first = self._firsts.setdefault(prefix, asyncio.Lock())
                await first.acquire()
                if self._is_kept(prefix):
                    first.release()
                else:
                    held.callback(first.release)
            yield
            for prefix in prefixes:
                self._used.pop(prefix, None)
                self._used[prefix] = time.monotonic()

    def _is_kept(self, prefix: int) -> bool:
        while self._used and self._used[oldest := next(iter(self._used))] < time.monotonic() - _LIFETIME:
            del self._used[oldest]
        return prefix in self._used
