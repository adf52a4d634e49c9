"""Summaries of charts, whole and at each stage of the ChaTS-Pi paper's ablation."""

import asyncio
from collections.abc import Sequence
from copy import copy
from dataclasses import dataclass
from functools import partial
from pathlib import Path
from typing import Literal

from chartproof import ledger
from chartproof.chart import Chart
from chartproof.claims.sentences import split as split_sentences
from chartproof.critics.code import CodeCritic
from chartproof.critics.repair import repair
from chartproof.errors import InputError
from chartproof.evaluation import estimates, layouts
from chartproof.evaluation.charts import data_hash, given_chart, read_chart
from chartproof.evaluation.items import (
    Charted,
    Part,
    distinct,
    fingerprint,
    in_part,
    one_of,
    read_items,
    sample,
)
from chartproof.evaluation.overlap import Bleurt, open_bleurt, require_sacrebleu
from chartproof.evaluation.parent import parent
from chartproof.evaluation.quality import (
    STAGES,
    Fate,
    Repaired,
    SummariesEvaluation,
    Summarized,
    Text,
    measure,
    statistics,
)
from chartproof.evaluation.running import FAILURES
from chartproof.evaluation.tasks import Step, Task
from chartproof.graphs import cascade
from chartproof.graphs.drafts import faithfulness
from chartproof.graphs.stages import NAME_A_MODEL, Stages
from chartproof.pipeline import Pipeline
from chartproof.results import Candidate, Estimate, Judgement, Sentence, Summary

__all__ = ["RECORD", "SummariesEvaluation", "prepare", "statistics"]

RECORD = Summarized

Tables = Literal["given", "read"]
Judge = Literal["same", "code", "model"]


class Subject(Charted):
    model_summaries: dict[str, str] | None = None


def prepare(
    pipeline: Pipeline,
    data: Path,
    *,
    part: Part = "all",
    limit: int | None = None,
    split: layouts.Split = "test",
    collection: layouts.Collection = "first-sentence",
    tables: Tables = "given",
    drafts: Sequence[str] | None = None,
    judge: Judge = "same",
    bleurt: str | None = None,
) -> Task[Summarized, SummariesEvaluation]:
    """`drafts` names those of the data's `model_summaries` to use, and is empty for all of them."""
    one_of("tables", tables, Tables)
    one_of("collection", collection, layouts.Collection)
    one_of("judge", judge, Judge)
    drafts = [drafts] if isinstance(drafts, str) else drafts
    work = _Work(
        pipeline, tables, drafts, _judge(pipeline.stages, judge), open_bleurt(bleurt) if bleurt else None
    )
    items = in_part(_load(data, split, collection), part)
    usable = [item for item in items if item.image or not work.reads(item)]
    if not usable:
        needs = "an image" if tables == "read" else "a table or an image"
        raise InputError(f"No item has {needs}. Check the data and the part.")
    if drafts is not None:
        known = list(dict.fromkeys(name for item in usable for name in item.model_summaries or ()))
        usable = [item for item in usable if work.drafts_of(item)]
        if not usable or set(drafts) - set(known):
            there = (
                f"Its items have {', '.join(known)}." if known else "Leave --drafts out to have them written."
            )
            raise InputError(f"{data} lacks those drafts in model_summaries. {there}")
    elif pipeline.stages.paper and pipeline.stages.writer is None:
        raise InputError(f"The paper preset needs a model, or --drafts. {NAME_A_MODEL}")
    named = list(zip(distinct(item.id or fingerprint(item) for item in usable), usable, strict=True))
    chosen = dict(sample(named, limit, lambda pair: pair[0]))
    if any(item.reference_texts for item in chosen.values()):
        require_sacrebleu()  # before any request is paid for
    return Task(
        stage="summaries",
        activity="generate",
        record=Summarized,
        result=SummariesEvaluation,
        steps=[
            Step(1, partial(work.do, name, item), partial(work.estimate, item))
            for name, item in chosen.items()
        ],
        measure=partial(measure, skipped=len(items) - len(usable), self_scored=work.is_self_scored),
        data_hash=data_hash(chosen.values(), [item for item in chosen.values() if work.reads(item)]),
        options={
            "part": part,
            "limit": limit,
            "tables": tables,
            "drafts": drafts,
            "judge": judge,
            "bleurt": bleurt,
            "self_scored": work.is_self_scored,
        },
        stages=pipeline.stages,
        client=pipeline.stages.client,
        workers=pipeline.settings.concurrency if pipeline.stages.client else 1,
    )


def _load(data: Path, split: layouts.Split, collection: layouts.Collection) -> list[Subject]:
    if layouts.is_scicap(data):
        return [Subject(**fields) for fields in layouts.scicap(data, split, collection)]
    if layouts.is_chart_to_text(data):
        return [Subject(**fields) for fields in layouts.chart_to_text(data, split)]
    return read_items(data, Subject, "a table or an image")


def _judge(stages: Stages, judge: Judge) -> Stages:
    """The critic that scores the texts. It shares the pipeline's client, and so its budget."""
    if judge == "same":
        return stages
    other = copy(stages)
    other.paper, other.code_first, other.critic = False, judge == "code", None
    if judge == "model":
        if stages.client is None:
            raise InputError(f'The judge "model" needs a model. {NAME_A_MODEL}')
        other.critic = other.vote_critic(stages.client)
    return other


@dataclass(frozen=True)
class _Work:
    pipeline: Pipeline
    tables: Tables
    drafts: Sequence[str] | None
    judge: Stages
    bleurt: Bleurt | None

    @property
    def is_self_scored(self) -> bool:
        """Whether code, or the same model, both selects and scores."""
        own, judge = self.pipeline.stages, self.judge
        return (own.code_first and judge.code_first) or bool(
            own.critic and type(own.critic) is type(judge.critic)
        )

    def reads(self, item: Subject) -> bool:
        return self.tables == "read" or not item.has_table

    def drafts_of(self, item: Subject) -> dict[str, str]:
        given = (item.model_summaries or {}) if self.drafts is not None else {}
        return {name: given[name] for name in self.drafts or given if given.get(name, "").strip()}

    async def do(self, name: str, item: Subject) -> list[Summarized]:
        truth = given_chart(item) if item.has_table else None
        chart = await read_chart(self.pipeline, item, item.heading) if self.reads(item) else truth
        blank = Summarized(
            id=name,
            digest=fingerprint(item),
            chart=item.chart_key,
            part=item.part,
            title=item.heading,
            references=item.reference_texts,
        )
        if not isinstance(chart, Chart):
            nothing = await asyncio.to_thread(self._text, "", [], None, item)
            return [blank.model_copy(update={"unreadable": True, "texts": dict.fromkeys(STAGES, nothing)})]
        given = self.drafts_of(item)
        summary = await self.pipeline.asummarize(chart, drafts=list(given.values()) or None)
        failures = [warning for warning in summary.warnings if FAILURES.fullmatch(warning)]
        ledger.current().warnings += failures
        ledger.current().prompts += summary.prompts
        # With no draft left, the pipeline adds one of its own, which is not to the writer's credit.
        fell_back = any(warning.startswith("No sentence of any draft") for warning in summary.warnings)
        drafts = summary.candidates[: -1 if fell_back and summary.text else None]
        texts = await asyncio.to_thread(self._stages, chart, drafts, summary)
        repairs = await asyncio.to_thread(lambda: [self._fates(chart, draft) for draft in drafts])
        names = list(given) or ["written"] * len(drafts)
        update = {
            "failed": bool(failures),
            "fell_back": fell_back,
            "texts": await self._scored(texts, truth or chart, truth not in (None, chart), item),
            "drafts": [
                Repaired(writer=writer, faithfulness=draft.faithfulness, sentences=fates)
                for writer, draft, fates in zip(names, drafts, repairs, strict=True)
            ],
        }
        return [blank.model_copy(update=update)]

    async def estimate(self, item: Subject) -> Estimate:
        source = item.image_path if self.reads(item) else given_chart(item)
        if source is None:
            return Estimate()
        drafts, title = list(self.drafts_of(item).values()) or None, item.heading or None
        total = await estimates.of_summary(
            self.pipeline.stages, source, title if self.reads(item) else None, drafts
        )
        if self.judge.critic and (
            self.judge is not self.pipeline.stages or (self.reads(item) and item.has_table)
        ):
            total += await estimates.of_unknown_texts(self.judge, item, len(STAGES))
        return total

    def _stages(
        self, chart: Chart, drafts: Sequence[Candidate], summary: Summary
    ) -> dict[str, tuple[str, Sequence[Sentence]]]:
        """Each stage's text, with what the pipeline's critic made of it."""
        texts: dict[str, tuple[str, Sequence[Sentence]]] = dict.fromkeys(STAGES, ("", ()))
        if drafts:
            first, paper = drafts[0], self.pipeline.stages.paper
            best = max(drafts, key=lambda draft: (draft.faithfulness, 0 if paper else draft.coverage))
            texts["generate"], texts["rank"] = (first.text, first.sentences), (best.text, best.sentences)
            texts["drop"] = repair(chart, first.text, first.sentences, drop_only=True)
            texts["both"] = repair(chart, best.text, best.sentences, drop_only=True)
        return texts | {"final": (summary.text, summary.sentences)}

    async def _scored(
        self, texts: dict[str, tuple[str, Sequence[Sentence]]], truth: Chart, differs: bool, item: Subject
    ) -> dict[str, Text]:
        """By the true table, where the summary was written from a reading of it."""
        verdicts: dict[str, Sequence[Judgement]] = dict(texts.values())
        if differs or self.judge is not self.pipeline.stages:
            sentences = [[span.text for span in split_sentences(text)] for text in verdicts]
            verdicts = dict(zip(verdicts, await cascade.judge(self.judge, truth, sentences), strict=True))
        scored = await asyncio.to_thread(
            lambda: {text: self._text(text, own, truth, item) for text, own in verdicts.items()}
        )
        return {stage: scored[text] for stage, (text, _) in texts.items()}

    def _text(self, text: str, verdicts: Sequence[Judgement], chart: Chart | None, item: Subject) -> Text:
        sentences, references = [span.text for span in split_sentences(text)], item.reference_texts
        true = [one for one, said in zip(sentences, verdicts, strict=False) if said.verdict == "supported"]
        return Text(
            text=text,
            sentences=len(sentences),
            faithfulness=faithfulness(verdicts),
            coverage=CodeCritic(chart).coverage(true) if chart else 0,
            parent=parent(text, references, chart.to_rows() if chart else [[]], item.heading)
            if references
            else None,
            bleurt=self.bleurt(text, references) if self.bleurt and references else None,
        )

    def _fates(self, chart: Chart, draft: Candidate) -> list[Fate]:
        """Repair reads on from the start, so a sentence stays if the text up to it keeps one more."""
        fates, count = [], 0
        for place, sentence in enumerate(draft.sentences, 1):
            so_far = draft.text[: sentence.end], draft.sentences[:place]
            _, kept = repair(chart, *so_far, drop_only=self.pipeline.stages.paper)
            became, count = kept[-1].text if len(kept) > count else None, len(kept)
            if sentence.cause != "no_claim":
                fates.append(Fate(text=sentence.text, verdict=sentence.verdict, became=became))
        return fates
