import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from chartproof import Chart, InputError
from chartproof.chart import Axis, Unit
from chartproof.server.edits import Edit, edited


@pytest.fixture
def reading(reader):
    return reader.read(None, None)


def flags(chart):
    return [value.estimated for [value] in chart.values]


def test_a_correction_is_exact_and_every_other_doubt_stays(client, reading):
    body = {"chart": reading.model_dump(mode="json"), "edits": [{"row": 1, "column": 0, "text": "31"}]}
    chart = Chart.model_validate_json(client.post("/v1/read", json=body).content)
    assert flags(chart) == [True, False, True, True] and chart.to_rows()[2] == ["2021", "31"]
    assert chart.model_copy(update={"values": reading.values}) == reading

    text = "There were 32 visitors in 2021. There were about 56 visitors in 2022."
    report = client.post("/v1/check", json=body | {"text": text}).json()
    assert [sentence["verdict"] for sentence in report["sentences"]] == ["refuted", "supported"]
    assert report["warnings"] == ["It is blurred."]


def test_a_chart_that_was_changed_by_hand_is_refused(client, reading):
    untimed, stepless = reading.model_dump(mode="json"), reading.model_dump(mode="json")
    untimed["rows"][0]["period"], stepless["values"][0][0]["step"] = None, 0
    for chart in untimed, stepless:
        assert "`edits`" in client.post("/v1/summarize", json={"chart": chart}).json()["error"]["message"]


def test_a_new_title_rescales_and_keeps_each_cells_doubt(reading):
    corrected = edited(reading, [Edit(row=1, column=0, text="31")])
    chart = edited(corrected, [], "Museum visitors (in thousands)")
    assert [value.amount for [value] in chart.values] == [12e3, 31e3, 55e3, 41e3]
    assert (chart.topic, chart.axis) == ("Museum visitors", Axis(low=0, high=60e3))
    assert (flags(chart), chart.sampled, chart.warnings) == (flags(corrected), True, reading.warnings)


def test_a_corrected_label_is_understood():
    chart = Chart.from_rows([["Year", "Slaes"], ["2O19", "1"], ["2020", "2"], ["2021", "4"]], estimated=True)
    chart = edited(chart, [Edit(row=0, text="2019"), Edit(column=0, text="Sales")])
    assert [row.period.start for row in chart.rows] == [2019, 2020, 2021]
    assert chart.columns[0].name == "Sales" and all(flags(chart))


def test_a_unit_that_the_rows_do_not_show_survives(reading):
    euros = Unit(kind="currency", name="euros", currency="EUR")
    values = tuple((value.model_copy(update={"unit": euros}),) for [value] in reading.values)
    edits = [Edit(row=0, text="2019"), Edit(row=2, column=0, text="5")]
    assert {
        value.unit for [value] in edited(reading.model_copy(update={"values": values}), edits).values
    } == {euros}


@pytest.mark.parametrize(
    ("cells", "title", "text", "amount", "kind"),
    [
        (["10%", "20%"], "", "15", 15, "percent"),
        (["1", "2"], "Sales (in million euros)", "1.5", 1.5e6, "currency"),
        (["$3.2bn", "$5bn"], "", "4.1", 4.1e9, "currency"),
        (["1.2k", "800"], "", "950", 950, "none"),
        (["1.200,5", "900,25"], "", "1.300", 1300, "none"),
        (["1,200.5", "900.25"], "", "1,300", 1300, "none"),
        (["", "20%"], "", "7", 7, "percent"),
    ],
)
def test_a_number_is_read_as_its_neighbours_were(cells, title, text, amount, kind):
    chart = Chart.from_rows([["Town", "Score"], *zip(["Aby", "Bro"], cells, strict=True)], title=title)
    [value], _ = edited(chart, [Edit(row=0, column=0, text=text)]).values
    assert (value.amount, value.unit.kind) == (amount, kind)


def test_a_cell_may_become_a_gap_or_an_estimate_or_pass_the_axis(reading):
    chart = edited(reading, [Edit(row=row, column=0, text=text) for row, text in enumerate(["n/a", "~75"])])
    assert chart.to_rows()[1] == ["2020", "n/a"] and chart.values[0] == (None,)
    assert chart.values[1][0].estimated and chart.axis == Axis(low=0, high=75)


@pytest.mark.parametrize(
    ("edits", "says"),
    [
        ([Edit(row=4, column=0, text="1")], "outside"),
        ([Edit(row=0, column=0, text="many")], "not a number"),
        ([Edit(row=row, column=0, text="") for row in range(4)], "no number"),
    ],
)
def test_a_bad_edit_is_refused(reading, edits, says):
    with pytest.raises(InputError, match=says):
        edited(reading, edits)


@settings(max_examples=40)
@given(
    numbers=st.lists(st.decimals(-999, 999, places=2), min_size=7, max_size=7),
    row=st.integers(0, 2),
    column=st.integers(0, 1),
)
def test_an_edit_gives_the_values_of_the_table_written_that_way(numbers, row, column):
    new, *old = map(str, numbers)
    rows = [["Town", "East", "West"], ["Aby", *old[:2]], ["Bro", *old[2:4]], ["Cyd", *old[4:]]]
    title = "Sales (in million euros)"
    chart = edited(Chart.from_rows(rows, title=title), [Edit(row=row, column=column, text=new)])
    rows[row + 1][column + 1] = new
    assert chart.values == Chart.from_rows(rows, title=title).values
