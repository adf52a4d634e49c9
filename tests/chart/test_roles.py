import pytest

from chartproof.chart import Chart


def special(values, title=""):
    chart = Chart.from_rows([["", "Value"], *values.items()], title=title)
    return {row.name: row.role for row in chart.rows if row.role != "item"}


@pytest.mark.parametrize(
    ("values", "title", "totals"),
    [
        ({"North": 5, "South": 7, "Total": 12}, "", ["Total"]),
        ({"TOTAL.": 30, "North": 5, "South": 7}, "", ["TOTAL."]),
        ({"Men": "40%", "Total": "45%", "Women": "50%"}, "", ["Total"]),
        ({"Small": "20%", "Large": "60%", "Total": "25%"}, "Share of companies using robots", ["Total"]),
        ({"Alpha": 5, "Beta": 7, "Gamma": 1, "Total": 13}, "Sales by company", ["Total"]),
        ({"Men": 40, "Women": 50, "All adults": 45}, "", ["All adults"]),
        ({"Chad": 3, "OECD average": 8, "Peru": 9}, "", ["OECD average"]),
        ({"Qatar": 35, "Kuwait": 25, "World": 5}, "Emissions per person", ["World"]),
        ({"France": 3, "EU": 4, "Spain": 5, "Italy": 2}, "", ["EU"]),
        ({"Mild pain": 20, "Severe pain": 9, "Any pain": 35}, "", ["Any pain"]),
        ({"Coast Urban": 30, "Coast Rural": 10, "Coast Total": 18}, "", ["Coast Total"]),
        ({"North": 5, "South": 7, "": 12}, "", ["Total"]),
    ],
)
def test_totals(values, title, totals):
    assert special(values, title) == dict.fromkeys(totals, "total")


@pytest.mark.parametrize(
    ("values", "title"),
    [
        ({"Shell": 380, "BP": 300, "Total": 200}, ""),
        ({"Sinopec": 400, "Total (France)": 200, "Lukoil": 120}, "Largest oil companies"),
        ({"Total": 200, "Axa": 150, "Renault": 120, "Orange": 40}, "Largest French companies"),
        ({"Lloyds": 16, "Nationwide": 13, "Barclays": 9}, "Largest mortgage lenders"),
        ({"Visa": 20, "Total System Services": 4, "Square": 3}, "Payment firms"),
        ({"Rock": "50%", "Pop": "44%", "World": "6%"}, "Music sales"),
        ({"Forest": 81, "Ensemble": 90, "Tree": 70}, "Accuracy by model"),
        ({"Total War": 9, "Doom": 7, "Tetris": 5}, ""),
        ({"Delta": 9, "All Nippon Airways": 7, "Qantas": 5}, ""),
        ({"Good": "50%", "Average": "30%", "Poor": "20%"}, ""),
        ({"Smoking": 9, "Total blindness": 2, "Asthma": 5}, ""),
        ({"China": 11, "EU": 3, "India": 2}, ""),
        ({"Every year": 70, "Every other year": 20, "Never": 10}, ""),
        ({"Rest days": 2, "Work days": 5}, ""),
        ({"Total": 12}, ""),
    ],
)
def test_real_categories_are_not_totals(values, title):
    assert special(values, title) == {}


@pytest.mark.parametrize(
    "name", ["Other", "Others*", "All other", "Other countries", "Rest of world", "Misc."]
)
def test_remainders(name):
    assert special({"Chad": 3, "Peru": 9, name: 40}) == {name.rstrip("*"): "other"}


@pytest.mark.parametrize(
    ("header", "values", "roles"),
    [
        (["Gold", "Silver", "Total"], [3, 4, 7], ["item", "item", "total"]),
        (["Total", "Men", "Women"], ["45%", "40%", "50%"], ["total", "item", "item"]),
        (["Maths", "Art", "Average"], [60, 80, 70], ["item", "item", "total"]),
        (["Matches", "Runs", "Average"], [16, 1400, 65], ["item"] * 3),
        (["Total cases", "Deaths"], [900, 12], ["item"] * 2),
    ],
)
def test_a_column_is_a_total_only_of_its_own_measure(header, values, roles):
    chart = Chart.from_rows([["Name", *header], ["Ada", *values]])
    assert [column.role for column in chart.columns] == roles
