from datetime import date, datetime
from decimal import Decimal

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from chartproof.chart import Chart
from chartproof.errors import InputError


def column(*cells, header="Value", **options):
    rows = [[f"Item {chr(97 + index)}", cell] for index, cell in enumerate(cells)]
    return Chart.from_rows([["Name", header], *rows], **options)


def amounts(chart):
    return [row[0] and row[0].amount for row in chart.values]


@pytest.mark.parametrize(
    ("cell", "amount", "step", "unit"),
    [
        ("1,200", 1200, 1, ""),
        ("1 200", 1200, 1, ""),
        ("1'200.50", 1200.5, 0.01, ""),
        ("1,23,456", 123456, 1, ""),
        ("1.234,5", 1234.5, 0.1, ""),
        ("-4.5%", -4.5, 0.1, "percent"),
        ("−4,5 %", -4.5, 0.1, "percent"),
        ("１２．５％", 12.5, 0.1, "percent"),
        ("+3 pp", 3, 1, "percentage points"),
        ("$3.2bn", 3.2e9, 1e8, "dollars"),
        ("-$5", -5, 1, "dollars"),
        ("$(1,200)", -1200, 1, "dollars"),
        ("€5m", 5e6, 1e6, "euros"),
        ("2 Million Euros", 2e6, 1e6, "euros"),
        ("USD 7", 7, 1, "U.S. dollars"),
        ("Rs.500", 500, 1, "rupees"),
        ("$.50", 0.5, 0.01, "dollars"),
        ("CHF 5.-", 5, 1, "Swiss francs"),
        ("1 234,50 руб.", 1234.5, 0.01, "Russian rubles"),
        ("1.2k", 1200, 100, ""),
        ("1.5e3", 1500, 100, ""),
        ("12 kg", 12, 1, "kg"),
        ("17*", 17, 1, ""),
        ("**17**", 17, 1, ""),
        (".5", 0.5, 0.1, ""),
        (0.1 + 0.2, 0.3, 0.1, ""),
        (Decimal("2.50"), 2.5, 0.01, ""),
    ],
)
def test_a_cell_gives_its_amount_precision_and_unit(cell, amount, step, unit):
    value = column(cell).values[0][0]
    assert (value.amount, value.step, value.unit.name) == (amount, step, unit)


@pytest.mark.parametrize(
    "cell", ["", "-", "–", "n/a", "NaN", "..", "#DIV/0!", None, float("nan"), float("inf")]
)
def test_a_gap_is_not_zero(cell):
    chart = column("0", cell, "3")
    assert amounts(chart) == [0, None, 3]
    assert not chart.warnings


@pytest.mark.parametrize(
    "cell", ["<1", "10-20", "3rd", "1:30", "1/2", "won 4", "1e999", "9" * 400, "pending"]
)
def test_what_is_no_exact_number_is_a_gap_with_a_warning(cell):
    chart = column("5", cell, "3")
    assert amounts(chart) == [5, None, 3]
    assert "not an exact number" in chart.warnings[0]
    assert chart.to_rows()[2][1] == cell


def test_a_cell_may_call_itself_an_estimate():
    assert [row[0].estimated for row in column("~5", "6 (est.)", "7").values] == [True, True, False]


def test_one_decimal_mark_holds_for_the_whole_table():
    assert amounts(column("1.200", "3,5", "4,25")) == [1200, 3.5, 4.25]
    assert amounts(column("1.200", "3.5")) == [1.2, 3.5]
    assert amounts(column(1.125, "3,5")) == [1.125, 3.5]


def test_a_doubtful_mark_is_shown():
    assert "thousands separator" in column("950", "1.200").warnings[0]
    assert "thousands separator" in column("1.200 €").warnings[0]
    assert "mixes" in column("1.5", "2,5").warnings[0]
    with pytest.raises(InputError, match='"1,200" could be read two ways'):
        column("1.5", "2,5", "1,200")


def test_a_sign_in_the_first_cell_covers_the_column_but_one_in_the_last_does_not():
    assert {row[0].unit.name for row in column("$10", "12", "14").values} == {"dollars"}
    assert [row[0].unit.kind for row in column("10", "12", "20%").values] == ["none", "none", "percent"]


def test_a_scale_is_lent_only_to_numbers_of_like_size():
    lent = column("$3.2bn", "4.1")
    assert amounts(lent) == [3.2e9, 4.1e9]
    assert "no scale of its own" in lent.warnings[0]
    assert amounts(column("1.2k", "950")) == [1200, 950]


def test_m_is_millions_or_meters_by_the_words_around_it():
    assert amounts(column("8m", "9m", header="Height")) == [8, 9]
    assert amounts(column("8m", "9m", header="Subscribers")) == [8e6, 9e6]


def test_k_is_kelvins_beside_a_temperature():
    assert amounts(column("300 K", "4000K", header="Temperature")) == [300, 4000]


def test_a_number_that_is_written_as_text_is_read_as_text():
    assert amounts(column(np.timedelta64(5, "D"))) == [5]


def test_labels_are_one_clean_line():
    labels = ["\x1b[32mOslo\x1b[0m", " New\n York\u200b", date(2020, 3, 5), datetime(2020, 3, 6)]
    chart = Chart.from_rows([["Name", "Value"], *([label, 1] for label in labels)])
    assert [row.text for row in chart.rows] == ["Oslo", "New York", "2020-03-05", "2020-03-06"]


@given(
    digits=st.integers(-(10**12), 10**12),
    places=st.sampled_from([1, 2, 4]),
    marks=st.sampled_from([",.", ".,", " ,", " .", "'."]),
    dress=st.sampled_from([("{}", 1), ("{}%", 1), ("${}", 1), ("{} €", 1), ("£{}bn", 10**9), ("{}k", 1000)]),
)
def test_a_number_reads_back_however_it_is_written(digits, places, marks, dress):
    number = Decimal(digits).scaleb(-places)
    form, scale = dress
    cell = form.format(f"{number:,f}".translate(str.maketrans(",.", marks)))
    value = column(cell).values[0][0]
    assert (value.text, value.number, value.amount) == (cell, float(number), float(number * scale))
    assert value.step == float(Decimal(scale).scaleb(-places))


@given(st.floats(-1e30, 1e30).filter(lambda number: abs(number) > 1e-30))
def test_a_float_keeps_its_value(number):
    assert column(number).values[0][0].amount == pytest.approx(number, rel=1e-14, abs=0)
