"""File access, kept inside the folders that the host allows."""

import os
import re
import stat
from collections.abc import Iterable, Iterator
from contextlib import suppress
from itertools import islice
from pathlib import Path
from typing import NamedTuple

from chartproof.derender.images import MAX_BYTES
from chartproof.tools.words import error, nearest, note, quoted

MOST_LISTED = 2_000  # entries looked at, to suggest a name
LONGEST_PATH = 4_096
_URL = re.compile(r"[a-z][\w+.-]+://|data:", re.IGNORECASE)
_PART = re.compile(r"(.+\.\w+)(#[^/\\\0]+)")  # "book.xlsx#Sheet"
# A link put in place after the check is not followed, and a pipe does not wait for a writer.
_FLAGS = os.O_RDONLY | sum(getattr(os, name, 0) for name in ("O_NOFOLLOW", "O_NONBLOCK", "O_BINARY"))

Folder = str | os.PathLike[str]


class File(NamedTuple):
    data: bytes
    name: str
    part: str


class Folders:
    def __init__(self, folders: Folder | Iterable[Folder]) -> None:
        given = [folders] if isinstance(folders, str | os.PathLike) else list(folders)
        for folder in given:
            if not os.fspath(folder) or not Path(folder).expanduser().is_dir():
                raise error("bad_folder", folder=repr(os.fspath(folder)))
        self._roots = list(dict.fromkeys(Path(folder).expanduser().resolve() for folder in given))

    def read(self, name: str) -> File:
        """What is missing and what is forbidden give one error, so that it tells nothing of the outside."""
        if _URL.match(name):
            raise error("url")
        if not self._roots:
            raise error("no_folders")
        path, part = self._find(name), ""
        if path is None and len(name) < LONGEST_PATH and (parted := _PART.fullmatch(name)):
            path, part = self._find(parted[1]), parted[2]
        if path is not None:
            with suppress(OSError), os.fdopen(os.open(path, _FLAGS), "rb") as file:
                if stat.S_ISREG(os.fstat(file.fileno()).st_mode):
                    data = file.read(MAX_BYTES + 1)
                    if len(data) > MAX_BYTES:
                        raise error("large_file", path=quoted(name), limit=MAX_BYTES // 10**6)
                    return File(data, path.name, part)
        near = nearest(name, filter(None, islice(self._names(), MOST_LISTED)))
        raise error("no_file", path=quoted(name), near=near and note("near_files", names=near))

    def has(self, name: str) -> bool:
        return self._find(name) is not None

    def _find(self, name: str) -> Path | None:
        found = set()
        for root in self._roots if len(name) < LONGEST_PATH else ():
            with suppress(OSError, ValueError, RuntimeError):  # no such file, a NUL, a loop of links
                # Dots go first, or "../secret/../allowed/a.csv" would tell whether "secret" exists.
                path = Path(os.path.normpath(root / name)).resolve(strict=True)
                if any(map(path.is_relative_to, self._roots)) and path.is_file():
                    found.add(path)
        if len(found) > 1:
            raise error("several_files", path=quoted(name), paths=", ".join(sorted(map(str, found))))
        return found.pop() if found else None

    def _names(self) -> Iterator[str]:
        """The files to suggest. Any other entry gives "", so that it counts towards the limit."""
        for root in self._roots:
            for folder, folders, names in os.walk(root):
                folders[:] = sorted(name for name in folders if not name.startswith("."))
                yield ""
                for path in (Path(folder, name) for name in sorted(names)):
                    is_plain = not path.is_symlink() and path.is_file() and path.name.isprintable()
                    yield str(path.relative_to(root)) if is_plain and path.name[0] != "." else ""
