import subprocess
import sys

import pytest

from chartproof.grammar.entities import Ask, Entity, Features
from chartproof.grammar.inflection import inflection
from chartproof.grammar.languages.pl import grammar

needs_morfeusz = pytest.mark.skipif(not grammar.words.is_complete, reason="Morfeusz has no build here")


@needs_morfeusz
@pytest.mark.parametrize(
    ("name", "ask", "expected"),
    [
        ("energia słoneczna", {"case": "instrumental"}, "energią słoneczną"),
        ("młodzi ludzie", {"case": "accusative"}, "młodych ludzi"),
        ("Zielona Góra", {"relation": "in"}, "w Zielonej Górze"),
        ("Biała Podlaska", {"relation": "to"}, "do Białej Podlaskiej"),
        ("Frankfurt nad Menem", {"relation": "in"}, "we Frankfurcie nad Menem"),
        ("Uniwersytet Jagielloński", {"relation": "in"}, "na Uniwersytecie Jagiellońskim"),
        ("Włochy", {"relation": "in"}, "we Włoszech"),
        ("Węgry", {"relation": "to"}, "na Węgry"),
        ("Tatry", {"relation": "to"}, "w Tatry"),
        ("Szwecja", {"relation": "from"}, "ze Szwecji"),
        ("Szanghaj", {"relation": "from"}, "z Szanghaju"),
        ("Papua-Nowa Gwinea", {"case": "prepositional"}, "Papui-Nowej Gwinei"),
        ("Wisła", {"relation": "from", "semantic_type": "RiverBodyOfWater"}, "znad Wisły"),
        ("Bałtyk", {"relation": "to", "features": {"prepositions": {"in": "nad"}}}, "nad Bałtyk"),
        ("Jan Kowalski", {"preposition": "z", "case": "instrumental"}, "z Janem Kowalskim"),
        ("Anna Nowak", {"preposition": "dla"}, "dla Anny Nowak"),
        ("Maria Skłodowska-Curie", {"role": "object"}, "Marię Skłodowską-Curie"),
        ("John F. Kennedy", {"case": "genitive"}, "Johna F. Kennedy'ego"),
        ("Adam", {"case": "vocative"}, "Adamie"),
        ("PKB", {"case": "dative"}, "PKB"),
    ],
)
def test_known_names(name, ask, expected):
    form = inflection(name, "pl", **ask)
    assert (form.text, form.guess) == (expected, False)


@needs_morfeusz
@pytest.mark.parametrize(
    ("name", "kind", "case", "expected", "guess"),
    [
        ("Brzdąkawka", "City", "locative", "Brzdąkawce", False),
        ("Brzdąkotów", "City", "genitive", "Brzdąkotowa", False),
        ("Qwarst", "City", "locative", "Qwarście", False),
        ("Qwarst", "City", "genitive", "Qwarstu", True),
        ("Qwarbingen", "City", "locative", "Qwarbingen", True),
        ("Brzdąkowska", "Person", "dative", "Brzdąkowskiej", False),
        ("Qwark", "Person", "instrumental", "Qwarkiem", True),
    ],
)
def test_unknown_names_decline_by_their_ending(name, kind, case, expected, guess):
    form = inflection(name, "pl", case=case, semantic_type=kind)
    assert (form.text, form.guess) == (expected, guess)


@needs_morfeusz
def test_a_word_for_both_a_man_and_a_town_is_the_man_unless_a_place_is_asked_for():
    man = inflection("Jarosław", "pl", case="genitive")
    assert (man.text, man.guess) == ("Jarosława", True)
    assert inflection("Jarosław", "pl", relation="to").text == "do Jarosławia"


def test_without_morfeusz_rules_answer_and_own_up_to_doubt():
    script = """
import sys
sys.modules["morfeusz2"] = None
from chartproof.grammar.inflection import inflection
for name in "Polska", "Francja", "Irak", "Jan Kowalski":
    form = inflection(name, "pl", case="genitive")
    print(form.text, form.guess)
"""
    done = subprocess.run([sys.executable, "-c", script], capture_output=True, text=True, check=True)
    assert done.stdout.splitlines() == [
        "Polski True",
        "Francji True",
        "Iraku True",
        "Jana Kowalskiego True",
    ]


@needs_morfeusz
def test_frame():
    town = Entity(name="Qwarst", language="pl", semantic_type="City")
    assert grammar.frame(town, Ask(relation="in")) == "w mieście Qwarst"


@needs_morfeusz
@pytest.mark.parametrize(
    ("word", "features", "case", "expected"),
    [
        ("wzrósł", {"gender": "feminine"}, None, "wzrosła"),
        ("nie zmienił się", {"number": "plural"}, None, "nie zmieniły się"),
        ("był", {"gender": "masculine", "number": "plural", "animacy": "animate"}, None, "byli"),
        ("równy", {"gender": "masculine"}, None, "równy"),
        ("najwyższy", {"gender": "neuter"}, "locative", "najwyższym"),
    ],
)
def test_agree(word, features, case, expected):
    form = grammar.agree(word, Features(**features), case)
    assert (form.text, form.guess) == (expected, False)
