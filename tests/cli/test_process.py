"""What shows only in a process of its own."""

import os
import signal
import socket
import subprocess
import sys
from pathlib import Path
from subprocess import PIPE

import pytest

import chartproof

COMMAND = [sys.executable, "-m", "chartproof"]
OPEN = "Solar rose thanks to subsidies."


@pytest.fixture
def port():
    """A port of our own, on which nothing listens until a test says so."""
    with socket.socket() as held:
        held.bind(("127.0.0.1", 0))
        held.settimeout(120)
        yield held


def model_at(port):
    return ["--model", "any", "--base-url", f"http://127.0.0.1:{port.getsockname()[1]}/v1", "--retries", "0"]


def test_version():
    assert (
        subprocess.check_output([*COMMAND, "--version"], text=True)
        == f"chartproof {chartproof.__version__}\n"
    )


def test_an_unreachable_server_gets_one_line_and_status_3(energy, port):
    run = subprocess.run([*COMMAND, "check", energy, OPEN, *model_at(port)], capture_output=True, text=True)
    assert (run.returncode, run.stdout, run.stderr.count("\n")) == (3, "", 1)
    assert "could not be reached" in run.stderr


def test_ctrl_c_gets_one_line(energy, port):
    port.listen()
    command = [*COMMAND, "summarize", energy, *model_at(port)]
    with subprocess.Popen(command, stdout=PIPE, stderr=PIPE, text=True) as process, port.accept()[0]:
        process.send_signal(signal.SIGINT)
        assert process.communicate(timeout=60) == ("", "chartproof: interrupted\n")
    assert process.returncode == 130


def test_a_closed_pipe_is_quiet(energy):
    reader, writer = os.pipe()
    os.close(reader)
    run = subprocess.run([*COMMAND, "read", energy], stdout=writer, stderr=PIPE)
    os.close(writer)
    assert (run.returncode, run.stderr) == (141, b"")


def test_output_that_cannot_be_written_gets_one_line(energy):
    with Path(energy).open() as read_only:
        run = subprocess.run([*COMMAND, "read", energy], stdout=read_only, stderr=PIPE)
    assert (run.returncode, run.stderr.count(b"\n")) == (2, 1)


def test_standard_input_that_is_not_text_gets_one_line(energy):
    run = subprocess.run([*COMMAND, "check", energy, "-"], input=b"Solar \xff\xfe rose.", capture_output=True)
    assert (run.returncode, run.stderr.count(b"\n")) == (2, 1)


@pytest.mark.parametrize(
    ("redirection", "status", "printed"), [(">&-", 2, False), ("2>&-", 0, True), ("2</dev/null", 0, True)]
)
def test_a_stream_that_is_closed_never_reads_as_a_verdict(energy, redirection, status, printed):
    command = ["sh", "-c", f'"$@" {redirection}', "sh", *COMMAND, "read", energy, "--estimated"]
    run = subprocess.run(command, capture_output=True, text=True)
    assert (run.returncode, "Solar" in run.stdout) == (status, printed)
    assert "note:" not in run.stdout
    assert "Traceback" not in run.stderr
