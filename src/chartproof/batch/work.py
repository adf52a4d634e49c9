"""Doing one job with a Pipeline, and telling whose fault a failure is."""

from typing import Any
from weakref import WeakKeyDictionary

from chartproof.batch.jobs import Fault, Job, Outcome, Task
from chartproof.batch.recipe import differences, recipe_of
from chartproof.derender.images import is_image, open_image
from chartproof.errors import BudgetError, InputError, ModelError
from chartproof.llm.secrets import Secrets
from chartproof.pipeline import Pipeline
from chartproof.results import Progress, Usage

_MOST_PIPELINES = 8  # a worker may serve several batches at once


class Workbench:
    def __init__(self) -> None:
        self._pipelines: dict[str, Pipeline] = {}
        self._reported: WeakKeyDictionary[Pipeline, Usage] = WeakKeyDictionary()

    async def do(self, job: Job) -> Outcome:
        try:
            pipeline = self._pipeline(job)
        except InputError as error:
            return Outcome(error=str(error), fault="setup")
        outcome = await _outcome(pipeline, job)
        return outcome.model_copy(update={"usage": self._unreported(pipeline)})

    def _pipeline(self, job: Job) -> Pipeline:
        """Jobs with the same settings share one, and so the limits that the first of them brought."""
        key = repr((job.settings, job.recipe))
        if key in self._pipelines and not job.own_limits:
            return self._pipelines[key]
        pipeline = Pipeline(**job.settings, **job.limits)
        if other := differences(job.recipe, recipe_of(pipeline.settings), ("in the batch", "here")):
            raise InputError(f"The settings differ: {other}. Give both the same.")
        if not job.own_limits:
            if len(self._pipelines) == _MOST_PIPELINES:
                del self._pipelines[next(iter(self._pipelines))]
            self._pipelines[key] = pipeline
        return pipeline

    def _unreported(self, pipeline: Pipeline) -> Usage:
        before = self._reported.get(pipeline, Usage())
        now = self._reported[pipeline] = pipeline.usage
        return Usage(**{name: sum_ and sum_ - getattr(before, name) for name, sum_ in now})


async def _outcome(pipeline: Pipeline, job: Job) -> Outcome:
    stage = "derender"
    try:
        async for event in pipeline.astream(source_of(job.task), **job.task.wishes):
            if isinstance(event, Progress):
                stage = event.stage
        return Outcome(result=event.model_dump(mode="json"))
    except Exception as error:  # not even a bug may stop the rest
        fault = _fault(error, reading=stage == "derender" and job.reads_locally)
        if fault == "crash":
            return Outcome(
                error=Secrets([]).hide_in_error(f"chartproof failed on it: {error!r}")[:1000], fault=fault
            )
        return Outcome(error=str(error), fault=fault)


def source_of(task: Task) -> Any:
    if task.file:
        return task.file
    # Bytes that were named as an image, and are none, would get a table's error.
    return open_image(task.data) if task.image and not is_image(task.data) else task.data


def _fault(error: Exception, *, reading: bool) -> Fault:
    if isinstance(error, BudgetError):
        return "budget"
    if isinstance(error, ModelError):
        # A reader that could not be loaded has a cause. One that ran would fail on this image again.
        return "input" if reading and error.__cause__ is None else "model"
    return "input" if isinstance(error, InputError) else "crash"
