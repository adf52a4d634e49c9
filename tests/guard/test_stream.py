import asyncio
from itertools import pairwise

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from langchain_core.messages import AIMessageChunk

import chartproof
from chartproof import InputError, Judgement, ModelError, Pipeline
from chartproof.claims.parse import Parser
from chartproof.claims.sentences import split
from chartproof.guard import Guard, cutting
from chartproof.testing import FakeModel, vote

FALLBACK = "I could not confirm an answer from the chart."


def guarded(chart, text, **options):
    return "".join(Guard(chart, **options).stream([text]))


@pytest.mark.parametrize(
    ("text", "shown"),
    [
        ("Solar rose.  It reached 35% in 2020.\n", "Solar rose.  It reached 31% in 2020.\n"),
        ("Coal fell. Subsidies helped.", "Coal fell. Subsidies helped. [not verified]"),
        ("Solar was 24% in 2018. However, it peaked in 2020.", "Solar peaked in 2020."),
        ("Coal fell. Solar was 24% in 2018. This was due to policy.", "Coal fell."),
        ("Solar was 24% in 2018.", FALLBACK),
        ("Sure! Solar was 24% in 2018.\n", f"Sure!\n\n{FALLBACK}"),
        ("## 2018\n\n- **Solar**: 11%\n- **Coal**: 40%\n", "## 2018\n\n- **Solar**: 11%\n- **Coal**: 33%\n"),
        ("- Solar was 24% in 2018. Coal fell.\n- Solar rose.", "- Coal fell.\n- Solar rose."),
        ("**Coal fell. Solar was 24% in 2018.** Solar rose.", "**Coal fell.** Solar rose."),
        (
            "| Year | Solar |\n|---|---|\n| 2018 | 24% |\n| 2019 | 24% |\n| 2030 | 50% |",
            "| Year | Solar |\n|---|---|\n| 2019 | 24% |\n| 2030 | 50% [not verified] |",
        ),
        (
            "Coal fell.\n\n```\nSolar was 9% in 2020. A\n\nB\n```\nSolar rose.",
            "Coal fell.\n\n```\nSolar was 9% in 2020. A\n\nB\n```\n[not verified]\nSolar rose.",
        ),
        ("Yes.", "Yes. [not verified]"),
        ("42.", "42. [not verified]"),
        ("Coal fell.\n\n42.\n\nSolar rose.", "Coal fell.\n\n42. [not verified]\n\nSolar rose."),
        ("I can confirm that.", "I can confirm that. [not verified]"),
        ("Let me check why Solar fell.", "Let me check why Solar fell. [not verified]"),
        ("Let me check the 99% share of Coal.", "Let me check the 99% share of Coal. [not verified]"),
        ("Le solaire a baissé.", "Le solaire a baissé. [not verified]"),
        ("Coal fell \ud800 a lot. Solar rose.", "Coal fell \ufffd a lot. [not verified] Solar rose."),
    ],
)
def test_repair(chart, text, shown):
    assert guarded(chart, text) == shown


@pytest.mark.parametrize(
    "text",
    [
        "Happy to help! Is there anything else?",
        "Sorry, my mistake. No problem. One moment, please.",
        "I can't tell from the chart. Could you upload it again?",
        "First, let me look up Solar in 2019.",
        "Solar rose. Let me check. It peaked in 2020.",
        "Here's what I found:\n\n1. Solar rose.\n2. Coal fell.\n\n---\n",
        "",
        " \n👍\n",
    ],
)
@pytest.mark.parametrize("unverified", ["mark", "drop"])
def test_talk_and_true_text_are_left_alone(chart, text, unverified):
    assert guarded(chart, text, unverified=unverified) == text


def test_the_other_policies(chart):
    text = "Solar was 35% in 2020. Subsidies helped."
    assert guarded(chart, text, unverified="drop") == "Solar was 31% in 2020."
    assert guarded(chart, text, action="annotate", unverified="keep") == (
        "Solar was 35% in 2020. [The chart says otherwise. The value for Solar in 2020 is 31%.] "
        "Subsidies helped."
    )
    wording = {"refuted": "❌", "unverified": "❓"}
    assert (
        guarded(chart, text, action="annotate", wording=wording)
        == "Solar was 35% in 2020. ❌ Subsidies helped. ❓"
    )


def test_a_sentence_is_released_one_word_after_its_end(chart):
    sent = []

    def tokens():
        for word in ["Solar was 8.", "5% in the U.", "S. ", "in 2017.", " It", " peaked", " in 2020."]:
            sent.append(word)
            yield AIMessageChunk(word)

    assert [(text, sent[-1]) for text in Guard(chart).stream(tokens())] == [
        ("Solar was 8.5% in the U.S. in 2017.", " peaked"),
        (" It peaked in 2020.", " in 2020."),
    ]


def test_context_reaches_back_any_distance(chart):
    text = "## Coal\n\n" + "It fell. " * 30 + "It was 31% in 2020."
    assert guarded(chart, text, action="annotate").count("The value for Coal in 2020 is 14%") == 1


def test_votes_settle_only_what_code_leaves_open(chart):
    model = FakeModel(lambda call: vote("supported" if "soared" in call.sentence else "refuted", "Trust me."))
    text = "Solar rose. Let me check. Its fortunes soared skyward. Wind won."
    shown = guarded(chart, text, pipeline=Pipeline(model, votes=1), action="annotate")
    assert shown == f"{text} [The chart says otherwise.]"
    assert {call.sentence for call in model.calls} == {"Its fortunes soared skyward.", "Wind won."}
    assert all("Solar rose." in call for call in model.calls if "soared" in call.sentence)


@pytest.mark.parametrize("failure", [RuntimeError("Broken."), ModelError("Refused."), "Gibberish."])
@pytest.mark.parametrize("settings", [{}, {"preset": "paper"}])
def test_a_failed_critic_lets_nothing_pass_as_checked(chart, failure, settings):
    pipeline = Pipeline(FakeModel(failure), votes=2, retries=0, **settings)
    assert guarded(chart, "Wind won.", pipeline=pipeline, unverified="keep") == "Wind won. [not verified]"


def test_a_critic_of_ones_own_is_asked_once_a_sentence(chart):
    asked = []

    class Critic:
        def judge(self, chart, sentence, context):
            asked.append(sentence)
            return Judgement(verdict="supported", score=1)

    sentences = [f"Wind farm {n} opened." for n in range(6)]
    assert guarded(chart, " ".join(sentences), pipeline=Pipeline(critic=Critic())) == " ".join(sentences)
    assert sorted(asked) == sentences


SENTENCES = [
    "Solar was 8.5% in 2017.",
    "Solar was 3.5% in 2017.",
    "Coal fell in the U.S. from 2017 to 2020.",
    "It peaked in 2020.",
    "However, Solar was 24% in 2018.",
    "**Coal was approx. 14% in 2020.**",
    "Wind (see Fig. 2. It is new) grew.",
    "Happy to help!",
]
sentences = st.lists(
    st.tuples(st.sampled_from(SENTENCES), st.sampled_from([" ", "\n", "\n\n", "\n- ", "\r\n1. "])),
    min_size=1,
    max_size=5,
)
prose = sentences.map(lambda parts: "".join(sentence + gap for sentence, gap in parts[:-1]) + parts[-1][0])
noise = st.lists(
    st.sampled_from([*SENTENCES, *' \n\r.|*"“(:', "```", "# ", "2019", "42.", "U.S.", "a"]), max_size=14
).map("".join)


def chunked(text, cuts):
    return [text[start:end] for start, end in pairwise([0, *sorted(cuts), None])]


@settings(max_examples=40)
@given(prose | noise, st.lists(st.integers(0, 150), max_size=12))
def test_chunking_does_not_change_the_result(chart, text, cuts):
    async def tokens():
        for chunk in chunked(text, cuts):
            yield chunk

    async def collect():
        return [shown async for shown in guard.astream(tokens())]

    guard = Guard(chart)
    assert list(guard.stream([text])) == list(guard.stream(text)) == asyncio.run(collect())


@settings(max_examples=200)
@given(noise)
def test_cutting_loses_nothing(text):
    cutter = cutting.Cutter()
    pieces = cutter.feed(text) + cutter.flush()
    assert "".join(gap + sentence for gap, sentence in pieces) + cutter.rest() == text
    assert not any(map(str.isalnum, "".join(gap for gap, _ in pieces) + cutter.rest()))


@settings(max_examples=50)
@given(prose)
def test_it_agrees_with_check(chart, text):
    cutter = cutting.Cutter()
    assert [piece.text for piece in cutter.feed(text) + cutter.flush()] == [span.text for span in split(text)]
    shown = guarded(chart, text, unverified="drop")
    assert shown.removesuffix(FALLBACK).strip() == chartproof.check(chart, text, fix=True).fixed.strip()


@pytest.mark.parametrize(
    "unit", ["Solar rose. It was 35% in 2020. ", "and so on. ", "(a. ", "x", "```\na.\nb"]
)
def test_work_grows_linearly(chart, monkeypatch, unit):
    """Counted in characters that are split, scanned for code or parsed."""
    work, spans, read = [], cutting._spans, Parser.read
    monkeypatch.setattr(cutting, "_spans", lambda text: work.append(len(text)) or spans(text))
    monkeypatch.setattr(Parser, "read", lambda *given: work.append(len(given[1])) or read(*given))

    def cost(length):
        work.clear()
        list(Guard(chart).stream(["A", *[unit] * (length // len(unit))]))
        return sum(work)

    assert cost(3_200) < 6 * cost(800)  # quadratic would be 16


def test_with_no_chart_tokens_pass_and_bad_ones_are_named(chart):
    assert list(Guard().stream(["Any", "thing."], {"chart": None})) == ["Any", "thing."]
    with pytest.raises(InputError, match="not bytes"):
        list(Guard(chart).stream([b"Solar"]))
