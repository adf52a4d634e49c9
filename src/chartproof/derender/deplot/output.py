"""From the text that DePlot writes to a Chart, with a warning for each sign of a misreading."""

import re
import tomllib
from collections.abc import Sequence
from importlib import resources

from chartproof.chart.model import Chart
from chartproof.derender.deplot import confidence, signs
from chartproof.derender.deplot.confidence import Token
from chartproof.derender.deplot.rows import (
    Row,
    is_gap,
    is_number,
    is_square_of_years,
    is_title,
    is_year,
    loop_start,
    split,
)
from chartproof.derender.transcript import NOTHING, Transcript, significant
from chartproof.errors import InputError, ModelError

WORDING = tomllib.loads((resources.files(__package__) / "wording.toml").read_text("utf-8"))

# The least belief in a header at which it is kept. A series' name carries the unit, so it is worth more risk.
_BELIEF_IN_DIMENSION = 0.9
_BELIEF_IN_SERIES = 0.5


def parse(
    output: str, *, title: str | None = None, finished: bool = True, tokens: Sequence[Token] = ()
) -> Chart:
    """Make a Chart of the model's output.

    Its values count as estimates unless the output's `tokens` show that they were printed in the picture and
    nothing looks broken. A given `title` replaces the one that was read.
    """
    if is_square_of_years(split(output)):
        raise ModelError(WORDING["errors"]["square_of_years"])
    try:
        return transcript(output, finished=finished, tokens=tokens).chart(title)
    except InputError as error:
        raise InputError(WORDING["errors"]["no_numbers"]) from error


def transcript(output: str, *, finished: bool = True, tokens: Sequence[Token] = ()) -> Transcript:
    rows = split(output)
    if is_square_of_years(rows):
        return NOTHING
    loop = loop_start(rows)
    rows = rows[:loop] if finished or loop is not None else rows[:-1]  # the last row may end in mid-number
    read_title = _one_line(" ".join(rows.pop(0)[1:])) if rows and is_title(rows[0]) else ""

    header = rows.pop(0) if rows and _is_header(rows) else None
    like_a_pie = header is None or header in WORDING["pie_headers"]
    body, mismatched = _take_values_from_labels(rows, like_a_pie)
    width = len(header) if header else max(map(len, body), default=0)
    header = _real_names(header or [""] * width, body, read_title, tokens)
    table = _tidy(body, width, axis_titles=[header[0] if header else "", read_title.rpartition(" by ")[2]])

    printed = confidence.values_look_printed(tokens)
    causes = {
        "loop": loop is not None,
        "unfinished": loop is None and not finished,
        "ragged": any(len(row) != width for row in body),
        "garbled": any(not (is_gap(cell) or _has_number(cell)) for row in body for cell in row[1:]),
        "from_labels": mismatched,
        "unsure": confidence.digits_are_unsure(tokens),
        "slices": like_a_pie and signs.shares_miss_the_whole(table),
        "ticks": not printed and signs.skips_years(table),
        **signs.in_table(read_title, header[1:], table),
    }
    return Transcript(
        header,
        [list(row) for row in dict.fromkeys(map(tuple, table))],
        read_title,
        printed=printed,
        copied=frozenset(map(significant, confidence.copied_values(tokens))),
        sampled=causes["ticks"],
        doubts={cause: text for cause, text in WORDING["warnings"].items() if causes[cause]},
    )


def _is_header(rows: list[Row]) -> bool:
    """For a pie, and now and then for bars, the model begins with the values."""
    label, *cells = rows[0]
    if not cells or not all(map(is_number, cells)):
        return bool(cells)
    if not label or label.casefold() in WORDING["invented"]:
        return True
    if len(cells) == 1:
        return is_year(cells[0]) and not any(is_year(row[-1]) for row in rows[1:])
    return not any("." in cell for cell in cells)  # series may be named 2019, 10 or 5%, but hardly 68.89


def _take_values_from_labels(body: list[Row], like_a_pie: bool) -> tuple[list[Row], bool]:
    """A pie's labels may come whole, as "Wind: 22.9", and the cell beside them may be missing or a filler.

    Also tells whether any such cell failed to repeat its label's number.
    """
    parts = [re.fullmatch(r"(.+)(?::\s|\n)(.+)", row[0], re.DOTALL) for row in body]
    taken = [[part[1], part[2]] for part in parts if part and is_number(part[2])]
    if len(taken) < max(len(body), 2) or any(len(row) > 2 for row in body):
        return body, False
    others = {
        "".join(row[1:])
        for row, (_, value) in zip(body, taken, strict=True)
        if significant("".join(row[1:])) != significant(value)
    }
    if not like_a_pie and len(others - {""}) > 1:  # the cells are the values, as in "Phase: 1 | 30"
        return body, False
    return taken, bool(others)


def _real_names(header: Row, body: list[Row], title: str, tokens: Sequence[Token]) -> Row:
    """The header without the names that the model made up."""
    invented = {*WORDING["invented"], "nan"}
    dimension, *series = ["" if name.casefold() in invented else name for name in header] or [""]
    dated = any(re.search(r"\d", row[0]) for row in body)
    if (
        (dimension.casefold() in WORDING["invented_unless_dated"] and not dated)
        or title.startswith(_one_line(dimension))  # then it says what is measured, not what the rows are
        or dimension in (*series, *(row[0] for row in body))
        or confidence.belief_in(dimension, tokens) < _BELIEF_IN_DIMENSION
    ):
        dimension = ""
    if len(series) == 1 and confidence.belief_in(series[0], tokens) < _BELIEF_IN_SERIES:
        series = [""]
    return [_one_line(name) for name in (dimension, *series)]


def _tidy(body: list[Row], width: int, axis_titles: list[str]) -> list[Row]:
    """Rows of one width, with clean labels, and values that claim no more precision than they have."""
    labels = [row[0] for row in body]
    for axis_title in filter(None, axis_titles):  # it is read as part of the label that it stands under
        suffix = re.compile(rf"(?:\n|, ){re.escape(axis_title)}$", re.IGNORECASE)
        if sum(bool(suffix.search(label)) for label in labels) == 1:
            labels = [suffix.sub("", label) for label in labels]

    values = [[cell if _has_number(cell) else "" for cell in (row + [""] * width)[1:width]] for row in body]
    # Whole numbers come as "39.0" or "39.", though the picture says 39.
    whole = not any(re.search(r"\.\d*[1-9]", cell) for row in values for cell in row)
    padding = re.compile(r"(?<=\d)\.0{0,2}(?!\d)" if whole else r"(?<=\d)\.(?!\d)")
    return [
        [_one_line(label), *(padding.sub("", cell) for cell in row)]
        for label, row in zip(labels, values, strict=True)
    ]


def _has_number(cell: str) -> bool:
    """Looser than `is_number`: a value may have any unit, which the Chart makes sense of."""
    return bool(re.fullmatch(r"\D{0,4}\d[\d,. ]*(?:e[-+]?\d+)?[^\d\n]*", cell))


def _one_line(text: str) -> str:
    return " ".join(text.split())
