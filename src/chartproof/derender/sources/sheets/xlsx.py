"""Excel's XML format (.xlsx, .xlsm), as ECMA-376 defines it."""

import re
from datetime import datetime
from functools import partial, reduce
from typing import NamedTuple
from xml.etree.ElementTree import Element

from chartproof.derender.sources.sheets.archive import Archive, attributes
from chartproof.derender.sources.sheets.formats import EPOCH, MAC_EPOCH, code_of, show, show_date
from chartproof.derender.sources.sheets.sheet import MAX_COLUMNS, Cell, Failure, Place, Sheet, Tab

_TRUE = ("1", "true")
_ADDRESS = re.compile(r"([A-Za-z]{1,3})([1-9]\d{0,6})")
_ESCAPE = re.compile(r"_x([0-9A-Fa-f]{4})_")


class _Book(NamedTuple):
    strings: dict[int, str]
    codes: list[str]  # the number format of each cell style
    epoch: datetime
    is_calculated: bool


def tabs(archive: Archive, name: str) -> list[Tab]:
    links = archive.links(name)
    sheets, settings = [], dict[str, str]()
    for element in archive.elements(name, "sheet", "workbookPr", "calcPr"):
        if element.tag == "sheet":
            sheets.append(attributes(element))
        else:
            settings |= element.attrib
    strings, styles = (links.by_kind.get(kind, "") for kind in ("sharedStrings", "styles"))
    book = _Book(
        dict(enumerate(map(_text, archive.elements(strings, "si")))) if strings in archive else {},
        _codes(archive, styles) if styles in archive else [],
        MAC_EPOCH if settings.get("date1904") in _TRUE else EPOCH,
        is_calculated=settings.get("fullCalcOnLoad") not in _TRUE,
    )
    return [
        Tab(
            sheet["name"],
            sheet.get("state", "visible") == "visible",
            partial(_load, archive, links.by_id[sheet["id"]], sheet["name"], book),
        )
        for sheet in sheets
    ]


def _codes(archive: Archive, name: str) -> list[str]:
    custom, numbers = {}, []
    for group in archive.elements(name, "numFmts", "cellXfs"):
        if group.tag == "numFmts":
            custom = {int(item.attrib["numFmtId"]): item.attrib["formatCode"] for item in group}
        else:
            numbers = [int(style.get("numFmtId", 0)) for style in group]
    return [code_of(number, custom) for number in numbers]


def _load(archive: Archive, part: str, name: str, book: _Book) -> Sheet:
    sheet, row = Sheet(name), -1
    for element in archive.elements(part, "row", "col", "mergeCell"):
        hidden = element.get("hidden") in _TRUE
        if element.tag == "mergeCell":
            first, _, last = element.attrib["ref"].partition(":")
            (top, left), (bottom, right) = _place(first), _place(last or first)
            sheet.merges.append((range(top, bottom + 1), range(left, right + 1)))
        elif element.tag == "row":
            row, column = int(element.get("r", row + 2)) - 1, -1
            sheet.hidden_rows.update([row] * hidden)
            for cell in element.iterfind("c"):
                column = _place(cell.attrib["r"])[1] if "r" in cell.attrib else column + 1
                sheet.put(row, column, _cell(cell, book))
            if sheet.is_full:
                break
        elif hidden:
            columns = range(int(element.attrib["min"]) - 1, int(element.attrib["max"]))
            archive.spend(len(columns[:MAX_COLUMNS]))
            sheet.hidden_columns.update(columns[:MAX_COLUMNS])
    return sheet


def _cell(cell: Element, book: _Book) -> Cell:
    kind, value = cell.get("t", "n"), cell.findtext("v")
    if kind == "inlineStr":
        return "".join(map(_text, cell.iterfind("is")))
    # A library that cannot calculate stores nothing, or stores 0 and asks for a calculation on opening.
    unstored = not value or (value == "0" and not book.is_calculated)
    if unstored and cell.find("f") is not None and not (kind == "str" and value == ""):
        return None
    if not value:
        return ""
    if kind == "s":
        return book.strings[int(value)]
    if kind == "e":
        return Failure(value)
    if kind == "b":
        return str(value in _TRUE)
    if kind == "str":
        return value
    style = int(cell.get("s", 0))
    code = book.codes[style] if style < len(book.codes) else ""
    if kind == "d":
        return show_date(datetime.fromisoformat(value), code) if "-" in value else value
    return show(float(value), code, book.epoch)


def _text(item: Element) -> str:
    """Plain or rich text, without the phonetic guide that Japanese text may have."""
    text = "".join(part.text or "" for part in (*item.iterfind("t"), *item.iterfind("r/t")))
    return _ESCAPE.sub(lambda escape: chr(int(escape[1], 16)), text)


def _place(address: str) -> Place:
    if not (match := _ADDRESS.fullmatch(address)):
        raise ValueError(f"{address!r} is no cell's address")
    column = reduce(lambda number, letter: number * 26 + int(letter, 36) - 9, match[1], 0)
    return int(match[2]) - 1, column - 1
