import pytest

from chartproof import Chart


@pytest.fixture(scope="session")
def chart():
    rows = [["Year", "Solar", "Coal"], [2017, 8.5, 36], [2018, 11, 33], [2019, 24, 21], [2020, 31, 14]]
    return Chart.from_rows(rows, title="U.S. electricity share (%)")
