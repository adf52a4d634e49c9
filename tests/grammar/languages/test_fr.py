import pytest

from chartproof.grammar.entities import Ask, Entity, Features
from chartproof.grammar.languages.fr import grammar


def form(name, semantic_type=None, features=None, **ask):
    entity = Entity(name=name, language="fr", semantic_type=semantic_type, features=features or {})
    return grammar.inflect(entity, Ask(**ask))


@pytest.mark.parametrize(
    ("name", "semantic_type", "preposition", "expected"),
    [
        ("Le Touquet", "City", "de", "du Touquet"),
        ("Le Touquet", "City", "pour", "pour Le Touquet"),
        ("Les Lilas", "City", "jusqu’à", "jusqu'aux Lilas"),
        ("La Baule", "City", "à", "à La Baule"),
        ("L’Aigle", "City", "de", "de L'Aigle"),
        ("Le Clézio", "Person", "de", "de Le Clézio"),
        ("Évreux", "City", "près de", "près d'Évreux"),
        ("Yvetot", "City", "de", "d'Yvetot"),
        ("Yokohama", "City", "de", "de Yokohama"),
        ("Hélène Roux", "Person", "que", "qu'Hélène Roux"),
        ("Hôpital Necker", "Hospital", "de", "de l'Hôpital Necker"),
        ("Haute Cour de justice", None, "de", "de la Haute Cour de justice"),
        ("Musée Rodin", None, "À", "Au Musée Rodin"),
        ("Jeux paralympiques", "Event", "à", "aux Jeux paralympiques"),
        ("le Portugal", None, "de", "du Portugal"),
        ("La Belgique", None, "à", "à la Belgique"),
        ("le Japon", None, "en", "au Japon"),
    ],
)
def test_prepositions_fuse_and_elide(name, semantic_type, preposition, expected):
    found = form(name, semantic_type, preposition=preposition)
    assert (found.text, found.guess) == (expected, False)


@pytest.mark.parametrize(
    ("name", "semantic_type", "features", "within", "origin"),
    [
        ("Syldavie", "Country", {"article": True}, "en Syldavie", "de Syldavie"),
        ("Zoubristan", "Country", {"article": True}, "au Zoubristan", "du Zoubristan"),
        ("Arkistan", "Country", {"article": True}, "en Arkistan", "d'Arkistan"),
        ("Îles Lofoten", "Place", {}, "aux Îles Lofoten", "des Îles Lofoten"),
        ("Vallée du Lys", "Place", {}, "dans la Vallée du Lys", "de la Vallée du Lys"),
        ("Université de Caen", None, {}, "à l'Université de Caen", "de l'Université de Caen"),
        ("Le Vésinet", "City", {}, "au Vésinet", "du Vésinet"),
        ("Zorg", "City", {"prepositions": {"in": "sur"}}, "sur Zorg", "de Zorg"),
        ("Zorg", "City", {"prepositions": {"in": "dans le", "from": "du"}}, "dans le Zorg", "du Zorg"),
    ],
)
def test_a_place_chooses_its_preposition(name, semantic_type, features, within, origin):
    found = [form(name, semantic_type, features, relation=relation) for relation in ("in", "to", "from")]
    assert [(one.text, one.guess) for one in found] == [(within, False), (within, False), (origin, False)]


def test_doubt_counts_only_where_it_changes_the_words():
    assert form("Hurbache", "City", preposition="de").guess
    assert not form("Hurbache", "City", preposition="à").guess
    assert form("Hurbache", "City", {"starts_with_vowel": True}, preposition="de").text == "d'Hurbache"
    assert form("Zorg", features={"article": True}, role="subject").guess
    assert not form("Orzog", features={"article": True}, role="subject").guess


@pytest.mark.parametrize(
    ("name", "semantic_type", "ask", "expected"),
    [
        ("Zorg", "Country", {"relation": "in"}, "dans le pays «\xa0Zorg\xa0»"),
        ("Zorg", "AdministrativeArea", {"relation": "from"}, "de la région «\xa0Zorg\xa0»"),
        ("Orzog", "City", {"relation": "in"}, "dans la ville d'Orzog"),
        ("Hurbache", "City", {"preposition": "de"}, "de la ville «\xa0Hurbache\xa0»"),
        ("Zorg", "Person", {"preposition": "de"}, None),
    ],
)
def test_frames(name, semantic_type, ask, expected):
    assert (
        grammar.frame(Entity(name=name, language="fr", semantic_type=semantic_type), Ask(**ask)) == expected
    )


@pytest.mark.parametrize(
    ("word", "gender", "number", "expected"),
    [
        ("premier", "feminine", "singular", "première"),
        ("national", "masculine", "plural", "nationaux"),
        ("supérieur", "feminine", "plural", "supérieures"),
        ("bas", "feminine", "singular", "basse"),
        ("stable", "feminine", "plural", "stables"),
        ("dépasse", "masculine", "plural", "dépassent"),
        ("comptait", "feminine", "plural", "comptaient"),
        ("est passé en tête", "feminine", "plural", "sont passées en tête"),
        ("a augmenté", "feminine", "plural", "ont augmenté"),
        ("a été élu", "feminine", "singular", "a été élue"),
        ("Le plus élevé", "feminine", "singular", "La plus élevée"),
    ],
)
def test_agreement(word, gender, number, expected):
    found = grammar.agree(word, Features(gender=gender, number=number), None)
    assert (found.text, found.guess) == (expected, False)
