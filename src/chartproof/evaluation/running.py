"""Doing a task's steps: side by side, within a budget, and only those that are not yet done."""

import asyncio
import re
from collections.abc import Callable, Iterable, Iterator
from contextlib import nullcontext
from itertools import chain
from pathlib import Path
from typing import Any, Generic

from chartproof import ledger
from chartproof.errors import BudgetError
from chartproof.evaluation.saving import RESULT, Entry, Folder, Manifest, latest
from chartproof.evaluation.tasks import E, R, Task
from chartproof.graphs.stages import require_an_answer
from chartproof.results import Estimate, Progress, Usage

PATIENCE = 5  # failed steps, after which a model that has not answered once is given up on

FAILURES = re.compile(r"(\d+) (\w+?)s? failed: (.*)", re.DOTALL)


async def execute(
    task: Task[R, E],
    out: Path | None = None,
    on_progress: Callable[[Progress], None] = lambda event: None,
    on_resume: Callable[[int, int], None] = lambda done, total: None,
) -> E:
    folder = Folder(out) if out else None
    with folder.opened(Manifest.of(task)) if folder else nullcontext():
        run = _Run(task, folder, on_progress)
        if run.done:
            on_resume(run.done, run.total)
        await run.finish()
        result = task.measure(records_of(run.entries), _merged(run.entries, task))
        if folder:
            folder.write(RESULT, result)
    return result


async def estimate(task: Task[Any, Any], out: Path | None = None) -> Estimate:
    """What is left to do would spend this. Nothing is asked or written."""
    if folder := Folder(out) if out else None:
        folder.check(Manifest.of(task))
    if task.client is None:
        return Estimate(notes=["No language model is named, so nothing is spent."])
    run = _Run(task, folder, lambda event: None)
    saved = [f"{run.done:,} of {run.total:,} items are done already."] if run.done else []
    return sum([await task.steps[place].estimate() for place in run.pending], Estimate(notes=saved))


def records_of(entries: list[Entry[R]]) -> list[R]:
    return [record for entry in latest(entries).values() for record in entry.records]


def usage_of(entries: list[Entry[R]]) -> Usage:
    return sum((entry.usage for entry in entries), Usage())


class _Run(Generic[R]):
    def __init__(
        self, task: Task[R, Any], folder: Folder | None, on_progress: Callable[[Progress], None]
    ) -> None:
        self.task, self.folder, self.on_progress = task, folder, on_progress
        self.entries = folder.entries(task.record) if folder else []
        settled = {
            place
            for place, entry in latest(self.entries).items()
            if (folder and folder.finished) or not any(record.failed for record in entry.records)
        }
        self.pending = [place for place in range(len(task.steps)) if place not in settled]
        self.total = sum(step.size for step in task.steps)
        self.done = self.total - sum(task.steps[place].size for place in self.pending)
        self._earlier = len(self.entries)
        self._counted = self._spent
        self._failures = 0
        self._stop: BudgetError | None = None

    async def finish(self) -> None:
        places = iter(self.pending)
        workers = [asyncio.create_task(self._work(places)) for _ in range(self._workers)]
        try:
            await asyncio.gather(*workers)
        finally:
            for worker in workers:
                worker.cancel()
            await asyncio.gather(*workers, return_exceptions=True)
            if self._spent != self._counted:
                self._enter()
        if self._stop:
            raise BudgetError(f"{self._stop} {self._what_is_kept()}")
        if self._failures:
            self._require_an_answer()

    @property
    def _workers(self) -> int:
        """With no cache, a budget that ran out would waste every step that was under way."""
        settings = self.task.stages and self.task.stages.settings
        if settings and not settings.cache and (settings.max_cost, settings.max_requests) != (None, None):
            return 1
        return self.task.workers

    async def _work(self, places: Iterator[int]) -> None:
        while not self._stop and (place := next(places, None)) is not None:
            self.on_progress(Progress(stage=self.task.activity, done=self.done, total=self.total))
            step = self.task.steps[place]
            try:
                with ledger.recording() as noted:
                    records = await step.work()
            except BudgetError as error:  # the other workers may still finish what is paid for
                self._stop = error
                return
            self._enter(step=place, records=records, prompts=noted.prompts, warnings=noted.warnings)
            self.done += step.size
            self._failures += any(record.failed for record in records)
            if self._failures == PATIENCE:
                self._require_an_answer()

    @property
    def _spent(self) -> Usage:
        """By the client's count, which includes what a step spent before it failed or was stopped."""
        return self.task.client.line.usage if self.task.client else Usage()

    def _enter(self, **fields: Any) -> None:
        now, before = self._spent, dict(self._counted)
        since = {name: value and value - (before[name] or 0) for name, value in now}
        entry = Entry[self.task.record](usage=Usage(**since), **fields)  # type: ignore[name-defined]
        self._counted = now
        self.entries.append(entry)
        if self.folder:
            self.folder.append(entry)

    def _require_an_answer(self) -> None:
        own = self.entries[self._earlier :]
        with ledger.recording() as whole:
            whole.usage, whole.warnings = usage_of(own), _merged(own, self.task).warnings
            require_an_answer()

    def _what_is_kept(self) -> str:
        share = f"{self.done:,} of {self.total:,} items"
        if self.folder:
            return f"{share} are done and saved in {self.folder.path}. The same command goes on from there."
        if self.task.stages and self.task.stages.settings.cache:
            return f"{share} were done. The replies are cached, so the same command goes on from there."
        return f"{share} were done. With --out, a run is saved and can go on."


def merged_warnings(lists: Iterable[list[str]]) -> list[str]:
    """Each once, with the failures of one cause added up."""
    whole = ledger.Ledger()
    for warning in chain.from_iterable(lists):
        if failures := FAILURES.fullmatch(warning):
            for _ in range(int(failures[1])):
                whole.count_failure(failures[2], failures[3])
        else:
            whole.warn(warning)
    return whole.warnings


def _merged(entries: list[Entry[R]], task: Task[R, Any]) -> ledger.Ledger:
    steps = latest(entries).values()
    warnings = merged_warnings(entry.warnings for entry in steps)
    if task.options.get("part") == "held-out":  # any other may quote an item
        warnings = list(filter(FAILURES.fullmatch, warnings))
    prompts = list(dict.fromkeys(prompt for entry in steps for prompt in entry.prompts))
    return ledger.Ledger(usage_of(entries), prompts, warnings)
