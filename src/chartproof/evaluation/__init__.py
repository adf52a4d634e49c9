"""Measuring the stages on labelled data: `run` makes a run, and `compare` sets two side by side."""

from importlib import import_module
from os import PathLike
from pathlib import Path
from typing import TYPE_CHECKING, Any, get_args

if TYPE_CHECKING:
    from chartproof.evaluation.comparison import Comparison
    from chartproof.evaluation.items import Part
    from chartproof.evaluation.tasks import StageName, Task
    from chartproof.pipeline import Pipeline

__all__ = ["compare", "run"]

Location = str | PathLike[str]


def run(
    stage: "StageName",
    data: Location,
    pipeline: "Pipeline | None" = None,
    *,
    out: Location | None = None,
    **options: Any,
) -> Any:
    """The figures that `chartproof eval STAGE DATA --json` prints. `options` are that stage's own flags.

    With `out`, the run is saved in that folder, or taken up again from it.
    """
    from chartproof import loop
    from chartproof.evaluation.running import execute

    task = prepare(stage, Path(data), pipeline, **options)
    return loop.run(execute(task, None if out is None else Path(out)))


def compare(a: Location, b: Location, *, part: "Part" = "all") -> "Comparison":
    """How the run saved in `b` differs from the one in `a`, on the items that both have."""
    from chartproof.evaluation.comparison import compare_folders

    return compare_folders(Path(a), Path(b), part)


def prepare(
    stage: "StageName", data: object, pipeline: "Pipeline | None", **options: Any
) -> "Task[Any, Any]":
    from inspect import signature

    from chartproof.errors import InputError
    from chartproof.evaluation.tasks import StageName
    from chartproof.pipeline import Pipeline

    if stage not in get_args(StageName):
        raise InputError(f"There is no stage {stage!r}. Choose from {', '.join(get_args(StageName))}.")
    if not isinstance(pipeline, Pipeline | None):
        raise InputError(
            f"The pipeline must be a Pipeline, not {type(pipeline).__name__}. Give Pipeline(model)."
        )
    module = import_module(f"chartproof.evaluation.{stage}")
    known = list(signature(module.prepare).parameters)[2:]
    if unknown := options.keys() - known:
        raise InputError(f"eval {stage} has no option {min(unknown)!r}. It takes {', '.join(known)}.")
    task: Task[Any, Any] = module.prepare(pipeline or Pipeline(), data, **options)
    return task
