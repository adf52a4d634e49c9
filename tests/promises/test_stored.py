"""Each file in stored/ is as the first release of its format had it, and is never written again."""

import json
import shutil
from pathlib import Path

import pytest
from langchain_core.language_models import SimpleChatModel
from langgraph.checkpoint.memory import InMemorySaver
from langgraph.checkpoint.serde.jsonplus import JsonPlusSerializer

import chartproof
from chartproof import Chart, Pipeline, evaluation
from chartproof.batch.jobs import Job, Outcome
from chartproof.checkpoints.classifier import Chances
from chartproof.cli import main
from chartproof.derender.deplot import Output
from chartproof.graphs import CHECKPOINT_TYPES
from chartproof.store import Store
from chartproof.testing import FakeModel, vote

ROWS = [["Year", "Solar", "Coal"], ["2017", "20%", "23%"], ["2018", "21%", "19%"], ["2019", "26%", "17%"]]
OPEN_QUESTION = "Subsidies helped Solar."


class Silent(SimpleChatModel):
    """Has the name of the model whose replies are in the cache, and none of its own."""

    __module__ = "stored"
    model_name: str = "voter"
    _llm_type = property(lambda self: "stored")

    def _call(self, *_, **__):
        raise chartproof.ModelError("The cache was not used.")


@pytest.fixture(autouse=True)
def stored(tmp_path, monkeypatch):
    folder = shutil.copytree(Path(__file__).with_name("stored"), tmp_path / "stored")
    monkeypatch.chdir(folder)
    monkeypatch.setenv("CHARTPROOF_CACHE_DIR", str(folder))
    monkeypatch.setenv("CHARTPROOF_DATA_DIR", str(folder))
    return folder


def holds(whole, part):
    """Whether all of the stored JSON is there. A later release may add fields."""
    if isinstance(part, dict):
        return all(name in whole and holds(whole[name], value) for name, value in part.items())
    if isinstance(part, list):
        return len(whole) == len(part) and all(map(holds, whole, part))
    return whole == part


def saved(name):
    return json.loads(Path(name).read_bytes())


def test_a_chart():
    chart = chartproof.read("chart-v1.json")
    assert chart.to_rows() == ROWS
    assert holds(chart.model_dump(mode="json"), saved("chart-v1.json"))


@pytest.mark.parametrize("kind", ["Summary", "Report"])
def test_a_result(kind):
    stored = saved(f"{kind.lower()}.json")
    assert holds(getattr(chartproof, kind).model_validate(stored).model_dump(mode="json"), stored)


def test_a_prompt():
    model = FakeModel(vote("refuted"))
    chartproof.check(ROWS, OPEN_QUESTION, model=model, prompt_folder="prompts-v1", prompts={"vote": 90})
    assert model.calls[0].messages[0].text == "Check the sentence against the chart."
    assert OPEN_QUESTION in model.calls[0]


def test_a_lexicon():
    assert chartproof.inflect("Vorlane", "fr", relation="in", lexicon="lexicon-v1.toml") == "en Vorlane"


def test_an_imported_corpus():
    assert chartproof.inflect("Brumax", "fr", relation="in") == "aux Brumax"


def test_dialogue_templates(capsys):
    act = ["OFFER(destination)", "--set", "destination=Bonn", "--lang", "de", "--system", "inflect"]
    assert main(["localize", *act, "--templates", "templates-v1.toml"]) == 0
    assert capsys.readouterr().out == "Sie reisen nach Bonn.\n"


def test_a_dialogue_benchmark():
    scores = evaluation.run("dialog", "benchmark-v1.jsonl", system="inflect").scores
    lines = Path("benchmark-v1.jsonl").read_bytes().splitlines()
    assert sum(score.answered for score in scores) == sum(b'"train"' not in line for line in lines) > 0


def test_ratings():
    result = evaluation.run("critic", "ratings-v1.jsonl")
    assert (result.items, result.accuracy) == (2, 1)


def test_a_finished_run_is_read_and_an_unfinished_one_goes_on(stored):
    whole = evaluation.run("critic", "claims.jsonl", out="run-v1")
    assert holds(whole.model_dump(mode="json"), saved("run-v1/result.json"))

    cut = shutil.copytree(stored / "run-v1", stored / "cut")
    (cut / "result.json").unlink()
    first, *_ = (cut / "steps.jsonl").read_bytes().splitlines(keepends=True)
    (cut / "steps.jsonl").write_bytes(first)
    assert evaluation.run("critic", "claims.jsonl", out=cut).items == whole.items == 2
    assert (cut / "steps.jsonl").read_bytes().startswith(first)
    assert not any(evaluation.compare("run-v1", cut).changed.values())


def test_a_batch_goes_on():
    before = Path("batch-v1.jsonl").read_bytes()
    assert main(["batch", "claims.jsonl", "chart-v1.json", "--out", "batch-v1.jsonl", "--jobs", "1"]) == 1
    after = Path("batch-v1.jsonl").read_bytes()
    assert after.startswith(before)
    assert json.loads(after.removeprefix(before))["id"] == "chart-v1.json"


@pytest.mark.parametrize(("kind", "name"), [(Job, "job"), (Outcome, "outcome")])
def test_what_a_queue_holds(kind, name):
    path = Path(f"queue-v1-{name}.json")
    assert holds(kind.model_validate_json(path.read_bytes()).model_dump(mode="json"), saved(path))


def test_cached_replies_are_still_found():
    report = chartproof.check(ROWS, OPEN_QUESTION, model=Silent(), cache=True, prompts={"vote": 1})
    assert (report.sentences[0].cause, report.usage.requests, report.usage.cached) == ("not_in_chart", 0, 2)


def test_cached_readings_open():
    """Their real keys hold a hash of the code, so that a better reader is never kept from its work."""
    assert Store("readings", 1, Chart).get("image").to_rows() == ROWS
    tokens, finished = Store("deplot-outputs", 1, Output).get("image")
    assert (tokens[0].text, tokens[0].probability, finished) == ("Year", 0.5, True)


def test_a_critic_checkpoints_scores_open():
    assert Store("entailments", 1, Chances).get("sentence") == {"contradiction": 0.25, "entailment": 0.75}


def test_a_checkpointed_run_goes_on():
    serde = JsonPlusSerializer(allowed_msgpack_modules=CHECKPOINT_TYPES)
    checkpoint = serde.loads_typed(("msgpack", Path("checkpoint.msgpack").read_bytes()))
    saver, config = InMemorySaver(serde=serde), {"configurable": {"thread_id": "1", "checkpoint_ns": ""}}
    saver.put(
        config, checkpoint, {"source": "loop", "step": 4, "parents": {}}, checkpoint["channel_versions"]
    )
    summary = Pipeline().graph("summarize", checkpointer=saver).invoke(None, config)["summary"]
    assert (summary.text, summary.faithfulness) == ("Solar was 26% in 2019. Coal was 17% in 2019.", 0.5)
