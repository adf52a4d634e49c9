"""Summaries in the languages that need no model."""

import re
import subprocess
import sys
from decimal import Decimal

import pytest
from babel import numbers
from hypothesis import given, settings
from hypothesis import strategies as st

import chartproof
from chartproof.chart import Chart
from chartproof.claims.resources import spoken_languages, words

LANGUAGES = [language for language in spoken_languages() if language != "en"]
COUNTRIES = ["Germany", "Japan", "United States", "Netherlands", "Peru", "Iran"]
TITLES = [
    "Output",
    "Revenue (in million euros)",
    "Share (%)",
    "Harvest (in thousand metric tons)",
    "Age (years)",
]


def numbers_in(text, language):
    """Small whole numbers are left out, as some languages spell them and others do not."""
    group, point = numbers.get_group_symbol(language), numbers.get_decimal_symbol(language)
    found = re.findall(rf"[-−]?\d+(?:{re.escape(group)}\d+)*(?:{re.escape(point)}\d+)?", text)
    values = [Decimal(number.replace(group, "").replace(point, ".").replace("−", "-")) for number in found]
    return sorted(value for value in values if value not in range(11))


@st.composite
def charts(draw):
    height, width = draw(st.integers(2, 6)), draw(st.integers(1, 6))
    number = st.integers(-50, 2500) | st.integers(0, 99999).map(lambda n: n / 100)
    years = [str(year) for year in range(2011, 2011 + height)]
    labels = draw(st.sampled_from([years, [f"March {year}" for year in years], COUNTRIES[:height]]))
    series = ["Oats", "Rye", "Men", "Women", "Millet", "Rice"] if labels[0] == "Germany" else COUNTRIES
    rows = [[label, *draw(st.lists(number, min_size=width, max_size=width))] for label in labels]
    title, estimated = draw(st.sampled_from(TITLES)), draw(st.booleans())
    return Chart.from_rows([["", *series[:width]], *rows], title=title, estimated=estimated)


@pytest.fixture(scope="module")
def pipelines():
    return [chartproof.Pipeline(length=length, candidates=1) for length in ("alt", "short", "detailed")]


@settings(max_examples=30)
@given(charts(), st.integers(0, 2))
def test_each_language_states_the_same_numbers_as_english(pipelines, chart, length):
    english = pipelines[length].summarize(chart)
    for language in LANGUAGES:
        summary = pipelines[length].summarize(chart, language=language)
        assert (summary.language, summary.warnings) == (language, english.warnings)
        for own, original in zip(summary.sentences, english.sentences, strict=True):
            assert numbers_in(own.text, language) == numbers_in(original.text, "en"), (
                own.text,
                original.text,
            )
            assert summary.text[own.start : own.end] == own.text
            assert (own.verdict, own.cells) == ("supported", original.cells)


def test_names_are_inflected_and_unknown_labels_quoted():
    rows = [["Year", "Japan", "Netherlands"], ["2020", "1.5", "3"], ["2021", "2.5", "1"]]
    text = chartproof.summarize(rows, title="Production", language="fr").text
    assert "production du Japon" in text
    assert "des Pays-Bas" in text
    assert "1,5" in text
    meats = [["Meat", "Tons"], ["Turkey", "9"], ["Beef", "5"], ["Pork", "2"]]
    assert "«\u00a0Turkey\u00a0»" in chartproof.summarize(meats, language="fr").text


def test_a_place_of_several_words_is_one_among_any_labels():
    rows = [["Market", "Sales"], ["South Africa", "9"], ["Online", "5"], ["Georgia", "2"], ["Export", "3"]]
    text = chartproof.summarize(rows, language="it").text
    assert "Sudafrica" in text
    assert "«Georgia»" in text


def test_a_label_is_never_run_as_a_template():
    rows = [["Name", "Score"], ["{{ 7 * 7 }}", "9"], ["{% x %}", "5"], ["Plain", "2"]]
    for language in LANGUAGES:
        assert "49" not in chartproof.summarize(rows, language=language).text


def test_own_drafts_are_said_from_their_claims(energy_rows):
    draft = "Hello!\n\n- Solar peaked in 2019.\n- It was between 20% and 30% in 2019."
    summary = chartproof.summarize(energy_rows, drafts=[draft], language="fr")
    assert summary.text == "- La valeur pour «\u00a0Solar\u00a0» a atteint son maximum en 2019 (26\u202f%)."
    [warning] = summary.warnings
    assert warning.endswith("needs a model: - It was between 20% and 30% in 2019.")


@pytest.mark.parametrize(("tag", "language"), [("FR", "fr"), ("fr_ca", "fr-CA"), ("en-GB", "en")])
def test_tags_as_people_write_them(energy_rows, tag, language):
    assert chartproof.summarize(energy_rows, language=tag).language == language


@pytest.mark.parametrize(
    ("tag", "message"), [("ja", "needs a model"), ("French", "no language"), (3, "no language")]
)
def test_a_language_that_cannot_be_served_is_refused(energy_rows, tag, message):
    with pytest.raises(chartproof.InputError, match=message):
        chartproof.summarize(energy_rows, language=tag)


@pytest.mark.parametrize("language", LANGUAGES)
def test_a_language_has_every_key_that_the_speaker_fills(language):
    english = list(words("say"))
    wanted = {*english[: english.index("subject")], "topic", "alt", "amount", "time"}
    assert wanted <= set(words("say", language))


def test_english_loads_no_grammar():
    code = (
        "import sys, chartproof; chartproof.summarize([['a', 'b'], ['x', 1], ['y', 2]]);"
        "print([m for m in sys.modules if m.startswith(('pymorphy', 'morfeusz', 'chartproof.grammar'))])"
    )
    assert subprocess.run([sys.executable, "-c", code], capture_output=True, text=True).stdout == "[]\n"


def test_a_table_in_the_readers_language():
    rows = [["Pays", "janvier", "février", "mars"], ["Japon", 5, 6, 9], ["Pérou", 4, 3, 1]]
    text = chartproof.summarize(rows, title="Production", language="fr").text
    assert "production du Japon a augmenté" in text
    assert "en janvier" in text


def test_the_manual_lists_the_languages(pytestconfig):
    page = (pytestconfig.rootpath / "docs/languages.md").read_text(encoding="utf-8")
    assert f"| {', '.join(LANGUAGES)} |" in page
