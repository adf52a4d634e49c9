from itertools import pairwise

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from chartproof.derender.look.ocr import _rejoined
from chartproof.derender.look.pixels import Box, runs
from chartproof.derender.look.polylines import fit
from chartproof.derender.look.scales import find_scales
from chartproof.derender.look.scene import Scene
from chartproof.derender.look.text import Figure, Text, figure_in
from chartproof.derender.look.tracks import Track

PAGE = np.full((400, 120, 3), 255, np.uint8)


def column(words, pitch=40):
    return [Text(word, Box(20, 355 - pitch * i, 60, 365 - pitch * i), 10, 1) for i, word in enumerate(words)]


@given(
    st.integers(-(10**6), 10**6),
    st.integers(0, 2),
    st.sampled_from([1, 1e3, 1e6, 1e9]),
    st.sampled_from([("", ""), ("$", ""), ("€", "")]),
)
def test_a_figure_reads_back_as_it_was_written(digits, decimals, scale, signs):
    figure = Figure(digits / 10**decimals, scale, *signs, decimals)
    assert figure_in(str(figure)) == figure


@given(st.text(max_size=12))
def test_any_text_is_a_figure_or_none(words):
    figure = figure_in(words)
    assert figure is None or np.isfinite(figure.amount)


@settings(max_examples=25)
@given(st.integers(-4, 9), st.sampled_from([0.5, 2, 25, 1000]), st.integers(1, 5), st.booleans())
def test_an_axis_is_calibrated_despite_a_tick_that_is_missed_or_misread(first, step, bad, missed):
    ticks = column([f"{(first + index) * step:g}" for index in range(7)])
    ticks[bad : bad + 1] = [] if missed else [Text("777.7", ticks[bad].box, 10, 1)]
    [scale] = find_scales(Scene(PAGE, ticks))
    assert scale.amount(360 - 40 * 2.5) == pytest.approx((first + 2.5) * step, abs=step / 100)


@pytest.mark.parametrize(
    ("words", "top"),
    [
        (["0", "500k", "1 M", "1.5 M"], 1.5e6),
        (["0", "1.000", "2.000", "3.000"], 3000),
        (["0", "0,5", "1", "1,5"], 1.5),
        (["$0", "$10 000", "$20 000", "$30 000"], 30000),
        (["1", "10", "100", "1,000"], 1000),
    ],
)
def test_ticks_as_charts_write_them(words, top):
    [scale] = find_scales(Scene(PAGE, column(words)))
    assert scale.amount(360 - 40 * 3) == pytest.approx(top)


def test_printed_values_that_line_up_are_no_axis():
    assert find_scales(Scene(PAGE, column(["718", "725", "732"]))) == []


@settings(max_examples=25)
@given(st.lists(st.integers(0, 300), min_size=3, max_size=12), st.integers(5, 25))
def test_corners_are_found_though_part_of_a_line_is_hidden(heights, hidden):
    corners = 10 + 30.0 * np.arange(len(heights))
    track = np.interp(np.arange(corners[-1]) + 0.5, corners, heights)
    track[:10] = track[10 + hidden : 25 + hidden] = np.nan
    assert fit(Track((0, 0, 0), track), corners).heights == pytest.approx(heights, abs=1)


@given(st.lists(st.booleans(), max_size=30))
def test_runs_cover_exactly_what_is_true(flags):
    found = runs(np.array(flags))
    assert [index for start, end in found for index in range(start, end)] == np.flatnonzero(flags).tolist()
    assert all(end < start for (_, end), (start, _) in pairwise(found))


@pytest.mark.parametrize(
    "words",
    [
        "Num|ber of ships",
        "Volum|e in m|illions",
        "Score on a 10-po|int scale",
        "Vitamin C per serving in a day",
    ],
)
def test_a_word_that_ocr_parts_in_an_upright_title_is_joined(words):
    assert _rejoined(Text(words.replace("|", " "), Box(0, 0, 10, 90), 10)).words == words.replace("|", "")
