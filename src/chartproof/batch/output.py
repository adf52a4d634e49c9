"""The results file, which is also the only record of what has been done."""

import json
import os
import re
import shutil
import time
from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager
from pathlib import Path
from typing import Any, Literal

from filelock import FileLock, Timeout

from chartproof.batch.jobs import Outcome
from chartproof.batch.recipe import differences
from chartproof.errors import InputError
from chartproof.frozen import Frozen
from chartproof.results import Usage

FORMAT = "chartproof-batch-1"

State = Literal["done", "unsupported", "input", "crash", "model"]

_OPENING = f'{{"format":"{FORMAT}",'.encode()
_SYNC_SECONDS = 1.0
_LONGEST_LINE = 2**30
# Legal in JSON, but some readers take them for the end of a line, and terminals for commands.
_UNSAFE = re.compile("[\x7f-\x9f\u2028-\u202e\u2066-\u2069\ud800-\udfff]")


class Entry(Frozen):
    """What a batch needs to know of a line. `shaky`: a result for which a critic failed."""

    key: str
    digest: str
    state: State
    shaky: bool = False
    usage: Usage = Usage()

    @classmethod
    def of(cls, line: dict[str, Any]) -> "Entry":
        """Raises if the line was damaged or edited out of shape."""
        state: State = "done"
        if "error" in line:
            state = line["error_kind"]
        elif "fixed" in line and line["faithfulness"] != 1:
            state = "unsupported"
        shaky = any(sentence["cause"] == "critic_failed" for sentence in line.get("sentences", []))
        key, digest = str(line["id"]), line["batch"]["input"]
        f"{key}{digest}".encode()  # half a surrogate pair would stop the plan's database
        return cls(key=key, digest=digest, state=state, shaky=shaky, usage=line.get("usage", {}))


class Output:
    def __init__(self, path: Path, recipe: dict[str, Any]) -> None:
        if path.exists() and not path.is_file():
            raise InputError(f"{path} is not a file, and a batch must read its output again. Name a file.")
        self.name = path
        self._path = path.resolve()  # so that a link is written through, and locked as its target
        self._recipe = recipe
        self._ragged = False  # the last line lacks its end
        self._synced = 0.0

    @contextmanager
    def locked(self) -> Iterator[None]:
        """The system drops the lock with the process, however that ends."""
        if not self._path.parent.is_dir():
            raise InputError(f"There is no folder {self.name.parent}. Make it, or name another output.")
        with ExitStack() as stack:
            with self._writing():
                try:
                    stack.enter_context(FileLock(self._beside("lock"), blocking=False))
                except Timeout:
                    raise InputError(
                        f"Another batch is writing to {self.name}. Wait for it, or name another output."
                    ) from None
            yield

    def entries(self) -> Iterator[Entry]:
        return (entry for entry, _ in self._lines())

    def keep(self, wanted: Callable[[Entry], bool], *, all_wanted: bool) -> None:
        """Drop a torn last line and the unwanted ones. A kill leaves the file as it was, or as it will be."""
        draft = self._beside("new")
        with self._writing():
            try:
                if self._ragged:
                    self._mend()
                if not all_wanted:
                    with draft.open("wb") as file:
                        shutil.copymode(self._path, draft)
                        file.writelines(raw for entry, raw in self._lines() if wanted(entry))
                        file.flush()
                        os.fsync(file.fileno())
                    draft.replace(self._path)
            finally:
                draft.unlink(missing_ok=True)

    @contextmanager
    def appending(self) -> Iterator[Callable[[str | int, str, Outcome], Entry]]:
        def append(key: str | int, digest: str, outcome: Outcome) -> Entry:
            body = outcome.result or {"error": outcome.error, "error_kind": outcome.fault}
            line = {"format": FORMAT, "id": key, **body, "batch": {"input": digest, "settings": self._recipe}}
            text = json.dumps(line, ensure_ascii=False, separators=(",", ":"))
            self._write(descriptor, _UNSAFE.sub(lambda match: f"\\u{ord(match[0]):04x}", text) + "\n")
            return Entry.of(line)

        with self._writing():
            file = self._path.open("ab", buffering=0)
        with file:
            descriptor = file.fileno()
            yield append
            with self._writing():
                os.fsync(descriptor)

    def _write(self, descriptor: int, line: str) -> None:
        rest, size = line.encode(), os.fstat(descriptor).st_size
        with self._writing():
            try:
                while rest:
                    rest = rest[os.write(descriptor, rest) :]
            except OSError:
                os.ftruncate(descriptor, size)
                raise
            if time.monotonic() - self._synced > _SYNC_SECONDS:
                os.fsync(descriptor)
                self._synced = time.monotonic()

    def _lines(self) -> Iterator[tuple[Entry, bytes]]:
        if not self._path.exists():
            return
        ours = False
        with self._path.open("rb") as file:
            for number, raw in enumerate(iter(lambda: file.readline(_LONGEST_LINE), b""), 1):
                self._ragged = not raw.endswith(b"\n")
                if entry := self._entry(raw):
                    ours = True
                    yield entry, raw
                elif self._ragged and _is_torn(raw):
                    return
                elif raw.strip() and (ours or raw.startswith(_OPENING)):
                    raise InputError(
                        f"Line {number} of {self.name} is damaged, or not a batch's. "
                        "Delete that line, and run again."
                    )
                elif raw.strip():
                    raise InputError(
                        f"{self.name} exists and is not a batch's output. Move it, or name another output."
                    )

    def _entry(self, raw: bytes) -> Entry | None:
        try:
            line = json.loads(raw)
            version = line["format"]
            if version == FORMAT:
                entry = Entry.of(line)
                other = differences(line["batch"]["settings"], self._recipe, ("there", "here"))
        except (ValueError, LookupError, TypeError, AttributeError, RecursionError):
            return None
        if version != FORMAT:
            if str(version).startswith(FORMAT.rstrip("0123456789")):
                raise InputError(f"{self.name} is from a later chartproof. Upgrade, or name another output.")
            return None
        if other and entry.state in ("done", "unsupported"):
            raise InputError(
                f"{self.name} has results made with other settings: {other}. "
                "Use the same settings, or name another output."
            )
        # An error under other settings, such as a mistyped model, says nothing of these.
        return Entry(key=entry.key, digest="", state=entry.state) if other else entry

    def _mend(self) -> None:
        with self._path.open("r+b") as file:
            last = b""
            for last in file:  # noqa: B007
                pass
            if self._entry(last):  # whole, as an editor may leave it
                file.write(b"\n")
            else:
                file.truncate(file.tell() - len(last))
        self._ragged = False

    def _beside(self, suffix: str) -> Path:
        return self._path.with_name(f".{self._path.name}.{suffix}")

    @contextmanager
    def _writing(self) -> Iterator[None]:
        try:
            yield
        except OSError as error:
            raise InputError(
                f"{self.name} cannot be written: {error.strerror}. Mend that, and run again to go on."
            ) from None


def _is_torn(raw: bytes) -> bool:
    """Whether it is the start of a line of ours. A power cut may leave zeros in place of any of it."""
    return _OPENING.startswith(raw[: len(_OPENING)].partition(b"\0")[0])
