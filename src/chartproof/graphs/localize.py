"""localize: a template, an English text or dialogue acts, with their entities → localize."""

from typing import Annotated, Any

from langchain_core.runnables import RunnableLambda
from langgraph.channels import EphemeralValue
from langgraph.constants import TAG_NOSTREAM
from langgraph.graph import StateGraph
from typing_extensions import TypedDict

from chartproof import loop
from chartproof.grammar.asking import validated
from chartproof.grammar.lexicon import open_lexicon
from chartproof.graphs.stages import Stages
from chartproof.localize.dialog.requests import Request, localize
from chartproof.results import Localized


class Input(TypedDict, total=False):
    """The fields of a `Request` that name no file."""

    source: Annotated[str, EphemeralValue]
    language: Annotated[str, EphemeralValue]
    values: Annotated[dict[str, Any], EphemeralValue]
    system: Annotated[str | None, EphemeralValue]
    service: Annotated[str, EphemeralValue]
    english: Annotated[str, EphemeralValue]


class Output(TypedDict, total=False):
    localized: Localized


class State(Input, Output, total=False):
    pass


def build(stages: Stages) -> StateGraph[State, None, Input, Output]:
    async def run(state: State) -> State:
        request = validated(
            Request, {key: value for key, value in state.items() if key != "localized"}, "input"
        )
        return {"localized": await localize(request, stages.client, open_lexicon(stages.settings.lexicon))}

    node = RunnableLambda(lambda state: loop.run(run(state)), afunc=run).with_config(tags=[TAG_NOSTREAM])
    graph = StateGraph(State, input_schema=Input, output_schema=Output)
    return graph.add_node("localize", node).set_entry_point("localize").set_finish_point("localize")
