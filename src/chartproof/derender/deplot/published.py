"""Fetching the published model from the Hugging Face hub."""

import hashlib
from contextlib import suppress
from pathlib import Path

from chartproof.errors import ModelError

REPOSITORY = "google/deplot"
REVISION = "6e76d62430da16986be3426bae32301fb9115397"
# Each with its SHA-256. The hub's client checks only the size, and only while it downloads.
FILES = {
    "tokenizer.json": "0af109b23840545ef2c286073f4373959badba1faa73c8557881d5126f6287c9",
    "model.safetensors": "ab90055611f42fee327d9ecf3c9cdac63e847bd19a0ac8ea86b0e8134fe0711b",
}


def download(*, offline: bool = False) -> Path:
    """The folder of the files. The hub's client keeps them, and shows its own progress bar."""
    for name, digest in FILES.items():
        path = _fetch(name, local_files_only=offline)
        if _digest(path) != digest and (offline or _digest(_fetch(name, force_download=True)) != digest):
            raise _failure(f"{name} arrived damaged")
        _remove_fragments(path)
    return path.parent


def _fetch(name: str, *, local_files_only: bool = False, force_download: bool = False) -> Path:
    from huggingface_hub import hf_hub_download

    try:
        return Path(
            hf_hub_download(
                REPOSITORY,
                name,
                revision=REVISION,
                local_files_only=local_files_only,
                force_download=force_download,
            )
        )
    except Exception as error:  # the client lets through the errors of each transport that it uses
        raise _failure(getattr(error, "strerror", None) or type(error).__name__) from error


def _digest(path: Path) -> str:
    with path.open("rb") as file:
        return hashlib.file_digest(file, "sha256").hexdigest()


def _remove_fragments(path: Path) -> None:
    """A download that was killed leaves up to a gigabyte, which the client neither resumes nor removes."""
    with suppress(OSError):  # the hub's cache may be read-only, or have no links
        blob = path.parent / path.readlink()
        for fragment in blob.parent.glob(f"{blob.name}*.incomplete"):
            fragment.unlink()


def _failure(cause: str) -> ModelError:
    return ModelError(
        f"{REPOSITORY} could not be downloaded from huggingface.co ({cause}). Check the connection and that "
        f"1.2 GB of disk is free, or copy {' and '.join(FILES)} from there into a folder and name it in "
        "CHARTPROOF_DEPLOT_FOLDER."
    )
