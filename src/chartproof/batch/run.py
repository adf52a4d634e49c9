"""Keeping a runner busy, and deciding what each outcome means: a line, another try, or the end."""

from collections import deque
from collections.abc import Callable, Iterable
from dataclasses import dataclass, replace
from math import ceil
from typing import Any

from chartproof.batch.inputs import Item
from chartproof.batch.jobs import Job, Outcome, Task
from chartproof.batch.runners import Runner
from chartproof.errors import BudgetError, ChartproofError, InputError, ModelError
from chartproof.results import Usage
from chartproof.settings import Settings

FAILURES_TO_OUTAGE = 5  # model failures with no answer between them


@dataclass(frozen=True)
class _Try:
    item: Item
    suspect: bool = False
    job: Job | None = None
    had_all: bool = True  # of what was left of the budget


class Run:
    """`spent` is what earlier runs of the batch used of the budget."""

    def __init__(
        self, runner: Runner, settings: Settings, job_for: Callable[[Task], Job], spent: Usage
    ) -> None:
        self._runner = runner
        self._settings = settings
        self._job_for = job_for
        self._spent_before = spent
        self._width = runner.width
        self._running: dict[str, _Try] = {}
        self._again: deque[_Try] = deque()
        self._failures = 0
        self.usage = Usage()
        self.stop: ChartproofError | None = None  # why inputs are left. What is under way still finishes

    def work(self, items: Iterable[Item], record: Callable[[Item, Outcome], None]) -> None:
        fresh = map(_Try, items)
        while True:
            while not self.stop and len(self._running) < self._width:
                if not (attempt := self._again.popleft() if self._again else next(fresh, None)):
                    break
                if attempt.item.task:
                    self._submit(attempt, attempt.item.task)
                else:
                    record(attempt.item, Outcome(error=attempt.item.error, fault="input"))
            if not self._running:
                return
            for key, outcome in self._runner.collect():
                attempt = self._running.pop(key)
                self.usage += outcome.usage
                if self._is_final(attempt, outcome):
                    record(attempt.item, outcome)

    def _submit(self, attempt: _Try, task: Task) -> None:
        job = self._job_for(task)
        divided = job.waits and not self._runner.shares_limits
        job = job.model_copy(
            update={"limits": self._limits(divided), "own_limits": divided, "suspect": attempt.suspect}
        )
        key = f"{attempt.item.digest}/{attempt.item.id}"
        self._running[key] = replace(attempt, job=job, had_all=not divided or self._width == 1)
        self._runner.submit(key, job)

    def _limits(self, divided: bool) -> dict[str, Any]:
        """All that is left or, where no one client sees every request, a share that no other job has."""
        spent = self._spent_before + self.usage
        limits: dict[str, Any] = {"concurrency": 1 if divided else self._settings.concurrency}
        for name, used in ("max_requests", spent.requests), ("max_cost", spent.cost or 0):
            if (most := getattr(self._settings, name)) is None:
                continue
            left = most - used
            if divided:
                promised = sum(other.job.limits[name] for other in self._running.values() if other.job)
                left = (left - promised) / (self._width - len(self._running))
            limits[name] = max(0, ceil(left) if name == "max_requests" else left)
        return limits

    def _is_final(self, attempt: _Try, outcome: Outcome) -> bool:
        match outcome.fault:
            case "crash" if not attempt.suspect:  # the fault may be a neighbour's, or the machine's
                self._again.append(replace(attempt, suspect=True))
                return False
            case "budget" if not attempt.had_all:
                self._width = max(1, self._width // 2)  # fewer and larger shares
                self._again.append(attempt)
                return False
            case "budget":
                self.stop = self.stop or BudgetError(self._over_budget())
                return False
            case "setup":
                self.stop = self.stop or InputError(outcome.error)
                return False
            case "model":
                self._failures += 1
                if self._failures >= FAILURES_TO_OUTAGE:
                    self.stop = self.stop or ModelError(f"{outcome.error} Then run again to go on.")
            case None if _shows_a_model_works(attempt, outcome):
                self._failures = 0
        return True

    def _over_budget(self) -> str:
        budgets = {"--max-cost": self._settings.max_cost, "--max-requests": self._settings.max_requests}
        given = " or ".join(f"{flag} {most:.10g}" for flag, most in budgets.items() if most is not None)
        return f"The next request could take the batch over {given}. Raise that, and run again to go on."


def _shows_a_model_works(attempt: _Try, outcome: Outcome) -> bool:
    """What code or the cache settles says nothing of it."""
    assert attempt.job and outcome.result
    return bool(outcome.result["usage"]["requests"]) if attempt.job.waits else attempt.job.reads_locally
