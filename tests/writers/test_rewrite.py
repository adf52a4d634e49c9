import pytest

from chartproof import ledger, loop
from chartproof.chart import Chart
from chartproof.llm import Client
from chartproof.testing import FakeModel, cut_off
from chartproof.writers.rewrite import Rewriter

CHART = Chart.from_rows([["Year", "Solar"], ["2018", "21%"], ["2019", "26%"]], title="Electricity share")


def rewrite(model, chart=CHART):
    with ledger.recording() as entries:
        text = loop.run(Rewriter(Client(model)).rewrite(chart, "It fell.", "Solar rose.", "Solar is small."))
    return text, entries.warnings


def test_the_model_sees_the_sentence_its_context_and_the_problem():
    model = FakeModel('Corrected sentence: "It rose."')
    assert rewrite(model) == ("It rose.", [])
    [call] = model.calls
    assert (call.task, call.sentence) == ("rewrite", "It fell.")
    assert '<problem>\n"Solar rose."' in call
    assert '<context>\n"Solar is small."' in call


@pytest.mark.parametrize("reply", ["NONE", "**None.**", "It fell."])
def test_the_model_may_have_nothing_to_offer(reply):
    assert rewrite(FakeModel(reply)) == (None, [])


@pytest.mark.parametrize("reply", ["", "It rose.\n\nI changed the verb.", cut_off("It ro"), OSError()])
def test_a_failure_is_a_warning(reply):
    text, [warning] = rewrite(FakeModel(reply))
    assert text is None
    assert warning.startswith("1 rewrite failed")


def test_a_table_too_large_to_show_is_not_sent():
    chart = Chart.from_rows([["Shop", "Sales"], *([f"Shop {i}", str(i)] for i in range(5000))])
    text, [warning] = rewrite(model := FakeModel("It rose."), chart)
    assert (text, model.samples) == (None, 0)
    assert "too large" in warning
