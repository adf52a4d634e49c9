"""OpenDocument spreadsheets (.ods). Their number styles are put as Excel's format codes."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from datetime import datetime
from functools import partial
from itertools import product
from math import log10
from xml.etree.ElementTree import Element

from chartproof.chart.grid import MAX_CELLS
from chartproof.chart.words import load, message
from chartproof.derender.sources.sheets.archive import Archive, attributes
from chartproof.derender.sources.sheets.formats import show, show_date
from chartproof.derender.sources.sheets.sheet import MAX_COLUMNS, Cell, Failure, Sheet, Tab
from chartproof.errors import InputError

_NUMBER_STYLES = ("number-style", "percentage-style", "currency-style", "date-style", "text-style")
_CELL_BYTES = 100  # a repeated cell counts as if it had been written out
_HIDDEN = ("collapse", "filter")


@dataclass
class _Styles:
    codes: dict[str, str] = field(default_factory=dict)  # by the name of a number style
    bases: dict[str, str] = field(default_factory=dict)  # the style from which another takes its format
    hidden: set[str] = field(default_factory=set)

    def add(self, element: Element) -> None:
        own = attributes(element)
        name = own.get("name", "")
        if element.tag == "style":
            self.bases[name] = own.get("data-style-name") or own.get("parent-style-name", "")
            if any(attributes(p).get("display") == "false" for p in element.iterfind("table-properties")):
                self.hidden.add(name)
            return
        # A style with conditions is itself the last resort, and names the others.
        sections = [
            f"[{case['condition'].removeprefix('value()')}]{self.code(case['apply-style-name'])}"
            for case in map(attributes, element.iterfind("map"))
        ]
        code = "".join(_code_of(part, element.tag) for part in element)
        signed = sections and sections[0].startswith(("[>=0]", "[>0]"))
        self.codes[name] = sections[0].partition("]")[2] if signed else ";".join([*sections, code])

    def code(self, name: str) -> str:
        for _ in range(10):  # deeper than any chain of styles, and an end to a circular one
            name = name if name in self.codes else self.bases.get(name, "")
        return self.codes.get(name, "")


def tabs(archive: Archive) -> list[Tab]:
    if "mimetype" in archive and b"spreadsheet" not in archive.read("mimetype"):
        raise InputError(message("not_a_workbook"))
    if "META-INF/manifest.xml" in archive and b"encryption-data" in archive.read("META-INF/manifest.xml"):
        raise InputError(message("locked_workbook"))
    styles, found = _Styles(), []
    for element in (
        archive.elements("styles.xml", "style", *_NUMBER_STYLES) if "styles.xml" in archive else ()
    ):
        styles.add(element)
    sheet, row, column_styles = Sheet(""), 0, list[str]()
    for element in archive.elements(
        "content.xml", "style", *_NUMBER_STYLES, "table", "table-column", "table-row"
    ):
        own = attributes(element)
        if element.tag == "table":
            sheet.name = own.get("name", "")
            found.append(Tab(sheet.name, own.get("style-name") not in styles.hidden, partial(_same, sheet)))
            sheet, row, column_styles = Sheet(""), 0, []
        elif element.tag == "table-column":
            columns = _run(len(column_styles), own, "number-columns-repeated")[
                : MAX_COLUMNS - len(column_styles)
            ]
            column_styles += [own.get("default-cell-style-name", "")] * len(columns)
            sheet.hidden_columns.update(columns if own.get("visibility") in _HIDDEN else ())
        elif element.tag == "table-row":
            rows = _run(row, own, "number-rows-repeated")
            before = len(sheet.cells)
            _add_rows(sheet, rows, element, styles, column_styles)
            archive.spend((len(sheet.cells) - before) * _CELL_BYTES)
            row = rows.stop
        else:
            styles.add(element)
    return found


def _same(sheet: Sheet) -> Sheet:
    return sheet


def _add_rows(sheet: Sheet, rows: range, element: Element, styles: _Styles, column_styles: list[str]) -> None:
    """One row, which may stand for a million like it."""
    column, row_own = 0, attributes(element)
    for cell in element:
        own = attributes(cell)
        columns = _run(column, own, "number-columns-repeated")
        column = columns.stop
        if (
            cell.tag != "table-cell"
            or sheet.is_full
            or not (len(cell) or own.keys() & {"value-type", "formula"})
        ):
            continue
        if own.keys() & {"number-rows-spanned", "number-columns-spanned"}:
            down = _run(rows.start, own, "number-rows-spanned")
            sheet.merges.append((down, _run(columns.start, own, "number-columns-spanned")))
        style = own.get("style-name") or row_own.get("default-cell-style-name")
        for down_at, across_at in product(*_within_limit(rows, columns)):
            inherited = column_styles[across_at] if across_at < len(column_styles) else ""
            if (shown := _cell(cell, own, styles.code(style or inherited))) == "":
                break
            sheet.put(down_at, across_at, shown)
            sheet.hidden_rows.update([down_at] * (row_own.get("visibility") in _HIDDEN))


def _within_limit(rows: range, columns: range) -> tuple[Sequence[int], Sequence[int]]:
    """Of a block past the limit, its corners are enough to have the sheet refused."""
    if len(rows) * len(columns) > MAX_CELLS:
        return (rows[0], rows[-1]), (columns[0], columns[-1])
    return rows, columns


def _run(start: int, own: dict[str, str], count: str) -> range:
    return range(start, start + max(int(own.get(count, 1)), 1))


def _cell(cell: Element, own: dict[str, str], code: str) -> Cell:
    kind = own.get("value-type")
    if kind in ("float", "percentage", "currency"):
        sign = f"[${own.get('currency', '')}]" if kind == "currency" else ""
        return show(float(own["value"]), code or f"{sign}General{'%' * (kind == 'percentage')}")
    if kind == "date":
        return show_date(datetime.fromisoformat(own["date-value"]), code)
    text = " ".join("".join(_texts(paragraph)) for paragraph in cell.iterfind("p")).strip()
    if "formula" in own and (kind == "error" or text.startswith(("#", "Err:"))):
        return Failure(text)
    return None if "formula" in own and not kind and not len(cell) else text or own.get("string-value", "")


def _texts(element: Element) -> Iterator[str]:
    yield " " if element.tag in ("s", "tab", "line-break") else element.text or ""
    for child in element:
        yield from _texts(child)
        yield child.tail or ""


def _code_of(part: Element, style: str) -> str:
    own, text = attributes(part), part.text or ""
    if part.tag == "number":
        if "decimal-places" not in own:
            return "General"
        decimals = min(int(own.get("min-decimal-places", own["decimal-places"])), 20)
        return f"0.{'0' * decimals}{',' * round(log10(float(own.get('display-factor', 1))) / 3)}"
    if part.tag in ("text", "currency-symbol"):
        return text if style == "percentage-style" and "%" in text else f'"{text}"'
    return str(load("sources")["open_document_codes"].get(part.tag, ""))
