"""What the guard says, from words.toml."""

import tomllib
from importlib.resources import files
from typing import Any

from chartproof.errors import InputError

WORDS: dict[str, Any] = tomllib.loads((files("chartproof.guard") / "words.toml").read_text("utf-8"))


def error(key: str, **slots: object) -> InputError:
    return InputError(WORDS["errors"][key].format(**slots))
