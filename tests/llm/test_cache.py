"""Replies on disk."""

import asyncio
import subprocess
import sys
from itertools import count

import pytest
from langchain_core.language_models import SimpleChatModel
from pydantic import SecretStr

from chartproof import Pipeline, loop
from chartproof.llm import Client, Reply
from chartproof.results import Usage
from chartproof.testing import FakeModel, vote

pytestmark = pytest.mark.usefixtures("cache", "no_backoff")

OPEN = "Subsidies helped Solar."


@pytest.fixture
def client(server):
    """Makes a client of a server whose every reply is different."""
    numbers = count()
    server.answer = lambda request: request.chat(f"Reply {next(numbers)}.", n=1)
    return lambda model="model", **more: Client(model, **{"base_url": server.url, "cache": True} | more)


def test_the_second_identical_run_makes_no_request(pipeline, server, energy_rows):
    first = pipeline().summarize(energy_rows)
    asked = len(server.requests)
    second = pipeline().summarize(energy_rows)
    assert len(server.requests) == asked == first.usage.requests
    assert second.usage == Usage(cached=10 + 7)
    assert second.model_copy(update={"usage": first.usage}) == first
    assert pipeline(cache=False).summarize(energy_rows).usage == first.usage


def test_samples_stay_distinct_and_a_larger_n_pays_only_for_the_rest(client, server, ask):
    three = ask(client(), 3)
    five = ask(client(), 5)
    assert five[:3] == three
    assert len({reply.text for reply in five}) == len(server.requests) == 5


def test_each_wave_of_votes_is_new_and_further_votes_build_on_the_earlier(pipeline, server, energy_rows):
    numbers = count()
    server.answer = lambda request: request.chat(vote("supported" if next(numbers) else "refuted"), n=1)
    early = pipeline().check(energy_rows, OPEN)
    assert (early.sentences[0].score, early.usage.requests, early.usage.cached) == (7 / 8, 8, 0)
    more = pipeline(votes=12, threshold=0.9).check(energy_rows, OPEN)
    assert (more.sentences[0].score, more.usage.requests, more.usage.cached) == (11 / 12, 4, 8)


def test_whatever_shapes_a_reply_is_in_the_key(client, server, ask, prompt):
    replies = [
        *ask(client()),
        *ask(client(), text="Bye."),
        *ask(client("other")),
        *ask(client(max_tokens=5)),
        *ask(client(base_url=f"{server.url}/other")),
        *loop.run(client().sample(prompt(), temperature=0.9)),
    ]
    assert len({reply.text for reply in replies}) == 6
    assert ask(client(api_key=SecretStr("another-key"), timeout=9, base_url=f"{server.url}/")) == replies[:1]


def test_a_server_named_by_the_environment_is_in_the_key(client, server, ask, monkeypatch):
    for path in ("a", "b", "a"):
        monkeypatch.setenv("OPENAI_BASE_URL", f"{server.url}/{path}")
        ask(client("openai/model", base_url=None))
    assert [request.path[1] for request in server.requests] == ["a", "b"]


@pytest.mark.parametrize(
    "failure",
    [
        lambda request: request.error(500),
        lambda request: request.error(400),
        lambda request: request.chat(""),
        lambda request: request.chat("No.", ending="content_filter"),
    ],
)
def test_a_failure_is_asked_again(client, server, ask, failure):
    server.script(failure)
    assert ask(client(retries=0))[0].problem
    assert ask(client()) == [Reply("Hello.")]


def test_a_reply_that_ran_to_the_limit_is_not_paid_for_twice(client, server, ask):
    server.script(lambda request: request.chat("On and on", ending="length"))
    assert ask(client()) == ask(client()) != [Reply("Hello.")]
    assert ask(client(max_tokens=2000)) == [Reply("Hello.")]


def test_callers_that_ask_the_same_at_once_pay_once(client, server, prompt):
    async def together(client):
        return await asyncio.gather(*(client.sample(prompt(), temperature=0) for _ in range(5)))

    assert loop.run(together(client())) == [[Reply("Reply 0.")]] * 5
    assert len(server.requests) == 1


def test_no_secret_and_no_prompt_is_stored(client, server, ask, cache):
    server.answer = lambda request: request.chat("Your key is key-0123456789, \ud800 friend.")
    url = server.url.replace("//", "//me:swordfish@")
    ask(secretive := client(base_url=url, api_key=SecretStr("key-0123456789")), text="Private words.")
    stored = b"".join(file.read_bytes() for file in cache.rglob("*") if file.is_file())
    assert b"Your key is" in stored
    assert not any(secret in stored for secret in (b"0123456789", b"swordfish", b"Private words"))
    assert secretive.identity == client().identity


def test_a_cache_that_cannot_be_used_costs_only_a_warning(client, ask, cache, entries):
    cache.write_text("A file stands where the folder should.")
    assert ask(client()) == [Reply("Reply 0.")]
    assert "cannot be used" in entries.warnings[0]


class Nameless(SimpleChatModel):
    says: str
    _llm_type = property(lambda self: "plain")

    def _call(self, messages, stop=None, run_manager=None, **options):
        return self.says


class Named(Nameless):
    model_name: str = "named"


def test_langchain_models_are_never_taken_for_each_other(energy_rows):
    def check(model):
        report = Pipeline(model).check(energy_rows, OPEN)
        return report.sentences[0].verdict, report.usage.cached

    for make in (FakeModel, lambda text: Nameless(says=text), lambda text: Named(says=text)):
        for verdict in ("supported", "refuted"):
            assert check(make(vote(verdict))) == (verdict, 0)
    assert check(Named(says=vote("refuted"))) == ("refuted", 2)
    assert check(Named(says=vote("refuted"), cache=False)) == ("refuted", 0)
    assert check(FakeModel(vote("refuted"))) == ("refuted", 0)


def test_processes_that_share_the_cache_agree(client, server, ask):
    script = """
import sys
from chartproof import loop
from chartproof.llm import Client
from chartproof.prompts import Prompt
from chartproof.results import PromptRecord

prompt = Prompt([{"role": "user", "content": "Hi."}], PromptRecord(name="test", version="1", hash="0"))
print(loop.run(Client("model", base_url=sys.argv[1], cache=True).sample(prompt, 20, temperature=0.3)))
"""
    command = [sys.executable, "-c", script, server.url]
    runs = [subprocess.Popen(command, stdout=subprocess.PIPE, text=True) for _ in range(2)]
    outputs = {run.communicate(timeout=120)[0].strip() for run in runs}
    asked = len(server.requests)
    assert outputs == {str(ask(client(), 20))}
    assert len(server.requests) == asked
