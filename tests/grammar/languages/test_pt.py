import pytest

from chartproof.grammar.entities import Ask, Entity, Features
from chartproof.grammar.inflection import inflection
from chartproof.grammar.languages.pt import grammar


@pytest.mark.parametrize(
    ("name", "semantic_type", "preposition", "expected"),
    [
        ("Brasil", None, "por", "pelo Brasil"),
        ("Alemanha", None, "a", "à Alemanha"),
        ("Açores", None, "perto de", "perto dos Açores"),
        ("Filipinas", None, "em", "nas Filipinas"),
        ("Portugal", None, "de", "de Portugal"),
        ("Porto", "City", "para", "para o Porto"),
        ("Rio Tinto", "City", "em", "em Rio Tinto"),
        ("Ministério da Cultura", None, "a", "ao Ministério da Cultura"),
        ("Benfica", "Organization", "de", "do Benfica"),
        ("Os Maias", "Book", "de", "de Os Maias"),
        ("Ana Moura", "Person", "por", "por Ana Moura"),
        ("a Suécia", None, "em", "na Suécia"),
    ],
)
def test_prepositions_fuse(name, semantic_type, preposition, expected):
    found = inflection(name, "pt", preposition=preposition, semantic_type=semantic_type)
    assert (found.text, found.guess) == (expected, False)


@pytest.mark.parametrize(
    ("name", "ask", "brazil", "portugal"),
    [
        ("França", {"relation": "in"}, "na França", "em França"),
        ("França", {"role": "subject"}, "a França", "a França"),
        ("Marrocos", {"relation": "from"}, "do Marrocos", "de Marrocos"),
        ("Luxemburgo", {"relation": "in"}, "em Luxemburgo", "no Luxemburgo"),
    ],
)
def test_varieties(name, ask, brazil, portugal):
    found = [inflection(name, tag, **ask) for tag in ("pt", "pt-BR", "pt-PT")]
    assert [(one.text, one.guess) for one in found] == [(brazil, False), (brazil, False), (portugal, False)]


def test_features_outrank_the_variety():
    assert inflection("França", "pt-PT", relation="in", features={"article": True}).text == "na França"


def test_an_unknown_place_is_taken_for_a_town():
    found = inflection("Zorgaba", "pt", relation="in")
    assert (found.text, found.guess) == ("em Zorgaba", True)


def test_an_unknown_company_is_taken_for_feminine():
    found = inflection("Zorgtel", "pt", preposition="de", semantic_type="Corporation")
    assert (found.text, found.guess) == ("da Zorgtel", True)


def test_frames():
    town = Entity(name="Zorgaba", language="pt", semantic_type="City")
    assert grammar.frame(town, Ask(relation="in")) == "na cidade de Zorgaba"


@pytest.mark.parametrize(
    ("word", "gender", "number", "expected"),
    [
        ("português", "feminine", "plural", "portuguesas"),
        ("europeu", "feminine", "singular", "europeia"),
        ("estável", "masculine", "plural", "estáveis"),
        ("cresceu", "feminine", "plural", "cresceram"),
        ("foi ultrapassado", "feminine", "plural", "foram ultrapassadas"),
        ("tem crescido", "feminine", "plural", "têm crescido"),
    ],
)
def test_agreement(word, gender, number, expected):
    found = grammar.agree(word, Features(gender=gender, number=number), None)
    assert (found.text, found.guess) == (expected, False)


@pytest.mark.parametrize(
    ("name", "semantic_type", "expected", "guess"),
    [
        ("Santos", "SportsTeam", "do Santos", False),
        ("Santos", "Place", "de Santos", False),
        ("Nubank", "Organization", "do Nubank", False),
        ("ANATEL", None, "da ANATEL", False),
        ("Lenovo", "Organization", "da Lenovo", True),
        ("Itaú Cultural", "Corporation", "do Itaú Cultural", True),
        ("Porto Seguro", "Place", "de Porto Seguro", True),
        ("Porto de Santos", "Place", "do Porto de Santos", True),
        ("Braga", "AdministrativeArea", "de Braga", True),
    ],
)
def test_companies_clubs_and_towns(name, semantic_type, expected, guess):
    found = inflection(name, "pt", preposition="de", semantic_type=semantic_type)
    assert (found.text, found.guess) == (expected, guess)
