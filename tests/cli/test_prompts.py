import json

import pytest
from PIL import Image

from chartproof import Pipeline
from chartproof.results import Estimate
from chartproof.testing import FakeModel, vote

TEXT = "Solar was 26% in 2019. It was helped by subsidies."


@pytest.fixture(autouse=True)
def own(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("CHARTPROOF_PROMPT_FOLDER", str(tmp_path / "own"))
    (tmp_path / "own").mkdir()
    return tmp_path / "own"


def edit(path):
    path.write_text(path.read_text().replace("=== system ===\n", "=== system ===\nBe brief.\n"))


def test_new_diff_and_list(cli, own):
    own.rmdir()
    assert cli("prompts", "new", "vote").out == f"{own / 'vote.v2.jinja'}\n"
    edit(own / "vote.v2.jinja")
    assert "\n+Be brief.\n" in cli("prompts", "diff", "vote").out
    assert "\n-Be brief.\n" in cli("prompts", "diff", "vote", "--prompt-folder", own, 2, 1).out
    cli("prompts", "new", "vote=2")
    assert cli("prompts", "show", "vote=3").out == (own / "vote.v2.jinja").read_text()
    assert "are the same" in cli("prompts", "diff", "vote", 2, 3).err
    rows = json.loads(cli("prompts", "list", "--prompt", "vote=2", "--json").out)
    votes = [(row["version"], row["in_use"], row["own"]) for row in rows if row["name"] == "vote"]
    assert votes == [("1", False, False), ("2", True, True), ("3", False, True)]


def test_list_names_a_broken_draft(cli, own):
    (own / "write.v2.jinja").write_text("=== user ===\n{{ tabel }}")
    run = cli("prompts", "list")
    assert run.status == 2 and "* write       1" in run.out
    assert "write.v2.jinja, line 2: there is no variable 'tabel'" in run.err


@pytest.mark.parametrize("preset", ["default", "paper"])
def test_show_prints_what_a_run_sends(cli, own, energy, preset):
    names = ["write", "vote", "rewrite"] if preset == "default" else ["write", "vote"]
    for name in names:
        cli("prompts", "new", name)
        edit(own / f"{name}.v2.jinja")
    model = FakeModel(lambda call: TEXT if call.task == "write" else vote("refuted", "No."))
    settings = {"preset": preset, "prompts": dict.fromkeys(names, 2), "rewrite": "rewrite" in names}
    Pipeline(model, candidates=1, **settings).summarize(energy)
    for name in names:
        run = cli("prompts", "show", f"{name}=2", "--preset", preset, energy, "--text", TEXT, "--json")
        shown = [message["content"] for message in json.loads(run.out)["messages"]]
        sent = [[message.text for message in call.messages] for call in model.calls if call.task == name]
        assert shown[0].startswith("Be brief.")
        if name == "rewrite":  # in a run, its problem is the votes' reason
            assert shown[-1].partition("<problem>")[0] == sent[0][-1].partition("<problem>")[0]
        else:
            assert shown in sent


@pytest.mark.parametrize(
    ("name", "inputs", "holds"),
    [
        ("read", ["chart.png"], "[image]"),
        ("translate", ["--text", "Sales rose 5%.", "--lang", "ja"], '"Sales rose {A}."'),
        ("translate", ["table.csv", "--text", "Solar rose.", "--lang", "fr"], '"english": "Solar"'),
        ("nmt", ["--text", "Hi there.", "--lang", "fr"], '"Hi there."'),
        ("d2t", ["--acts", "INFORM(city)", "--set", "city=Le Havre", "--lang", "fr"], '"city", "Le Havre"'),
        ("grammar", ["--acts", "INFORM(city)", "--set", "city=Le Havre", "--lang", "fr"], "à Le Havre"),
    ],
)
def test_every_other_prompt_can_be_replaced_and_shown(cli, own, energy, name, inputs, holds):
    Image.new("RGB", (20, 20)).save("chart.png")
    cli("prompts", "new", name)
    edit(own / f"{name}.v2.jinja")
    run = cli("prompts", "show", name, *inputs, "--prompt", f"{name}=2")
    assert run.out.startswith("=== system ===\nBe brief.\n")
    assert holds in run.out.rpartition("=== user ===")[2]


@pytest.mark.parametrize(
    ("arguments", "says"),
    [
        (["show", "vot"], "Did you mean vote"),
        (["show", "vote=two"], "as in vote=2"),
        (["show", "vote", "table.csv"], "give --text too"),
        (["diff", "vote", 1, 5], "no version 5"),
        (["diff", "vote", 1, 1, 1], "at most two"),
        (["new", "vote"], "Name a folder"),
    ],
)
def test_mistakes(cli, monkeypatch, arguments, says):
    monkeypatch.delenv("CHARTPROOF_PROMPT_FOLDER")
    run = cli("prompts", *arguments)
    assert run.status == 2 and says in run.err


def test_a_dry_run_needs_no_key(cli, energy, monkeypatch):
    for name in ("OPENAI_API_KEY", "OPENAI_BASE_URL"):
        monkeypatch.delenv(name, raising=False)
    options = ["--model", "openai/gpt-4.1", "--dry-run", "--max-requests", 0]
    run = cli("check", energy, TEXT, *options, "--json")
    estimate = Estimate.model_validate_json(run.out)
    assert (run.status, estimate.least.requests, estimate.most.requests) == (0, 1, 8)
    assert cli("summarize", energy, *options).out.splitlines()[1].split() == ["requests", "1", "330"]
