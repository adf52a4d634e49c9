"""Real processes: doing the work, dying, and being killed."""

import json
import os
import pty
import resource
import signal
import termios
from contextlib import suppress
from functools import partial
from pathlib import Path

import pytest

import chartproof


def test_each_line_is_what_the_single_command_gives(desk):
    Path("a.csv").write_text("\n".join(map(",".join, desk.rows)))
    Path("broken.png").write_text("no picture")
    false = "Coal rose from 2016 to 2019."
    lines = [
        {"id": 1, "title": "real share", "path": "a.csv", "language": "fr"},
        {"id": 2, "title": "real share", "table": desk.rows, "text": false},
        {"id": 3, "title": "real share", "image": "broken.png"},
    ]
    Path("in.jsonl").write_text("\n".join(map(json.dumps, lines[:2])))
    assert desk.run("--fix", "--jobs", 1).status == 1
    expected = {
        1: chartproof.summarize("a.csv", title="real share", language="fr"),
        2: chartproof.check(desk.rows, false, title="real share", fix=True),
    }
    for key, line in desk.lines().items():
        assert (line.pop("format"), line.pop("id")) == ("chartproof-batch-1", key)
        assert line.pop("batch")["settings"] == {"fix": True}
        assert line == expected.pop(key).model_dump(mode="json")
    assert not expected

    Path("in.jsonl").write_text("\n".join(map(json.dumps, lines)))
    run = desk.run("--fix")
    assert (run.status, run.out) == (2, "")
    assert "broken.png is damaged" in desk.lines()[3]["error"]
    assert "inputs: 3; done earlier: 2; with a sentence that is not supported: 1; failed: 1" in run.err


@pytest.mark.parametrize("how", [signal.SIGKILL, signal.SIGINT])
def test_a_killed_run_leaves_no_process_and_is_taken_up_again(desk, how):
    desk.give("a", "b", "gate-1", "gate-2", "c")
    first = desk.start("--jobs", 2)
    desk.until(lambda: len(desk.begun("gate")) == 2 and desk.written() == 2)
    children = {note.pid for note in desk.begun()}
    assert len(children) == 2
    assert "Another batch is writing to out.jsonl" in desk.run().err

    os.killpg(first.pid, how)
    assert first.wait() == (130 if how == signal.SIGINT else -how)
    desk.until(lambda: not any(map(desk.alive, children)))
    assert "Traceback" not in first.log()
    desk.open_gates()
    assert desk.run("--jobs", 1).status == 0
    assert len(desk.lines()) == 5
    assert [note.title for note in desk.begun()][4:] == ["gate-1", "gate-2", "c"]


def test_a_full_disk_stops_the_run_at_a_whole_line(desk):
    desk.give(*"abcdefghijkl")
    limit = partial(resource.setrlimit, resource.RLIMIT_FSIZE, (4000, 4000))
    environment = os.environ | {"PYTHONDONTWRITEBYTECODE": "1"}
    first = desk.start("--jobs", 1, preexec_fn=limit, env=environment)
    assert first.wait() == 2
    assert "out.jsonl cannot be written" in first.log()
    assert 0 < len(desk.lines()) < 12
    assert (desk.run("--jobs", 1).status, len(desk.lines()), len(desk.begun())) == (0, 12, 13)


def test_a_crash_or_a_bug_costs_only_its_own_input_even_in_a_shared_process(desk, model):
    desk.give("slow-1", "crash", "slow-2", "bug", "a")
    assert desk.run(*model.flags).status == 2
    errors = {key: line["error"] for key, line in desk.lines().items() if line.get("error_kind") == "crash"}
    assert (len(desk.lines()), errors.keys()) == (5, {"crash", "bug"})
    assert "died (Killed" in errors["crash"]
    assert "KeyError('oops')" in errors["bug"]


def test_an_input_that_hangs_is_stopped_at_the_time_limit(desk):
    desk.give("gate")
    assert desk.run("--time-limit", 0.1).status == 2
    assert "took over 0.1 s" in desk.lines()["gate"]["error"]


def test_a_process_that_cannot_start_blames_no_input(desk, monkeypatch):
    monkeypatch.setenv("FAULTS_NO_START", "1")
    desk.give(*"abcd")
    run = desk.run()
    assert (run.status, desk.lines()) == (2, {})
    assert "could not start" in run.err


def test_images_share_one_process_and_a_bad_reading_is_no_outage(desk):
    Path("a.png").write_text("x")
    desk.give(*(f"nonsense-{n}" for n in range(6)), "unloadable", "a", table=None, image="a.png")
    assert desk.run("--jobs", 4).status == 3
    kinds = [line.get("error_kind") for _, line in sorted(desk.lines().items())]
    assert kinds == [None, *["input"] * 6, "model"]
    assert len({note.pid for note in desk.begun()}) == 1


def test_a_terminal_gets_a_progress_bar_and_a_pipe_gives_the_inputs(desk):
    desk.give("slow-1", "slow-2")
    screen, terminal = pty.openpty()
    termios.tcsetwinsize(terminal, (24, 80))
    with Path("in.jsonl").open() as lines:
        command = ["batch", "-", "--out", "out.jsonl", "--jobs", "1"]
        process = desk.start(
            command=command, stdin=lines, stderr=terminal, env=os.environ | {"TERM": "xterm"}
        )
    os.close(terminal)
    shown = b""
    with suppress(OSError):  # how Linux tells that the other end has closed
        while part := os.read(screen, 1000):
            shown += part
    os.close(screen)
    assert (process.wait(), process.log(), len(desk.lines())) == (0, "", 2)
    assert b"1/2" in shown


def test_a_bad_key_stops_the_run_early_and_the_next_goes_on_within_the_limits(desk, model):
    desk.give(*(f"real {n}" for n in range(20)))
    flags = [*model.flags, "--concurrency", 3, "--jobs", 4]
    model.status = 401
    run = desk.run(*flags)
    assert (run.status, {line["error_kind"] for line in desk.lines().values()}) == (3, {"model"})
    assert len(desk.lines()) <= 7
    assert "API key" in run.err

    model.status = 200
    model.keys.clear()
    run = desk.run(*flags, "--max-requests", 8)
    assert "over --max-requests 8" in run.err
    assert (run.status, len(model.keys)) == (3, 8)
    assert [line.get("error") for line in desk.lines().values()] == [None] * 8

    assert desk.run(*flags, "--max-requests", 20).status == 0
    assert (len(desk.lines()), len(model.keys)) == (20, 20)
    assert model.most <= 3
