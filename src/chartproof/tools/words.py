"""What the calling model reads: descriptions, errors and notes, all from words.toml."""

import json
import re
import tomllib
from collections.abc import Iterable
from importlib.resources import files
from typing import Any

from chartproof.errors import InputError

WORDS: dict[str, Any] = tomllib.loads((files("chartproof.tools") / "words.toml").read_text("utf-8"))
LONGEST_LABEL = 80  # characters
MOST_NAMED = 8
# A model can read these and a person cannot see them: Unicode's tags, and others that can spell a message.
_UNSEEN = re.compile("[\u2061-\u2069\U000e0000-\U000e01ef]")


def error(key: str, /, **slots: object) -> InputError:
    return InputError(WORDS["errors"][key].format(**slots))


def note(key: str, /, **slots: object) -> str:
    return str(WORDS["notes"][key]).format(**slots)


def visible(text: str) -> str:
    return _UNSEEN.sub("", text)


def clipped(text: str, length: int = LONGEST_LABEL) -> str:
    """All of a chart's own text passes here on its way to the model."""
    text = visible(text)
    return text if len(text) <= length else f"{text[: length - 1]}…"


def quoted(*texts: str) -> str:
    """The first few, as a model should send them back. None can end its quotes and pass for advice."""
    named = ", ".join(json.dumps(clipped(text), ensure_ascii=False) for text in texts[:MOST_NAMED])
    return named if len(texts) <= MOST_NAMED else note("more", named=named, count=len(texts) - MOST_NAMED)


def nearest(text: str, choices: Iterable[str]) -> str:
    from rapidfuzz import process, utils

    found = process.extract(clipped(text), list(choices), processor=utils.default_process, limit=MOST_NAMED)
    return quoted(*(choice for choice, _, _ in found))
