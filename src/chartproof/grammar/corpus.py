"""The imported copy of CLSE: one SQLite file, from which a language is read when it is first needed."""

import os
import sqlite3
from contextlib import closing
from functools import cache
from pathlib import Path
from tempfile import TemporaryDirectory

from platformdirs import user_data_path

from chartproof.errors import InputError
from chartproof.frozen import Frozen
from chartproof.grammar.language import message
from chartproof.grammar.signature import unknown_items
from chartproof.grammar.sources import TIMEOUT, Row, clse_rows, download, read_file

FOLDER_VARIABLE = "CHARTPROOF_DATA_DIR"
FORMAT = 1  # raise it with any change to what `_write` writes


class Imported(Frozen):
    path: Path
    entities: int
    signatures: int
    languages: list[str]
    warnings: list[str]


def corpus_path() -> Path:
    return _path_in(os.environ.get(FOLDER_VARIABLE))


@cache
def _path_in(folder: str | None) -> Path:
    return Path(folder or user_data_path("chartproof")).expanduser() / f"clse-v{FORMAT}.sqlite3"


def import_clse(source: str, *, timeout: float = TIMEOUT) -> Imported:
    """Replace the stored corpus with the CSV at a path or URL. If that fails, the old one stays."""
    is_url = source.lower().startswith(("http://", "https://"))
    rows = clse_rows(download(source, timeout) if is_url else read_file(Path(source)), source)
    path = corpus_path()
    try:
        path.parent.mkdir(parents=True, exist_ok=True)
        with TemporaryDirectory(dir=path.parent) as scratch:
            _write(rows, Path(scratch, path.name))
            Path(scratch, path.name).replace(path)
    except (OSError, sqlite3.Error) as error:
        cause = getattr(error, "strerror", None) or error
        raise InputError(message("unwritable", folder=path.parent, cause=cause)) from None
    signatures = {row.signature for row in rows}
    unknown = sorted({item for signature in signatures for item in unknown_items(signature)})
    return Imported(
        path=path,
        entities=len(rows),
        signatures=len(signatures),
        languages=sorted({row.language for row in rows}),
        warnings=[message("unknown_attributes", items=", ".join(unknown[:20]))] if unknown else [],
    )


def _write(rows: list[Row], path: Path) -> None:
    with closing(sqlite3.connect(path)) as database, database:
        database.execute("CREATE TABLE entities (language, name, signature, semantic_type, id)")
        database.executemany("INSERT INTO entities VALUES (?, ?, ?, ?, ?)", rows)
        database.execute("CREATE INDEX by_language ON entities (language)")


def stored_rows(path: Path, language: str) -> list[Row]:
    try:
        with closing(sqlite3.connect(f"{path.absolute().as_uri()}?mode=ro", uri=True)) as database:
            rows = database.execute("SELECT * FROM entities WHERE language = ? ORDER BY rowid", [language])
            return list(map(Row._make, rows))
    except sqlite3.Error as error:
        raise InputError(message("store", path=path, cause=error)) from None
