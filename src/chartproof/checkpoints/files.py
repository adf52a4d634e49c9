"""A checkpoint is named by its folder, or else by its name on the Hugging Face hub."""

import hashlib
import os
from functools import cache, partialmethod
from importlib.util import find_spec
from pathlib import Path
from typing import Any

import xxhash

from chartproof.errors import InputError, ModelError
from chartproof.settings import CHECKPOINTS, Settings

# The configuration, the tokenizer and safetensors. Code and pickled weights are never fetched.
_PATTERNS = ["*.json", "*.txt", "*.model", "*.spm", "*.safetensors"]


def require(name: str) -> None:
    """Refuse what can be refused with no download and no torch."""
    from huggingface_hub.utils import validate_repo_id  # type: ignore[attr-defined]

    if missing := [library for library in ("torch", "transformers", "pandas") if not find_spec(library)]:
        raise InputError(f"A checkpoint needs {missing[0]}: pip install 'chartproof[transformers]'")
    if folder := _own_folder(name):
        if not (folder / "config.json").is_file():
            raise InputError(f"{name} has no config.json. Give the folder that save_pretrained wrote.")
        return
    try:
        validate_repo_id(name)
    except ValueError:
        raise InputError(
            f"There is no folder {name}. Give a checkpoint's folder, or a name such as google/flan-t5-small."
        ) from None


def folder_of(name: str) -> Path:
    return _own_folder(name) or _download(name)


def short_name(name: str) -> str:
    """For results, which should not tell where a server keeps its files."""
    folder = _own_folder(name)
    return folder.name if folder else name


def identity(name: str) -> str:
    """For the record of a run. A folder counts by what it holds, as training again changes no name."""
    folder = _own_folder(name)
    return fingerprint(folder) if folder else name


def identities(settings: Settings) -> dict[str, str]:
    """Those of the checkpoints that the settings name, by the setting."""
    return {key: identity(name) for key, name in settings if key in CHECKPOINTS and name}


def fingerprint(folder: Path) -> str:
    digest = xxhash.xxh3_64()
    try:
        for path in sorted(path for pattern in _PATTERNS for path in folder.glob(f"[!.]{pattern}")):
            stat = path.stat()
            digest.update(os.fsencode(path.name) + _digest(path, stat.st_size, stat.st_mtime_ns))
    except OSError as error:
        raise InputError(f"{error.filename} cannot be read: {error.strerror}. Check the folder.") from None
    return f"xxh3:{digest.hexdigest()}"


@cache
def _digest(path: Path, *version: int) -> bytes:
    """Each version of a file is read once."""
    algorithm: Any = xxhash.xxh3_128
    with path.open("rb") as file:
        return bytes(hashlib.file_digest(file, algorithm).digest())


def _own_folder(name: str) -> Path | None:
    path = os.path.expanduser(name)  # noqa: PTH111 (Path's methods raise on a name that is no path)
    return Path(path).resolve() if os.path.isdir(path) else None  # noqa: PTH112


@cache
def _download(name: str) -> Path:
    """Not left to transformers, which has a third party convert a checkpoint that lacks safetensors."""
    from huggingface_hub import snapshot_download
    from huggingface_hub.utils.tqdm import tqdm

    class Bar(tqdm):
        """Not shown when the files are there already."""

        __init__ = partialmethod(tqdm.__init__, delay=3)

    try:
        return Path(snapshot_download(name, allow_patterns=_PATTERNS, ignore_patterns="*/*", tqdm_class=Bar))
    except Exception as error:  # the client lets through the errors of each transport that it uses
        raise ModelError(
            f"{name} is no folder, and could not be downloaded from huggingface.co "
            f"({type(error).__name__}). Check the name and the connection."
        ) from error
