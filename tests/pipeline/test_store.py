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
