"""What the client does when a server misbehaves, by every route."""

import asyncio
import gzip
import json
import os
import socket
import time
import traceback
from email.utils import formatdate
from types import SimpleNamespace

import pytest

from chartproof import loop
from chartproof.errors import ModelError
from chartproof.llm import Client, Reply
from chartproof.llm.failures import diagnose
from chartproof.llm.prices import Price

pytestmark = pytest.mark.usefixtures("no_backoff")

HELLO = Reply("Hello.")


def crowd(client, prompt, size=100):
    """The outcomes of many calls made at once, none cancelled by another's error."""

    async def calls():
        samples = (client.sample(prompt(str(i)), 2, temperature=0) for i in range(size))
        return await asyncio.gather(*samples, return_exceptions=True)

    # On the requests' own loop, all have begun before any ends. One begun after an error starts afresh.
    return loop.run(loop.on_shared_loop(calls()))


@pytest.mark.parametrize(
    ("status", "message", "expected"),
    [
        (401, "Who are you?", "API key"),
        (403, "Not for you.", "API key"),
        (400, "API key not valid. Please pass a valid API key.", "API key"),
        (404, "Nothing here.", "no such model"),
        (400, "The model `x` does not exist.", "no such model"),
        (429, "You ran out: insufficient_quota", "out of credit"),
    ],
)
def test_an_error_that_will_hit_every_request_ends_the_queue(
    server, connect, prompt, status, message, expected
):
    server.answer = lambda request: request.error(status, message)
    errors = crowd(connect(concurrency=3), prompt)
    assert all(isinstance(error, ModelError) for error in errors)
    assert expected in str(errors[-1])
    assert "\n" not in str(errors[-1])
    assert len(server.requests) <= 3


def test_a_later_call_tries_again(server, connect, ask):
    server.script(lambda request: request.error(401))
    client = connect()
    with pytest.raises(ModelError):
        ask(client)
    assert ask(client) == [HELLO]


def test_a_dead_server_is_tried_for_one_wave_only(connect, prompt, open_ports, entries):
    with socket.socket() as deaf:
        deaf.bind(("127.0.0.1", 0))
        open_ports.add(port := deaf.getsockname()[1])
        errors = crowd(connect(url=f"http://127.0.0.1:{port}", concurrency=2), prompt)
    assert all(isinstance(error, ModelError) and "could not be reached" in str(error) for error in errors)
    assert entries.usage.requests <= 2 * 3


def test_a_server_that_fails_every_prompt_is_given_up(server, connect, prompt):
    server.answer = lambda request: request.error(500)
    outcomes = crowd(connect(concurrency=2, retries=1), prompt)
    assert "the server failed" in str(outcomes[-1])
    assert isinstance(outcomes[-1], ModelError)
    # Four prompts and the one under way, each of two samples that are tried twice.
    assert len(server.requests) <= 5 * 2 * 2


def test_prompts_that_fail_among_good_ones_cost_only_themselves(server, connect, ask):
    server.answer = lambda request: request.error(500) if "bad" in str(request.body) else request.chat()
    client = connect(retries=0)
    for i in range(6):
        assert ask(client, 8, f"bad {i}") == [Reply(problem="the server failed")] * 8
        assert ask(client) == [HELLO]


@pytest.mark.parametrize("status", [429, 500, 502, 503, 529])
def test_only_one_layer_retries(server, connect, ask, entries, status):
    server.answer = lambda request: request.error(status)
    [reply] = ask(connect(retries=2))
    assert reply.problem
    assert len(server.requests) == entries.usage.requests == 3


def test_a_passing_fault_is_retried(server, connect, ask):
    server.script(
        lambda request: request.error(500), lambda request: request.error(429, "Slow down, API key.")
    )
    assert ask(connect()) == [HELLO]


def test_retry_after_is_honoured(server, connect, ask, monkeypatch):
    waits = []
    sleep = asyncio.sleep
    monkeypatch.setattr(asyncio, "sleep", lambda seconds: waits.append(seconds) or sleep(0))
    server.script(lambda request: request.error(429, headers={"Retry-After": "17"}))
    assert ask(connect()) == [HELLO]
    assert 17 in waits


@pytest.mark.parametrize(
    ("header", "seconds"),
    [("2.5", 2.5), ("86400", 60), ("inf", 60), ("-1", 0), ("nan", 0), ("soon", 0), (30, 30), (-30, 0)],
)
def test_retry_after_is_seconds_or_a_date_and_is_capped(header, seconds):
    error = Exception()
    value = formatdate(time.time() + header, usegmt=True) if isinstance(header, int) else header
    error.response = SimpleNamespace(headers={"retry-after": value})
    assert diagnose(error).retry_after == pytest.approx(seconds, rel=0.2)


def test_retry_after_in_milliseconds_comes_first():
    error = Exception()
    error.response = SimpleNamespace(headers={"retry-after": "2", "retry-after-ms": "1500"})
    assert diagnose(error).retry_after == 1.5


def stall_mid_reply(request):
    request.send(200, '{"choices": [', length=1000)
    request.stall()


def drip(request):
    """Never silent for long, so that only a limit on the whole request ends it."""
    request.send(200, " ", length=10_000)
    for _ in range(400):
        time.sleep(0.05)
        request.wfile.write(b" ")


@pytest.mark.parametrize("answer", [lambda request: request.stall(), stall_mid_reply, drip])
def test_a_stalled_request_times_out_and_is_retried_once(server, connect, ask, entries, answer):
    server.answer = answer
    assert ask(connect(timeout=0.3)) == [Reply(problem="no answer came in time")]
    assert entries.usage.requests == 2


NOISE = {
    "html": lambda request: request.send(200, "<html>Log in</html>", {"Content-Type": "text/html"}),
    "broken json": lambda request: request.send(200, '{"choices": [{"mess'),
    "nested too deeply": lambda request: request.send(200, "[" * 5000),
    "nothing": lambda request: request.send(200, ""),
    "a list": lambda request: request.send(200, "[1]"),
    "no choices": lambda request: request.send(200, '{"id": "1"}'),
    "empty choices": lambda request: request.send(200, '{"choices": []}'),
    "no message": lambda request: request.send(200, '{"choices": [{"message": 7}]}'),
    "dropped mid-reply": lambda request: request.send(200, '{"choices": [', length=1000),
    "dropped at once": lambda request: None,
    "gateway page": lambda request: request.send(502, "<h1>Bad Gateway</h1>", {"Content-Type": "text/html"}),
}


@pytest.mark.parametrize("noise", NOISE)
def test_noise_is_retried_and_never_a_reply(server, connect, ask, noise):
    server.script(*[NOISE[noise]] * 3)
    client = connect(retries=1)
    [reply] = ask(client)
    assert reply.problem
    assert not reply.text
    assert len(server.requests) == 2
    assert ask(client) == [HELLO]


def test_an_error_sent_as_a_success_is_no_reply(server, connect, ask):
    server.answer = lambda request: request.error(200)
    assert ask(connect())[0].problem


@pytest.mark.parametrize(
    ("text", "ending", "problem"),
    [
        ("Verdict: supported", "length", "cut off"),
        ("Verdict: supported", "content_filter", "withheld"),
        (" \n", "stop", "empty"),
        ("<think>Verdict: supported", "stop", "empty"),
    ],
)
def test_an_unfinished_reply_has_no_text(server, connect, ask, entries, text, ending, problem):
    server.answer = lambda request: request.chat(text, ending=ending)
    [reply] = ask(connect(max_tokens=50))
    assert problem in reply.problem
    assert not reply.text
    assert entries.usage.output_tokens == 10


@pytest.mark.parametrize("route", ["openai", "litellm"])
@pytest.mark.parametrize("ending", ["error", "network_error"])
def test_a_reply_that_the_provider_broke_off_has_no_text(server, connect, ask, ending):
    server.answer = lambda request: request.chat("Solar was 2", ending=ending)
    assert ask(connect()) == [Reply(problem="the server broke off the reply")]


@pytest.mark.parametrize("route", ["openai"])
@pytest.mark.parametrize("status", [200, 500])
@pytest.mark.parametrize("packed", [False, True])
def test_an_endless_answer_is_cut_short(server, connect, ask, monkeypatch, status, packed):
    def endless(request):
        request.send(status, "", {"Content-Encoding": "gzip"} if packed else {}, length=10**12)
        request.wfile.write(gzip.compress(b" " * 2_000_000) if packed else b" " * 2_000_000)
        request.stall()

    monkeypatch.setattr("chartproof.llm.backends._MAX_BYTES", 1_000_000)
    server.answer = endless
    assert "ran past 1,000,000 bytes" in ask(connect(retries=0))[0].error


def test_a_reply_far_past_the_token_limit_is_not_used(server, connect, ask):
    server.answer = lambda request: request.chat("Solar rose. " * 10_000)
    assert ask(connect()) == [Reply(problem="the reply was over 100,000 characters long")]


@pytest.mark.parametrize("route", ["openai", "litellm"])
@pytest.mark.parametrize("count", [-(10**9), 10**400, None], ids=["negative", "huge", "null"])
def test_a_count_that_cannot_be_true_is_unknown(server, connect, ask, entries, count):
    server.answer = lambda request: request.chat(prompt_tokens=count)
    assert ask(connect(price=Price.per_million(1, 1))) == [HELLO]
    assert (entries.usage.input_tokens, entries.usage.cost) == (0, None)


@pytest.mark.parametrize("route", ["openai"])
def test_half_a_character_and_an_odd_ending_do_no_harm(server, connect, ask):
    server.answer = lambda request: request.chat("Hello \ud800.", ending=7)
    assert ask(connect()) == [Reply("Hello ?.")]


def test_an_sdk_that_finds_no_credentials_is_not_retried(server, ask, monkeypatch):
    for name in [name for name in os.environ if name.startswith("AZURE_")]:
        monkeypatch.delenv(name)
    with pytest.raises(ModelError, match="API key is missing"):
        ask(Client("azure/model", base_url=server.url))
    assert not server.requests


def test_a_prompt_too_long_for_the_model_fails_alone(server, connect, ask):
    server.answer = lambda request: request.error(400, "This model's maximum context length is 4096 tokens.")
    client = connect()
    assert all("longer than the model can read" in ask(client, 1, str(i))[0].problem for i in range(6))
    assert len(server.requests) == 6


def test_a_prompt_that_the_server_cut_in_silence_fails(server, connect, ask):
    server.answer = lambda request: request.chat(prompt_tokens=4096)
    assert "longer than the model can read" in ask(connect(), text='["2019", "26"]\n' * 1200)[0].problem
    assert ask(connect(), text='["2019", "26"]\n' * 580) == [HELLO]
    assert ask(connect(), text="महाराष्ट्र राज्य " * 1200) == [HELLO]


@pytest.mark.parametrize("source", ["argument", "environment"])
@pytest.mark.parametrize("status", [200, 400, 401])
def test_a_key_that_the_server_echoes_is_hidden(server, connect, ask, monkeypatch, capfd, source, status):
    key = "hunter2-" + "0123456789"
    if source == "environment":
        monkeypatch.setenv("OPENAI_BASE_URL", f"{server.url}/v1")
        for provider in ("OPENAI", "ANTHROPIC", "HOSTED_VLLM"):
            monkeypatch.setenv(f"{provider}_API_KEY", key)
    echo = f"Got {key}, or hunter2-****6789." if status != 200 else f"Got {key}."
    server.answer = lambda request: request.chat(echo) if status == 200 else request.error(status, echo)
    client = connect(key=key if source == "argument" else None)
    try:
        shown = repr(ask(client))
    except ModelError as error:
        assert error.__context__ is None
        shown = "".join(traceback.format_exception(error))
    assert key in json.dumps(dict(server.requests[0].headers))
    assert "Got [key]" in shown
    assert "hunter2" not in shown + repr(client) + str(capfd.readouterr())


def test_the_guard_blocks_servers_that_were_not_opened_to_tests(server, connect, ask, open_ports):
    open_ports.remove(server.server_port)
    with pytest.raises(ModelError):
        ask(connect(retries=0))
    assert not server.requests
