"""Names as businesses coin them and as people type them."""

import pytest

from chartproof import inflection, rendering


@pytest.mark.parametrize(
    ("language", "name"),
    [
        *(("ru", name) for name in ("Мари Vanna", "Пушкинъ", "Вкусно и точка", "Бургер Кинг", "Две палочки")),
        *(("pl", name) for name in ("Pizza Hut", "Mama Mia", "Dwa Smoki")),
        ("cs", "Dva kohouti"),
        ("es", "Casa Lucio"),
    ],
)
def test_a_coined_name_is_left_whole_and_framed(language, name):
    form = inflection(name, language, relation="in", semantic_type="Restaurant")
    assert form.guess and form.text.partition(" ")[2] == name
    result = rendering("{{ x | relation('in', semantic_type='Restaurant') }}", language, {"x": name})
    assert name in result.text and result.text != form.text and not result.warnings


@pytest.mark.parametrize(
    ("language", "name", "kind", "keywords", "expected"),
    [
        ("ru", "Белый кролик", "Restaurant", {"relation": "in"}, "в Белом кролике"),
        ("ru", "Starbucks", "Restaurant", {"relation": "in"}, "в Starbucks"),
        (
            "ru",
            "Бургер Кинг",
            "Restaurant",
            {"case": "dative", "features": {"declinable": False}},
            "Бургер Кинг",
        ),
        ("ru", "Министерство финансов", "Organization", {"case": "dative"}, "Министерству финансов"),
        ("pl", "Hotel Bristol", "Hotel", {"relation": "in"}, "w Hotelu Bristol"),
        ("cs", "Kavárna Slavia", "Restaurant", {"relation": "in"}, "v Kavárně Slavia"),
        ("es", "Casa Batlló", "Museum", {"relation": "in"}, "en la Casa Batlló"),
        ("de", "Herr Müller", None, {"preposition": "mit"}, "mit Herrn Müller"),
        ("de", "Herr Müller", "Person", {"role": "subject"}, "Herr Müller"),
        ("de", "Prinz Harry", "Person", {"preposition": "mit"}, "mit Prinz Harry"),
        ("de", "Goldener Löwe", "Restaurant", {"relation": "in"}, "im Goldenen Löwen"),
        ("de", "Schwarzer Bär", "Restaurant", {"case": "genitive"}, "des Schwarzen Bären"),
        ("de", "der Bundespräsident", None, {"preposition": "mit"}, "mit dem Bundespräsidenten"),
        ("de", "Gasthof Bär", "Restaurant", {"relation": "in"}, "im Gasthof Bär"),
        ("de", "Berlin Hauptbahnhof", None, {"relation": "to"}, "nach Berlin Hauptbahnhof"),
        ("de", "Berliner Hauptbahnhof", None, {"relation": "in"}, "am Berliner Hauptbahnhof"),
        ("de", "schweiz", None, {"relation": "to"}, "in die schweiz"),
        ("de", "schweiz", "Country", {"preposition": "für"}, "für die schweiz"),
        ("ru", "кипр", None, {"relation": "in"}, "на кипре"),
        ("ru", "магазин", None, {"relation": "in"}, "в магазине"),
        ("fr", "paris", None, {"relation": "in"}, "à paris"),
        ("fr", "le Havre", None, {"relation": "from"}, "du Havre"),
        ("en", "us", None, {"preposition": "with"}, "with us"),
    ],
)
def test_sure_forms(language, name, kind, keywords, expected):
    form = inflection(name, language, semantic_type=kind, **keywords)
    assert (form.text, form.guess) == (expected, False)


def test_an_everyday_noun_is_a_place_only_by_its_type():
    assert inflection("tours", "fr", relation="in").text == "dans les tours"
    assert inflection("tours", "fr", relation="in", semantic_type="City").text == "à tours"
