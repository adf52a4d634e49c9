import json
import os
import subprocess
import sys
import threading
import time
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path
from types import SimpleNamespace

import pytest

from chartproof.cli import main

PATIENCE = 180  # seconds; only a failing test waits for long


class Desk:
    """A folder to run batches in, whose working processes obey faults/sitecustomize.py."""

    def __init__(self, folder, rows, capsys):
        self.folder, self.rows, self.capsys = folder, rows, capsys
        self.out = folder / "out.jsonl"
        self.processes = []

    def give(self, *titles, **fields):
        """Write in.jsonl, with a line for each title, which is also its id."""
        lines = ({"id": title, "title": title, "table": self.rows} | fields for title in titles)
        (self.folder / "in.jsonl").write_text("".join(json.dumps(line) + "\n" for line in lines))

    def run(self, *arguments, inputs=("in.jsonl",)):
        status = main(["batch", *inputs, "--out", "out.jsonl", *map(str, arguments)])
        out, err = self.capsys.readouterr()
        return SimpleNamespace(status=status, out=out, err=err)

    def start(self, *arguments, command=("batch", "in.jsonl", "--out", "out.jsonl"), **options):
        log = self.folder / f"log-{len(self.processes)}"
        with log.open("wb") as file:
            process = subprocess.Popen(
                [sys.executable, "-m", "chartproof", *command, *map(str, arguments)],
                **{"stdout": file, "stderr": file, "start_new_session": True} | options,
            )
        process.log = log.read_text
        self.processes.append(process)
        return process

    def kill_all(self):
        for process in self.processes:
            process.kill()
            process.wait()

    def lines(self):
        """By id, each of which must be there once."""
        lines = [json.loads(line) for line in self.out.read_text("utf-8").splitlines()]
        by_id = {line["id"]: line for line in lines}
        assert len(by_id) == len(lines)
        return by_id

    def written(self):
        return self.out.read_bytes().count(b"\n") if self.out.exists() else 0

    def begun(self, prefix=""):
        log = self.folder / "begun"
        notes = (line.rsplit(" ", 2) for line in (log.read_text().splitlines() if log.exists() else []))
        return [
            SimpleNamespace(title=title, pid=int(pid), parent=int(parent))
            for title, pid, parent in notes
            if title.startswith(prefix)
        ]

    def open_gates(self, process=None):
        (self.folder / (f"open-{process.pid}" if process else "open")).touch()

    @staticmethod
    def until(condition):
        deadline = time.monotonic() + PATIENCE
        while not (value := condition()):
            assert time.monotonic() < deadline, "It never happened."
            time.sleep(0.02)
        return value

    @staticmethod
    def alive(pid):
        state = subprocess.run(["ps", "-o", "stat=", "-p", str(pid)], capture_output=True, text=True).stdout
        return bool(state.strip()) and not state.strip().startswith("Z")


@pytest.fixture
def desk(tmp_path, monkeypatch, energy_rows, capsys):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("PYTHONPATH", str(Path(__file__).parent / "faults"), prepend=os.pathsep)
    monkeypatch.setenv("FAULTS_FOLDER", str(tmp_path))
    desk = Desk(tmp_path, energy_rows, capsys)
    yield desk
    desk.kill_all()


class Chat(BaseHTTPRequestHandler):
    def do_POST(self):
        server = self.server
        request = json.loads(self.rfile.read(int(self.headers["Content-Length"])))
        with server.lock:
            server.keys.append(self.headers.get("Authorization", "").removeprefix("Bearer "))
            server.now += 1
            server.most = max(server.most, server.now)
        time.sleep(0.05)
        with server.lock:
            server.now -= 1
        message = {"role": "assistant", "content": "Solar rose from 18% in 2016 to 26% in 2019."}
        choices = [
            {"index": n, "message": message, "finish_reason": "stop"} for n in range(request.get("n", 1))
        ]
        usage = {"prompt_tokens": 100, "completion_tokens": 10, "total_tokens": 110}
        reply = {"id": "1", "object": "chat.completion", "created": 0, "model": "m", "choices": choices}
        body = json.dumps(reply | {"usage": usage} if server.status == 200 else {"error": {"message": "No."}})
        self.send_response(server.status)
        self.send_header("Content-Type", "application/json")
        self.send_header("Content-Length", str(len(body)))
        self.end_headers()
        self.wfile.write(body.encode())

    def log_message(self, *args):
        pass


@pytest.fixture
def model(monkeypatch):
    """A chat server on loopback. `keys` has an entry for each request, and `most` is the most at once."""
    monkeypatch.setenv("no_proxy", "127.0.0.1")
    with ThreadingHTTPServer(("127.0.0.1", 0), Chat) as server:
        vars(server).update(lock=threading.Lock(), keys=[], now=0, most=0, status=200)
        server.flags = ["--model", "m", "--base-url", f"http://127.0.0.1:{server.server_port}/v1"]
        threading.Thread(target=server.serve_forever, args=[0.01], daemon=True).start()
        yield server
        server.shutdown()
