import csv
from types import SimpleNamespace

import pytest

from chartproof.cli import main


@pytest.fixture
def table(tmp_path):
    def write(rows):
        path = tmp_path / "table.csv"
        with path.open("w", newline="", encoding="utf-8") as file:
            csv.writer(file).writerows(rows)
        return str(path)

    return write


@pytest.fixture
def energy(table, energy_rows):
    return table(energy_rows)


@pytest.fixture
def cli(capsys):
    def run(*arguments):
        status = main([str(argument) for argument in arguments])
        out, err = capsys.readouterr()
        return SimpleNamespace(status=status, out=out, err=err)

    return run
