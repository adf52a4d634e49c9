"""How good summaries are: true, to the point, and near to what people wrote."""

from collections import Counter
from collections.abc import Sequence
from statistics import fmean
from typing import Literal

from chartproof.evaluation.items import grouped
from chartproof.evaluation.overlap import corpus_statistics
from chartproof.evaluation.scoreboards import Evaluation
from chartproof.evaluation.statistics import Statistic, mean, value_of
from chartproof.evaluation.tasks import Record, Shown
from chartproof.frozen import Frozen
from chartproof.ledger import Ledger
from chartproof.results import PromptRecord, Usage, Verdict

STAGES = ("generate", "drop", "rank", "both", "final")
SELF_SCORED = (
    "The critic that selected and repaired these summaries also scores them, so any text left after dropping"
    " has F = 1, and F after ranking flatters the writer. For an independent score, give --judge."
)


class Text(Frozen):
    text: str
    sentences: int
    faithfulness: float
    coverage: float
    parent: float | None
    bleurt: float | None


class Fate(Frozen):
    """A sentence of a draft, and what repair left in its place."""

    text: str
    verdict: Verdict
    became: str | None

    @property
    def outcome(self) -> Literal["kept", "corrected", "dropped"]:
        return "dropped" if self.became is None else "kept" if self.verdict == "supported" else "corrected"


class Repaired(Frozen):
    writer: str
    faithfulness: float
    sentences: list[Fate]


class Summarized(Record):
    title: str
    references: list[str]
    unreadable: bool = False
    fell_back: bool = False
    texts: dict[str, Text] = {}  # by stage
    drafts: list[Repaired] = []

    def shown(self) -> Shown:
        chosen, final = self.texts["rank"], self.texts["final"]
        detail = f"F of the chosen draft {chosen.faithfulness:.2f}; coverage {final.coverage:.2f}"
        return Shown(self.title, final.text, chosen.faithfulness, detail)


class Quality(Frozen):
    """BLEU and chrF are of the corpus, and the rest are means. The last four need references."""

    faithfulness: float
    coverage: float
    words: float
    sentences: float
    bleu: float | None = None
    chrf: float | None = None
    parent: float | None = None
    bleurt: float | None = None


class Repairs(Frozen):
    """What became of one writer's sentences. Those dropped were either `refuted` or unverified."""

    drafts: int
    faithfulness: float
    sentences: int
    kept: int
    corrected: int
    dropped: int
    refuted: int


class SummariesEvaluation(Quality, Evaluation):
    """The figures are of the final text, but for `faithfulness`, which is of its draft before repair."""

    items: int
    skipped: int
    unreadable: int
    referenced: int
    fell_back: int
    self_scored: bool
    ablation: dict[str, Quality]
    repairs: dict[str, Repairs]
    usage: Usage
    prompts: list[PromptRecord]
    warnings: list[str]


def measure(
    records: Sequence[Summarized], entries: Ledger, *, skipped: int, self_scored: bool
) -> SummariesEvaluation:
    if self_scored:
        entries.warn(SELF_SCORED)
    ablation = {
        stage: Quality.model_validate(
            {name: value_of(statistic, len(records)) for name, statistic in _at(stage, records).items()}
        )
        for stage in STAGES
    }
    by_writer = grouped((draft for record in records for draft in record.drafts), lambda draft: draft.writer)
    return SummariesEvaluation(
        **dict(ablation["final"]) | {"faithfulness": ablation["rank"].faithfulness},
        items=len(records),
        skipped=skipped,
        unreadable=sum(record.unreadable for record in records),
        referenced=sum(bool(record.references) for record in records),
        fell_back=sum(record.fell_back for record in records),
        self_scored=self_scored,
        ablation=ablation,
        repairs={writer: _repairs(drafts) for writer, drafts in by_writer.items()},
        **vars(entries),
    )


def statistics(records: Sequence[Summarized]) -> dict[str, Statistic]:
    of_drafts = (fmean([draft.faithfulness for draft in record.drafts] or [0]) for record in records)
    return _at("final", records) | {
        "faithfulness": mean(record.texts["rank"].faithfulness for record in records),
        "faithfulness_of_all_drafts": mean(of_drafts),
        "faithfulness_of_final_text": mean(record.texts["final"].faithfulness for record in records),
    }


def _at(stage: str, records: Sequence[Summarized]) -> dict[str, Statistic]:
    texts, references = [record.texts[stage] for record in records], [record.references for record in records]
    lowercase = all(text == text.lower() for own in references for text in own)  # as SciCap's are
    return {
        "faithfulness": mean(one.faithfulness for one in texts),
        "coverage": mean(one.coverage for one in texts),
        "words": mean(len(one.text.split()) for one in texts),
        "sentences": mean(one.sentences for one in texts),
        **corpus_statistics([one.text for one in texts], references, tokenize="13a", lowercase=lowercase),
        "parent": mean(one.parent for one in texts),
        "bleurt": mean(one.bleurt for one in texts),
    }


def _repairs(drafts: Sequence[Repaired]) -> Repairs:
    fates = [fate for draft in drafts for fate in draft.sentences]
    outcomes = Counter(fate.outcome for fate in fates)
    return Repairs(
        drafts=len(drafts),
        faithfulness=fmean(draft.faithfulness for draft in drafts),
        sentences=len(fates),
        kept=outcomes["kept"],
        corrected=outcomes["corrected"],
        dropped=outcomes["dropped"],
        refuted=sum(fate.outcome == "dropped" and fate.verdict == "refuted" for fate in fates),
    )
