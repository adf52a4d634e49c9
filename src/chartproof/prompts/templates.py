"""Filling in a prompt: the newest NAME.vN.jinja of this folder."""

import hashlib
import json
import re
from dataclasses import dataclass
from functools import cache
from importlib.resources import files
from typing import TYPE_CHECKING

from chartproof.results import PromptRecord

if TYPE_CHECKING:
    from jinja2 import Template

_TURN = re.compile(r"^=== (system|user|assistant) ===$", re.MULTILINE)
# What JSON leaves alone but could open a tag or a model's special token, break a line, or fail to encode.
_UNSAFE = re.compile(r"<(?=\s*[/|]|[A-Za-z])|[\x7f-\x9f\u2028\u2029\ud800-\udfff]")


@dataclass(frozen=True)
class Prompt:
    """Chat messages, ready to send. Only the last one varies with the chart."""

    messages: list[dict[str, str]]
    record: PromptRecord


def render(name: str, **variables: object) -> Prompt:
    template, record = _load(name)
    _, *parts = _TURN.split(template.render(variables))
    turns = zip(parts[::2], parts[1::2], strict=True)
    return Prompt([{"role": role, "content": text.strip()} for role, text in turns], record)


def as_data(value: object) -> str:
    """One line of JSON, which can neither close the tags around it nor start a turn."""
    return _UNSAFE.sub(lambda match: f"\\u{ord(match[0]):04x}", json.dumps(value, ensure_ascii=False))


@cache
def _load(name: str) -> tuple["Template", PromptRecord]:
    from jinja2 import Environment, StrictUndefined

    versions = {
        int(match[1]): file
        for file in files(__package__).iterdir()
        if (match := re.fullmatch(rf"{name}\.v(\d+)\.jinja", file.name))
    }
    source = versions[max(versions)].read_text(encoding="utf-8")
    environment = Environment(undefined=StrictUndefined, trim_blocks=True, lstrip_blocks=True)
    # An undefined variable is passed through, for Jinja to report by its name.
    environment.filters["data"] = lambda value: (
        value if isinstance(value, StrictUndefined) else as_data(value)
    )
    digest = hashlib.sha256(source.encode()).hexdigest()[:16]
    return environment.from_string(source), PromptRecord(name=name, version=str(max(versions)), hash=digest)
