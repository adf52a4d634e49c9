import json
from types import SimpleNamespace

import pytest

from chartproof.cli import main


@pytest.fixture
def jsonl(tmp_path):
    def write(items, name="data.jsonl"):
        (tmp_path / name).write_text("\n".join(map(json.dumps, items)), encoding="utf-8")
        return tmp_path / name

    return write


@pytest.fixture
def evaluate(capsys):
    """`chartproof eval`, in this process."""

    def run(*arguments):
        status = main(["eval", *map(str, arguments)])
        out, err = capsys.readouterr()
        return SimpleNamespace(status=status, out=out, err=err)

    return run


@pytest.fixture
def claims(energy_rows):
    """Six charts, each with a sentence that only a model can judge. Those of even number are true."""
    return [
        {
            "id": f"c{number}",
            "title": f"Share in region {number}",
            "table": energy_rows,
            "sentence": f"Solar rose thanks to {cause}.",
            "label": number % 2 == 0,
        }
        for number, cause in enumerate(["subsidies", "luck"] * 3)
    ]
