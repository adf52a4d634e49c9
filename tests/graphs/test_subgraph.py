import asyncio
import io
import itertools
import json
import random
from importlib import import_module
from pathlib import Path
from typing import TypedDict

import pytest
from langgraph.checkpoint.memory import InMemorySaver
from langgraph.checkpoint.serde.jsonplus import JsonPlusSerializer
from langgraph.graph import START, StateGraph
from PIL import Image

from chartproof import Chart, InputError, Judgement, ModelError, Pipeline, Report, Summary
from chartproof.graphs import CHECKPOINT_TYPES
from chartproof.testing import FakeModel, vote

TRUE = "Solar was 26% in 2019."
OPEN = "Solar rose thanks to subsidies."
THREAD = {"configurable": {"thread_id": "1"}}


class Parent(TypedDict, total=False):
    source: object
    text: str
    summary: Summary
    report: Report


@pytest.fixture
def saver():
    return InMemorySaver(serde=JsonPlusSerializer(allowed_msgpack_modules=CHECKPOINT_TYPES))


def parent_of(child, saver=None):
    return StateGraph(Parent).add_node("child", child).add_edge(START, "child").compile(saver)


def stored_bytes(saver):
    return len(repr((saver.storage, saver.writes, saver.blobs)))


def test_the_stages_run_in_the_papers_order():
    path = ["__start__", "derender", "generate", "critic", "repair", "rank", "localize", "__end__"]
    edges = {(edge.source, edge.target) for edge in Pipeline().graph().get_graph().edges}
    assert edges == set(itertools.pairwise(path))


def test_an_unknown_graph_is_refused():
    with pytest.raises(InputError, match="no graph 'summarise'"):
        Pipeline().graph("summarise")


@pytest.mark.parametrize("is_async", [False, True])
@pytest.mark.parametrize(("name", "key"), [("summarize", "summary"), ("check", "report")])
def test_as_a_subgraph_the_result_is_restored_from_the_checkpoint(chart, saver, caplog, name, key, is_async):
    model = FakeModel(lambda call: OPEN if call.task == "write" else vote("supported"))
    graph = parent_of(Pipeline(model).graph(name), saver)
    inputs = {"source": chart, "text": OPEN}
    state = asyncio.run(graph.ainvoke(inputs, THREAD)) if is_async else graph.invoke(inputs, THREAD)
    assert (state[key].text, state[key].faithfulness) == (OPEN, 1)
    assert graph.get_state(THREAD).values[key] == state[key]
    assert list(saver.list(None))  # every checkpoint, the subgraph's too, is read back
    assert not caplog.records


def test_a_reused_thread_keeps_nothing_of_the_run_before(chart, energy_rows, saver):
    pipeline = Pipeline(FakeModel(lambda call: TRUE if call.task == "write" else "Bananas."))
    graph = pipeline.graph(checkpointer=saver)
    first = graph.invoke({"source": energy_rows, "drafts": [OPEN], "title": "Old", "estimated": True}, THREAD)
    assert first["summary"].warnings
    assert graph.invoke({"source": chart}, THREAD)["summary"] == pipeline.summarize(chart)
    with pytest.raises(InputError, match="no chart"):
        graph.invoke({"title": "New"}, THREAD)


def test_a_reused_thread_does_not_fix_unasked(chart, saver):
    graph = Pipeline().graph("check", checkpointer=saver)
    assert graph.invoke({"source": chart, "text": TRUE, "fix": True}, THREAD)["report"].fixed == TRUE
    assert graph.invoke({"source": chart, "text": TRUE}, THREAD)["report"].fixed is None


@pytest.mark.parametrize("stage", ["derender", "generate", "critic", "repair", "rank", "localize"])
def test_a_run_resumes_before_any_stage(chart, saver, stage):
    graph = Pipeline().graph(checkpointer=saver)
    assert not graph.invoke({"source": chart, "drafts": [TRUE]}, THREAD, interrupt_before=[stage])
    assert graph.invoke(None, THREAD)["summary"] == Pipeline().summarize(chart, drafts=[TRUE])


def test_a_failed_run_resumes_without_writing_again(chart, saver):
    answers = [Judgement(verdict="supported", score=1)]
    model = FakeModel(OPEN)

    class Critic:
        down = True

        def judge(self, chart, sentence, context):
            if self.down:
                raise ModelError("down")
            return answers[0]

    critic = Critic()
    graph = parent_of(Pipeline(model, critic=critic, candidates=2).graph(), saver)
    with pytest.raises(ModelError):
        graph.invoke({"source": chart}, THREAD)
    critic.down = False
    summary = graph.invoke(None, THREAD)["summary"]
    assert (summary.text, summary.usage.requests, model.samples) == (OPEN, 2, 2)


@pytest.mark.parametrize("by_path", [False, True])
def test_an_image_stays_out_of_the_checkpoints(chart, saver, tmp_path, by_path):
    class Derenderer:
        def read(self, image, title):
            return chart

    png = io.BytesIO()
    Image.frombytes("RGB", (500, 500), random.Random(0).randbytes(750_000)).save(png, "PNG")
    (tmp_path / "chart.png").write_bytes(png.getvalue())
    pipeline = Pipeline(derenderer=Derenderer(), candidates=1)
    child = pipeline.graph() if by_path else lambda state: {"summary": pipeline.summarize(png.getvalue())}
    assert parent_of(child, saver).invoke({"source": str(tmp_path / "chart.png")}, THREAD)["summary"].text
    assert stored_bytes(saver) < 200_000


def test_checkpoints_do_not_hold_the_chart_once_for_each_question(agreeable):
    chart = Chart.from_rows([["Item", "Value"], *([f"Item {i}", i] for i in range(200))])

    def size(questions):
        saver = InMemorySaver()
        text = " ".join(f"Remark {i} is here." for i in range(questions))
        graph = Pipeline(critic=agreeable, preset="paper").graph("check", checkpointer=saver)
        graph.invoke({"source": chart, "text": text}, THREAD)
        return stored_bytes(saver)

    assert size(30) < 1.5 * size(1)


def test_unchecked_drafts_do_not_reach_a_parents_stream_of_messages(chart):
    graph = parent_of(Pipeline(FakeModel(TRUE), candidates=1).graph())
    assert list(graph.stream({"source": chart}, stream_mode="messages", subgraphs=True)) == []


def test_langgraph_json_names_graphs_that_run(energy_rows):
    config = json.loads((Path(__file__).parents[2] / "langgraph.json").read_text())
    assert config["graphs"].keys() == {"summarize", "check", "localize"}
    graphs = {
        name: getattr(import_module(target.split(":")[0]), target.split(":")[1])
        for name, target in config["graphs"].items()
    }
    assert all("source" in graph.get_input_jsonschema()["properties"] for graph in graphs.values())
    for name in ("summarize", "check"):
        [result] = graphs[name].invoke({"source": energy_rows, "text": TRUE}).values()
        assert result.faithfulness == 1
    assert (
        graphs["localize"].invoke({"source": "{{ 1.5 | number }}", "language": "de"})["localized"].text
        == "1,5"
    )
