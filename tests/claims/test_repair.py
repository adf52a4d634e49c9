import pytest
from hypothesis import given
from hypothesis import strategies as st

import chartproof


@pytest.fixture(scope="module")
def fix(charts):
    pipeline = chartproof.Pipeline()
    return lambda chart, text: pipeline.check(charts[chart], text, fix=True).fixed


@pytest.mark.parametrize(
    ("chart", "wrong", "right"),
    [
        ("transport", "Cycling was **16%** in 2016.", "Cycling was **15%** in 2016."),
        ("transport", "Cycling fell between 2014 and 2020.", "Cycling rose between 2014 and 2020."),
        ("transport", "Cycling peaked in 2018.", "Cycling peaked in 2020."),
        ("transport", "Bus saw an increase over the period.", "Bus saw a decrease over the period."),
        ("visitors", "Visitors saw a 20% rise in 2013.", "Visitors saw a 17% rise in 2013."),
        ("visitors", "Visitors saw a 30% rise in 2012.", "Visitors saw a 13% rise in 2012."),
        ("rent", "Ghent was €1,300.", "Ghent was €1,250.50."),
        ("coffee", "Colombia came fifth.", "Colombia came third."),
        ("coffee", "Colombia had $700 billion.", "Colombia had $950 million."),
        ("months", "The temperature peaked in April 2022.", "The temperature peaked in May 2022."),
        (
            "visitors estimated",
            "There were 300,000 visitors in 2010.",
            "There were about 700,000 visitors in 2010.",
        ),
    ],
)
def test_one_small_edit_corrects_a_sentence(fix, chart, wrong, right):
    assert fix(chart, wrong) == right


@pytest.mark.parametrize(
    "text",
    [
        "Cycling was 15% in 2017.",  # either the year or the number
        "Cycling was 50% in 2015 and 60% in 2016.",
        "Cycling was 16% in 2016 thanks to new lanes.",
        "Trams were 16% in 2016.",
        "It was 36% in 2020.",  # the number is right for cycling, which "it" may mean
        "In 2020, bus was over 40% and car was 45%.",  # "car" would stand twice
    ],
)
def test_a_sentence_is_dropped_unless_exactly_one_edit_mends_it(fix, text):
    assert fix("transport", f"Bus fell. {text}") == "Bus fell."


@pytest.mark.parametrize(
    ("text", "fixed"),
    [
        ("Trams rose. However, bus fell.", "Bus fell."),
        ("Bus fell. Cycling rose because of lanes. It peaked in 2020.", "Bus fell. Cycling peaked in 2020."),
        ("Bus fell. Trams rose. It peaked in 2014.", "Bus fell."),
        ("- Trams rose. Bus fell.\n- Trams fell.\n- Cycling rose.\n", "- Bus fell.\n- Cycling rose.\n"),
        ("> Trams rose. Bus fell.", "> Bus fell."),
        ("**Bus fell. Trams rose.** Cycling rose.", "**Bus fell.** Cycling rose."),
        ("*Trams rose. Bus fell.* Cycling rose.", "*Bus fell.* Cycling rose."),
        ("Hello! Trams rose.\n\nBus fell.  Thanks!", "Hello!\n\nBus fell.  Thanks!"),
        ("Bus fell.\n\n![Bus rose sharply](bus.png)\n\nCar fell.", "Bus fell.\n\nCar fell."),
        ("Bus fell.\n\n```text\nTrams rose.\nTrams fell.\n```\n\nCar fell.", "Bus fell.\n\nCar fell."),
        ("Bus fell.\n```\nTrams rose.\n```\n", "Bus fell.\n"),
        ("```\nTrams rose.\n```\nBus fell.", "Bus fell."),
        ("```text\nTrams rose.\nBus fell.\n```", "```text\nBus fell.\n```"),
        ("```\nBus fell.\nTrams rose.\n```\nCar fell.", "```\nBus fell.\n```\nCar fell."),
        ("Trams rose.", ""),
    ],
)
def test_what_is_left_reads_well(fix, text, fixed):
    assert fix("transport", text) == fixed


def test_money_is_said_with_its_cents(charts):
    text = chartproof.summarize(charts["rent"]).text
    assert "€1,250.50" in text and "€1,100.46" in text and "€900." in text


def test_a_price_per_so_many_units_is_still_a_price():
    rows = [["Year", "Price"], [2017, 3.5], [2018, 3.1], [2019, 2.4]]
    title = "Price (U.S. dollars per 1,000 cubic feet)"
    assert "fell from 3.50" in chartproof.summarize(rows, title=title, length="alt").text


TRUE = st.sampled_from(["Bus fell.", "Cycling was 15% in 2016.", "Car led in 2020.", "Thanks!"])
GAPS = st.sampled_from([" ", "  ", "\n", "\r\n", "\n\n", "\n\n---\n", " \t\n"])


@given(st.lists(st.tuples(TRUE, GAPS).map("".join), max_size=4), st.integers(0, 4))
def test_all_but_the_edit_is_kept_byte_for_byte(fix, pieces, at):
    def text(value):
        return "".join([*pieces[:at], f"Cycling was {value}% in 2020.\n", *pieces[at:]])

    assert fix("transport", text(37)) == text(36)


def test_a_pronoun_for_the_sentence_s_own_subject_does_not_dangle(fix):
    kept = "In 2021, 49% of respondents aged 65+ said that they owned a smartphone."
    assert fix("ages", f"Tablets rose. {kept}") == kept
