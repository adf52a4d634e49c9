import json
from fractions import Fraction
from typing import get_args

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from chartproof import Chart
from chartproof.tools import Toolkit
from chartproof.tools.arguments import Operation

CHARTS = {
    "energy": ("Electricity share (%)", "Year,Solar,Coal\n2019,26,17\n2016,18,24\n2018,21,19\n2017,20,23"),
    "revenue": (
        "Revenue (in million U.S. dollars)",
        "Country,2019,2020,2021 (forecast)\nSpain,600,500,700\nItaly,600,,650\nUnited States,900,950,1000\n"
        "Other,1000,1000,1000\nTotal,3100,2900,3350",
    ),
    "mixed": ("", "Country,Sales (€),Staff,Tax rate\nSpain,10,4,0.3\nItaly,30,5,0.1\nChad,20,0,0.2"),
    "scales": ("", "Firm,Value\nAcme,$1.2bn\nBolt,$800m"),
    "months": ("Visitors", "Month,Visitors\nNov 2019,1\nDec 2019,2\nJan 2020,4\nFeb 2020,8\nMar 2020,16"),
    "cold": ("Temperature (°C)", "Year,Oslo\n2019,10\n2020,20"),
    "profit": ("Profit", "Year,Profit\n2019,-5\n2020,10"),
    "cities": ("Stores", "City,Country,Stores\nTokyo,Japan,5\nOsaka,Japan,3\nLyon,France,2"),
    "trial": ("Score", "Group,Before,After\nRed,10,15\nBlue,20,10"),
}


@pytest.fixture(scope="module")
def ask():
    charts = {
        name: Chart.from_rows([row.split(",") for row in text.split("\n")], title=title)
        for name, (title, text) in CHARTS.items()
    }
    charts["eyed"] = Chart.from_rows(
        [["Team", "Goals"], ["Red", 50], ["Blue", 49], ["Green", 9]], estimated=True
    )
    charts["sampled"] = charts["months"].model_copy(update={"sampled": True})
    toolkit = Toolkit(charts=charts)
    return lambda chart, operation, **more: toolkit.call(
        "query_chart", {"chart_id": chart, "operation": operation, **more}
    )


def point(label, value):
    return {"label": label, "value": value}


ANSWERS = [
    ("energy", "max", {"columns": ["Coal"]}, {"labels": ["2016"], "value": 24, "unit": "%"}),
    ("energy", "sum", {"rows": ["2019"]}, {"value": 43}),
    ("energy", "mean", {"columns": ["Solar"], "start": "2018"}, {"value": 23.5, "count": 2}),
    ("energy", "median", {"columns": ["Solar"]}, {"value": 20.5}),
    ("energy", "count", {"columns": ["Solar"], "where": ">= 20% and < 26"}, {"count": 2, "of": 4}),
    ("energy", "filter", {"columns": ["Coal"], "where": "≤17"}, {"matches": [point("2019", 17)]}),
    (
        "energy",
        "change",
        {"columns": ["Solar"]},  # time runs by the labels, not by the order of the rows
        {"from": point("2016", 18), "change": 8, "change_unit": "percentage points"},
    ),
    ("energy", "change", {"columns": ["Solar"], "rows": ["2018"]}, {"relative_change_percent": 5}),
    ("energy", "change", {"columns": ["Coal"], "start": "2019", "end": "2017"}, {"change": -6}),
    (
        "energy",
        "difference",
        {"rows": ["2019"], "columns": ["Coal", "Solar"]},
        {"difference": -9, "difference_unit": "percentage points"},
    ),
    (
        "energy",
        "rank",
        {"rows": ["2016"], "columns": ["Solar"]},
        {"ranking": [{"place": 2, **point("Solar", 18)}]},
    ),
    ("energy", "rank", {"rows": ["2016"], "columns": ["Solar"], "per": "column"}, {"of": 4}),
    ("revenue", "max", {"columns": ["2019"]}, {"labels": ["United States"], "unit": "million U.S. dollars"}),
    ("revenue", "max", {"columns": ["2019"], "rows": ["Total", "Spain"]}, {"labels": ["Spain"]}),
    ("revenue", "max", {"rows": ["Total"], "end": "2020"}, {"labels": ["2019"], "value": 3100}),
    ("revenue", "min", {"columns": ["2019"]}, {"labels": ["Spain", "Italy"], "tied": 2}),
    ("revenue", "min", {"columns": ["2020"]}, {"labels": ["Spain"]}),
    (
        "revenue",
        "rank",
        {"columns": ["2019"], "rows": ["Italy"]},
        {"ranking": [{"place": 2, **point("Italy", 600)}]},
    ),
    ("revenue", "sum", {"columns": ["2019"]}, {"value": 3100, "count": 4, "chart_total": 3100}),
    ("revenue", "sum", {"columns": ["2020"]}, {"value": 2450, "incomplete": True, "chart_total": 2900}),
    ("revenue", "sum", {"columns": ["2019"], "where": "< 700"}, {"value": 1200}),
    ("revenue", "mean", {"columns": ["2020"]}, {"value": 725, "count": 2}),
    ("revenue", "share", {"columns": ["2020"], "rows": ["USA", "spain"]}, {"percent_together": 50}),
    ("revenue", "count", {"columns": ["2019"], "where": "> $0.7bn"}, {"count": 1, "of": 3}),
    ("revenue", "change", {"rows": ["Spain"]}, {"to": point("2020", 500)}),
    ("revenue", "change", {"rows": ["Spain"], "start": "2020"}, {"change": 200}),
    ("revenue", "ratio", {"columns": ["2019"], "rows": ["United States", "Spain"]}, {"ratio": 1.5}),
    ("mixed", "difference", {"columns": ["Tax rate"], "rows": ["Spain", "Italy"]}, {"difference": 0.2}),
    ("mixed", "share", {"columns": ["Sales"], "rows": ["Italy"]}, {"whole": 60}),
    ("scales", "sum", {}, {"value": 2_000_000_000, "unit": "dollars"}),
    ("scales", "max", {"columns": ["value"]}, {"labels": ["Acme"]}),
    ("months", "sum", {"rows": ["2020"]}, {"value": 28}),
    ("months", "change", {"start": "2019-12", "end": "2020"}, {"change": 14}),
    ("cities", "sum", {"rows": ["Japan"]}, {"value": 8}),
    ("trial", "change", {"rows": ["Red"], "start": "Before", "end": "After"}, {"change": 5}),
    # Sloppy, but with one meaning
    ("energy", "max", {"columns": ["Year", "Solar"]}, {"labels": ["2019"]}),
    ("energy", "count", {"where": "Solar between 20 and 21"}, {"column": "Solar", "count": 2}),
    ("energy", "count", {"where": "no more than 19%", "column": "Coal"}, {"count": 2}),
    ("energy", "count", {"where": "value above 19 and value < 24", "column": "Coal"}, {"count": 1}),
    ("energy", " Maximum", {"series": "coal", "rows": None, "where": ""}, {"value": 24}),
    ("energy", "average", {"rows": '["Solar"]', "from": 2018.0, "limit": "500"}, {"value": 23.5}),
    ("energy", "value", {"column": "Coal", "where": "> 23"}, {"matches": [point("2016", 24)]}),
]


@pytest.mark.parametrize(("chart", "operation", "arguments", "expected"), ANSWERS)
def test_answers(ask, chart, operation, arguments, expected):
    reply = ask(chart, operation, **arguments)
    assert {key: reply.get(key) for key in expected} == expected, reply


@pytest.mark.parametrize(
    ("chart", "operation", "arguments", "advice"),
    [
        ("energy", "sum", {"columns": ["Solar"]}, "do not add up"),
        ("mixed", "sum", {"columns": ["Tax rate"]}, "do not add up"),
        ("mixed", "sum", {"rows": ["Spain"]}, "different units"),
        ("mixed", "max", {"rows": ["Spain"]}, "set per to column"),
        ("mixed", "difference", {"rows": ["Spain"], "columns": ["Sales", "Staff"]}, "different units"),
        ("mixed", "share", {"rows": ["Spain"], "columns": ["Tax rate"]}, "no whole"),
        ("mixed", "ratio", {"rows": ["Spain", "Chad"], "columns": ["Staff"]}, "Use difference"),
        ("mixed", "change", {"columns": ["Staff"]}, "does not run over time"),
        ("cold", "ratio", {}, "no true zero"),
        ("energy", "share", {"rows": ["2019"]}, "percentages already"),
        ("revenue", "rank", {"rows": ["Total"], "columns": ["2019"]}, "no place among them"),
        ("revenue", "rank", {"rows": ["Italy"], "columns": ["2020"]}, "A gap is not zero"),
        ("revenue", "change", {"rows": ["Italy"], "start": "2019", "end": "2020"}, "A gap is not zero"),
        ("revenue", "change", {"rows": ["Italy"]}, "two different times"),
        ("revenue", "difference", {"columns": ["2019"]}, "exactly two"),
        ("revenue", "count", {"where": "> 5%"}, "million U.S. dollars"),
        ("revenue", "count", {"where": "big"}, '"> 20"'),
        ("revenue", "filter", {}, "needs where"),
        ("cold", "mean", {"where": "Year > 2019"}, "start and end"),
        ("energy", "mean", {"columns": ["Solar"], "where": "Coal > 20"}, "Use filter first"),
        ("energy", "count", {"where": "not above 20"}, "no label"),
        ("revenue", "max", {"rows": ["Spain"], "columns": ["2019"]}, "only one value"),
        ("revenue", "value", {"rows": ["Itly"]}, 'Nearest rows: "Italy"'),
        ("revenue", "value", {"rows": ["Portugal"]}, "no label"),
        ("revenue", "value", {"start": "Spain", "end": "2020"}, "both be rows"),
        ("months", "value", {"columns": ["Revenue"]}, "no label"),
        ("months", "value", {"rows": ["Jan 2021"]}, "no label"),
        ("energy", "mode", {}, "'median'"),
        ("energy", "value", {"year": 2019}, "The arguments are chart_id, operation, rows"),
        ("energy", "value", {"row": "2019", "rows": ["2018"]}, "two names"),
    ],
)
def test_refusals_say_what_to_do(ask, chart, operation, arguments, advice):
    assert advice in ask(chart, operation, **arguments)["error"]


@pytest.mark.parametrize(
    ("chart", "operation", "arguments", "note"),
    [
        ("revenue", "rank", {"columns": ["2019"]}, 'a remainder: "Other", "Total"'),
        ("revenue", "rank", {"columns": ["2019"], "limit": 2}, "inside a tie"),
        ("revenue", "mean", {"columns": ["2020"]}, 'No value for "Italy / 2020"'),
        ("revenue", "value", {"rows": ["Italy"]}, "gap in the chart, not zero"),
        ("revenue", "max", {"rows": ["Spain"]}, "a forecast, not a fact"),
        ("revenue", "value", {"rows": ["USA"]}, '"USA" was read as "United States"'),
        ("energy", "mean", {"columns": ["Solar"]}, "not weighted"),
        ("energy", "max", {}, "set per to row"),
        ("mixed", "share", {"columns": ["Staff"]}, 'the sum of "Spain", "Italy", "Chad"'),
        ("profit", "change", {}, "no relative change"),
        ("eyed", "max", {}, 'too close to call: "Red", "Blue"'),
        ("eyed", "count", {"where": "> 10"}, 'too close to call: "Green"'),
        ("eyed", "value", {}, "off by 1.5"),
        ("eyed", "sum", {}, "estimates"),
        ("sampled", "min", {}, "between them"),
    ],
)
def test_doubt_is_shown(ask, chart, operation, arguments, note):
    assert note in " ".join(ask(chart, operation, **arguments)["notes"])


def test_one_line_that_fails_leaves_the_others(ask):
    sales, staff, rate = ask("mixed", "sum")["results"]
    assert (sales["value"], staff["value"]) == (60, 9)
    assert "do not add up" in rate["error"]


def test_a_rate_is_not_added_wherever_it_stands(toolkit):
    key = toolkit.add([["Shop", "Apples", "Pears", "Average price"], ["A", 1, 2, 9], ["B", 4, 5, 7]])
    reply = toolkit.call("query_chart", {"chart_id": key, "operation": "sum", "rows": ["A"]})
    assert reply.get("value") != 12


def test_results_can_be_put_in_order(ask):
    reply = ask("revenue", "change", start="2019", end="2020", order="highest")
    assert [result["row"] for result in reply["results"]] == ["United States", "Spain", "Italy"]


def test_a_long_label_is_found_as_it_was_shown(toolkit):
    read = toolkit.call("read_chart", {"rows": [["Answer", "N"], ["word " * 40, "1"], ["No", "2"]]})
    shown = read["table"][1][0]
    reply = toolkit.call("query_chart", {"chart_id": read["chart_id"], "operation": "value", "rows": [shown]})
    assert shown.endswith("…")
    assert reply["values"] == [{"row": shown, "column": "N", "value": 1}]


def test_replies_stay_small_for_a_large_table(toolkit):
    table = "Item,Units\n" + "\n".join(f"Part {n},{n % 97}" for n in range(2_000))
    read = toolkit.call("read_chart", {"table": table})
    replies = {
        operation: toolkit.call("query_chart", {"chart_id": read["chart_id"], "operation": operation, **more})
        for operation, more in {
            "value": {},
            "max": {},
            "rank": {},
            "sum": {},
            "filter": {"where": ">0"},
        }.items()
    }
    assert read["row_count"] == 2_000
    assert replies["sum"]["value"] == sum(n % 97 for n in range(2_000))
    assert replies["max"]["tied"] == 20
    assert max(len(json.dumps(reply)) for reply in (read, *replies.values())) < 4_000


def test_a_wide_table_is_cut_too(toolkit):
    read = toolkit.call("read_chart", {"rows": [["", *map("C{}".format, range(400))], ["A", *range(400)]]})
    assert read["column_count"] == 400
    assert len(json.dumps(read)) < 1_000
    assert "Only part" in read["notes"][0]


NAMES = ["Ash", "Birch", "Cedar", "Elm", "Fir", "Oak"]
cents = st.lists(st.none() | st.integers(-99_999, 99_999), min_size=2, max_size=6).filter(
    lambda cells: sum(cell is not None for cell in cells) > 1
)


@settings(max_examples=40)
@given(cents, st.booleans())
def test_arithmetic_is_exact_in_either_orientation(cells, transposed):
    rows = [
        ["Tree", "Sales"],
        *([n, "" if c is None else f"{c / 100:.2f}"] for n, c in zip(NAMES, cells, strict=False)),
    ]
    known = {name: Fraction(cell, 100) for name, cell in zip(NAMES, cells, strict=False) if cell is not None}
    toolkit = Toolkit(charts={"trees": list(zip(*rows, strict=True)) if transposed else rows})
    total, top, ranks = (toolkit.call("query_chart", {"operation": name}) for name in ("sum", "max", "rank"))
    assert total["value"] == float(sum(known.values()))
    assert top["labels"] == [name for name in known if known[name] == max(known.values())]
    assert {entry["label"]: entry["place"] for entry in ranks["ranking"]} == {
        name: 1 + sum(other > value for other in known.values()) for name, value in known.items()
    }


labels = st.sampled_from(
    ["Spain", "Italy", "Total", "Other", "2019", "2020", "2021", "Sales", "Staff", "Solar", "?"]
)


@settings(max_examples=300)
@given(
    st.sampled_from(["revenue", "revenue", "mixed", "energy", "months", "eyed"]),
    st.sampled_from(get_args(Operation)),
    st.fixed_dictionaries(
        {},
        optional={
            "rows": st.lists(labels, max_size=2),
            "start": labels,
            "end": labels,
            "where": st.sampled_from(["> 550", "< 0", "= 1e400", "> 1 and < 2bn"]),
            "per": st.sampled_from(["row", "column"]),
            "order": st.sampled_from(["highest", "lowest"]),
            "limit": st.integers(0, 3),
        },
    ),
)
def test_any_query_gives_an_answer_or_advice(ask, chart, operation, arguments):
    reply = json.loads(json.dumps(ask(chart, operation, **arguments), allow_nan=False))
    assert reply.keys() == {"error"} or reply["chart_id"] == chart
