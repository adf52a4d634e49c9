import pytest

from chartproof.errors import InputError
from chartproof.grammar.builtin import builtin
from chartproof.grammar.entities import Ask, Entity, Features
from chartproof.grammar.languages.de import grammar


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


def test_a_name_that_declines_inside_is_a_guess():
    assert grammar.inflect(entity("Karl der Große", "Person"), Ask(case="dative")).guess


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
