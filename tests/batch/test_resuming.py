"""What a second run makes of the first one's output. The work itself is canned, and needs no process."""

import json
import os
from pathlib import Path

import pytest

from chartproof import Pipeline
from chartproof.batch.crew import Crew
from chartproof.batch.jobs import Outcome


@pytest.fixture(autouse=True)
def worked(monkeypatch):
    """The titles that were worked on. A title names its fault, if it has one."""
    titles = []

    def run(self, job):
        titles.append(title := job.task.title or job.task.file.name)
        if (fault := title.partition("-")[0]) in ("input", "crash", "model"):
            return Outcome(error="It failed.", fault=fault)
        cause = "critic_failed" if title == "shaky" else None
        return Outcome(result={"text": f"é\u2028{title}", "sentences": [{"cause": cause}]})

    monkeypatch.setattr(Crew, "run", run)
    return titles


def test_an_output_cut_at_any_byte_is_finished_with_nothing_redone(desk, worked):
    desk.give("a", "b")
    assert desk.run("--jobs", 1).status == 0
    whole = desk.out.read_bytes()
    end = whole.index(b"\n")
    for cut in {
        *range(0, len(whole), 11),
        1,
        end - 1,
        end,
        end + 1,
        whole.index("é".encode()) + 1,
        len(whole),
    }:
        desk.out.write_bytes(whole[:cut])
        worked.clear()
        assert desk.run("--jobs", 1).status == 0
        assert desk.out.read_bytes() == whole
        assert worked == ["a", "b"][(cut >= end) + (cut >= len(whole) - 1) :]


def test_zeros_left_by_a_power_cut_are_dropped(desk):
    desk.give("a")
    desk.run()
    desk.out.write_bytes(desk.out.read_bytes() + bytes(100))
    desk.give("a", "b")
    assert desk.run().status == 0
    assert desk.lines().keys() == {"a", "b"}


@pytest.mark.parametrize(
    ("content", "says"),
    [
        (b"notes", "not a batch's output"),
        (b"\x89PNG\r\n\x1a\n", "not a batch's output"),
        (b'{"id": "a", "text": "mine"}', "not a batch's output"),
        (b'{"format": "csv", "id": "a"}\n', "not a batch's output"),
        (b'{"format":"chartproof-batch-2","id":"a"}\n', "later chartproof"),
    ],
)
def test_another_file_is_never_touched(desk, content, says):
    desk.give("a")
    desk.out.write_bytes(content)
    run = desk.run()
    assert (run.status, desk.out.read_bytes()) == (2, content)
    assert says in run.err


@pytest.mark.parametrize(
    ("old", "new"),
    [
        (b'"error_kind":"input"', b'"error_kind":"unheard of"'),
        (b'"error_kind":"input"', b'"error_kind":[]'),
        (b'"batch":{"input":', b'"batch":{"input":[],"was":'),
        (b'"id":"', b'"id":"\\ud800'),
        (b"failed", bytes(6)),
    ],
)
def test_a_damaged_line_is_named_even_if_it_is_the_first(desk, old, new):
    desk.give("input-1", "a")
    desk.run("--jobs", 1)
    desk.out.write_bytes(content := desk.out.read_bytes().replace(old, new, 1))
    run = desk.run()
    assert (run.status, desk.out.read_bytes()) == (2, content)
    assert "Line 1 of out.jsonl is damaged" in run.err


@pytest.mark.parametrize(
    ("extra", "says"), [(b"stray\n", "Line 2 of"), (b"a note", "Line 2 of"), (None, "two lines for")]
)
def test_an_output_that_was_added_to_is_refused(desk, extra, says):
    desk.give("a")
    desk.run()
    desk.out.write_bytes(content := (line := desk.out.read_bytes()) + (extra or line))
    assert says in desk.run().err
    assert desk.out.read_bytes() == content


@pytest.mark.parametrize(
    ("flags", "says"),
    [(["--lang", "fr"], 'language is the default there and "fr" here'), (["--length", "alt"], "length is")],
)
def test_other_settings_are_refused_by_name(desk, worked, flags, says):
    desk.give("a")
    desk.run()
    desk.give("a", "b")
    run = desk.run(*flags)
    assert (run.status, worked) == (2, ["a"])
    assert says in run.err
    assert desk.run("--lang", "EN", "--length", "short", "--timeout", 5, "--no-cache").status == 0


def test_a_lexicon_counts_by_what_it_holds(tmp_path):
    from chartproof.batch.recipe import recipe_of
    from chartproof.settings import Settings

    for name, text in {"a": "one", "b": "one", "c": "two"}.items():
        (tmp_path / name).write_text(text)
    a, b, c = (recipe_of(Settings.load(lexicon=tmp_path / name)) for name in "abc")
    assert a == b != c


def test_errors_alone_do_not_bind_the_settings(desk, worked):
    desk.give("input-1")
    desk.run("--length", "alt")
    desk.run()
    assert desk.lines()["input-1"]["batch"]["settings"] == {}
    assert len(worked) == 2


def test_a_changed_input_gets_a_new_line_in_place_of_its_old(desk, worked):
    for name in "a.csv", "b.csv":
        Path(name).write_text(name)
    desk.run(inputs=["a.csv", "b.csv"])
    desk.out.chmod(0o600)
    Path("a.csv").write_text("new")
    Path("b.csv").touch()
    assert "have changed, and get a new line: 1" in desk.run(inputs=["a.csv", "b.csv"]).err
    assert (worked[2:], list(desk.lines())) == (["a.csv"], ["b.csv", "a.csv"])
    assert desk.out.stat().st_mode & 0o777 == 0o600


def test_a_mended_line_leaves_no_error_behind_and_other_results_stay(desk):
    desk.give("a")
    with Path("in.jsonl").open("a") as file:
        file.write('{"id": "b", \n')
    assert desk.run().status == 2
    assert desk.lines()["in.jsonl:2"]["error_kind"] == "input"
    desk.give("b")
    run = desk.run()
    assert (run.status, list(desk.lines())) == (0, ["a", "b"])
    assert "not given, which stay: 1" in run.err


def test_a_folder_named_in_another_way_is_not_done_twice(desk, worked):
    Path("charts").mkdir()
    Path("charts/a.csv").write_text("a")
    desk.run(inputs=["charts", "./charts/a.csv"])
    run = desk.run(inputs=[str(desk.folder / "charts")])
    assert (run.status, worked) == (2, ["a.csv"])
    assert "under the id 'charts/a.csv'" in run.err


def test_two_inputs_with_one_id_are_refused_before_any_work(desk, worked):
    desk.give("a", "b", id=7)
    run = desk.run()
    assert (run.status, worked, desk.out.exists()) == (2, [], False)
    assert "in.jsonl:1 and in.jsonl:2 both have the id 7" in run.err


def test_a_models_failures_are_always_tried_again_and_the_others_on_request(desk, worked):
    desk.give("model-1", "input-1", "crash-1", "shaky", "a")
    assert desk.run().status == 3
    worked.clear()
    assert (desk.run().status, worked) == (3, ["model-1"])
    worked.clear()
    desk.run("--retry")
    assert set(worked) == {"model-1", "input-1", "crash-1", "shaky"}
    assert len(desk.lines()) == 5


def test_hopeless_inputs_cannot_stop_every_run(desk):
    desk.give(*(f"model-{n}" for n in range(5)), "a")
    assert "left to do: 1" in desk.run("--jobs", 1).err
    desk.run("--jobs", 1)
    assert "text" in desk.lines()["a"]


@pytest.mark.parametrize(
    ("flags", "says"),
    [
        (["--lang", "zz"], "no language"),
        (["--lang", "ja"], "needs a model"),
        (["--encoding", "klingon"], "no encoding"),
        (["--lexicon", "none.toml"], "none.toml"),
        (["--jobs", "0"], "from 1 to 1,000"),
        (["--out", "."], "not a file"),
        (["--out", "no/out.jsonl"], "no folder"),
        (["--out", "in.jsonl"], "not a batch's output"),
    ],
)
def test_a_fault_that_every_input_would_share_is_one_error(desk, worked, flags, says):
    desk.give("a")
    run = desk.run(*flags)
    assert (run.status, worked, run.err.count("\n")) == (2, [], 1)
    assert says in run.err


def test_no_inputs_is_an_error(desk):
    desk.give()
    assert "no chart among the inputs" in desk.run().err


def test_an_output_that_jq_has_rewritten_is_still_known(desk, worked):
    desk.give("a", "b")
    desk.run()
    desk.out.write_text(json.dumps(desk.lines()["a"], sort_keys=True))
    assert (desk.run().status, worked[2:], list(desk.lines())) == (0, ["b"], ["a", "b"])


def test_a_dry_run_sums_the_estimates_of_what_is_left_and_touches_nothing(desk, worked, model):
    desk.give("a", "b", "c")
    run = desk.run("--dry-run", *model.flags, inputs=["in.jsonl", "missing.csv"])
    one = Pipeline("m", base_url=model.flags[-1]).estimate(desk.rows, title="a")
    assert run.out.startswith("Inputs to do: 4 of 4\n")
    assert run.out.splitlines()[2].split() == ["requests", "3", str(3 * one.most.requests)]
    assert "not in the estimate: 1" in run.err
    assert (run.status, worked, model.keys, os.listdir()) == (0, [], [], ["in.jsonl"])  # noqa: PTH208
