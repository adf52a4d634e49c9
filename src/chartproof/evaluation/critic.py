"""How often the critic agrees with people's labels. Unverified counts as "not true"."""

import asyncio
from collections import Counter, defaultdict
from collections.abc import Callable, Iterable, Sequence
from itertools import islice
from typing import Literal

from chartproof import ledger
from chartproof.claims.sentences import split
from chartproof.errors import InputError, ModelError
from chartproof.evaluation.items import Item
from chartproof.frozen import Frozen
from chartproof.graphs import cascade
from chartproof.graphs.drafts import faithfulness
from chartproof.graphs.stages import require_an_answer
from chartproof.pipeline import Pipeline
from chartproof.results import Judgement, Progress, PromptRecord, Usage, Verdict

Outcome = tuple[Item, Verdict | Literal["unreadable"]]


class Misses(Frozen):
    """Of `total` false items with an error type, the critic passed `missed` as true."""

    missed: int
    total: int


class CriticEvaluation(Frozen):
    """Metrics run from 0 to 1, with "true" as the positive class. One with nothing to divide by is 0."""

    items: int
    skipped: int
    unreadable: int
    accuracy: float
    balanced_accuracy: float
    precision: float
    recall: float
    f1: float
    share_unverified: float
    misses_by_error_type: dict[str, Misses]
    usage: Usage
    prompts: list[PromptRecord]
    warnings: list[str]


async def evaluate(
    pipeline: Pipeline,
    items: Sequence[Item],
    *,
    estimated: bool = False,
    on_progress: Callable[[Progress], None] = lambda event: None,
) -> CriticEvaluation:
    usable = [item for item in items if item.has_table]
    if not usable:
        raise InputError("No item has a table or a deplot_output. Check the data, the part and the language.")
    charts = iter(_group(usable, lambda item: repr((item.title, item.unit, item.table, item.deplot_output))))
    outcomes: list[Outcome] = []

    async def work() -> None:
        for about_one_chart in charts:
            outcomes.extend(await _judge(pipeline, about_one_chart, estimated))
            on_progress(Progress(stage="critic", done=len(outcomes), total=len(usable)))

    with ledger.recording() as entries:
        await asyncio.gather(
            *(work() for _ in range(pipeline.settings.concurrency if pipeline.stages.critic else 1))
        )
        if entries.warnings:
            require_an_answer()
    return _measure(outcomes, len(items) - len(usable), entries)


async def _judge(pipeline: Pipeline, items: Sequence[Item], estimated: bool) -> list[Outcome]:
    """Judge the items about one chart. Those of one caption are read in order, as one text."""
    try:
        chart = items[0].chart(estimated)
    except (InputError, ModelError):  # the latter for a reading that is known to be nonsense
        return [(item, "unreadable") for item in items]
    captions = _group(sorted(items, key=lambda item: item.position), lambda item: item.caption_id or id(item))
    sentences = [[[span.text for span in split(item.sentence)] for item in caption] for caption in captions]
    texts = [[sentence for item in caption for sentence in item] for caption in sentences]
    judgements = (
        judgement for text in await cascade.judge(pipeline.stages, chart, texts) for judgement in text
    )
    return [
        (item, _verdict(list(islice(judgements, len(own)))))
        for caption, parts in zip(captions, sentences, strict=True)
        for item, own in zip(caption, parts, strict=True)
    ]


def _group(items: Iterable[Item], key: Callable[[Item], object]) -> list[list[Item]]:
    groups = defaultdict(list)
    for item in items:
        groups[key(item)].append(item)
    return list(groups.values())


def _verdict(judgements: Sequence[Judgement]) -> Verdict:
    if any(judgement.verdict == "refuted" for judgement in judgements):
        return "refuted"
    return "supported" if faithfulness(judgements) == 1 else "unverified"


def _measure(outcomes: Sequence[Outcome], skipped: int, entries: ledger.Ledger) -> CriticEvaluation:
    verdicts = Counter(verdict for _, verdict in outcomes)
    labels = Counter(item.label for item, _ in outcomes)
    agreed = Counter(item.label for item, verdict in outcomes if item.label == (verdict == "supported"))
    errors = [
        (kind, verdict) for item, verdict in outcomes if not item.label for kind in item.error_types or ()
    ]
    return CriticEvaluation(
        items=len(outcomes),
        skipped=skipped,
        unreadable=verdicts["unreadable"],
        accuracy=agreed.total() / len(outcomes),
        balanced_accuracy=sum(agreed[label] / count for label, count in labels.items()) / len(labels),
        precision=agreed[True] / max(verdicts["supported"], 1),
        recall=agreed[True] / max(labels[True], 1),
        f1=2 * agreed[True] / max(verdicts["supported"] + labels[True], 1),
        share_unverified=(verdicts["unverified"] + verdicts["unreadable"]) / len(outcomes),
        misses_by_error_type={
            kind: Misses(missed=errors.count((kind, "supported")), total=total)
            for kind, total in sorted(Counter(kind for kind, _ in errors).items())
        },
        usage=entries.usage,
        prompts=entries.prompts,
        warnings=entries.warnings,
    )
