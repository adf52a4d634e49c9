"""A run's folder: run.json says what is run, steps.jsonl grows as it goes, and result.json marks its end."""

import json
import os
import re
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path
from typing import Any, Generic, Literal, Self

from filelock import FileLock, Timeout
from pydantic import BaseModel, SecretStr, ValidationError

from chartproof import __version__
from chartproof.errors import InputError
from chartproof.evaluation.tasks import R, StageName, Task
from chartproof.frozen import Frozen
from chartproof.prompts.library import catalog
from chartproof.results import PromptRecord, Usage

VERSION = 1
MANIFEST, STEPS, RESULT, LOCK, DRAFT = "run.json", "steps.jsonl", "result.json", ".lock", ".draft"

# Settings that cannot change an answer, or whose effect is recorded in `prompts`
FREE_SETTINGS = frozenset(
    {"concurrency", "timeout", "retries", "cache", "deplot_folder", "prompt_folder", "prompts"}
    | {"max_cost", "max_requests", "input_price", "output_price"}
)
_SECRET_IN_URL = re.compile(r"(?<=://)[^/]*@|[?#].*")


class PromptText(PromptRecord):
    text: str


class Manifest(Frozen):
    version: Literal[1] = 1
    chartproof: str
    stage: StageName
    items: int
    data_hash: str
    options: dict[str, Any]
    settings: dict[str, Any]
    prompts: dict[str, PromptText]

    @classmethod
    def of(cls, task: Task[Any, Any]) -> Self:
        templates = map(task.client.prompts.get, catalog()) if task.client else ()
        return cls(
            chartproof=__version__,
            stage=task.stage,
            items=sum(step.size for step in task.steps),
            data_hash=task.data_hash,
            options=json.loads(json.dumps(task.options)),
            settings=_settings(task),
            prompts={one.name: PromptText(**dict(one.record), text=one.source) for one in templates},
        )

    def changes(self, later: "Manifest") -> dict[str, tuple[Any, Any]]:
        """All that differs and could change an answer, by name."""
        before, after = self._shaping(), later._shaping()
        both = {name: (before.get(name), after.get(name)) for name in before | after}
        # A prompt that one side lacks only echoes that it has no model.
        return {
            name: pair
            for name, pair in both.items()
            if pair[0] != pair[1] and not (name.startswith("prompt ") and None in pair)
        }

    def _shaping(self) -> dict[str, Any]:
        return {
            "stage": self.stage,
            "chartproof": self.chartproof,
            **self.options,
            "data": self.data_hash,
            **{name: value for name, value in self.settings.items() if name not in FREE_SETTINGS},
            **{f"prompt {name}": f"{one.version} ({one.hash[:8]})" for name, one in self.prompts.items()},
        }


def spelled(setting: object) -> str:
    if setting and isinstance(setting, list):
        return ", ".join(map(str, setting))
    return "not given" if setting is None else str(setting)


def _settings(task: Task[Any, Any]) -> dict[str, Any]:
    if (stages := task.stages) is None:
        return {}
    secrets = {"api_key", *(name for name, value in stages.settings if isinstance(value, SecretStr))}
    settings = {
        name: _SECRET_IN_URL.sub("", value) if isinstance(value, str) and "://" in value else value
        for name, value in stages.settings.model_dump(mode="json", exclude=secrets).items()
    }
    if task.client and not stages.settings.model:  # a LangChain object
        settings["model"] = (task.client.line.identify() or {}).get("model", task.client.line.name)
    for name, stage in (("own_writer", stages.writer), ("own_critic", stages.critic)):
        if stage and not type(stage).__module__.startswith("chartproof."):
            settings[name] = type(stage).__qualname__
    return settings


class Entry(Frozen, Generic[R]):
    """A line of steps.jsonl. One with no step holds what was spent on steps that were cut short."""

    step: int | None = None
    records: list[R] = []
    usage: Usage = Usage()
    prompts: list[PromptRecord] = []
    warnings: list[str] = []


def latest(entries: list[Entry[R]]) -> dict[int, Entry[R]]:
    """By step, in order. A step in which a model failed may have been done again."""
    return dict(sorted({entry.step: entry for entry in entries if entry.step is not None}.items()))


@contextmanager
def writing(path: Path) -> Iterator[None]:
    try:
        yield
    except OSError as error:
        raise InputError(f"{path} cannot be written: {error.strerror}. Mend that, and run again.") from None


@dataclass(frozen=True)
class Folder:
    path: Path

    @property
    def finished(self) -> bool:
        return (self.path / RESULT).exists()

    def manifest(self) -> Manifest:
        path = self.path / MANIFEST
        if not path.is_file():
            raise InputError(f"{self.path} holds no saved run. Save one with eval STAGE DATA --out FOLDER.")
        try:
            return Manifest.model_validate_json(path.read_bytes())
        except ValidationError as error:
            if any(problem["loc"] == ("version",) for problem in error.errors()):
                raise InputError(f"{path} is in a newer format than {VERSION}. Upgrade chartproof.") from None
            raise InputError(f"{path} is damaged. Run again, into another folder.") from None

    def entries(self, record: type[R]) -> list[Entry[R]]:
        entries = []
        for number, line in enumerate(self._whole_lines().splitlines(), 1):
            try:
                entries.append(Entry[record].model_validate_json(line))  # type: ignore[valid-type]
            except ValidationError:
                fix = "Delete that line, and run the command that made it again."
                raise InputError(f"Line {number} of {self.path / STEPS} is damaged. {fix}") from None
        return entries

    def check(self, manifest: Manifest) -> None:
        """Refuse a folder that holds anything but this run."""
        if (self.path / MANIFEST).exists():
            if changes := self.manifest().changes(manifest):
                if "stage" in changes:
                    changes = {"stage": changes["stage"]}
                named = "; ".join(
                    f"{name} was {spelled(was)}, and is {spelled(now)}"
                    for name, (was, now) in changes.items()
                )
                raise InputError(f"{self.path} holds another run: {named}. Give --out another folder.")
        elif self.path.is_file() or any(not path.name.startswith(".") for path in self.path.glob("*")):
            raise InputError(f"{self.path} holds something other than a run. Give --out a new folder.")

    @contextmanager
    def opened(self, manifest: Manifest) -> Iterator[None]:
        """For this process alone to add to."""
        self.check(manifest)  # before anything is put in it
        with writing(self.path):
            self.path.mkdir(parents=True, exist_ok=True)
            try:
                lock = FileLock(self.path / LOCK, blocking=False, thread_local=False).acquire()
            except Timeout:
                raise InputError(
                    f"Another run is writing to {self.path}. Wait, or give another folder."
                ) from None
        with lock:
            self.check(manifest)
            if not (self.path / MANIFEST).exists():
                self.write(MANIFEST, manifest)
            with writing(self.path), (self.path / STEPS).open("ab") as file:
                file.truncate(len(self._whole_lines()))
            yield

    def append(self, entry: Entry[R]) -> None:
        """A line that does not fit is taken back, or the next would join it once the disk has room."""
        rest = entry.model_dump_json().encode() + b"\n"
        with writing(self.path), (self.path / STEPS).open("ab", buffering=0) as file:
            size = file.tell()
            try:
                while rest:
                    rest = rest[file.write(rest) :]
            except OSError:
                file.truncate(size)
                raise

    def write(self, name: str, content: BaseModel) -> None:
        """The file is whole, or not there."""
        with writing(self.path):
            with (self.path / DRAFT).open("wb") as file:
                file.write(content.model_dump_json(indent=2).encode() + b"\n")
                file.flush()
                os.fsync(file.fileno())
            (self.path / DRAFT).replace(self.path / name)

    def _whole_lines(self) -> bytes:
        """A kill may have cut the last one."""
        path = self.path / STEPS
        content = path.read_bytes() if path.exists() else b""
        return content[: content.rfind(b"\n") + 1]
