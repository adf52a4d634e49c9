import csv
import io
import json
import tempfile
from functools import reduce
from operator import getitem

import numpy as np
import pandas as pd
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from chartproof.chart import Axis, Chart
from chartproof.derender.tables import MAX_BYTES, read_table
from chartproof.errors import InputError

ROWS = [["City", "Rent (€)"], ["Zürich", "1250.5"], ["Rome, Italy", "980.25"]]
CSV = 'City,Rent (€)\nZürich,1250.5\n"Rome, Italy",980.25\n'
COLUMNS = {"City": ["Zürich", "Rome, Italy"], "Rent (€)": [1250.5, 980.25]}
RECORDS = [{"City": "Zürich", "Rent (€)": 1250.5}, {"City": "Rome, Italy", "Rent (€)": 980.25}]


def content(chart):
    cells = [[value and (value.amount, value.unit) for value in row] for row in chart.values]
    return chart.rows, chart.columns, cells, chart.warnings


@pytest.mark.parametrize(
    "data",
    [
        *(CSV.encode(encoding) for encoding in ("utf-8", "utf-8-sig", "utf-16", "cp1252")),
        CSV.replace("\n", "\r\n").encode(),
        CSV.replace("\n", "\r").encode(),
        f"# encoding: windows-1252\n{CSV}".encode(),
        f"```csv\n{CSV}```\n".encode(),
        f"Rents; a survey, 2020\n\n{CSV}\nSource: agents; owners\n".encode(),
        'City, Rent (€)\nZürich, 1250.5\n"Rome, Italy", 980.25'.encode(),
        "City\tRent (€)\nZürich\t1,250.5\nRome, Italy\t980.25".encode(),
        "City;Rent (€)\nZürich;1.250,5\nRome, Italy;980,25".encode(),
        "sep=;\nCity;Rent (€)\nZürich;1250,5\nRome, Italy;980,25".encode(),
        "| City | Rent (€) |\n|---|--:|\n| **Zürich** | 1250.5 |\n| Rome, Italy | 980.25 |".encode(),
        *(json.dumps(table).encode() for table in (ROWS, COLUMNS, RECORDS, {"data": RECORDS})),
        pd.DataFrame(COLUMNS).to_json(orient="split").encode(),
        f"```json\n{json.dumps(RECORDS)}\n```".encode(),
    ],
)
def test_a_file_reads_alike_however_it_was_saved(data, tmp_path):
    path = tmp_path / "rents"
    path.write_bytes(data)
    assert content(read_table(path)) == content(Chart.from_rows(ROWS))


@pytest.mark.parametrize(
    "table",
    [
        ROWS,
        RECORDS,
        COLUMNS,
        {"Rent (€)": {"Zürich": 1250.5, "Rome, Italy": 980.25}},
        pd.DataFrame(COLUMNS),
        pd.DataFrame(COLUMNS, index=[7, 3]),
        pd.DataFrame(COLUMNS).set_index("City"),
        pd.DataFrame(COLUMNS).set_index("City")["Rent (€)"],
    ],
)
def test_a_table_in_memory_reads_like_its_rows(table):
    assert content(read_table(table)) == content(Chart.from_rows(ROWS))


def test_a_frames_index_may_be_time_and_its_missing_values_are_gaps():
    for index in ([2019, 2020], pd.to_datetime(["2019-01-01", "2020-01-01"])):
        chart = read_table(pd.DataFrame({"Solar": [26, None], "Coal": pd.array([None, 15])}, index=index))
        assert [row.period.start for row in chart.rows] == [2019, 2020]
        assert [[value and value.amount for value in row] for row in chart.values] == [[26, None], [None, 15]]


def test_utf8_in_several_scripts_is_not_taken_for_another_encoding():
    chart = read_table("City,Rent (€)\n城窥蹈颤城窥,12\nGenève,9\n".encode())
    assert [row.name for row in chart.rows] == ["城窥蹈颤城窥", "Genève"]


def test_another_encoding_can_be_named():
    data = "Город,Жители\nТоржок,41\n".encode("cp1251")
    assert read_table(data, encoding="cp1251").rows[0].name == "Торжок"
    for encoding in ("utf-8", "no-such"):
        with pytest.raises(InputError, match=f"Cannot read the file as '{encoding}'"):
            read_table(data, encoding=encoding)


def test_semicolons_cast_doubt_on_a_mark_before_three_digits():
    assert "thousands separator" in read_table(b"Year;Sales\n2018;1.800\n2019;2.400").warnings[0]
    assert not read_table(b"Year,Sales\n2018,1.800\n2019,2.400").warnings


def test_json_keeps_its_title_and_the_precision_of_its_numbers():
    data = b'{"title": "Price ($)", "table": {"Tea": 2.50, "Milk": null}}'
    chart = read_table(data)
    assert (chart.topic, chart.values[0][0].step, chart.values[1][0]) == ("Price", 0.01, None)
    assert read_table(data, title="Cost").title == "Cost"


def test_a_saved_chart_reads_back_whole(energy_rows):
    chart = Chart.from_rows(
        [*energy_rows, ["Source: grid"]], title="Power", estimated=True, warnings=["Blurred"]
    )
    chart = chart.model_copy(update={"axis": Axis(low=0, high=30)})
    assert read_table(chart.model_dump_json(indent=2).encode()) == chart
    renamed = read_table(chart, title="Supply")
    assert renamed == chart.model_copy(update={"title": "Supply", "topic": "Supply"})


def test_a_new_title_brings_its_scale_and_keeps_that_of_a_long_table():
    assert read_table(Chart.from_rows(ROWS), title="Rent (in thousands)").values[0][0].amount == 1250500
    long = read_table(b"Year,Shop,Sales ($m)\n2018,A,1\n2018,B,2\n2019,A,3\n2019,B,4")
    assert read_table(long, title="Shops").values == long.values
    assert long.values[0][0].amount == 1e6


def test_a_new_title_rescales_the_axis_and_keeps_each_decimal_point():
    chart = Chart.from_rows([["Shop", "Tea"], ["A", 1.125], ["B", "3,5"]], title="Sales (in millions)")
    renamed = read_table(chart.model_copy(update={"axis": Axis(low=0, high=4e6)}), title="Sales")
    assert ([value.amount for [value] in renamed.values], renamed.axis) == ([1.125, 3.5], Axis(low=0, high=4))


@pytest.mark.parametrize(
    ("place", "new", "said"),
    [
        (["values", 0, 0, "step"], 0, "'values.0.0': step and scale"),
        (["values", 0, 0, "number"], 99, "number times scale"),
        (["values", 0, 0, "text"], "\ud800", "surrogates"),
        (["rows", 1, "period"], None, "'rows': either all items"),
        (["rows", 1, "period", "start"], 3000, "'rows.1.period'"),
        (["axis"], {"low": 5, "high": 1}, "'axis'"),
        (["axis"], {"low": 0, "high": float("inf")}, "'axis'"),
    ],
)
def test_a_saved_chart_whose_fields_disagree_is_refused(energy_rows, place, new, said):
    saved = Chart.from_rows(energy_rows).model_dump(mode="json")
    reduce(getitem, place[:-1], saved)[place[-1]] = new
    with pytest.raises(InputError, match=said):
        read_table(json.dumps(saved))


def test_a_cell_may_have_several_lines():
    chart = read_table('Name,Sales\n"North\nAmerica","1,200"\n"Source: tills\nMarch 3, 2020"')
    assert chart.to_rows()[1:] == [["North America", "1,200"]]


def test_a_temporary_file_is_an_open_file():
    with tempfile.NamedTemporaryFile() as file:
        file.write(CSV.encode())
        file.seek(0)
        assert read_table(file) == Chart.from_rows(ROWS)


@pytest.mark.parametrize(
    ("source", "said"),
    [
        ("no-such-file.csv", "No such file"),
        (".", "Cannot read '.'"),
        (b"", "is empty"),
        (b" \n\n", "is empty"),
        (b"PK\x03\x04rest", "workbook is damaged"),
        (b"\x00\x01\x81\xff", "not text"),
        (b"Year Solar\n2019 26", "comma, semicolon or tab"),
        (b'Year,Solar\n2017,20\n"2018,21\n2019,26', "A quote opens in the row that starts with '2018'"),
        (b'Shop,Tea\nA,$3\n"B,$1\nC,$2', "A quote opens in the row that starts with 'B'"),
        (b"Name,Value\n" + b"a" * 200_000 + b",1", "Line 2 is not valid CSV"),
        (b'[{"a": 1},]', "not valid JSON"),
        (b'// saved today\n[{"a": 1}]', "not valid JSON"),
        (b"[" * 100_000, "not valid JSON"),
        (b'[{"a": "x", "b": {"c": 1}}]', "a list or an object"),
        ({"a": [1, 2], "b": [3]}, "not lists of one length"),
        ({"version": 2, "rows": [], "columns": [], "values": []}, "not of version 1"),
        ({"version": 1, "rows": [{}], "columns": [], "values": []}, "rows.0.text"),
        (42, "type int"),
        (np.array(42), "type ndarray"),
    ],
    ids=lambda value: ascii(value)[:30],
)
def test_bad_input_is_refused_with_the_cause(source, said):
    with pytest.raises(InputError, match=said):
        read_table(source)


def test_input_past_a_limit_is_refused(tmp_path):
    with (path := tmp_path / "huge.csv").open("wb") as file:
        file.truncate(MAX_BYTES + 1)
    with pytest.raises(InputError, match="over 50 MB"):
        read_table(path)
    sparse = [{f"key {index}": 1} for index in range(500)]
    for source in (b"a,1\n" * 100_001, b"[" + b"1," * 2_000_000 + b"1]", sparse, pd.Series(range(200_001))):
        with pytest.raises(InputError, match="more than 200,000 cells"):
            read_table(source)


@given(
    st.lists(
        st.tuples(
            st.text('abcé城 ,;|"', max_size=8).map("x{}x".format), st.decimals(-999, 999, places=2).map(str)
        ),
        min_size=1,
        max_size=6,
    ),
    st.sampled_from(",;\t|"),
    st.sampled_from([csv.QUOTE_MINIMAL, csv.QUOTE_ALL]),
)
def test_what_the_csv_module_writes_reads_like_its_rows(body, delimiter, quoting):
    rows, out = [("Name", "Value"), *body], io.StringIO()
    csv.writer(out, delimiter=delimiter, quoting=quoting).writerows(rows)
    assert read_table(out.getvalue().encode()) == Chart.from_rows(rows)


KEYS = st.sampled_from(["title", "table", "data", "columns", "index", "rows", "values", "version", "a"])
JSON = st.recursive(
    st.none() | st.booleans() | st.integers() | st.floats() | KEYS,
    lambda inner: st.lists(inner, max_size=3) | st.dictionaries(KEYS, inner, max_size=4),
)


@settings(max_examples=300)
@given(st.binary() | st.text('a1.,;\t"\n\r[{').map(str.encode) | JSON.map(json.dumps).map(str.encode))
def test_any_file_gives_a_chart_with_numbers_or_a_one_line_error(data):
    try:
        assert any(map(any, read_table(data).values))
    except InputError as error:
        assert len(str(error).splitlines()) == 1
