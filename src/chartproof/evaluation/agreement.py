"""How often the critic agrees with people's labels. Unverified counts as "not true"."""

from collections import Counter
from collections.abc import Callable, Sequence
from typing import Literal, Self

from chartproof.evaluation.baselines import BASELINES
from chartproof.evaluation.classification import (
    Classification,
    Point,
    Rates,
    auc_statistic,
    classify,
    kendall_tau,
    quantiles,
    rate_statistics,
    rates,
    sweep,
)
from chartproof.evaluation.extra import installed
from chartproof.evaluation.items import Item, fingerprint, grouped
from chartproof.evaluation.scoreboards import Evaluation
from chartproof.evaluation.statistics import Statistic, mean
from chartproof.evaluation.tasks import Record, Shown
from chartproof.frozen import Frozen
from chartproof.ledger import Ledger
from chartproof.results import PromptRecord, Usage, Verdict


class Ruling(Frozen):
    verdict: Verdict | Literal["unreadable"]
    score: float | None  # None if the votes stopped early
    reason: str = ""
    failed: bool = False

    @property
    def passed(self) -> bool:
        return self.verdict == "supported"


class Judged(Record):
    sentence: str
    label: bool
    ruling: Ruling
    from_image: Ruling | None
    overlap: dict[str, float]  # BLEU and the like, where the item has references
    language: str
    error_types: list[str]
    caption_id: str | None
    caption_label: bool | None
    model_group: str | None
    source: str | None

    @classmethod
    def of(
        cls, name: str, item: Item, ruling: Ruling, from_image: Ruling | None, overlap: dict[str, float]
    ) -> Self:
        return cls(
            **{field: value for field, value in item if field in cls.model_fields}
            | {"id": name, "error_types": item.error_types or []},
            digest=fingerprint(item),
            chart=item.chart_key,
            part=item.part,
            failed=any(one and one.failed for one in (ruling, from_image)),
            ruling=ruling,
            from_image=from_image,
            overlap=overlap,
        )

    def shown(self) -> Shown:
        question = f"{self.sentence} (labelled {str(self.label).lower()})"
        return Shown(question, self.ruling.verdict, self.label == self.ruling.passed, self.ruling.reason)


class Misses(Frozen):
    """Of `total` false items with an error type, the critic passed `missed` as true."""

    missed: int
    total: int


class Rival(Classification):
    """A score used as a critic, at the threshold that suits it best on these very items."""

    threshold: float | None
    sweep: list[Point]


class Captions(Frozen):
    captions: int
    kendall_tau: float | None
    published: dict[str, float]


class CriticEvaluation(Classification, Evaluation):
    skipped: int
    unreadable: int
    share_unverified: float
    misses_by_error_type: dict[str, Misses]
    keep_all: Rates
    from_images: Classification | None
    by_language: dict[str, Classification]
    by_part: dict[str, Classification]
    sweep: list[Point]
    with_references: dict[str, Rival]
    by_caption: dict[str, Captions]
    usage: Usage
    prompts: list[PromptRecord]
    warnings: list[str]


def measure(records: Sequence[Judged], entries: Ledger, *, skipped: int, levels: int) -> CriticEvaluation:
    """`levels` is how many scores above 0 the critic tells apart."""

    def by(field: str) -> dict[str, Classification]:
        groups = grouped(records, lambda record: getattr(record, field))
        return {name: _classification(own) for name, own in sorted(groups.items())}

    if not installed():
        entries.warn("AUC and the correlations are left out. For them: pip install 'chartproof[eval]'")
    labels, scores = [record.label for record in records], _scores([record.ruling for record in records])
    verdicts = Counter(record.ruling.verdict for record in records)
    errors = [(kind, one.ruling.passed) for one in records if not one.label for kind in one.error_types]
    thresholds = [level / levels for level in range(levels)]
    return CriticEvaluation(
        **dict(_classification(records)),
        skipped=skipped,
        unreadable=verdicts["unreadable"],
        share_unverified=(verdicts["unverified"] + verdicts["unreadable"]) / len(records),
        misses_by_error_type={
            kind: Misses(missed=errors.count((kind, True)), total=total)
            for kind, total in sorted(Counter(kind for kind, _ in errors).items())
        },
        keep_all=rates(labels, [True] * len(labels)),
        from_images=_classification(records, lambda record: record.from_image or record.ruling)
        if records[0].from_image
        else None,
        by_language=by("language"),
        by_part=by("part"),
        sweep=sweep(labels, scores, thresholds) if scores else [],
        with_references=_rivals([record for record in records if record.overlap], thresholds),
        by_caption=_captions(records) if scores and installed() else {},
        **vars(entries),
    )


def statistics(records: Sequence[Judged]) -> dict[str, Statistic]:
    labels, rulings = [record.label for record in records], [record.ruling for record in records]
    scores = _scores(rulings)
    return {
        **rate_statistics(labels, [ruling.passed for ruling in rulings]),
        **({"auc": auc_statistic(labels, scores)} if scores else {}),
        "share_unverified": mean(ruling.verdict in ("unverified", "unreadable") for ruling in rulings),
    }


def curve(records: Sequence[Judged]) -> list[Point]:
    scores = _scores([record.ruling for record in records])
    return sweep([record.label for record in records], scores, quantiles([0, *scores])) if scores else []


def _scores(rulings: Sequence[Ruling]) -> list[float] | None:
    scores = [ruling.score for ruling in rulings if ruling.score is not None]
    return scores if len(scores) == len(rulings) else None


def _classification(
    records: Sequence[Judged], ruling_of: Callable[[Judged], Ruling] = lambda record: record.ruling
) -> Classification:
    labels, rulings = [record.label for record in records], [ruling_of(record) for record in records]
    passed = [ruling.passed for ruling in rulings]
    if not installed():
        return Classification(**dict(rates(labels, passed)), items=len(labels))
    return classify(labels, passed, _scores(rulings))


def _rivals(records: Sequence[Judged], thresholds: Sequence[float]) -> dict[str, Rival]:
    """The critic and the measures of overlap, on the items that have references."""
    if not records:
        return {}
    labels, own = [record.label for record in records], _scores([record.ruling for record in records])
    points = sweep(labels, own, thresholds) if own else []
    rivals = {"critic": Rival(**dict(_classification(records)), threshold=None, sweep=points)}
    for name in records[0].overlap:
        scores = [record.overlap[name] for record in records]
        points = sweep(labels, scores, quantiles(scores))
        tried = {
            point.threshold: classify(labels, [score > point.threshold for score in scores], scores)
            for point in points
        }
        best = max(tried, key=lambda threshold: tried[threshold].pearson or -1)  # as in the paper
        rivals[name] = Rival(**dict(tried[best]), threshold=best, sweep=points)
    return rivals


def _captions(records: Sequence[Judged]) -> dict[str, Captions]:
    """CHOCOLATE's measure: a caption's lowest score against its label, for each group of captioners."""
    captions = grouped((one for one in records if one.caption_id), lambda one: (one.chart, one.caption_id))
    figures = {}
    for group, own in sorted(grouped(captions.values(), lambda one: one[0].model_group or "all").items()):
        labels = [all(one.label and one.caption_label is not False for one in caption) for caption in own]
        scores = [min(one.ruling.score or 0 for one in caption) for caption in own]
        is_chocolate = (own[0][0].source or "").startswith("chocolate")
        figures[group] = Captions(
            captions=len(own),
            kendall_tau=kendall_tau(labels, scores),
            published=BASELINES["chocolate"].get(group, {}) if is_chocolate else {},
        )
    return figures
