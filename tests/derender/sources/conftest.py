"""Writers of workbooks. A book maps sheets' names to rows; a cell is a value, or one with a format."""

import io
from struct import pack
from zipfile import ZIP_DEFLATED, ZipFile

import openpyxl
import pytest
import xlwt
from odf import number, style, table, text
from odf.opendocument import OpenDocumentSpreadsheet


def cells_of(rows):
    for r, row in enumerate(rows):
        for c, cell in enumerate(row):
            if cell is not None:
                yield r, c, *(cell if isinstance(cell, tuple) else (cell, "General"))


def saved(book):
    book.save(out := io.BytesIO())
    return out.getvalue()


def xlsx(sheets, change=lambda book: None):
    book = openpyxl.Workbook()
    book.remove(book.active)
    for name, rows in sheets.items():
        sheet = book.create_sheet(name)
        for r, c, value, code in cells_of(rows):
            sheet.cell(r + 1, c + 1, value).number_format = code
    change(book)
    return saved(book)


def xls(sheets):
    book = xlwt.Workbook()
    for name, rows in sheets.items():
        sheet = book.add_sheet(name)
        for r, c, value, code in cells_of(rows):
            sheet.write(r, c, value, xlwt.easyxf(num_format_str=code))
    return saved(book)


def ods(sheets):
    """Of formats, it knows only "0%"."""
    book = OpenDocumentSpreadsheet()
    book.styles.addElement(percent := number.PercentageStyle(name="N1"))
    percent.addElement(number.Number(decimalplaces=0))
    percent.addElement(number.Text(text="%"))
    book.automaticstyles.addElement(style.Style(name="ce1", family="table-cell", datastylename="N1"))
    for name, rows in sheets.items():
        book.spreadsheet.addElement(sheet := table.Table(name=name))
        for row in rows:
            sheet.addElement(line := table.TableRow())
            for given in row:
                if isinstance(given, tuple):
                    cell = table.TableCell(valuetype="percentage", value=given[0], stylename="ce1")
                elif isinstance(given, str):
                    cell = table.TableCell(valuetype="string")
                    cell.addElement(text.P(text=given))
                else:
                    cell = (
                        table.TableCell()
                        if given is None
                        else table.TableCell(valuetype="float", value=given)
                    )
                line.addElement(cell)
    return saved(book)


def xlsb(sheets):
    """Only the records that hold the cells. Of formats, it knows only "0%"."""

    def varying(value):
        return bytes([value & 0x7F | 0x80]) + varying(value >> 7) if value > 0x7F else bytes([value])

    def record(kind, body=b""):
        return varying(kind) + varying(len(body)) + body

    def wide(words):
        return pack("<I", len(data := words.encode("utf-16-le")) // 2) + data

    def links(*targets):
        items = (
            f'<Relationship Id="{target}" Type="/{kind}" Target="{target}"/>' for kind, target in targets
        )
        return f"<Relationships>{''.join(items)}</Relationships>"

    def cell(r, c, value, code):
        start = pack("<II", c, code == "0%")
        if isinstance(value, str):
            body = record(6, start + wide(value))
        elif isinstance(value, int) and abs(value) < 2**29:
            body = record(2, start + pack("<i", value << 2 | 2))
        else:
            body = record(5, start + pack("<d", value))
        return record(0, pack("<I13x", r)) + body

    parts = {f"{i}.bin": b"".join(cell(*c) for c in cells_of(rows)) for i, rows in enumerate(sheets.values())}
    tabs = (record(156, bytes(8) + wide(part) + wide(name)) for part, name in zip(parts, sheets, strict=True))
    return zipped(
        {
            "_rels/.rels": links(("officeDocument", "workbook.bin")),
            "_rels/workbook.bin.rels": links(("styles", "styles.bin"), *(("worksheet", p) for p in parts)),
            "workbook.bin": b"".join(tabs),
            "styles.bin": record(617) + record(47, pack("<HH", 0, 0)) + record(47, pack("<HH", 0, 9)),
            **parts,
        }
    )


def zipped(parts):
    with ZipFile(out := io.BytesIO(), "w", ZIP_DEFLATED) as archive:
        for name, content in parts.items():
            archive.writestr(name, content)
    return out.getvalue()


@pytest.fixture(scope="session", params=[xlsx, xls, xlsb, ods])
def any_book(request):
    return request.param


@pytest.fixture(scope="session", name="xlsx")
def _xlsx():
    return xlsx


@pytest.fixture(scope="session")
def edited():
    """A zipped workbook with some bytes of its parts replaced."""

    def edit(data, old, new):
        with ZipFile(io.BytesIO(data)) as archive:
            parts = {name: archive.read(name) for name in archive.namelist()}
        assert any(old in content for content in parts.values())
        return zipped({name: content.replace(old, new, 1) for name, content in parts.items()})

    return edit
