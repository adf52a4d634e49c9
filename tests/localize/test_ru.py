"""Whole Russian sentences, for the grammar that is easiest to get wrong."""

import pytest

from chartproof.chart import Chart
from chartproof.claims import kinds
from chartproof.claims.amounts import Amount
from chartproof.claims.engine import Engine
from chartproof.claims.grid import Line, Side, Spot
from chartproof.claims.say import Speaker
from chartproof.grammar.lexicon import open_lexicon
from chartproof.localize.voice import LocalVoice

RISE = kinds.Change(0, 0, 1, "up")
PRICES = [["Year", "France", "Cuba"], ["2019", 21, 2], ["2020", 122, 1.5], ["2021*", 131, 1]]


def said(title, rows, *claims, estimated=False):
    engine = Engine(Chart.from_rows(rows, title=title, estimated=estimated))
    voice = LocalVoice(engine.wording, "ru", open_lexicon())
    sentence = Speaker(engine.wording, voice).sentence(claims)
    assert not voice.warnings
    return sentence.replace("\u00a0", " ")


def test_places_and_units_take_their_cases_and_verbs_agree():
    assert said("Price (in Russian rubles)", PRICES, RISE, kinds.Change(1, 0, 1, "down")) == (
        "Цена во Франции выросла с 21 рубля в 2019 году до 122 рублей в 2020 году, "
        "а на Кубе снизилась с 2 до 1,50 рубля."
    )


def test_a_forecast_is_worded_as_one():
    assert said("Consumption (in tons)", PRICES, kinds.Value(Spot(0, 2), Amount(131, 1))) == (
        "По прогнозу, в 2021 году потребление во Франции составит 131 тонну."
    )


def test_a_country_agrees_as_subject_and_declines_as_object():
    rows = [["Year", "United States", "Japan"], ["2019", 1, 2], ["2020", 3, 2]]
    assert said("GDP", rows, kinds.Crossing(0, 1, 1)) == "В 2020 году США опередили Японию."


@pytest.mark.parametrize(
    ("first", "last", "old", "new"),
    [
        ("Q1 2020", "Q2 2020", "в I квартале 2020 года", "во II квартале 2020 года"),
        ("Mar 2020", "May 2020", "в марте 2020 года", "в мае 2020 года"),
        ("2020-03-01", "2020-03-02", "на 1 марта 2020 года", "на 2 марта 2020 года"),
        ("1990s", "2000s", "в 1990-х годах", "в 2000-х годах"),
        ("FY 2019", "FY 2020", "в 2019 финансовом году", "в 2020 финансовом году"),
    ],
)
def test_times(first, last, old, new):
    rows = [["", "Sales"], [first, 100], [last, 250]]
    assert said("Sales", rows, RISE) == f"Объем продаж вырос со 100 {old} до 250 {new}."


def test_a_span_of_time():
    rows = [["", "Profit"], ["Q2 2020", 1], ["Q3 2020", 2], ["Q4 2020", 1]]
    trend = kinds.Trend(Line(Side.POINTS, 0, (0, 1, 2)), "fluctuating")
    assert (
        said("Profit", rows, trend) == "Со II квартала 2020 года по IV квартал 2020 года прибыль колебалась."
    )


@pytest.mark.parametrize(
    ("by", "words"),
    [
        (Amount(2.5, 0.1, "about", "times"), "примерно в 2,5 раза"),
        (Amount(5, 1, kind="times"), "в 5 раз"),
        (Amount(7, 1, "over", "points"), "более чем на 7 п. п."),
    ],
)
def test_a_difference_between_quoted_labels(by, words):
    rows = [["Source", "Share"], ["Solar", "50%"], ["Wind", "20%"]]
    claim = kinds.Comparison((Spot(0, 0),), (Spot(0, 1),), "up", by)
    assert said("Share", rows, claim) == f"Доля в категории «Solar» {words} выше, чем в категории «Wind»."


def test_points_are_spelled_out_before_the_full_stop():
    rows = [["Sex", "Share"], ["Men", "50%"], ["Women", "47.5%"]]
    gap = kinds.Comparison((Spot(0, 0),), (Spot(0, 1),), "apart", Amount(2.5, 0.1, kind="points"))
    assert said("Share", rows, gap) == "Разрыв между мужчинами и женщинами составляет 2,5 процентного пункта."


def test_estimates_stay_estimates():
    rows = [["Year", "Age"], ["2019", 21], ["2020", 42]]
    assert said("Age (years)", rows, RISE, estimated=True) == (
        "Возраст вырос примерно с 21 года в 2019 году до примерно 42 лет в 2020 году."
    )


def test_a_unit_and_a_verb_are_said_once():
    rows = [["Year", "Sales"], ["2019", 2], ["2020", 3]]
    title, line = "Sales (in million euros)", Line(Side.POINTS, 0, (0, 1))
    assert said(title, rows, kinds.Change(0, 0, 1, "up", Amount(50, 1, kind="percent"))) == (
        "Объем продаж вырос с 2 млн евро в 2019 году до 3 млн в 2020 году, или на 50%."
    )
    assert said(title, rows, kinds.Extreme(line, (0,), False), kinds.Extreme(line, (1,), True)) == (
        "Минимум был достигнут в 2019 году (2 млн евро), а максимум — в 2020 году (3 млн евро)."
    )
