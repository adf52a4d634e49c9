"""Workbooks: Excel's four formats and OpenDocument's.

A cell means what its number format shows, and a formula without a stored result is not a gap. The common
readers drop one or the other, or fill in a sheet's whole range first, so the zipped formats are read here.
"""

from chartproof.chart.words import message
from chartproof.derender.sources.files import File
from chartproof.derender.sources.sheets.sheet import Sheet, Tab
from chartproof.derender.sources.table import Table, listed
from chartproof.errors import InputError

_ZIP, _COMPOUND = b"PK\x03\x04", b"\xd0\xcf\x11\xe0"


def is_workbook(file: File) -> bool:
    return isinstance(file.content, bytes) and file.content.startswith((_ZIP, _COMPOUND))


def read(file: File, title: str | None) -> Table:
    """The sheet that the path or the title names, else the only visible one that holds a table."""
    assert isinstance(file.content, bytes)
    try:
        return _choose(_tabs(file.content), file, title).table()
    except InputError:
        raise
    except Exception as error:  # zip, zlib, XML and xlrd each have many errors for damaged data
        raise InputError(message("bad_workbook", cause=" ".join(str(error).split()))) from error


def _tabs(data: bytes) -> list[Tab]:
    from chartproof.derender.sources.sheets import archive, ods, xls, xlsb, xlsx

    if data.startswith(_COMPOUND):
        return xls.tabs(data)
    package = archive.Archive(data)
    if "content.xml" in package:
        return ods.tabs(package)
    book = package.links("").by_kind.get("officeDocument", "")
    if "workbook" not in book:
        raise InputError(message("not_a_workbook"))
    return xlsb.tabs(package, book) if book.endswith(".bin") else xlsx.tabs(package, book)


def _choose(tabs: list[Tab], file: File, title: str | None) -> Sheet:
    wanted = (file.part or title or "").strip().casefold()
    if named := next((tab for tab in tabs if wanted and tab.name.strip().casefold() == wanted), None):
        return named.load()
    if file.part:
        raise InputError(message("no_such_sheet", name=file.part, names=listed(tab.name for tab in tabs)))
    sheets = [tab.load() for tab in tabs if tab.visible]
    # A cover sheet may have a line such as "Version, 2", so one such row counts only if no sheet has more.
    for least in (2, 1):
        if len(found := [sheet for sheet in sheets if sheet.rows_of_data() >= least]) == 1:
            return found[0]
        if found:
            raise InputError(_asking("several_sheets", [sheet.name for sheet in found], file))
    if len(filled := [sheet for sheet in sheets if sheet.cells]) == 1:
        return filled[0]
    if len(tabs) > 1:
        raise InputError(_asking("no_sheet", [tab.name for tab in tabs], file))
    raise InputError(message("empty"))


def _asking(key: str, names: list[str], file: File) -> str:
    return message(key, names=listed(names), example=f"{file.name or 'book.xlsx'}#{names[0]}")
