"""What passes between a batch and the processes that work for it, as JSON."""

import os
from pathlib import Path
from typing import Any, Literal

from pydantic import ConfigDict

from chartproof.frozen import Frozen
from chartproof.results import Usage
from chartproof.settings import CHECKPOINTS

Fault = Literal["input", "crash", "model", "budget", "setup"]


class Task(Frozen):
    """One chart, at `path` or in `data`, and what is to be done with it."""

    model_config = ConfigDict(ser_json_bytes="base64", val_json_bytes="base64")

    path: bytes | None = None  # not every file's name is text
    data: bytes = b""
    image: bool = False
    title: str | None = None
    estimated: bool = False
    encoding: str | None = None
    language: str = "en"
    text: str | None = None  # to check, in place of summarizing
    fix: bool = False

    @property
    def file(self) -> Path | None:
        return None if self.path is None else Path(os.fsdecode(self.path))

    @property
    def wishes(self) -> dict[str, Any]:
        """As keywords for Pipeline."""
        return self.model_dump(exclude={"path", "data", "image"})


class Job(Frozen):
    task: Task
    settings: dict[str, Any]  # keywords for Pipeline; never a key
    recipe: dict[str, Any]  # what those must amount to on the machine that works
    limits: dict[str, Any] = {}  # more keywords: the concurrency, and what may still be spent
    own_limits: bool = False  # they are this job's share, and not for all the jobs of its process
    suspect: bool = False  # it was there when a process died, and now gets one to itself

    @property
    def waits(self) -> bool:
        """Whether its time goes on waiting for a server, so that many can share one process."""
        return self.settings.get("model") is not None

    @property
    def reads_locally(self) -> bool:
        """Whether a heavy model on this machine reads its chart: DePlot, or a checkpoint."""
        if self.task.image:
            return bool(self.settings["derenderer"] != "vision")
        return any(self.settings.get(name) for name in CHECKPOINTS)


class Outcome(Frozen):
    """A result's fields, or an error and whose fault it is."""

    result: dict[str, Any] | None = None
    error: str | None = None
    fault: Fault | None = None
    usage: Usage = Usage()  # summed over all outcomes, it is what was spent, on failed jobs too
