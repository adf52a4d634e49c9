"""The engine's words, which live in data files."""

import tomllib
from functools import cache
from importlib.resources import files
from typing import Any


@cache
def words(name: str) -> dict[str, Any]:
    return tomllib.loads((files("chartproof.claims") / "words" / "en" / f"{name}.toml").read_text("utf-8"))
