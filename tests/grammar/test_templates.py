import datetime as dt
import re
from concurrent.futures import ThreadPoolExecutor
from decimal import Decimal

import pytest
from hypothesis import given
from hypothesis import strategies as st

from chartproof import Entity, GrammarWarning, InputError, render, rendering, stress_test
from chartproof.grammar import filters

pytestmark = pytest.mark.filterwarnings("error::chartproof.GrammarWarning")

NIGHTS = '{{ n | plural("ночь", "ночи", "ночей") }}'


@pytest.mark.parametrize(
    ("language", "template", "values", "expected"),
    [
        ("ru", '{{ city | relation("in") | capitalize }}', {"city": "Москва"}, "В Москве"),
        ("ru", '{{ city | preposition("к", case="dative") }}', {"city": "Москва"}, "к Москве"),
        ("de", '{{ x | case("dative", article=true, gender="feminine") }}', {"x": "Quende"}, "der Quende"),
        (
            "de",
            '{{ x | map("relation", "to") | listed("or") }}',
            {"x": ["Schweiz", "Irak"]},
            "in die Schweiz oder in den Irak",
        ),
        ("en", '{{ x | role("subject") }} {{ "has" | agree(x) }}', {"x": "Alps"}, "the Alps have"),
        ("en", '{{ "is" | agree(x) }}', {"x": ["France", "Spain"]}, "are"),
        ("ru", '{{ "открыт" | agree(x) }}', {"x": "Москва"}, "открыта"),
        ("ru", '{{ "он" | agree(x, feminine="сама", plural="сами") }}', {"x": "Москва"}, "сама"),
        ("en", "{{ language }} {{ template }}\n", {"language": "a", "template": "b"}, "a b\n"),
        ("en", "{{ x | default('none') }}{% if y is defined %}!{% endif %}", {}, "none"),
        (
            "en",
            "{% for k, v in x.items() if v is odd %}{{ loop.index ~ k }}{% endfor %}",
            {"x": {"a": 2, "b": 3}},
            "1b",
        ),
        (
            "en",
            "{{ (2 ** 3 * x | sum - 1) % 10 }} {{ '-' * 3 }} {{ x | join('+') }}",
            {"x": [1, 2]},
            "3 --- 1+2",
        ),
        ("tr", "{{ x | capitalize }}", {"x": "iki"}, "İki"),
    ],
)
def test_words_fit_their_values(language, template, values, expected):
    assert render(template, language, **values) == expected


@pytest.mark.parametrize(
    ("language", "expression", "expected"),
    [
        ("de", "1234567.8912 | number", "1.234.567,8912"),
        ("hi", "1234567 | number", "12,34,567"),
        ("en", "(0.1 + 0.2) | number", "0.3"),
        ("en", "2.5 | number(0)", "3"),
        ("en", "-0.01 | number(1)", "0.0"),
        ("en", "'2019' | number(grouping=false)", "2019"),
        ("de", "0.2545 | percent(1)", "25,5 %"),
        ("fr", "1234.5 | currency('eur')", "1 234,50 €"),
        ("en", "1234.5 | currency('JPY')", "¥1,235"),
        ("pt-BR", "5 | currency('BRL', 0)", "R$ 5"),
        ("fr", "'2025-03-01' | date", "1er mars 2025"),
        ("fr", "'2025-03-01' | date('short')", "01/03/2025"),
        ("fr", "'2025-03-01' | date('day_month')", "1er mars"),
        ("fr", "'2025-03-11T10:00' | date('full')", "mardi 11 mars 2025"),
        ("ru", "'2025-03-01' | date('month_year')", "март 2025 г."),
        ("en-GB", "'2025-03-01' | date", "1 March 2025"),
        ("en", "'9:30' | time", "9:30 AM"),
        ("de", "'2025-03-01T19:30:00+05:00' | time", "19:30"),
        ("en", "['a', 'b', 'c'] | listed", "a, b, and c"),
        ("es", "['Francia', 'Italia'] | listed", "Francia e Italia"),
        ("es", "['agua', 'hielo'] | listed", "agua y hielo"),
        ("es", "['Perú', 'Honduras'] | listed('or')", "Perú u Honduras"),
        ("it", "['Francia', 'Egitto'] | listed", "Francia ed Egitto"),
        ("it", "[] | listed", ""),
        ("fr", "0 | plural('nuit', 'nuits')", "nuit"),
        ("fr", "1000000 | plural('nuit', 'nuits')", "nuits"),
        ("cs", "5 | plural('noc', 'noci', 'nocí')", "nocí"),
        ("en", "0 | plural(zero='none', one='one', other='some')", "none"),
        ("ja", "2 | plural('泊')", "泊"),
    ],
)
def test_formats(language, expression, expected):
    assert re.sub(r"\s", " ", render(f"{{{{ {expression} }}}}", language)) == expected


def test_russian_plurals():
    counts = [1, 2, 5, 11, 21, "22", 1.5, 1.0, Decimal("1.0"), -1]
    expected = "ночь ночи ночей ночей ночь ночи ночи ночь ночи ночь"
    assert " ".join(render(NIGHTS, "ru", n=n) for n in counts) == expected


def test_a_form_that_was_not_given_is_warned_of():
    result = rendering("{{ 1.5 | plural('dzień', 'dni', 'dni') }}", "pl")
    assert "plural(other=...)" in result.warnings[0]


def test_dates_and_times_as_objects():
    moment = dt.datetime(2025, 3, 1, 19, 30, tzinfo=dt.timezone(dt.timedelta(hours=5)))
    assert render("{{ at | date }}, {{ at | time }}", "de", at=moment) == "1. März 2025, 19:30"


@given(st.decimals(-(10**20), 10**20, places=6))
def test_a_number_keeps_its_value(amount):
    text = render("{{ n | number }}", "de", n=amount)
    assert Decimal(text.replace(".", "").replace(",", ".")) == amount


@given(st.text() | st.sampled_from(["{{ 7 * 7 }}", "<b>&", "{0}", "{% if %}"]))
def test_values_stay_text(text):
    assert render("{{ x }}|{{ [x, x] | listed }}", "en", x=text) == f"{text}|{text} and {text}"


def test_a_value_may_carry_its_grammar():
    land = {"name": "Quende", "semantic_type": "Country", "features": {"article": True, "gender": "feminine"}}
    template = '{{ x }}, {{ x | upper }}, {{ "-" ~ x }}, {{ x | relation("in", gender="neuter") }}'
    for value in (land, land | {"price": 3}, Entity(language="de", **land)):
        assert render(template, "de", x=value) == "Quende, QUENDE, -Quende, in der Quende"


def test_a_guess_is_framed_or_warned_of_every_time():
    template, values = '{{ x | relation("in") }}', {"x": {"name": "Квендль", "semantic_type": "City"}}
    assert dict(rendering(template, "ru", values)) == {"text": "в городе Квендль", "warnings": []}
    assert "is a guess" in rendering(template, "ru", values, frames=False).warnings[0]
    for _ in range(2):
        with pytest.warns(GrammarWarning, match="Gotland") as caught:
            assert render(template, "sv", x="Gotland") == "i Gotland"
        assert [warning.filename for warning in caught] == [__file__]


def test_a_subject_is_not_framed_since_words_agree_with_it():
    result = rendering('{{ x | role("subject", semantic_type="Organization") }}', "de", {"x": "Quend Quand"})
    assert (result.text, len(result.warnings)) == ("Quend Quand", 1)


def test_a_guessed_gender_is_warned_of_only_where_it_shows():
    values = {"x": {"name": "Kim Quende", "semantic_type": "Person", "features": {"number": "singular"}}}
    assert rendering('{{ "er" | agree(x) }}', "de", values).warnings
    assert not rendering('{{ "ist" | agree(x) }}', "de", values).warnings


@pytest.mark.parametrize(
    ("line", "cause"),
    [
        ("{{ absent }}", "'absent' is undefined"),
        ("{{ absent | relation('in') }}", "'absent' is undefined"),
        ("{{ [absent] | listed }}", "'absent' is undefined"),
        ("{{ [absent] }}", "'absent' is undefined"),
        ("{{ x | relation(absent) }}", "'absent' is undefined"),
        ("{{ x ", "unexpected end"),
        ("{{ x | relaton('in') }}", "Did you mean relation?"),
        ("{{ x | case('ablative') }}", "no case 'ablative'"),
        ("{{ x | case }}", "case() missing"),
        ("{{ x | date(colour=1) }}", "date() got an unexpected keyword"),
        ("{{ x | number }}", "not a number"),
        ("{{ 'nan' | number }}", "not a number"),
        ("{{ x | date }}", "not a date"),
        ("{{ '25:00' | time }}", "not a time"),
        ("{{ x | listed }}", "needs a list"),
        ("{{ 1 | currency('€') }}", "ISO code"),
        ("{{ 1 | plural('a', 'b') }}", "one, few, many"),
        ("{{ 2 | plural(one='a', many='b') }}", "Add few="),
        ("{{ 'a' | agree(x, female='b') }}", "no form 'female'"),
        ("{{ 1 / 0 }}", "division by zero"),
        ("{{ x.__class__ }}", "unsafe"),
        ("{% include 'other' %}", "may use if, for"),
        ("{% macro m() %}{{ m() }}{% endmacro %}", "may use if, for"),
        ("{% for i in [1] recursive %}{{ loop([1]) }}{% endfor %}", "may use if, for"),
    ],
)
def test_an_error_has_its_line(line, cause):
    with pytest.raises(InputError, match=r"^Line 3 ") as error:
        render("a\n{{ x }}\n" + line, "ru", x="Москва")
    assert cause in str(error.value)


@pytest.mark.parametrize(
    ("template", "cause"),
    [
        ("a" * 20_001, "up to 20,000"),
        ("{% for i in range(2000) %}" + "a" * 1000 + "{% endfor %}", "longer than 1,000,000"),
        ("{{ " + "(" * 5000 + "1" + ")" * 5000 + " }}", "too deeply"),
        ("{% for i in [1] %}" * 30 + "{% endfor %}" * 30, "too deeply"),
        ("{{ range(10 ** 25) | list }}", "steps"),
        ("{% set r = range(999) %}" + "{% for i in r %}" * 4 + "{% endfor %}" * 4, "steps"),
        ("{{ 9 ** (9 ** 9) }}", "too large"),
        ("{% set n = 99 %}" + "{% set n = n * n %}" * 60, "too large"),
        ("{{ '1e999999999' | number }}", "too large"),
        ("{{ 'a' * 10 ** 12 }}", "steps"),
        ("{{ 10 ** 12 * [1] }}", "steps"),
        ("{% set s = 'ab' %}" + "{% set s = s ~ s %}" * 60, "steps"),
        ("{% set s = 1 %}" + "{% set s = [s, s] %}" * 60 + "{{ s }}", "steps"),
        ("{% set s = 'a' * 99999 %}{{ s | replace('a', s) }}", "steps"),
        ("{% set s = 'a' * 99999 %}{{ s | join(s) }}", "steps"),
        ("{% set s = 'a' * 99999 %}{{ s.strip(s) }}", "steps"),
        ("{{ ('f' * 9999) | int(base=16) }}", "too large"),
        ("{{ 5 | round(-(10 ** 9)) }}", "decimals"),
        ("{{ '%999999999999d' % 1 }}", "does not format"),
        ("{{ '{:999999999999}'.format(1) }}", "can be called"),
        ("{{ 'a'.center(10 ** 12) }}", "can be called"),
        ("{{ 'a' | center(10 ** 12) }}", "no filter"),
        ("{{ lipsum(10 ** 9) }}", "undefined"),
    ],
    ids=lambda text: text[-30:],
)
def test_no_template_can_use_up_time_or_memory(template, cause):
    with pytest.raises(InputError, match=cause):
        render(template, "en")


def test_threads_keep_their_own_results_while_the_cache_turns_over(monkeypatch):
    monkeypatch.setattr(filters, "CACHED_WORDS", 4)

    def one(n):
        return rendering('{{ x | relation("in") }}', ("sv", "id")[n % 2], {"x": f"By{n % 9}"})

    with ThreadPoolExecutor(8) as threads:
        for n, result in enumerate(threads.map(one, range(300))):
            assert result.text == f"{('i', 'di')[n % 2]} By{n % 9}"
            assert [result.text in warning for warning in result.warnings] == [True]


def test_a_stress_test_tries_one_entity_of_each_signature(clse_file):
    path = clse_file(
        ("de", "Quende", "gender:FEMININE,article:DEFINITE", "Country"),
        ("de", "Quandei", "gender:FEMININE,article:DEFINITE", "Country"),
        ("de", "Quenien", "article:NO_ARTICLE", "Country"),
        ("de", "Quendorf", "gender:NEUTER", "City"),
    )
    result = stress_test(
        '{{ n }} {{ x | relation("to") }}', "de", {"n": 2}, semantic_type="Country", lexicon=path
    )
    assert [trial.text for trial in result.trials] == ["2 in die Quende", "2 nach Quenien"]


def test_a_stress_test_falls_back_on_the_built_in_lexicon():
    trials = stress_test('{{ x | relation("in") }}', "de", semantic_type="Country").trials
    assert {trial.source for trial in trials} == {"builtin"}
    assert {"im", "in", "auf"} <= {trial.text.split()[0] for trial in trials}


@pytest.mark.parametrize(
    ("template", "language", "kind", "cause"),
    [
        ("{{ a }}{{ b }}", "de", None, "them: a, b"),
        ("Hallo", "de", None, "no variable"),
        ("{{ a }}", "de", "Diet", "The types there are"),
        ("{{ a }}", "sv", None, "Import CLSE"),
    ],
)
def test_a_stress_test_says_what_it_lacks(template, language, kind, cause):
    with pytest.raises(InputError, match=cause):
        stress_test(template, language, semantic_type=kind)


@pytest.mark.parametrize("language", ["cs", "de", "en", "es", "fr", "it", "mr", "pl", "pt", "ru", "tr"])
@pytest.mark.parametrize("kind", ["City", "Country", "Person", "Restaurant", "Organization"])
def test_a_stress_test_needs_no_set_up(language, kind):
    names = [t.name for t in stress_test('{{ x | relation("in") }}', language, semantic_type=kind).trials]
    assert len(set(names)) == len(names) >= 5


@pytest.mark.parametrize(
    ("n", "expected"),
    [(Decimal("1.00"), "1.00 nights"), ("1.0", "1.0 nights"), (1.0, "1 night"), ("1", "1 night")],
)
def test_number_and_plural_agree_on_trailing_zeros(n, expected):
    assert render('{{ n | number }} {{ n | plural("night", "nights") }}', "en", n=n) == expected


@pytest.mark.parametrize(
    "expression",
    ["x", "'a' ~ x", "['A', x] | listed", "[x] | join", "x | upper", "x | capitalize", "{'name': x}"],
)
def test_none_is_never_printed(expression):
    with pytest.raises(InputError, match="These variables are None: x"):
        render(f"{{{{ {expression} }}}}", "fr", x=None)


def test_none_can_be_tested_and_replaced():
    template = "{{ x | default('a') }}{{ x or 'b' }}{{ x if x }}{% if x is none %}c{% endif %}{{ 0 | d(1) }}"
    assert render(template, "en", x=None) == "abc0"


def test_title():
    assert render("{{ x | title }}", "en", x={"name": "new york"}) == "New York"


@pytest.mark.parametrize(
    ("language", "word", "name", "expected"),
    [
        ("fr", "venu", "Madame Dupont", "venue"),
        ("fr", "venu", "Mlle Roux", "venue"),
        ("fr", "venu", "M. Marie", "venu"),
        ("fr", "venu", "M. et Mme Faure", "venus"),
        ("es", "es", "Filipinas", "es"),
        ("es", "es", "las Bahamas", "son"),
    ],
)
def test_titles_and_articles_settle_agreement(language, word, name, expected):
    assert render("{{ word | agree(name) }}", language, word=word, name=name) == expected
