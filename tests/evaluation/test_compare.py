import json
import re

import pytest

from chartproof import InputError, Pipeline
from chartproof.evaluation import compare, run
from chartproof.testing import FakeModel, vote

MARKUP = '<script>alert(1)</script><img src="//x"> {{ 7 * 7 }} \x1b[31m'


@pytest.fixture
def runs(tmp_path):
    """A passes everything, and B only what is true."""

    def make(data, **options):
        wise = FakeModel(
            lambda call: vote("supported" if "subsidies" in call.sentence else "refuted", MARKUP)
        )
        for name, model, votes in (("a", FakeModel(vote("supported")), 1), ("b", wise, 2)):
            run("critic", data, Pipeline(model, votes=votes), out=tmp_path / name, **options)
        return tmp_path / "a", tmp_path / "b"

    return make


def test_differences_cost_and_examples(runs, jsonl, claims, evaluate, tmp_path):
    a, b = runs(jsonl([claim | {"id": f"{claim['id']}{MARKUP}"} for claim in claims]))
    found = compare(a, b)
    accuracy = found.differences["accuracy"]
    assert (accuracy.a, accuracy.b, accuracy.difference) == (0.5, 1, 0.5)
    # The gain is a binomial share of six charts, whose 2.5% and 97.5% points are 1 and 5.
    assert (accuracy.low, accuracy.high) == pytest.approx((1 / 6, 5 / 6))
    assert not accuracy.clear  # six charts are too few
    assert (found.differences["recall"].low, found.differences["recall"].high) == (0, 0)
    assert (found.a.usage.requests, found.b.usage.requests, found.settings) == (6, 12, {"votes": (1, 2)})
    assert found.changed == {"worse": 0, "better": 3, "other": 0}

    done = evaluate("compare", b, a, "--html", tmp_path / "report.html", "--fail-under", "accuracy=-0.1")
    assert done.status == 1 and "the change in accuracy is -0.5000" in done.err
    assert "worse: c1" in done.out and "\x1b" not in done.out
    page = (tmp_path / "report.html").read_text("utf-8")
    assert "<script" not in page and "&lt;script&gt;" in page and "{{ 7 * 7 }}" in page
    assert "too little data" in done.out.splitlines()[-1] and "too little data" in page
    shown = found._repr_html_()
    assert (
        "<script" not in shown and "Changed items: 0 worse, 3 better" in shown and "thanks to luck" in shown
    )
    assert re.findall(r'(?:src|href)="(.{10})', page) == ["data:image"] * 2


def test_items_of_one_chart_are_resampled_together(runs, jsonl, claims):
    copies = [claim | {"id": f"{claim['id']}-{copy}"} for claim in claims[:2] for copy in range(8)]
    found = compare(*runs(jsonl(copies)))
    assert (found.items, found.charts) == (16, 2)
    assert (found.differences["accuracy"].low, found.differences["accuracy"].high) == (0, 1)


def test_a_difference_over_many_charts_is_clear(runs, jsonl, claims, evaluate):
    many = [claim | {"chart_id": f"{claim['id']}-{copy}"} for claim in claims for copy in range(4)]
    a, b = runs(jsonl(many))
    found = compare(a, b).differences
    assert found["accuracy"].clear and not found["recall"].clear
    assert "By balanced_accuracy, B is better than A: +50.0 points" in evaluate("compare", a, b).out
    assert "B is worse than A: -50.0 points" in evaluate("compare", b, a).out
    same = evaluate("compare", a, a).out
    assert "give --prompt" in same and "do not show that B is better or worse" in same


def test_held_out_items_are_never_shown(runs, jsonl, claims, evaluate):
    many = [claim | {"id": f"{claim['id']}-{copy}"} for claim in claims[:2] for copy in range(8)]
    found = json.loads(evaluate("compare", *runs(jsonl(many), part="held-out"), "--json").out)
    assert found["changed"]["better"] and "Solar" not in json.dumps(found)


def test_runs_must_be_of_one_stage_and_the_same_items(jsonl, claims, tmp_path):
    form = {"language": "de", "name": "Bern", "ask": {"relation": "to"}, "expected": "nach Bern"}
    run("inflection", jsonl([form]), out=tmp_path / "forms")
    for name, items in {"a": claims, "one": claims[:1], "edited": [claims[0] | {"label": False}]}.items():
        run("critic", jsonl(items), out=tmp_path / name)
    few = compare(tmp_path / "a", tmp_path / "one")
    assert few.items == 1 and few.differences["accuracy"].low is None and "left out: 5" in few.warnings[0]
    assert compare(tmp_path / "forms", tmp_path / "forms").differences["accuracy"].b == 1
    for other, says in {"edited": "different data", "forms": "of one stage", "none": "no saved run"}.items():
        with pytest.raises(InputError, match=says):
            compare(tmp_path / "a", tmp_path / other)
