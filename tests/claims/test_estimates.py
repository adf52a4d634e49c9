"""Estimates, and lines that are known only at their ticks."""

import re

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import chartproof
from chartproof.chart import Chart
from chartproof.chart.model import Axis
from chartproof.claims.engine import Engine
from chartproof.claims.estimates import by_eye, ceiling, floor
from chartproof.claims.kinds import Range, Trend, Value
from chartproof.claims.verify import verify
from chartproof.writers.planner import ClaimWriter

TEAMS = "Team,Goals;Reds,81.3;Blues,80.4;Greens,41.73;Whites,2.2"
FUELS = "Year,Wind,Coal,Gas;2000,10,70,5;2001,25,85,5;2002,40,60,5;2003,55,50,5;2004,80,45,5"


def chart(table, *, estimated=True, **fields):
    rows = [row.split(",") for row in table.split(";")]
    read = Chart.from_rows(rows, estimated=estimated)
    return read.model_copy(update={"axis": Axis(low=0, high=100), **fields})


@pytest.mark.parametrize(
    ("table", "sentence"),
    [
        (TEAMS, "Reds had the highest figure."),
        (TEAMS, "Blues came second."),
        (TEAMS, "Reds was higher than Blues."),
        ("Year,Wind;2000,10;2001,80;2002,79.5;2003,20", "Wind peaked in 2001."),
        ("Year,Wind;2000,10;2001,30;2002,49;2003,55", "The largest rise came in 2001."),
        ("Year,Wind,Coal;2000,10,50;2001,50.5,50;2002,80,50", "Wind overtook Coal in 2001."),
        ("Year,Wind;2000,50;2001,50.6;2002,51.2;2003,52", "Wind rose steadily."),
    ],
)
def test_close_estimates_settle_no_order(judge, table, sentence):
    assert judge(chart(table, estimated=False), sentence)[0].verdict == "supported"
    [judgement] = judge(chart(table), sentence)
    assert (judgement.verdict, judgement.cause) == ("unverified", "not_in_chart")
    assert "too close to tell" in judgement.reason


@pytest.mark.parametrize(
    ("sentence", "verdict"),
    [
        ("Coal peaked in 2001.", "unverified"),
        ("Wind rose steadily.", "unverified"),
        ("Wind rose every year.", "unverified"),
        ("Coal was always higher than Gas.", "unverified"),
        ("The largest rise for Wind came in 2004.", "unverified"),
        ("Coal ranged from 30 to 95.", "unverified"),
        ("Coal ranged from 55 to 85.", "refuted"),
        ("Coal peaked in 2003.", "refuted"),
        ("Coal rose every year.", "refuted"),
        ("Wind was always higher than Coal.", "refuted"),
        ("Wind rose from 10 in 2000 to 80 in 2004.", "supported"),
        ("Wind overtook Coal.", "supported"),
        ("In 2004, Wind had the highest figure.", "supported"),
    ],
)
def test_a_sampled_line_settles_only_what_its_ticks_can(judge, sentence, verdict):
    [judgement] = judge(chart(FUELS, sampled=True), sentence)
    assert judgement.verdict == verdict
    if verdict == "unverified":
        assert judgement.cause == "not_in_chart" and "only at its ticks" in judgement.reason


def test_a_sampled_line_is_told_by_its_values():
    [text] = ClaimWriter("detailed").write(chart(FUELS, sampled=True), 1)
    assert "Wind rose from about 10 in 2000 to about 80 in 2004" in text
    assert "about 85 in 2001" in text
    assert not re.search("peak|bottom|stead|every|largest|ranged", text)


def test_printed_cells_stay_exact_and_what_an_estimate_enters_does_not():
    [text] = ClaimWriter("detailed").write(chart("Year,Sales;2000,20.25;2001,~41.73", estimated=False), 1)
    assert "from 20.25 in 2000 to about 42 in 2001." in text


def test_a_correction_has_no_more_digits_than_the_eye_reads(judge):
    assert judge(chart(TEAMS), "Greens stood at 61.25.")[0].correction == "Greens stood at about 42."


def test_is_about_hedges_a_number(judge):
    assert judge(chart(TEAMS, estimated=False), "Greens is about 43.")[0].verdict == "supported"


@pytest.mark.parametrize(
    ("language", "words"),
    [("en", "less than 4"), *((language, " 4") for language in ("de", "es", "fr", "ru")), ("mr", "पेक्षा कमी")],
)
def test_every_language_rounds_estimates_and_bounds_slivers(language, words):
    summary = chartproof.summarize(chart(TEAMS), language=language)
    assert words in re.sub(r"\s", " ", summary.text)
    assert not re.search(r"\d[.,]\d", summary.text)


@settings(max_examples=100, derandomize=True, deadline=None)
@given(st.floats(0, 1), st.floats(1e-3, 1e9))
def test_round_numbers_keep_to_the_reading(share, axis):
    amount, slack = share * axis, 0.03 * axis
    assert abs(by_eye(amount, slack).value - amount) <= slack / 3
    assert ceiling(amount, slack).fits(amount + 0.01 * axis)
    assert 0 < floor(amount + 2 * slack, slack).value <= amount + 2 * slack - 0.0199 * axis


@settings(max_examples=60, derandomize=True, deadline=None)
@given(
    st.lists(st.tuples(*[st.integers(1, 99), st.floats(-1, 1)] * 2), min_size=3, max_size=12), st.booleans()
)
def test_what_is_found_in_a_noisy_reading_holds_of_the_true_table(points, timed):
    def table(noise):
        rows = (
            f"{2000 + i if timed else 'Site ' + chr(65 + i)},{a + noise * da:.1f},{b + noise * db:.1f}"
            for i, (a, da, b, db) in enumerate(points)
        )
        return ";".join(["Label,Wind,Coal", *rows])

    true = Engine(chart(table(0), estimated=False)).grid
    for finding in Engine(chart(table(1))).findings:
        for claim in finding.claims:
            # Numbers are only as good as the reading. Orders and directions must be right.
            if not isinstance(claim, Value | Range | Trend) and "'about'" not in repr(claim):
                assert verify(claim, true).holds, claim
