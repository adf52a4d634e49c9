"""Two saved runs on the same items: how each figure moved, how surely, and which items changed."""

import warnings
from collections.abc import Sequence
from difflib import unified_diff
from importlib import import_module
from pathlib import Path
from typing import Any, Literal

import numpy as np

from chartproof.errors import InputError
from chartproof.evaluation.agreement import curve
from chartproof.evaluation.classification import Point
from chartproof.evaluation.extra import needed_for
from chartproof.evaluation.items import Part, one_of
from chartproof.evaluation.running import records_of, usage_of
from chartproof.evaluation.saving import RESULT, Folder, Manifest, latest
from chartproof.evaluation.statistics import Statistic, value_of
from chartproof.evaluation.tasks import Record, StageName
from chartproof.frozen import Frozen
from chartproof.results import Usage

RESAMPLES = 1000
CONFIDENCE = 0.95
FEW_CHARTS = 20
BINS = 10

Effect = Literal["worse", "better", "other"]


class Side(Frozen):
    """`merits` counts the paired items by how good they are, in tenths from 0 to 1."""

    folder: str
    items: int
    finished: bool
    usage: Usage
    merits: list[int]
    sweep: list[Point]


class Difference(Frozen):
    """B less A, with the ends of its bootstrap interval, which are None with too little to resample."""

    a: float
    b: float
    difference: float
    low: float | None
    high: float | None
    clear: bool  # it leaves out 0, and rests on enough charts to be believed


class Answer(Frozen):
    text: str
    detail: str
    merit: float


class Change(Frozen):
    id: str
    question: str
    effect: Effect
    a: Answer
    b: Answer


class Comparison(Frozen):
    stage: StageName
    a: Side
    b: Side
    items: int
    charts: int
    confidence: float = CONFIDENCE
    differences: dict[str, Difference]
    settings: dict[str, tuple[Any, Any]]  # those that differ
    prompt_diffs: dict[str, str]
    changed: dict[Effect, int]
    examples: list[Change]  # none, if the items are the held-out third
    warnings: list[str]

    def to_html(self) -> str:
        """One page, with its plots in it."""
        from chartproof.evaluation.report import page

        return page(self)

    def _repr_html_(self) -> str:
        from chartproof.display.notebook import of_blocks
        from chartproof.evaluation.wording import conclusion, examples, overview

        return of_blocks([conclusion(self), *overview(self), *examples(self)], self.warnings)


class _Saved:
    def __init__(self, path: Path) -> None:
        self.folder = Folder(path)
        self.manifest = self.folder.manifest()
        self.stage = import_module(f"chartproof.evaluation.{self.manifest.stage}")
        self.entries = self.folder.entries(self.stage.RECORD)
        self.records: list[Record] = records_of(self.entries)
        self.prompts = {prompt.name for entry in latest(self.entries).values() for prompt in entry.prompts}

    def side(self, paired: Sequence[Any]) -> Side:
        merits = [float(record.shown().merit) for record in paired]
        return Side(
            folder=str(self.folder.path),
            items=len(self.records),
            finished=self.folder.finished,
            usage=usage_of(self.entries),
            merits=np.histogram(merits, BINS, (0, 1))[0].tolist(),
            sweep=curve(paired) if self.manifest.stage == "critic" else [],
        )


def compare_folders(first: Path, second: Path, part: Part = "all") -> Comparison:
    one_of("part", part, Part)
    a, b = _Saved(first), _Saved(second)
    if a.manifest.stage != b.manifest.stage:
        stages = f"{first} is a run of {a.manifest.stage}, and {second} of {b.manifest.stage}"
        raise InputError(f"{stages}. Compare two runs of one stage.")
    before, after = _paired(a, b, part)
    charts = [record.chart for record in before]
    notes = _cautions(a, b, len(before), part)
    if len(set(charts)) == 1 < len(before):
        notes.append("All items are about one chart, so the intervals hold for that chart alone.")
    elif len(set(charts)) < FEW_CHARTS:
        notes.append(
            f"With fewer than {FEW_CHARTS} charts to resample, the intervals are too narrow to trust."
        )
    changes = _changes(before, after)
    hidden = "held-out" in (part, a.manifest.options.get("part"), b.manifest.options.get("part"))
    return Comparison(
        stage=a.manifest.stage,
        a=a.side(before),
        b=b.side(after),
        items=len(before),
        charts=len(set(charts)),
        differences=_differences(a.stage.statistics(before), a.stage.statistics(after), charts),
        settings=a.manifest.changes(b.manifest),
        prompt_diffs=_prompt_diffs(a.manifest, b.manifest),
        changed={
            effect: sum(one.effect == effect for one in changes) for effect in ("worse", "better", "other")
        },
        examples=[] if hidden else changes,
        warnings=notes,
    )


def _paired(a: _Saved, b: _Saved, part: Part) -> tuple[list[Record], list[Record]]:
    """Systems are paired by name, unless each run has only one."""
    by_system = any(len({record.system for record in run.records}) > 1 for run in (a, b))
    left, right = (
        {(one.id, one.system if by_system else ""): one for one in run.records if part in ("all", one.part)}
        for run in (a, b)
    )
    keys = [key for key in left if key in right]
    runs = f"{a.folder.path} and {b.folder.path}"
    if not keys:
        raise InputError(f"{runs} have no item in common. Run both on the same data and part.")
    if edited := sum(left[key].digest != right[key].digest for key in keys):
        raise InputError(
            f"{runs} were run on different data: {edited:,} of the items differ. Run both on one."
        )
    return [left[key] for key in keys], [right[key] for key in keys]


def _cautions(a: _Saved, b: _Saved, paired: int, part: Part) -> list[str]:
    notes = []
    for run in (a, b):
        own = [record for record in run.records if part in ("all", record.part)]
        if not run.folder.finished:
            notes.append(
                f"{run.folder.path} is unfinished: {len(run.records):,} of {run.manifest.items:,} items."
            )
        if len(own) > paired:
            notes.append(f"Items that only {run.folder.path} has are left out: {len(own) - paired:,}.")
        if failed := sum(record.failed for record in own):
            notes.append(
                f"In {run.folder.path}, a model failed on {failed:,} of {len(own):,} items. "
                f"To try those again, delete its {RESULT} and repeat the run."
            )
    notes += [
        f"The prompt {name} differs, but neither run used it."
        for name in _prompt_diffs(a.manifest, b.manifest)
        if name not in a.prompts | b.prompts
    ]
    if a.manifest.stage == "summaries":
        from chartproof.evaluation.quality import SELF_SCORED

        notes += [SELF_SCORED] * any(run.manifest.options["self_scored"] for run in (a, b))
    return notes


def _differences(
    a: dict[str, Statistic], b: dict[str, Statistic], charts: list[str]
) -> dict[str, Difference]:
    with needed_for("Comparisons"):
        from scipy.stats import bootstrap

    values = {
        name: (value_of(a[name], len(charts)), value_of(b[name], len(charts))) for name in a if name in b
    }
    known = {name: (x, y) for name, (x, y) in values.items() if x is not None and y is not None}
    unit_of = np.unique(charts, return_inverse=True)[1] if len(set(charts)) > 1 else np.arange(len(charts))
    units = np.arange(unit_of.max() + 1)

    def moves(drawn: Any) -> Any:
        """Both runs are weighed alike, which is what pairs them."""
        weights = np.bincount(drawn, minlength=len(units))[unit_of].astype(float)
        return np.array([b[name](weights) - a[name](weights) for name in known])

    ends = np.full((2, len(known)), np.nan)
    if len(units) > 1:
        with warnings.catch_warnings(action="ignore"):  # of resamples on which a figure is not defined
            result = bootstrap(
                (units,),
                moves,
                n_resamples=RESAMPLES,
                vectorized=False,
                method="percentile",
                batch=100,
                rng=0,
            )
            tail = (1 - CONFIDENCE) / 2
            ends = np.nanquantile(result.bootstrap_distribution, [tail, 1 - tail], axis=-1)
    low, high = ([None if np.isnan(end) else float(end) for end in row] for row in ends)
    clear = ((ends[0] > 0) | (ends[1] < 0)) & (len(units) >= FEW_CHARTS)
    return {
        name: Difference(
            a=x, b=y, difference=y - x, low=low[place], high=high[place], clear=bool(clear[place])
        )
        for place, (name, (x, y)) in enumerate(known.items())
    }


def _changes(before: Sequence[Record], after: Sequence[Record]) -> list[Change]:
    """What got worse comes first, and the largest moves before the rest."""
    changes = []
    for old, new in zip(before, after, strict=True):
        x, y = old.shown(), new.shown()
        if (x.answer, x.merit) != (y.answer, y.merit):
            a, b = (Answer(text=one.answer, detail=one.detail, merit=float(one.merit)) for one in (x, y))
            effect: Effect = "worse" if b.merit < a.merit else "better" if b.merit > a.merit else "other"
            name = f"{old.system} {old.id}".strip() if old.system == new.system else old.id
            changes.append(Change(id=name, question=x.question, effect=effect, a=a, b=b))
    order = ("worse", "better", "other")
    return sorted(changes, key=lambda one: (order.index(one.effect), -abs(one.b.merit - one.a.merit)))


def _prompt_diffs(a: Manifest, b: Manifest) -> dict[str, str]:
    return {
        name: "\n".join(unified_diff(old.text.splitlines(), new.text.splitlines(), "A", "B", lineterm=""))
        for name, old in a.prompts.items()
        if (new := b.prompts.get(name)) and new.text != old.text
    }
