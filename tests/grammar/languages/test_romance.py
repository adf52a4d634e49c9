import re

import pytest
from babel import Locale
from hypothesis import given, settings
from hypothesis import strategies as st

from chartproof.errors import InputError
from chartproof.grammar.asking import normal
from chartproof.grammar.builtin import builtin
from chartproof.grammar.entities import Ask, Entity, Features
from chartproof.grammar.inflection import inflection
from chartproof.grammar.language import grammar_of, table
from chartproof.grammar.lexicon import Lexicon

LANGUAGES = ["fr", "es", "it", "pt"]
ASKS = [{"role": "subject"}, {"relation": "in"}, {"relation": "to"}, {"relation": "from"}]
TYPES = [name for names in table("romance", "kinds").values() for name in names]


@pytest.mark.parametrize("tag", [*LANGUAGES, "pt-PT"])
def test_no_region_is_a_guess(tag):
    regions = Locale.parse(tag, sep="-").territories
    names = [name for code, name in regions.items() if code not in ("XA", "XB")]
    assert [name for name in names for ask in ASKS if inflection(name, tag, **ask).guess] == []
    entities = [Entity(name=normal(name), language=tag[:2], semantic_type="Country") for name in names]
    features = grammar_of(tag[:2]).features
    assert [one.name for one in map(Lexicon().complete, entities) if features(one)[1]] == []


@pytest.mark.parametrize(
    ("language", "name", "semantic_type", "ask", "expected"),
    [
        ("fr", "SNCF", "Corporation", {"role": "subject"}, "la SNCF"),
        ("fr", "Google", "Organization", {"preposition": "de"}, "de Google"),
        ("fr", "BELGIQUE", None, {"relation": "in"}, "en BELGIQUE"),
        ("fr", "Luxembourg", "City", {"relation": "in"}, "à Luxembourg"),
        ("fr", "Luxembourg", "Place", {"relation": "in"}, "au Luxembourg"),
        ("fr", "mer du Nord", None, {"relation": "from"}, "de la mer du Nord"),
        ("fr", "Marine Dupont", None, {"role": "subject"}, "Marine Dupont"),
        ("fr", "docteur Roux", "Person", {"relation": "to"}, "chez le docteur Roux"),
        ("es", "Dr. Pérez", None, {"role": "object"}, "al Dr. Pérez"),
        ("es", "Tratados de Roma", None, {"preposition": "de"}, "de los Tratados de Roma"),
        ("pt", "Irlanda do Sul", "Country", {"relation": "in"}, "na Irlanda do Sul"),
    ],
)
def test_what_the_words_of_a_name_settle(language, name, semantic_type, ask, expected):
    found = inflection(name, language, semantic_type=semantic_type, **ask)
    assert (found.text, found.guess) == (expected, False)


@pytest.mark.parametrize(
    ("language", "name", "semantic_type", "expected"),
    [
        ("pt", "Benfica", "Organization", "do Benfica"),
        ("pt", "Portugal", "SportsTeam", "de Portugal"),
        ("es", "Google", "Organization", "de Google"),
        ("it", "Senna", "BodyOfWater", "della Senna"),
        ("pt", "TRINIDAD E TOBAGO", "Country", "de TRINIDAD E TOBAGO"),
        ("pt", "CUBA", None, "de CUBA"),
    ],
)
def test_the_lexicon_answers_for_a_kindred_type_and_for_capitals(language, name, semantic_type, expected):
    of = "di" if language == "it" else "de"
    found = inflection(name, language, semantic_type=semantic_type, preposition=of)
    assert (found.text, found.source, found.guess) == (expected, "builtin", False)


@pytest.mark.parametrize(("language", "name"), [("es", "Iberia"), ("pt", "Corinthians"), ("it", "Juventus")])
def test_a_place_is_never_a_company_or_a_team(language, name):
    assert builtin(name, language, "Organization")
    assert builtin(name, language, "Place") is None


@pytest.mark.parametrize(
    ("language", "name", "semantic_type", "expected"),
    [
        ("es", "Denver Nuggets", "SportsTeam", "los Denver Nuggets"),
        ("pt", "Sintra", "Organization", "o Sintra"),
        ("fr", "Ulmanie", None, "l'Ulmanie"),
        ("it", "Trinity College", None, "il Trinity College"),
        ("es", "Vargas", None, "Vargas"),
    ],
)
def test_what_they_only_suggest(language, name, semantic_type, expected):
    found = inflection(name, language, semantic_type=semantic_type, role="subject")
    assert (found.text, found.guess) == (expected, True)


@pytest.mark.parametrize("language", LANGUAGES)
def test_an_unknown_name_is_a_guess_until_its_type_or_features_are_given(language):
    def guess(**known):
        return inflection("Brunzo", language, role="subject", **known).guess

    assert guess()
    assert guess(semantic_type="Country")
    assert not guess(semantic_type="City")
    assert not guess(features={"article": True, "gender": "masculine"})


@pytest.mark.parametrize("language", LANGUAGES)
def test_every_type_but_person_has_a_frame(language):
    entities = [Entity(name="Zorg", language=language, semantic_type=name) for name in TYPES]
    frames = {one.semantic_type: grammar_of(language).frame(one, Ask(relation="in")) for one in entities}
    assert frames.pop("Person") is None
    assert all("Zorg" in frame for frame in frames.values())


@pytest.mark.parametrize("language", LANGUAGES)
@pytest.mark.parametrize("ask", [{"case": "dative"}, {"postposition": "ko"}])
def test_cases_and_postpositions_are_refused(language, ask):
    with pytest.raises(InputError, match="preposition"):
        inflection("Zorg", language, **ask)


def test_agreement_is_a_guess_where_the_gender_or_the_word_is_unknown():
    french = grammar_of("fr")
    assert french.agree("grand", Features(), None).guess
    assert not french.agree("stable", Features(), None).guess
    assert french.agree("zorgue", Features(gender="feminine", number="plural"), None).guess


pieces = st.sampled_from(
    ["le ", "La ", "l'", "L’", "o ", "of", " ", "-", "XX ", "Rio", "grand", "a", "H", "\n"]
)
texts = st.lists(pieces | st.text(max_size=4), max_size=4).map("".join)


@settings(derandomize=True, deadline=None, max_examples=400)
@given(
    st.sampled_from(LANGUAGES),
    texts,
    st.sampled_from([None, *TYPES]),
    st.builds(Features, article=st.sampled_from([None, True, False, "embedded"])),
    st.sampled_from([Ask(**ask) for ask in ASKS]) | st.builds(Ask, preposition=texts),
)
def test_any_text_keeps_its_last_word(language, name, semantic_type, features, ask):
    grammar = grammar_of(language)
    entity = Entity(name=name, language=language, semantic_type=semantic_type, features=features)
    last_word = re.split(r"[\s'’]", name.strip())[-1]
    assert last_word in grammar.inflect(entity, ask).text
    assert name.replace("’", "'") in (grammar.frame(entity, ask) or name).replace("’", "'")
    found, _ = grammar.features(entity)
    assert grammar.agree(name, found, None).text.count(" ") >= name.count(" ")
