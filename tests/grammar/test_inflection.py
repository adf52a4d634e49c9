import subprocess
import sys
import unicodedata

import pytest
from hypothesis import given
from hypothesis import strategies as st

from chartproof import GrammarWarning, InputError, inflect, inflection
from chartproof.grammar.formats import locale_of
from chartproof.grammar.language import grammar_of, table
from chartproof.grammar.regions import region
from chartproof.grammar.tags import parse_tag

LANGUAGES = table("general", "tags")["languages"]


@pytest.mark.parametrize(
    ("tag", "expected"),
    [
        ("FR", ("fr", None, "fr")),
        ("pt-BR", ("pt", "BR", "pt_BR")),
        ("fr_ca.UTF-8", ("fr", "CA", "fr_CA")),
        ("es-419", ("es", "419", "es_419")),
        ("ru-JP", ("ru", "JP", "ru")),
        ("zh", ("cmn-CN", None, "zh_Hans")),
        ("zh-Hant-HK", ("cmn-TW", "HK", "zh_Hant_HK")),
        ("cmn-tw", ("cmn-TW", "TW", "zh_Hant_TW")),
        ("nb", ("no", None, "nb")),
    ],
)
def test_tags(tag, expected):
    assert parse_tag(tag) == expected


def test_each_of_the_34_languages_has_a_locale_and_a_name_for_a_country():
    assert len(LANGUAGES) == 34
    for language in LANGUAGES:
        assert locale_of(parse_tag(language).locale)
        name = region("Japan", language).name
        assert inflect(name, language) == name


@pytest.mark.parametrize(
    ("name", "language", "keywords", "cause"),
    [
        ("Bern", "tlh", {}, "no grammar for the language 'tlh'"),
        ("Bern", None, {}, "no grammar for the language None"),
        (" ", "de", {}, "name is empty"),
        (7, "de", {}, "must be text, not int"),
        ("B" * 201, "de", {}, "up to 200 characters"),
        ("B\0", "de", {}, "not text"),
        ("Bern", "de", {"case": "ablative"}, "Its cases are nominative, accusative"),
        ("Bern", "de", {"relation": "near"}, "'in', 'to' or 'from'"),
        ("Bern", "de", {"relation": "in", "case": "dative"}, "case and relation cannot"),
        ("Bern", "de", {"role": "subject", "preposition": "in"}, "preposition and role cannot"),
        ("Bern", "de", {"preposition": ""}, "preposition must be a word"),
        ("Bern", "de", {"features": {"gendr": "neuter"}}, "Did you mean gender?"),
        ("Bern", "de", {"features": {"gender": "f"}}, "'masculine', 'feminine'"),
        ("Bern", "de", {"features": {"article": "der"}}, "'embedded'"),
        ("Bern", "de", {"features": "neuter"}, "must be a dict"),
        ("Bern", "de", {"lexicon": 3}, "path of a file"),
        ("Bern", "de", {"lexicon": "absent.toml"}, "absent.toml cannot be read"),
    ],
)
def test_bad_input_names_its_cause(name, language, keywords, cause):
    with pytest.raises(InputError) as error:
        inflect(name, language, **keywords)
    assert cause in str(error.value)


def test_a_name_is_read_as_it_is_typed():
    assert inflect(unicodedata.normalize("NFD", " Türkei\n"), "DE", relation="To") == "in die Türkei"


def test_apostrophes_follow_the_name():
    assert inflect("O’Neill", "en", case="genitive", semantic_type="Person") == "O’Neill’s"
    assert inflect("O'Neill", "en", case="genitive", semantic_type="Person") == "O'Neill's"


def test_locative_and_prepositional_are_one_case():
    assert inflect("Москва", "ru", case="locative") == "Москве"


def test_the_source_is_the_one_that_decided():
    assert inflection("Schweiz", "de", relation="in").source == "builtin"
    assert inflection("Schweiz", "de", relation="in", features={"animacy": "inanimate"}).source == "builtin"
    assert inflection("Schweiz", "de", relation="in", features={"article": False}).source == "features"
    assert inflection("Quendorf", "de", relation="in", semantic_type="city").source == "rules"


def test_a_language_with_no_module_does_what_the_features_say(recwarn):
    assert inflect("जापान", "hi", postposition="में") == "जापान में"
    assert inflect("Gotland", "sv", relation="in", features={"prepositions": {"in": "på"}}) == "på Gotland"
    assert (
        inflect("Louvre", "nl", preposition="bij", features={"article": True, "gender": "neuter"})
        == "bij het Louvre"
    )
    assert inflect("आगरा", "hi", postposition="से", features={"forms": {"oblique": "आगरे"}}) == "आगरे से"
    assert not recwarn


@pytest.mark.parametrize(
    ("name", "language", "ask", "expected"),
    [
        ("Gotland", "sv", {"relation": "in"}, "i Gotland"),
        ("आगरा", "hi", {"postposition": "से"}, "आगरा से"),
        ("மதுரை", "ta", {"case": "dative"}, "மதுரை"),
        ("東京", "ja", {"relation": "from"}, "東京から"),
    ],
)
def test_and_warns_of_the_rest(name, language, ask, expected):
    with pytest.warns(GrammarWarning, match="no rules"):
        assert inflect(name, language, **ask) == expected


@pytest.mark.parametrize(
    ("label", "language", "name"),
    [
        ("U.S.", "fr", "États-Unis"),
        ("the USA", "de", "Vereinigte Staaten"),
        ("UK", "es", "Reino Unido"),
        ("Czech Republic", "ru", "Чехия"),
        ("TURKEY", "de", "Türkei"),
        ("Cote d'Ivoire", "fr", "Côte d'Ivoire"),
        ("Saint Kitts and Nevis", "de", "St. Kitts und Nevis"),
        ("South Korea", "es", "Corea del Sur"),
    ],
)
def test_regions(label, language, name):
    assert (region(label, language).name, region(label, language).semantic_type) == (name, "Country")


@pytest.mark.parametrize("label", ["Solar", "", "Unknown Region", "Korea", "FR"])
def test_what_is_no_region_or_could_be_two(label):
    assert region(label, "fr") is None


def test_a_region_comes_with_its_grammar():
    assert region("Switzerland", "de").features.article is True


@given(st.text(max_size=12), st.sampled_from(LANGUAGES), st.data())
def test_any_text_gives_a_form_or_an_input_error(name, language, data):
    asks = [{"relation": "in"}, {"role": "object"}, *({"case": case} for case in grammar_of(language).cases)]
    try:
        assert inflection(name, language, **data.draw(st.sampled_from(asks))).text
    except InputError as error:
        assert "name" in str(error)


def test_english_loads_no_morphology_and_no_graph():
    code = (
        "import sys, chartproof; chartproof.render('{{ a | relation(\"in\") }}', 'en', a='Bahamas');"
        "print(*{name.partition('.')[0] for name in sys.modules})"
    )
    loaded = subprocess.check_output([sys.executable, "-c", code], text=True).split()
    assert "babel" in loaded
    assert not {"pymorphy3", "morfeusz2", "pytrovich", "langgraph"} & set(loaded)
