"""This machine's working processes. A job that kills one costs nothing but itself."""

import json
import os
import signal
import subprocess
import sys
import threading
from collections.abc import Iterator
from concurrent.futures import Future
from contextlib import contextmanager, nullcontext, suppress
from dataclasses import dataclass, field
from itertools import count

from chartproof.batch.child import READY
from chartproof.batch.jobs import Job, Outcome

_MOST_BY_DEFAULT = 16  # about as many as the process that writes can keep busy


def cores() -> int:
    usable = len(os.sched_getaffinity(0)) if sys.platform == "linux" else os.cpu_count()
    return min(usable or 1, _MOST_BY_DEFAULT)


class Child:
    """One process, which any number of threads may ask at once."""

    def __init__(self) -> None:
        # In a session of its own, Ctrl-C does not reach it: it ends when its standard input does.
        self._process = subprocess.Popen(
            [sys.executable, "-P", "-m", "chartproof.batch.child"],
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            start_new_session=True,
        )
        assert self._process.stdin and self._process.stdout
        self._jobs, self._replies = self._process.stdin, self._process.stdout
        self._tickets = count()
        self._waiting: dict[int, Future[Outcome]] = {}
        self._sending = threading.Lock()
        self.end: Outcome | None = None  # what every job gets once the process has died
        self._listener = threading.Thread(target=self._listen, daemon=True)
        self._listener.start()

    def ask(self, job: Job, seconds: float | None) -> Outcome:
        answer: Future[Outcome] = Future()
        with self._sending:
            if self.end:
                return self.end
            self._waiting[ticket := next(self._tickets)] = answer
            with suppress(OSError):  # the listener tells of its death
                self._jobs.write(b"%d %s\n" % (ticket, job.model_dump_json().encode()))
                self._jobs.flush()
        try:
            return answer.result(seconds)
        except TimeoutError:
            self.stop()
            return Outcome(
                error=f"It took over {seconds:g} s. Raise --time-limit, and use --retry.", fault="crash"
            )

    def stop(self) -> None:
        self._process.kill()
        self._listener.join()

    def _listen(self) -> None:
        # Only what comes from then on is ours: a .pth file or sitecustomize may have printed before.
        started = any(line.endswith(READY) for line in self._replies)
        with suppress(ValueError):  # a reply that its death cut short
            for line in self._replies:
                ticket, reply = line.split(b" ", 1)
                outcome = Outcome(**json.loads(reply))
                self._waiting.pop(int(ticket)).set_result(outcome)
        self._process.kill()
        status = self._process.wait()
        with self._sending, suppress(OSError), self._replies, self._jobs:
            self.end = _death(status, started)
            for answer in self._waiting.values():
                answer.set_result(self.end)


def _death(status: int, started: bool) -> Outcome:
    if status >= 0 and not started:
        return Outcome(error="A working process could not start. Check the installation.", fault="setup")
    how = f"exit status {status}" if status >= 0 else signal.strsignal(-status)
    advice = "Check the chart and the free memory, and use --retry."
    return Outcome(error=f"The process that worked on it died ({how}). {advice}", fault="crash")


@dataclass
class _Seat:
    child: Child | None = None
    jobs: list[bool] = field(default_factory=list)  # for each job under way, whether it will share


class Crew:
    """Up to `size` processes, started as they are needed.

    A plain table gets any process to itself. Whatever needs a model goes to the first: it alone holds
    DePlot's gigabyte, and its one client keeps the limits on requests.
    """

    def __init__(self, size: int, time_limit: float | None = None) -> None:
        self._seats = [_Seat() for _ in range(size)]
        self._time_limit = time_limit
        self._changed = threading.Condition()
        self._next_for_first = threading.Lock()  # held while waiting, so that none is passed for ever
        self._stopped = False

    def run(self, job: Job) -> Outcome:
        """Waits for a process, and then for the outcome."""
        with self._seated(job) as child:
            return child.ask(job, self._time_limit)

    def stop(self) -> None:
        with self._changed:
            self._stopped = True
            for seat in self._seats:
                if seat.child:
                    seat.child.stop()

    @contextmanager
    def _seated(self, job: Job) -> Iterator[Child]:
        pinned, shares = job.waits or job.reads_locally, job.waits and not job.suspect

        def free() -> _Seat | None:
            seats = self._seats[:1] if pinned else self._seats[self._next_for_first.locked() :]
            return next((seat for seat in seats if not seat.jobs or (shares and all(seat.jobs))), None)

        with self._next_for_first if pinned else nullcontext(), self._changed:
            seat = self._changed.wait_for(free)
            assert seat
            if self._stopped:
                raise RuntimeError("The crew has stopped.")
            if seat.child is None or seat.child.end:
                seat.child = Child()
            seat.jobs.append(shares)
            child = seat.child
        try:
            yield child
        finally:
            with self._changed:
                seat.jobs.remove(shares)
                self._changed.notify_all()
