"""Workers on a real PostgreSQL, which the tests start on loopback."""

import logging
import os
import shutil
import signal
import socket
import subprocess
import sys
import tempfile
from contextlib import contextmanager
from pathlib import Path
from types import SimpleNamespace

import psycopg
import pytest

from chartproof.batch.database import _Relay

PASSWORD = "s3cret@word"
IN_URL = "s3cret%40word"


@pytest.fixture(scope="module")
def postgres():
    programs = max(Path("/usr/lib/postgresql").glob("*/bin"), default=None)
    if programs is None:
        pytest.fail("These tests need Debian's postgresql: apt-get install postgresql")
    user = "postgres" if os.geteuid() == 0 else None  # it refuses to run as root
    with socket.create_server(("127.0.0.1", 0)) as free:
        port = free.getsockname()[1]
    with tempfile.TemporaryDirectory() as folder:  # that user may not enter pytest's own
        if user:
            shutil.chown(folder, user)
        Path(folder, "password").write_text(PASSWORD)
        Path(folder, "password").chmod(0o644)
        data = ["-D", f"{folder}/data"]
        options = f"-p {port} -c listen_addresses=127.0.0.1 -c unix_socket_directories= -c fsync=off"

        def run(program, *arguments):
            command = [programs / program, *data, *arguments]
            subprocess.run(command, check=True, user=user, cwd=folder, stdout=subprocess.DEVNULL)

        @contextmanager
        def down():
            run("pg_ctl", "stop", "-m", "fast")
            try:
                yield
            finally:
                run("pg_ctl", "start", "-o", options, "-l", "log")

        run(
            "initdb",
            "-U",
            "me",
            "--pwfile=password",
            "-A",
            "scram-sha-256",
            "-E",
            "UTF8",
            "--no-locale",
            "-N",
        )
        run("pg_ctl", "start", "-o", options, "-l", "log")
        try:
            yield SimpleNamespace(url=f"postgresql://me:{IN_URL}@127.0.0.1:{port}/postgres", down=down)
        finally:
            run("pg_ctl", "stop", "-m", "immediate")


@pytest.fixture(autouse=True)
def own_password(monkeypatch):
    monkeypatch.setenv("PGPASSWORD", "")  # so that what a batch puts there is undone


@pytest.fixture
def worker(desk, postgres, monkeypatch):
    """Starts a worker in a folder where the batch's relative paths lead nowhere."""
    monkeypatch.setenv("CHARTPROOF_DATABASE", postgres.url)
    Path("elsewhere").mkdir()

    def start(lease=3, **variables):
        flags = ["--jobs", 1, "--lease", lease]
        return desk.start(*flags, command=["worker"], cwd="elsewhere", env=os.environ | variables)

    yield start
    desk.kill_all()
    query(postgres, "DELETE FROM chartproof.chartproof_workers_v1 RETURNING 1")  # or they pass for alive


def query(postgres, statement):
    with psycopg.connect(postgres.url) as connection:
        return connection.execute(statement).fetchall()


def jobs(postgres, status=None):
    rows = query(postgres, "SELECT status, executor_id FROM chartproof.workflow_status")
    return [executor for state, executor in rows if status in (None, state)]


@pytest.mark.slow
def test_a_killed_workers_inputs_go_to_a_live_one_and_a_killed_batch_loses_none(desk, postgres, worker):
    titles = [*"abc", *(f"gate-{n}" for n in range(40))]
    desk.give(*titles)
    first = desk.start()
    desk.until(lambda: "waiting for a worker" in first.log())
    doomed, survivor = worker(), worker(lease=60)
    desk.until(lambda: {note.parent for note in desk.begun("gate")} == {doomed.pid, survivor.pid})

    first.kill()
    first.wait()
    desk.open_gates(survivor)
    desk.until(lambda: not jobs(postgres, "ENQUEUED") and len(set(jobs(postgres, "PENDING"))) == 1)
    assert jobs(postgres, "SUCCESS")  # finished while no one was there to write them
    second = desk.start()
    desk.until(lambda: desk.written() > 20)
    doomed.kill()

    assert second.wait(180) == 0, second.log()
    assert f"-{doomed.pid}-" in second.log()
    assert sorted(desk.lines()) == sorted(titles)
    assert all(line["text"].startswith(f"{key} by") for key, line in desk.lines().items())
    [lost] = [note for note in desk.begun("gate") if note.parent == doomed.pid]
    assert sorted(note.title for note in desk.begun()) == sorted([*titles, lost.title])
    assert (survivor.poll(), jobs(postgres), desk.alive(lost.pid)) == (None, [], False)
    assert not any("s3cret" in text for text in [desk.out.read_text(), *(p.log() for p in desk.processes)])


@pytest.mark.slow
def test_a_worker_that_was_only_slow_doubles_nothing_and_an_outage_is_waited_out(desk, postgres, worker):
    desk.give("gate")
    batch, slow = desk.start(), worker()
    desk.until(desk.begun)
    slow.send_signal(signal.SIGSTOP)
    other = worker(lease=60)
    desk.until(lambda: other.pid in {note.parent for note in desk.begun()})
    desk.open_gates(slow)
    slow.send_signal(signal.SIGCONT)
    desk.until(lambda: "no longer owned" in slow.log())

    with postgres.down():
        desk.until(lambda: "for the database" in batch.log())
    desk.open_gates(other)
    assert batch.wait(180) == 0, batch.log()
    assert [line["text"] for line in desk.lines().values()] == [f"gate by {other.pid}"]
    assert (slow.poll(), other.poll()) == (None, None)
    assert not any("s3cret" in p.log() or "Traceback" in p.log() for p in desk.processes)


@pytest.mark.slow
def test_files_travel_keys_do_not_and_the_limits_hold_across_workers(
    desk, postgres, worker, model, monkeypatch
):
    Path("charts").mkdir()
    for n in range(7):
        Path(f"charts/{n}.csv").write_text(f"Year,Solar\n2016,18%\n2017,2{n // 2}.{n}%\n2019,26%")
    Path("charts/z.png").write_text("no picture")
    monkeypatch.setenv("CHARTPROOF_API_KEY", "key-of-the-batch")
    flags = [*model.flags, "--title", "real", "--concurrency", 3]

    first = desk.start(*flags, "--max-requests", 4, command=["batch", "charts", "--out", "out.jsonl"])
    desk.until(lambda: "waiting for a worker" in first.log())
    tables = query(postgres, "SELECT tablename FROM pg_tables WHERE schemaname = 'chartproof'")
    stored = str([query(postgres, f"SELECT * FROM chartproof.{table}") for (table,) in tables])
    assert "portable_json" in stored
    assert not any(word in stored for word in ("pickle", "key-of", "s3cret"))
    worker(lease=60, CHARTPROOF_API_KEY="key-of-the-worker")
    assert first.wait(180) == 3
    assert "over --max-requests 4" in first.log()
    assert (len(model.keys), [line.get("error") for line in desk.lines().values()]) == (4, [None] * 4)

    assert desk.run(*flags, inputs=["charts"]).status == 2
    errors = {key: line["error"] for key, line in desk.lines().items() if "error" in line}
    assert (len(desk.lines()), list(errors)) == (8, ["charts/z.png"])
    assert "is damaged" in errors["charts/z.png"]
    assert model.keys == ["key-of-the-worker"] * 7
    assert model.most <= 3

    desk.out.unlink()
    Path("prompts").mkdir()
    run = desk.run("--title", "a", "--prompt-folder", "prompts", inputs=["charts/0.csv"])
    assert (run.status, desk.lines()) == (2, {})
    assert "On the worker" in run.err and "prompt_folder is" in run.err


@pytest.mark.slow
def test_an_input_that_outlives_four_workers_is_given_up(desk, postgres):
    take = """UPDATE chartproof.workflow_status SET status = 'PENDING', executor_id = 'long-dead'
        WHERE status = 'ENQUEUED' RETURNING 1"""
    desk.give("a")
    batch, taken = desk.start("--database", postgres.url), []
    desk.until(lambda: "waiting for a worker" in batch.log())
    desk.until(lambda: taken.extend(query(postgres, take)) or batch.poll() is not None)
    assert (batch.poll(), len(taken), desk.lines()["a"]["error_kind"]) == (2, 4, "crash")


@pytest.mark.slow
def test_a_wrong_password_is_one_line_that_does_not_show_it(desk, postgres):
    desk.give("a")
    run = desk.run("--database", postgres.url.replace(IN_URL, "s3cret-but-wrong"))
    assert (run.status, run.err.count("\n"), "s3cret" in run.err) == (2, 1, False)
    assert "password authentication failed" in run.err


@pytest.mark.parametrize("url", ["s3cret", "sqlite:///s3cret", "postgresql://me:a@s3cret@127.0.0.1/db"])
def test_a_bad_address_is_refused_without_being_shown(desk, url):
    desk.give("a")
    run = desk.run("--database", url)
    assert (run.status, "s3cret" in run.err) == (2, False)
    assert "not a PostgreSQL URL" in run.err


def test_a_password_in_the_base_url_is_kept_out_of_the_database(desk):
    desk.give("a")
    run = desk.run("--database", "unused", "--model", "m", "--base-url", "http://me:s3cret@127.0.0.1/v1")
    assert (run.status, "s3cret" in run.err) == (2, False)
    assert "would be stored" in run.err


def test_a_missing_extra_names_its_install_command(desk, monkeypatch):
    for name in ("database", "cluster"):
        monkeypatch.delitem(sys.modules, f"chartproof.batch.{name}", raising=False)
    monkeypatch.setitem(sys.modules, "dbos", None)
    desk.give("a")
    assert "pip install 'chartproof[dbos]'" in desk.run("--database", "unused").err


def test_a_traceback_inside_a_warning_of_the_queue_is_left_out():
    told = []
    message = "Exception polling schedules: Traceback (most recent call last):\n  File ..."
    _Relay(told.append).handle(logging.makeLogRecord({"msg": message}))
    assert told == ["warning: DBOS: Exception polling schedules"]
