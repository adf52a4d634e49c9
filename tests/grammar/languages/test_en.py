import pytest

from chartproof.grammar.builtin import builtin
from chartproof.grammar.entities import Ask, Entity, Features
from chartproof.grammar.languages.en import grammar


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
        ("Middle East & North Africa", None, {"relation": "in"}, "in the Middle East & North Africa"),
        ("Cape of Good Hope", "Place", {"relation": "to"}, "to the Cape of Good Hope"),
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
