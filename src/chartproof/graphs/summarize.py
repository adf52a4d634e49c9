"""summarize: derender → generate → critic → repair → rank → localize."""

import asyncio
from collections.abc import Sequence
from typing import Any

from langgraph.graph import StateGraph

from chartproof import ledger
from chartproof.errors import InputError
from chartproof.graphs import ranking
from chartproof.graphs.drafts import valid_drafts, valid_text
from chartproof.graphs.nodes import critic, node, read_chart, repair
from chartproof.graphs.stages import NAME_A_MODEL, Stages, call, require_an_answer
from chartproof.graphs.state import State, SummarizeInput, SummarizeOutput
from chartproof.localize.languages import supported_language
from chartproof.results import Summary
from chartproof.writers.planner import ClaimWriter


def build(stages: Stages) -> StateGraph[State, Any, SummarizeInput, SummarizeOutput]:
    graph = StateGraph(State, input_schema=SummarizeInput, output_schema=SummarizeOutput)
    graph.add_sequence(
        [
            ("derender", node("derender", derender, stages)),
            ("generate", node("generate", generate, stages)),
            ("critic", node("critic", critic, stages)),
            ("repair", node("repair", repair, stages)),
            ("rank", node("rank", rank, stages)),
            ("localize", node("localize", localize, stages)),
        ]
    )
    return graph.set_entry_point("derender").set_finish_point("localize")


async def derender(stages: Stages, state: State) -> State:
    # Whatever can be refused is refused before the slow part.
    language = supported_language(state.get("language", "en"), with_model=stages.client is not None)
    texts = [] if state.get("drafts") is None else valid_drafts(state["drafts"])
    if stages.paper and stages.writer is None and not texts:
        raise InputError(f"The paper preset needs a model, or your own writer or drafts. {NAME_A_MODEL}")
    return {"target_language": language, "texts": texts, "chart": await read_chart(stages, state)}


async def generate(stages: Stages, state: State) -> State:
    if state["texts"]:
        return {}
    writer = ClaimWriter(stages.settings.length) if stages.writer is None else stages.writer
    texts = await call(writer.write, state["chart"], stages.settings.candidates)
    if (
        isinstance(texts, str)
        or not isinstance(texts, Sequence)
        or not all(isinstance(t, str) for t in texts)
    ):
        raise InputError("A writer must return a list of strings, one for each draft.")
    if not texts:
        require_an_answer()
    return {"texts": [valid_text(text) if text.strip() else text for text in texts]}


async def rank(stages: Stages, state: State) -> State:
    chart, drafts = state["chart"], state["judged"]
    if not any(draft.survives for draft in drafts):
        found = (
            []
            if stages.paper
            else await asyncio.to_thread(ranking.found_claims, chart, stages.settings.length)
        )
        drafts = [*drafts, *(draft for draft in found if draft.survives)]
        outcome = (
            "tells the facts computed from the chart" if len(drafts) > len(state["judged"]) else "is empty"
        )
        ledger.current().warn(f"No sentence of any draft was supported, so the summary {outcome}.")
    candidates = await asyncio.to_thread(ranking.score, chart, drafts)
    return {
        "judged": drafts,
        "candidates": candidates,
        "best": ranking.best(drafts, candidates, stages.paper),
    }


async def localize(stages: Stages, state: State) -> State:
    best, language, entries = state["best"], state["target_language"], ledger.current()
    text, sentences = (
        ("", []) if best is None else (state["candidates"][best].repaired, state["judged"][best].kept)
    )
    if sentences and language != "en":
        from chartproof.graphs.translating import localized  # English needs no grammar

        text, sentences = await localized(stages, state["chart"], text, sentences, language)
    summary = Summary(
        text=text,
        language=language,
        sentences=sentences,
        faithfulness=0 if best is None else state["candidates"][best].faithfulness,
        candidates=state["candidates"],
        chart=state["chart"],
        usage=entries.usage,
        prompts=entries.prompts,
        warnings=entries.warnings,
    )
    return {"summary": summary}
