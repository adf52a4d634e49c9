"""Find the table in rows of cells: the lines above it, its header, its body and the lines below it."""

import re
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from itertools import islice, pairwise

from chartproof.chart.cells import Exact, is_gap, is_inexact, parse_number, text_of
from chartproof.chart.periods import readings
from chartproof.chart.units import parse_unit
from chartproof.chart.words import any_of, load, message
from chartproof.errors import InputError

MAX_CELLS = 200_000

_MOST_HEADER_ROWS = 3  # groups, names and units
_WORDS = load("layout")
_COMMENT = re.compile(r"# (?!of\b)")
_NOTE = re.compile(
    rf"[*†‡©¹²³]|{_COMMENT.pattern}|{any_of(_WORDS['notes'])}(?:\(s\))?(?: ?:|$| on\b| at\b| \w+\.? \d\d?$)",
    re.IGNORECASE,
)
_SURE_NOTE = re.compile(rf"{any_of(_WORDS['sure_notes'])} ?:", re.IGNORECASE)
_RULE = re.compile(r":?[-=]+:?|[-+=]{3,}")
_YEAR = re.compile(r"(?:1[5-9]|2[01])\d\d(?:\.0)?\W*")

Row = list[str]


@dataclass
class Grid:
    """A rectangle of text, and what stood around it."""

    header: Row
    body: list[Row]
    above: list[str] = field(default_factory=list)
    below: list[str] = field(default_factory=list)


def check_size(cells: int) -> None:
    if cells > MAX_CELLS:
        raise InputError(message("too_many_cells", limit=MAX_CELLS))


def is_year(text: str) -> bool:
    return bool(_YEAR.fullmatch(text))


def is_note(line: str) -> bool:
    return bool(_NOTE.match(line))


def whole_grid(rows: Iterable[Iterable[object]]) -> Grid:
    """Rows of one length that are known to be a header and a body."""
    header, *body = _as_text(rows)
    return Grid(header, body)


def find_grid(rows: Iterable[Iterable[object]], warnings: list[str], *, headed: bool) -> Grid:
    """`headed` says that the first row is known to be the header."""
    lines = [line for line in _as_text(rows) if not _is_rule(line)]
    filled = [index for line in lines if (index := _first_filled(line)) is not None]
    if not filled:
        raise InputError(message("empty"))
    margin = 0 if headed else min(filled)
    lines = [line[margin:] for line in lines]
    start = 0 if headed else _table_start(lines)
    end = _table_end(lines, start)
    above, below = ([_joined(line) for line in part if any(line)] for part in (lines[:start], lines[end:]))
    first, *body = [lines[start], *filter(any, lines[start + 1 : end])]
    width = max(_extent(line) for line in (first, *body))
    if any(first[1:]) and (long := next((row for row in body if _extent(row) > len(first)), None)):
        if len(first) == width - 1 and first[0].lower() not in _WORDS["corners"] and _all_reach(body, width):
            first = ["", *first]  # R writes no header over its row names
        else:
            warnings.append(message("past_header", row=long[0]))
    first, *body = [(line + [""] * width)[:width] for line in (first, *body)]
    body = [row for row in body if row[0] or not all(map(is_gap, row))]
    if headed or _is_header(first, body):
        header, body = first, [row for row in body if row != first or not any(map(_is_words, first[1:]))]
        for _ in range(_MOST_HEADER_ROWS - 1):
            if len(body) > 1 and _is_second_header(header, body):
                header, body = _merged(header, body[0]), body[1:]
        if not body:
            raise InputError(message("no_rows"))
    else:
        header, body = [""] * width, [first, *body]
        if above and len(above[-1].split()) < 3 and len(lines[start - 1]) >= width and any(lines[start - 1]):
            header[0] = above.pop()  # not a title, but a header that names only the labels
        elif not readings(first[0]):
            warnings.append(message("no_header", row=first[0]))
    kept = [index for index in range(width) if header[index] or any(row[index] for row in body)]
    return Grid([header[i] for i in kept], [[row[i] for i in kept] for row in body], above, below)


def _as_text(rows: Iterable[Iterable[object]]) -> list[Row]:
    listed, width = [], 1
    for row in _checked(rows):
        listed.append(list(islice(_checked(row), MAX_CELLS + 1)))
        width = max(width, len(listed[-1]))
        check_size(len(listed) * width)
    if any(isinstance(cell, list | dict) for row in listed for cell in row):
        raise InputError(message("nested"))
    return [[text_of(cell) for cell in row] for row in listed]


def _is_rule(line: Row) -> bool:
    """Whether the row is a drawn line, as under the header of a Markdown table."""
    return any(line) and all(_RULE.fullmatch(cell) for cell in line if cell)


def _checked(items: object) -> Iterable[object]:
    if isinstance(items, str | bytes | Mapping) or not isinstance(items, Iterable):
        raise InputError(message("not_rows", kind=type(items).__name__))
    return items


def _table_start(lines: list[Row]) -> int:
    """The first line of the table. Those before it are titles, comments or "key: value" pairs."""
    width = max(map(_extent, lines))
    start = 0
    for index, (line, following) in enumerate(pairwise(lines)):
        extent = _extent(line)
        is_pair = extent and (line[0] == "TITLE" or line[0].endswith(":") or _COMMENT.match(line[0]))
        stands_apart = (
            extent > 1
            and (  # a comma may have split a title into as many cells as the header has
                not any(following)
                and all(is_year(cell) or not parse_number(cell) for cell in line[1:])
                and (extent < width or _could_be_header(next(filter(any, lines[index + 1 : index + 5]), [])))
            )
        )
        if extent > (width > 1) and not is_pair and not stands_apart:
            break
        start = index + 1
    # With a blank line after every line, or nothing but stray lines, the guess may have taken the header.
    return start if any(map(any, lines[start:])) else next(i for i, line in enumerate(lines) if any(line))


def _could_be_header(line: Row) -> bool:
    return any(line[1:]) and all(_is_words(cell) for cell in line[1:] if cell)


def _table_end(lines: list[Row], start: int) -> int:
    """The line after the table. A last row that merely lacks its values is still part of it."""
    end, first = len(lines), next(filter(any, lines[start + 1 :]), [""])
    for index in range(len(lines) - 1, start, -1):
        line = lines[index]
        if not any(line):
            continue
        if _is_remark(line, first[0], apart=not any(lines[index - 1])):
            end = index
        elif any(parse_number(cell) or (cell and is_gap(cell)) for cell in line[1:]) or parse_number(line[0]):
            break
        elif not any(lines[index - 1]) or (_extent(line) == 1 and len(line[0].split()) > 4):
            end = index
    return end


def _is_remark(line: Row, first_label: str, *, apart: bool) -> bool:
    """Whether a line at the foot is a note by its words. `apart`: a blank line comes before it."""
    label, numbers = line[0], [cell for cell in line[1:] if parse_number(cell)]
    if _SURE_NOTE.match(label) and not _SURE_NOTE.match(first_label):
        return True
    if numbers and not apart and label.lower() in _WORDS["notes"]:  # "Credit, 2000" under "Cash, 3000"
        return False
    is_pair = apart and bool(numbers) and ": " in label and ": " not in first_label  # "Data: ONS, 2021"
    return (is_note(label) or is_pair) and all(map(is_year, numbers))


def _is_header(first: Row, body: list[Row]) -> bool:
    if not body:
        return not any(map(parse_number, first))
    sample = body[:50]
    numeric = [
        i for i in range(len(first)) if sum(bool(parse_number(row[i])) for row in sample) * 2 > len(sample)
    ]
    over_values = [first[index] for index in numeric if index or len(first) == 1]
    if not first[0] or first[0].lower() in _WORDS["corners"] or not any(map(parse_number, first)):
        return True
    if any(_is_words(first[index]) for index in numeric) or not over_values:
        return True
    if not readings(first[0]) and all(readings(row[0]) for row in sample):
        return True
    beneath = [row[index] for row in sample for index in numeric if index]
    if all(map(is_year, over_values)):
        return not all(map(is_year, beneath)) or (len(over_values) > 2 and _evenly_spaced(over_values))
    if any(isinstance(cell, Exact) for cell in beneath) and not any(isinstance(c, Exact) for c in first):
        return True
    return {n.unit.kind for n in map(parse_number, over_values) if n}.isdisjoint(
        n.unit.kind for n in map(parse_number, beneath) if n
    ) and len(over_values) > 1


def _is_second_header(header: Row, body: list[Row]) -> bool:
    """Whether the first row goes on with the header: a row of units, or names under merged group names."""
    cells = [cell for cell in body[0][1:] if not is_gap(cell)]  # a dash stands for no unit
    first_row = next((row for row in body[1:_MOST_HEADER_ROWS] if any(map(parse_number, row[1:]))), [])
    unlabelled = body[0][0] in ("", header[0])
    grouped = "" in header[1:] or len(set(header[1:])) < len(header) - 1
    names_the_labels = body[0][0].lower() in _WORDS["corners"] or len(set(cells)) == len(header) - 1 > 1
    return (
        bool(first_row and cells)
        and (first_row is body[1] or unlabelled)
        and (unlabelled or not header[0] or names_the_labels or all(map(_is_unit, cells)))
        and all(_is_words(cell) or (is_year(cell) and grouped and unlabelled) for cell in cells)
    )


def _merged(upper: Row, lower: Row) -> Row:
    merged, group = [(lower[0] if lower[0].lower() in _WORDS["corners"] else upper[0]) or lower[0]], ""
    for top, bottom in zip(upper[1:], lower[1:], strict=True):
        group = "" if top.lower() in _WORDS["placeholders"] and top else top or group
        unit = bottom.strip("()[]")
        if bottom == top or is_gap(bottom) or group.endswith(f"({unit})"):
            merged.append(group)
        else:
            merged.append((f"{group} ({unit})" if _is_unit(bottom) else f"{group} {bottom}").strip())
    return merged


def _is_unit(text: str) -> bool:
    return len(text) < 60 and bool(parse_unit(text.strip("()[]").removeprefix("in ")))


def _is_words(text: str) -> bool:
    return not (is_gap(text) or parse_number(text) or (is_inexact(text) and text[0] in "<>≤≥"))


def _evenly_spaced(years: Sequence[str]) -> bool:
    return len({int(b[:4]) - int(a[:4]) for a, b in pairwise(years)}) == 1


def _all_reach(rows: list[Row], width: int) -> bool:
    return all(len(row) >= width for row in rows) and not any(map(parse_number, (r[0] for r in rows)))


def _first_filled(line: Row) -> int | None:
    return next((index for index, cell in enumerate(line) if cell), None)


def _extent(line: Row) -> int:
    return len(line) - (_first_filled(line[::-1]) or 0) if any(line) else 0


def _joined(line: Row) -> str:
    """A line of prose, which an unquoted comma may have split into cells."""
    first, *rest = [cell for cell in line if cell]
    if first == "TITLE" or first.lower() == "title:":
        return ", ".join(rest)
    return (first.removeprefix("# ") + (" " if first[-1] in ":*" else ", ") * bool(rest)) + ", ".join(rest)
