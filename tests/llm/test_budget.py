"""Budgets, and the estimates to set them by."""

import asyncio
import re
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress

import pytest
from hypothesis import given
from hypothesis import strategies as st

from chartproof import InputError, Pipeline, loop
from chartproof.cli import main
from chartproof.errors import BudgetError
from chartproof.llm.budget import Budget
from chartproof.llm.prices import listed_price
from chartproof.llm.tokens import fewest_tokens, most_tokens
from chartproof.prompts import Prompt
from chartproof.results import Estimate, PromptRecord, Usage
from chartproof.testing import FakeModel, vote

pytestmark = pytest.mark.usefixtures("no_backoff")

OPEN = "Subsidies helped Solar."
MANY = " ".join(f"{cause} helped Solar." for cause in ("Subsidies", "Taxes", "Sunshine", "Luck", "Laws"))
PRICES = {"input_price": 1, "output_price": 100}


def test_a_stopped_run_keeps_its_replies_and_the_next_goes_on(pipeline, server, energy_rows, cache):
    stopped = pipeline(max_requests=3)
    with pytest.raises(BudgetError, match="max_requests is 3"):
        stopped.check(energy_rows, MANY)
    assert len(server.requests) == stopped.usage.requests == 3
    report = pipeline().check(energy_rows, MANY)
    assert report.faithfulness == 1
    assert (report.usage.cached, len(server.requests)) == (
        3 * 2,
        pipeline(cache=False).check(energy_rows, MANY).usage.requests,
    )
    assert pipeline(max_requests=0).check(energy_rows, MANY).sentences == report.sentences


def test_the_command_says_what_was_spent_and_what_was_not(pipeline, server, cache, capsys, pytestconfig):
    chart = pytestconfig.rootpath / "examples/energy.csv"
    command = ["check", str(chart), OPEN, "--model", "model", "--base-url", server.url]
    assert main([*command, "--max-requests", "1"]) > 1
    assert re.search(r"requests: 1;.*\n.*error: Stopped at the budget", capsys.readouterr().err)
    assert main(command) == main(command) == 0
    assert capsys.readouterr().err.endswith(
        "requests: 0; tokens: 0 in, 0 out; $0.0000; replies from the cache: 7\n"
    )
    assert main([*command, "--no-cache", "--max-requests", "0"]) > 1


def test_one_budget_holds_across_threads_and_runs(pipeline, server, energy_rows):
    shared = pipeline(max_cost=0.02, max_tokens=20, **PRICES)

    def run(_):
        with pytest.raises(BudgetError, match=r"max_cost is \$0.02"):
            while True:
                shared.check(energy_rows, MANY)

    with ThreadPoolExecutor(4) as threads:
        list(threads.map(run, range(4)))
    assert shared.usage.cost == pytest.approx(len(server.requests) * (100 * 1 + 10 * 100) / 1e6)
    assert 0.015 < shared.usage.cost <= 0.02


def test_near_its_end_a_budget_buys_fewer_samples_at_a_time(pipeline, server, energy_rows):
    summary = pipeline(max_cost=0.35, critic="code", **PRICES).summarize(energy_rows)
    assert [request.n for request in server.requests] == [3, 3, 3, 1]  # one reply could cost $0.10
    assert len(summary.candidates) == 10


def test_retries_count_as_requests(pipeline, server, energy_rows):
    server.answer = lambda request: request.error(500)
    with pytest.raises(BudgetError):
        pipeline(max_requests=2).summarize(energy_rows)
    assert len(server.requests) == 2


def test_a_model_that_reports_no_tokens_is_charged_the_most(energy_rows):
    model = FakeModel(vote("supported"))
    with pytest.raises(BudgetError):
        Pipeline(model, max_cost=0.35, **PRICES).check(energy_rows, OPEN)
    assert model.samples == 3


def test_max_cost_needs_a_price(pipeline):
    for make in (pipeline, lambda **more: Pipeline(FakeModel(""), **more)):
        with pytest.raises(InputError, match=r"price .* is not known.*--input-price"):
            make(max_cost=1)
    with pytest.raises(InputError, match="price"):
        pipeline("openai/gpt-4.1", max_cost=1)  # on a server that is not OpenAI's
    with pytest.raises(InputError, match="go together"):
        pipeline(input_price=1)
    for name in ("openai/gpt-4.1", "anthropic/claude-haiku-4-5", "gemini/gemini-2.5-flash"):
        assert Pipeline(name, max_cost=1).usage == Usage()
    assert listed_price("anthropic/gpt-4.1") is None


@given(st.floats(0, 5), st.lists(st.tuples(st.integers(1, 5), st.floats(0, 1), st.floats(0, 1)), max_size=20))
def test_requests_at_once_never_pass_the_limit(limit, requests):
    budget, paid = Budget(max_cost=limit), []

    async def request(samples, most, share):
        with suppress(BudgetError):
            async with budget.hold(samples, lambda n: n * most) as hold:
                await asyncio.sleep(0)
                hold.cost *= share
                paid.append(hold.cost)

    async def together():
        await asyncio.gather(*(request(*each) for each in requests))

    loop.run(together())
    assert sum(paid) <= limit + 1e-9
    assert len(paid) == len(requests) or sum(paid) + 1 > limit


@given(st.text())
def test_the_bounds_on_tokens_are_in_order(text):
    prompt = Prompt([{"role": "user", "content": text}], PromptRecord(name="test", version="1", hash="0"))
    assert 0 <= fewest_tokens(prompt) <= most_tokens(prompt)


@pytest.mark.parametrize(
    ("settings", "job"),
    [
        ({}, {}),
        ({"preset": "paper"}, {}),
        ({}, {"drafts": [OPEN, MANY]}),
        ({}, {"language": "fr"}),
        ({}, {"text": MANY}),
        ({"rewrite": True, "threshold": 0.1}, {"text": f"{MANY} Coal rose as wages fell.", "fix": True}),
    ],
)
def test_an_estimate_holds_the_run_and_then_is_nothing(pipeline, server, energy_rows, cache, settings, job):
    runner = pipeline(**settings, **PRICES)
    before = runner.estimate(energy_rows, **job)
    assert not server.requests and runner.usage == Usage()
    usage = (runner.check if "text" in job else runner.summarize)(energy_rows, **job).usage
    assert 0 < before.least.requests <= usage.requests <= before.most.requests
    assert 0 < before.least.cost < before.most.cost > usage.cost
    after = runner.estimate(energy_rows, **job)
    assert after.least == after.most == Usage()


def test_an_estimate_counts_only_open_sentences_and_uncached_samples(pipeline, energy_rows, cache):
    def requests(runner, *text):
        estimate = runner.estimate(energy_rows, *text)
        return estimate.least.requests, estimate.most.requests

    assert requests(pipeline(), "Solar was 26% in 2019.") == (0, 0)
    assert requests(pipeline(), f"Solar was 26% in 2019. {OPEN}") == (1, 8)
    assert requests(Pipeline(FakeModel("")), OPEN) == (2, 8)
    pipeline().summarize(energy_rows)
    assert requests(pipeline(candidates=12, critic="code")) == (1, 2)
    pipeline().check(energy_rows, OPEN)
    assert requests(pipeline(votes=12), OPEN) == (1, 12 - 7)


def test_estimates_add_up_and_say_what_is_unknown(pipeline, energy_rows):
    one = pipeline().estimate(energy_rows, OPEN)
    assert one.most.cost is None and "price is not known" in one.notes[0]
    two = sum([one, one], Estimate())
    assert (two.most.requests, two.notes) == (16, one.notes)
    assert Pipeline().estimate(energy_rows).most == Usage()
    with pytest.raises(InputError, match="empty"):
        pipeline().estimate(energy_rows, " ")


def test_an_estimate_never_calls_a_stage_of_the_users(pipeline, energy_rows):
    calls = []

    class Costly:
        write = judge = calls.append

    estimate = pipeline(writer=Costly(), critic=Costly(), rewrite=True).estimate(energy_rows)
    assert not calls
    assert sum("left out" in note for note in estimate.notes) == 2
