"""Excel's format until 2003 (.xls)."""

import io
from functools import partial
from graphlib import CycleError, TopologicalSorter
from typing import Any

import xlrd  # type: ignore[import-untyped]

from chartproof.chart.words import message
from chartproof.derender.sources.sheets.formats import EPOCH, MAC_EPOCH, code_of, show
from chartproof.derender.sources.sheets.sheet import Failure, Sheet, Tab
from chartproof.errors import InputError


def tabs(data: bytes) -> list[Tab]:
    if "EncryptedPackage".encode("utf-16-le") in data:  # a newer workbook, locked in the old container
        raise InputError(message("locked_workbook"))
    _check_sectors(data)
    try:
        book = xlrd.open_workbook(
            file_contents=data, formatting_info=True, on_demand=True, ragged_rows=True, logfile=io.StringIO()
        )
    except xlrd.XLRDError as error:
        raise InputError(
            message("locked_workbook" if "encrypted" in str(error) else "not_a_workbook")
        ) from None
    # Without the private list, each sheet would have to be read to learn whether it is hidden.
    states = zip(book.sheet_names(), book._sheet_visibility, strict=False)
    return [Tab(name, state == 0, partial(_load, book, name)) for name, state in states]


def _check_sectors(data: bytes) -> None:
    """A small workbook is a chain of short sectors, which xlrd follows for ever if it runs in a circle."""
    chain = xlrd.compdoc.CompDoc(data, logfile=io.StringIO()).SSAT
    try:
        TopologicalSorter({sector: [after] for sector, after in enumerate(chain) if after >= 0}).prepare()
    except CycleError:
        raise ValueError("its sectors run in a circle") from None


def _load(book: Any, name: str) -> Sheet:
    source = book.sheet_by_name(name)
    custom = {number: found.format_str for number, found in book.format_map.items() if found.format_str}
    sheet = Sheet(
        name,
        merges=[(range(top, bottom), range(left, right)) for top, bottom, left, right in source.merged_cells],
        hidden_rows={row for row, info in source.rowinfo_map.items() if info.hidden},
        hidden_columns={column for column, info in source.colinfo_map.items() if info.hidden},
    )
    for row in range(source.nrows):
        for column, cell in enumerate(source.row(row)):
            if cell.ctype in (xlrd.XL_CELL_NUMBER, xlrd.XL_CELL_DATE):
                code = code_of(book.xf_list[cell.xf_index].format_key, custom)
                sheet.put(row, column, show(cell.value, code, MAC_EPOCH if book.datemode else EPOCH))
            elif cell.ctype == xlrd.XL_CELL_ERROR:
                sheet.put(row, column, Failure(xlrd.error_text_from_code.get(cell.value, "#VALUE!")))
            else:
                sheet.put(
                    row, column, str(bool(cell.value)) if cell.ctype == xlrd.XL_CELL_BOOLEAN else cell.value
                )
        if sheet.is_full:
            break
    book.unload_sheet(name)
    return sheet
