"""A unit in another language says what the chart's does: no more, and no less."""

import pytest

from chartproof.chart import Chart
from chartproof.claims.engine import Engine
from chartproof.claims.grid import Spot
from chartproof.claims.resources import spoken_languages
from chartproof.grammar.lexicon import open_lexicon
from chartproof.localize.voice import LocalVoice


def said(unit, language):
    engine = Engine(Chart.from_rows([["Year", "x"], ["2019", "1"], ["2020", "3.5"]], title=f"Price ({unit})"))
    voice, spot = LocalVoice(engine.wording, language, open_lexicon()), Spot(0, 1)
    return " ".join(voice.amount(engine.wording.stated(spot), engine.grid[spot].unit).split())


@pytest.mark.parametrize("language", [language for language in spoken_languages() if language != "en"])
def test_no_currency_is_made_of_one_that_the_chart_does_not_name(language):
    plain = said("in million dollars", language)
    assert plain != said("in million U.S. dollars", language)
    assert "¥" in said("¥ million", language)
    for unit in ("international dollars", "constant 2010 euros", "2019 U.S. dollars"):
        assert unit in said(f"in {unit}", language)


@pytest.mark.parametrize(
    ("unit", "language", "words"),
    [
        ("per 10,000 inhabitants", "fr", "3,5 pour 10 000 habitants"),
        ("per 10,000 inhabitants", "ru", "3,5 на 10 000 жителей"),
        ("cases per 100,000 population", "de", "3,5 „cases“ pro 100.000 Einwohner"),
        ("liters per 100 km", "it", "3,5 litri ogni 100 km"),
        ("euro cents per kilowatt-hour", "it", "3,5 centesimi di euro al kilowattora"),
        ("kg per capita per year", "es", "3,5 «kg per capita per year»"),
        ("km/h", "fr", "3,5 km/h"),
        ("in euros", "fr", "3,50 euros"),
        ("in Brazilian real", "pt", "3,50 reais"),
        ("in South Korean won", "pt", "3,50 wons sul-coreanos"),
        ("in billion euros", "pt-BR", "3,5 bilhões de euros"),
        ("in billion euros", "pt-PT", "3,5 mil milhões de euros"),
        ("in trillion euros", "pt-AO", "3,5 biliões de euros"),
    ],
)
def test_unit(unit, language, words):
    assert said(unit, language) == words
