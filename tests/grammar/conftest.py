import csv

import pytest

HEADER = ["language", "mid", "name", "linguistic_signature", "semantic_type"]


@pytest.fixture
def data_folder(tmp_path, monkeypatch):
    """An import must not reach the tests that follow."""
    monkeypatch.setenv("CHARTPROOF_DATA_DIR", str(tmp_path / "data"))
    return tmp_path / "data"


@pytest.fixture
def clse_file(tmp_path, data_folder):
    """Writes rows of language, name, signature and type in CLSE's layout. They are not CLSE's data."""

    def write(*rows):
        path = tmp_path / "entities.csv"
        with path.open("w", newline="", encoding="utf-8") as file:
            csv.writer(file).writerows(
                [HEADER, *([row[0], f"/m/{i}", *row[1:]] for i, row in enumerate(rows))]
            )
        return path

    return write


@pytest.fixture
def lexicon_file(tmp_path):
    def write(text):
        path = tmp_path / "names.toml"
        path.write_text(f"version = 1\n{text}", encoding="utf-8")
        return path

    return write
