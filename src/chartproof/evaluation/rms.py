"""RMS-F1, the DePlot paper's measure of a table that was read against the true one."""

from collections.abc import Sequence
from itertools import zip_longest

import numpy as np
from rapidfuzz.distance import Levenshtein
from rapidfuzz.process import cdist

from chartproof.chart.cells import is_gap, parse_number, text_of
from chartproof.evaluation.extra import needed_for

Rows = Sequence[Sequence[str]]
Entry = tuple[str, float | str]

MAX_DISTANCE = 0.5
MAX_ERROR = 0.1
SCALES = (1, 1e3, 1e6, 1e9)  # an axis may be in millions where the table is not


def rms_f1(read_rows: Rows, true_rows: Rows) -> float:
    """From 0 to 1, for two tables with the header first. The reading may be transposed, or at a scale."""
    truth = _entries(true_rows)
    transposed = list(zip_longest(*read_rows, fillvalue=""))
    return max(_f1(_entries(rows), truth) for rows in (read_rows, transposed))


def _entries(rows: Rows) -> list[Entry]:
    header, *body = [[text_of(cell) for cell in row] for row in rows] or [[]]
    lone = max(map(len, [header, *body])) == 2  # a lone series' name is rarely in the picture
    return [
        ((row[0] if lone else f"{row[0]} {column}").lower(), _value(cell))
        for row in body
        for column, cell in zip_longest(header[1:], row[1:], fillvalue="")
        if cell and not is_gap(cell)
    ]


def _value(cell: str) -> float | str:
    number = parse_number(cell)
    return float(f"{number.digits('.')}e{number.exponent}") if number else cell.lower()


def _f1(read: Sequence[Entry], truth: Sequence[Entry]) -> float:
    with needed_for("Measures of a reading"):
        from scipy.optimize import linear_sum_assignment

    if not read or not truth:
        return 0.0
    keys = ([key for key, _ in entries] for entries in (read, truth))
    distances = cdist(*keys, scorer=Levenshtein.normalized_distance, dtype=np.float64)
    distances[distances >= MAX_DISTANCE] = 1
    pairs = list(zip(*linear_sum_assignment(distances), strict=True))
    best = max(
        sum((1 - distances[i, j]) * (1 - _error(read[i][1], truth[j][1], scale)) for i, j in pairs)
        for scale in SCALES
    )
    return float(2 * best / (len(read) + len(truth)))


def _error(read: float | str, true: float | str, scale: float) -> float:
    if isinstance(read, str) or isinstance(true, str) or not true:
        return float(read != true)
    error = abs(read * scale - true) / abs(true)
    return error if round(error, 12) < MAX_ERROR else 1  # 0.9 for 1 is off by a tenth, though not in floats
