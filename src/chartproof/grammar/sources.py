"""Reading a lexicon: a user's TOML file, or CLSE's CSV from a path or a URL."""

import csv
import io
import re
import time
import tomllib
from collections.abc import Iterator
from pathlib import Path
from typing import Any, NamedTuple

from chartproof.errors import InputError
from chartproof.grammar.asking import case_of, features_of, name_of, type_of
from chartproof.grammar.entities import Entity
from chartproof.grammar.language import message
from chartproof.grammar.signature import attributes, features_in
from chartproof.grammar.tags import parse_tag

VERSION = 1  # of the TOML format
MAX_BYTES = 100_000_000
TIMEOUT = 120.0
NOT_TOML = (ValueError, RecursionError)  # tomllib lets these out for a huge number and for deep nesting

_COLUMNS = ("language", "name", "linguistic_signature", "semantic_type")


class Row(NamedTuple):
    language: str
    name: str
    signature: str
    semantic_type: str | None
    id: str | None

    def entity(self) -> Entity:
        return Entity(**self._asdict(), features=features_in(self.signature, self.language))


def read_lexicon(path: Path) -> list[Entity]:
    text = read_file(path)
    if path.suffix.lower() in (".csv", ".tsv"):
        return [row.entity() for row in clse_rows(text, str(path))]
    try:
        tables = tomllib.loads(text)
    except NOT_TOML as error:
        raise InputError(message("toml", source=path, cause=error)) from None
    if tables.pop("version", None) != VERSION:
        raise InputError(message("lexicon_version", source=path, version=VERSION))
    return [entity for language, names in tables.items() for entity in _entities(language, names, path)]


def _entities(language: str, names: object, path: Path) -> Iterator[Entity]:
    if not isinstance(names, dict):
        raise InputError(message("lexicon_layout", source=path, key=language))
    for name, entries in names.items():
        for entry in entries if isinstance(entries, list) else [entries]:  # a name may be of several types
            if not isinstance(entry, dict):
                raise InputError(message("lexicon_layout", source=path, key=name))
            try:
                yield _entity(name, language, entry)
            except InputError as error:
                place = f"{name!r} under [{language}]"
                raise InputError(message("in_entry", source=path, place=place, cause=error)) from None


def _entity(name: str, language: str, entry: dict[str, Any]) -> Entity:
    tag = parse_tag(language)
    semantic_type = type_of(entry.pop("semantic_type", None))
    features = features_of({"variety": tag.variety} | entry)
    forms = {case_of(case, tag.language): form for case, form in features.forms.items()}
    features = features.model_copy(update={"forms": forms})
    return Entity(name=name_of(name), language=tag.language, semantic_type=semantic_type, features=features)


def clse_rows(text: str, source: str) -> list[Row]:
    """Layout 1.1 adds a column for each attribute, which only repeats the signature."""
    lines = csv.reader(
        io.StringIO(text, newline=""), delimiter=_delimiter(text), skipinitialspace=True, strict=True
    )
    filled = (cells for cells in lines if any(map(str.strip, cells)))
    rows = []
    try:
        named = ([cell.strip().lower().replace(" ", "_") for cell in cells] for cells in filled)
        header = next((cells for cells in named if "language" in cells), [])  # a title may come first
        if missing := [column for column in _COLUMNS if column not in header]:
            raise InputError(message("columns", source=source, missing=missing[0]))
        places = [header.index(column) for column in (*_COLUMNS, "mid") if column in header]
        for cells in filled:
            try:
                if len(cells) <= max(places) or any(cells[len(header) :]):
                    raise InputError(message("row_length", cells=len(cells), columns=len(header)))
                rows.append(_row(*(cells[place].strip() for place in places)))
            except InputError as error:
                place = f"line {lines.line_num}"
                raise InputError(message("in_entry", source=source, place=place, cause=error)) from None
    except csv.Error as error:
        raise InputError(message("csv", source=source, line=lines.line_num, cause=error)) from None
    if not rows:
        raise InputError(message("no_rows", source=source))
    return rows


def _delimiter(text: str) -> str:
    after_a_column = re.search(r"\b(?:language|name)\"? *([,;\t])", text, re.IGNORECASE)
    return after_a_column[1] if after_a_column else ","


def _row(language: str, name: str, signature: str, semantic_type: str, mid: str = "") -> Row:
    attributes(signature)  # refused now, while the line is known
    return Row(parse_tag(language).language, name_of(name), signature, type_of(semantic_type), mid or None)


def read_file(path: Path) -> str:
    try:
        with path.expanduser().open("rb") as file:
            data = file.read(MAX_BYTES + 1)
    except (OSError, ValueError) as error:
        cause = getattr(error, "strerror", None) or error
        raise InputError(message("unreadable", source=path, cause=cause)) from None
    return _decode(data, str(path))


def download(url: str, timeout: float = TIMEOUT) -> str:
    from http.client import HTTPException, IncompleteRead
    from urllib.request import urlopen

    data, deadline = bytearray(), time.monotonic() + timeout
    try:
        with urlopen(url, timeout=timeout) as response:
            while len(data) <= MAX_BYTES and (chunk := response.read1(1 << 16)):
                data += chunk
                if time.monotonic() > deadline:  # the socket's own limit starts again with each byte
                    raise TimeoutError
            if response.length and len(data) <= MAX_BYTES:
                raise IncompleteRead(bytes(data), response.length)
    except TimeoutError:
        raise InputError(message("slow_download", source=url, seconds=timeout)) from None
    except (OSError, ValueError, HTTPException) as error:
        raise InputError(message("unreadable", source=url, cause=error)) from None
    return _decode(bytes(data), url)


def _decode(data: bytes, source: str) -> str:
    if len(data) > MAX_BYTES:
        raise InputError(message("large_file", source=source, limit=MAX_BYTES // 10**6))
    try:
        return data.decode("utf-8-sig")
    except UnicodeDecodeError as error:
        line = data.count(b"\n", 0, error.start) + 1
        raise InputError(message("encoding", source=source, line=line)) from None
