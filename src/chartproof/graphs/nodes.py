"""The nodes that both graphs share, and what turns a function into a node."""

import asyncio
from collections.abc import Awaitable, Callable

from langchain_core.runnables import Runnable, RunnableLambda
from langgraph.config import get_stream_writer
from langgraph.constants import TAG_NOSTREAM
from langgraph.runtime import get_runtime

from chartproof import ledger, loop
from chartproof.chart import Chart
from chartproof.claims.sentences import split
from chartproof.critics.repair import repair as mend
from chartproof.errors import InputError
from chartproof.graphs import cascade, reading
from chartproof.graphs.drafts import Draft
from chartproof.graphs.rewriting import rewrite
from chartproof.graphs.stages import Stages, require_an_answer
from chartproof.graphs.state import Attachment, State
from chartproof.results import Progress, Stage


def node(
    stage: Stage, work: Callable[[Stages, State], Awaitable[State]], stages: Stages
) -> Runnable[State, State]:
    """A node that runs sync or async, announces its stage, and carries the ledger on through the state."""

    async def run(state: State) -> State:
        get_stream_writer()(Progress(stage=stage))
        with ledger.recording() as entries:
            if stage != "derender":
                entries.usage = state["usage"]
                entries.prompts += state["prompts"]
                entries.warnings += state["warnings"]
            update = await work(stages, state)
        return update | {"usage": entries.usage, "prompts": entries.prompts, "warnings": entries.warnings}

    # The tag keeps unchecked drafts and votes out of a parent graph's stream of messages.
    runnable = RunnableLambda(lambda state: loop.run(run(state)), afunc=run, name=stage)
    return runnable.with_config(tags=[TAG_NOSTREAM])


async def read_chart(stages: Stages, state: State) -> Chart:
    source, context = state.get("source"), get_runtime().context
    if source is None and isinstance(context, Attachment):
        source = context.source
    if source is None:
        raise InputError("There is no chart to read. Give a path, rows or a Chart as the source.")
    chart = await reading.read(
        stages, source, state.get("title"), state.get("estimated", False), state.get("encoding")
    )
    ledger.current().warnings.extend(chart.warnings)
    return chart


async def critic(stages: Stages, state: State) -> State:
    tell = get_stream_writer()
    spans = await asyncio.to_thread(lambda: [split(text) for text in state["texts"]])
    judgements = await cascade.judge(
        stages,
        state["chart"],
        [[span.text for span in text] for text in spans],
        on_answer=lambda done, total: tell(Progress(stage="critic", done=done, total=total)),
    )
    if any(judgement.cause == "critic_failed" for text in judgements for judgement in text):
        require_an_answer()
    return {"judged": list(map(Draft.of, state["texts"], spans, judgements))}


async def repair(stages: Stages, state: State) -> State:
    chart = state["chart"]
    drafts = await rewrite(stages, chart, state["judged"])
    return {
        "judged": await asyncio.to_thread(
            lambda: [repaired(chart, d, drop_only=stages.paper) for d in drafts]
        )
    }


def repaired(chart: Chart, draft: Draft, *, drop_only: bool) -> Draft:
    text, kept = mend(chart, draft.text, draft.sentences, drop_only=drop_only)
    kept = [sentence.model_copy(update=dict(draft.rewrites.get(sentence.text, ()))) for sentence in kept]
    return draft.model_copy(update={"repaired": text, "kept": kept})
