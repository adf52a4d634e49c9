"""Bounded queues in front of bounded threads.

Each run gets a thread and an event loop of its own. So nothing that it does can hold up the server's loop,
and a slow image cannot use up the threads that a table needs.
"""

import asyncio
import math
import time
from collections.abc import Callable, Coroutine, Iterator
from concurrent.futures import Future, ThreadPoolExecutor
from contextlib import contextmanager
from typing import Any, TypeVar

from pydantic import Field

from chartproof import loop
from chartproof.frozen import Frozen
from chartproof.server.failures import Failure

T = TypeVar("T")


class Limits(Frozen):
    """What one server takes on. A queue counts the requests that wait for a worker."""

    max_megabytes: float = Field(20, gt=0, le=1000)
    deadline: float = Field(180, gt=0, le=86_400)  # seconds, from a request's start to its result
    workers: int = Field(4, ge=1, le=1000)
    queue: int = Field(128, ge=0)
    image_workers: int = Field(1, ge=1, le=1000)
    image_queue: int = Field(4, ge=0)

    @property
    def max_bytes(self) -> int:
        return round(self.max_megabytes * 10**6)


class Room:
    """A number of places. Whoever finds none is refused at once."""

    def __init__(self, name: str, size: int) -> None:
        self.name, self.size, self.taken = name, size, 0
        self.pace = 1.0  # about how many seconds pass before a place comes free

    @contextmanager
    def place(self) -> Iterator[None]:
        if self.taken >= self.size:
            seconds = min(math.ceil(self.pace), 60)
            failure = Failure("busy", lane=self.name, seconds=seconds)
            failure.headers["Retry-After"] = str(seconds)
            raise failure
        self.taken += 1
        try:
            yield
        finally:
            self.taken -= 1


class Lane(Room):
    def __init__(self, name: str, workers: int, queue: int) -> None:
        super().__init__(name, workers + queue)
        self.workers, self.working = workers, 0
        self._turns = asyncio.Semaphore(workers)
        self._threads = ThreadPoolExecutor(workers, f"chartproof-{name}")

    async def run(self, work: Callable[[], Coroutine[Any, Any, T]]) -> T:
        """Cancelling frees the place at once and stops the work at its next await.

        A thread cannot be stopped, so the worker takes no other request until the work's threads have ended.
        """
        with self.place():
            await self._turns.acquire()
            self.working += 1
            start, stop = time.monotonic(), Future[None]()
            ended = asyncio.wrap_future(self._threads.submit(lambda: loop.run(_until(stop, work))))
            ended.add_done_callback(lambda _: self._end_turn(time.monotonic() - start))
            try:
                return (await asyncio.shield(ended)).result()
            except asyncio.CancelledError:
                stop.cancel()
                raise

    def _end_turn(self, seconds: float) -> None:
        self.pace = (self.pace + seconds / self.workers) / 2
        self.working -= 1
        self._turns.release()


async def _until(stop: Future[None], work: Callable[[], Coroutine[Any, Any, T]]) -> asyncio.Task[T]:
    """Leaving closes the loop, which cancels what is still running and waits for its threads."""
    task = asyncio.create_task(work())
    ends: list[asyncio.Future[Any]] = [task, asyncio.wrap_future(stop)]
    await asyncio.wait(ends, return_when=asyncio.FIRST_COMPLETED)
    return task
