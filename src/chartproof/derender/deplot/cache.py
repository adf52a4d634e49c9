"""Where the model's files come from, and the cache of the graphs that are built from them."""

import hashlib
import json
import shutil
from collections.abc import Callable
from pathlib import Path
from typing import Any

import xxhash
from filelock import FileLock

from chartproof.errors import InputError, ModelError
from chartproof.store import cache_folder

REPOSITORY = "google/deplot"
REVISION = "6e76d62430da16986be3426bae32301fb9115397"

_FORMAT = 3  # of a cache entry; raise it with any change to what `_build` writes
_SOURCES = "tokenizer.json", "model.safetensors"
_CHECKSUMS = "checksums.json"
# The formats that run, newest first.
_DIGESTS = {"deplot-v3": xxhash.xxh3_128, "deplot-v2": xxhash.xxh3_128, "deplot-v1": hashlib.sha256}


def identity(folder: Path | None) -> str:
    """Tells these weights from any others, without loading them."""
    return _fingerprint(folder) if folder else REVISION


def prepare(folder: Path | None, *, int8: bool) -> Path:
    """The folder of the graphs and vocabulary, built first if it is missing or damaged.

    Graphs that are there already serve in their place where that needs a download, or cannot be done.
    """
    root, origin = cache_folder(), identity(folder)[:12]
    entry = root / f"deplot-v{_FORMAT}" / f"{origin}-{'int8' if int8 else 'fp32'}"
    if _intact(entry):  # checked before locking, so that a read-only cache serves
        return entry
    spare = next(filter(_intact, (root / name / f"{origin}-int8" for name in _DIGESTS)), None)
    try:
        _build_once(entry, lambda: folder or download(offline=spare is not None), int8=int8)
    except ModelError:
        if spare is None:
            raise
        return spare
    return entry


def download(*, offline: bool = False) -> Path:
    """The folder of the published files. The hub's client keeps them, and shows its own progress bar."""
    from huggingface_hub import hf_hub_download

    try:
        paths = [
            hf_hub_download(REPOSITORY, name, revision=REVISION, local_files_only=offline)
            for name in _SOURCES
        ]
    except Exception as error:  # the client lets through the errors of each transport that it uses
        raise ModelError(
            f"{REPOSITORY} could not be downloaded from huggingface.co ({type(error).__name__}). Check the "
            f"connection and that 1.2 GB of disk is free, or copy {' and '.join(_SOURCES)} from there into "
            "a folder and name it in CHARTPROOF_DEPLOT_FOLDER."
        ) from error
    return Path(paths[0]).parent


def _fingerprint(folder: Path) -> str:
    """Changes when the folder's files do, without reading a gigabyte on each run."""
    try:
        stats = [(folder / name).stat() for name in _SOURCES]
    except OSError as error:
        raise InputError(
            f"{error.filename} cannot be read. The DePlot folder needs {' and '.join(_SOURCES)} "
            f"from huggingface.co/{REPOSITORY}."
        ) from error
    return hashlib.sha256(repr([(stat.st_size, stat.st_mtime_ns) for stat in stats]).encode()).hexdigest()


def _build_once(entry: Path, source: Callable[[], Path], *, int8: bool) -> None:
    try:
        entry.parent.mkdir(parents=True, exist_ok=True)
        with FileLock(entry.with_suffix(".lock")):
            if not _intact(entry):  # another process may have built it while this one waited
                _build(source(), entry, int8=int8)
    except OSError as error:
        raise ModelError(
            f"DePlot cannot be cached in {cache_folder()} ({error.strerror or error}). "
            "Set CHARTPROOF_CACHE_DIR to a writable folder with 1 GB free."
        ) from error


def _build(source: Path, entry: Path, *, int8: bool) -> None:
    from safetensors import SafetensorError

    from chartproof.derender.deplot.network import export

    draft = entry.with_suffix(".partial")
    for stale in entry, draft:
        shutil.rmtree(stale, ignore_errors=True)
    draft.mkdir()
    tokenizer, weights = (source / name for name in _SOURCES)
    try:
        pieces = [piece for piece, _score in json.loads(tokenizer.read_bytes())["model"]["vocab"]]
        (draft / "vocabulary.json").write_text(json.dumps(pieces))
        export(weights, draft, int8=int8)
        (draft / _CHECKSUMS).write_text(json.dumps(_checksums(draft)))
        draft.rename(entry)
    except (SafetensorError, ValueError, KeyError, TypeError) as error:
        raise ModelError(
            f"The files in {source} are damaged or are not DePlot's ({error}). "
            f"Delete them and download {REPOSITORY} again."
        ) from error
    finally:
        shutil.rmtree(draft, ignore_errors=True)


def _intact(entry: Path) -> bool:
    """Damaged weights would load without complaint and misread charts, so every byte is checked."""
    try:
        return bool(json.loads((entry / _CHECKSUMS).read_bytes()) == _checksums(entry))
    except (OSError, ValueError):
        return False


def _checksums(entry: Path) -> dict[str, str]:
    digest: Any = _DIGESTS[entry.parent.name]
    checksums = {}
    for path in entry.glob("[!.]*"):  # file browsers leave hidden files
        if path.name != _CHECKSUMS:
            with path.open("rb") as file:
                checksums[path.name] = hashlib.file_digest(file, digest).hexdigest()
    return checksums
