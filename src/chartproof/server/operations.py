"""What each route asks of the Pipeline. These run on a worker's thread."""

from collections.abc import AsyncIterator, Callable

from chartproof.chart import Chart
from chartproof.errors import InputError
from chartproof.pipeline import Pipeline
from chartproof.results import Localized, Progress, Report, Summary
from chartproof.server.bodies import CheckRequest, LocalizeRequest, ReadRequest, SummarizeRequest

Tell = Callable[[Progress], None]


async def read(pipeline: Pipeline, body: ReadRequest, tell: Tell) -> Chart:
    tell(Progress(stage="derender"))
    return await pipeline.aread(**body.reading())


async def summarize(pipeline: Pipeline, body: SummarizeRequest, tell: Tell) -> Summary | Report:
    return await _follow(pipeline.astream(**body.reading(), language=body.language), tell)


async def check(pipeline: Pipeline, body: CheckRequest, tell: Tell) -> Summary | Report:
    return await _follow(pipeline.astream(**body.reading(), text=body.text, fix=body.fix), tell)


async def localize(pipeline: Pipeline, body: LocalizeRequest, tell: Tell) -> Localized:
    if body.sources:
        return await _restate(pipeline, body, tell)
    tell(Progress(stage="localize"))
    inputs = {"source": body.text, "language": body.language, "values": body.values}
    result: Localized = (await pipeline.graph("localize", checkpointer=False).ainvoke(inputs))["localized"]
    return result


async def _restate(pipeline: Pipeline, body: LocalizeRequest, tell: Tell) -> Localized:
    """A text about a chart is said from its claims, which needs no model. Only what is true is said."""
    if body.values:
        raise InputError("A chart's labels are its names, so `values` are of no use. Leave out one of them.")
    events = pipeline.astream(**body.reading(), language=body.language, drafts=[body.text])
    summary = await _follow(events, tell)
    assert isinstance(summary, Summary)
    sentences = [sentence for sentence in summary.candidates[0].sentences if sentence.cause != "no_claim"]
    if not any(sentence.verdict == "supported" or sentence.correction for sentence in sentences):
        raise InputError("The chart supports no sentence of the text. /v1/check gives the reasons.")
    changes = [
        f"A sentence is {'corrected' if s.correction else 'left out'}, as it is {s.verdict}: {s.text}"
        for s in sentences
        if s.verdict != "supported"
    ]
    shared = {name: getattr(summary, name) for name in Localized.model_fields}
    return Localized(**shared | {"warnings": summary.warnings + changes})


async def _follow(events: AsyncIterator[Progress | Summary | Report], tell: Tell) -> Summary | Report:
    async for event in events:
        if isinstance(event, Progress):
            tell(event)
    assert not isinstance(event, Progress)
    return event
