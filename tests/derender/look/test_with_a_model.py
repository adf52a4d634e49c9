"""Real OCR against tables that a model might have written."""

from dataclasses import replace

import numpy as np
import pytest

from chartproof import ModelError
from chartproof.derender.images import open_image
from chartproof.derender.look.second import look_again
from chartproof.derender.look.sight import see
from chartproof.derender.transcript import NOTHING, Transcript

pytestmark = pytest.mark.slow

RAIN = {"Bergen": 873, "Cork": 612, "Lyon": 437, "Porto": 561, "Seville": 158}
ROWS = [[town, str(amount)] for town, amount in RAIN.items()]


def written(rows, **more):
    return Transcript(["", ""], rows, **more)


def exact(chart):
    return [not value.estimated for (value,) in chart.values]


@pytest.fixture(scope="module")
def printed(draw):
    def paint(axes):
        axes.bar_label(axes.bar([*RAIN], [*RAIN.values()]), ["873", "612", "", "561", "158"], padding=3)
        axes.set(ylim=(0, 1000), title="Rainfall (mm)")

    return see(draw(paint))


@pytest.fixture(scope="module")
def unmeasured(printed):
    return replace(printed, measurement=None)


@pytest.mark.parametrize(
    "transcript", [written(ROWS), written(ROWS[::-1]), written(ROWS).transposed(), NOTHING]
)
def test_each_cell_is_printed_or_estimated(printed, transcript):
    chart = look_again(printed, transcript).chart()
    assert exact(chart) == [True, True, False, True, True]
    assert [value.number for (value,) in chart.values] == pytest.approx([*RAIN.values()], abs=3)
    assert (chart.title, chart.warnings) == ("Rainfall (mm)", [])


def test_misspelled_labels_and_misplaced_values_are_mended(printed):
    wrong = [["Bergan", "612"], ["Cork", "873"], ["Lyon", "300"], ["Potro", "561"], ["Sevile", "158"]]
    _, *rows = look_again(printed, written(wrong, printed=True)).chart().to_rows()
    assert [row for row in rows if row[0] != "Lyon"] == [row for row in ROWS if row[0] != "Lyon"]
    assert float(rows[2][1]) == pytest.approx(437, abs=3)


def test_a_given_title_keeps_the_unit_and_which_cells_are_printed(printed):
    chart = look_again(printed, written(ROWS)).chart("A wet year")
    assert (chart.title, chart.values[0][0].unit.name) == ("A wet year", "mm")
    assert exact(chart) == [True, True, False, True, True]


def test_where_marks_cannot_be_measured_the_models_values_stay(unmeasured):
    chart = look_again(unmeasured, written([["Bergan", "873"], *ROWS[1:]], title="Invented")).chart()
    assert (chart.title, chart.to_rows()[1:], chart.warnings) == ("Rainfall (mm)", ROWS, [])
    assert exact(chart) == [True, True, False, True, True]


@pytest.mark.parametrize(
    ("transcript", "cause"),
    [
        (
            written([[f"Zone {n}", amount] for n, (_, amount) in zip("ABCDE", ROWS, strict=True)]),
            "not found in the image",
        ),
        (written([*ROWS[:2], ["Lyon", "4370"], *ROWS[3:]]), "4370, lie off the chart's axis"),
        (written(ROWS[:1]), "such as 612, are not in the table"),
        (written([[town, "500.5"] for town in RAIN]), "guesses are unchecked"),
        (written(ROWS, doubts={"loop": "It fell into a loop."}), "loop"),
    ],
)
def test_each_doubt_names_its_cause_and_leaves_nothing_exact(unmeasured, transcript, cause):
    chart = look_again(unmeasured, transcript).chart()
    assert any(cause in warning for warning in chart.warnings)
    assert not any(exact(chart))


def test_with_no_marks_and_no_table_there_is_no_reading(unmeasured):
    with pytest.raises(ModelError, match="could not be read"):
        look_again(unmeasured, NOTHING)


def test_printed_values_give_bars_without_an_axis_their_size(read):
    def paint(axes):
        axes.bar_label(axes.barh([*RAIN][::-1], [*RAIN.values()][::-1]), padding=4)
        axes.set_xticks([])
        axes.set_frame_on(False)

    swapped = [[town, amount] for (town, _), (_, amount) in zip(ROWS, ROWS[::-1], strict=True)]
    assert read(paint, written(swapped, printed=True)).to_rows()[1:] == ROWS


def test_a_pies_labels_hold_its_values(read):
    chart = read(
        lambda axes: axes.pie([*RAIN.values()], labels=[f"{town}: {mm}" for town, mm in RAIN.items()])
    )
    assert sorted(chart.to_rows()[1:]) == ROWS
    assert not chart.estimated


def test_two_value_axes_are_not_measured_against_one(read):
    def paint(axes):
        axes.bar([*RAIN], [*RAIN.values()])
        axes.twinx().plot(np.arange(5) * 3, color="red")

    assert any("two value axes" in warning for warning in read(paint, written(ROWS)).warnings)


def test_values_printed_along_lines_are_not_a_legend(pytestconfig):
    image = open_image(pytestconfig.rootpath / "src/chartproof/server/static/samples/commuting.png")
    chart = look_again(see(image), NOTHING).chart()
    assert chart.to_rows()[::8] == [["", "Cycling", "Driving", "Transit"], ["2024", "41", "29", "22"]]
    assert (chart.estimated, chart.warnings) == (False, [])


def test_short_bars_do_not_set_the_scale_of_a_long_one(read):
    sizes = dict(zip(RAIN, [2089, 52, 37, 31, 22, 18, 13], strict=False))

    def paint(axes):
        axes.bar_label(axes.barh([*sizes], [*sizes.values()]), padding=4)
        axes.set_xticks([])
        axes.set_frame_on(False)

    assert [*map(str, [next(iter(sizes)), 2089])] in read(paint).to_rows()
