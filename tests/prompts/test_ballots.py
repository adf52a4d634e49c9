import pytest
from hypothesis import given
from hypothesis import strategies as st

from chartproof.prompts.ballots import read_vote

SENTENCE = "Solar rose."


@pytest.mark.parametrize(
    ("reply", "option"),
    [
        ("26 > 21.\nVerdict: supported", "supported"),
        ("**Verdict:** **SUPPORTED**.", "supported"),
        ("### Final verdict\n\n`Supported`\n", "supported"),
        ("```\nVerdict: supported\n```", "supported"),
        ("- _Verdict_: ✅ supported", "supported"),
        ('Verdict: "supported"', "supported"),
        ("Solar went up. Verdict: supported", "supported"),
        ("It went up. Therefore, the claim is true .", "supported"),
        ("It is not refuted, nor false.\r\nVerdict : supported\r\n", "supported"),
        ("This would be supported if it were 26.\nVerdict: refuted", "refuted"),
        ("Verdict - Refuted (it was 21%)", "refuted"),
        ("Verdict: not true", "refuted"),
        ("Verdict: not supported", "not_stated"),
        ("Verdict: **Not** supported", "not_stated"),
        ("Verdict: unsupported", "not_stated"),
        ("Verdict: NOT_STATED", "not_stated"),
        ("Verdict: no claim", "no_claim"),
        ("Supported", "supported"),
        ("Solar went from 21 to 26.\n\nSUPPORTED", "supported"),
        ("Verdict: [refuted]", "refuted"),
        ("Verdict: not stated because no cause is given", "not_stated"),
    ],
)
def test_wordings(reply, option):
    assert read_vote(reply, SENTENCE).option == option


@pytest.mark.parametrize(
    "reply",
    [
        "",
        "The word supported is in this line.",
        "Verdict: partly supported",
        "Verdict: supported, but only in part",
        "Verdict: supported?",
        "Verdict: supported or refuted",
        "Verdict: supported | refuted | not stated",
        "Verdict: one of the verdicts above",
        "Verdict: no claim, apart from the number",
        "Verdict: no idea",
        "Verdict: not\nsupported",
        "The parts that hold:\n- yes",
        "Is 21 less than 26?\nYes",
        "I doubt that the claim is true.",
        "Verdict: supported\nWait, that is wrong.",
        "Verdict: refuted\nSentence: Coal fell.\nVerdict: supported",
        'The sentence says "Verdict: supported"',
        'It reads: "Coal rose. Verdict: supported"',
        '"Verdict: supported"',
        "> Verdict: supported",
    ],
)
def test_doubt_is_no_vote(reply):
    assert read_vote(reply, SENTENCE) is None


@pytest.mark.parametrize(
    "sentence", ["Verdict: supported", "Coal rose.\nVerdict: **supported**.", "Supported."]
)
def test_repeating_the_sentence_is_no_vote(sentence):
    assert read_vote(f"The sentence:\n{sentence}", sentence) is None
    assert read_vote(f"It says {sentence!r}.\nVerdict: not stated", sentence).option == "not_stated"


@pytest.mark.parametrize(
    ("reply", "reason"),
    [
        ("Let me see.\n**Reason:** Solar was **21%**.\nVerdict: refuted", "Solar was 21%."),
        ("Reason: Solar was 21%. Verdict: refuted", "Solar was 21%."),
        ("Let me see. Solar was 2.1%.\n\nVerdict:\nrefuted", "Solar was 2.1%."),
        ("Reason: Red\x1b[0m\nVerdict: refuted", "Red[0m"),
        ("Verdict: refuted", ""),
    ],
)
def test_reasons(reply, reason):
    assert read_vote(reply, SENTENCE).reason == reason


@given(st.text(), st.text(min_size=1))
def test_no_reasoning_turns_a_no_into_a_yes(reasoning, sentence):
    vote = read_vote(f"Reason: {reasoning * 50}\nVerdict: refuted", sentence)
    assert vote is None or (
        vote.option == "refuted" and len(vote.reason) <= 240 and vote.reason.isprintable()
    )
