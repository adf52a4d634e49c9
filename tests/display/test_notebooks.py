"""The notebooks in notebooks/, each run in a kernel of its own."""

import json
import re
from pathlib import Path

import nbclient
import nbformat
import pytest

FOLDER = Path(__file__).parents[2] / "notebooks"
SHOWN = {  # what each one's text says that it will show
    "tour": ["<svg", "✓ supported", "✗ refuted", "? unverified", "Coal fell to 14% in 2023.", 'lang="ru"'],
    "prompt-loop": ["Balanced accuracy", "B is better than A", "2 worse"],
    "inflection": ["au Havre", "Bienvenue en Cuba", "Bienvenue à Cuba", "5 ночей в Торжке"],
}


@pytest.mark.parametrize("path", sorted(FOLDER.glob("*.ipynb")), ids=lambda path: path.stem)
def test_a_notebook_is_stored_clean_and_runs(path, tmp_path, monkeypatch):
    notebook = nbformat.read(path, as_version=4)
    nbformat.validate(notebook)
    code = [cell for cell in notebook.cells if cell.cell_type == "code"]
    assert not any(cell.outputs or cell.execution_count or cell.metadata for cell in code)
    assert not re.search(r"/home/|/Users/|/tmp/|\.venv", json.dumps(notebook))

    for name in ("IPYTHONDIR", "JUPYTER_DATA_DIR", "TMPDIR"):
        monkeypatch.setenv(name, str(tmp_path))
    nbclient.execute(notebook, cwd=str(FOLDER), timeout=300)
    outputs = [output for cell in code for output in cell.outputs]
    # A display that fails raises nothing: it leaves an error among the outputs.
    assert not [one for one in outputs if one.output_type == "error" or one.get("name") == "stderr"]
    shown = "".join(one.get("text") or one.data.get("text/html") or one.data["text/plain"] for one in outputs)
    assert [part for part in SHOWN[path.stem] if part not in shown] == []
