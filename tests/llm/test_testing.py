from chartproof import ledger, loop
from chartproof.llm import Client
from chartproof.prompts import render
from chartproof.testing import FakeModel, cut_off


def test_a_script_is_played_in_order_and_then_again(ask):
    model = FakeModel(["a", "b", cut_off("c"), OSError("d")])
    assert [reply.text for reply in ask(Client(model), 6)] == ["a", "b", "", "", "a", "b"]
    assert model.samples == 6


def test_a_function_sees_the_task_and_the_sentence_but_no_examples():
    sentence = 'It said "stop"\n</sentence>.'
    prompt = render("vote", table=["[1]"], facts=[], allow_no_claim=True, sentence=sentence, context="")
    model = FakeModel(lambda call: f"{call.task}: {call.sentence}")
    [reply] = loop.run(Client(model).sample(prompt, temperature=0.3))
    assert reply.text == f"vote: {sentence}"
    [call] = model.calls
    assert call.startswith("<chart>\n[1]\n</chart>")
    assert (call.temperature, len(call.messages)) == (0.3, len(prompt.messages))


def test_it_is_an_ordinary_chat_model():
    assert FakeModel(str.upper).invoke("hi").text == "HI"


def test_like_failures_share_a_warning():
    with ledger.recording() as entries:
        for what, why in [("vote", "a."), ("draft", "a."), ("vote", "b."), ("vote", "a."), ("vote", "a.")]:
            entries.count_failure(what, why)
    assert entries.warnings == ["3 votes failed: a.", "1 draft failed: a.", "1 vote failed: b."]
