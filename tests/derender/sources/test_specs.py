"""Plotly figures and Vega-Lite specs, as objects and as JSON."""

import json
import subprocess
import sys

import altair as alt
import numpy as np
import pandas as pd
import plotly.express as px
import plotly.graph_objects as go
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from plotly.subplots import make_subplots

from chartproof.derender.tables import read_table
from chartproof.errors import InputError

SHOPS, TEA, MILK = ["North", "South", "West"], [0.1, 2.5, 3], [4.2, 0.3, 6]
WIDE = pd.DataFrame({"Shop": SHOPS, "Tea": TEA, "Milk": MILK})
LONG = WIDE.melt("Shop", var_name="Drink", value_name="Sales")
ROWS = [["Shop", "Tea", "Milk"], ["North", "0.1", "4.2"], ["South", "2.5", "0.3"], ["West", "3", "6"]]
BASE = alt.Chart(LONG).encode(x="Shop:N", y="Sales:Q", color="Drink:N")
TEAS = alt.Chart(WIDE).encode(x="Shop:N", y="Tea:Q")
DATED = pd.DataFrame({"Day": pd.to_datetime(["2020-01-01", "2020-01-20", "2020-02-01"]), "Tea": TEA})


def read(plot):
    """The plot's chart, which its JSON must give as well."""
    chart = read_table(plot)
    assert read_table(plot.to_json().encode()).rows == chart.rows
    assert amounts(read_table(plot.to_json())) == amounts(chart)
    return chart


def amounts(chart):
    return [[value and (value.amount, value.unit) for value in row] for row in chart.values]


def cases(plots):
    return pytest.mark.parametrize("make", plots.values(), ids=plots)


@cases(
    {
        "long bars": lambda: px.bar(LONG, x="Shop", y="Sales", color="Drink", barmode="group"),
        "horizontal": lambda: px.bar(LONG, y="Shop", x="Sales", color="Drink"),
        "wide lines": lambda: px.line(WIDE, x="Shop", y=["Tea", "Milk"]),
        "areas": lambda: px.area(LONG, x="Shop", y="Sales", color="Drink"),
        "dots": lambda: px.scatter(LONG, y="Shop", x="Sales", color="Drink"),
        "traces": lambda: go.Figure(
            [
                go.Bar(x=SHOPS, y=np.float32(TEA), name="<b>Tea</b>", error_y={"array": TEA}),
                go.Scatter(x=SHOPS, y=MILK, name="Milk"),
                go.Scatter(x=SHOPS, y=[1, 1, 2], name="Old", visible="legendonly"),
                go.Scatter(x=SHOPS, y=[5, 5, 7], mode="lines", line_width=0, fill="tonexty"),
            ],
            {"xaxis_title": "Shop"},
        ).add_hline(2),
        "altair bars": lambda: BASE.mark_bar(),
        "offset": lambda: BASE.mark_bar().encode(xOffset="Drink:N", tooltip=["Shop", "Sales"]),
        "altair horizontal": lambda: BASE.mark_bar().encode(y="Shop:N", x="sum(Sales):Q"),
        "labelled": lambda: (
            BASE.mark_line()
            + BASE.mark_point()
            + BASE.mark_text().encode(text="Sales:Q")
            + alt.Chart(LONG).mark_rule().encode(y="mean(Sales):Q")
        ),
        "layers": lambda: TEAS.mark_bar() + TEAS.mark_line().encode(y="Milk:Q"),
        "fold": lambda: TEAS.transform_fold(["Tea", "Milk"]).mark_area().encode(y="value:Q", color="key:N"),
        "selection": lambda: (
            BASE.mark_bar()
            .encode(color=alt.condition(pick := alt.selection_point(), "Drink:N", alt.value("grey")))
            .add_params(pick)
        ),
    }
)
def test_two_series_read_alike_however_they_are_drawn(make):
    chart = read(make())
    assert (chart.to_rows(), chart.warnings) == (ROWS, [])


@cases(
    {
        "a colour a bar": lambda: px.bar(WIDE, x="Shop", y="Tea", color="Shop"),
        "shaded by value": lambda: px.bar(WIDE, x="Shop", y="Tea", color="Tea"),
        "pie": lambda: px.pie(WIDE, names="Shop", values="Tea", hole=0.4),
        "cropped": lambda: px.bar(
            pd.DataFrame({"Shop": [*SHOPS, "East"], "Tea": [*TEA, 9]}), x="Shop", y="Tea", range_x=[-0.5, 2.5]
        ),
        "altair colours": lambda: TEAS.mark_bar().encode(color="Shop:N"),
        "altair shades": lambda: TEAS.mark_bar().encode(color="Tea:Q"),
        "arcs": lambda: alt.Chart(WIDE).mark_arc().encode(theta="Tea", color="Shop"),
    }
)
def test_one_series_reads_alike_however_it_is_drawn(make):
    assert read(make()).to_rows() == [row[:2] for row in ROWS]


@cases(
    {
        "plotly": lambda: px.bar(
            WIDE, x="Shop", y="Tea", title="Tea <i>sold</i><br><sup>Source: tills</sup>"
        ).update_yaxes(tickformat=".0%"),
        "altair": lambda: (
            TEAS.mark_bar()
            .encode(y=alt.Y("Tea:Q").axis(format=".0%"))
            .properties(title=alt.Title("Tea sold", subtitle="Source: tills"))
        ),
    }
)
def test_titles_and_per_cent_formats_are_read(make):
    chart = read(make())
    assert (chart.title, chart.notes, chart.values[0][0].text) == ("Tea sold", ("Source: tills",), "10%")


@cases(
    {
        "plotly": lambda: px.line(LONG, x="Shop", y="Sales", color="Drink", labels={"Sales": "Sales ($m)"}),
        "affixes": lambda: px.bar(LONG, x="Shop", y="Sales", color="Drink").update_yaxes(
            tickprefix="$", ticksuffix="M"
        ),
        "altair": lambda: BASE.mark_line().encode(y=alt.Y("Sales:Q", title="Sales ($m)")),
    }
)
def test_the_value_axis_gives_the_unit(make):
    chart = read(make())
    assert (chart.topic, chart.values[2][1].amount, chart.values[2][1].unit.symbol) == ("Sales", 6e6, "$")


@pytest.mark.parametrize("suffix", ["", "%"])
def test_a_per_cent_format_applies_however_a_number_is_written(suffix):
    axis = {"tickformat": ".0%", "ticksuffix": suffix}
    figure = {"data": [{"x": SHOPS, "y": [0.25, ".5", 5e-05]}], "layout": {"yaxis": axis}}
    assert [value.text for [value] in read_table(json.dumps(figure)).values] == ["25%", "50%", "0.005%"]


def test_a_second_value_axis_has_its_own_unit():
    figure = make_subplots(specs=[[{"secondary_y": True}]])
    figure.add_bar(x=SHOPS, y=TEA, name="Tea").add_scatter(x=SHOPS, y=MILK, name="Margin", secondary_y=True)
    figure.update_layout(yaxis_title="Sales ($m)", yaxis2_title="%")
    assert [(v.amount, v.unit.kind) for v in read(figure).values[2]] == [(3e6, "currency"), (6, "percent")]


@cases(
    {
        "plotly": lambda: px.line(DATED, x="Day", y="Tea"),
        "milliseconds": lambda: go.Figure(
            go.Scatter(x=[day.timestamp() * 1000 for day in DATED.Day], y=TEA), {"xaxis_type": "date"}
        ),
        "altair": lambda: alt.Chart(DATED).mark_line().encode(x="Day:T", y="Tea"),
    }
)
def test_dates_are_days(make):
    assert [row.text for row in read(make()).rows] == ["2020-01-01", "2020-01-20", "2020-02-01"]


@pytest.mark.parametrize(
    ("y", "cells"),
    [
        ("sum(Tea)", ["2.6", "3"]),
        ("mean(Tea)", ["1.3", "3"]),
        ("max(Tea)", ["2.5", "3"]),
        ("count()", ["2", "1"]),
    ],
)
def test_aggregates_and_time_units_are_applied(y, cells):
    chart = read(alt.Chart(DATED).mark_bar().encode(x="yearmonth(Day):T", y=y))
    assert chart.to_rows()[1:] == [["Jan 2020", cells[0]], ["Feb 2020", cells[1]]]


def test_plotly_warns_of_ticks_that_say_something_else_and_takes_na_for_a_gap():
    axis = {"tickvals": [-2, 0], "ticktext": ["2", "0"]}
    chart = read_table({"data": [{"x": SHOPS, "y": [-1, "n/a", -2]}], "layout": {"yaxis": axis}})
    assert [row[0] and row[0].amount for row in chart.values] == [-1, None, -2]
    assert 'the label "2" at -2' in chart.warnings[0]


def test_a_plotly_pie_adds_up_the_values_of_a_label():
    assert read(px.pie(LONG, names="Drink", values="Sales")).to_rows()[1:] == [
        ["Tea", "5.6"],
        ["Milk", "10.5"],
    ]


@pytest.mark.parametrize(
    ("data", "field"),
    [
        ({"values": [{"on": "2020-03-25", "a": {"b": 1.5}}]}, "a.b"),
        ({"values": [{"on": 1585094400000, "a.b": "1.5"}]}, "a\\.b"),
        (
            {"values": "on,a\n25/03/20,1.5", "format": {"type": "csv", "parse": {"on": "date:'%d/%m/%y'"}}},
            "a",
        ),
    ],
)
def test_inline_data_is_read_in_each_of_its_forms(data, field):
    encoding = {"x": {"field": "on", "type": "temporal"}, "y": {"field": field, "type": "quantitative"}}
    assert read_table({"data": data, "mark": "bar", "encoding": encoding}).to_rows()[1] == [
        "2020-03-25",
        "1.5",
    ]


@pytest.mark.parametrize(
    ("make", "said"),
    [
        (lambda: px.histogram(LONG, x="Shop", y="Sales"), "'histogram' trace"),
        (lambda: px.box(LONG, x="Shop", y="Sales"), "'box' trace"),
        (
            lambda: px.bar(LONG, x="Shop", y="Sales", color="Drink").update_layout(barnorm="percent"),
            "barnorm",
        ),
        (lambda: px.area(LONG, x="Shop", y="Sales", color="Drink", groupnorm="fraction"), "groupnorm"),
        (lambda: px.bar(WIDE, x="Shop", y="Tea", base="Milk"), "'base'"),
        (lambda: px.bar(LONG, x="Shop", y="Sales"), "several values for 'North'"),
        (lambda: px.bar(LONG, x="Shop", y="Sales", facet_col="Drink"), r"panels \(Drink=Tea, Drink=Milk\)"),
        (lambda: px.bar(LONG, x="Shop", y="Sales", animation_frame="Drink"), "animation"),
        (lambda: px.scatter(WIDE, x="Tea", y="Milk"), "scatter plot"),
        (lambda: go.Figure(), "no bars, lines"),
        (lambda: BASE.mark_bar().transform_filter("datum.Sales > 1"), "transform 'filter'"),
        (lambda: BASE.mark_bar().transform_calculate(Sales="datum.Sales * 2"), "transform 'calculate'"),
        (lambda: BASE.mark_bar().encode(y="stdev(Sales):Q"), "aggregate 'stdev'"),
        (lambda: BASE.mark_bar().encode(x=alt.X("Sales:Q").bin(), y="count()"), "'bin'"),
        (lambda: BASE.mark_bar().encode(y=alt.Y("Sales:Q").stack("normalize")), "normalize"),
        (lambda: BASE.mark_bar().encode(y=alt.Y("Sales:Q").impute(value=0)), "impute"),
        (lambda: BASE.mark_bar().encode(y2="Sales:Q"), "'y2'"),
        (lambda: BASE.mark_bar().encode(color=alt.value("red")), "several values for 'North'"),
        (lambda: BASE.mark_bar().encode(column="Drink:N"), "facet by 'column'"),
        (lambda: BASE.mark_bar().facet("Drink:N"), "panels .'facet'"),
        (lambda: BASE.mark_bar() | BASE.mark_line(), "panels .'hconcat'"),
        (
            lambda: alt.Chart(LONG).mark_bar().encode(x="Shop", y="mean(Sales)", tooltip=["Drink"]),
            "'tooltip'",
        ),
        (lambda: BASE.mark_boxplot(), "'boxplot'"),
        (lambda: BASE.mark_bar().encode(y="Price:Q"), "no field 'Price'"),
        (lambda: alt.Chart(DATED).mark_bar().encode(x="week(Day):O", y="Tea"), "timeUnit 'week'"),
        (lambda: alt.Chart("sales.csv").mark_bar().encode(x="a:N", y="b:Q"), "never fetched"),
    ],
)
def test_what_would_differ_from_its_data_is_refused_by_name(make, said):
    plot = make()
    for source in (plot, plot.to_json().encode()):
        with pytest.raises(InputError, match=said):
            read_table(source)


def test_a_chart_that_its_library_rejects_is_an_input_error():
    with pytest.raises(InputError, match="Altair chart is not valid"):
        read_table(alt.Chart(WIDE).mark_bar().encode(x="Nothing"))


def test_records_with_a_plots_keys_are_still_records():
    records = [{"type": "bar", "x": 1, "mark": 2}, {"type": "pub", "x": 3, "mark": 4}]
    assert read_table({"data": records}).to_rows()[2] == ["pub", "3", "4"]


def test_specs_are_read_without_their_libraries():
    specs = [{"data": [{"x": SHOPS, "y": TEA}]}, TEAS.mark_bar().to_dict()]
    code = (
        f"import sys, chartproof.derender.tables as t; [*map(t.read_table, {specs!r})]; print(*sys.modules)"
    )
    loaded = subprocess.run([sys.executable, "-c", code], capture_output=True, text=True, check=True).stdout
    assert {"plotly", "altair", "matplotlib", "pandas", "numpy"}.isdisjoint(loaded.split())


@settings(max_examples=150, deadline=None)
@given(st.data(), st.sampled_from([0, 1]))
def test_a_damaged_spec_gives_a_chart_or_a_one_line_error(data, which):
    figure = {"data": [{"type": "bar", "x": SHOPS, "y": TEA}], "layout": {"yaxis": {"tickformat": "%"}}}
    encoding = {"x": {"field": "Shop"}, "y": {"field": "Sales", "aggregate": "sum"}}
    vega = {"data": {"values": [{"Shop": "North", "Sales": 1}]}, "mark": "bar", "encoding": encoding}
    spec = holder = json.loads(json.dumps([figure, vega][which]))
    while True:
        key = data.draw(st.sampled_from(list(holder if isinstance(holder, dict) else range(len(holder)))))
        if not isinstance(holder[key], dict | list) or data.draw(st.booleans()):
            break
        holder = holder[key]
    holder[key] = data.draw(st.sampled_from([None, True, 1e300, "", "a\nb", [], [[1]], {}, {"bdata": "?"}]))
    try:
        assert any(map(any, read_table(spec).values))
    except InputError as error:
        assert len(str(error).splitlines()) == 1
