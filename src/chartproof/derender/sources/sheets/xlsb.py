"""Excel's binary format (.xlsb), as [MS-XLSB] defines it."""

from collections.abc import Iterator
from datetime import datetime
from enum import IntEnum
from functools import partial
from struct import pack, unpack, unpack_from

from xlrd import error_text_from_code  # type: ignore[import-untyped]

from chartproof.derender.sources.sheets.archive import ITEM_BYTES, Archive
from chartproof.derender.sources.sheets.formats import EPOCH, MAC_EPOCH, code_of, show
from chartproof.derender.sources.sheets.sheet import MAX_COLUMNS, Cell, Failure, Sheet, Tab


class _Record(IntEnum):
    ROW = 0
    BLANK = 1
    PACKED_NUMBER = 2
    ERROR = 3
    BOOLEAN = 4
    NUMBER = 5
    TEXT = 6
    SHARED_TEXT = 7
    FORMULA_TEXT = 8
    FORMULA_NUMBER = 9
    FORMULA_BOOLEAN = 10
    FORMULA_ERROR = 11
    SHORT_BLANK = 12  # from here to 18, records 1 to 7 again, for the next column and without its number
    SHORT_SHARED_TEXT = 18
    STRING = 19
    FORMAT = 44
    STYLE = 47
    COLUMNS = 60
    RICH_TEXT = 62
    SETTINGS = 153
    SHEET = 156
    MERGE = 176
    CELL_STYLES = 617


def tabs(archive: Archive, name: str) -> list[Tab]:
    links, epoch, sheets = archive.links(name), EPOCH, []
    for kind, body in _records(archive, name):
        if kind == _Record.SETTINGS and body[0] & 1:
            epoch = MAC_EPOCH
        elif kind == _Record.SHEET:
            link = _text(body, 8)
            sheets.append((_text(body, 12 + 2 * len(link)), body[0] == 0, links.by_id[link]))
    shared = _records(archive, links.by_kind.get("sharedStrings", ""))
    strings = [_text(body, 1) for kind, body in shared if kind == _Record.STRING]
    load = partial(_load, archive, strings, _codes(archive, links.by_kind.get("styles", "")), epoch)
    return [Tab(title, visible, partial(load, part, title)) for title, visible, part in sheets]


def _codes(archive: Archive, name: str) -> list[str]:
    custom, numbers = {}, list[int]()
    for kind, body in _records(archive, name):
        if kind == _Record.FORMAT:
            custom[unpack_from("<H", body)[0]] = _text(body, 2)
        elif kind == _Record.CELL_STYLES:  # the styles before it are the named ones
            numbers = []
        elif kind == _Record.STYLE:
            numbers.append(unpack_from("<H", body, 2)[0])
    return [code_of(number, custom) for number in numbers]


def _load(
    archive: Archive, strings: list[str], codes: list[str], epoch: datetime, part: str, name: str
) -> Sheet:
    sheet, row, column = Sheet(name), 0, -1
    for kind, body in _records(archive, part):
        if _Record.SHORT_BLANK <= kind <= _Record.SHORT_SHARED_TEXT:
            kind, body = kind - _Record.SHORT_BLANK + _Record.BLANK, pack("<I", column + 1) + body
        if kind == _Record.ROW:
            row, column = unpack_from("<I", body)[0], -1
            sheet.hidden_rows.update([row] * bool(body[11] & 0x10))
        elif kind <= _Record.FORMULA_ERROR or kind == _Record.RICH_TEXT:
            column, style = unpack_from("<IH", body)
            value = _value(kind, body[8:], strings)
            code = codes[style] if style < len(codes) else ""
            sheet.put(row, column, show(value, code, epoch) if isinstance(value, float) else value)
        elif kind == _Record.COLUMNS and body[16] & 1:
            first, last = unpack_from("<II", body)
            archive.spend(len(columns := range(first, last + 1)[:MAX_COLUMNS]))
            sheet.hidden_columns.update(columns)
        elif kind == _Record.MERGE:
            top, bottom, left, right = unpack_from("<IIII", body)
            sheet.merges.append((range(top, bottom + 1), range(left, right + 1)))
        if sheet.is_full:
            break
    return sheet


def _value(kind: int, body: bytes, strings: list[str]) -> Cell | float:
    match kind:
        case _Record.PACKED_NUMBER:  # 30 bits of an integer or of a double, and whether it is in hundredths
            (bits,) = unpack_from("<i", body)
            number = bits >> 2 if bits & 2 else unpack("<d", pack("<ii", 0, bits & ~3))[0]
            return float(number / 100 if bits & 1 else number)
        case _Record.NUMBER | _Record.FORMULA_NUMBER:
            return float(unpack_from("<d", body)[0])
        case _Record.TEXT | _Record.FORMULA_TEXT | _Record.RICH_TEXT:
            return _text(body, kind == _Record.RICH_TEXT)
        case _Record.SHARED_TEXT:
            return strings[int(unpack_from("<I", body)[0])]
        case _Record.BOOLEAN | _Record.FORMULA_BOOLEAN:
            return str(bool(body[0]))
        case _Record.ERROR | _Record.FORMULA_ERROR:
            return Failure(error_text_from_code.get(body[0], "#VALUE!"))
    return ""


def _text(body: bytes, start: int) -> str:
    (length,) = unpack_from("<I", body, start)
    return body[start + 4 : start + 4 + 2 * length].decode("utf-16-le", "replace")


def _records(archive: Archive, name: str) -> Iterator[tuple[int, bytes]]:
    data, at = archive.read(name) if name in archive else b"", 0
    while at < len(data):
        kind, at = _varying_integer(data, at)
        size, at = _varying_integer(data, at)
        archive.spend(ITEM_BYTES - size)
        yield kind, data[at : at + size]
        at += size


def _varying_integer(data: bytes, at: int) -> tuple[int, int]:
    """Seven bits a byte, for as long as the eighth is set; and where it ends."""
    number = 0
    for count in range(4):
        number |= (data[at + count] & 0x7F) << 7 * count
        if data[at + count] < 0x80:
            break
    return number, at + count + 1
