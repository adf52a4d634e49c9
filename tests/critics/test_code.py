import pytest

from chartproof.chart import Chart
from chartproof.critics.code import CodeCritic


@pytest.fixture
def critic(energy_rows):
    return CodeCritic(Chart.from_rows(energy_rows, title="Electricity share"))


def test_a_reason_gives_the_true_value_once_and_cells_are_the_evidence(critic):
    wrong, right = critic.judge_all(["Solar was 30% in 2019.", "Coal fell from 24% in 2016 to 17% in 2019."])
    assert wrong.reason == "The value for Solar in 2019 is 26%."
    assert [(cell.row, cell.column, cell.value) for cell in wrong.cells] == [("2019", "Solar", 26)]
    assert right.reason == "Coal went from 24% in 2016 to 17% in 2019."
    assert [cell.value for cell in right.cells] == [24, 17]


@pytest.mark.parametrize(
    ("sentence", "cause"),
    [
        ("Wind was 26% in 2019.", "not_in_chart"),
        ("Solar rose thanks to subsidies.", "not_in_chart"),
        ("The growth of solar slowed.", "not_understood"),
        ("Le solaire a atteint 26 % en 2019.", "not_understood"),
        ("Which year do you mean?", "no_claim"),
    ],
)
def test_an_unverified_sentence_has_its_cause(critic, sentence, cause):
    assert critic.judge_all([sentence])[0].cause == cause


def test_only_a_sentence_that_leans_back_has_a_context(critic):
    sentences = ["Solar rose from 2016 to 2019.", "It peaked in 2019.", "Coal was 17% in 2019."]
    assert critic.contexts(sentences) == ["", sentences[0], ""]


def test_coverage_grows_with_what_matters(critic):
    dull, telling = ["Coal was 23% in 2017."], ["Solar rose while coal fell.", "Solar overtook coal in 2018."]
    assert critic.coverage(dull) < critic.coverage(telling[:1]) < critic.coverage(telling) <= 1
