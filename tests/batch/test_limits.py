"""Dealing out one budget among jobs that cannot see each other's spending, as on several machines."""

from hypothesis import given, settings
from hypothesis import strategies as st

from chartproof.batch.inputs import Item
from chartproof.batch.jobs import Job, Outcome, Task
from chartproof.batch.run import Run
from chartproof.errors import BudgetError
from chartproof.results import Usage
from chartproof.settings import Settings

PRICE = 0.25  # of a request


class Machines:
    """A job needs as many requests as its title says, and makes as many as its share allows."""

    shares_limits = False

    def __init__(self, width):
        self.width, self.jobs, self.requests = width, {}, 0

    def submit(self, key, job):
        self.jobs[key] = job
        assert sum(job.limits["concurrency"] for job in self.jobs.values()) <= self.width

    def collect(self):
        key, job = self.jobs.popitem()
        needed = int(job.task.title)
        made = min(needed, job.limits.get("max_requests", needed), job.limits.get("max_cost", 99) // PRICE)
        self.requests += made
        usage = Usage(requests=made, cost=made * PRICE)
        done = Outcome(result={"usage": usage.model_dump()}, usage=usage)
        yield key, done if made == needed else Outcome(fault="budget", usage=usage)


@settings(max_examples=100)
@given(st.lists(st.integers(0, 6), max_size=12), st.integers(1, 8), st.integers(0, 60), st.booleans())
def test_the_shares_never_pass_the_budget_and_only_its_end_stops_a_run(needs, width, budget, in_dollars):
    earlier = Usage(requests=4, cost=4 * PRICE)
    limit = {"max_cost": (budget + 4) * PRICE} if in_dollars else {"max_requests": budget + 4}
    machines, recorded = Machines(width), []
    run = Run(
        machines, Settings(**limit), lambda task: Job(task=task, settings={"model": "m"}, recipe={}), earlier
    )
    items = [Item(n, "", "", Task(title=str(need))) for n, need in enumerate(needs)]
    run.work(items, lambda item, outcome: recorded.append((item.id, outcome.fault)))

    assert run.usage.requests == machines.requests <= budget
    assert len(set(recorded)) == len(recorded) and not any(fault for _, fault in recorded)
    if len(recorded) < len(needs):
        assert isinstance(run.stop, BudgetError)
        assert machines.requests == budget
