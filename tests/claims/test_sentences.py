from pathlib import Path
from typing import get_args

import pytest

from chartproof.claims.engine import Engine
from chartproof.claims.kinds import Claim, Derived
from chartproof.claims.parse.labels import Labels
from chartproof.claims.parse.link import Linker

MARKS = {
    "+": {"supported"},
    "-": {"refuted"},
    "?": {"unverified"},
    "!": {"refuted", "unverified"},
    "0": {"no_claim"},
}


def cases():
    chart = None
    for line in Path(__file__).with_name("sentences.txt").read_text("utf-8").splitlines():
        if line.startswith("["):
            chart = line.strip("[]")
        elif line[:1] in MARKS:
            yield chart, line[0], line[2:].replace("⏎", "\n")


@pytest.mark.parametrize(("chart", "mark", "text"), list(cases()))
def test_verdict(judge, chart, mark, text):
    last = judge(chart, text)[-1]
    assert ("no_claim" if last.cause == "no_claim" else last.verdict) in MARKS[mark], last.reason


def test_every_kind_of_claim_is_read_from_some_sentence(charts):
    def kinds_in(claim):
        parts = getattr(claim, "claims", None) or ([claim.claim] if isinstance(claim, Derived) else [])
        return {type(claim)}.union(*map(kinds_in, parts))

    missing = set(get_args(Claim))
    for chart, mark, text in cases():
        if missing and mark in "+?":
            for _, parse in Engine.of(charts[chart]).read([text]):
                missing.difference_update(*map(kinds_in, parse.claims))
    assert not missing, "A kind needs a reader in claims/parse/readers/, and lines in sentences.txt."


def test_a_sum_gives_its_parts_as_evidence(judge):
    [judgement] = judge("sales", "Total sales were highest in 2022.")
    assert judgement.reason.startswith("This is about the sum of North, South and West.")
    assert {cell.value for cell in judgement.cells} == {170, 84, 115, 180, 88, 150}
    assert judgement.correction == "Total sales were highest in 2023."


def test_quotation_marks_cost_a_few_look_ups_each(charts, monkeypatch):
    looked_up = []
    monkeypatch.setattr(Labels, "quoted", lambda self, text: looked_up.append(text))
    Linker(Engine.of(charts["sales"]).grid).link('" ' * 200)
    assert 0 < len(looked_up) <= 5 * 200
