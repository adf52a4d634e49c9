"""What is left to do: the inputs set against the output, on disk so that memory stays flat."""

import json
import sqlite3
from collections import Counter
from collections.abc import Iterable, Iterator
from contextlib import closing, contextmanager
from pathlib import PurePosixPath
from typing import cast

from chartproof.batch.inputs import Item
from chartproof.batch.jobs import Task
from chartproof.batch.output import Entry, Output, State
from chartproof.errors import InputError
from chartproof.results import Usage

_TABLES = """
PRAGMA journal_mode = OFF;
CREATE TABLE lines (key TEXT PRIMARY KEY, digest TEXT, state TEXT, shaky INTEGER, keep INTEGER);
CREATE INDEX by_digest ON lines (digest);
CREATE TABLE given (key TEXT PRIMARY KEY, digest TEXT, place TEXT);
CREATE TABLE todo (id TEXT, place TEXT, digest TEXT, task TEXT, error TEXT, failed_before INTEGER);
"""


class Plan:
    """With `retry`, every failure is tried again. Without, only those that were a model's."""

    def __init__(self, database: sqlite3.Connection, output: Output, *, retry: bool) -> None:
        self._run = database.executescript(_TABLES).connection.execute
        self._output = output
        self._retry = retry
        self.kept: Counter[State] = Counter()  # inputs that have their line
        self.spent = Usage()  # on the results in the output
        self.todo = 0
        self.changed = 0
        self.repeated = 0

    def make(self, items: Iterable[Item]) -> None:
        """Reads everything, and writes nothing, so that whatever is refused is refused before any work."""
        for entry in self._output.entries():
            # Unless an input claims it, an error goes: a line with no id has another once it is mended.
            row = entry.key, entry.digest, entry.state, entry.shaky, entry.state in ("done", "unsupported")
            if not self._run("INSERT OR IGNORE INTO lines VALUES (?, ?, ?, ?, ?)", row).rowcount:
                raise InputError(f"{self._output.name} has two lines for the id {entry.key!r}. Delete one.")
            self.spent += entry.usage
        for item in items:
            if self._is_new(item):
                self._place(item)
        self._refuse_other_paths()

    @property
    def strangers(self) -> int:
        """Results in the output for inputs that were not given."""
        query = "SELECT count(*) FROM lines WHERE keep AND key NOT IN (SELECT key FROM given)"
        return int(self._run(query).fetchone()[0])

    def clear(self) -> None:
        """Take out of the output the lines that are to be made again."""

        def wanted(entry: Entry) -> bool:
            return bool(self._run("SELECT keep FROM lines WHERE key = ?", [entry.key]).fetchone()[0])

        self._output.keep(wanted, all_wanted=not self._run("SELECT 1 FROM lines WHERE NOT keep").fetchone())

    def items(self) -> Iterator[Item]:
        """Those that failed before come last, so that a few hopeless ones cannot stop every run."""
        query = "SELECT id, place, digest, task, error FROM todo WHERE failed_before = ? ORDER BY rowid"
        for failed_before in (False, True):
            for key, place, digest, task, error in self._run(query, [failed_before]):
                yield Item(json.loads(key), place, digest, task and Task.model_validate_json(task), error)

    def _is_new(self, item: Item) -> bool:
        row = str(item.id), item.digest, item.place
        if self._run("INSERT OR IGNORE INTO given VALUES (?, ?, ?)", row).rowcount:
            return True
        digest, place = self._run("SELECT digest, place FROM given WHERE key = ?", row[:1]).fetchone()
        if digest != item.digest:
            raise InputError(f"{place} and {item.place} both have the id {item.id!r}. Give each its own.")
        self.repeated += 1
        return False

    def _place(self, item: Item) -> None:
        key = str(item.id)
        lines = self._run("SELECT digest, state, shaky FROM lines WHERE key = ?", [key])
        digest, state, shaky = next(lines, ("", "done", False))
        failed = state == "model" or (self._retry and (shaky or state in ("input", "crash")))
        stands = digest == item.digest and not failed
        self._run("UPDATE lines SET keep = ? WHERE key = ?", [stands, key])
        if stands:
            self.kept[cast(State, state)] += 1
            return
        self.todo += 1
        self.changed += bool(digest) and digest != item.digest
        task = item.task and item.task.model_dump_json(exclude_defaults=True)
        row = json.dumps(item.id), item.place, item.digest, task, item.error, failed
        self._run("INSERT INTO todo VALUES (?, ?, ?, ?, ?, ?)", row)

    def _refuse_other_paths(self) -> None:
        """A path is an id, so a folder that is named in another way would get every result twice."""
        query = """
            SELECT lines.key, given.key FROM given JOIN lines USING (digest)
            WHERE given.key = given.place AND lines.keep
            AND lines.key NOT IN (SELECT key FROM given) AND given.key NOT IN (SELECT key FROM lines)
        """
        for before, now in self._run(query):
            if PurePosixPath(before).name.split(":")[0] == PurePosixPath(now).name.split(":")[0]:
                raise InputError(
                    f"{self._output.name} has the result for {now} under the id {before!r}. "
                    "Give the inputs as before, or name another output."
                )


@contextmanager
def planning(output: Output, *, retry: bool) -> Iterator[Plan]:
    try:
        with closing(
            sqlite3.connect("")
        ) as database:  # on disk once it outgrows 2 MB, and gone with the process
            yield Plan(database, output, retry=retry)
    except sqlite3.OperationalError as error:
        raise InputError(
            f"The list of inputs cannot be kept in a temporary file: {error}. Make room, or set TMPDIR."
        ) from None
