"""DePlot's text as rows of cells, and the signs in them that the model has lost its way."""

import re

Row = list[str]

_BYTES = re.compile(r"(?:<0x[0-9A-F]{2}>)+")
_SPECIAL = re.compile(r"</?s>|<pad>|<unk>")
_NUMBER = re.compile(
    r"[-+−<>~(]?[$€£¥]?[-−]?\.?\d[\d,.]*(?:e[-+]?\d+)?\s?(?:%|[kmbt]|bn|mn)?\)?\**", re.IGNORECASE
)
_GAP = re.compile(r"nan%?|n/?a|none|[-–—]*", re.IGNORECASE)
_YEAR = re.compile(r"(?:1[5-9]|20)\d\d")
_PATIENCE = 12  # rows or cells in a run that say nothing new
_LONGEST_CELL = 400


def is_number(cell: str) -> bool:
    return bool(_NUMBER.fullmatch(cell))


def is_gap(cell: str) -> bool:
    return bool(_GAP.fullmatch(cell))


def is_year(cell: str) -> bool:
    return bool(_YEAR.fullmatch(cell))


def is_title(row: Row) -> bool:
    return row[0] == "TITLE"


def split(output: str) -> list[Row]:
    """Cells keep the line breaks of labels that wrap in the picture."""
    text = _BYTES.sub(_decode, _SPECIAL.sub("", output))
    rows: list[Row] = []
    ended = True
    for line in text.split("\n"):
        if not line.strip():
            continue
        cells = [cell.strip() for cell in line.split("|")]
        if ended or line[0] == " " or _starts_row(cells, after=rows[-1]):
            rows.append(cells)
        else:
            rows[-1][-1] += "\n" + cells[0]
            rows[-1] += cells[1:]
        ended = line[-1] == " "
    return rows


def loop_start(rows: list[Row]) -> int | None:
    """The index of the first row of a loop. Equal values under different labels are no loop."""
    seen: set[tuple[str, ...]] = set()
    width = stale = 0
    for index, row in enumerate(rows):
        if _runs_on(row, width):
            return index
        if not width and not is_title(row):
            width = len(row)
        stale = stale + 1 if tuple(row) in seen or (index and row[0] == rows[index - 1][0]) else 0
        if stale == _PATIENCE:
            return index + 1 - stale
        seen.add(tuple(row))
    return None


def is_square_of_years(rows: list[Row]) -> bool:
    """Whether the same years head the rows and the columns, as the model often writes for a lone line."""
    header, *body = [row for row in rows if not is_title(row)] or [[]]
    shared = {row[0] for row in body if is_year(row[0])} & set(header[1:])
    return len(shared) >= 3 and 2 * len(shared) >= min(len(body), len(header) - 1)


def _decode(run: re.Match[str]) -> str:
    """Line breaks, and characters outside the vocabulary, are spelled in bytes of UTF-8: <0x0A>."""
    return bytes.fromhex("".join(re.findall(r"x(..)", run[0]))).decode(errors="ignore")


def _starts_row(cells: Row, after: Row) -> bool:
    """A break with no space beside it ends a row in some readings, and only wraps a label in others."""
    if len(after) == 1:
        return False
    if is_title(after):
        return len(cells) > 1
    return _holds_values(after) or _holds_values(cells)


def _holds_values(row: Row) -> bool:
    return len(row) > 1 and all(is_number(cell) or is_gap(cell) for cell in row[1:])


def _runs_on(row: Row, header_width: int) -> bool:
    surplus = len(row) - (header_width or len(set(row)))  # in the header itself, the repeated names
    return surplus >= _PATIENCE or any(len(cell) > _LONGEST_CELL for cell in row)
