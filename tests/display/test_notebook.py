import re
import subprocess
import sys
from html import unescape
from xml.etree import ElementTree

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import chartproof
from chartproof import Chart, Pipeline
from chartproof.display.drawing import draw
from chartproof.testing import FakeModel, vote

MARKUP = '</style></svg><script>alert(1)</script><img src="x"> {{ 7 * 7 }}'


def words(result):
    """What a reader sees."""
    body = result._repr_html_().partition("</style>")[2]
    return " ".join(unescape(re.sub("<[^>]+>", " ", body)).split())


def picture(chart):
    return ElementTree.fromstring(re.search(r'<svg [^>]*role="img".*?</svg>', chart._repr_html_(), re.S)[0])


def test_a_report_names_each_verdict_with_its_reason_and_correction(energy_rows):
    text = "Hello! Solar was 26% in 2019. Coal was 40% in 2019. Subsidies helped Solar."
    seen = words(chartproof.check(energy_rows, text, title="Share", fix=True))
    for part in (
        "Year Solar Coal 2016 18% 24%",
        "1 of 3 sentences supported, 1 refuted, 1 unverified.",
        "- no claim Hello! ✓ supported Solar was 26% in 2019.",
        "✗ refuted Coal was 40% in 2019. Reason:",
        "Evidence: Coal, 2019 = 17 Correction: Coal was 17% in 2019.",
        "? unverified Subsidies helped Solar.",
        "Repaired Hello! Solar was 26% in 2019. Coal was 17% in 2019.",
    ):
        assert part in seen
    assert "Repair left no sentence" in words(chartproof.check(energy_rows, "Taxes hurt.", fix=True))


def test_a_summary_shows_its_doubts_once(energy_rows):
    chart = Chart.from_rows(energy_rows, estimated=True, warnings=["The axis is cut."])
    summary = chartproof.summarize(chart, language="fr")
    seen = words(summary)
    assert seen.count("Warning: The axis is cut.") == 1 and "2019 ≈ 26% ≈ 17%" in seen and "estimate" in seen
    assert " ".join(summary.text.split()) in seen and 'lang="fr"' in summary._repr_html_()
    assert "estimate" not in words(Chart.from_rows(energy_rows))
    nothing = Pipeline(FakeModel(vote("refuted")), preset="paper", votes=1).summarize(chart, drafts=["No."])
    assert "The summary is empty." in words(nothing)


@pytest.mark.parametrize("labels", [(MARKUP, "<b>"), ("2020", "2021")])
def test_users_text_stays_text(labels):
    rows = [[MARKUP, f"<i>{MARKUP}", "<u>"], *([label, "1", "2"] for label in labels)]
    chart = Chart.from_rows(rows, title=MARKUP, warnings=[MARKUP]).model_copy(update={"notes": (MARKUP,)})
    pipeline = Pipeline(FakeModel(vote("supported", MARKUP)), votes=1, critic="model")
    report = pipeline.check(chart, f"It is {MARKUP} from $5 to $7.")
    for result in (
        chart,
        report.model_copy(update={"fixed": MARKUP}),
        pipeline.summarize(chart, drafts=[MARKUP]),
    ):
        page = result._repr_html_()
        assert not re.search("<script|<img|<u>", page) and page.count("</style>") == 1
        assert MARKUP in words(result) and "mathjax_ignore" in page


def test_time_runs_by_the_labels_and_a_gap_breaks_the_line():
    rows = [["Year", "Tea", "Mate"], ["2020*", 8, 1], ["2014", 6, 1], ["2012", None, 1], ["2010", 2, 1]]
    chart = Chart.from_rows([*rows, [], ["* Forecast"]])
    drawing = draw(chart)
    assert [point.text for point in drawing.points] == ["2010", "2012", "2014", "2020*"]
    assert [point.at for point in drawing.points] == pytest.approx([0, 0.2, 0.4, 1])
    assert [mark.at for mark in drawing.series[0][1]] == [0.25, 0.75, 1]
    solid, dotted = (re.findall(r"M(.*?)L([^M]*)", path.get("d")) for path in picture(chart).find("g")[:2])
    assert [start == end for start, end in solid + dotted] == [True, True, False]
    assert draw(Chart.from_rows(zip(*rows, strict=True))).points == drawing.points


def test_bars_start_at_zero_and_leave_out_totals_and_other_units():
    rows = [["Shop", "Profit (€)", "Growth"], ["North", 30, "2%"], ["South", -10, None], ["Total", 20, "1%"]]
    chart = Chart.from_rows(rows)
    north, south = (
        {key: float(bar.get(key)) for key in ("x", "width")} for bar in picture(chart).iter("rect")
    )
    assert north["width"] == pytest.approx(3 * south["width"], abs=0.3)
    assert south["x"] + south["width"] == pytest.approx(north["x"], abs=0.2)
    assert "The picture has 2 of 5 values." in words(chart)


@pytest.mark.parametrize(
    ("title", "cells", "ticks"),
    [
        ("Sales (in millions)", ["120", "390"], "0 100 200 300 400"),
        ("Sales", ["900 million", "1.4 billion"], "0 500M 1B 1.5B"),
        ("Share", ["0.01%", "0.03%"], "0% 0.01% 0.02% 0.03%"),
    ],
)
def test_the_axis_is_at_the_tables_scale(title, cells, ticks):
    chart = Chart.from_rows([["Shop", "Value"], *zip(("North", "South"), cells, strict=True)], title=title)
    assert [tick.text for tick in draw(chart).ticks] == ticks.split()


@settings(max_examples=60)
@given(st.lists(st.floats(allow_nan=False, allow_infinity=False), min_size=2, max_size=2))
def test_any_amounts_fit_on_the_axis(amounts):
    chart = Chart.from_rows([["Shop", "Sales"], ["North", 1], ["South", 2]])
    values = [
        [row[0].model_copy(update={"amount": one})] for row, one in zip(chart.values, amounts, strict=True)
    ]
    drawing = draw(chart.model_copy(update={"values": values}))
    assert 2 <= len(drawing.ticks) <= 8
    assert all(0 <= at <= 1 for at in (drawing.zero, *(mark.at for mark in drawing.marks)))


def test_what_is_big_is_cut_with_a_note():
    header = ["Year", *(f"Shop {letter}" for letter in "ABCDEFGHIJKL")]
    chart = Chart.from_rows([header, *([str(1900 + n), *range(n, n + 12)] for n in range(120))])
    seen = words(chart)
    assert "The table leaves out 100 rows and 3 columns." in seen and "720 of 1,440 values" in seen
    assert "1900 0 1 2 3 … 7" in seen and "2019 119" in seen and len(chart._repr_html_()) < 50_000
    assert "Not shown: the last 5 sentences" in words(chartproof.check(chart, "Hello! " * 105))


def test_the_display_loads_only_when_asked_for_and_needs_no_plotting_library():
    script = """
import sys, chartproof.results
chart = chartproof.Chart.from_rows([["Shop", "Sales"], ["North", 1], ["South", 2]])
assert "chartproof.display" not in sys.modules
assert "<svg" in chart._repr_html_()
assert not {"matplotlib", "numpy", "langgraph", "IPython"} & sys.modules.keys()
"""
    subprocess.run([sys.executable, "-c", script], check=True)
