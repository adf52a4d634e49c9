"""The model path against `transformers serve` with SmolLM2-135M.

A model this small writes and votes badly, so these tests hold it only to what must be so whatever it says.
"""

import json
import re
import subprocess
import sys

import pytest

from chartproof import Chart, Entity, Pipeline, Report, loop
from chartproof.critics.code import CodeCritic
from chartproof.grammar.lexicon import Lexicon
from chartproof.llm import Client
from chartproof.llm.replies import CUT_OFF, Reply
from chartproof.localize.translation import Mention, Translator

pytestmark = pytest.mark.slow

MODEL = "HuggingFaceTB/SmolLM2-135M-Instruct"
TRUE = "Solar was 26% in 2019."
OPEN = "Solar rose thanks to subsidies."


@pytest.fixture(scope="module")
def url(serving):
    with serving(MODEL) as url:
        yield url


@pytest.fixture(params=[MODEL, f"hosted_vllm/{MODEL}"], ids=["openai", "litellm"])
def name(request):
    return request.param


def test_every_sample_arrives_from_a_server_that_ignores_n(url, name, ask, entries):
    replies = ask(Client(name, base_url=url, max_tokens=64), 3, "What is the capital of France?")
    assert len(replies) == entries.usage.requests == 3
    assert any("Paris" in reply.text for reply in replies)
    assert entries.usage.input_tokens > 0
    assert entries.usage.output_tokens > 0


def test_a_reply_that_meets_the_token_limit_is_not_used(url, name, ask):
    client = Client(name, base_url=url, max_tokens=4)
    assert ask(client, 1, "Tell a long story about the sea.") == [Reply(problem=CUT_OFF)]


def test_summarize_passes_only_what_was_checked(url, name, energy_rows):
    chart = Chart.from_rows(energy_rows, title="Electricity share")
    pipeline = Pipeline(name, base_url=url, candidates=2, length="alt", critic="code", timeout=600)
    summary = pipeline.summarize(chart)
    assert summary.usage.requests == 2
    assert [prompt.name for prompt in summary.prompts] == ["write"]
    assert summary.candidates[0].text != Pipeline(length="alt", candidates=1).summarize(chart).text
    again = CodeCritic(chart).judge_all([sentence.text for sentence in summary.sentences])
    assert {judgement.cause or judgement.verdict for judgement in again} - {"no_claim"} == {"supported"}


def test_a_translation_keeps_its_names_and_numbers_or_is_refused(url, entries):
    translator = Translator(Client(MODEL, base_url=url, max_tokens=64, timeout=600), Lexicon())
    japan = Mention(9, 14, Entity(name="Japon", language="fr", semantic_type="Country"))
    text = loop.run(translator.translate("Sales in Japan rose by 2.5% in 2019.", [japan], "fr"))
    assert [prompt.name for prompt in entries.prompts] == ["translate"]
    assert entries.usage.input_tokens > 500 and entries.usage.output_tokens > 0
    if text is None:
        assert entries.usage.requests == 2 and entries.warnings[0].startswith("1 translation failed")
    else:
        assert "Japon" in text and sorted(re.findall(r"\d+(?:,\d+)?", text)) == ["2,5", "2019"]


def test_check_puts_what_code_left_open_to_the_votes(url, tmp_path, energy_rows):
    (tmp_path / "energy.json").write_text(json.dumps(energy_rows))
    command = [sys.executable, "-m", "chartproof", "check", tmp_path / "energy.json", f"{TRUE} {OPEN}"]
    options = ["--model", MODEL, "--base-url", url, "--votes", "2", "--timeout", "600", "--json"]
    run = subprocess.run([*command, *options], capture_output=True, text=True)
    report = Report.model_validate_json(run.stdout)
    settled, voted = report.sentences
    assert (settled.critic, settled.verdict, voted.critic) == ("code", "supported", "model")
    assert (voted.verdict == "supported") == (voted.score == 1) == (run.returncode == 0)
    assert [prompt.name for prompt in report.prompts] == ["vote"]
    assert 1 <= report.usage.requests <= 2
    assert report.usage.input_tokens > 500  # the instructions and examples reached the model
    assert report.usage.output_tokens > 0
