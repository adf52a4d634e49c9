import pytest

from chartproof.grammar.entities import Ask, Entity, Features
from chartproof.grammar.inflection import inflection
from chartproof.grammar.languages.cs import grammar


@pytest.mark.parametrize(
    ("name", "ask", "expected"),
    [
        ("sluneční energie", {"case": "instrumental"}, "sluneční energií"),
        ("nezaměstnanost", {"case": "genitive"}, "nezaměstnanosti"),
        ("Praha", {"relation": "in"}, "v Praze"),
        ("Plzeň", {"relation": "to"}, "do Plzně"),
        ("Zlín", {"relation": "in"}, "ve Zlíně"),
        ("Slovensko", {"relation": "to"}, "na Slovensko"),
        ("Srbsko", {"relation": "in"}, "v Srbsku"),
        ("Spojené státy", {"relation": "from"}, "ze Spojených států"),
        ("Cookovy ostrovy", {"relation": "in"}, "na Cookových ostrovech"),
        ("České Budějovice", {"relation": "in"}, "v Českých Budějovicích"),
        ("Havlíčkův Brod", {"relation": "from"}, "z Havlíčkova Brodu"),
        ("Hradec Králové", {"relation": "in"}, "v Hradci Králové"),
        ("Ústí nad Labem", {"case": "instrumental"}, "Ústím nad Labem"),
        ("Kutná Hora", {"relation": "in", "semantic_type": "City"}, "v Kutné Hoře"),
        ("Univerzita Karlova", {"relation": "in"}, "na Univerzitě Karlově"),
        ("Hotel Zlatá hvězda", {"case": "genitive"}, "Hotelu Zlatá hvězda"),
        ("Václav Havel", {"case": "dative"}, "Václavu Havlovi"),
        ("Zdeněk Svěrák", {"preposition": "s"}, "se Zdeňkem Svěrákem"),
        ("Karel Čapek", {"preposition": "k"}, "ke Karlu Čapkovi"),
        ("Bedřich Smetana", {"role": "object"}, "Bedřicha Smetanu"),
        ("Božena Němcová", {"case": "prepositional"}, "Boženě Němcové"),
        ("Angela Merkel", {"case": "genitive"}, "Angely Merkel"),
        ("Petr", {"case": "vocative"}, "Petře"),
    ],
)
def test_names(name, ask, expected):
    form = inflection(name, "cs", **ask)
    assert (form.text, form.guess) == (expected, False)


@pytest.mark.parametrize(
    ("name", "kind", "features", "expected"),
    [
        ("Skřipoč", "City", {"gender": "masculine"}, "Skřipočem"),
        ("Lhotice", "City", {"number": "plural"}, "Lhoticemi"),
        ("Skřipák", "Person", {"gender": "feminine"}, "Skřipák"),
    ],
)
def test_a_guess_is_settled_by_features(name, kind, features, expected):
    assert inflection(name, "cs", case="instrumental", semantic_type=kind).guess
    form = inflection(name, "cs", case="instrumental", semantic_type=kind, features=features)
    assert (form.text, form.guess) == (expected, False)


def test_a_name_that_starts_with_a_preposition_needs_its_frame():
    pub = Entity(name="U Tří růží", language="cs", semantic_type="Restaurant")
    assert grammar.inflect(pub, Ask(relation="in")).guess
    assert grammar.frame(pub, Ask(relation="in")) == "v restauraci U Tří růží"


@pytest.mark.parametrize(
    ("word", "features", "case", "expected"),
    [
        ("se nezměnil", {"gender": "feminine"}, None, "se nezměnila"),
        ("přišel", {"gender": "masculine", "number": "plural", "animacy": "animate"}, None, "přišli"),
        ("roven", {"gender": "neuter", "number": "plural"}, None, "rovna"),
        ("velký", {"gender": "masculine", "number": "plural", "animacy": "animate"}, None, "velcí"),
        ("velký", {"gender": "masculine", "number": "plural", "animacy": "animate"}, "genitive", "velkých"),
    ],
)
def test_agree(word, features, case, expected):
    form = grammar.agree(word, Features(**features), case)
    assert (form.text, form.guess) == (expected, False)
