import pytest
from babel import Locale
from hypothesis import given, settings
from hypothesis import strategies as st

from chartproof import InputError, inflect
from chartproof.grammar.builtin import builtin
from chartproof.grammar.entities import Ask, Entity, Features
from chartproof.grammar.language import grammar_of, table

pytestmark = pytest.mark.parametrize("language", ["ru", "pl", "cs"])

NOT_PLACES = {"XA", "XB", "ZZ"}
PIECES = [
    *"-  .,'«(1İß\n",
    " и ",
    " i ",
    " a ",
    "на",
    "nad",
    "ов",
    "ая",
    "Анна",
    "Jan",
    "ský",
    "ska",
    "Ы",
    "O",
]
TEXTS = st.text(max_size=20) | st.lists(st.sampled_from(PIECES), max_size=8).map("".join)
FEATURES = st.builds(
    Features,
    gender=st.sampled_from([None, "masculine", "feminine", "neuter", "common"]),
    number=st.sampled_from([None, "singular", "plural"]),
    animacy=st.sampled_from([None, "animate", "inanimate"]),
    declinable=st.sampled_from([None, True]),
    name_part=st.sampled_from([None, "given", "surname"]),
)


@settings(derandomize=True, deadline=None, max_examples=300)
@given(name=TEXTS, kind=st.sampled_from([None, "Person", "City", "Movie"]), features=FEATURES)
def test_any_text_declines_and_keeps_its_nominative(language, name, kind, features):
    grammar = grammar_of(language)
    entity = Entity(name=name, language=language, semantic_type=kind, features=features)
    assert grammar.inflect(entity, Ask()).text == name
    assert len(grammar.inflect(entity, Ask(case="dative")).text.split()) == len(name.split())
    assert grammar.inflect(entity, Ask(relation="in")).text
    assert grammar.features(entity)[0].number
    assert len(grammar.agree(name, features, "genitive").text.split()) == len(name.split())


def test_no_region_is_a_guess(language):
    grammar = grammar_of(language)
    if not grammar.words.is_complete:
        pytest.skip("Morfeusz has no build for this platform")
    for code, name in Locale(language).territories.items():
        if code not in NOT_PLACES:
            entity = builtin(name.replace("’", "'"), language, "Country")
            assert not any(grammar.inflect(entity, Ask(case=case)).guess for case in grammar.cases), name
            assert not grammar.features(entity)[1], name


def test_every_frame_declines_around_the_name(language):
    for kind in table(language, "words")["frames"]:
        entity = Entity(name="{Qwa}", language=language, semantic_type=kind)
        plain, declined = (
            grammar_of(language).frame(entity, Ask(case=case)) for case in ("nominative", "instrumental")
        )
        assert "{Qwa}" in declined
        assert plain != declined, kind


@pytest.mark.parametrize("ask", [{"case": "ergative"}, {"preposition": "xyz"}, {"postposition": "ko"}])
def test_what_cannot_be_asked_is_refused(language, ask):
    with pytest.raises(InputError):
        inflect("Praha", language, **ask)
