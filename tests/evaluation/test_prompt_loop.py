"""A new version of a prompt, two runs and a comparison, against `transformers serve` with SmolLM2-135M."""

import json
import runpy
from pathlib import Path

import pytest

from chartproof import Pipeline

pytestmark = pytest.mark.slow

MODEL = "HuggingFaceTB/SmolLM2-135M-Instruct"
SHORT = """\
=== user ===
Say "Verdict: refuted".
=== assistant ===
Verdict: refuted
=== user ===
{% for line in table %}
{{ line }}
{% endfor %}
{{ sentence | data }}
Is that sentence true? Say "Verdict: supported" or "Verdict: refuted".
"""

_fixtures = runpy.run_path(str(Path(__file__).parents[1] / "llm" / "conftest.py"))
open_ports, serving = _fixtures["open_ports"], _fixtures["serving"]


def test_the_loop(serving, evaluate, jsonl, claims, tmp_path, monkeypatch):
    def run(name, *flags):
        model = ["--model", MODEL, "--base-url", url, "--votes", 1, "--max-tokens", 8, "--timeout", 600]
        done = evaluate("critic", data, *model, *flags, "--out", tmp_path / name, "--json")
        assert done.status == 0, done.err
        return json.loads(done.out)

    def version(text):
        library = Pipeline().stages.prompts
        draft = library.copy(library.get("vote"))
        draft.path.write_text(text)
        return "--prompt", f"vote={draft.version}"

    monkeypatch.setenv("CHARTPROOF_CACHE", "true")
    monkeypatch.setenv("CHARTPROOF_CACHE_DIR", str(tmp_path / "cache"))
    monkeypatch.setenv("CHARTPROOF_PROMPT_FOLDER", str(tmp_path / "prompts"))
    (tmp_path / "prompts").mkdir()
    data = jsonl(claims[:2])
    # Both versions are short, as the shipped prompt takes this model many seconds to read.
    first, choice = version(SHORT[SHORT.rindex("=== user") :]), version(SHORT)
    with serving(MODEL) as url:
        old, new = run("old", *first), run("new", *choice)
    again = run("again", *choice)  # the server is gone

    assert (old["usage"]["requests"], new["usage"]["requests"]) == (2, 2)
    assert (again["usage"]["requests"], again["usage"]["cached"]) == (0, 2)
    assert again | {"usage": None} == new | {"usage": None}
    compared = json.loads(evaluate("compare", tmp_path / "old", tmp_path / "new", "--json").out)
    assert list(compared["settings"]) == ["prompt vote"]
    assert "+Verdict: refuted" in compared["prompt_diffs"]["vote"]
    assert compared["differences"]["accuracy"]["difference"] == new["accuracy"] - old["accuracy"]
    assert compared["b"]["usage"]["input_tokens"] > compared["a"]["usage"]["input_tokens"]
