import csv
import io

import numpy as np
import pandas as pd
import polars as pl
import pytest

import chartproof
from chartproof.derender.tables import read_table
from chartproof.errors import InputError

TABLE = "| Shop | Tea |\n|:--|--:|\n| North | 1.5 |\n| South | 2 |\n"
ROWS = [["Shop", "Tea"], ["North", "1.5"], ["South", "2"]]


@pytest.mark.parametrize(
    "text",
    [
        TABLE,
        TABLE.replace("\n", "\r\n"),
        TABLE.replace("| South", "\n| South"),
        "Shop | Tea\n--- | ---\nNorth | 1.5\nSouth | 2",
        "".join(f"    {line}\n" for line in TABLE.splitlines()),
        "".join(f"> {line}\n" for line in TABLE.splitlines()),
        f"Here is the table:\n\n```markdown\n{TABLE}```\n\n{'Some prose. ' * 7}",
        "|**Shop**|_Tea_|\n|-|-|\n|[North](north.md)|`1.5`|\n|<b>South</b>|~~7~~ ***2***|",
    ],
)
def test_markdown_reads_alike_as_a_string_bytes_or_a_file(text, tmp_path):
    (path := tmp_path / "tea.md").write_bytes(text.encode("utf-8-sig"))
    for source in (text, text.encode(), path, io.StringIO(text)):
        chart = chartproof.read(source)
        assert (chart.to_rows(), chart.title, chart.notes, chart.warnings) == (ROWS, "", (), [])


@pytest.mark.parametrize(
    "above",
    [
        "# Report\n\nSome words.\n\n## Sales (in *million* euros) ##\n",
        "Sales (in million euros)\n===\n\n",
        "# Report\n**Sales (in million euros)**\n\n",
        "Table: Sales (in million euros)\n\n",
        "Sales (in million euros)\n",
        "### Sales\n\n*In million euros*\n\n",
    ],
)
def test_the_nearest_heading_is_the_title(above):
    chart = read_table(f"{above}{TABLE}\n_Source: tills_\n\n## Next\n\nIn thousands")
    assert (chart.topic, chart.values[0][0].amount, chart.notes[-1]) == ("Sales", 1.5e6, "Source: tills")


def test_what_only_looks_like_markup_stays():
    chart = read_table(
        "|Name|net_sales_usd|\n|-|-|\n|A \\| B|25<sup>1</sup>|\n|R&amp;D<br>lab*|<1|\n|C|3[^a]|"
    )
    assert chart.to_rows() == [
        ["Name", "net_sales_usd"],
        ["A | B", "25[1]"],
        ["R&D lab*", "<1"],
        ["C", "3[a]"],
    ]
    assert [row[0] and row[0].amount for row in chart.values] == [25, None, 3]


def test_a_raised_digit_after_a_length_is_its_power():
    assert read_table(TABLE.replace("Tea", "Area (km<sup>2</sup>)")).values[0][0].unit.name == "km²"


def test_a_bar_that_is_not_escaped_gives_a_warning():
    assert "more cells than the header" in read_table(TABLE + "| East | West | 3 |").warnings[0]


def test_several_tables_ask_for_a_heading(tmp_path):
    (path := tmp_path / "report.md").write_text(f"# Old\n{TABLE.replace('2', '9')}\n# New\n{TABLE}")
    with pytest.raises(InputError, match=r"several tables: 'Old', 'New'.*'report.md#Old'"):
        read_table(path)
    with pytest.raises(InputError, match="no table under the heading 'Next'"):
        read_table(f"{path}#Next")
    assert read_table(f"{path}#new").to_rows() == read_table(path.read_text(), title="New").to_rows() == ROWS


def test_a_part_of_a_plain_file_is_refused(tmp_path):
    (path := tmp_path / "tea.csv").write_text("Shop,Tea\nNorth,1")
    with pytest.raises(InputError, match="no sheets or headings"):
        read_table(f"{path}#Tea")


def test_a_row_of_units_that_contradicts_the_header_gives_a_warning():
    assert "both as dollars and as euros" in read_table("City,Rent (€)\n,$\nRome,9\nBern,12").warnings[0]
    assert read_table("Year,Shops,Cost\n,-,$\n2019,1,2\n2020,3,4").to_rows()[0] == [
        "Year",
        "Shops",
        "Cost ($)",
    ]
    agreed = read_table("City,Rent (€)\n,€\nRome,9\nBern,12")
    assert (agreed.columns[0].text, agreed.warnings) == ("Rent (€)", [])


@pytest.mark.parametrize(
    "label", ["=1+1", "+SUM(A1)", "-2+3", "@A1", "\t=A1", "＝A1", "-1+cmd|' /C x'!A0", "\u200b=A1"]
)
def test_exported_csv_holds_no_formula(label):
    chart = read_table([[label, label + " x"], [label, -4.5], ["B", 2]])
    header, row, _ = csv.reader(io.StringIO(chart.to_csv()))
    assert [cell[0] for cell in (*header, row[0])] == ["'"] * 3
    assert row[1] == "-4.5"


LONG = {"Year": [2019, 2019, 2020, 2020], "Drink": ["Tea", "Milk"] * 2, "Sales": [0.1, 2, None, 4]}
FRAME = pd.DataFrame(LONG)


@pytest.mark.parametrize(
    "frame",
    [
        FRAME,
        FRAME.astype({"Drink": "category", "Year": "category", "Sales": "float32"}),
        FRAME.convert_dtypes(),
        FRAME.astype({"Sales": "Float32"}),
        FRAME.set_index(["Year", "Drink"]),
        FRAME.set_index(["Drink", "Year"]).Sales,
        FRAME.pivot(index="Year", columns="Drink")[[("Sales", "Tea"), ("Sales", "Milk")]],
        FRAME.assign(Year=pd.PeriodIndex(FRAME.Year.astype(str), freq="Y")),
        pl.DataFrame(LONG, strict=False),
        pl.LazyFrame(LONG, schema_overrides={"Drink": pl.Categorical, "Sales": pl.Float32}),
    ],
    ids=lambda frame: type(frame).__name__,
)
def test_a_long_frame_reads_wide(frame):
    chart = read_table(frame)
    assert chart.to_rows() == [["Year", "Tea", "Milk"], ["2019", "0.1", "2"], ["2020", "", "4"]]
    assert (chart.topic, chart.warnings) == ("Sales", [])


@pytest.mark.parametrize(
    ("index", "names"),
    [
        (pd.period_range("2020Q4", periods=2, freq="Q"), ["Q4 2020", "Q1 2021"]),
        (pd.period_range("2020-11", periods=2, freq="M"), ["November 2020", "December 2020"]),
        (pd.date_range("2020-03-05", periods=2, tz="Asia/Tokyo"), ["March 5, 2020", "March 6, 2020"]),
        (
            pd.date_range("2020-03-05 10:00", periods=2, freq="h", tz="UTC"),
            ["March 5, 2020 10:00", "March 5, 2020 11:00"],
        ),
        (pd.CategoricalIndex(["Low", "High"]), ["Low", "High"]),
        (pd.interval_range(0, 20, 2), ["(0, 10]", "(10, 20]"]),
        (pd.Index([True, False]), ["True", "False"]),
        (pd.Index([1, 2], name="Rooms"), ["1", "2"]),
        (pd.Index([0, 1], name="Children"), ["0", "1"]),
        (pd.Index([0.5, 1.5]), ["0.5", "1.5"]),
    ],
)
def test_an_index_names_the_rows(index, names):
    frame = pd.DataFrame({"Tea": [3, np.nan], "Milk": [5, 6]}, index)
    for source in (frame, frame.Milk):
        assert [row.name for row in read_table(source).rows] == names


def test_a_frame_that_cannot_be_read_names_the_cause():
    for frame, said in [
        (pl.LazyFrame(LONG, strict=False).select("Price"), "Price"),
        (pd.DataFrame([["A", 1, 2]], columns=["Shop", "Tea", "Tea"]), "unique column names"),
        (pl.DataFrame({"Shop": ["A"], "Tea": [[1, 2]]}), "a list or an object"),
        (pd.DataFrame(), "empty"),
    ]:
        with pytest.raises(InputError, match=said):
            read_table(frame)


@pytest.mark.parametrize("unseen", ["\x1b[1m", "\u200b"])
def test_what_shows_as_nothing_before_a_header_does_not_shift_it(unseen):
    chart = chartproof.read(
        f"{unseen}| Shop | Sales | Costs |\n|--|--|--|\n| Cork | 1 | 2 |\n| Lyon | 3 | 4 |"
    )
    assert chart.to_rows()[:2] == [["Shop", "Sales", "Costs"], ["Cork", "1", "2"]]
