"""The cache of the graphs that are built from the model's files."""

import hashlib
import json
import shutil
from collections.abc import Callable
from pathlib import Path
from typing import Any

import xxhash
from filelock import FileLock

from chartproof.derender.deplot.published import FILES, REPOSITORY, REVISION, download
from chartproof.errors import InputError, ModelError
from chartproof.store import cache_folder

_FORMAT = 3  # of a cache entry; raise it with any change to what `_build` writes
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


def _fingerprint(folder: Path) -> str:
    """Changes when the folder's files do, without reading a gigabyte on each run."""
    try:
        stats = [(folder / name).stat() for name in FILES]
    except OSError as error:
        raise InputError(
            f"{error.filename} cannot be read. The DePlot folder needs {' and '.join(FILES)} "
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
    tokenizer, weights = (source / name for name in FILES)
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
