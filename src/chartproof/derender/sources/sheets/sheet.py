"""One sheet, whatever its file's format, and the table that it shows."""

from collections import Counter
from collections.abc import Callable
from dataclasses import dataclass, field
from itertools import product
from typing import NamedTuple

from chartproof.chart.cells import parse_number
from chartproof.chart.grid import MAX_CELLS, check_size, is_year
from chartproof.chart.words import message
from chartproof.derender.sources.table import Table
from chartproof.errors import InputError

MAX_COLUMNS = 16_384  # in any spreadsheet program

Place = tuple[int, int]  # row and column, from 0


class Failure(NamedTuple):
    """A formula's error, such as #REF!."""

    text: str


Cell = str | Failure | None  # None is a formula whose result is not stored


@dataclass
class Sheet:
    name: str
    cells: dict[Place, Cell] = field(default_factory=dict)
    merges: list[tuple[range, range]] = field(default_factory=list)
    hidden_rows: set[int] = field(default_factory=set)
    hidden_columns: set[int] = field(default_factory=set)

    @property
    def is_full(self) -> bool:
        """Whether the sheet is past the limit, so that reading on is of no use."""
        return len(self.cells) > MAX_CELLS

    def put(self, row: int, column: int, cell: Cell) -> None:
        if not isinstance(cell, str) or cell.strip():
            self.cells[row, column] = cell

    def rows_of_data(self) -> int:
        """How many rows have a number, or a formula, and another cell."""
        filled = Counter(row for row, _ in self.cells)
        numbers = (row for (row, _), c in self.cells.items() if not isinstance(c, str) or parse_number(c))
        return sum(filled[row] > 1 for row in set(numbers))

    def table(self) -> Table:
        hidden = [p for p in self.cells if p[0] in self.hidden_rows or p[1] in self.hidden_columns]
        places = sorted(self.cells.keys() - hidden)
        rows, columns = self._extent(places)
        if unstored := next((place for place in places if self.cells[place] is None), None):
            raise InputError(message("no_result", cell=_address(unstored), sheet=self.name))
        shown = {place: cell for place, cell in self.cells.items() if isinstance(cell, str)}
        self._spread_merged(shown, rows, columns)
        rows_shown = [row for row in rows if row not in self.hidden_rows]
        columns_shown = [column for column in columns if column not in self.hidden_columns]
        errors = {place: cell.text for place in places if isinstance(cell := self.cells[place], Failure)}
        shown |= dict.fromkeys(errors, "#N/A")
        return Table(
            [[shown.get((row, column), "") for column in columns_shown] for row in rows_shown],
            warnings=self._hidden_warning(hidden) + self._error_warning(errors),
        )

    def _extent(self, places: list[Place]) -> tuple[range, range]:
        if not places:
            raise InputError(message("empty"))
        rows, columns = (range(min(axis), max(axis) + 1) for axis in zip(*places, strict=True))
        if self.is_full or len(rows) * len(columns) > MAX_CELLS:
            corner = _address((rows[-1], columns[-1]))
            raise InputError(message("large_sheet", sheet=self.name, cell=corner, limit=MAX_CELLS))
        return rows, columns

    def _spread_merged(self, shown: dict[Place, str], rows: range, columns: range) -> None:
        """A merged label names every row or column that it covers. A value or a title stands once."""
        covered = 0
        for down, across in self.merges:
            text = shown.get((down.start, across.start))
            if not text or (parse_number(text) and not is_year(text)):
                continue
            if down.start not in rows or across.start not in columns:
                continue
            if across.start == columns.start and len(across) > 1:
                continue
            down, across = down[: rows.stop - down.start], across[: columns.stop - across.start]
            check_size(covered := covered + len(down) * len(across))  # only damaged merges overlap
            shown |= dict.fromkeys(product(down, across), text)

    def _hidden_warning(self, hidden: list[Place]) -> list[str]:
        lines = {("row", row) if row in self.hidden_rows else ("column", column) for row, column in hidden}
        if not lines:
            return []
        return [message("hidden_cells", sheet=self.name, count=len(lines), cell=_address(min(hidden)))]

    def _error_warning(self, errors: dict[Place, str]) -> list[str]:
        broken = [place for place, text in errors.items() if text != "#N/A"]  # people write that for a gap
        if not broken:
            return []
        cell, error = _address(broken[0]), errors[broken[0]]
        return [message("error_cells", sheet=self.name, cell=cell, error=error, count=len(broken))]


class Tab(NamedTuple):
    """A sheet that is read only when asked for."""

    name: str
    visible: bool
    load: Callable[[], Sheet]


def _address(place: Place) -> str:
    letters, number = "", place[1] + 1
    while number:
        number, letter = divmod(number - 1, 26)
        letters = chr(ord("A") + letter) + letters
    return f"{letters}{place[0] + 1}"
