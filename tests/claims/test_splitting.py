import pytest

from chartproof.claims.sentences import split


@pytest.mark.parametrize(
    "sentences",
    [
        ["The U.S. led with $1.5 billion.", "Spain had approx. 0.6 billion."],
        ["It rose in Jan. 2020 by 3.5%.", "Then it fell."],
        ["**It rose.**", "It fell."],
        ["The chart is titled “Who wins? A poll”.", "Bus led."],
        ["Is it so?", "Yes!"],
        ["Солнце растёт.", "Уголь падает."],
    ],
)
def test_sentences_on_one_line(sentences):
    assert [span.text for span in split(" ".join(sentences))] == sentences


def test_markdown_lines_are_sentences_and_keep_their_markers():
    text = "## Summary\r\n\r\nThe top two:\n1. Brazil\n2. Peru. It grew.\n---\n> Bus fell\n"
    expected = ["## Summary", "The top two:", "1. Brazil", "2. Peru.", "It grew.", "> Bus fell"]
    assert [span.text for span in split(text)] == expected


def test_a_wrapped_line_is_one_sentence():
    assert [span.text for span in split("Cycling rose from 8% to\n36% in 2020.\nBus fell.")] == [
        "Cycling rose from 8% to\n36% in 2020.",
        "Bus fell.",
    ]


def test_a_line_longer_than_a_window_is_cut_as_a_short_one_is():
    sentences = ["The U.S. led with $1.5 billion.", "It is titled “Who wins? A poll”.", "Уголь падает."] * 150
    assert [span.text for span in split(" ".join(sentences))] == sentences
    assert len(split("word " * 2_000 + "ends. It fell.")) == 2
