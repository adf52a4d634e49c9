"""Where jobs run."""

from collections.abc import Iterator
from concurrent.futures import FIRST_COMPLETED, Future, ThreadPoolExecutor, wait
from contextlib import contextmanager
from typing import Protocol

from chartproof.batch.crew import Crew
from chartproof.batch.jobs import Job, Outcome


class Runner(Protocol):
    width: int  # how many jobs to keep under way
    shares_limits: bool  # whether one client sees every request, and so keeps the limits by itself

    def submit(self, key: str, job: Job) -> None:
        """`key` is the same for the same input in any run."""

    def collect(self) -> Iterator[tuple[str, Outcome]]:
        """Some outcomes, or after a short wait none. They are kept until the last has been dealt with."""


class _Local:
    shares_limits = True

    def __init__(self, width: int, crew: Crew, threads: ThreadPoolExecutor) -> None:
        self.width = width
        self._crew = crew
        self._threads = threads
        self._running: dict[Future[Outcome], str] = {}

    def submit(self, key: str, job: Job) -> None:
        self._running[self._threads.submit(self._crew.run, job)] = key

    def collect(self) -> Iterator[tuple[str, Outcome]]:
        for future in wait(self._running, timeout=1, return_when=FIRST_COMPLETED).done:
            yield self._running.pop(future), future.result()


@contextmanager
def local(width: int, crew: Crew) -> Iterator[Runner]:
    with ThreadPoolExecutor(width) as threads:
        try:
            yield _Local(width, crew, threads)
        finally:
            crew.stop()
