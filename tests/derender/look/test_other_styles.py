"""Charts that look like plain bars or lines, and are not. Each is read rightly or says why it may not be.

matplotlib tells where it wrote its text, so that no OCR is needed.
"""

import numpy as np
import pytest
from matplotlib.backends.backend_agg import FigureCanvasAgg
from matplotlib.figure import Figure

from chartproof import Chart
from chartproof.derender.look import overlay
from chartproof.derender.look.pixels import Box
from chartproof.derender.look.scene import Scene
from chartproof.derender.look.second import look_again
from chartproof.derender.look.sight import survey
from chartproof.derender.look.text import Text
from chartproof.derender.transcript import NOTHING, Transcript

TOWNS, RAIN = ["Bergen", "Cork", "Lyon", "Porto", "Turin"], [40, 55, 32, 61, 47]
YEARS = range(2016, 2021)
COUNTS, EDGES = [4, 18, 47, 47, 123, 58, 18, 6], range(10, 100, 10)


def scene(paint):
    figure = Figure(figsize=(6.4, 4.2), dpi=100)
    paint(axes := figure.subplots())
    (canvas := FigureCanvasAgg(figure)).draw()
    pixels, texts = np.array(canvas.buffer_rgba())[..., :3].copy(), []
    for axis in axes.xaxis, axes.yaxis:
        low, high = sorted(axis.get_view_interval())
        ticks = zip(axis.get_ticklocs(), axis.get_ticklabels(), strict=True)
        texts += [axis.offsetText, *(label for at, label in ticks if low <= at <= high)]
    texts += axes.get_legend().get_texts() if axes.get_legend() else []
    return Scene(pixels, [as_read(text, pixels) for text in texts if text.get_text()])


def as_read(text, pixels):
    left, bottom, right, top = text.get_window_extent().extents.round()
    around = Box(left, len(pixels) - top, right, len(pixels) - bottom)
    box = Box.of(pixels[around.area].max(axis=2) < 170).moved(around.left, around.top)
    return Text(text.get_text().replace("−", "-"), box, box.height, 1, ink=(0, 0, 0))


def read(paint):
    return look_again(survey(scene(paint)), NOTHING).chart()


def amounts(chart):
    return [value.amount for row in chart.values for value in row]


@pytest.mark.parametrize("outline", ["none", "white", "black"])
def test_a_histograms_bars_are_named_by_their_ranges(outline):
    chart = read(lambda axes: axes.hist(EDGES[:-1], EDGES, weights=COUNTS, edgecolor=outline))
    assert [row.text for row in chart.rows] == [f"{low} to {low + 10}" for low in EDGES[:-1]]
    assert (amounts(chart), chart.warnings) == (pytest.approx(COUNTS, abs=1), [])


def test_bars_that_touch_over_their_own_numbers_are_no_histogram():
    chart = read(lambda axes: axes.bar(range(1, 6), RAIN, 0.97))
    assert [row.text for row in chart.rows] == [*"12345"]


def test_a_scatter_plot_is_no_line():
    random = np.random.default_rng(3)
    places = random.uniform(0, 100, 40)
    sight = survey(scene(lambda axes: axes.scatter(places, 0.6 * places + random.normal(0, 8, 40))))
    assert sight.plot.scale
    assert sight.measurement is None


@pytest.mark.parametrize(
    ("paint", "cause"),
    [
        (lambda axes: (axes.bar(TOWNS, RAIN), axes.plot([50, 48, 45, 52, 58], "o-C1")), "line is drawn"),
        (lambda axes: (axes.bar(TOWNS, RAIN), axes.plot([20, 28, 25, 12, 38], "k")), "line is drawn"),
        (lambda axes: (axes.bar(TOWNS, [40, 550, 32, 61, 47]), axes.set_ylim(0, 80)), "cut off"),
        (lambda axes: (axes.barh(TOWNS, RAIN), axes.set_xticks([0, 10, 20, 30, 40])), "cut off"),
        (lambda axes: axes.plot(np.repeat(EDGES, 2)[1:-1], np.repeat(COUNTS, 2)), "steps"),
    ],
)
def test_what_the_measurement_leaves_out_is_a_warning(paint, cause):
    assert any(cause in warning for warning in read(paint).warnings)


@pytest.mark.parametrize(
    "more",
    [
        lambda axes: axes.axhline(50, color="red", linestyle="--"),
        lambda axes: axes.grid(color="black", linestyle=":"),
        lambda axes: axes.errorbar(TOWNS, RAIN, 6, fmt="none", color="black", capsize=6),
        lambda axes: axes.set_ylim(20, 62),
    ],
)
def test_rules_error_bars_and_a_short_axis_change_nothing(more):
    chart = read(lambda axes: (axes.bar(TOWNS, RAIN), more(axes)))
    assert (amounts(chart), chart.warnings) == (pytest.approx(RAIN, abs=0.5), [])


def test_stacks_that_all_fill_the_axis_are_not_cut_off():
    def paint(axes):
        axes.bar(TOWNS, RAIN, label="Wet")
        axes.bar(TOWNS, np.subtract(100, RAIN), bottom=RAIN, label="Dry")
        axes.set(ylim=(0, 100), position=(0.1, 0.1, 0.7, 0.8))
        axes.legend(loc="upper left", bbox_to_anchor=(1, 1))

    assert read(paint).warnings == []


def test_both_sides_of_a_pyramid_are_positive():
    def paint(axes):
        axes.barh(TOWNS, np.negative(RAIN), label="Men")
        axes.barh(TOWNS, RAIN, label="Women")
        axes.xaxis.set_major_formatter(lambda at, _: f"{abs(at):.0f}")
        axes.set_position((0.1, 0.1, 0.7, 0.8))
        axes.legend(loc="upper left", bbox_to_anchor=(1, 1))

    chart = read(paint)
    assert amounts(chart) == pytest.approx(np.repeat(RAIN[::-1], 2), abs=0.6)
    assert "both sides of zero" in chart.warnings[0]


@pytest.mark.parametrize(("offset", "factor"), [(1e6, 1), (-1e6, 1), (1, 1e-7)])
def test_an_offset_at_the_end_of_the_axis_is_added(offset, factor):
    values = offset + factor * np.array(RAIN)
    assert amounts(read(lambda axes: axes.plot(YEARS, values, "o-"))) == pytest.approx(values, abs=factor / 2)


def test_points_between_thousands_on_an_axis_without_zero_are_a_warning():
    def paint(axes):
        axes.plot(YEARS, np.multiply(RAIN, 1000), "o-")
        axes.yaxis.set_major_formatter(lambda at, _: f"{at / 1000:.3f}")

    chart = read(paint)
    assert amounts(chart) == pytest.approx(np.multiply(RAIN, 1000), abs=300)
    assert "thousands separator" in chart.warnings[0]


def test_the_ends_of_bars_that_ocr_takes_for_letters_stay_on_them():
    drawn = scene(lambda axes: axes.barh(TOWNS, RAIN))
    end = survey(drawn).measurement.marks[1][0].box
    drawn.texts.append(Text("II", end._replace(left=end.right - 15).grown(3), 10, 0.7, angle=90))
    assert amounts(look_again(survey(drawn), NOTHING).chart()) == pytest.approx(RAIN[::-1], abs=0.3)


def test_the_ticks_of_an_axis_that_counts_down_are_not_printed_values():
    sight = survey(scene(lambda axes: (axes.plot(TOWNS, [7.8, 5.1, 6, 2, 1]), axes.invert_yaxis())))
    rows = [[town, rank] for town, rank in zip(TOWNS, "85621", strict=True)]
    chart = look_again(sight, Transcript(["", ""], rows, printed=True)).chart()
    assert all(value.estimated for (value,) in chart.values)
    assert "guesses are unchecked" in chart.warnings[0]


def test_the_overlay_of_a_very_wide_table_comes_to_an_end(monkeypatch):
    sight = survey(scene(lambda axes: axes.bar(TOWNS, RAIN)))
    monkeypatch.setattr(overlay, "see", lambda image: sight)
    wide = Chart.from_rows([["", *(f"Series {n}" for n in range(80))], ["Cork", *range(80)]])
    assert overlay.overlay(None, wide).width == 1200
