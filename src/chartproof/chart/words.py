"""The word lists and messages in data/."""

import re
import tomllib
from collections.abc import Iterable
from functools import cache
from importlib.resources import files
from typing import Any


@cache
def load(name: str) -> dict[str, Any]:
    return tomllib.loads((files("chartproof.chart") / "data" / f"{name}.toml").read_text(encoding="utf-8"))


def any_of(words: Iterable[str]) -> str:
    """A pattern for any of the words, longest first."""
    return f"(?:{'|'.join(re.escape(word) for word in sorted(words, key=len, reverse=True))})"


def mentions(words: Iterable[str]) -> re.Pattern[str]:
    """A pattern that finds any of the words, or its plural, whatever the case."""
    return re.compile(rf"(?<![^\W_]){any_of(words)}s?(?![^\W_])", re.IGNORECASE)


def message(key: str, **slots: object) -> str:
    """A warning or error. Text from the table is cut short, so that the message stays one line."""
    short = {k: f"{v[:200]}…" if isinstance(v, str) and len(v) > 200 else v for k, v in slots.items()}
    return str(load("messages")[key]).format(**short)
