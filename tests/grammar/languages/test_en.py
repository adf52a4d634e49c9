import pytest
from babel import Locale
from hypothesis import given
from hypothesis import strategies as st

from chartproof.errors import InputError
from chartproof.grammar.builtin import builtin
from chartproof.grammar.entities import Ask, Entity, Features
from chartproof.grammar.language import table
from chartproof.grammar.languages.en import grammar

ASKS = [Ask(relation=word) for word in ("in", "to", "from")] + [Ask(case=case) for case in grammar.cases]


def entity(name, kind=None, **features):
    listed = None if features else builtin(name, "en", kind)
    return listed or Entity(name=name, language="en", semantic_type=kind, features=Features(**features))


@pytest.mark.parametrize(
    ("name", "kind", "ask", "expected"),
    [
        ("Bahamas", "Country", {"relation": "in"}, "in the Bahamas"),
        ("Ukraine", None, {"relation": "to"}, "to Ukraine"),
        ("U.S.", None, {"role": "subject"}, "the U.S."),
        ("Netherlands", None, {}, "Netherlands"),
        ("Republic of Ruritania", "Country", {"preposition": "with"}, "with the Republic of Ruritania"),
        ("Ministry of Silly Walks", None, {"role": "subject"}, "the Ministry of Silly Walks"),
        ("Chatham Islands", "Place", {"relation": "from"}, "from the Chatham Islands"),
        ("Baffin Island", "Place", {"relation": "in"}, "on Baffin Island"),
        ("Rhode Island", None, {"relation": "in"}, "in Rhode Island"),
        ("University of Otago", None, {"relation": "in"}, "at the University of Otago"),
        ("Brown University", "Organization", {"relation": "in"}, "at Brown University"),
        ("Lake Eyre", "BodyOfWater", {"relation": "to"}, "to Lake Eyre"),
        ("Waikato", "RiverBodyOfWater", {"relation": "in"}, "on the Waikato"),
        ("The Hague", "City", {"relation": "in"}, "in The Hague"),
        ("Nathan Islands", "Person", {"role": "subject"}, "Nathan Islands"),
        ("Philippines", None, {"case": "genitive"}, "the Philippines'"),
        ("Agnes", "Person", {"case": "genitive"}, "Agnes's"),
    ],
)
def test_sure_forms(name, kind, ask, expected):
    form = grammar.inflect(entity(name, kind), Ask(**ask))
    assert (form.text, form.guess) == (expected, False)


@pytest.mark.parametrize(
    ("name", "kind", "expected"),
    [
        ("NTSB", "Organization", "the NTSB"),
        ("Otago Nuggets", "SportsTeam", "the Otago Nuggets"),
        ("Blue Lantern", "Organization", "Blue Lantern"),
    ],
)
def test_guesses_are_flagged(name, kind, expected):
    form = grammar.inflect(entity(name, kind), Ask(role="subject"))
    assert (form.text, form.guess) == (expected, True)


def test_features_override_the_rules():
    named = entity("Strand", article=True, prepositions={"in": "on"}, forms={"genitive": "Strand its"})
    assert grammar.inflect(named, Ask(relation="in")).text == "on the Strand"
    assert grammar.inflect(named, Ask(case="genitive")).text == "the Strand its"


def test_a_frame_leaves_the_name_alone():
    assert grammar.frame(entity("NTSB", "Organization"), Ask(relation="from")) == "from the organization NTSB"
    assert grammar.frame(entity("NTSB"), Ask(relation="from")) is None


@pytest.mark.parametrize(
    ("name", "word", "expected"),
    [
        ("United States", "is", "is"),
        ("Cook Islands", "has risen", "have risen"),
        ("Cook Islands", "reaches", "reach"),
        ("Cook Islands", "varies", "vary"),
        ("Cook Islands", "Rises", "Rise"),
        ("Cook Islands", "famous", "famous"),
    ],
)
def test_agreement(name, word, expected):
    assert grammar.agree(word, grammar.features(entity(name))[0], None).text == expected


def test_no_region_is_a_guess():
    regions = [name for code, name in Locale("en").territories.items() if code not in ("XA", "XB", "ZZ")]
    for name in regions:
        region = builtin(name.replace("’", "'"), "en", None)
        assert not grammar.features(region)[1], name
        assert not any(grammar.inflect(region, ask).guess for ask in ASKS), name


def test_an_unknown_case_is_refused():
    with pytest.raises(InputError, match=r"no case 'partitive'.*genitive"):
        grammar.inflect(entity("X"), Ask(case="partitive"))


@given(
    st.text()
    | st.lists(st.sampled_from(["The", "of", "Islands", "Lake", "UN", "'s", " ", " ", "-", "(", ")"])).map(
        "".join
    ),
    st.sampled_from([None, "Person", *table("en", "frames")]),
    st.sampled_from(ASKS) | st.builds(Ask, preposition=st.text()) | st.builds(Ask, postposition=st.text()),
    st.sampled_from([{}, {"article": True}, {"declinable": True}, {"number": "plural"}]),
)
def test_any_text_gets_an_answer(name, kind, ask, features):
    named = entity(name, kind, **features)
    assert grammar.inflect(named, Ask()).text == name
    assert grammar.inflect(named, ask).text or not name.strip()
    assert name in (grammar.frame(named, ask) or name)
    known, _ = grammar.features(named)
    assert known.gender and known.number
    assert grammar.agree(name, known, None).text or not name
