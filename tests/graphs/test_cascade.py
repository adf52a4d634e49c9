import asyncio

import pytest

from chartproof import Judgement, ModelError, check, summarize
from chartproof.testing import FakeModel, cut_off, vote

TRUE = "Solar was 26% in 2019."
FALSE = "Solar was 40% in 2019."
OPEN = "Solar rose thanks to subsidies."
GREETING = "Hello!"


def verdicts(result):
    return [sentence.cause or sentence.verdict for sentence in result.sentences]


def voted_on(model):
    return [call.sentence for call in model.calls if call.task == "vote"]


def test_code_alone_leaves_open_what_it_cannot_settle(chart):
    text = f"{GREETING} {TRUE}\n\n{FALSE} {OPEN}"
    report = check(chart, text)
    assert [sentence.verdict for sentence in report.sentences] == [
        "unverified",
        "supported",
        "refuted",
        "unverified",
    ]
    assert report.faithfulness == pytest.approx(1 / 3)
    assert (report.text, report.fixed, report.usage.requests) == (text, None, 0)
    assert all(text[sentence.start : sentence.end] == sentence.text for sentence in report.sentences)


@pytest.mark.parametrize("text", [GREETING, "---"])
def test_text_with_no_claim_scores_nothing(chart, text):
    assert check(chart, text).faithfulness == 0


def test_only_open_sentences_are_asked_so_a_refutation_stands(chart, agreeable):
    report = check(chart, f"{GREETING} {TRUE} {FALSE} {OPEN}", critic=agreeable)
    assert verdicts(report) == ["no_claim", "supported", "refuted", "supported"]
    assert [sentence for sentence, _ in agreeable.asked] == [OPEN]


def test_a_question_is_asked_once_for_each_context(chart, agreeable):
    leaning = "It owes much to the weather."
    coal = "Coal was 17% in 2019."
    summarize(
        chart,
        drafts=[OPEN, OPEN, f"{TRUE} {leaning}", f"{TRUE} {leaning}", f"{coal} {leaning}"],
        critic=agreeable,
    )
    assert sorted(agreeable.asked) == [(leaning, coal), (leaning, TRUE), (OPEN, "")]


@pytest.mark.parametrize(
    ("critic", "asked"), [("code", set()), ("auto", {OPEN}), ("model", {TRUE, FALSE, OPEN})]
)
def test_the_critic_setting_says_what_goes_to_the_votes(chart, critic, asked):
    model = FakeModel(vote("supported"))
    report = check(chart, f"{TRUE} {FALSE} {OPEN}", model=model, critic=critic)
    assert set(voted_on(model)) == asked
    assert report.usage.requests == model.samples == 7 * len(asked)  # the seventh yes of eight settles it
    assert [prompt.name for prompt in report.prompts] == ["vote"] * bool(asked)


@pytest.mark.parametrize("reply", ["Bananas.", cut_off(vote("supported"))])
def test_unusable_votes_leave_the_sentence_unverified(chart, reply):
    report = check(chart, f"{TRUE} {OPEN}", model=FakeModel(reply))
    assert verdicts(report) == ["supported", "critic_failed"]
    assert "votes failed" in report.warnings[0]


@pytest.mark.parametrize("run", [lambda chart, **how: check(chart, OPEN, **how), summarize])
@pytest.mark.parametrize("error", [RuntimeError("down"), ModelError("bad key")])
def test_a_model_that_never_answers_ends_the_run(chart, run, error):
    with pytest.raises(ModelError, match=str(error)):
        run(chart, model=FakeModel(error), retries=0)


def test_a_dead_model_that_is_not_needed_does_no_harm(chart):
    assert check(chart, TRUE, model=FakeModel(RuntimeError("down"))).faithfulness == 1


@pytest.mark.parametrize("fault", [lambda: 1 / 0, lambda: True])
def test_a_faulty_critic_costs_one_sentence(chart, fault):
    class Critic:
        async def judge(self, chart, sentence, context):
            return fault() if sentence == OPEN else Judgement(verdict="supported", score=1)

    report = check(chart, f"{TRUE} {OPEN}", critic=Critic(), preset="paper")
    assert verdicts(report) == ["supported", "critic_failed"]
    assert report.warnings[0].startswith("1 judgement failed: ")


def test_a_critics_own_correction_is_not_trusted(chart):
    class Critic:
        def judge(self, chart, sentence, context):
            return Judgement(verdict="refuted", score=0, correction="Solar is magic.")

    assert check(chart, f"{TRUE} {OPEN}", critic=Critic(), fix=True).fixed.strip() == TRUE


def test_an_own_critic_is_held_to_the_concurrency(chart):
    running, counts = set(), []

    class Critic:
        async def judge(self, chart, sentence, context):
            running.add(sentence)
            counts.append(len(running))
            await asyncio.sleep(0.02)
            running.remove(sentence)
            return Judgement(verdict="supported", score=1)

    check(
        chart,
        " ".join(f"Remark {i} is here." for i in range(9)),
        critic=Critic(),
        preset="paper",
        concurrency=3,
    )
    assert len(counts) == 9
    assert max(counts) <= 3


def test_fix_corrects_and_drops_but_reports_on_the_text_as_given(chart):
    report = check(chart, f"{FALSE} {OPEN}", fix=True)
    assert report.fixed.strip() == report.sentences[0].correction == TRUE
    assert (report.sentences[0].verdict, report.faithfulness) == ("refuted", 0)


@pytest.mark.parametrize(
    ("offer", "accepted"),
    [
        (TRUE, True),  # by code
        ("Solar enjoyed a sunny run.", True),  # by the votes
        (FALSE, False),  # refuted by code, whatever the votes would say
        ("Solar rose by magic.", False),
        (f"{TRUE} Solar rose by magic.", False),
        (GREETING, False),
    ],
)
def test_a_rewrite_is_judged_again_before_it_is_used(chart, offer, accepted):
    def reply(call):
        if call.task == "rewrite":
            return offer
        return vote("not_stated" if "magic" in call.sentence or call.sentence == OPEN else "supported")

    lead = "Coal was 17% in 2019."
    report = check(chart, f"{lead} {OPEN}", model=FakeModel(reply), rewrite=True, fix=True)
    assert report.sentences[1].correction == (offer if accepted else None)
    assert report.fixed.strip() == (f"{lead} {offer}" if accepted else lead)

    summary = summarize(chart, drafts=[f"{lead} {OPEN}"], model=FakeModel(reply), rewrite=True)
    assert summary.text == report.fixed.strip()
    assert all(sentence.verdict == "supported" for sentence in summary.sentences)


@pytest.mark.parametrize("marker", ["", "* "])
def test_a_rewrite_keeps_its_place_in_a_list_and_carries_its_own_verdict(chart, marker):
    offer = "Solar enjoyed a sunny run."

    def reply(call):
        if call.task == "rewrite":
            return marker + offer
        return vote("supported", "Rays.") if offer in call.sentence else vote("not_stated", "No cause.")

    summary = summarize(chart, drafts=[f"- {TRUE}\n- {OPEN}"], model=FakeModel(reply), rewrite=True)
    assert summary.text == f"- {TRUE}\n- {offer}"
    rewritten = summary.sentences[1]
    assert (rewritten.critic, rewritten.score, rewritten.reason) == ("model", 7 / 8, "Rays.")


def test_rewriting_is_off_unless_asked_for(chart):
    model = FakeModel(vote("not_stated"))
    check(chart, OPEN, model=model, fix=True)
    assert {call.task for call in model.calls} == {"vote"}


def test_a_key_in_a_critics_error_stays_out_of_the_report(energy_rows, monkeypatch):
    class Leaky:
        def judge(self, chart, sentence, context):
            raise RuntimeError("Refused: private-value")

    monkeypatch.setenv("JUDGE_API_KEY", "private-value")
    shown = check(energy_rows, "Subsidies helped Solar.", critic=Leaky()).model_dump_json()
    assert "Refused: [key]" in shown
    assert "private-value" not in shown
