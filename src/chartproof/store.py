"""Keeping the results of slow or costly work on disk."""

import hashlib
import json
import os
import time
from collections.abc import Callable
from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING, Any, Generic, TypeVar

from platformdirs import user_cache_path
from pydantic import TypeAdapter, ValidationError

from chartproof import ledger
from chartproof.errors import InputError

if TYPE_CHECKING:
    from diskcache import Cache

T = TypeVar("T")

MAX_BYTES = 2**30  # of one store; past it, the oldest entries make room
_PATIENCE = 10.0  # seconds to wait for another process's lock
_REST = 600.0  # seconds to do without a store that stayed locked, as every use would wait again


def cache_folder() -> Path:
    folder = Path(os.environ.get("CHARTPROOF_CACHE_DIR") or user_cache_path("chartproof"))
    try:
        return folder.expanduser()
    except RuntimeError:
        raise InputError(f"There is no home folder for {folder}. Set CHARTPROOF_CACHE_DIR.") from None


class Store(Generic[T]):
    """Values of one type, kept as JSON under the hash of a key, and shared by threads and processes.

    A key is anything that JSON can hold. A store that cannot be used gives a warning, and the work is redone.
    """

    def __init__(self, name: str, version: int, kind: type[T]) -> None:
        self._folder = cache_folder() / f"{name}-v{version}"
        self._json = TypeAdapter(kind)
        self._rests_until = 0.0

    def get(self, key: object) -> T | None:
        return self._use(key, self._read)

    def put(self, key: object, value: T) -> None:
        self._use(key, lambda name: self._write(name, value))

    def add(self, key: object, value: T) -> T:
        """Keep the value unless another is there, in one transaction. Returns the one to go on with."""

        def add(name: str) -> T | None:
            with self._cache.transact():
                if (earlier := self._read(name)) is None:
                    self._write(name, value)
                return earlier

        earlier = self._use(key, add)
        return value if earlier is None else earlier

    def remove(self, key: object) -> None:
        self._use(key, lambda name: self._cache.delete(name))

    def _use(self, key: object, work: Callable[[str], T | None]) -> T | None:
        name = hashlib.sha256(json.dumps(key, sort_keys=True).encode()).hexdigest()
        problem = "another process has locked it"
        if (start := time.monotonic()) >= self._rests_until:
            try:
                return work(name)
            except Exception as error:  # a damaged file can make diskcache fail in any way
                problem = str(error) or problem  # its Timeout has no words
                if time.monotonic() - start >= _PATIENCE / 2:
                    self._rests_until = time.monotonic() + _REST
        ledger.current().warn(
            f"The cache in {self._folder} cannot be used ({problem}). "
            "Set CHARTPROOF_CACHE_DIR to another folder, or delete this one if it is damaged."
        )
        return None

    def _read(self, name: str) -> T | None:
        try:
            return self._json.validate_json(self._cache.get(name, ""))
        except ValidationError:  # missing or damaged
            return None

    def _write(self, name: str, value: T) -> None:
        self._cache.set(name, self._json.dump_json(value))

    @cached_property
    def _cache(self) -> "Cache":
        from diskcache import Cache, Disk, core

        class WithoutPickles(Disk):  # type: ignore[misc]
            """None is ever written, and one in a cache that came from elsewhere could run any code."""

            def fetch(self, mode: int, *others: Any) -> Any:
                return "" if mode == core.MODE_PICKLE else super().fetch(mode, *others)

        self._folder.mkdir(mode=0o700, parents=True, exist_ok=True)  # it holds users' data
        return Cache(self._folder, timeout=_PATIENCE, disk=WithoutPickles, size_limit=MAX_BYTES)
