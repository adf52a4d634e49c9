import pickle
import sqlite3
from contextlib import closing

import pytest

from chartproof import ledger
from chartproof.results import Usage
from chartproof.store import Store


@pytest.fixture(autouse=True)
def folder(tmp_path, monkeypatch):
    monkeypatch.setenv("CHARTPROOF_CACHE_DIR", str(tmp_path))
    return tmp_path


def test_a_value_comes_back_under_its_key_and_version_only():
    Store("things", 1, Usage).put({"a": 1, "b": [2]}, Usage(requests=3))
    assert Store("things", 1, Usage).get({"b": [2], "a": 1}) == Usage(requests=3)
    assert Store("things", 1, Usage).get({"a": 1}) is None
    assert Store("things", 2, Usage).get({"a": 1, "b": [2]}) is None


def test_a_value_of_another_shape_is_a_miss():
    Store("things", 1, str).put("key", "text")
    assert Store("things", 1, Usage).get("key") is None


def test_a_damaged_store_is_a_warning(folder):
    (folder / "things-v1").mkdir()
    (folder / "things-v1" / "cache.db").write_bytes(b"not a database" * 100)
    with ledger.recording() as entries:
        store = Store("things", 1, str)
        store.put("key", "text")
        assert store.get("key") is None
    assert "cannot be used" in entries.warnings[0]


def test_the_first_value_added_stays_until_it_is_removed():
    store = Store("things", 1, str)
    assert [store.add("key", text) for text in ("first", "second")] == ["first", "first"]
    store.remove("key")
    assert store.add("key", "third") == store.get("key") == "third"


def database(folder):
    return closing(sqlite3.connect(folder / "things-v1" / "cache.db", isolation_level=None))


def test_damaged_settings_are_a_warning(folder):
    Store("things", 1, str).put("key", "text")
    with database(folder) as damaged, ledger.recording() as entries:
        damaged.execute("UPDATE Settings SET value = 'junk' WHERE key = 'eviction_policy'")
        assert Store("things", 1, str).add("key", "new") == "new"
    assert "cannot be used" in entries.warnings[0]


def test_a_pickle_is_never_loaded(folder):
    store = Store("things", 1, str)
    store.put("key", "text")
    with database(folder) as foreign:
        foreign.execute("UPDATE Cache SET mode = 4, value = ?", [pickle.dumps('"unpickled"')])
    assert store.get("key") is None
    assert store.add("key", "new") == store.get("key") == "new"


def test_a_store_that_stays_locked_is_waited_for_once(folder, monkeypatch):
    monkeypatch.setattr("chartproof.store._PATIENCE", 0.05)
    store = Store("things", 1, str)
    store.put("key", "text")
    with database(folder) as other, ledger.recording() as entries:
        other.execute("BEGIN IMMEDIATE")
        assert store.add("second", "text") == "text"
        other.execute("ROLLBACK")
        store.put("third", "text")
    assert Store("things", 1, str).get("third") is None
    assert ["locked" in warning for warning in entries.warnings] == [True]
