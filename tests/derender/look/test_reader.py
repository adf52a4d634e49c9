"""The default de-renderer: what it refuses, keeps and draws."""

import numpy as np
import pytest
from PIL import Image, ImageFilter

import chartproof
from chartproof.cli import main
from chartproof.derender import readers
from chartproof.derender.deplot import DePlot, model
from chartproof.derender.deplot.confidence import Token

pytestmark = pytest.mark.slow

TOWNS = ["Bergen", "Cork", "Lyon"]


@pytest.fixture
def asked(monkeypatch):
    """The images that DePlot, here a fake, was asked about."""
    images = []

    class Fake:
        def transcribe(self, image, hints):
            images.append(image)
            return [Token("Town | Rain <0x0A> Bergen | 81 <0x0A> Cork | 59 <0x0A> Lyon | 33", 0.9)], True

    monkeypatch.setattr(model, "load", lambda folder: Fake())
    return images


@pytest.fixture(scope="module")
def bars(draw):
    """With labels so small that the model is asked about them."""

    def paint(axes):
        axes.bar(TOWNS, [87, 61, 43])
        axes.tick_params("x", labelsize=6.5)

    return draw(paint)


def photo():
    noise = np.random.default_rng(0).integers(0, 256, (20, 30, 3), np.uint8)
    return Image.fromarray(noise).resize((600, 400)).filter(ImageFilter.GaussianBlur(4))


def page(axes):
    axes.set_axis_off()
    for line in range(9):
        axes.text(0, line / 9, f"The board met on {line + 3} March and agreed to mend the harbour wall.")


def panels(axes):
    for panel in axes:
        panel.bar(TOWNS, [87, 61, 43])


@pytest.mark.parametrize(
    ("image", "cause"),
    [
        (lambda draw: Image.new("RGB", (300, 200), "white"), "blank"),
        (lambda draw: Image.new("RGB", (4000, 1), "white"), "too small"),
        (lambda draw: Image.new("RGB", (1600, 40), "white"), "blank"),
        (lambda draw: photo(), "photograph"),
        (lambda draw: draw(page), "only text"),
        (lambda draw: draw(panels, ncols=2), "panels"),
        (lambda draw: draw(panels, ncols=2, sharey=True), "panels"),
        (lambda draw: draw(panels, nrows=2, sharex=True), "panels"),
        (lambda draw: draw(lambda axes: [panel.pie([3, 2, 1]) for panel in axes], ncols=2), "panels"),
    ],
)
def test_what_is_not_one_chart_is_refused_before_the_model_runs(draw, asked, image, cause):
    with pytest.raises(chartproof.InputError, match=cause):
        chartproof.read(image(draw))
    assert asked == []


def test_the_model_is_spared_a_line_that_the_pixels_give_whole(draw, asked):
    chart = chartproof.read(draw(lambda axes: axes.plot(range(2000, 2011, 2), [3, 9, 4, 7, 5, 8])))
    assert (len(chart.rows), asked) == (6, [])


def test_the_model_is_spared_bars_whose_text_is_all_clear(draw, asked):
    chart = chartproof.read(draw(lambda axes: axes.bar_label(axes.bar(TOWNS, [87, 61, 43]), padding=3)))
    assert (chart.to_rows()[1], chart.estimated, asked) == (["Bergen", "87"], False, [])


def test_deplot_is_the_model_alone(bars, asked):
    assert chartproof.read(bars, derenderer="deplot").values[0][0].number == 81
    assert chartproof.read(bars).values[0][0].number == pytest.approx(87, abs=0.5)


def test_a_reading_is_kept_until_something_that_shapes_it_changes(bars, asked, monkeypatch, tmp_path):
    monkeypatch.setenv("CHARTPROOF_CACHE_DIR", str(tmp_path))
    sight, looks = readers._see(bars), []
    monkeypatch.setattr(readers, "_see", lambda image: looks.append(image) or sight)

    def work(image=bars, **how):
        looks.clear(), asked.clear()
        chartproof.read(image, **{"cache": True} | how)
        return len(looks), len(asked)

    assert work() == (1, 1)
    assert work() == (0, 0)
    assert chartproof.read(bars, cache=True) == chartproof.read(bars, cache=False)
    assert work(cache=False) == (1, 1)
    assert work(title="Rain") == (1, 0)
    assert work(bars.point(lambda level: level // 2 * 2)) == (1, 1)
    monkeypatch.setattr(readers, "of_code", lambda *patterns: "another")
    assert work() == (1, 0)
    monkeypatch.setattr(DePlot, "identity", ["other weights"])
    assert work() == (1, 1)


def test_the_overlay_outlines_the_marks_and_adds_the_table(bars, asked, tmp_path, capsys):
    bars.save(chart := tmp_path / "chart.png")
    assert main(["read", str(chart), "--overlay", str(tmp_path / "out.png")]) == 0
    assert "Bergen" in capsys.readouterr().out
    drawn = Image.open(tmp_path / "out.png")
    assert drawn.height / drawn.width > bars.height / bars.width
    assert (np.asarray(drawn) == (0xB3, 0x00, 0x5E)).all(axis=2).sum() > 2000


@pytest.mark.parametrize(
    ("chart", "target", "cause"),
    [
        ("chart.png", "chart.png", "replace"),
        ("chart.png", "no/out.png", "folder"),
        ("a.csv", "o.png", "not one"),
    ],
)
def test_an_overlay_that_cannot_be_drawn_is_refused_first(
    bars, asked, tmp_path, capsys, chart, target, cause
):
    bars.save(tmp_path / "chart.png")
    assert main(["read", str(tmp_path / chart), "--overlay", str(tmp_path / target)]) == 2
    assert cause in capsys.readouterr().err
    assert asked == []
