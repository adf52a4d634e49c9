"""Charts with no printed values, read with no model's help."""

import numpy as np
import pytest
from matplotlib.ticker import EngFormatter, PercentFormatter

import chartproof

pytestmark = pytest.mark.slow

TOWNS = ["Bergen", "Cork", "Lyon", "Porto"]
SERIES = {"Trams": [31, 58, 12, 44], "Buses": [47, 22, 66, 19], "Ferries": [9, 35, 27, 52]}
YEARS = list(range(1990, 2021))


def columns(chart):
    return {
        column.text: [row[index] and row[index].amount for row in chart.values]
        for index, column in enumerate(chart.columns)
    }


def labels(chart):
    return [row.text for row in chart.rows]


def assert_holds(chart, rows, series, within):
    assert labels(chart) == [*map(str, rows)]
    assert columns(chart) == {name: pytest.approx([*values], abs=within) for name, values in series.items()}
    assert all(value.estimated for row in chart.values for value in row if value)
    assert chart.warnings == []


@pytest.mark.parametrize(
    ("stacked", "level", "look"), [(0, 0, "ggplot"), (1, 0, "dark_background"), (1, 1, "bmh")]
)
def test_bars_of_several_series(read, stacked, level, look):
    def paint(axes):
        base = np.zeros(4)
        for index, (name, values) in enumerate(SERIES.items()):
            places = np.arange(4) + (0 if stacked else 0.27 * (index - 1))
            (axes.barh if level else axes.bar)(places, values, 0.6 if stacked else 0.27, base, label=name)
            base = base + np.multiply(values, stacked)
        (axes.set_yticks if level else axes.set_xticks)(range(4), TOWNS)
        axes.yaxis.set_inverted(level)
        axes.legend(loc="upper left", bbox_to_anchor=(1, 1))

    assert_holds(read(paint, look=look), TOWNS, SERIES, within=0.6)


def test_negative_bars_take_their_unit_and_titles_from_the_image(read):
    def paint(axes):
        axes.bar(TOWNS, [4.2, -2.6, 1.1, 7.5])
        axes.yaxis.set_major_formatter(PercentFormatter(decimals=0))
        axes.set(title="Growth of rents", xlabel="Town", ylabel="Yearly change")

    chart = read(paint)
    assert_holds(chart, TOWNS, {"Yearly change": [4.2, -2.6, 1.1, 7.5]}, within=0.06)
    assert (chart.title, chart.dimension, chart.values[0][0].unit.kind) == (
        "Growth of rents",
        "Town",
        "percent",
    )


@pytest.mark.parametrize(
    ("ticks", "name"),
    [(EngFormatter(), "Visitors"), (None, "Visitors"), (EngFormatter(), "Visitors in millions")],
)
def test_the_scale_on_an_axis_counts_once(read, ticks, name):
    def paint(axes):
        axes.bar(TOWNS, [2.4e6, 5.1e6, 3.3e6, 6.2e6])  # by default, under a factor of 1e6
        axes.set_ylabel(name)
        if ticks:
            axes.yaxis.set_major_formatter(ticks)

    assert_holds(read(paint), TOWNS, {name: [2.4e6, 5.1e6, 3.3e6, 6.2e6]}, within=3e4)


def test_a_logarithmic_axis(read):
    chart = read(lambda axes: axes.bar(TOWNS, [40, 3000, 700, 52000], log=True))
    assert columns(chart)[""] == pytest.approx([40, 3000, 700, 52000], rel=0.04)


def test_lines_are_traced_between_their_ticks(read):
    walks = 50 + np.random.default_rng(1).normal(0, 3, (2, len(YEARS))).cumsum(axis=1)
    walks[0, YEARS.index(2007)] += 30
    series = dict(zip(["Wheat", "Barley"], walks, strict=True))

    def paint(axes):
        for name, values in series.items():
            axes.plot(YEARS, values, label=name)
        axes.legend(loc="upper left")

    chart = read(paint)
    assert_holds(chart, YEARS, series, within=1.2)
    assert [
        s.verdict for s in chartproof.check(chart, "Wheat peaked in 2007. Wheat peaked in 2010.").sentences
    ] == [
        "supported",
        "refuted",
    ]


def test_dots_give_the_years_of_an_irregular_line(read):
    years, values = [2001, 2002, 2006, 2007, 2013, 2018], [12, 30, 26, 41, 35, 58]

    def paint(axes):
        axes.plot(years, values, "o-")
        axes.set_xticks(range(2000, 2021, 5))

    assert_holds(read(paint), years, {"": values}, within=0.4)


def test_stacked_areas_give_each_layer_and_not_the_running_total(read):
    series = {"Coal": np.linspace(40, 12, 31) + 3 * np.sin(YEARS), "Wind": np.linspace(8, 45, 31)}

    def paint(axes):
        axes.stackplot(YEARS, *series.values(), labels=series)
        axes.legend(loc="upper left", bbox_to_anchor=(1, 1))

    assert_holds(read(paint), YEARS, series, within=0.6)


def test_dots_give_the_years_of_see_through_areas(read):
    years, series = [2000, 2010, 2015, 2017], {"Coal": [20, 32, 37, 38], "Wind": [13, 14, 15, 16]}

    def paint(axes):
        tops = np.cumsum([*series.values()], axis=0)
        for name, top, bottom, colour in zip(series, tops, [0, tops[0]], ["navy", "firebrick"], strict=True):
            axes.fill_between(years, bottom, top, color=colour, alpha=0.6, linewidth=0)
            axes.plot(years, top, "o", color=colour, label=name, zorder=3)
        axes.set(xticks=range(2000, 2018, 2), ylim=(0, 60))
        axes.legend(loc="upper left", bbox_to_anchor=(1, 1))

    assert_holds(read(paint), years, series, within=0.5)


def test_a_line_with_unlabelled_points_is_known_only_at_its_ticks(read):
    def paint(axes):
        axes.plot([10, 45, 14, 30, 18, 12, 25], "o-")
        axes.set_xticks([0, 2, 4, 6], ["Draft", "Review", "Beta", "Launch"])

    chart = read(paint)
    assert (labels(chart), chart.sampled) == (["Draft", "Review", "Beta", "Launch"], True)
    assert "no label" in chart.warnings[0]
    assert chartproof.check(chart, "Launch had the highest value.").sentences[0].verdict != "supported"


def test_a_ring_with_a_legend_gives_shares(read):
    def paint(axes):
        axes.pie([45, 25, 18, 12], startangle=90, counterclock=False, wedgeprops={"width": 0.5})
        axes.legend(TOWNS, loc="upper left", bbox_to_anchor=(1, 1))

    chart = read(paint)
    assert_holds(chart, TOWNS, {"": [45, 25, 18, 12]}, within=0.4)
    assert chart.values[0][0].unit.kind == "percent"
