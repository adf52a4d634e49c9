import re

import pytest
from hypothesis import given
from hypothesis import strategies as st

from chartproof import InputError, ledger, loop
from chartproof.grammar.entities import Entity
from chartproof.grammar.lexicon import Lexicon
from chartproof.llm import Client
from chartproof.localize.placeholders import protect
from chartproof.localize.translation import Mention, Translator, any_tag
from chartproof.testing import FakeModel, cut_off

SENTENCE = "Sales in Japan rose to 1,234.50 in 2019."
GOOD = "Les ventes {A|relation=in} ont atteint {B} en {C}."


def translate(replies, sentence=SENTENCE, language="fr", kind="Country", **names):
    """Each keyword is an English name, with its local one or None."""
    mentions = [
        Mention(*found.span(), local and Entity(name=local, language=language, semantic_type=kind))
        for english, local in (names or {"Japan": "Japon"}).items()
        for found in re.finditer(english, sentence)
    ]
    model = FakeModel(replies)
    with ledger.recording() as entries:
        text = loop.run(Translator(Client(model), Lexicon()).translate(sentence, mentions, language))
    return text, entries.warnings, model


def local(text, language):
    masked, held = protect(text, [], any_tag(language))
    return re.sub(r"\s", " ", masked.format(**{label: one.text for label, one in held.items()}))


def test_names_are_inflected_and_numbers_are_local():
    text, warnings, model = translate(GOOD)
    assert (text, warnings) == ("Les ventes au Japon ont atteint 1\u202f234,50 en 2019.", [])
    [call] = model.calls
    assert (call.task, call.sentence) == ("translate", "Sales in {A} rose to {B} in {C}.")
    assert '"text": "Japon", "inflects": true, "type": "Country", "gender": "masculine"' in call


@pytest.mark.parametrize(
    ("language", "name", "reply", "expected"),
    [
        ("fr", "Japon", '"{A|role=subject} mène."', "Le Japon mène."),
        ("ru", "Япония", "Всё идёт {A|preposition=к|case=dative}.", "Всё идёт к Японии."),
        ("mr", "जपान", "आघाडी {A|postposition=कडे} आहे.", "आघाडी जपानकडे आहे."),
        ("uk", "Японія", "{A|case=nominative} лідирує.", "Японія лідирує."),
        ("de", None, "{A} führt.", "„Japan“ führt."),
        ("fr", None, "Avantage {A|preposition=à}.", "Avantage à «\u00a0Japan\u00a0»."),
        ("th", "ญี่ปุ่น", "{A} นำหน้า", "ญี่ปุ่น นำหน้า"),
    ],
)
def test_the_model_chooses_the_form(language, name, reply, expected):
    assert translate(reply, "“Japan” leads.", language, Japan=name)[:2] == (expected, [])


def test_a_guess_is_framed_or_warned_of():
    reply = "Растёт {A|relation=in}."
    framed = translate(reply, "It grows in Kwendl.", "ru", "City", Kwendl="Квендль")
    assert framed[:2] == ("Растёт в городе Квендль.", [])
    _, [warning], _ = translate(reply, "It grows in Kwendl.", "ru", None, Kwendl="Квендль")
    assert "is a guess" in warning


@pytest.mark.parametrize(
    ("reply", "problem"),
    [
        ("Les ventes {A} ont atteint {B}.", "exactly once"),
        ("Les ventes {A} ont atteint {B} en {C} et {C}.", "exactly once"),
        ("Les ventes {A} ont atteint {B} en {C} {x}.", "exactly once"),
        ("Les ventes {A} ont atteint {B} en {C}, soit ३ fois plus.", "added a number"),
        ("Les ventes {A} ont atteint {B} % en {C}.", "added a number"),
        ("Les ventes {A} ont atteint -{B} en {C}.", "added a number"),
        ("Les ventes {A} ont atteint {B}{C}.", "added a number"),
        (f"Voici :\n{GOOD}", "one line"),
        (GOOD[:-1] + " et", "whole sentence"),
        (cut_off(GOOD), "cut off"),
        ("Translation: Sales in {A} rose to {B} in {C}.", "not in the language"),
        ("Les ventes {A|case=dative} ont atteint {B} en {C}.", "a form"),
        ("Les ventes {A|in} ont atteint {B} en {C}.", "a form"),
        ("Les ventes {A} ont atteint {B} {C|relation=in}.", "a form"),
    ],
)
def test_a_bad_reply_gets_one_more_try(reply, problem):
    text, [warning], model = translate(reply)
    assert (text, model.samples) == (None, 2)
    assert warning.startswith("1 translation failed") and problem in warning and problem in model.calls[1]
    assert translate([reply, GOOD])[:2] == translate(GOOD)[:2]


def test_a_reply_in_another_script_is_refused():
    assert translate(GOOD, language="ru", Japan="Япония")[0] is None


def test_a_sentence_with_no_words_needs_no_model():
    text, _, model = translate("", "Japan: 2.5", Japan="Japon")
    assert (text, model.samples) == ("Japon: 2,5", 0)


@pytest.mark.parametrize(
    ("english", "language", "expected"),
    [
        ("2.5 billion", "de", "2,5 Milliarden"),
        ("1 trillion", "de", "1 Billion"),
        ("$3bn", "fr", "3 milliards $"),
        ("2.50 million", "ru", "2,50 млн"),
        ("2.5 million", "mr", "25,00,000"),
        ("1.2 billion", "ja", "1,200,000,000"),
        ("-3.0%", "tr", "-%3,0"),
        ("12 per cent", "de", "12 %"),
        ("2019-2020, 10-20", "de", "2019-2020, 10-20"),
        ("v1.2.3 007 m²", "fr", "v1.2.3 007 m²"),
        ("three of 12,000", "pt-BR", "3 of 12.000"),
    ],
)
def test_numbers(english, language, expected):
    assert local(english, language) == expected


@given(
    st.decimals(-(10**12), 10**12, places=3),
    st.sampled_from(["", "%"]),
    st.sampled_from(["fr", "ru", "mr", "ar", "de-CH", "fa", "sw", "zh-Hant"]),
)
def test_no_digit_changes(amount, unit, language):
    english = f"{amount:,}{unit}"
    assert re.findall(r"[-\d]", local(english, language)) == re.findall(r"[-\d]", english)


@given(st.text(st.sampled_from("{}AB|= 1٣½$-.,k") | st.characters()))
def test_no_text_collides_with_a_placeholder(text):
    masked, held = protect(text, [], any_tag("fr"))
    assert re.findall(r"\{([^{}]*)\}", masked) == list(held) and not re.search(r"\d", masked)
    assert masked.format(**{label: one.english for label, one in held.items()}).split() == text.split()


def test_an_unknown_language_is_an_input_error():
    with pytest.raises(InputError, match="no language 'xx-YY'"):
        translate(GOOD, language="xx-YY")
