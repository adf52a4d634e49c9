"""The engine's words, which live in data files."""

import tomllib
from functools import cache
from importlib.resources import files
from typing import Any

_FOLDER = files("chartproof.claims") / "words"


@cache
def words(name: str, language: str = "en") -> dict[str, Any]:
    return tomllib.loads((_FOLDER / language / f"{name}.toml").read_text("utf-8"))


@cache
def spoken_languages() -> list[str]:
    """Those in which claims can be said."""
    return sorted(folder.name for folder in _FOLDER.iterdir() if (folder / "say.toml").is_file())
