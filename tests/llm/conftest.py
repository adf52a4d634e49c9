"""A mock provider on loopback, and a guard that lets these tests reach nothing else."""

import json
import os
import socket
import subprocess
import sys
import threading
import time
from contextlib import contextmanager, suppress
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path

import pytest
from pydantic import SecretStr

from chartproof import Pipeline, ledger, loop
from chartproof.llm import Client
from chartproof.prompts import Prompt
from chartproof.results import PromptRecord
from chartproof.testing import vote

STARTUP_SECONDS = 600  # the first start downloads the model


class Server(ThreadingHTTPServer):
    """Speaks OpenAI's protocol and Anthropic's. Set `answer` to a function of the request."""

    request_queue_size = 128

    def __init__(self):
        super().__init__(("127.0.0.1", 0), Request)
        self.url = f"http://127.0.0.1:{self.server_port}"
        self.answer = lambda request: request.chat()
        self.requests = []
        self.closing = threading.Event()

    def script(self, *answers):
        """Give these answers in turn, and good ones after."""
        left = iter(answers)
        self.answer = lambda request: next(left, Request.chat)(request)


class Request(BaseHTTPRequestHandler):
    def do_POST(self):
        self.body = json.loads(self.rfile.read(int(self.headers["Content-Length"])))
        self.n = self.body.get("n", 1)
        self.server.requests.append(self)
        with suppress(ConnectionError):
            self.server.answer(self)

    def send(self, status, text, headers=(), length=None):
        self.send_response(status)
        defaults = {"Content-Type": "application/json", "Content-Length": length or len(text.encode())}
        for name, value in (defaults | dict(headers)).items():
            self.send_header(name, str(value))
        self.end_headers()
        self.wfile.write(text.encode())

    def error(self, status, message="No.", headers=(), **fields):
        self.send(status, json.dumps({"error": {"message": message, **fields}}), headers)

    def chat(self, text="Hello.", *, n=None, ending="stop", **usage):
        if self.path.endswith("/messages"):
            reply = {
                "type": "message",
                "role": "assistant",
                "content": [{"type": "text", "text": text}],
                "stop_reason": {"stop": "end_turn", "length": "max_tokens", "content_filter": "refusal"}[
                    ending
                ],
                "usage": {"input_tokens": usage.get("prompt_tokens", 100), "output_tokens": 10},
            }
        else:
            choice = {"message": {"role": "assistant", "content": text}, "finish_reason": ending}
            reply = {
                "object": "chat.completion",
                "created": 0,
                "choices": [{"index": index, **choice} for index in range(self.n if n is None else n)],
                "usage": {"prompt_tokens": 100, "completion_tokens": 10, "total_tokens": 110, **usage},
            }
        self.send(200, json.dumps({"id": "1", "model": self.body["model"], **reply}))

    def stall(self):
        """Say nothing until the client hangs up."""
        self.connection.settimeout(20)
        with suppress(OSError):
            self.connection.recv(1)
        self.server.closing.set()

    def log_message(self, *args):
        pass


@pytest.fixture(scope="session")
def open_ports():
    """The loopback ports that tests may connect to."""
    return set()


@pytest.fixture(autouse=True)
def no_real_requests(monkeypatch, open_ports):
    connect, resolve = socket.socket.connect, socket.getaddrinfo

    def guarded_connect(self, address):
        if address[0] != "127.0.0.1" or address[1] not in open_ports:
            raise PermissionError(f"Tests may not connect to {address}.")
        return connect(self, address)

    def guarded_resolve(host, *args, **kwargs):
        if host not in ("127.0.0.1", b"127.0.0.1"):
            raise PermissionError(f"Tests may not look up {host}.")
        return resolve(host, *args, **kwargs)

    monkeypatch.setattr(socket.socket, "connect", guarded_connect)
    monkeypatch.setattr(socket, "getaddrinfo", guarded_resolve)
    monkeypatch.setenv("no_proxy", "127.0.0.1")
    for name in [name for name in os.environ if name.startswith(("OPENAI_", "ANTHROPIC_", "HOSTED_VLLM_"))]:
        monkeypatch.delenv(name)


@pytest.fixture
def server(open_ports):
    with Server() as server:
        open_ports.add(server.server_port)
        threading.Thread(target=server.serve_forever, args=[0.01], daemon=True).start()
        yield server
        server.shutdown()
        open_ports.discard(server.server_port)


@pytest.fixture(params=["openai", "litellm", "litellm-anthropic"])
def route(request):
    return request.param


@pytest.fixture
def connect(route, server, monkeypatch):
    """Makes a client that reaches the mock server by one of the routes."""

    def connect(key="key-0123456789", url=server.url, **limits):
        monkeypatch.setenv("HOSTED_VLLM_API_BASE", f"{url}/v1")
        monkeypatch.setenv("ANTHROPIC_API_BASE", url)
        limits["api_key"] = key and SecretStr(key)
        if route == "openai":
            return Client("some/model", base_url=f"{url}/v1", **limits)
        return Client("hosted_vllm/model" if route == "litellm" else "anthropic/claude-haiku-4-5", **limits)

    return connect


@pytest.fixture
def prompt():
    def prompt(text="Hi."):
        return Prompt([{"role": "user", "content": text}], PromptRecord(name="test", version="1", hash="0"))

    return prompt


@pytest.fixture
def ask(prompt):
    return lambda client, n=1, text="Hi.": loop.run(client.sample(prompt(text), n, temperature=0.3))


@pytest.fixture
def entries():
    with ledger.recording() as entries:
        yield entries


@pytest.fixture
def no_backoff(monkeypatch):
    monkeypatch.setattr("chartproof.llm.client._BACKOFF", lambda state: 0)


@pytest.fixture(scope="session")
def serving(tmp_path_factory, open_ports):
    """Runs `transformers serve` with a model, and gives its URL."""

    @contextmanager
    def serving(model):
        transformers = Path(sys.executable).with_name("transformers")
        if not transformers.exists():
            pytest.fail("The server is not installed. Run `make test`, or leave this out with -m 'not slow'.")
        with socket.socket() as free:
            free.bind(("127.0.0.1", 0))
            port = free.getsockname()[1]
        open_ports.add(port)
        log = tmp_path_factory.mktemp("server") / "log"
        options = ["--host", "127.0.0.1", "--port", str(port), "--dtype", "float32", "--default-seed", "0"]
        command = [transformers, "serve", model, *options]
        one_thread = os.environ | {"OMP_NUM_THREADS": "1"}  # on a busy machine, more only wait for each other
        with (
            log.open("w") as output,
            subprocess.Popen(command, env=one_thread, stdout=output, stderr=output) as server,
        ):
            try:
                assert comes_up(server, port), log.read_text()
                yield f"http://127.0.0.1:{port}/v1"
            finally:
                server.kill()
                open_ports.discard(port)

    return serving


def comes_up(server, port):
    deadline = time.monotonic() + STARTUP_SECONDS
    while server.poll() is None and time.monotonic() < deadline:
        with suppress(ConnectionError), socket.create_connection(("127.0.0.1", port)):
            return True
        time.sleep(0.5)
    return False


@pytest.fixture
def cache(tmp_path, monkeypatch):
    """Turns the cache on, in a folder of its own."""
    monkeypatch.setenv("CHARTPROOF_CACHE", "true")
    monkeypatch.setenv("CHARTPROOF_CACHE_DIR", str(tmp_path / "cache"))
    return tmp_path / "cache"


@pytest.fixture
def pipeline(server):
    """Makes a pipeline whose model writes a draft with one sentence to vote on, and votes yes."""

    def answer(request):
        is_vote = "<sentence>" in str(request.body["messages"][-1])
        request.chat(vote("supported") if is_vote else "Solar was 26% in 2019. Subsidies helped Solar.")

    server.answer = answer
    return lambda model="model", **settings: Pipeline(model, **{"base_url": server.url} | settings)
