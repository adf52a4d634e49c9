import pytest

from chartproof.grammar.entities import Ask, Entity, Features
from chartproof.grammar.languages.es import grammar


def form(name, semantic_type=None, features=None, **ask):
    entity = Entity(name=name, language="es", semantic_type=semantic_type, features=features or {})
    return grammar.inflect(entity, Ask(**ask))


@pytest.mark.parametrize(
    ("name", "semantic_type", "ask", "expected"),
    [
        ("Museo Sorolla", None, {"preposition": "cerca de"}, "cerca del Museo Sorolla"),
        ("Museo Sorolla", None, {"relation": "to"}, "al Museo Sorolla"),
        ("Universidad de Jaén", None, {"relation": "in"}, "en la Universidad de Jaén"),
        ("Islas Cíes", None, {"relation": "from"}, "de las Islas Cíes"),
        ("Real Academia de Medicina", None, {"role": "subject"}, "la Real Academia de Medicina"),
        ("El Ejido", "City", {"preposition": "de"}, "de El Ejido"),
        ("Puerto Montt", "City", {"relation": "to"}, "a Puerto Montt"),
        ("el Reino Unido", None, {"preposition": "a"}, "al Reino Unido"),
        ("Nuria Espert", "Person", {"role": "object"}, "a Nuria Espert"),
        ("Nuria Espert", "Person", {"role": "subject"}, "Nuria Espert"),
        ("Soria", "City", {"role": "object"}, "Soria"),
    ],
)
def test_forms_that_rules_settle(name, semantic_type, ask, expected):
    found = form(name, semantic_type, **ask)
    assert (found.text, found.guess) == (expected, False)


@pytest.mark.parametrize(
    ("name", "article"),
    [
        ("Área Metropolitana", "el"),
        ("Aula Magna", "el"),
        ("Asia interior", "el"),
        ("Alianza Verde", "la"),
        ("Alta Comisión", "la"),
        ("AMA", "la"),
    ],
)
def test_a_feminine_noun_with_a_stressed_a_takes_el(name, article):
    assert (
        form(name, features={"article": True, "gender": "feminine"}, role="subject").text
        == f"{article} {name}"
    )


def test_a_noun_that_also_leads_the_names_of_towns_is_a_guess():
    assert form("Puerto Montt", role="subject").guess


def test_a_town_is_singular_whatever_its_article():
    features, _ = grammar.features(Entity(name="Los Mochis", language="es", semantic_type="City"))
    assert features.number == "singular"


def test_frames():
    company = Entity(name="Zorg", language="es", semantic_type="Corporation")
    assert grammar.frame(company, Ask(preposition="de")) == "de la empresa «Zorg»"


@pytest.mark.parametrize(
    ("word", "gender", "number", "expected"),
    [
        ("alto", "feminine", "plural", "altas"),
        ("francés", "feminine", "singular", "francesa"),
        ("mayor", "feminine", "plural", "mayores"),
        ("capaz", "masculine", "plural", "capaces"),
        ("subió", "feminine", "plural", "subieron"),
        ("cambió", "feminine", "plural", "cambiaron"),
        ("se mantuvo estable", "masculine", "plural", "se mantuvieron estables"),
        ("ha crecido", "feminine", "plural", "han crecido"),
        ("ha sido elegido", "feminine", "singular", "ha sido elegida"),
    ],
)
def test_agreement(word, gender, number, expected):
    found = grammar.agree(word, Features(gender=gender, number=number), None)
    assert (found.text, found.guess) == (expected, False)


@pytest.mark.parametrize(
    ("name", "semantic_type", "expected"),
    [
        ("Aranda de Duero", "Place", "de Aranda de Duero"),
        ("Ciudad Obregón", "Place", "de Ciudad Obregón"),
        ("Europa Atlántica", "Place", "de Europa Atlántica"),
        ("Burgos", "Organization", "del Burgos"),
        ("Repsol Química", "Organization", "de Repsol Química"),
        ("Zorg Corp.", None, "de Zorg Corp."),
        ("Aguas de Valencia", "Organization", "de Aguas de Valencia"),
    ],
)
def test_the_shape_of_an_unknown_name_gives_a_guess(name, semantic_type, expected):
    found = form(name, semantic_type, preposition="de")
    assert (found.text, found.guess) == (expected, True)
