import pytest

from chartproof import Chart, Judgement


@pytest.fixture
def chart(energy_rows):
    return Chart.from_rows(energy_rows, title="Electricity share")


class Agreeable:
    """A critic that supports whatever it is asked."""

    def __init__(self):
        self.asked = []

    def judge(self, chart, sentence, context):
        self.asked.append((sentence, context))
        return Judgement(verdict="supported", score=1, critic="mine")


@pytest.fixture
def agreeable():
    return Agreeable()
