import asyncio
import json
import re
import runpy
from typing import Annotated, Any

import pytest
from fastapi.testclient import TestClient
from langchain_core.language_models import GenericFakeChatModel
from langchain_core.messages import AIMessage, HumanMessage
from langchain_core.runnables import RunnableLambda
from langgraph.checkpoint.memory import InMemorySaver
from langgraph.graph import START, MessagesState, StateGraph, add_messages
from pydantic import BaseModel

from chartproof import InputError, Pipeline
from chartproof.guard import Guard
from chartproof.testing import FakeModel, vote

WRONG, RIGHT = "Solar rose. It reached 35% in 2020.", "Solar rose. It reached 31% in 2020."
CALL = {"name": "query_chart", "args": {"operation": "max"}, "id": "1", "type": "tool_call"}
QUESTION = {"messages": ["How did solar do?"]}


def graph_of(*nodes, state=MessagesState, saver=None):
    builder = StateGraph(state).add_sequence([(f"node{at}", node) for at, node in enumerate(nodes)])
    return builder.add_edge(START, "node0").compile(saver)


def saying(reply):
    return lambda state: {"messages": [AIMessage(reply) if isinstance(reply, str) else reply]}


@pytest.fixture(params=["sync", "async"])
def stream(request):
    async def collect(events):
        return [event async for event in events]

    if request.param == "sync":
        return lambda graph, *given, **options: list(graph.stream(*given, **options))
    return lambda graph, *given, **options: asyncio.run(collect(graph.astream(*given, **options)))


@pytest.fixture
def run(stream):
    return lambda graph, state=QUESTION, *config: stream(graph, state, *config, stream_mode="values")[-1][
        "messages"
    ]


def test_the_reply_is_replaced_and_recorded_in_a_checkpoint(chart, run):
    reply = AIMessage(WRONG, id="reply", name="bot", response_metadata={"model_name": "m"})
    graph = graph_of(saying(reply), Guard(chart).node, Guard(chart).node, saver=InMemorySaver())
    run(graph, QUESTION, config := {"configurable": {"thread_id": "1"}})
    _, checked = graph.get_state(config).values["messages"]
    record = checked.response_metadata["chartproof"]
    assert (checked.text, checked.id, checked.name) == (RIGHT, "reply", "bot")
    assert checked.response_metadata["model_name"] == "m"
    assert [(s["verdict"], s["outcome"]) for s in record["sentences"]] == [
        ("supported", "kept"),
        ("refuted", "corrected"),
    ]
    assert (record["faithfulness"], record["attempts"]) == (0.5, 1)
    assert json.loads(json.dumps(record)) == record


@pytest.mark.parametrize("last", [AIMessage("", tool_calls=[CALL]), HumanMessage(WRONG), AIMessage("")])
def test_messages_with_nothing_to_check_pass(chart, last):
    assert Guard(chart).node.invoke({"messages": [last]}) == {}


@pytest.mark.parametrize(("text", "shown"), [(WRONG, RIGHT), ("Solar was 24% in 2018.", "")])
def test_text_beside_a_tool_call_is_repaired_and_not_asked_for_again(chart, text, shown):
    model = FakeModel(AIMessage(text, tool_calls=[CALL]))
    guard = Guard(chart, action="retry", model=model)
    for nodes in [saying(AIMessage(text, tool_calls=[CALL])), guard.node], [guard.wrap(model)]:
        reply = graph_of(*nodes).invoke(QUESTION)["messages"][-1]
        assert (reply.text, reply.tool_calls) == (shown, [CALL])
    assert model.samples == 1


def test_content_blocks_survive(chart):
    def text(words, **more):
        return {"type": "text", "text": words, **more}

    thinking, image = {"type": "reasoning", "reasoning": "Solar was 99%."}, {"type": "image", "file_id": "f"}
    content = [thinking, text("Solar was "), text("35%", citations=["c"]), " in 2020.", image]
    content += [text("Solar was 24% in 2018."), text(" Coal fell.")]
    [checked] = Guard(chart).node.invoke({"messages": [AIMessage(content, id="1")]})["messages"]
    assert checked.content == [
        thinking,
        text("Solar was "),
        text("31%", citations=["c"]),
        " in 2020.",
        image,
        text(" Coal fell."),
    ]


class State(BaseModel):
    messages: Annotated[list, add_messages]
    chart: Any = None


def test_the_chart_may_come_from_the_state(chart, run):
    graph = graph_of(saying(WRONG), Guard().node, state=State)
    assert run(graph, QUESTION | {"chart": chart.model_dump()})[-1].text == RIGHT
    unchecked = run(graph)[-1]
    assert (unchecked.text, unchecked.response_metadata) == (WRONG, {})
    with pytest.raises(InputError, match="no 'chart'"):
        run(graph_of(saying(WRONG), Guard().node))


def test_the_charts_warnings_are_recorded(chart, run):
    doubtful = chart.model_copy(update={"warnings": ["The legend was not found."]})
    checked = run(graph_of(saying(RIGHT), Guard(lambda state: doubtful).node))[-1]
    assert checked.response_metadata["chartproof"]["warnings"] == doubtful.warnings


def test_asking_again_tells_the_model_why_and_leaves_one_reply(chart, run):
    model = FakeModel(["Solar ended at 31% in 2020."])
    guard = Guard(chart, action="retry", model=model)
    _, reply = run(graph_of(saying(AIMessage(WRONG, id="reply")), guard.node))
    assert (reply.text, reply.id) == ("Solar ended at 31% in 2020.", "reply")
    assert reply.response_metadata["chartproof"]["attempts"] == 2
    assert [message.text for message in model.calls[0].messages[:2]] == ["How did solar do?", WRONG]
    assert "The value for Solar in 2020 is 31%." in model.calls[0]


@pytest.mark.parametrize(
    ("answer", "calls"),
    [
        (WRONG, 3),
        (f"{WRONG} Coal rose.", 3),
        (RuntimeError("Down."), 1),
        (AIMessage("", tool_calls=[CALL]), 1),
        ("", 1),
    ],
)
def test_asking_again_is_bounded_and_ends_in_repair(chart, answer, calls):
    model = FakeModel(answer)
    guard = Guard(chart, action="retry", model=model, retries=3)
    assert graph_of(saying(WRONG), guard.node).invoke(QUESTION)["messages"][-1].text == RIGHT
    assert model.samples == calls


def test_a_true_reply_is_not_asked_for_again(chart, run):
    guard = Guard(chart, action="retry", model=(model := FakeModel("Unused.")))
    assert run(graph_of(saying(f"{RIGHT} Policy helped."), guard.node))[-1].text.startswith(RIGHT)
    assert not model.calls


def test_a_wrapped_model_streams_checked_sentences_and_nothing_else(chart, stream):
    model = GenericFakeChatModel(messages=iter([f"{WRONG} Wind won. Coal fell."]))
    guard = Guard(chart, pipeline=Pipeline(FakeModel(vote("refuted")), votes=1))
    graph = graph_of(guard.wrap(model), saver=InMemorySaver())
    config = {"configurable": {"thread_id": "1"}}
    chunks = [
        event[1][0] for event in stream(graph, QUESTION, config, stream_mode="messages", subgraphs=True)
    ]
    reply = graph.get_state(config).values["messages"][-1]
    assert [chunk.text for chunk in chunks] == ["Solar rose.", " It reached 31% in 2020.", " Coal fell.", ""]
    assert (type(reply), reply.text) == (AIMessage, f"{RIGHT} Coal fell.")
    assert {chunk.id for chunk in chunks} == {reply.id}
    assert chunks[-1].response_metadata["chartproof"]["usage"]["requests"] == 1
    assert not any(
        "35%" in m.text for past in graph.get_state_history(config) for m in past.values["messages"]
    )


def test_a_wrapped_model_that_is_asked_again_shows_only_the_last_reply(chart, stream):
    graph = graph_of(Guard(chart, action="retry").wrap(FakeModel([WRONG, "Coal fell."])))
    assert [message.text for message, _ in stream(graph, QUESTION, stream_mode="messages")] == ["Coal fell."]


@pytest.mark.parametrize("has_chart", [True, False])
def test_a_wrapped_models_tool_calls_reach_the_state_and_the_stream(chart, stream, has_chart):
    model = FakeModel(AIMessage("Let me look up Solar.", tool_calls=[CALL]))
    guard = Guard(lambda state: chart if has_chart else None)
    graph = graph_of(guard.wrap(RunnableLambda(lambda history: ["Be brief.", *history]) | model))
    *events, (_, state) = stream(graph, QUESTION, stream_mode=["messages", "values"])
    first, *others = (event[0] for mode, event in events if mode == "messages")
    for message in (state["messages"][-1], first + others):
        assert (message.text, message.tool_calls) == ("Let me look up Solar.", [CALL])


def test_votes_stay_out_of_the_stream_of_a_users_own_node(chart, stream):
    guard = Guard(chart, pipeline=Pipeline(FakeModel(vote("supported")), votes=1))
    graph = graph_of(lambda state: {"messages": [AIMessage("".join(guard.stream(["Wind won."])))]})
    events = stream(graph, QUESTION, stream_mode="messages", subgraphs=True)
    assert [message.text for _, (message, _) in events] == ["Wind won."]


@pytest.mark.parametrize(
    ("use", "advice"),
    [
        (lambda chart: Guard(chart, action="fix"), "'repair'"),
        (lambda chart: Guard(chart, unverified="hide"), "'mark'"),
        (lambda chart: Guard(chart, retries=-1), "from 0"),
        (lambda chart: Guard(chart, wording={"wrong": "!"}), "fallback"),
        (lambda chart: Guard(chart, language="ja"), "needs a model"),
        (lambda chart: Guard(chart, model="openai/gpt-4.1"), "LangChain"),
        (lambda chart: Guard(chart, action="retry").node, "needs a model"),
        (lambda chart: Guard("no/such.csv"), "Cannot read"),
        (lambda chart: Guard(chart).node.invoke({"history": []}), "MessagesState"),
        (lambda chart: Guard(chart).node.invoke({"messages": [("ai", WRONG)]}), "add_messages"),
    ],
)
def test_mistakes_name_their_fix(chart, use, advice):
    with pytest.raises(InputError, match=advice):
        use(chart)


def test_the_manual_runs(pytestconfig, monkeypatch):
    monkeypatch.chdir(pytestconfig.rootpath)
    page = (pytestconfig.rootpath / "docs/guard.md").read_text(encoding="utf-8")
    examples = re.findall(r"```python\n(.*?)```", page, re.DOTALL)
    assert examples
    exec("\n".join(examples), {"__name__": "__main__"})


def test_the_example_chatbot_sends_checked_replies(pytestconfig, monkeypatch, provider):
    served, provider.reply = [], WRONG
    monkeypatch.chdir(pytestconfig.rootpath)
    monkeypatch.setattr("sys.argv", ["chatbot.py", "examples/energy.csv"])
    monkeypatch.setattr("uvicorn.run", lambda app, **where: served.append(app))
    runpy.run_path("examples/chatbot.py", run_name="__main__")
    reply = TestClient(served[0]).post("/chat", json=[{"role": "user", "content": "How did solar do?"}])
    assert reply.text == "Solar rose. It reached 18% in 2020."
