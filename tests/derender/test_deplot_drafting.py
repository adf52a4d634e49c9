"""Guessing DePlot's next tokens."""

import itertools
import string

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from chartproof.derender.deplot.drafting import Drafter

BREAK = "<0x0A>"
PIECES = [BREAK, " |", " Oslo", " Lima", " Rain", *string.printable]
IDS = {piece: index for index, piece in enumerate(PIECES)}


def pieces(text):
    """A slash stands for the end of a row."""
    text = text.replace("/", BREAK)
    while text:
        yield (piece := next(piece for piece in PIECES if text.startswith(piece)))
        text = text.removeprefix(piece)


def guess(written, hints=()):
    drafter = Drafter(IDS, hints)
    for piece in pieces(written):
        drafter.follow(piece)
    return "".join(PIECES[token] for token in itertools.islice(drafter.draft(), 11)).replace(BREAK, "/")


@pytest.mark.parametrize(
    ("written", "hints", "start"),
    [
        (" Y | A / 2010 | 1 / 2012 | 2 / 2014 | 3 / 2016 | 4 /", [], " 2018 |"),
        (" Y | A / Q1 | 1 / Q2 | 2 / Q3 | 3 /", [], " Q4"),
        (" C | A / Oslo | 5 /", ["Oslo", "Lima"], " Lima"),
        (" C | A / a | 1.5% / b | 2.5% / c | 3.5% / d | 4.7", [], "% /"),
        (" C | A | B / a | 1 | 1 / b | 2 | 2 / c | 3", [], " |"),
        (" C | A / a | 152 / b | 268 / c | 9", ["152", "268", "374", "937"], "37"),
        (" C | A / a | 15.0 / b | 26.0 / c | 9", ["15", "26", "93"], "3.0"),
        (" TITLE | Rain by city / C | Rain", ["Rain by city"], " "),
    ],
)
def test_what_comes_next_is_guessed(written, hints, start):
    assert guess(written, hints).startswith(start)


def test_digits_that_cannot_be_foreseen_are_no_longer_guessed():
    rows = "".join(f" a | {number * 37 % 90 + 10} /" for number in range(20))
    assert guess(f" C | A /{rows} a | ") == ""


@settings(derandomize=True, max_examples=100, deadline=None)
@given(
    st.lists(st.sampled_from([BREAK, " |", "|", " ", " Oslo", "TITLE", "²", "٣", *"019.%-"]), max_size=30),
    st.lists(st.text(max_size=8) | st.text("01.| ²", max_size=5), max_size=6),
)
def test_any_text_and_hints_give_tokens_of_the_vocabulary(written, hints):
    drafter = Drafter(IDS, hints)
    for piece in written:
        drafter.follow(piece)
        assert set(itertools.islice(drafter.draft(), 11)) <= set(IDS.values())
