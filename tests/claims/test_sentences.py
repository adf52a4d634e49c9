from pathlib import Path

import pytest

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
