"""Whole Marathi sentences, for the grammar that is easy to get wrong."""

import pytest

from chartproof.chart import Chart
from chartproof.claims import kinds
from chartproof.claims.amounts import Amount
from chartproof.claims.engine import Engine
from chartproof.claims.grid import Line, Side, Spot
from chartproof.claims.say import Speaker
from chartproof.grammar.lexicon import open_lexicon
from chartproof.localize.voice import LocalVoice

YEARS = ("2019", "2020", "2021*")
RISE = kinds.Change(0, 0, 1, "up")


def say(title, *claims, series=("India", "United States"), times=YEARS, estimated=False):
    rows = [["", *series], *zip(times, (1, 20, 30), (15, 12, 40), strict=True)]
    wording = Engine(Chart.from_rows(rows, title=title, estimated=estimated)).wording
    voice = LocalVoice(wording, "mr", open_lexicon())
    sentence = Speaker(wording, voice).sentence(claims)
    assert not voice.warnings
    return sentence


@pytest.mark.parametrize(
    ("title", "sentence"),
    [
        (
            "Production (in tons)",
            "भारताचे उत्पादन 2019 मधील 1 टनावरून वाढून 2020 मध्ये 20 टनांवर पोहोचले.",
        ),
        (
            "Exports (in billion euros)",
            "भारताची निर्यात 2019 मधील 1 अब्ज युरोवरून वाढून 2020 मध्ये 20 अब्ज युरोवर पोहोचली.",
        ),
        (
            "Unemployment rate (%)",
            "भारतातील दर 2019 मधील 1 टक्क्यावरून वाढून 2020 मध्ये 20 टक्क्यांवर पोहोचला.",
        ),
    ],
)
def test_the_measure_sets_the_gender_and_the_unit_takes_the_suffix(title, sentence):
    assert say(title, RISE) == sentence


@pytest.mark.parametrize(
    ("series", "sentence"),
    [
        (("India", "United States"), "2020 मध्ये भारताने अमेरिकेला मागे टाकले."),
        (("Women", "Men"), "2020 मध्ये महिलांनी पुरुषांना मागे टाकले."),
        (("Solar", "Oil"), "2020 मध्ये “Solar”ने “Oil”ला मागे टाकले."),
    ],
)
def test_names_take_their_oblique_stem_and_quoted_labels_do_not_change(series, sentence):
    assert say("Output", kinds.Crossing(0, 1, 1), series=series) == sentence


def test_a_quarter_declines_and_an_estimate_says_so():
    peak = kinds.Extreme(Line(Side.POINTS, 0, (0, 1, 2)), (2,), True)
    assert (
        say("Profit (in rupees)", peak, times=("Q1 2020", "Q2 2020", "Q3 2020"), estimated=True)
        == "भारताच्या नफ्याने 2020 च्या तिसऱ्या तिमाहीत सुमारे 30 रुपयांचा उच्चांक गाठला."
    )


def test_two_clauses_share_a_verb_which_a_forecast_puts_in_the_future():
    line = Line(Side.SERIES, 2, (0, 1))
    assert (
        say("Production", kinds.Extreme(line, (1,), True), kinds.Extreme(line, (0,), False))
        == "अंदाजानुसार 2021 मध्ये अमेरिकेचे उत्पादन सर्वाधिक (40), तर भारताचे सर्वात कमी (30) असेल."
    )


def test_a_bound_follows_its_amount():
    value = kinds.Value(Spot(0, 2), Amount(25, 1, "over"))
    assert say("Production (in tons)", value) == "2021 मध्ये भारताचे उत्पादन 25 टनांपेक्षा जास्त राहण्याचा अंदाज आहे."


def test_none_of_them_negates_the_verb():
    leads = tuple(kinds.Comparison((Spot(0, point),), (Spot(1, point),), "up") for point in (0, 1))
    assert say("Exports", kinds.Count(leads, 0, 0)) == "एकाही वर्षी भारताची निर्यात अमेरिकेच्या तुलनेत जास्त नव्हती."
