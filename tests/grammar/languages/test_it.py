import pytest

from chartproof.grammar.entities import Ask, Entity, Features
from chartproof.grammar.inflection import inflection
from chartproof.grammar.languages.it import grammar


@pytest.mark.parametrize(
    ("name", "preposition", "expected"),
    [
        ("Museo Egizio", "di", "del Museo Egizio"),
        ("Stadio Olimpico", "vicino a", "vicino allo Stadio Olimpico"),
        ("Ospedale Maggiore", "da", "dall'Ospedale Maggiore"),
        ("Hotel Danieli", "di", "dell'Hotel Danieli"),
        ("Stati Uniti", "a", "agli Stati Uniti"),
        ("Paesi Bassi", "su", "sui Paesi Bassi"),
        ("Yemen", "di", "dello Yemen"),
        ("Jugoslavia", "con", "con la Jugoslavia"),
        ("Spagna", "in", "in Spagna"),
        ("Lazio", "in", "nel Lazio"),
        ("Aosta", "a", "ad Aosta"),
        ("Il Cairo", "di", "del Cairo"),
        ("La Paz", "di", "di La Paz"),
        ("la Grecia", "per", "per la Grecia"),
        ("professor Neri", "di", "del professor Neri"),
    ],
)
def test_prepositions_fuse(name, preposition, expected):
    found = inflection(name, "it", preposition=preposition)
    assert (found.text, found.guess) == (expected, False)


@pytest.mark.parametrize(
    ("name", "within", "origin"),
    [
        ("Italia", "in Italia", "dall'Italia"),
        ("Giappone", "in Giappone", "dal Giappone"),
        ("Stati Uniti", "negli Stati Uniti", "dagli Stati Uniti"),
        ("Regno Unito", "nel Regno Unito", "dal Regno Unito"),
        ("Costa d'Avorio", "in Costa d'Avorio", "dalla Costa d'Avorio"),
        ("Israele", "in Israele", "da Israele"),
        ("Cuba", "a Cuba", "da Cuba"),
        ("Maldive", "alle Maldive", "dalle Maldive"),
        ("Marche", "nelle Marche", "dalle Marche"),
        ("L'Aquila", "all'Aquila", "dall'Aquila"),
        ("Università di Urbino", "all'Università di Urbino", "dall'Università di Urbino"),
    ],
)
def test_a_place_chooses_its_preposition(name, within, origin):
    found = [inflection(name, "it", relation=relation) for relation in ("in", "to", "from")]
    assert [(one.text, one.guess) for one in found] == [(within, False), (within, False), (origin, False)]


def test_a_surname_keeps_its_article():
    assert inflection("La Torre", "it", preposition="di", semantic_type="Person").text == "di La Torre"


def test_towns_are_feminine():
    features, guess = grammar.features(Entity(name="Zorgo", language="it", semantic_type="City"))
    assert (features.gender, guess) == ("feminine", False)


def test_frames():
    country = Entity(name="Zorg", language="it", semantic_type="Country")
    assert grammar.frame(country, Ask(relation="in")) == "nel paese «Zorg»"
    assert grammar.frame(country, Ask(relation="from")) == "dal paese «Zorg»"


@pytest.mark.parametrize(
    ("word", "gender", "number", "expected"),
    [
        ("alto", "feminine", "plural", "alte"),
        ("pubblico", "masculine", "plural", "pubblici"),
        ("tedesco", "masculine", "plural", "tedeschi"),
        ("stabile", "feminine", "plural", "stabili"),
        ("è cresciuto", "feminine", "plural", "sono cresciute"),
        ("ha superato", "feminine", "plural", "hanno superato"),
        ("scende", "masculine", "plural", "scendono"),
    ],
)
def test_agreement(word, gender, number, expected):
    found = grammar.agree(word, Features(gender=gender, number=number), None)
    assert (found.text, found.guess) == (expected, False)
