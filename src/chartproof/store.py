"""Keeping the results of slow or costly work on disk."""

import hashlib
import json
import os
import sqlite3
from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING, Generic, TypeVar

from platformdirs import user_cache_path
from pydantic import TypeAdapter, ValidationError

from chartproof import ledger

if TYPE_CHECKING:
    from diskcache import Cache

T = TypeVar("T")

MAX_BYTES = 2**30  # of one store; past it, the oldest entries make room


def cache_folder() -> Path:
    return Path(os.environ.get("CHARTPROOF_CACHE_DIR") or user_cache_path("chartproof")).expanduser()


class Store(Generic[T]):
    """Values of one type, kept as JSON under the hash of a key, and shared by threads and processes.

    A store that cannot be used gives a warning, and the work is done again.
    """

    def __init__(self, name: str, version: int, kind: type[T]) -> None:
        self._folder = cache_folder() / f"{name}-v{version}"
        self._json = TypeAdapter(kind)

    def get(self, key: object) -> T | None:
        """`key` is anything that JSON can hold."""
        from diskcache import Timeout

        try:
            return self._json.validate_json(self._cache.get(_digest(key), ""))
        except ValidationError:  # missing or damaged
            return None
        except (OSError, sqlite3.Error, Timeout) as error:
            self._warn(error)
            return None

    def put(self, key: object, value: T) -> None:
        from diskcache import Timeout

        try:
            self._cache.set(_digest(key), self._json.dump_json(value))
        except (OSError, sqlite3.Error, Timeout) as error:
            self._warn(error)

    @cached_property
    def _cache(self) -> "Cache":
        from diskcache import Cache

        self._folder.mkdir(mode=0o700, parents=True, exist_ok=True)  # it holds users' data
        return Cache(self._folder, size_limit=MAX_BYTES)

    def _warn(self, error: Exception) -> None:
        ledger.current().warn(
            f"The cache in {self._folder} cannot be used ({error}). Delete it, or set CHARTPROOF_CACHE_DIR."
        )


def _digest(key: object) -> str:
    return hashlib.sha256(json.dumps(key, sort_keys=True).encode()).hexdigest()
