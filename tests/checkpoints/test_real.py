"""Published checkpoints, by their names on the hub. These show that the parts fit, not that they are good."""

import json
import runpy
import sys

import pytest

from chartproof import Chart, check, summarize

pytestmark = pytest.mark.slow

WRITER, CRITIC = "google/flan-t5-small", "facebook/bart-large-mnli"
ROWS = [["Country", "Medals"], ["Norway", "37"], ["Canada", "26"]]


def test_bart_tells_a_true_value_from_a_false_one():
    text = "Norway won 37 medals. Canada won no medals."
    report = check(ROWS, text, title="Olympic medals", critic_checkpoint=CRITIC, critic="model")
    assert [sentence.verdict for sentence in report.sentences] == ["supported", "refuted"]
    assert {sentence.critic for sentence in report.sentences} == {f"checkpoint:{CRITIC}"}


def test_flan_t5_writes_about_the_table():
    summary = summarize(ROWS, title="Olympic medals", writer_checkpoint=WRITER, candidates=4, max_tokens=32)
    assert any("medal" in draft.text.lower() for draft in summary.candidates[:-1])
    assert summary.text


def test_flan_t5_is_d2t(cli, sgd):
    flags = "--lang", "fr", "--system", "d2t", "--d2t-checkpoint", WRITER, "--limit", 1, "--json"
    scores = json.loads(cli("eval", "dialog", sgd, *flags).out)["scores"]
    assert sum(one["answered"] for one in scores) > 0


def test_the_example_trains_a_writer(pytestconfig, tmp_path, monkeypatch):
    learned = "Norway has the most medals."
    (data := tmp_path / "data.jsonl").write_text(json.dumps({"table": ROWS, "summary": learned}))
    monkeypatch.setattr(sys, "argv", ["finetune.py", str(data), str(tmp_path / "own"), "--epochs", "6"])
    runpy.run_path(str(pytestconfig.rootpath / "examples/finetune.py"), run_name="__main__")
    summary = summarize(Chart.from_rows(ROWS), writer_checkpoint=tmp_path / "own", writer_temperature=0)
    assert [draft.text for draft in summary.candidates] == [summary.text] == [learned]
