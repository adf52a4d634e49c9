from datetime import date

import matplotlib
import numpy as np
import pandas as pd
import pytest
import seaborn as sns
from matplotlib.figure import Figure
from matplotlib.ticker import EngFormatter, PercentFormatter

from chartproof.derender.tables import read_table
from chartproof.errors import InputError

matplotlib.use("agg")

SHOPS, TEA, MILK = ["North", "South", "West"], [0.1, 2.5, 3], [4.2, 0.3, 6]
WIDE = pd.DataFrame({"Tea": TEA, "Milk": MILK}, index=SHOPS)
LONG = WIDE.rename_axis("Shop").reset_index().melt("Shop", var_name="Drink", value_name="Sales")
BODY = [["North", "0.1", "4.2"], ["South", "2.5", "0.3"], ["West", "3", "6"]]
X = np.arange(3)


def drawn(draw):
    draw((figure := Figure()).subplots())
    return read_table(figure)


def two(method, **more):
    return lambda ax: [getattr(ax, method)(SHOPS, WIDE[name], label=name, **more) for name in WIDE]


BOTH = {
    "lines": two("plot"),
    "dots": two("scatter"),
    "stems": two("stem"),
    "error bars": two("errorbar", yerr=1, capsize=3),
    "filled": two("fill_between"),
    "stack": lambda ax: ax.stackplot(SHOPS, TEA, MILK, labels=list(WIDE)),
    "stacked": lambda ax: (ax.bar(SHOPS, TEA, label="Tea"), ax.bar(SHOPS, MILK, bottom=TEA, label="Milk")),
    "stacked barh": lambda ax: (ax.barh(SHOPS, TEA), ax.barh(SHOPS, MILK, left=TEA), ax.legend(list(WIDE))),
    "grouped": lambda ax: (
        ax.bar(X - 0.2, TEA, 0.4, label="Tea", yerr=1, capsize=2),
        ax.bar(X + 0.2, MILK, 0.4, label="Milk"),
        ax.set_xticks(X, SHOPS),
    ),
    "grouped from the left": lambda ax: (
        ax.bar(X, TEA, 0.4, label="Tea"),
        ax.bar(X + 0.4, MILK, 0.4, label="Milk"),
        ax.set_xticks(X + 0.2, SHOPS),
    ),
    "named by the legend": lambda ax: (ax.plot(SHOPS, np.transpose([TEA, MILK])), ax.legend(list(WIDE))),
    "lines on their side": lambda ax: [ax.plot(WIDE[name], SHOPS, "o", label=name) for name in WIDE],
    "decorated": lambda ax: (
        two("plot")(ax),
        ax.axhline(3, label="Target"),
        ax.axvline(1),
        ax.axvspan(0, 1),
        ax.hlines(2, 0, 2),
        ax.plot([0, 2], [5, 5], label="Limit"),
        ax.fill_between(SHOPS, WIDE.Tea - 1, WIDE.Tea + 1),
        ax.fill_between(SHOPS, TEA, alpha=0.2),
        ax.scatter(["West"], [6]),
        ax.plot(SHOPS, [9, 8, 7], visible=False),
        ax.annotate("Peak", (2, 6), (1, 5), arrowprops={}),
    ),
    **{
        f"pandas {kind} {stacked}": lambda ax, k=kind, s=stacked: WIDE.plot(kind=k, stacked=s, ax=ax)
        for kind in ("bar", "barh", "area")
        for stacked in (False, True)
    },
    "pandas line": lambda ax: WIDE.plot(ax=ax),
    "seaborn bars": lambda ax: sns.barplot(LONG, x="Shop", y="Sales", hue="Drink", ax=ax),
    "seaborn barh": lambda ax: sns.barplot(
        pd.concat([LONG] * 2), y="Shop", x="Sales", hue="Drink", capsize=0.1, errorbar="sd", ax=ax
    ),
    "seaborn lines": lambda ax: sns.lineplot(LONG, x="Shop", y="Sales", hue="Drink", style="Drink", ax=ax),
    "seaborn points": lambda ax: sns.pointplot(LONG, x="Shop", y="Sales", hue="Drink", dodge=True, ax=ax),
}


@pytest.mark.parametrize("draw", BOTH.values(), ids=BOTH)
def test_two_series_read_alike_however_they_are_drawn(draw):
    chart = drawn(draw)
    header, *body = chart.to_rows()
    assert (header[1:], body, chart.warnings) == (["Tea", "Milk"], BODY, [])


ONE = {
    "bars": lambda ax: ax.bar(SHOPS, TEA, color=["r", "g", "b"]),
    "32 bits": lambda ax: ax.plot(SHOPS, np.float32(TEA)),
    "tick_label": lambda ax: ax.bar(X, np.float32(TEA), tick_label=SHOPS),
    "bar by bar": lambda ax: [ax.bar(shop, tea, label=shop) for shop, tea in zip(SHOPS, TEA, strict=True)],
    "bars under a line": lambda ax: (ax.bar(SHOPS, TEA), ax.plot(SHOPS, TEA)),
    "thinned ticks": lambda ax: (ax.plot(SHOPS, TEA), ax.set_xticks([0, 2], ["North", "West"])),
    "cropped": lambda ax: (ax.plot([*SHOPS, "East"], [*TEA, 9]), ax.set_xlim(0, 2.5)),
    "logarithmic": lambda ax: (ax.bar(SHOPS, TEA), ax.set_yscale("log")),
    "pyramid": lambda ax: (ax.barh(SHOPS, -WIDE.Tea), ax.xaxis.set_major_formatter(lambda x, _: abs(x))),
    "seaborn": lambda ax: sns.barplot(x=SHOPS, y=TEA, hue=SHOPS, ax=ax),
    "seaborn legend": lambda ax: sns.barplot(x=SHOPS, y=TEA, hue=SHOPS, legend=True, ax=ax),
}


@pytest.mark.parametrize("draw", ONE.values(), ids=ONE)
def test_one_series_reads_alike_however_it_is_drawn(draw):
    assert drawn(draw).to_rows() == [["", ""], *(row[:2] for row in BODY)]


MONTHS = pd.date_range("2020-01-01", periods=3, freq="MS")
MONTH_NAMES = ["January 2020", "February 2020", "March 2020"]
YEARS = X + 2019


@pytest.mark.parametrize(
    ("draw", "names"),
    [
        (lambda ax: ax.plot(YEARS, TEA), ["2019", "2020", "2021"]),
        (lambda ax: ax.bar(YEARS, TEA, 1), ["2019", "2020", "2021"]),
        (lambda ax: (ax.bar(YEARS, TEA), ax.set_xticks([2019, 2021])), ["2019", "2020", "2021"]),
        (
            lambda ax: (ax.bar(YEARS - 0.2, TEA, 0.4), ax.bar(YEARS + 0.2, MILK, 0.4)),
            ["2019", "2020", "2021"],
        ),
        (lambda ax: (ax.bar(YEARS, TEA, 0.4), ax.bar(YEARS + 0.4, MILK, 0.4)), ["2019", "2020", "2021"]),
        (
            lambda ax: (
                ax.bar([2001, 2011, 2021], TEA),
                ax.set_xticks([2000, 2010, 2020], [2000, 2010, 2020]),
            ),
            ["2001", "2011", "2021"],
        ),
        (lambda ax: ax.plot(MONTHS, TEA), MONTH_NAMES),
        (lambda ax: ax.plot(MONTHS.tz_localize("Asia/Tokyo"), TEA), MONTH_NAMES),
        (lambda ax: ax.bar([date(2020, month, 1) for month in (1, 2, 3)], TEA, 20), MONTH_NAMES),
        (lambda ax: sns.lineplot(x=MONTHS, y=TEA, ax=ax), MONTH_NAMES),
        *((lambda ax, k=k: WIDE.set_index(MONTHS).plot(kind=k, ax=ax), MONTH_NAMES) for k in ("line", "bar")),
        (
            lambda ax: WIDE.set_index(pd.period_range("2020Q1", periods=3, freq="Q")).plot.area(ax=ax),
            ["Q1 2020", "Q2 2020", "Q3 2020"],
        ),
    ],
)
def test_an_axis_of_time_gives_periods(draw, names):
    chart = drawn(draw)
    assert [row.name for row in chart.rows if row.period] == names
    assert [row[0].amount for row in chart.values] == TEA


def test_plain_numbers_label_the_rows_and_nan_is_a_gap():
    chart = drawn(lambda ax: (ax.plot([1, np.nan, 3], label="A"), ax.plot([4, 5, 6], label="B")))
    assert chart.to_rows() == [["", "A", "B"], ["0", "1", "4"], ["1", "", "5"], ["2", "3", "6"]]


@pytest.mark.parametrize(
    ("formatter", "value", "text"),
    [
        (PercentFormatter(1), 0.21, "21%"),
        (PercentFormatter(), 21.5, "21.5%"),
        ("{x:.0%}", 0.575, "57.5%"),
        ("${x:,.0f}", 12500, "$12500"),
        (lambda x, _: f"€{x / 1e6:.1f}M", 2_340_000, "€2.34M"),
        (lambda x, _: f"{x / 1e3:.0f}", 34_000, "34"),
        (lambda x, _: f"${x / 1e6:g}M" if x >= 1e6 else f"${x / 1e3:g}k", 2_340_000, "$2340000"),
        (EngFormatter(), 2_340_000, "2340000"),
    ],
)
def test_values_read_as_the_ticks_show_them(formatter, value, text):
    chart = drawn(lambda ax: (ax.bar(["A"], [value]), ax.yaxis.set_major_formatter(formatter)))
    assert (chart.values[0][0].text, chart.warnings) == (text, [])


def test_ticks_that_say_something_else_give_a_warning():
    chart = drawn(lambda ax: (ax.bar(SHOPS, TEA), ax.set_yticks([1, 3], ["Low", "High"])))
    assert 'the label "High" at 3' in chart.warnings[0]


@pytest.mark.parametrize("label", ["Sales (million euros)", "Million euros"])
def test_titles_and_axis_labels_give_the_topic_and_the_unit(label):
    chart = drawn(lambda ax: (two("plot")(ax), ax.set(title="Drinks\nsold", xlabel="Shop", ylabel=label)))
    assert (chart.topic, chart.dimension) == ("Drinks sold", "Shop")
    for read in (chart, read_table(chart, title="Drinks")):
        assert (read.values[2][1].amount, read.values[2][1].unit.currency) == (6e6, "EUR")


def test_twin_axes_are_one_chart_with_a_unit_each():
    left = Figure().subplots()
    right = left.twinx()
    left.bar(SHOPS, TEA, label="Tea")
    left.set_ylabel(r"Sales (\$m)")
    right.plot(SHOPS, [0.1, 0.2, 0.35])
    right.set_ylabel("Margin")
    right.yaxis.set_major_formatter(PercentFormatter(1))
    for source in (left.figure, left, right):
        chart = read_table(source)
        assert [column.name for column in chart.columns] == ["Tea", "Margin"]
        assert [(v.amount, v.unit.kind) for v in chart.values[2]] == [(3e6, "currency"), (35, "percent")]


def test_pandas_secondary_axis_is_a_twin():
    assert [row[1:] for row in drawn(lambda ax: WIDE.plot(secondary_y="Milk", ax=ax)).to_rows()] == [
        ["Tea", "Milk"],
        *(row[1:] for row in BODY),
    ]


@pytest.mark.parametrize(
    ("more", "cells"),
    [
        ({}, ["12.5%", "29.2%", "58.3%"]),
        ({"autopct": "%.0f%%", "explode": [0.1, 0, 0], "shadow": True}, ["12%", "29%", "58%"]),
        ({"autopct": lambda share: f"{share * 2.4:.0f}", "counterclock": False}, ["30", "70", "140"]),
    ],
)
def test_a_pie_gives_what_is_printed_on_it_or_its_shares(more, cells):
    expected = [list(row) for row in zip(SHOPS, cells, strict=True)]
    assert drawn(lambda ax: ax.pie([30, 70, 140], labels=SHOPS, **more)).to_rows()[1:] == expected
    assert drawn(lambda ax: (ax.pie([30, 70, 140], **more), ax.legend(SHOPS))).to_rows()[1:] == expected


def test_panels_are_refused_by_name_and_read_one_at_a_time():
    figure = Figure()
    both = figure.subplots(2, sharex=True)
    for axes, name in zip(both, WIDE, strict=True):
        axes.bar(SHOPS, WIDE[name])
        axes.set_title(name)
    for source in (figure, both):
        with pytest.raises(InputError, match=r"several panels \('Tea', 'Milk'\)"):
            read_table(source)
    chart = read_table(both[1])
    assert (chart.title, [row[0].amount for row in chart.values]) == ("Milk", MILK)


def test_a_seaborn_grid_of_one_panel_is_read():
    grid = sns.catplot(LONG, x="Shop", y="Sales", hue="Drink", kind="bar")
    assert read_table(grid).to_rows() == [["Shop", "Tea", "Milk"], *BODY]
    matplotlib.pyplot.close(grid.figure)


@pytest.mark.parametrize(
    ("draw", "said"),
    [
        (lambda ax: None, "no bars, lines"),
        (lambda ax: ax.imshow([TEA, MILK]), "no bars, lines"),
        (lambda ax: ax.pcolormesh([TEA, MILK]), "QuadMesh"),
        (lambda ax: ax.hist([1, 2, 2, 3, 9]), "histogram"),
        (lambda ax: ax.hist([1, 2, 2, 3, 9], rwidth=0.8), "histogram"),
        (lambda ax: ax.hist([1, 2, 2, 3, 9], histtype="step"), "histogram"),
        (lambda ax: ax.boxplot([TEA, MILK]), "several values"),
        (lambda ax: ax.violinplot([TEA, MILK]), "not an area"),
        (lambda ax: ax.scatter(TEA, MILK), "scatter plot"),
        (lambda ax: ax.bar(SHOPS, TEA, bottom=MILK), "floating bars"),
        (lambda ax: ax.bar(["A", "A"], [1, 2]), "several values for 'A'"),
        (lambda ax: ax.stackplot(SHOPS, TEA, MILK, baseline="wiggle"), "stream graph"),
        (lambda ax: ax.pie(TEA) and ax.pie(MILK, radius=0.5), "several rings"),
        (lambda ax: (ax.plot(TEA), ax.figure.add_subplot(polar=True).plot(TEA), ax.remove()), "polar"),
        (lambda ax: WIDE.plot(stacked=True, ax=ax), "stacked lines"),
        (lambda ax: pd.Series(range(26), list("abcdefghijklmnopqrstuvwxyz")).plot(ax=ax), "does not label"),
        (lambda ax: ax.plot(np.arange(200_001)), "200,000 cells"),
    ],
)
def test_what_is_no_table_is_refused_by_name(draw, said):
    with pytest.raises(InputError, match=said):
        drawn(draw)


def test_a_part_of_a_figure_asks_for_the_whole():
    axes = Figure().subplots()
    for part in (axes.bar(SHOPS, TEA), axes.plot(SHOPS, TEA)):
        with pytest.raises(InputError, match="Give its Figure or Axes"):
            read_table(part)
