"""From the files, folders and JSONL that a user names to tasks, one at a time."""

import hashlib
import io
import json
import os
import re
import sys
from collections import Counter
from collections.abc import Iterable, Iterator
from contextlib import nullcontext
from dataclasses import dataclass, field
from functools import partial
from itertools import count
from pathlib import Path
from typing import Any

from chartproof.batch.jobs import Task
from chartproof.chart.cells import Exact
from chartproof.derender.images import MAX_BYTES, is_image
from chartproof.derender.sources import files
from chartproof.errors import InputError

CHARTS = re.compile(r"\.(png|jpe?g|gif|webp|bmp|tiff?|csv|tsv|json|xls[xmb]?|ods)", re.IGNORECASE)
LISTS = re.compile(r"\.(jsonl|ndjson)", re.IGNORECASE)

_HIDDEN = (".", "~$")  # the latter is what Office puts beside an open file
_WHOLE = re.compile(r"0|-?[1-9]\d{0,14}")  # what jq and JavaScript can hold exactly
_BROKEN = re.compile("[\ud800-\udfff]")
_TEXTS = {"title": "title", "language": "language", "sentence": "text", "text": "text"}


@dataclass(frozen=True)
class Item:
    """An input: a task, or the reason why there is none. `digest` changes when its outcome may."""

    id: str | int
    place: str
    digest: str
    task: Task | None = None
    error: str | None = None


@dataclass
class Inputs:
    """`defaults` holds what the command line says of every task."""

    defaults: Task
    output: Path
    left_out: Counter[str] = field(default_factory=Counter)  # files in folders, by suffix
    other_languages: int = 0  # summaries that their lines ask for in a language other than the default

    def read(self, names: Iterable[str]) -> Iterator[Item]:
        for name in names:
            path = Path(name)
            if self._is_output(path):  # as *.jsonl brings it in on a second run
                continue
            if os.path.isdir(name):  # noqa: PTH112 (Path's takes "" for ".", and raises on a long name)
                yield from map(self._file, self._walk(path))
            elif name == "-" or LISTS.fullmatch(path.suffix):
                yield from self._list(path)
            elif path.suffix or os.path.isfile(name):  # noqa: PTH113
                yield self._file(path)
            else:
                raise InputError(f"There is no file or folder {name!r}. Check the path.")

    def _is_output(self, path: Path) -> bool:
        try:
            return path.samefile(self.output)
        except OSError:
            return False

    def _walk(self, folder: Path) -> Iterator[Path]:
        def refuse(error: OSError) -> None:
            raise InputError(
                f"The folder {error.filename} cannot be read: {error.strerror}. Allow or move it."
            )

        for parent, folders, names in os.walk(folder, onerror=refuse):
            folders[:] = sorted(name for name in folders if not name.startswith(_HIDDEN))
            for name in sorted(names):
                if name.startswith(_HIDDEN) or self._is_output(path := Path(parent, name)):
                    continue
                if CHARTS.fullmatch(path.suffix):
                    yield path
                else:
                    self.left_out[_printable(path.suffix.lower()) or "no suffix"] += 1

    def _file(self, path: Path) -> Item:
        name = _printable(path.as_posix())
        return _with_file(name, name, self.defaults, path)

    def _list(self, path: Path) -> Iterator[Item]:
        name, first = _printable(path.as_posix()), True
        try:
            for number, line in _lines(path, self.defaults.encoding):
                if not line.strip():
                    continue
                if first and (line.lstrip().startswith("[") or line.strip() == "{"):
                    raise InputError(
                        f"{name} is not one JSON object a line. To convert a JSON array: jq -c '.[]' {name}"
                    )
                first = False
                yield self._line(line, f"{name}:{number}", path.parent)
        except OSError as error:
            raise InputError(f"{name} cannot be read: {error.strerror}. Check the path.") from None
        except (LookupError, UnicodeError) as error:
            raise InputError(
                f"{name} cannot be decoded ({error}). Name its encoding with --encoding."
            ) from None

    def _line(self, line: str, place: str, folder: Path) -> Item:
        key: str | int = place
        try:
            fields = _parse(line)
            key = _id(fields.get("id"), place)
            if _BROKEN.search(line):
                raise InputError("The line is not UTF-8. Name the file's encoding with --encoding.")
            task = self.defaults.model_copy(update=_wishes(fields))
            self.other_languages += task.text is None and task.language != self.defaults.language
            if isinstance(chart := _chart(fields), Path):
                return _with_file(key, place, task, folder / chart)
            task = task.model_copy(update={"data": chart, "encoding": "utf-8"})
            return Item(key, place, _digest(task, chart), task)
        except RecursionError:
            problem = "The line is nested too deeply. Give a table as a list of rows."
        except InputError as error:
            problem = str(error)
        return Item(key, place, _digest(None, line.encode(errors="replace")), error=f"{place}: {problem}")


def _lines(path: Path, encoding: str | None) -> Iterator[tuple[int, str]]:
    """Numbered lines. One that is too long is cut just past the limit."""
    with nullcontext(sys.stdin.buffer) if str(path) == "-" else path.open("rb") as file:
        assert isinstance(file, io.BufferedReader)
        encoding = encoding or json.detect_encoding(file.peek(4)[:4])
        read = partial(io.TextIOWrapper(file, encoding, "surrogateescape").readline, MAX_BYTES + 1)
        for number in count(1):
            if not (rest := (line := read())):
                return
            while len(rest) > MAX_BYTES and not rest.endswith("\n"):
                rest = read()
            yield number, line.removeprefix("\ufeff")  # files that were joined have one at each seam


def _parse(line: str) -> dict[str, Any]:
    if len(line) > MAX_BYTES:
        raise InputError(f"The line is longer than {MAX_BYTES // 10**6} MB. Give a smaller table.")
    try:
        # Numbers stay as written, so that 2.50 keeps its precision.
        fields = json.loads(line, parse_float=Exact, parse_int=Exact, parse_constant=lambda _: None)
    except json.JSONDecodeError as error:
        fault = f"{error.msg.removesuffix(' at')} at character {error.pos + 1}"
        raise InputError(f"The line is not JSON ({fault}). Write one object on each line.") from None
    if not isinstance(fields, dict):
        raise InputError('The line is not a JSON object. Write it as {"id": ..., "table": ...}.')
    return {
        name.strip().lower(): value for name, value in fields.items()
    } | fields  # as a sheet's headers are


def _id(given: object, place: str) -> str | int:
    if given is None or given == "":
        return place
    if not isinstance(given, str):
        raise InputError("The id must be a string or a number.")
    return int(given) if isinstance(given, Exact) and _WHOLE.fullmatch(given) else _printable(given)


def _wishes(fields: dict[str, Any]) -> dict[str, Any]:
    """What a line says of its task. Null, as tables export a gap, says nothing."""
    wishes: dict[str, Any] = {}
    for name, target in _TEXTS.items():
        value = fields.get(name)
        if not isinstance(value, str | None):
            raise InputError(f"The {name} must be a string.")
        if value and _BROKEN.search(value):
            raise InputError(f"The {name} is not valid Unicode. Give it as UTF-8.")
        if value or (value == "" and target == "text"):  # an empty text is an error, not a wish for a summary
            wishes[target] = str(value)
    if (estimated := fields.get("estimated")) is not None:
        if not isinstance(estimated, bool):
            raise InputError("The field estimated must be true or false.")
        wishes["estimated"] = estimated
    return wishes


def _chart(fields: dict[str, Any]) -> Path | bytes:
    """A table is exact and quick, so it comes before an image."""
    name = next((name for name in ("table", "image", "path") if fields.get(name)), None)
    if name is None:
        raise InputError("The line has no chart. Give it a table, an image or a path.")
    chart = fields[name]
    if name == "table" and isinstance(chart, list | dict):
        return _as_json(chart).encode()
    if type(chart) is not str:
        raise InputError(f"The {name} must be {'a list of rows, or ' * (name == 'table')}a file's path.")
    if name == "table" and ("\n" in chart or chart.startswith(("[", "{"))):
        return chart.encode(errors="replace")
    if re.match(r"https?://|data:", chart):
        raise InputError(f"The {name} is a URL, and nothing is fetched. Save it, and give the file's path.")
    return Path(chart)


def _as_json(value: object) -> str:
    if isinstance(value, list):
        return f"[{','.join(map(_as_json, value))}]"
    if isinstance(value, dict):
        return "{" + ",".join(f"{json.dumps(key)}:{_as_json(part)}" for key, part in value.items()) + "}"
    return value if isinstance(value, Exact) else json.dumps(value)


def _with_file(key: str | int, place: str, task: Task, path: Path) -> Item:
    try:
        content, part = read_file(path)
    except InputError as error:
        return Item(key, place, _digest(None, str(error).encode()), error=str(error))
    task = task.model_copy(update={"path": os.fsencode(path), "image": is_image(path)})
    return Item(key, place, _digest(task, content + os.fsencode(part)), task)


def read_file(path: Path) -> tuple[bytes, str]:
    """Its content, and the sheet that the path names, if any."""
    try:
        if os.path.exists(path) and not path.is_file():  # noqa: PTH110 (Path's raises on a long name)
            raise InputError(f"{path} is not a file. Give an image or a table.")  # a pipe might never end
        file = files.load(path)
    except InputError as error:
        raise InputError(_printable(str(error))) from None
    assert file and isinstance(file.content, bytes)
    return file.content, file.part


def _digest(task: Task | None, content: bytes) -> str:
    """Of what is asked, and not of where the file lies."""
    asked = task and task.model_dump_json(exclude={"path", "data", "image"}, exclude_defaults=True)
    return hashlib.sha256(f"{asked}\n".encode() + content).hexdigest()[:32]


def _printable(name: str) -> str:
    return name.encode(errors="backslashreplace").decode()
