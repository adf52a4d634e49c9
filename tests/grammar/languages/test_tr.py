import pytest
from hypothesis import given
from hypothesis import strategies as st

from chartproof.grammar.builtin import builtin
from chartproof.grammar.entities import Ask, Entity, Features
from chartproof.grammar.languages.tr import grammar


def entity(name, kind=None, **features):
    listed = None if features else builtin(name, "tr", kind)
    return listed or Entity(name=name, language="tr", semantic_type=kind, features=Features(**features))


@pytest.mark.parametrize(
    ("name", "case", "expected"),
    [
        ("Ankara", "dative", "Ankara'ya"),
        ("Sinop", "locative", "Sinop'ta"),
        ("Ürgüp", "accusative", "Ürgüp'ü"),
        ("Bolu", "genitive", "Bolu'nun"),
        ("Rize", "instrumental", "Rize'yle"),
        ("Irak", "ablative", "Irak'tan"),
        ("IĞDIR", "dative", "IĞDIR'a"),
        ("İZMİR", "dative", "İZMİR'e"),
        ("Kemal", "dative", "Kemal'e"),
        ("Senegal", "locative", "Senegal'de"),
        ("Van Gölü", "locative", "Van Gölü'nde"),
        ("Van Gölü", "instrumental", "Van Gölü'yle"),
        ("Ege Üniversitesi", "dative", "Ege Üniversitesi'ne"),
        ("Tarım Bakanlığı", "ablative", "Tarım Bakanlığı'ndan"),
        ("Beyoğlu", "dative", "Beyoğlu'na"),
        ("Mehmet Ali", "dative", "Mehmet Ali'ye"),
        ("Orta Doğu", "locative", "Orta Doğu'da"),
        ("THY", "dative", "THY'ye"),
        ("ABD", "genitive", "ABD'nin"),
        ("NATO", "dative", "NATO'ya"),
        ("TÜBİTAK", "locative", "TÜBİTAK'ta"),
        ("FBI", "genitive", "FBI'ın"),
        ("2019", "locative", "2019'da"),
        ("1970", "locative", "1970'te"),
        ("2000", "ablative", "2000'den"),
        ("3.000.000", "dative", "3.000.000'a"),
        ("%3,6", "dative", "%3,6'ya"),
        ("Louis XIV", "locative", "Louis XIV'te"),
        ("Google", "genitive", "Google'ın"),
        ("Guernsey", "dative", "Guernsey'ye"),
        ("Myanmar (Burma)", "dative", "Myanmar'a (Burma)"),
        ("kömür", "locative", "kömürde"),
    ],
)
def test_sure_forms(name, case, expected):
    form = grammar.inflect(entity(name), Ask(case=case))
    assert (form.text, form.guess) == (expected, False)


@pytest.mark.parametrize(
    ("name", "expected"),
    [
        ("Bordeaux", "Bordeaux'ya"),
        ("Blake", "Blake'e"),
        ("Kentucky", "Kentucky'ye"),
        ("Brooke", "Brooke'a"),
        ("SGK", "SGK'ye"),
        ("Москва", "Москва'e"),
        ("elektrik", "elektriğe"),
    ],
)
def test_guesses_are_flagged(name, expected):
    form = grammar.inflect(entity(name), Ask(case="dative"))
    assert (form.text, form.guess) == (expected, True)


@pytest.mark.parametrize(
    ("ask", "expected", "framed"),
    [
        ({"relation": "in"}, "Muş'ta", "Muş şehrinde"),
        ({"role": "object"}, "Muş'u", "Muş şehrini"),
        ({"postposition": "için"}, "Muş için", "Muş şehri için"),
        ({"postposition": "göre"}, "Muş'a göre", "Muş şehrine göre"),
        ({"postposition": "sonra"}, "Muş'tan sonra", "Muş şehrinden sonra"),
    ],
)
def test_relations_postpositions_and_frames(ask, expected, framed):
    town = entity("Muş", "City")
    assert (grammar.inflect(town, Ask(**ask)).text, grammar.frame(town, Ask(**ask))) == (expected, framed)


@pytest.mark.parametrize(
    ("features", "expected"),
    [
        ({"compound_stem": True}, "Kaz Düzü'ne"),
        ({"compound_stem": False}, "Kaz Düzü'ye"),
        ({"forms": {"dative": "Kaz Düzüne"}}, "Kaz Düzüne"),
    ],
)
def test_features_settle_the_stem(features, expected):
    form = grammar.inflect(entity("Kaz Düzü", **features), Ask(case="dative"))
    assert (form.text, form.guess) == (expected, False)


@given(st.integers(min_value=1, max_value=10**9), st.integers(min_value=1, max_value=99))
def test_a_number_takes_the_suffix_of_its_last_two_digits(hundreds, rest):
    whole, end = (
        grammar.inflect(entity(str(n)), Ask(case="ablative")) for n in (100 * hundreds + rest, rest)
    )
    assert whole.text.endswith(end.text)
