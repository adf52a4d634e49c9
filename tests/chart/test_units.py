import pytest

from chartproof.chart import Chart


def titled(title, header="", cell="2"):
    return Chart.from_rows([["Name", header], ["North", cell], ["South", cell]], title=title)


def units(values):
    return [(value.unit.name, value.unit.scale) for value in values]


@pytest.mark.parametrize(
    ("title", "topic", "name", "scale"),
    [
        ("Sales (in million U.S. dollars)*", "Sales", "U.S. dollars", 1e6),
        ("Sales (Million Euros)", "Sales", "euros", 1e6),
        ("Sales in Billion Dollars", "Sales", "dollars", 1e9),
        ("Sales in million euros by shop", "Sales by shop", "euros", 1e6),
        ("Sales, $ billions", "Sales", "dollars", 1e9),
        ("Sales (£'000)", "Sales", "pounds", 1e3),
        ("Sales (TEUR)", "Sales", "euros", 1e3),
        ("Sales ($T)", "Sales", "dollars", 1e12),
        ("Sales (in 100 million yuan)", "Sales", "yuan", 1e8),
        ("Sales (in tens of thousands)", "Sales", "", 1e4),
        ("Sales (in millions of bottles)", "Sales", "bottles", 1e6),
        ("Sales (in 1,000s)", "Sales", "", 1e3),
        ("Sales (1,000 tonnes)", "Sales", "tonnes", 1e3),
        ("Sales in euros (millions)", "Sales", "euros", 1e6),
        ("Umsatz (Mrd. Euro)", "Umsatz", "euros", 1e9),
        ("Ventes en millions d'euros", "Ventes", "euros", 1e6),
        ("Ventes (Md€)", "Ventes", "euros", 1e9),
        ("Power (TWh) by source", "Power by source", "TWh", 1),
        ("Price ($/MWh)", "Price", "dollars per MWh", 1),
        ("Height (m)", "Height", "meters", 1),
        ("Population (m)", "Population", "", 1e6),
        ("Revenue (MN)", "Revenue", "", 1e6),
        ("Temperature (K)", "Temperature", "K", 1),
        ("Sales 2019 - 1,000 units", "Sales 2019", "units", 1e3),
        ("Turnout (%)", "Turnout", "percent", 1),
        ("Swing (pp)", "Swing", "percentage points", 1),
    ],
)
def test_a_unit_note_leaves_the_topic(title, topic, name, scale):
    chart = titled(title)
    assert (chart.title, chart.topic, chart.warnings) == (title, topic, [])
    assert units(chart.values[0]) == [(name, scale)]
    assert (chart.values[0][0].number, chart.values[0][0].amount) == (2, 2 * scale)


@pytest.mark.parametrize(
    ("title", "name", "scale"),
    [
        ("Debt (% of GDP)", "percent", 1),
        ("Debt as a percentage of GDP", "percent", 1),
        ("Percentage of homes with a garden", "percent", 1),
        ("Births (per 1,000 inhabitants)", "per 1,000 inhabitants", 1),
        ("Cases (per million people)", "per million people", 1),
        ("Fertility (births per woman)", "births per woman", 1),
        ("Billions of dollars spent on ads", "dollars", 1e9),
    ],
)
def test_a_unit_that_says_what_is_measured_stays_in_the_topic(title, name, scale):
    chart = titled(title)
    assert (chart.topic, units(chart.values[0]), chart.warnings) == (title, [(name, scale)], [])


@pytest.mark.parametrize(
    "title",
    [
        "Trust in people",
        "Cities over 1 million",
        "Billion-dollar disasters",
        "Thousand Oaks population",
        "Deaths in 100,000 births",
        "Opinion (1,000 respondents)",
        "Inflation in euro area",
        "Votes for Partido Popular (PP)",
        "Deaths from coronary artery disease (CAD)",
        "Chips shipped (AMD)",
        "Seats (won)",
        "Income share of the top 10%",
        "Rain in Nashville, TN",
        "Firms with revenue over $100 million",
        "Homes sold for $1,000",
    ],
)
def test_what_only_looks_like_a_unit_is_left_alone(title):
    chart = titled(title)
    assert (chart.topic, units(chart.values[0]), chart.warnings) == (title, [("", 1)], [])


def test_pounds_are_money_or_weight_by_what_is_measured():
    assert titled("Price in pounds").values[0][0].unit.currency == "GBP"
    assert titled("Weight in pounds").values[0][0].unit.kind == "other"


def test_a_scale_counts_once_however_often_it_is_given():
    assert titled("Sales (in million euros)", "Sales in million euros", "€2m").values[0][0].amount == 2e6
    assert titled("Sales (in million euros)", "Million euros (current prices)").values[0][0].amount == 2e6


def test_the_title_says_which_dollar():
    chart = titled("Rent (in Canadian dollars)", cell="$2")
    assert (chart.values[0][0].unit.currency, chart.warnings) == ("CAD", [])


@pytest.mark.parametrize(
    ("title", "header", "cell", "said"),
    [
        ("Sales (in billion euros)", "Sales in million euros", "2", "read as million euros"),
        ("", "Sales (€)", "$2", "read as dollars"),
        ("Sales in the low millions", "", "2", "scale that was not understood"),
    ],
)
def test_doubt_about_a_unit_is_shown(title, header, cell, said):
    assert said in titled(title, header, cell).warnings[0]


def test_the_titles_unit_does_not_reach_columns_of_another_measure():
    rows = [["Year", "Revenue", "Employees", "Margin", "Growth (%)"], ["2020", "5", "40", "12", "3"]]
    chart = Chart.from_rows(rows, title="Results (in million euros)")
    assert units(chart.values[0]) == [("euros", 1e6), ("", 1), ("", 1), ("percent", 1)]


def test_rows_may_each_have_a_unit():
    chart = Chart.from_rows([["", "2020"], ["Revenue ($m)", "5"], ["Margin (%)", "12"], ["Shops", "40"]])
    assert [row.name for row in chart.rows] == ["Revenue", "Margin", "Shops"]
    assert units(row[0] for row in chart.values) == [("dollars", 1e6), ("percent", 1), ("", 1)]


@pytest.mark.parametrize(
    "labels",
    [
        ["Memphis, TN", "Duluth (MN)"],
        ["Potassium (K)", "Manganese (Mn)", "Sodium (Na)", "Iron (Fe)"],
        ["Arsenal (ARS)", "Liverpool (LIV)", "Everton (EVE)"],
        ["Bronze ($250)", "Silver ($500)", "Gold ($1,000)"],
        ["Under $1,000", "$50,000 - $100,000", "More than 100 million USD"],
        ["500 - 1,000", "1 – 10 million euros", "2 in 1,000"],
        ["720p", "1080p", "2160p"],
    ],
)
def test_a_code_or_an_amount_in_a_label_is_no_unit(labels):
    down = Chart.from_rows([["Name", "Count"], *([label, 7] for label in labels)])
    across = Chart.from_rows([["Name", *labels], ["Count", *[7] * len(labels)]])
    for chart, side in ((down, down.rows), (across, across.columns)):
        assert [label.name for label in side] == labels
        assert set(units(value for row in chart.values for value in row)) == {("", 1)}


def test_a_measure_keeps_its_unit_beside_codes():
    rows = [["Year", "Sales (K)", "Tax (EUR)", "Growth (YoY)", "Growth (MoM)"], [2020, 1, 2, 3, 4]]
    assert units(Chart.from_rows(rows).values[0][:2]) == [("", 1e3), ("euros", 1)]


def test_a_currency_named_as_a_category_is_not_the_unit():
    rows = [["Currency", ""], ["Euro (EUR)", "5"], ["Swiss franc (CHF)", "2"]]
    chart = Chart.from_rows(rows, title="Bonds (in billion U.S. dollars)")
    assert units(row[0] for row in chart.values) == [("U.S. dollars", 1e9)] * 2


def test_a_header_that_is_a_word_is_no_currency():
    chart = Chart.from_rows([["Club", "Won", "Lost"], ["Reds", "5", "2"]])
    assert units(chart.values[0]) == [("", 1)] * 2


@pytest.mark.parametrize(
    "rows",
    [
        [["Shop", "Sales"], ["", "EUR million"], ["North", "5"], ["South", "6"]],
        [["Shop", "Sales"], ["North", "5"], ["South", "6"], [], ["Figures in million euros"]],
        [["Shop", "Sales", "Unit"], ["North", "5", "million euros"], ["South", "6", "million euros"]],
    ],
)
def test_a_unit_may_stand_in_a_row_a_note_or_a_column(rows):
    assert units(row[0] for row in Chart.from_rows(rows).values) == [("euros", 1e6)] * 2
