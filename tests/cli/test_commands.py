import csv
import io
import json
import re
import sys

import pytest

import chartproof
from chartproof import Chart, Report, Summary
from chartproof.cli import parser
from chartproof.cli.verdicts import print_sentences
from chartproof.results import Cell, Sentence

TRUE = "Solar was 26% in 2019."
FALSE = "Solar was 40% in 2019."
OPEN = "Solar rose thanks to subsidies."


def test_summarize_prints_the_summary_then_its_verdicts(cli, energy):
    run = cli("summarize", energy, "--title", "Electricity share", "--length", "alt")
    summary = chartproof.summarize(energy, title="Electricity share", length="alt")
    assert (run.status, run.err) == (0, "")
    assert run.out.startswith(f"{summary.text}\n\n✓ supported")
    assert "Evidence: " in run.out


def test_json_is_exactly_the_model(cli, energy):
    assert Summary.model_validate_json(cli("summarize", energy, "--json").out) == chartproof.summarize(energy)
    checked = cli("check", energy, FALSE, "--fix", "--json").out
    assert Report.model_validate_json(checked) == chartproof.check(energy, FALSE, fix=True)
    read = cli("read", energy, "--json", "--estimated").out
    assert Chart.model_validate_json(read) == chartproof.read(energy, estimated=True)


@pytest.mark.parametrize(
    ("text", "status", "says"),
    [
        (TRUE, 0, "1 of 1 sentence supported."),
        (f"Hello! {TRUE}", 0, "- no claim"),
        (f"{TRUE} {FALSE}", 1, f"Correction: {TRUE}"),
        (f"{TRUE} {OPEN}", 1, "1 of 2 sentences supported, 1 unverified."),
        ("Hello!", 1, "no claim to check"),
    ],
)
def test_check_exits_0_only_when_every_claim_is_supported(cli, energy, text, status, says):
    run = cli("check", energy, text)
    assert run.status == status
    assert says in run.out


def test_fix_prints_only_the_text_and_keeps_its_bytes(cli, energy, monkeypatch):
    monkeypatch.setattr(sys, "stdin", io.StringIO(f"# Energy\r\n\r\n- {FALSE}  \r\n"))
    run = cli("check", energy, "-", "--fix")
    assert (run.status, run.out) == (1, f"# Energy\r\n\r\n- {TRUE}  \r\n")
    assert "✗ refuted" in run.err


def test_read_prints_a_table_or_csv(cli, energy, energy_rows):
    assert cli("read", energy, "--title", "Share").out.splitlines()[:5] == [
        "Share",
        "",
        "Year  Solar  Coal",
        "----  -----  ----",
        "2016    18%   24%",
    ]
    assert list(csv.reader(io.StringIO(cli("read", energy, "--csv").out))) == energy_rows


def test_csv_never_turns_a_label_into_a_formula(cli, table):
    path = table([["Name", "@Change"], ["=1+1", "-4.5%"], ["-2+3", "+2%"], ["Plain", "1%"]])
    assert cli("read", path, "--csv").out == "Name,'@Change\n'=1+1,-4.5%\n'-2+3,+2%\nPlain,1%\n"


@pytest.mark.parametrize(
    "command",
    [
        ["read"],
        ["read", "--csv"],
        ["read", "--json"],
        ["summarize"],
        ["summarize", "--json"],
        ["check", "Pears are the largest."],
        ["check", "Pears are the largest.", "--fix"],
    ],
)
def test_control_characters_do_not_reach_the_terminal(cli, table, command):
    path = table([["Fruit", "Sales"], ["Ap\x1b[2J\x9b\x07\u202eples", "9"], ["Pears", "2"], ["Plums", "3"]])
    run = cli(command[0], path, *command[1:], "--title", "Sa\x1b]0;les")
    assert run.status < 2
    assert not re.search("[\x1b\x9b\x07\u202e]", run.out + run.err)


def test_many_cells_are_elided_and_a_terminal_gets_colour_with_words(monkeypatch):
    class Terminal(io.StringIO):
        def isatty(self):
            return True

    monkeypatch.setenv("TERM", "xterm")
    monkeypatch.delenv("NO_COLOR", raising=False)
    cells = [Cell(row=str(i), column="A", value=i * 1000) for i in range(50)]
    sentences = [Sentence(text="A rose.", start=0, end=7, verdict="supported", score=1, cells=cells)]
    plain, terminal = io.StringIO(), Terminal()
    print_sentences(sentences, plain)
    print_sentences(sentences, terminal)
    assert "A, 0 = 0; A, 1 = 1,000; … 46 more …; A, 48 = 48,000; A, 49 = 49,000" in plain.getvalue()
    assert "\x1b" not in plain.getvalue()
    assert "\x1b[32m✓ supported" in terminal.getvalue()


def test_eval_critic_prints_its_metrics(cli, tmp_path, energy_rows):
    items = [
        {"sentence": TRUE, "label": True, "table": energy_rows},
        {"sentence": FALSE, "label": False, "table": energy_rows, "error_types": ["value_error"]},
        {"sentence": TRUE, "label": True, "table": None},
    ]
    (tmp_path / "data.jsonl").write_text("\n".join(map(json.dumps, items)))
    metrics = json.loads(cli("eval", "critic", tmp_path, "--json").out)
    assert (metrics["items"], metrics["skipped"], metrics["balanced_accuracy"]) == (2, 1, 1)
    readable = cli("eval", "critic", tmp_path / "data.jsonl", "--critic", "code").out
    assert re.search(r"Balanced accuracy +100.0%", readable)
    assert re.search(r"value_error +1 +0\n", readable)


@pytest.mark.parametrize(
    ("arguments", "says"),
    [
        ([], "required"),
        (["draw"], "invalid choice"),
        (["summarize", "missing.csv"], "missing.csv"),
        (["read", "missing.png"], "missing.png"),
        (["summarize", "CHART", "--votes", "0"], "votes should be"),
        (["summarize", "CHART", "--votes", "many"], "--votes"),
        (["summarize", "CHART", "--lang", "ja"], "'ja'"),
        (["summarize", "CHART", "--preset", "paper"], "needs a model"),
        (["check", "CHART", ""], "empty"),
        (["check", "CHART", "CHART"], "not a file"),
        (["read", "CHART", "--csv", "--json"], "not allowed"),
        (["eval", "critic", "missing.jsonl"], "missing.jsonl"),
    ],
)
def test_bad_input_gets_one_line_and_status_2(cli, energy, arguments, says):
    run = cli(*(energy if argument == "CHART" else argument for argument in arguments))
    assert (run.status, run.out) == (2, "")
    assert re.fullmatch(f"chartproof: error: .*{re.escape(says)}.*\n", run.err)


def flags(command):
    for action in command._actions:
        yield from (flag for flag in action.option_strings if flag.startswith("--"))
        if isinstance(action.choices, dict):
            for subcommand in action.choices.values():
                yield from flags(subcommand)


def test_every_flag_is_in_the_manual(pytestconfig):
    manual = "".join(page.read_text("utf-8") for page in pytestconfig.rootpath.glob("docs/*.md"))
    assert set(flags(parser())) <= set(re.findall(r"--[a-z\d-]+", manual))
