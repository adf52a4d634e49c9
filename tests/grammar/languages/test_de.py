import pytest
from babel import Locale
from hypothesis import given
from hypothesis import strategies as st

from chartproof.errors import InputError
from chartproof.grammar.builtin import builtin
from chartproof.grammar.entities import Ask, Entity, Features
from chartproof.grammar.language import table
from chartproof.grammar.languages.de import grammar

ASKS = [Ask(relation=word) for word in ("in", "to", "from")] + [Ask(case=case) for case in grammar.cases]


def entity(name, kind=None, **features):
    listed = None if features else builtin(name, "de", kind)
    return listed or Entity(name=name, language="de", semantic_type=kind, features=Features(**features))


@pytest.mark.parametrize(
    ("name", "kind", "ask", "expected"),
    [
        ("Schweiz", "Country", {"relation": "to"}, "in die Schweiz"),
        ("Polen", None, {"relation": "to"}, "nach Polen"),
        ("Irak", None, {"preposition": "Von"}, "Vom Irak"),
        ("Türkei", None, {"preposition": "zu"}, "zur Türkei"),
        ("Niederlande", None, {"relation": "from"}, "aus den Niederlanden"),
        ("Malediven", None, {"relation": "to"}, "auf die Malediven"),
        ("Vereinigte Staaten", None, {"relation": "in"}, "in den Vereinigten Staaten"),
        ("Vereinigtes Königreich", None, {"relation": "to"}, "ins Vereinigte Königreich"),
        ("Naher Osten", None, {"role": "subject"}, "der Nahe Osten"),
        ("Naher Osten", None, {"role": "object"}, "den Nahen Osten"),
        ("Naher Osten", None, {}, "Naher Osten"),
        ("Rotes Meer", None, {"case": "genitive"}, "des Roten Meeres"),
        ("Chiemsee", "Place", {"relation": "in"}, "am Chiemsee"),
        ("Fichtelgebirge", None, {"preposition": "in", "case": "accusative"}, "ins Fichtelgebirge"),
        ("Technische Universität Graz", None, {"relation": "in"}, "an der Technischen Universität Graz"),
        ("Kölner Dom", "Place", {"preposition": "vor"}, "vor dem Kölner Dom"),
        ("Golf von Biskaya", "BodyOfWater", {"case": "genitive"}, "des Golfs von Biskaya"),
        ("Der Spiegel", "Periodical", {"relation": "in"}, "im Spiegel"),
        ("Der Spiegel", "Periodical", {"role": "subject"}, "Der Spiegel"),
        ("Flensburg", "City", {"relation": "in"}, "in Flensburg"),
        ("Anna Kirche", "Person", {"relation": "to"}, "zu Anna Kirche"),
        ("Max", "Person", {"case": "genitive"}, "Max'"),
        ("Ulm", "City", {"preposition": "nördlich"}, "nördlich Ulms"),
        ("Mainz", "City", {"preposition": "nördlich"}, "nördlich von Mainz"),
        ("IWF", None, {"postposition": "zufolge"}, "dem IWF zufolge"),
        ("IWF", None, {"case": "genitive"}, "des IWF"),
        ("St. Vincent und die Grenadinen", None, {"relation": "in"}, "in St. Vincent und den Grenadinen"),
    ],
)
def test_sure_forms(name, kind, ask, expected):
    form = grammar.inflect(entity(name, kind), Ask(**ask))
    assert (form.text, form.guess) == (expected, False)


@pytest.mark.parametrize(
    ("name", "kind", "guessed", "framed"),
    [
        ("Unstrut", "RiverBodyOfWater", "am Unstrut", "am Fluss Unstrut"),
        ("GEW", "Organization", "bei der GEW", "bei der Organisation GEW"),
        ("Luigi", "Restaurant", "im Luigi", "im Restaurant Luigi"),
        ("GEW", None, "in der GEW", None),
    ],
)
def test_a_guess_is_flagged_and_can_be_framed(name, kind, guessed, framed):
    named, ask = entity(name, kind), Ask(relation="in")
    form = grammar.inflect(named, ask)
    assert (form.text, form.guess, grammar.frame(named, ask)) == (guessed, True, framed)


def test_features_override_the_rules():
    alm = entity("Hohe Alm", article=True, gender="feminine", prepositions={"in": "auf"})
    assert grammar.inflect(alm, Ask(relation="from")).text == "von der Hohen Alm"
    fixed = entity("Rotes Haus", article=True, declinable=False)
    assert grammar.inflect(fixed, Ask(relation="in")).text == "im Rotes Haus"
    assert grammar.inflect(entity("Jesus", forms={"genitive": "Jesu"}), Ask(case="genitive")).text == "Jesu"


def test_a_case_that_the_preposition_cannot_take_is_refused():
    with pytest.raises(InputError, match="'mit' takes the dative"):
        grammar.inflect(entity("Schweiz"), Ask(preposition="mit", case="accusative"))


@pytest.mark.parametrize(
    ("name", "word", "case", "expected"),
    [
        ("USA", "ist gestiegen", None, "sind gestiegen"),
        ("USA", "liegt", None, "liegen"),
        ("USA", "spielt", None, "spielen"),
        ("USA", "kostet", None, "kosten"),
        ("USA", "sank", None, "sanken"),
        ("USA", "erreichte", None, "erreichten"),
        ("USA", "höher", None, "höher"),
        ("Polen", "liegt", None, "liegt"),
        ("Polen", "schöner", None, "schönes"),
        ("Schweiz", "kleine", "dative", "kleinen"),
        ("Schweiz", "Er", None, "Sie"),
    ],
)
def test_agreement(name, word, case, expected):
    form = grammar.agree(word, grammar.features(entity(name))[0], case)
    assert (form.text, form.guess) == (expected, False)


def test_no_region_is_a_guess():
    regions = [name for code, name in Locale("de").territories.items() if code not in ("XA", "XB", "ZZ")]
    for name in regions:
        region = builtin(name.replace("’", "'"), "de", None)
        assert not grammar.features(region)[1], name
        assert not any(grammar.inflect(region, ask).guess for ask in ASKS), name


def test_an_unknown_case_is_refused():
    with pytest.raises(InputError, match=r"no case 'partitive'.*genitive"):
        grammar.inflect(entity("X"), Ask(case="partitive"))


@given(
    st.text()
    | st.lists(st.sampled_from(["Die", "und", "die", "Rotes", "Meer", "EU", " ", " ", "-", "(", ")"])).map(
        "".join
    ),
    st.sampled_from([None, "Person", *table("de", "frames")]),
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
