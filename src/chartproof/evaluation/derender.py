"""How near the tables read from images are to the true ones, and whether a bad reading says so."""

from collections import Counter
from collections.abc import Sequence
from functools import partial
from pathlib import Path
from statistics import fmean
from typing import Any

from pydantic import Field

from chartproof import ledger
from chartproof.chart import Chart
from chartproof.errors import InputError, ModelError
from chartproof.evaluation import estimates, layouts
from chartproof.evaluation.charts import data_hash, read_chart
from chartproof.evaluation.items import (
    Charted,
    Part,
    distinct,
    fingerprint,
    grouped,
    in_part,
    read_items,
    sample,
)
from chartproof.evaluation.rms import rms_f1
from chartproof.evaluation.statistics import Statistic, mean, ratio
from chartproof.evaluation.tasks import Record, Shown, Step, Task
from chartproof.frozen import Frozen
from chartproof.pipeline import Pipeline
from chartproof.results import Estimate, PromptRecord, Usage, Verdict

BAD, GOOD = 0.7, 0.95


class Picture(Charted):
    image: str
    table: list[list[Any]] = Field(min_length=2, repr=False)
    subtitle: str | None = None
    chart_type: str | None = None
    value_labels: str | None = None

    @property
    def rows(self) -> list[list[str]]:
        return [["" if cell is None else str(cell) for cell in row] for row in self.table]


class Reading(Record):
    chart_type: str
    value_labels: str
    source: str
    rms_f1: float = 0
    rows: list[list[str]] = []
    warnings: list[str] = []
    error: str | None = None
    sentences: list[tuple[str, Verdict]] = []

    @property
    def warned(self) -> bool:
        return bool(self.warnings) or self.error is not None

    def shown(self) -> Shown:
        table = "\n".join(" | ".join(row) for row in self.rows)
        detail = " ".join([f"RMS-F1 {self.rms_f1:.2f}.", *self.warnings])
        return Shown(self.chart_type, self.error or table, self.rms_f1, detail)


RECORD = Reading


class Mean(Frozen):
    items: int
    rms_f1: float


class Doubts(Frozen):
    """Of `items` readings, `warned` carry a warning. A refusal counts as one, and is also in `refused`."""

    items: int
    warned: int
    refused: int
    share_warned: float | None


class Sentences(Frozen):
    """What the true tables make of the summaries that were written from the images."""

    total: int
    supported: int
    refuted: int
    share_supported: float | None
    share_refuted: float | None


class DerenderEvaluation(Frozen):
    items: int
    refused: int
    rms_f1: float
    by_chart_type: dict[str, Mean]
    by_value_labels: dict[str, Mean]
    by_source: dict[str, Mean]
    by_part: dict[str, Mean]
    bad_readings: Doubts
    good_readings: Doubts
    sentences: Sentences | None
    worst: list[Reading]
    usage: Usage
    prompts: list[PromptRecord]
    warnings: list[str]


def prepare(
    pipeline: Pipeline,
    data: Path | Sequence[Path],
    *,
    part: Part = "all",
    limit: int | None = None,
    split: layouts.Split = "test",
    sentences: bool = False,
    worst: int = 0,
) -> Task[Reading, DerenderEvaluation]:
    paths = [data] if isinstance(data, Path) else data
    pictures = in_part((picture for path in paths for picture in _load(path, split)), part)
    if not pictures:
        raise InputError("No item has an image and a table. Check the data and the part.")
    rms_f1([], [])  # a missing extra is reported before any image is read
    named = list(zip(distinct(picture.id or picture.image for picture in pictures), pictures, strict=True))
    chosen = dict(sample(named, limit, lambda pair: pair[0]))
    return Task(
        stage="derender",
        activity="derender",
        record=Reading,
        result=DerenderEvaluation,
        steps=[
            Step(
                1,
                partial(_read, pipeline, name, one, sentences),
                partial(_estimate, pipeline, one, sentences),
            )
            for name, one in chosen.items()
        ],
        measure=partial(_measure, sentences=sentences, worst=worst),
        data_hash=data_hash(chosen.values(), chosen.values()),
        options={"part": part, "limit": limit, "sentences": sentences},
        stages=pipeline.stages,
        client=pipeline.stages.client,
        workers=pipeline.settings.concurrency if pipeline.settings.derenderer == "vision" else 1,
    )


def statistics(readings: Sequence[Reading]) -> dict[str, Statistic]:
    def share(verdict: Verdict) -> Statistic:
        counts = (sum(own == verdict for _, own in one.sentences) for one in readings)
        return ratio(counts, (len(one.sentences) for one in readings))

    return {
        "rms_f1": mean(one.rms_f1 for one in readings),
        "share_refused": mean(one.error is not None for one in readings),
        "bad_readings.share_warned": mean(one.warned if one.rms_f1 < BAD else None for one in readings),
        "good_readings.share_warned": mean(one.warned if one.rms_f1 >= GOOD else None for one in readings),
        "sentences.share_supported": share("supported"),
        "sentences.share_refuted": share("refuted"),
    }


def _load(data: Path, split: layouts.Split) -> list[Picture]:
    if layouts.is_chart_to_text(data):
        pictures = [
            Picture(**one) for one in layouts.chart_to_text(data, split) if one["table"] and one["image"]
        ]
    else:
        pictures = read_items(data, Picture, "an image and a table")
    source = data.resolve().name if data.is_dir() else data.resolve().parent.name
    return [picture.model_copy(update={"source": picture.source or source}) for picture in pictures]


async def _read(pipeline: Pipeline, name: str, picture: Picture, sentences: bool) -> list[Reading]:
    """The reader is given no title: where the image shows one, it can read it there."""
    chart = await read_chart(pipeline, picture, None)
    found: dict[str, Any] = (
        {
            "rms_f1": rms_f1(chart.to_rows(), picture.rows),
            "rows": chart.to_rows(),
            "warnings": chart.warnings,
            "sentences": await _verdicts(pipeline, chart, picture) if sentences else [],
        }
        if isinstance(chart, Chart)
        else {"error": str(chart), "failed": isinstance(chart, ModelError)}
    )
    reading = Reading(
        id=name,
        digest=fingerprint(picture.model_copy(update={"source": None})),
        chart=name,
        part=picture.part,
        chart_type=picture.chart_type or "unknown",
        value_labels=picture.value_labels or "unknown",
        source=picture.source or "unknown",
        **found,
    )
    return [reading]


async def _estimate(pipeline: Pipeline, picture: Picture, sentences: bool) -> Estimate:
    stages = pipeline.stages
    if sentences:
        summary = await estimates.of_summary(stages, picture.image_path)
        return summary + await estimates.of_unknown_texts(stages, picture, 1)
    if pipeline.settings.derenderer != "vision":
        return Estimate()
    return await estimates.of_request(stages, read_chart(pipeline, picture, None), tries=2)


async def _verdicts(pipeline: Pipeline, reading: Chart, picture: Picture) -> list[tuple[str, Verdict]]:
    notes = [[], [picture.subtitle]] if picture.subtitle else []  # it may give the unit
    try:
        truth = Chart.from_rows([*picture.table, *notes], title=picture.heading)
    except InputError:
        ledger.current().count_failure("check", "the true table is not that of a chart.")
        return []
    summary = await pipeline.asummarize(await _titled(pipeline, reading, truth))
    if not summary.text:
        return []
    report = await pipeline.acheck(truth, summary.text)
    ledger.current().prompts += summary.prompts + report.prompts
    return [(one.text, one.verdict) for one in report.sentences if one.cause != "no_claim"]


async def _titled(pipeline: Pipeline, reading: Chart, truth: Chart) -> Chart:
    """The reading under the true title, so that both sides speak of one topic in one unit.

    A scale that the reader found stays: the axis may be in millions where the table is not.
    """
    if any(value.unit.scale != 1 for row in reading.values for value in row if value):
        return reading.model_copy(update={"title": truth.title, "topic": truth.topic})
    return await pipeline.aread(reading, title=truth.title)


def _measure(
    readings: Sequence[Reading], entries: ledger.Ledger, *, sentences: bool, worst: int
) -> DerenderEvaluation:
    def by(field: str) -> dict[str, Mean]:
        groups = grouped(readings, lambda reading: getattr(reading, field))
        return {
            name: Mean(items=len(own), rms_f1=fmean(reading.rms_f1 for reading in own))
            for name, own in sorted(groups.items())
        }

    if len(errors := {reading.error for reading in readings}) == 1 and readings[0].failed:
        entries.warn(f"Every image was refused. {errors.pop()}")
    shown = (reading for reading in readings if reading.part != "held-out")
    return DerenderEvaluation(
        items=len(readings),
        refused=sum(reading.error is not None for reading in readings),
        rms_f1=fmean(reading.rms_f1 for reading in readings),
        by_chart_type=by("chart_type"),
        by_value_labels=by("value_labels"),
        by_source=by("source"),
        by_part=by("part"),
        bad_readings=_doubts([reading for reading in readings if reading.rms_f1 < BAD]),
        good_readings=_doubts([reading for reading in readings if reading.rms_f1 >= GOOD]),
        sentences=_sentences(readings) if sentences else None,
        worst=sorted(shown, key=lambda reading: reading.rms_f1)[:worst],
        **vars(entries),
    )


def _doubts(readings: Sequence[Reading]) -> Doubts:
    warned = sum(reading.warned for reading in readings)
    return Doubts(
        items=len(readings),
        warned=warned,
        refused=sum(reading.error is not None for reading in readings),
        share_warned=warned / len(readings) if readings else None,
    )


def _sentences(readings: Sequence[Reading]) -> Sentences:
    verdicts = Counter(verdict for reading in readings for _, verdict in reading.sentences)
    total = verdicts.total()
    return Sentences(
        total=total,
        supported=verdicts["supported"],
        refuted=verdicts["refuted"],
        share_supported=verdicts["supported"] / total if total else None,
        share_refuted=verdicts["refuted"] / total if total else None,
    )
