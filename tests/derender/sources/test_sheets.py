"""books/ has one made-up workbook as LibreOffice 7.4 saves it, and as SheetJS saves it in .xlsb."""

import contextlib
import io
from datetime import date, datetime
from pathlib import Path

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from openpyxl.utils.datetime import CALENDAR_MAC_1904

import chartproof
from chartproof.derender.sources.sheets import archive
from chartproof.derender.sources.sheets.formats import show
from chartproof.derender.tables import read_table
from chartproof.errors import InputError

BOOKS = sorted(Path(__file__).with_name("books").iterdir())
ROWS = [["Year", "Sales"], [2018, 1.5], [2019, 2]]
TEXT = [["Year", "Sales"], ["2018", "1.5"], ["2019", "2"]]
each_book = pytest.mark.parametrize("path", BOOKS, ids=lambda path: path.suffix)


@each_book
def test_a_real_workbook_reads_as_it_shows(path):
    chart = read_table(path)
    assert chart.to_rows() == [
        ["Month", "Sales North", "Sales South", "Share", "Visitors"],
        ["Jan 2020", "€1250.50", "€2501.00", "50%", "1.2M"],
        ["Feb 2020", "-€30.00", "€0.00", "#N/A", "3.4M"],
        ["Apr 2020", "€400.00", "€1600.00", "21%", "2.5M"],
    ]
    assert [value.amount for value in chart.values[2]] == [400, 1600, 21, 2.5e6]
    assert (chart.title, chart.notes) == ("Shop sales", ("Source: tills",))
    hidden, error = chart.warnings
    assert "left out (2 in all, the first at E3)" in hidden
    assert "D6 of sheet 'Shops' holds the error #DIV/0!" in error
    assert read_table(path.read_bytes()) == read_table(io.BytesIO(path.read_bytes())) == chart


@each_book
def test_a_hidden_sheet_is_read_when_it_is_named(path):
    assert read_table(f"{path}#old").to_rows() == [["Year", "Sales"], ["2018", "1"], ["2019", "2"]]


def test_several_tables_ask_for_a_sheet(any_book, tmp_path):
    data = any_book({"Notes": [["Draft"]], "Tea": [["Year", "Tea"], [2018, 7], [2019, 8]], "No. #2": ROWS})
    (path := tmp_path / "q#1.book").write_bytes(data)
    with pytest.raises(InputError, match=r"several sheets: 'Tea', 'No. #2'.*'q#1.book#Tea'"):
        read_table(path)
    with pytest.raises(InputError, match=r"no sheet 'Milk'\. Its sheets are: 'Notes', 'Tea'"):
        read_table(f"{path}#Milk")
    assert chartproof.read(f"{path}#No. #2").to_rows() == TEXT
    assert chartproof.read(data, title="No. #2").to_rows() == TEXT


@pytest.mark.parametrize(
    ("number", "code", "text"),
    [
        (0.21, "0%", "21%"),
        (0.07, "0.0%", "7.0%"),
        (0.2156, "0%", "21.56%"),
        (1 / 3, "0.0%", "33.3%"),
        (1 / 300, "0%", "0.33%"),
        (21, '0"%"', "21%"),
        (21, r"0\%", "21%"),
        (-0.05, "+0%;[Red]-0%", "-5%"),
        (-0.05, "[>0]0%;[<0]-0%", "-5%"),
        (0.21, '"▲"0%;"▼"0%', "21%"),
        (0.21, '"("0%")"', "21%"),
        (5, r"[$CHF-807]\ 0\.\-", "CHF5"),
        (5, "[$¥-804]0", "CNY5"),
        (1200, "#,##0 USD", "1200 USD"),
        (1234.5, '"$"#,##0.00', "$1234.50"),
        (-3, '_("$"* #,##0_);_("$"* \\(#,##0\\);_("$"* "-"??_);_(@_)', "-$3"),
        (0, '#,##0;-#,##0;"-"', "0"),
        (5, "#,##0\\ [$€-40C]", "5 €"),
        (5, "[$CHF]\\ 0", "CHF5"),
        (12, '0" kg"', "12 kg"),
        (12, '"No. "0" of them"', "12"),
        (1_500_000, '"$"0.0,,"M"', "$1.5M"),
        (1_500_000, "#,##0,", "1500"),
        (2500, '[>=1000000]0.0,,"M";[>=1000]0.0,"K";0', "2.5K"),
        (1200, "0.00E+00", "1200"),
        (1.5, "# ?/?", "1.5"),
        (0.1 + 0.2, "General", "0.3"),
        (21, '"FY"0', "FY21"),
        (2, '"Q"0', "Q2"),
        (43845, "mmm yyyy", "Jan 2020"),
        (43845, "[$-409]mmmm\\-yy;@", "Jan 2020"),
        (43845, '[$-411]ggge"年"m"月"d"日"', "2020-01-15"),
        (43845, "yyyy", "2020"),
        (43845, "mmm", "Jan"),
        (43845, "d-mmm", "15 Jan"),
        (43845, "dddd", "Wednesday"),
        (43833, "dd/mm/yy", "2020-01-03"),
        (43833, "[$-F800]dddd\\,\\ mmmm\\ dd\\,\\ yyyy", "2020-01-03"),
        (43833.75, "m/d/yy h:mm AM/PM", "2020-01-03 18:00"),
        (0.6041666666, "h:mm", "14:30"),
        (1.5, "[h]:mm", "36:00:00"),
        (1, "yyyy-mm-dd", "1900-01-01"),
        (1e9, "yyyy", "1000000000"),
    ],
)
def test_a_number_reads_as_its_format_shows_it(number, code, text):
    assert show(number, code) == text


@given(st.floats(allow_nan=False, allow_infinity=False), st.text('0#.,%;"[]$<=1ymdhs\\_E+ ', max_size=12))
def test_any_format_shows_any_number(number, code):
    assert show(number, code).strip()


@pytest.mark.parametrize(
    "change",
    [
        lambda book: None,
        lambda book: setattr(book, "epoch", CALENDAR_MAC_1904),
        lambda book: setattr(book, "iso_dates", True),
    ],
)
def test_dates_read_alike_however_they_are_stored(xlsx, change):
    rows = [["Year", "Sales"], [(date(2018, 12, 31), "yyyy"), 1.5], [(datetime(2019, 6, 1), "yyyy"), 2]]
    assert read_table(xlsx({"S": rows}, change)).to_rows() == TEXT


def test_merged_labels_name_all_that_they_cover(xlsx):
    rows = [
        [None],
        [None, "Region", "Shop", 2019, None, 2020, None],
        [None, None, None, "Tea", "Milk", "Tea", "Milk"],
        [None, None, None, "kg", "kg", "kg", "kg"],
        [None, "North", "A", 1, 2, 3, 4],
        [None, None, "B", 5, 6, 7, 8],
    ]
    merges = "B2:B4", "C2:C4", "D2:E2", "F2:G2", "B5:B6"
    chart = read_table(xlsx({"S": rows}, lambda book: [*map(book["S"].merge_cells, merges)]))
    assert [column.text for column in chart.columns] == [
        f"{year} {drink} (kg)" for year in (2019, 2020) for drink in ("Tea", "Milk")
    ]
    assert [row.name for row in chart.rows] == ["A", "B"]


def test_a_formula_gives_its_stored_result_or_an_error(xlsx, edited):
    data = xlsx({"S": [*ROWS[:2], [2019, "=1+1"]]})
    for unstored in (data, edited(data, b"</f><v></v>", b"</f><v>0</v>")):
        with pytest.raises(InputError, match="B3 of sheet 'S' holds a formula whose result is not stored"):
            read_table(unstored)
    assert read_table(edited(data, b"</f><v></v>", b"</f><v>2</v>")).to_rows() == TEXT


def test_a_far_cell_is_refused_and_a_far_format_is_not(xlsx, edited):
    with pytest.raises(InputError, match="reaches to cell XFD1048576"):
        read_table(xlsx({"S": ROWS}, lambda book: book["S"].cell(2**20, 2**14, "x")))
    data = xlsx({"S": ROWS}, lambda book: setattr(book["S"].cell(2**20, 2**14), "number_format", "0%"))
    merged = edited(data, b"</sheetData>", b'</sheetData><mergeCell ref="B1:XFD1"/>')
    assert read_table(merged).to_rows() == TEXT


def test_a_repeated_cell_is_not_written_out(edited):
    data = next(path for path in BOOKS if path.suffix == ".ods").read_bytes()
    rows = (
        b'<table:table-row table:number-rows-repeated="1000000"><table:table-cell office:value-type="float" '
        b'office:value="1" table:number-columns-repeated="16000"/></table:table-row></table:table>'
    )
    with pytest.raises(InputError, match="more than 200,000 cells"):
        read_table(edited(data, b"</table:table>", rows), title="Read me")


@pytest.mark.parametrize("filler", [b" " * 1_000_001, b"<c/>" * 60_000], ids=["bytes", "tags"])
def test_a_workbook_that_unpacks_too_far_is_refused(xlsx, edited, monkeypatch, filler):
    monkeypatch.setattr(archive, "MAX_UNPACKED", 1_000_000)
    with pytest.raises(InputError, match="unpacks to over 1 MB"):
        read_table(edited(xlsx({"S": ROWS}), b"</row>", filler + b"</row>"))


def test_what_is_no_readable_workbook_is_refused_with_the_cause(xlsx, edited):
    data = xlsx({"S": ROWS})
    for source, said in [
        (data[:2000], "damaged or cut short"),
        (edited(data, b'Target="xl/workbook.xml"', b'Target="word/document.xml"'), "not a workbook"),
        (edited(data, b"<worksheet", b'<!DOCTYPE a [<!ENTITY b "c">]><worksheet'), "document type"),
        (b"\xd0\xcf\x11\xe0" + "EncryptedPackage".encode("utf-16-le"), "has a password"),
        (edited(data, b'r="A2"', b'r="1A2"'), "no cell's address"),
        (xlsx({"S": []}), "is empty"),
        (xlsx({"A": [["Draft"]], "B": [["Notes"]]}), "No visible sheet holds numbers"),
    ]:
        with pytest.raises(InputError, match=said):
            read_table(source)


def test_a_circle_of_sectors_is_not_followed():
    content = bytearray(next(path for path in BOOKS if path.suffix == ".xls").read_bytes())
    chain = 512 * (1 + int.from_bytes(content[60:64], "little"))  # the header says where the chain starts
    content[chain + 4 : chain + 8] = bytes(4)
    with pytest.raises(InputError, match="run in a circle"):
        read_table(content)


@each_book
@settings(max_examples=25)
@given(data=st.data())
def test_a_damaged_workbook_gives_a_chart_or_an_input_error(path, data):
    content = bytearray(path.read_bytes())
    content[data.draw(st.integers(0, len(content) - 1))] = data.draw(st.integers(0, 255))
    with contextlib.suppress(InputError):
        assert any(map(any, read_table(content).values))
