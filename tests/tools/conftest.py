import pytest

from chartproof.tools import Toolkit


@pytest.fixture
def toolkit():
    return Toolkit()


@pytest.fixture
def folder(tmp_path):
    """An allowed folder with one chart, beside a folder that is not allowed."""
    for name, text in {
        "allowed/sales.csv": "Spain,600\nItaly,450",
        "private/wages.csv": "Ann,77\nBo,88",
    }.items():
        (tmp_path / name).parent.mkdir()
        (tmp_path / name).write_text(f"Name,Amount\n{text}\n")
    return tmp_path / "allowed"
