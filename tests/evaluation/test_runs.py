import json
import re
import shlex

import pytest
from filelock import FileLock

from chartproof import InputError, ModelError, Pipeline, loop
from chartproof.cli import main
from chartproof.errors import BudgetError
from chartproof.evaluation import prepare, run
from chartproof.evaluation.running import estimate
from chartproof.testing import FakeModel, vote


def wise():
    return FakeModel(lambda call: vote("supported" if "subsidies" in call.sentence else "refuted"))


@pytest.fixture
def data(jsonl, claims):
    return jsonl(claims)


@pytest.fixture
def out(tmp_path):
    return tmp_path / "run"


def test_a_run_records_what_shaped_it_but_no_key(data, out):
    settings = {"votes": 2, "api_key": "sk-secret", "base_url": "http://me:hunter2@127.0.0.1:1/v1?key=sesame"}
    result = run("critic", data, Pipeline("tiny", critic="code", **settings), out=out)
    manifest = json.loads((out / "run.json").read_text())
    assert (manifest["version"], manifest["items"], manifest["settings"]["votes"]) == (1, 6, 2)
    assert manifest["data_hash"] and "Verdict" in manifest["prompts"]["vote"]["text"]
    assert json.loads((out / "result.json").read_text()) == result.model_dump(mode="json")
    assert not re.search("sk-secret|hunter2|sesame", "".join(path.read_text() for path in out.iterdir()))


@pytest.mark.parametrize(("share", "asked"), [(0, 6), (0.4, 4), (0.999, 1), (1, 0)])
def test_a_run_that_was_killed_at_any_byte_goes_on(data, out, share, asked):
    whole = run("critic", data, Pipeline(wise(), votes=1), out=out)
    (out / "result.json").unlink()
    (out / ".draft").write_text("{")
    steps = (out / "steps.jsonl").read_bytes()
    (out / "steps.jsonl").write_bytes(steps[: int(len(steps) * share)])
    again = run("critic", data, Pipeline(model := wise(), votes=1, concurrency=1), out=out)
    assert model.samples == asked
    assert again.model_dump(exclude={"usage"}) == whole.model_dump(exclude={"usage"})
    assert all(map(json.loads, (out / "steps.jsonl").read_text().splitlines()))


def test_a_budget_stops_a_run_and_the_estimate_is_of_what_is_left(data, out):
    def left():
        return loop.run(estimate(prepare("critic", data, Pipeline(model, votes=2)), out))

    model = wise()
    assert (left().least.requests, left().most.requests, model.samples, out.exists()) == (12, 12, 0, False)
    with pytest.raises(BudgetError, match="2 of 6 items are done and saved"):
        run("critic", data, Pipeline(model, votes=2, max_requests=5), out=out)
    assert left().most.requests == 8
    result = run("critic", data, Pipeline(model, votes=2), out=out)
    assert (result.items, result.accuracy, result.usage.requests, model.samples) == (6, 1, 13, 13)


def test_steps_in_which_the_model_failed_are_done_again(data, out):
    with pytest.raises(BudgetError):
        run("critic", data, Pipeline(FakeModel("No verdict."), votes=1, max_requests=2), out=out)
    with pytest.raises(ModelError, match="down"):
        run("critic", data, Pipeline(FakeModel(RuntimeError("down")), votes=1), out=out)
    result = run("critic", data, Pipeline(wise(), votes=1), out=out)
    assert (result.accuracy, result.warnings) == (1, [])


def test_another_run_is_refused_by_name(data, out, jsonl, claims, tmp_path):
    def refusal(data=data, options=None, **settings):
        with pytest.raises(InputError) as raised:
            run("critic", data, Pipeline(wise(), **{"votes": 1} | settings), out=out, **options or {})
        return str(raised.value)

    run("critic", data, Pipeline(wise(), votes=1), out=out)
    assert "votes was 1, and is 3" in refusal(votes=3)
    assert "estimated was False" in refusal(options={"estimated": True})
    assert "data was" in refusal(jsonl([claims[0] | {"label": False}, *claims[1:]], "edited.jsonl"))
    (tmp_path / "vote.v2.jinja").write_text(Pipeline().stages.prompts.get("vote").source + " ")
    assert "prompt vote was" in refusal(prompt_folder=tmp_path, prompts={"vote": 2})
    with FileLock(out / ".lock"):
        assert "Another run is writing" in refusal()
    (out / "steps.jsonl").write_text("{}x\n")
    assert "Line 1" in refusal()
    (out / "run.json").write_text('{"version": 2}')
    assert "newer format" in refusal()
    with pytest.raises(InputError, match="something other than a run"):
        run("critic", data, out=tmp_path)


@pytest.mark.parametrize(
    ("gate", "status", "says"),
    [
        ("0.5", 0, ""),
        ("51%", 1, "balanced_accuracy is 0.5000, which is under 0.51"),
        ("by_language.en.recall=0.1", 1, "by_language.en.recall is 0.0000"),
        ("pearson=0", 1, "could not be measured"),
        ("acuracy=0.5", 2, "Did you mean accuracy?"),
        ("usage=1", 2, "not a number"),
        ("nan", 2, "takes a number"),
    ],
)
def test_a_gate(evaluate, data, gate, status, says):
    done = evaluate("critic", data, "--fail-under", gate)
    assert done.status == status and says in done.err


def test_dialog_runs_are_saved_gated_estimated_and_compared(evaluate, sgd, tmp_path):
    for system in ("tmpl", "inflect"):
        flags = ["--lang", "fr", "--system", system, "--out", tmp_path / system]
        assert evaluate("dialog", sgd, *flags, "--fail-under", "1").status == 0
    compared = json.loads(evaluate("compare", tmp_path / "tmpl", tmp_path / "inflect", "--json").out)
    assert compared["differences"]["name_form_accuracy"]["difference"] > 0
    task = prepare("dialog", sgd, Pipeline(model := FakeModel("Oui.")), language="fr", system="nmt")
    assert (loop.run(estimate(task)).most.requests, model.samples) == (compared["items"], 0)


def test_a_wrong_stage_or_option_is_named(data):
    with pytest.raises(InputError, match="no stage 'critics'"):
        run("critics", data)
    with pytest.raises(InputError, match="no option 'votes'"):
        run("critic", data, votes=2)
    with pytest.raises(InputError, match="must be a Pipeline, not FakeModel"):
        run("critic", data, wise())


def test_the_manuals_example_runs(pytestconfig, monkeypatch, tmp_path):
    monkeypatch.setattr("tempfile.tempdir", str(tmp_path))
    page = (pytestconfig.rootpath / "docs" / "evaluation.md").read_text("utf-8")
    [example] = re.findall(r"```python\n(.*?)```", page, re.DOTALL)
    exec(example, {})


def test_the_manuals_prompt_loop_runs_as_written(pytestconfig, monkeypatch, tmp_path, claims, jsonl, capsys):
    page = (pytestconfig.rootpath / "docs" / "evaluation.md").read_text("utf-8")
    _, *commands = re.search(r"```sh\n(.*?)\n```", page, re.DOTALL)[1].splitlines()
    jsonl(claims, "claims.jsonl")
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("CHARTPROOF_PROMPT_FOLDER", "my-prompts")
    monkeypatch.setattr("chartproof.Pipeline", lambda **settings: Pipeline(**settings | {"model": wise()}))
    for command in commands:
        assert main(shlex.split(command, comments=True)[1:]) == 0, command
    assert "prompt vote" in capsys.readouterr().out and (tmp_path / "report.html").exists()


def test_a_full_disk_stops_a_run_at_a_whole_line(data, out):
    resource = pytest.importorskip("resource")
    whole = run("critic", data, out=out)
    (out / "result.json").unlink()
    first = (steps := out / "steps.jsonl").read_bytes().splitlines(keepends=True)[0]
    steps.write_bytes(first)
    limits = resource.getrlimit(resource.RLIMIT_FSIZE)
    resource.setrlimit(resource.RLIMIT_FSIZE, (len(first) + 10, limits[1]))
    try:
        with pytest.raises(InputError, match="run cannot be written: File too large"):
            run("critic", data, out=out)
    finally:
        resource.setrlimit(resource.RLIMIT_FSIZE, limits)
    assert steps.read_bytes() == first
    assert run("critic", data, out=out) == whole


def test_a_plot_that_cannot_be_written_leaves_the_figures(evaluate, data, tmp_path):
    (plot := tmp_path / "curve.png").mkdir()
    done = evaluate("critic", data, "--plot", plot)
    assert done.status == 2 and "curve.png cannot be written" in done.err and "Items: 6" in done.out
