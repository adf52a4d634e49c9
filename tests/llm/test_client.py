"""Samples, limits, routing and accounting."""

import asyncio
import json
import logging
import subprocess
import sys
import threading
import time
from concurrent.futures import ThreadPoolExecutor

import pytest
from langchain_core import exceptions
from langchain_core.language_models import FakeListChatModel, SimpleChatModel
from langchain_core.messages import AIMessage
from pydantic import SecretStr

from chartproof import ledger, loop
from chartproof.errors import InputError, ModelError
from chartproof.llm import Client, Reply
from chartproof.results import Usage
from chartproof.testing import FakeModel

pytestmark = pytest.mark.usefixtures("no_backoff")

HELLO = Reply("Hello.")
routes_with_n = pytest.mark.parametrize("route", ["openai", "litellm"])
openai_route = pytest.mark.parametrize("route", ["openai"])


def test_samples_arrive_and_are_counted(server, connect, ask, entries, route, capfd):
    assert ask(connect(), 5) == [HELLO] * 5
    requests = 5 if route == "litellm-anthropic" else 1
    assert len(server.requests) == requests
    assert (entries.usage.input_tokens, entries.usage.output_tokens) == (100 * requests, 10 * requests)
    assert entries.usage.requests == requests
    assert entries.usage.cost > 0 if route == "litellm-anthropic" else entries.usage.cost is None
    assert [record.name for record in entries.prompts] == ["test"]
    assert server.requests[0].body["temperature"] == 0.3
    assert capfd.readouterr() == ("", "")


@routes_with_n
@pytest.mark.parametrize(
    "answer",
    [
        lambda request: request.chat(n=1),
        lambda request: request.error(400, "'n' : number must be at most 1"),
        lambda request: request.error(422, "That is more than I have slots for."),
        lambda request: request.error(500, "Only one completion choice is allowed"),
    ],
)
def test_a_server_that_refuses_or_ignores_n_is_asked_singly_from_then_on(server, connect, ask, answer):
    server.answer = lambda request: answer(request) if request.n > 1 else request.chat()
    client = connect()
    assert ask(client, 4) == [HELLO] * 4
    assert ask(client, 3) == [HELLO] * 3
    assert [request.n for request in server.requests if request.n > 1] == [4]


@routes_with_n
@pytest.mark.parametrize("given", [3, 20])
def test_too_few_or_too_many_choices(server, connect, ask, given):
    server.answer = lambda request: request.chat(n=given)
    assert ask(connect(), 8) == [HELLO] * 8


@pytest.mark.parametrize("option", ["temperature", "max_tokens"])
@routes_with_n
def test_a_refused_option_is_left_out_from_then_on(server, connect, ask, entries, option):
    refusal = f"Unsupported parameter: '{option}' is not supported with this model."
    server.answer = lambda request: request.error(400, refusal) if option in request.body else request.chat()
    client = connect()
    assert ask(client, 2) == ask(client, 2) == [HELLO] * 2
    assert [request.n for request in server.requests] == [2, 2, 2]
    assert len(entries.warnings) == (option == "temperature")


@openai_route
def test_the_token_limit_goes_by_its_other_name(server, connect, ask):
    server.script(lambda request: request.error(400, "'max_tokens' is gone. Use 'max_completion_tokens'."))
    ask(connect(max_tokens=77))
    assert server.requests[1].body["max_completion_tokens"] == 77


@openai_route
def test_a_rejection_for_another_cause_teaches_nothing(server, connect, ask):
    server.answer = lambda request: request.error(400, "I dislike this prompt.")
    client = connect()
    assert ask(client, 2) == [Reply(problem="the request failed (I dislike this prompt)")] * 2
    server.script()
    ask(client, 4)
    assert server.requests[-1].n == 4


@routes_with_n
def test_an_error_that_echoes_the_request_teaches_nothing(server, connect, ask, entries):
    server.answer = lambda request: request.error(422, f"Bad input: {json.dumps(request.body)}")
    client = connect()
    assert all(reply.problem for reply in ask(client, 2))
    server.script()
    ask(client, 2)
    assert {"n", "temperature", "max_tokens"} <= server.requests[-1].body.keys()
    assert not entries.warnings


@routes_with_n
def test_only_the_prompt_that_crowds_the_context_goes_without_a_token_limit(server, connect, ask):
    server.script(lambda request: request.error(400, "max_tokens is more than the context length leaves."))
    client = connect(max_tokens=77)
    assert ask(client) == ask(client, text="Bye.") == [HELLO]
    assert [request.body.get("max_tokens") for request in server.requests] == [77, None, 77]


@openai_route
def test_the_samples_that_had_room_to_think_are_kept(server, connect, ask):
    endings = {"": "length", "Quick.": "stop"}
    choices = [{"message": {"content": text}, "finish_reason": ending} for text, ending in endings.items()]
    server.script(lambda request: request.send(200, json.dumps({"choices": choices})))
    assert ask(connect(), 2) == [Reply("Quick."), HELLO]


@pytest.mark.parametrize("cut", ["", "<think>Let me see"])
def test_a_model_that_thinks_is_given_room(server, connect, ask, cut):
    def answer(request):
        if request.body["max_tokens"] < 5000:
            return request.chat(cut, ending="length")
        return request.chat("<think>Hm.</think>\n\nHello.")

    server.answer = answer
    client = connect()
    assert ask(client) == ask(client) == [HELLO]
    assert len(server.requests) == 3


def test_one_limit_holds_across_threads_and_loops(server, connect, prompt):
    lock, full = threading.Lock(), threading.Event()
    active, peak = 0, 0

    def answer(request):
        nonlocal active, peak
        with lock:
            active += 1
            peak = max(peak, active)
            if active == 3:
                full.set()
        full.wait(10)
        time.sleep(0.02)
        with lock:
            active -= 1
        request.chat(n=1)

    def caller(n):
        with ledger.recording() as entries:
            return len(asyncio.run(client.sample(prompt(), n, temperature=0))), entries.usage.output_tokens

    server.answer = answer
    client = connect(concurrency=3)
    with ThreadPoolExecutor(6) as threads:
        assert list(threads.map(caller, range(1, 7))) == [(n, 10 * n) for n in range(1, 7)]
    assert peak == 3


@openai_route
def test_waiting_for_a_slot_does_not_count_against_the_timeout(server, connect, ask):
    server.answer = lambda request: time.sleep(0.1) or request.chat(n=1)
    assert ask(connect(concurrency=1, timeout=1.5, retries=0), 20) == [HELLO] * 20


def test_cancelling_hangs_up_and_sends_no_more(server, connect, prompt, ask):
    server.script(lambda request: request.stall())
    client = connect(concurrency=1)

    async def cancelled():
        calls = asyncio.gather(*(client.sample(prompt(), 3, temperature=0) for _ in range(5)))
        while not server.requests:
            await asyncio.sleep(0.01)
        calls.cancel()
        await asyncio.gather(calls, return_exceptions=True)

    loop.run(cancelled())
    assert server.closing.wait(10)
    assert ask(client) == [HELLO]
    assert len(server.requests) == 2


@pytest.mark.parametrize(
    ("name", "sent"), [("llama3", "llama3"), ("org/model", "org/model"), ("openai/gpt-4.1", "gpt-4.1")]
)
def test_a_custom_server_gets_none_of_the_openai_credentials(server, ask, monkeypatch, name, sent):
    for variable in ("API_KEY", "ADMIN_KEY", "ORG_ID", "PROJECT_ID"):
        monkeypatch.setenv(f"OPENAI_{variable}", "private-value")
    monkeypatch.setenv("OPENAI_CUSTOM_HEADERS", "X-Gateway: private-value\nauthorization: private-value")
    assert ask(Client(name, base_url=server.url)) == [HELLO]
    [request] = server.requests
    assert request.body["model"] == sent
    assert "private-value" not in str(request.headers)
    assert "Authorization" not in request.headers


@pytest.mark.parametrize("own", [None, "own-key"])
def test_litellm_does_not_fall_back_on_openais_key(server, ask, monkeypatch, own):
    monkeypatch.setenv("OPENAI_API_KEY", "private-value")
    monkeypatch.setenv("LITELLM_PROXY_API_KEY", own or "")
    assert ask(Client("litellm_proxy/model", base_url=server.url)) == [HELLO]
    assert server.requests[0].headers["Authorization"] == f"Bearer {own or 'none'}"


@pytest.fixture
def official(server, monkeypatch):
    """The mock server, standing where OpenAI's does."""
    monkeypatch.setattr("chartproof.llm.backends._OPENAI_URL", f"{server.url}/v1")
    return server


def test_openai_gets_the_key_and_is_priced_as_litellm_prices_it(official, ask, entries, monkeypatch):
    monkeypatch.setenv("OPENAI_API_KEY", "private-value")
    monkeypatch.setenv("LITELLM_OFFLINE_MODE", "true")
    monkeypatch.setenv("LITELLM_MODE", "PRODUCTION")
    import litellm

    official.answer = lambda request: request.chat(prompt_tokens_details={"cached_tokens": 40})
    ask(Client("openai/gpt-4.1"))
    assert official.requests[0].headers["Authorization"] == "Bearer private-value"
    assert "max_completion_tokens" in official.requests[0].body
    expected = litellm.cost_per_token("gpt-4.1", 100, 10, cache_read_input_tokens=40)
    assert entries.usage.cost == pytest.approx(sum(expected))
    ask(Client("openai/not-in-the-price-list"))
    assert entries.usage.cost is None


def test_openai_without_a_key_is_not_asked(official, ask):
    with pytest.raises(ModelError, match="API key is missing"):
        ask(Client("openai/gpt-4.1"))
    assert not official.requests


@pytest.mark.parametrize("route", ["litellm-anthropic"])
def test_another_provider_without_a_key_is_not_asked(server, connect, ask):
    with pytest.raises(ModelError, match="API key is missing"):
        ask(connect(key=None), 3)
    assert not server.requests


@pytest.mark.parametrize(
    ("name", "sent"),
    [
        ("m", "m"),
        ("google/m", "google/m"),
        ("openai/m", "m"),
        ("openai/openai/m", "openai/m"),
        ("hosted_vllm/m", "m"),
    ],
)
def test_the_name_that_a_server_at_a_base_url_is_sent(server, ask, name, sent):
    assert ask(Client(name, base_url=f"{server.url}/v1")) == [Reply("Hello.")]
    assert server.requests[0].body["model"] == sent


def test_a_name_with_no_provider(ask, capfd):
    with pytest.raises(ModelError, match="provider/model"):
        ask(Client("no-such-thing"), 3)
    assert capfd.readouterr() == ("", "")


@pytest.mark.parametrize(
    "settings",
    [
        {"base_url": "localhost:8000"},
        {"base_url": "http://[broken"},
        {"base_url": "http://127.0.0.1:port"},
        {"api_key": SecretStr("two\nlines")},
        {"concurrency": 0},
    ],
)
def test_bad_settings(settings):
    with pytest.raises(InputError):
        Client("model", **settings)


def test_a_password_in_the_url_is_not_shown(server, ask):
    server.answer = lambda request: request.error(401, "Bad: swordfish")
    client = Client("model", base_url=server.url.replace("//", "//me:swordfish@"))
    with pytest.raises(ModelError) as raised:
        ask(client)
    assert "swordfish" not in f"{raised.value} {client!r}"


def test_a_base_url_keeps_its_login_and_query(server, ask, caplog):
    server.answer = lambda request: request.chat("Got sword@fish and query-secret.")
    url = f"{server.url}/v1?api-version=1&key=query-secret".replace("//", "//me:sword%40fish@")
    with caplog.at_level(logging.DEBUG):
        assert ask(Client("model", base_url=url)) == [Reply("Got [key] and [key].")]
    assert server.requests[0].path == "/v1/chat/completions?api-version=1&key=query-secret"
    assert server.requests[0].headers["Authorization"] == "Basic bWU6c3dvcmRAZmlzaA=="
    assert "sword" not in caplog.text


def test_any_langchain_model_works(ask, entries):
    class Plain(SimpleChatModel):
        _llm_type = property(lambda self: "plain")

        def _call(self, messages, stop=None, run_manager=None):
            return "Hello."

    assert ask(Client(FakeListChatModel(responses=["Hello."])), 3) == [HELLO] * 3
    assert entries.usage == Usage(requests=3, cost=None)
    assert ask(Client(Plain()), 2) == [HELLO] * 2  # it takes no temperature


def test_langchain_blocks_tokens_and_endings(ask, entries):
    tokens = {"input_tokens": 7, "output_tokens": 2, "total_tokens": 9}
    blocks = [{"type": "reasoning", "reasoning": "Hm."}, {"type": "text", "text": "Hello."}]
    cut = AIMessage("Hel", response_metadata={"stop_reason": "max_tokens"})
    good, bad = ask(Client(FakeModel([AIMessage(blocks, usage_metadata=tokens), cut])), 2)
    assert good == HELLO
    assert "cut off" in bad.problem
    assert (entries.usage.input_tokens, entries.usage.output_tokens) == (7, 2)


def test_langchain_errors(ask):
    assert ask(Client(FakeModel([exceptions.ModelRateLimitError(), "Hello."]))) == [HELLO]
    assert ask(Client(FakeModel([KeyError("x"), "Hello."])), 2)[1] == HELLO
    for error in (exceptions.ModelAuthenticationError(), exceptions.ModelConnectionError()):
        with pytest.raises(ModelError):
            ask(Client(FakeModel(error)))


def test_sdks_load_when_used_and_a_forked_child_can_go_on(server):
    script = """
import os, sys
from chartproof import loop
from chartproof.llm import Client
from chartproof.prompts import render

client = Client("model", base_url=sys.argv[1], concurrency=1)
assert not {"openai", "litellm", "langchain_core", "jinja2"} & sys.modules.keys()
prompt = render("write", table=[], facts=[], length="alt")
ask = lambda: [reply.text for reply in loop.run(client.sample(prompt, 3, temperature=0))]
assert ask() == ["Hello."] * 3
if hasattr(os, "fork"):
    if os.fork() == 0:
        sys.exit(ask() != ["Hello."] * 3)
    assert os.wait()[1] == 0
assert ask() == ["Hello."] * 3
assert "litellm" not in sys.modules
"""
    server.answer = lambda request: request.chat(n=1)
    done = subprocess.run(
        [sys.executable, "-c", script, server.url], capture_output=True, text=True, timeout=120
    )
    assert done.returncode == 0, done.stderr
    assert "Traceback" not in done.stderr
