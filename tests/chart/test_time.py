from datetime import date, timedelta

import pytest
from hypothesis import given
from hypothesis import strategies as st

from chartproof.chart import Chart
from chartproof.chart.periods import parse_period


def axis(*labels, header="", title="", notes=()):
    rows = [[header, "Value"], *([label, "1"] for label in labels), *([note] for note in notes)]
    return Chart.from_rows(rows, title=title)


def in_order(labels):
    return [label.text for label in sorted(labels, key=lambda label: label.period.start)]


def forecasts(chart):
    return [label.name for label in (*chart.rows, *chart.columns) if label.forecast]


@pytest.mark.parametrize(
    ("text", "start", "months", "grain"),
    [
        ("2019*", 2019, 12, "year"),
        ("'98", 1998, 12, "year"),
        ("FY21", 2021, 12, "year"),
        ("Q3 '24", 2024.5, 3, "quarter"),
        ("2024-Q3", 2024.5, 3, "quarter"),
        ("third quarter of 2024", 2024.5, 3, "quarter"),
        ("H2 2020", 2020.5, 6, "half"),
        ("Apr 2020", 2020.25, 1, "month"),
        ("2020-04", 2020.25, 1, "month"),
        ("2018/19", 2018.5, 12, "season"),
        ("2018 - 19", 2018.5, 12, "season"),
        ("1990s", 1990, 120, "span"),
        ("2010-2014", 2010, 60, "span"),
        ("Jul 2018 - Jun 2019", 2018.5, 12, "span"),
        ("July", 0.5, 1, "month"),
    ],
)
def test_a_label_names_its_period(text, start, months, grain):
    period = parse_period(text)
    assert (period.start, period.grain) == (start, grain)
    assert (period.end - period.start) * 12 == pytest.approx(months)


@pytest.mark.parametrize(
    "text", ["", "Oslo", "18-24", "65+", "2021-02-30", "Q5 2020", "03/04/2020", "Jun 20"]
)
def test_no_period_is_guessed(text):
    assert parse_period(text) is None


@pytest.mark.parametrize(
    "labels",
    [
        ["'98", "'99", "'00", "'01"],
        ["98/99", "99/00", "00/01"],
        ["Q4 '19", "Q1 '20", "Q2 '20"],
        ["Nov 19", "Dec 19", "Jan 20"],
        ["Nov", "Dec", "Jan", "Feb"],
        ["Dec 30", "Dec 31", "Jan 1"],
        ["2010-11", "2010-12", "2011-01"],
        ["2010-11", "2011-12", "2012-13"],
        ["12/01/2020", "13/01/2020", "01/02/2020"],
        ["21 Feb-23 Feb", "24 Feb-1 Mar", "2 Mar-8 Mar"],
        ["1st month", "3rd month", "12th month"],
        ["2003 KDHS", "2007 KMIS", "2008-09 KDHS"],
        ["Monday", "Tuesday", "Friday"],
    ],
)
@pytest.mark.parametrize("step", [1, -1])
def test_time_runs_down_or_across_in_either_direction(labels, step):
    across = Chart.from_rows([["Name", *labels[::step]], ["Oslo", *range(len(labels))]])
    assert in_order(axis(*labels[::step]).rows) == in_order(across.columns) == labels


@pytest.mark.parametrize(
    ("header", "labels"),
    [
        ("Year", ["16-24", "25-34", "35-44"]),
        ("Year", ["1st", "2nd", "3rd"]),
        ("Dose", ["1000", "2000", "3000"]),
        ("Postcode", ["2010", "2031", "2042"]),
        ("Name", ["April", "June", "Olivia"]),
        ("Year", ["2019", "2019", "2020"]),
    ],
)
def test_what_only_looks_like_time_has_no_periods(header, labels):
    assert [row.period for row in axis(*labels, header=header).rows] == [None] * 3


def test_an_ambiguous_date_is_read_with_a_warning_or_not_at_all():
    assert "could be read more than one way" in axis("01/02/2024", "01/03/2024").warnings[0]
    unordered = axis("01/02/2024", "02/01/2024")
    assert "not read as time" in unordered.warnings[0]
    assert unordered.rows[0].period is None


def test_a_spreadsheets_day_numbers_are_dates_only_under_such_a_header():
    chart = axis("45306", "45342", header="Date")
    assert [row.name for row in chart.rows] == ["January 15, 2024", "February 20, 2024"]
    assert "saved as a number" in chart.warnings[0]
    assert axis("45306", "45342", header="Zip").rows[0].period is None


def test_firsts_of_months_are_months():
    assert [row.name for row in axis("2020-01-01", "2020-02-01").rows] == ["January 2020", "February 2020"]


@pytest.mark.parametrize(("label", "role"), [("Total", "total"), ("% change", "total"), ("Unknown", "other")])
def test_a_summary_among_the_years_does_not_end_time(label, role):
    rows = axis("2018", "2019", label).rows
    assert [(row.role, bool(row.period)) for row in rows] == [("item", True), ("item", True), (role, False)]


def test_change_is_an_item_where_there_is_no_time():
    assert {row.role for row in axis("Health", "Climate change", "Unknown").rows} == {"item"}


@pytest.mark.parametrize(
    ("labels", "options", "expected"),
    [
        (["2021*", "2020*", "2019"], {}, ["2021", "2020"]),
        (["2019", "2020*", "2021"], {}, []),
        (["2017", "2018*", "2019*", "2020*", "2021"], {}, ["2018", "2019", "2020", "2021"]),
        (["2018*", "2019*", "2020**"], {}, []),
        (["2019A", "2020E", "2021F"], {}, ["2020", "2021"]),
        (["2019", "2020 (projected)"], {}, ["2020"]),
        (["2019", "2020*"], {"notes": ["* Includes online sales"]}, []),
        (["2019†", "2020"], {"notes": ["† Estimate"]}, ["2019"]),
        (["2019", "2020"], {"title": "Sales forecast"}, ["2019", "2020"]),
        (["2018", "2019", "2020"], {"title": "Sales from 2018 to 2019, with a forecast to 2020"}, ["2020"]),
        (["2019", "2020"], {"title": "Weather forecast accuracy"}, []),
        (["2019", "2150"], {}, ["2150"]),
        (["Oslo", "Rome*"], {}, []),
    ],
)
def test_forecasts(labels, options, expected):
    assert forecasts(axis(*labels, **options)) == expected


DAYS = st.dates(date(1900, 1, 1), date(2099, 12, 30))
SPELLINGS = ["%Y-%m-%d", "%Y/%m/%d", "%d.%m.%Y", "%d %b %Y", "%B %d, %Y", "%A, %d %B %Y"]


@given(DAYS, st.sampled_from(SPELLINGS))
def test_a_day_ends_where_the_next_begins_in_any_spelling(day, spelling):
    period = parse_period(day.strftime(spelling))
    assert (period.grain, int(period.start)) == ("day", day.year)
    assert period.start < period.end == parse_period(str(day + timedelta(1))).start


@given(st.lists(DAYS, min_size=2, max_size=8, unique=True), st.sampled_from(SPELLINGS))
def test_dates_in_any_order_sort_as_the_calendar_does(days, spelling):
    chart = axis(*(day.strftime(spelling) for day in days))
    assert in_order(chart.rows) == [day.strftime(spelling) for day in sorted(days)]


PIECES = [
    "2020",
    "19",
    "'",
    "0",
    "1",
    "12",
    "31",
    "Q",
    "H",
    "W",
    "FY",
    "Feb",
    "winter",
    "day",
    "to",
    "s",
    ":",
]


@given(st.lists(st.sampled_from([*PIECES, " ", "-", "/", ".", ", "]), max_size=7).map("".join) | st.text())
def test_any_text_gives_a_forward_period_or_none(text):
    period = parse_period(text)
    assert period is None or period.start < period.end


@pytest.mark.parametrize(
    "labels",
    [
        ["janvier", "Février", "mars"],
        ["Jan.", "Feb.", "März"],
        ["январь 2020", "февр. 2020", "март 2020"],
        ["जानेवारी", "फेब्रुवारी", "मार्च"],
    ],
)
def test_months_in_another_language(labels):
    chart = Chart.from_rows([["", "Sales"], *([label, 5] for label in labels)])
    assert [row.name.split()[0] for row in chart.rows] == ["January", "February", "March"]
    assert [row.text for row in chart.rows] == labels


def test_one_word_that_is_a_month_elsewhere_makes_no_time():
    chart = Chart.from_rows([["", "Games"], ["Set 1", 6], ["Set 2", 4]])
    assert not any(row.period for row in chart.rows)
