"""A file's content, from a path, bytes, an open file or a string that holds it."""

import math
import os
import re
from pathlib import Path
from typing import Any, NamedTuple

from chartproof.chart.grid import check_size
from chartproof.chart.words import message
from chartproof.errors import InputError

MAX_BYTES = 50_000_000

_ENCODINGS = ["utf_8", "utf_16", "cp1252"]  # the first that fits wins: any bytes fit the last
_FENCED = re.compile(r"\s*```[\w-]*\r?\n(.*)```\s*", re.DOTALL)  # as chat models hand tables over
_NO_PATH = re.compile(r'\s*+(?:\{\s*"|\[\s*[\[{]|[^\r\n]++[\r\n]\s*\S)')  # JSON, or more than one line


class File(NamedTuple):
    content: bytes | str
    name: str = ""
    part: str = ""  # the sheet or heading in "book.xlsx#Sales"

    def text(self, encoding: str | None) -> str:
        text = self.content if isinstance(self.content, str) else _decode(self.content, encoding)
        if "\0" in text:
            raise InputError(message("not_text"))
        if not (text := text.removeprefix("\ufeff")).strip():
            raise InputError(message("empty_file"))
        _check_marks(text)
        return fenced[1] if (fenced := _FENCED.fullmatch(text)) else text


def load(source: object) -> File | None:
    """None if the source is not a file."""
    if isinstance(source, bytes | bytearray | memoryview):
        file = File(bytes(source))
    elif isinstance(source, str) and _NO_PATH.match(source):
        file = File(source)
    elif isinstance(source, str | os.PathLike):
        file = _open(os.fsdecode(source))
    elif callable(getattr(source, "read", None)):  # a temporary file is open, but no IOBase
        file = _read(source)
    else:
        return None
    if len(file.content) > MAX_BYTES:
        raise InputError(message("large_file", limit=MAX_BYTES // 10**6))
    return file


def _open(given: str) -> File:
    try:
        # A folder, a file and a sheet may each have "#" in their names.
        cuts = [] if Path(given).exists() else [mark.start() for mark in re.finditer("#", given)]
        cut = next((cut for cut in reversed(cuts) if Path(given[:cut]).is_file()), len(given))
        with (path := Path(given[:cut])).open("rb") as file:
            return File(file.read(MAX_BYTES + 1), path.name, given[cut + 1 :])
    except (OSError, ValueError) as error:
        cause = getattr(error, "strerror", None) or error
        raise InputError(message("unreadable_file", path=given, cause=cause)) from None


def _read(stream: Any) -> File:
    try:
        return File(stream.read(MAX_BYTES + 1))
    except (OSError, ValueError) as error:
        raise InputError(message("unreadable_file", path=getattr(stream, "name", ""), cause=error)) from None


def _decode(data: bytes, encoding: str | None) -> str:
    if encoding:
        try:
            return data.decode(encoding)
        except (LookupError, ValueError) as error:
            raise InputError(message("wrong_encoding", encoding=encoding, cause=error)) from None
    from charset_normalizer import from_bytes

    # Left to rank them, the library may prefer Windows-1252 for UTF-8 that mixes scripts.
    fitting = from_bytes(data, cp_isolation=_ENCODINGS, threshold=math.inf, preemptive_behaviour=False)
    return str(min(fitting, key=lambda match: _ENCODINGS.index(match.encoding), default="\0"))


def _check_marks(text: str) -> None:
    """Refuse a huge table by its punctuation, before anything is parsed."""
    most_per_cell = 25 if '"amount"' in text else 5  # a saved chart has a dozen fields for each
    check_size(sum(map(text.count, "\t;|,[{\n")) // most_per_cell)
