import pytest

from chartproof import ledger, loop
from chartproof.chart import Chart
from chartproof.claims.facts import facts
from chartproof.errors import ModelError
from chartproof.llm import Client
from chartproof.testing import FakeModel, cut_off
from chartproof.writers.model import ModelWriter

CHART = Chart.from_rows([["Year", "Solar"], ["2018", "21%"], ["2019", "26%"]], title="Electricity share")


def write(model, n=1, chart=CHART, length="short", grounded=True):
    writer = ModelWriter(Client(model), temperature=0.7, length=length, grounded=grounded)
    return loop.run(writer.write(chart, n))


@pytest.mark.parametrize(
    "reply",
    [
        "Solar rose.",
        "Sure! Here's a short summary of the chart:\n\nSolar rose.",
        "**Summary:** Solar rose.",
        "## Description\nSolar rose.",
        'Alt text: "Solar rose."',
        "```text\nSolar rose.\n```",
        "<think>Coal fell.</think>\nSolar rose.",
        "Coal fell.</think>Solar rose.",
    ],
)
def test_drafts_come_back_clean(reply):
    assert write(FakeModel(reply)) == ["Solar rose."]


@pytest.mark.parametrize(
    "draft", ['"Solar" beat "Coal"', "Here is the peak: 26%.", "Summary judgments rose."]
)
def test_content_is_not_mistaken_for_wrapping(draft):
    assert write(FakeModel(draft)) == [draft]


def test_failed_drafts_are_left_out_and_counted():
    model = FakeModel(["One.", cut_off("Tw"), cut_off("Thr"), OSError("gone"), "Here is a summary:", "Six."])
    with ledger.recording() as entries:
        assert write(model, 6) == ["One.", "Six."]
    assert entries.warnings == [
        "2 drafts failed: the reply was cut off at the token limit.",
        "1 draft failed: the request failed (gone).",
        "1 draft failed: the reply held no summary.",
    ]
    assert [record.name for record in entries.prompts] == ["write"]


def test_useless_answers_give_no_drafts_but_no_answer_is_an_error():
    assert write(FakeModel(""), 3) == []
    with pytest.raises(ModelError, match="gone"):
        write(FakeModel(OSError("gone")), 3)


@pytest.mark.parametrize("grounded", [True, False])
def test_facts_are_shown_only_when_grounded(grounded):
    write(model := FakeModel("A."), grounded=grounded)
    assert (facts(CHART)[0] in model.calls[0]) == grounded
    assert model.calls[0].temperature == 0.7


def test_lengths():
    model = FakeModel("Solar rose\nto 26%.")
    assert write(model, length="alt") == ["Solar rose to 26%."]
    write(model, length="short")
    write(model, length="detailed")
    examples = [len(call.messages[2].text) for call in model.calls]
    assert examples == sorted(set(examples))


def test_both_the_model_and_the_user_are_told_when_rows_are_left_out():
    chart = Chart.from_rows([["Shop", "Sales"], *([f"Shop {i}", str(i)] for i in range(5000))])
    with ledger.recording() as entries:
        write(model := FakeModel("A."), chart=chart)
    assert "rows left out" in model.calls[0]
    assert "only some rows" in entries.warnings[0]
