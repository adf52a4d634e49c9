"""Data frames and series, of any library that Narwhals supports."""

import re
from collections.abc import Iterable, Sequence
from itertools import chain
from typing import Any

from chartproof.chart.cells import text_of
from chartproof.chart.grid import MAX_CELLS, check_size
from chartproof.chart.words import message
from chartproof.derender.sources.table import Table
from chartproof.errors import InputError

_MADE_UP = re.compile(r"Unnamed: \d+_level_\d+")  # pandas' name for a blank under a merged header


def read(source: Any) -> Table | None:
    """None if the source is not a frame."""
    if type(source).__module__.partition(".")[0] in ("builtins", "numpy"):
        return None
    import narwhals

    try:
        frame = narwhals.from_native(source, allow_series=True, pass_through=True)
        if isinstance(frame, narwhals.LazyFrame):
            frame = frame.head(MAX_CELLS + 1).collect()
    except Exception as error:  # a lazy query runs only now, and each library has its own errors
        raise InputError(message("bad_frame", cause=" ".join(str(error).split()))) from error
    if isinstance(frame, narwhals.Series):
        frame = frame.to_frame() if frame.name is not None else frame.alias("").to_frame()
    if not isinstance(frame, narwhals.DataFrame):
        return None
    check_size(len(frame) * len(frame.columns))
    # As a Python float, a 32-bit 0.1 would be 0.10000000149.
    columns = [c.to_numpy() if c.dtype == narwhals.Float32 else c.to_list() for c in frame.iter_columns()]
    index = narwhals.maybe_get_index(frame)
    # An unnamed index of small integers is only what pandas gave the rows; years are more than that.
    if index is None or (index.names == [None] and index.dtype.kind == "i" and not _are_years(index)):
        keys, levels = [], []
    else:
        keys, levels = list(index.names), [index.get_level_values(i) for i in range(index.nlevels)]
    measure, header = _headers(frame.columns)
    rows = chain([[*keys, *header]], zip(*levels, *columns, strict=True))
    return Table(rows, measure=measure, headed=True)


def _headers(names: Sequence[Any]) -> tuple[str, list[str]]:
    """What all the columns measure, if a first level says so as a pivot's does, and each one's name."""
    levels = [[text_of(part) for part in (name if isinstance(name, tuple) else [name])] for name in names]
    levels = [[part for part in parts if part and not _MADE_UP.fullmatch(part)] for parts in levels]
    tops = {parts[0] for parts in levels if parts[1:]}
    if len(tops) == 1 and all(parts[1:] for parts in levels):
        return tops.pop(), [" ".join(parts[1:]) for parts in levels]
    return "", [" ".join(parts) for parts in levels]


def _are_years(index: Iterable[int]) -> bool:
    return all(1800 <= key <= 2200 for key in index)
