import csv
import io
import math
import subprocess
import sys

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from pydantic import ValidationError

from chartproof.chart import Chart
from chartproof.errors import InputError

NUMBERS = st.decimals(-9999, 9999, places=2).map(str)
LABELS = [
    [str(year) for year in range(2010, 2020)],
    [f"Q{quarter} '{year}" for year in (18, 19) for quarter in (1, 2, 3, 4)],
    ["Oslo", "Rome", "Lima", "São Paulo", "Washington, D.C.", "Other"],
]
AWKWARD = [
    *["", "-", "0", "1", "2", "-3.5", "1,200", "1.200", "2,5", "7%", "$3bn", "4m", "<1", "1e99", "45306"],
    *["2019", "2020*", "2021F", "Q1", "Jan", "Jun 20", "01/02/2020", "2018/19", "2003 KDHS", "Change"],
    *["Year", "Month", "Date", "Rank", "Unit", "Total", "Other", "World", "Average", "All adults", "EU"],
    *["Sales ($m)", "(%)", "in millions", "TITLE", "Source:", "* Forecast", "*", "---", "#", "a", "b"],
]
CELLS = st.sampled_from(AWKWARD) | st.sampled_from(AWKWARD) | st.text(max_size=8) | st.floats() | st.none()


@st.composite
def tables(draw):
    labels = draw(st.lists(st.sampled_from(draw(st.sampled_from(LABELS))), min_size=2, unique=True))
    series = ["Solar", "Coal (%)", "Sales in million euros"][: draw(st.integers(1, 3))]
    body = [[label, *(draw(NUMBERS | st.just("-")) for _ in series)] for label in labels]
    body[0][1] = draw(NUMBERS)
    return [["Name", *series], *body]


@given(tables())
def test_a_table_comes_back_as_it_was_given(rows):
    chart = Chart.from_rows(rows)
    assert chart.to_rows() == rows
    assert Chart.from_rows(csv.reader(io.StringIO(chart.to_csv()))) == chart


@given(tables(), st.randoms())
def test_row_order_changes_nothing_but_the_order(rows, random):
    header, *body = rows
    first, second = (Chart.from_rows([header, *random.sample(body, len(body))]) for _ in range(2))
    assert dict(zip(first.rows, first.values, strict=True)) == dict(
        zip(second.rows, second.values, strict=True)
    )
    assert first.columns == second.columns


@settings(max_examples=400)
@given(
    st.integers(1, 5).flatmap(lambda n: st.lists(st.lists(CELLS, min_size=n - 1, max_size=n), max_size=6)),
    st.sampled_from(AWKWARD) | st.text(max_size=20),
)
def test_any_table_gives_a_sound_chart_or_a_one_line_error(rows, title):
    try:
        chart = Chart.from_rows(rows, title=title)
    except InputError as error:
        assert len(str(error).splitlines()) == 1
        return
    values = [value for row in chart.values for value in row if value]
    assert values
    assert all(math.isclose(value.amount, value.number * value.unit.scale) for value in values)
    for labels in (chart.rows, chart.columns):
        assert len({label.period is None for label in labels if label.role == "item"}) == 1
    assert Chart.model_validate_json(chart.model_dump_json()) == chart


def test_estimated_marks_every_value(energy_rows):
    assert not Chart.from_rows(energy_rows).estimated
    chart = Chart.from_rows(energy_rows, estimated=True)
    assert all(value.estimated for row in chart.values for value in row)
    assert chart.to_rows() == energy_rows


def test_text_stays_text_in_a_spreadsheet():
    rows = [["Name", "@Change"], ["=1+1", "-4.5%"], ["+A1", "-"], ["-2+3", "+3%"]]
    assert Chart.from_rows(rows).to_csv() == "Name,'@Change\n'=1+1,-4.5%\n'+A1,-\n'-2+3,+3%\n"


@pytest.mark.parametrize(
    "change",
    [
        {"version": 2},
        {"values": []},
        {"values": [[None, None]] * 4},
        {"detail_names": ["x"]},
        {"column_order": [0]},
    ],
)
def test_a_chart_that_does_not_hold_together_is_invalid(energy_rows, change):
    with pytest.raises(ValidationError):
        Chart.model_validate(Chart.from_rows(energy_rows).model_dump() | change)


def test_reading_a_plain_csv_loads_no_heavy_library():
    code = "import sys, chartproof.derender.tables as t; t.read_table(b'a,b\\nc,1'); print(*sys.modules)"
    loaded = subprocess.run([sys.executable, "-c", code], capture_output=True, text=True, check=True).stdout
    assert "chartproof.chart.build" in loaded.split()
    assert {"narwhals", "pandas", "numpy", "PIL", "langgraph"}.isdisjoint(loaded.split())
