"""The charts that have been read, by id."""

import hashlib
import re
import threading
from collections import OrderedDict

from chartproof.tools.query import Table

ID = re.compile(r"\bchart_[0-9a-f]{12}\b")
MOST_CELLS = 500_000  # in all charts together


def chart_id(*content: object) -> str:
    """An id comes from the content, so it is the same in every process and cannot be guessed without it."""
    digest = hashlib.sha256()
    for part in content:
        digest.update(hashlib.sha256(part if isinstance(part, bytes) else ascii(part).encode()).digest())
    return f"chart_{digest.hexdigest()[:12]}"


class Shelf:
    """When it is full, the chart that was used longest ago goes."""

    def __init__(self, size: int) -> None:
        self._size = size
        self._tables: OrderedDict[str, Table] = OrderedDict()
        self._lock = threading.Lock()

    def get(self, key: str) -> Table | None:
        with self._lock:
            if key in self._tables:
                self._tables.move_to_end(key)
            return self._tables.get(key)

    def put(self, key: str, table: Table) -> None:
        with self._lock:
            self._tables[key] = table
            self._tables.move_to_end(key)
            while len(self._tables) > self._size or (len(self._tables) > 1 and self._cells() > MOST_CELLS):
                self._tables.popitem(last=False)

    def _cells(self) -> int:
        return sum(len(table.chart.rows) * len(table.chart.columns) for table in self._tables.values())
