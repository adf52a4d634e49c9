"""What a piece of an evaluation would spend, with no request."""

from collections.abc import Awaitable, Sequence
from typing import Any

from chartproof.errors import InputError, ModelError
from chartproof.evaluation.charts import given_chart
from chartproof.evaluation.items import Charted
from chartproof.graphs import estimating
from chartproof.graphs.stages import Stages
from chartproof.llm.rehearsal import unasked
from chartproof.results import Estimate


async def of_summary(
    stages: Stages, source: Any, title: str | None = None, drafts: Sequence[str] | None = None
) -> Estimate:
    return await _of(stages, source, title, {"drafts": drafts})


async def of_verdicts(stages: Stages, source: Any, title: str | None, texts: Sequence[str]) -> Estimate:
    texts = [text for text in texts if text.strip()]
    return await _of(stages, source, title, {"drafts": texts, "fix": False}) if texts else Estimate()


async def of_unknown_texts(stages: Stages, item: Charted, count: int) -> Estimate:
    """For judging summaries that are yet to be written."""
    assert stages.client
    bill = estimating.Bill(stages, stages.client, takes_n=False)
    chart = (given_chart(item) if item.has_table else None) or estimating.typical_chart()
    await bill._votes(chart, count * estimating.SENTENCES[stages.settings.length])
    return bill.total


async def of_request(stages: Stages, work: Awaitable[object], *, tries: int = 1) -> Estimate:
    """For work that asks one question, up to so many times."""
    asked = await unasked(work)
    if asked is None or stages.client is None:
        return Estimate()
    bill = estimating.Bill(stages, stages.client, takes_n=False)
    bill._at_least(asked.prompt, 1)
    bill._at_most(asked.prompt, tries)
    return bill.total


async def _of(stages: Stages, source: Any, title: str | None, job: dict[str, Any]) -> Estimate:
    try:
        return await estimating.estimate(
            stages, source, {"title": title, "estimated": False, "encoding": None}, job
        )
    except (InputError, ModelError):
        return Estimate(notes=["A chart that cannot be read costs nothing more."])
