"""The settings that shape a result, which must be the same throughout one output."""

import hashlib
import json
from collections.abc import Mapping
from pathlib import Path
from typing import Any

from chartproof.checkpoints.files import identities
from chartproof.errors import InputError
from chartproof.settings import Settings

LIMITS = {"concurrency", "max_cost", "max_requests"}
# These say how an answer is got, not what it is. Any setting that is not listed counts.
MEANS = {
    "api_key",
    "base_url",
    "timeout",
    "retries",
    "cache",
    "deplot_folder",
    "input_price",
    "output_price",
    *LIMITS,
}


def recipe_of(settings: Settings) -> dict[str, Any]:
    """Those that differ from the defaults. A file counts by what it holds, wherever it lies."""
    chosen = settings.model_dump(mode="json", exclude=MEANS, exclude_defaults=True)
    files = {name: _fingerprint(getattr(settings, name)) for name in paths_in(settings) & chosen.keys()}
    return chosen | files | identities(settings)


def paths_in(settings: Settings) -> set[str]:
    return {name for name, value in settings if isinstance(value, Path)}


def differences(one: Mapping[str, Any], other: Mapping[str, Any], places: tuple[str, str]) -> str:
    """Such as: language is "fr" there and the default here."""

    def show(recipe: Mapping[str, Any], name: str) -> str:
        return json.dumps(recipe[name], ensure_ascii=False) if name in recipe else "the default"

    names = sorted(name for name in one.keys() | other.keys() if one.get(name) != other.get(name))
    return "; ".join(f"{n} is {show(one, n)} {places[0]} and {show(other, n)} {places[1]}" for n in names)


def _fingerprint(path: Path) -> str:
    path = path.expanduser()
    digest = hashlib.sha256()
    try:
        for file in sorted(filter(Path.is_file, path.rglob("*"))) if path.is_dir() else [path]:
            name = file.relative_to(path)
            if not any(part.startswith(".") for part in name.parts):  # such as all that is in .git
                digest.update(bytes(name) + file.read_bytes())
    except OSError as error:
        raise InputError(f"{error.filename} cannot be read: {error.strerror}. Check the path.") from None
    return f"sha256:{digest.hexdigest()[:16]}"
