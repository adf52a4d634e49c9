"""Running jobs on other machines, as DBOS workflows.

A workflow's id follows from the output and the input, so a batch that is run again finds its jobs and does
not add them twice. DBOS leaves a dead worker's jobs pending, so the batch queues them anew once that worker's
lease has ended. DBOS then takes an outcome from the new owner only, which makes a wrong guess harmless.
"""

import hashlib
import time
from collections import Counter
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from typing import Any

import tenacity

from chartproof import __version__
from chartproof.batch.database import (
    APPLICATION,
    HEAVY,
    LIGHT,
    SCHEMA,
    WORKFLOW,
    Database,
    cause_of,
    is_outage,
)

# isort: split
from dbos import DBOSClient, DBOSPortableJSONSerializer, EnqueueOptions, WorkflowStatus

from chartproof.batch.inputs import read_file
from chartproof.batch.jobs import Job, Outcome, Task
from chartproof.batch.runners import Runner
from chartproof.errors import InputError

_POLL_SECONDS = 0.1
_WATCH_SECONDS = 1.0
_OUTAGE_SECONDS = 120
_GRACE_SECONDS = 15  # after an outage, for workers to renew the leases that it ended
_MOST_TAKEOVERS = 1  # past it is a crash: a job that takes its whole machine down must not visit them all
_ENDED = ["SUCCESS", "ERROR", "CANCELLED", "MAX_RECOVERY_ATTEMPTS_EXCEEDED"]


class _Cluster:
    shares_limits = False

    def __init__(
        self, width: int, database: Database, client: DBOSClient, batch: str, tell: Callable[[str], None]
    ) -> None:
        self.width = width
        self._database = database
        self._client = client
        self._prefix = f"{_hash(batch)}-"
        self._tell = tell
        self._running: dict[str, str] = {}  # keys, by workflow
        self._settled: dict[str, Outcome] = {}  # those that ended with no worker's word
        self._takeovers: Counter[str] = Counter()
        self._next_watch = 0.0
        self._staffed = True
        self._patiently = tenacity.Retrying(
            retry=tenacity.retry_if_exception(is_outage),
            stop=tenacity.stop_after_delay(_OUTAGE_SECONDS),
            wait=tenacity.wait_fixed(1),
            before_sleep=self._note_outage,
            reraise=True,
        )

    def submit(self, key: str, job: Job) -> None:
        workflow = self._prefix + _hash(f"{__version__}/{key}")
        self._running[workflow] = key
        try:
            job = job.model_copy(update={"task": _packed(job.task)})
        except InputError as error:
            self._settled[workflow] = Outcome(error=str(error), fault="input")
            return
        options: EnqueueOptions = {
            "workflow_name": WORKFLOW,
            "queue_name": HEAVY if job.reads_locally else LIGHT,
            "workflow_id": workflow,
            "app_version": __version__,
        }
        self._patiently(self._client.enqueue, options, job.model_dump_json())

    def collect(self) -> Iterator[tuple[str, Outcome]]:
        self._patiently(self._watch)
        ended = self._patiently(self._list, workflow_ids=list(self._running), status=_ENDED, load_output=True)
        outcomes = self._settled | {status.workflow_id: _outcome(status) for status in ended}
        self._settled = {}
        if not outcomes:
            time.sleep(_POLL_SECONDS)
            return
        for workflow, outcome in outcomes.items():
            del self._takeovers[workflow]
            yield self._running.pop(workflow), outcome
        self._patiently(
            self._client.delete_workflows, list(outcomes)
        )  # only now that their lines are written

    def forget(self, *, but_results: bool) -> None:
        """What an earlier run left. Its failures, such as a server that was down, may have passed."""
        left = self._list(
            workflow_id_prefix=self._prefix, status=_ENDED if but_results else None, load_output=True
        )
        if stale := [status.workflow_id for status in left if not (but_results and _outcome(status).result)]:
            self._client.delete_workflows(stale)

    def _watch(self) -> None:
        if time.monotonic() < self._next_watch:
            return
        self._next_watch = time.monotonic() + _WATCH_SECONDS
        # In this order: a worker has its lease before it takes a job.
        jobs = {status.workflow_id: status for status in self._list(workflow_ids=list(self._running))}
        workers = self._database.live_workers()
        for workflow in self._running.keys() - jobs.keys() - self._settled.keys():
            self._settled[workflow] = Outcome(
                error="Its job vanished from the database. Use --retry.", fault="crash"
            )
        orphans = [job for job in jobs.values() if job.status == "PENDING" and job.executor_id not in workers]
        for worker, count in Counter(job.executor_id for job in orphans).items():
            self._tell(f"warning: the worker {worker} has gone silent; inputs that go to the others: {count}")
        for job in orphans:
            if self._takeovers[job.workflow_id] < _MOST_TAKEOVERS:
                self._client.resume_workflows([job.workflow_id], queue_name=job.queue_name)
                self._takeovers[job.workflow_id] += 1
            else:
                error = "Each worker that took it died. Check the chart and their memory, and use --retry."
                self._settled[job.workflow_id] = Outcome(error=error, fault="crash")
        staffed = __version__ in workers.values()
        if self._staffed and not staffed:
            others = f" (those alive have {', '.join(sorted(set(workers.values())))})" if workers else ""
            self._tell(
                f"waiting for a worker of version {__version__}{others}; start one with: chartproof worker"
            )
        self._staffed = staffed

    def _list(self, *, load_output: bool = False, **filters: Any) -> list[WorkflowStatus]:
        return self._client.list_workflows(load_input=False, load_output=load_output, **filters)

    def _note_outage(self, state: tenacity.RetryCallState) -> None:
        self._next_watch = time.monotonic() + _GRACE_SECONDS
        if state.attempt_number == 1 and state.outcome and (error := state.outcome.exception()):
            self._tell(f"warning: waiting up to {_OUTAGE_SECONDS} s for the database: {cause_of(error)}")


@contextmanager
def cluster(address: str, batch: str, width: int, tell: Callable[[str], None]) -> Iterator[Runner]:
    """`batch` tells this batch from any other, and is the same in each of its runs."""
    database = Database(address, tell)
    with database.explaining():
        database.prepare()
        client = DBOSClient(
            system_database_url=database.url,
            dbos_system_schema=SCHEMA,
            application_name=APPLICATION,
            serializer=DBOSPortableJSONSerializer(),
            retry_connection_errors=False,
        )
        try:
            runner = _Cluster(width, database, client, batch, tell)
            runner.forget(but_results=True)
            yield runner
            runner.forget(but_results=False)
        finally:
            client.destroy()


def _packed(task: Task) -> Task:
    """With the file's content in place of its path."""
    if not task.file:
        return task
    content, part = read_file(task.file)
    if part:
        raise InputError(f"Workers get a file without its name. In place of #{part}, give that as the title.")
    return task.model_copy(update={"path": None, "data": content})


def _outcome(status: WorkflowStatus) -> Outcome:
    if status.status != "SUCCESS":
        why = cause_of(status.error) if status.error else status.status.lower()
        return Outcome(error=f"Its job ended with no outcome ({why}). Use --retry.", fault="crash")
    outcome = Outcome.model_validate_json(str(status.output))
    if outcome.fault in ("setup", "model"):  # these may be one machine's
        return outcome.model_copy(update={"error": f"On the worker {status.executor_id}: {outcome.error}"})
    return outcome


def _hash(text: str) -> str:
    return hashlib.sha256(text.encode(errors="backslashreplace")).hexdigest()[:32]
