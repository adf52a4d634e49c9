"""How near the tables read from images are to the true ones, and whether a bad reading says so."""

from collections import Counter, defaultdict
from collections.abc import Callable, Sequence
from pathlib import Path
from statistics import fmean

from pydantic import ConfigDict, Field

from chartproof import ledger
from chartproof.chart import Chart
from chartproof.errors import InputError, ModelError
from chartproof.evaluation.items import Part, part_of, read_lines
from chartproof.evaluation.rms import rms_f1
from chartproof.frozen import Frozen
from chartproof.graphs.stages import require_an_answer
from chartproof.pipeline import Pipeline
from chartproof.results import Progress, PromptRecord, Usage, Verdict

BAD, GOOD = 0.7, 0.95


class Picture(Frozen):
    model_config = ConfigDict(extra="ignore", coerce_numbers_to_str=True)

    image: str
    table: list[list[str | None]] = Field(min_length=2, repr=False)
    id: str | None = None
    title: str | None = None
    subtitle: str | None = None
    chart_type: str | None = None
    value_labels: str | None = None
    source: str | None = None
    folder: Path = Path()

    @property
    def rows(self) -> list[list[str]]:
        return [[cell or "" for cell in row] for row in self.table]


class Reading(Frozen):
    id: str
    part: Part
    chart_type: str
    value_labels: str
    source: str
    rms_f1: float = 0
    rows: list[list[str]] = []
    warnings: list[str] = []
    error: str | None = None
    sentences: list[tuple[str, Verdict]] = []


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


def load(data: Path, *, part: Part = "all") -> list[Picture]:
    folder = data if data.is_dir() else data.parent
    pictures = [
        picture.model_copy(update={"folder": folder, "source": picture.source or folder.resolve().name})
        for picture in read_lines(data, Picture, "an image and a table")
        if part in ("all", part_of(picture.image))
    ]
    for picture in pictures:
        if not (path := folder / picture.image).is_file():
            raise InputError(f"There is no image {path}. An image's path starts at the data's folder.")
    return pictures


async def evaluate(
    pipeline: Pipeline,
    pictures: Sequence[Picture],
    *,
    sentences: bool = False,
    worst: int = 0,
    on_progress: Callable[[Progress], None] = lambda event: None,
) -> DerenderEvaluation:
    if not pictures:
        raise InputError("There are no items. Check the data and the part.")
    rms_f1([], [])  # a missing extra is reported before any image is read
    readings: list[Reading] = []
    with ledger.recording() as entries:
        for picture in pictures:
            on_progress(Progress(stage="derender", done=len(readings), total=len(pictures)))
            readings.append(await _read(pipeline, picture, sentences))
    return _measure(readings, entries, sentences, worst)


async def _read(pipeline: Pipeline, picture: Picture, sentences: bool) -> Reading:
    """The reader is given no title: where the image shows one, it can read it there."""
    blank = Reading(
        id=picture.id or picture.image,
        part=part_of(picture.image),
        chart_type=picture.chart_type or "unknown",
        value_labels=picture.value_labels or "unknown",
        source=picture.source or "unknown",
    )
    try:
        chart = await pipeline.aread(picture.folder / picture.image)
    except (InputError, ModelError) as error:
        require_an_answer()
        return blank.model_copy(update={"error": str(error)})
    rows = chart.to_rows()
    return blank.model_copy(
        update={
            "rms_f1": rms_f1(rows, picture.rows),
            "rows": rows,
            "warnings": chart.warnings,
            "sentences": await _verdicts(pipeline, chart, picture) if sentences else [],
        }
    )


async def _verdicts(pipeline: Pipeline, reading: Chart, picture: Picture) -> list[tuple[str, Verdict]]:
    notes = [[], [picture.subtitle]] if picture.subtitle else []
    truth = Chart.from_rows([*picture.rows, *notes], title=picture.title or "")
    summary = await pipeline.asummarize(await _titled(pipeline, reading, truth))
    if not summary.text:
        return []
    report = await pipeline.acheck(truth, summary.text)
    ledger.current().usage += summary.usage + report.usage
    return [(one.text, one.verdict) for one in report.sentences if one.cause != "no_claim"]


async def _titled(pipeline: Pipeline, reading: Chart, truth: Chart) -> Chart:
    """The reading under the true title, so that both sides speak of one topic in one unit.

    A scale that the reader found stays: the axis may be in millions where the table is not.
    """
    if any(value.unit.scale != 1 for row in reading.values for value in row if value):
        return reading.model_copy(update={"title": truth.title, "topic": truth.topic})
    titled = await pipeline.aread(reading, title=truth.title)
    return titled.model_copy(update={"sampled": reading.sampled})


def _measure(
    readings: Sequence[Reading], entries: ledger.Ledger, sentences: bool, worst: int
) -> DerenderEvaluation:
    def by(field: str) -> dict[str, Mean]:
        groups = defaultdict(list)
        for reading in readings:
            groups[getattr(reading, field)].append(reading.rms_f1)
        return {name: Mean(items=len(own), rms_f1=fmean(own)) for name, own in sorted(groups.items())}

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
        usage=entries.usage,
        prompts=entries.prompts,
        warnings=entries.warnings,
    )


def _doubts(readings: Sequence[Reading]) -> Doubts:
    warned = sum(bool(reading.warnings or reading.error) for reading in readings)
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
