"""check: derender → critic → repair (on request) → report."""

from typing import Any

from langgraph.graph import START, StateGraph

from chartproof.graphs.drafts import faithfulness, valid_text
from chartproof.graphs.nodes import critic, node, read_chart, repair
from chartproof.graphs.stages import Stages
from chartproof.graphs.state import CheckInput, CheckOutput, State
from chartproof.results import Report


def build(stages: Stages) -> StateGraph[State, Any, CheckInput, CheckOutput]:
    graph = StateGraph(State, input_schema=CheckInput, output_schema=CheckOutput)
    graph.add_node("derender", node("derender", derender, stages))
    graph.add_node("critic", node("critic", critic, stages))
    graph.add_node("repair", node("repair", repair, stages))
    graph.add_node("report", report)
    graph.add_edge(START, "derender").add_edge("derender", "critic").add_edge("repair", "report")
    graph.add_conditional_edges(
        "critic", lambda state: "repair" if state["fixing"] else "report", ["repair", "report"]
    )
    return graph.set_finish_point("report")


async def derender(stages: Stages, state: State) -> State:
    text = valid_text(state.get("text", ""))  # before the slow part
    return {"texts": [text], "fixing": state.get("fix", False), "chart": await read_chart(stages, state)}


def report(state: State) -> State:
    [draft] = state["judged"]
    return {
        "report": Report(
            text=draft.text,
            sentences=draft.sentences,
            faithfulness=faithfulness(draft.sentences),
            fixed=draft.repaired,
            chart=state["chart"],
            usage=state["usage"],
            prompts=state["prompts"],
            warnings=state["warnings"],
        )
    }
