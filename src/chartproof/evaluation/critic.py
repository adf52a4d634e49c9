"""The critic's verdicts on labelled sentences."""

import asyncio
from collections.abc import Callable, Sequence
from copy import copy
from dataclasses import dataclass, replace
from functools import partial
from itertools import chain, islice
from pathlib import Path
from typing import Literal

from chartproof.chart import Chart
from chartproof.claims.sentences import split as split_sentences
from chartproof.critics.votes import VoteCritic
from chartproof.errors import InputError
from chartproof.evaluation import estimates, layouts
from chartproof.evaluation.agreement import CriticEvaluation, Judged, Misses, Ruling, measure, statistics
from chartproof.evaluation.charts import data_hash, given_chart, read_chart
from chartproof.evaluation.extra import installed
from chartproof.evaluation.items import (
    Item,
    Part,
    distinct,
    fingerprint,
    grouped,
    in_part,
    load,
    one_of,
    sample,
)
from chartproof.evaluation.overlap import Bleurt, open_bleurt, sentence_bleu
from chartproof.evaluation.parent import parent
from chartproof.evaluation.running import execute
from chartproof.evaluation.tasks import Step, Task
from chartproof.graphs import cascade
from chartproof.graphs.drafts import faithfulness
from chartproof.graphs.stages import Stages
from chartproof.pipeline import Pipeline
from chartproof.results import Estimate, Judgement, Progress

__all__ = ["RECORD", "CriticEvaluation", "Misses", "evaluate", "prepare", "statistics"]

RECORD = Judged
CAPTIONS_A_STEP = 10

Tables = Literal["given", "read", "both"]
Caption = dict[str, Item]  # by an id that no other item has


def prepare(
    pipeline: Pipeline,
    data: Path | Sequence[Item],
    *,
    part: Part = "all",
    language: str | None = None,
    limit: int | None = None,
    split: layouts.Split = "test",
    estimated: bool = False,
    tables: Tables = "given",
    stop_early: bool = False,
    bleurt: str | None = None,
) -> Task[Judged, CriticEvaluation]:
    one_of("tables", tables, Tables)
    if isinstance(data, Path):
        data = layouts.tabfact(data, split) if layouts.is_tabfact(data) else load(data)
    items = [item for item in in_part(_with_references(data), part) if language in (None, item.language)]
    usable = [
        item for item in items if (item.has_table or tables == "read") and (item.image or tables == "given")
    ]
    if not usable:
        needs = {"given": "a table or a deplot_output", "read": "an image", "both": "a table and an image"}
        raise InputError(f"No item has {needs[tables]}. Check the data, the part and the language.")
    captions = sample(_captions(usable), limit, min)
    judge = _Judge(
        pipeline, _stages(pipeline, stop_early), estimated, tables, open_bleurt(bleurt) if bleurt else None
    )
    by_chart = grouped(captions, lambda caption: _chart_of(_items([caption])[0]))
    batches = [
        own[start : start + CAPTIONS_A_STEP]
        for own in by_chart.values()
        for start in range(0, len(own), CAPTIONS_A_STEP)
    ]
    chosen = _items(captions)
    critic = judge.stages.critic
    votes = critic.votes if isinstance(critic, VoteCritic) else None
    return Task(
        stage="critic",
        activity="critic",
        record=Judged,
        result=CriticEvaluation,
        steps=[
            Step(sum(map(len, batch)), partial(judge.work, batch), partial(judge.estimate, batch))
            for batch in batches
        ],
        measure=partial(measure, skipped=len(items) - len(usable), levels=votes or (20 if critic else 1)),
        data_hash=data_hash(chosen, () if tables == "given" else chosen),
        options={
            "part": part,
            "language": language,
            "limit": limit,
            "estimated": estimated,
            "tables": tables,
            "stop_early": judge.stops_early,
            "bleurt": bleurt,
        },
        stages=pipeline.stages,
        client=pipeline.stages.client,
        workers=pipeline.settings.concurrency if pipeline.stages.client else 1,
    )


async def evaluate(
    pipeline: Pipeline,
    items: Sequence[Item],
    *,
    estimated: bool = False,
    on_progress: Callable[[Progress], None] = lambda event: None,
) -> CriticEvaluation:
    return await execute(prepare(pipeline, items, estimated=estimated), on_progress=on_progress)


def _with_references(items: Sequence[Item]) -> list[Item]:
    """As in TaTA, the sentences by the model "reference" are references for the others about their chart."""
    written = grouped(
        (item for item in items if item.model == "reference"), lambda item: (item.chart_key, item.language)
    )
    return [
        item.model_copy(update={"references": [one.sentence for one in own]})
        if written
        and item.model != "reference"
        and not item.reference_texts
        and (own := written.get((item.chart_key, item.language)))
        else item
        for item in items
    ]


def _captions(items: Sequence[Item]) -> list[Caption]:
    """An item that belongs to no caption is one by itself."""
    named = zip(distinct(item.id or fingerprint(item) for item in items), items, strict=True)
    captions = grouped(named, lambda pair: (_chart_of(pair[1]), pair[1].caption_id or pair[:1]))
    return [dict(sorted(caption, key=lambda pair: pair[1].position)) for caption in captions.values()]


def _items(captions: Sequence[Caption]) -> list[Item]:
    return [item for caption in captions for item in caption.values()]


def _chart_of(item: Item) -> str:
    return repr((item.title, item.unit, item.table, item.deplot_output, item.image))


def _stages(pipeline: Pipeline, stop_early: bool) -> Stages:
    """A score means something, to a sweep or to AUC, only if all votes were cast."""
    stages = copy(pipeline.stages)
    if isinstance(stages.critic, VoteCritic) and not stop_early:
        stages.critic = replace(stages.critic, stop_early=False)
    return stages


@dataclass(frozen=True)
class _Judge:
    pipeline: Pipeline
    stages: Stages
    estimated: bool
    tables: Tables
    bleurt: Bleurt | None

    @property
    def stops_early(self) -> bool:
        return isinstance(self.stages.critic, VoteCritic) and self.stages.critic.stop_early

    async def work(self, captions: Sequence[Caption]) -> list[Judged]:
        """Judge some captions of one chart. Each is read in order, as one text."""
        first, *_ = items = _items(captions)
        charts = [] if self.tables == "read" else [given_chart(first, self.estimated)]
        if self.tables != "given":
            reading = await read_chart(self.pipeline, first, first.heading)
            charts.append(reading if isinstance(reading, Chart) else None)
        main, *read = [await self._rulings(chart, captions) for chart in charts]
        scores = await asyncio.to_thread(lambda: [self._overlap(item, charts[0]) for item in items])
        return [
            Judged.of(name, items[place], main[place], read[0][place] if read else None, scores[place])
            for place, name in enumerate(chain(*captions))
        ]

    async def estimate(self, captions: Sequence[Caption]) -> Estimate:
        first, total = _items(captions)[0], Estimate()
        texts = ["\n".join(item.sentence for item in caption.values()) for caption in captions]
        if self.tables != "read" and (chart := given_chart(first, self.estimated)):
            total += await estimates.of_verdicts(self.stages, chart, None, texts)
        if self.tables != "given":
            total += await estimates.of_verdicts(self.stages, first.image_path, first.heading or None, texts)
        return total

    async def _rulings(self, chart: Chart | None, captions: Sequence[Caption]) -> list[Ruling]:
        if chart is None:
            return [Ruling(verdict="unreadable", score=0) for _ in chain(*captions)]
        parts = [
            [[span.text for span in split_sentences(item.sentence)] for item in one.values()]
            for one in captions
        ]
        judgements = chain(*await cascade.judge(self.stages, chart, [list(chain(*one)) for one in parts]))
        return [self._ruling(list(islice(judgements, len(own)))) for own in chain(*parts)]

    def _ruling(self, judgements: Sequence[Judgement]) -> Ruling:
        """An item is as good as its weakest claim."""
        claims = [judgement for judgement in judgements if judgement.cause != "no_claim"]
        refuted = any(claim.verdict == "refuted" for claim in claims)
        weakest = min(claims, key=lambda claim: (claim.score, claim.verdict != "refuted"), default=None)
        return Ruling(
            verdict="refuted" if refuted else "supported" if faithfulness(claims) == 1 else "unverified",
            score=None if self.stops_early else weakest.score if weakest else 0,
            reason=weakest.reason if weakest else "",
            failed=any(claim.cause == "critic_failed" for claim in claims),
        )

    def _overlap(self, item: Item, chart: Chart | None) -> dict[str, float]:
        references = item.reference_texts
        if not references or not installed():
            return {}
        table = item.table or (chart.to_rows() if chart else [[]])
        rows = [["" if cell is None else str(cell) for cell in row] for row in table]
        return {
            "bleu": sentence_bleu(item.sentence, references),
            "parent": parent(item.sentence, references, rows, item.heading),
            **({"bleurt": self.bleurt(item.sentence, references)} if self.bleurt else {}),
        }
