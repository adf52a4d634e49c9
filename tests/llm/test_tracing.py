"""LangChain's callbacks, and the provider's prompt cache."""

import threading
from typing import TypedDict

import pytest
from langchain_core.callbacks import BaseCallbackHandler, UsageMetadataCallbackHandler
from langchain_core.tracers.run_collector import RunCollectorCallbackHandler
from langgraph.graph import START, StateGraph

from chartproof import InputError, Pipeline, Report, loop
from chartproof.prompts import render
from chartproof.testing import FakeModel, vote

pytestmark = pytest.mark.usefixtures("no_backoff")

OPEN = "Subsidies helped Solar."


class State(TypedDict, total=False):
    source: list
    text: str
    report: Report


def model_runs(run, above=()):
    if run.run_type in ("llm", "chat_model"):
        yield above, run
    for child in run.child_runs:
        yield from model_runs(child, (*above, run.name))


@pytest.mark.parametrize("backend", ["openai", "litellm", "langchain"])
def test_every_call_is_seen_once_under_its_stage(pipeline, server, energy_rows, backend):
    runs, tokens = RunCollectorCallbackHandler(), UsageMetadataCallbackHandler()
    model = {"openai": "model", "litellm": "hosted_vllm/model"}.get(backend) or FakeModel(vote("supported"))
    report = pipeline(model, callbacks=[runs, tokens]).check(energy_rows, OPEN)
    [root] = runs.traced_runs
    calls = list(model_runs(root))
    assert len(calls) == report.usage.requests > 0
    for above, run in calls:
        assert (above[:2], run.name) == (("check", "critic"), "vote")
        assert run.metadata["chartproof_prompt_version"] == "1"
        assert OPEN in str(run.inputs) and "Verdict: supported" in str(run.outputs)
    assert sum(each["input_tokens"] for each in tokens.usage_metadata.values()) == report.usage.input_tokens


@pytest.mark.parametrize("as_node", [True, False])
def test_a_parents_callbacks_see_the_calls_beside_the_pipelines(pipeline, energy_rows, as_node):
    class Counter(BaseCallbackHandler):
        calls = 0

        def on_llm_end(self, response, **_):
            self.calls += 1

    parents, own, both = RunCollectorCallbackHandler(), Counter(), Counter()
    runner = pipeline(callbacks=[own, both])
    node = runner.graph("check") if as_node else lambda s: {"report": runner.check(s["source"], s["text"])}
    graph = StateGraph(State).add_node("audit", node).add_edge(START, "audit").compile()
    report = graph.invoke({"source": energy_rows, "text": OPEN}, {"callbacks": [parents, both]})["report"]
    [root] = parents.traced_runs
    assert len(list(model_runs(root))) == own.calls == both.calls == report.usage.requests
    assert not list(
        graph.stream({"source": energy_rows, "text": OPEN}, stream_mode="messages", subgraphs=True)
    )


def test_a_failure_is_seen_without_the_servers_words(server, connect, ask):
    runs = RunCollectorCallbackHandler()
    server.script(lambda request: request.error(500, "Your key is key-0123456789."))
    ask(connect(callbacks=[runs]))
    failed, answered = runs.traced_runs
    assert "the server failed" in failed.error and "0123456789" not in failed.error
    assert "Hello." in str(answered.outputs)


def test_callbacks_must_be_handlers():
    with pytest.raises(InputError, match="list of LangChain callback handlers"):
        Pipeline(callbacks=print)


@pytest.mark.parametrize("route", ["litellm-anthropic"])
def test_anthropic_is_told_what_to_cache_and_answers_one_request_first(server, connect):
    second = threading.Event()
    overlapped = []

    def answer(request):
        if request is server.requests[0]:
            overlapped.append(second.wait(0.5))
        second.set()
        request.chat()

    def marked(request):
        return [
            i for i, message in enumerate(request.body["messages"][::-1]) if "cache_control" in str(message)
        ]

    server.answer = answer
    client, prompt = connect(), render("write", table=["[]"], facts=[], length="short")
    loop.run(client.sample(prompt, 4, temperature=0.7))
    assert overlapped == [False]
    assert [marked(request) for request in server.requests] == [[0, 1]] * 4
    loop.run(client.sample(prompt, 1, temperature=0.7))
    assert marked(server.requests[-1]) == [1]  # what is sent once is not worth the extra


@pytest.mark.parametrize("route", ["openai", "litellm"])
def test_other_providers_get_no_marks(server, connect):
    prompt = render("write", table=["[]"], facts=[], length="short")
    loop.run(connect().sample(prompt, 4, temperature=0.7))
    assert server.requests[0].body["messages"] == prompt.messages
