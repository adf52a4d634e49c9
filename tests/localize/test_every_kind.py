"""Each kind of claim, in each language, with each kind of label. Run this file to read them all."""

import re
import sys

import pytest

from chartproof.chart import Chart
from chartproof.claims import kinds
from chartproof.claims.amounts import Amount
from chartproof.claims.engine import Engine
from chartproof.claims.grid import Line, Side, Spot
from chartproof.claims.resources import spoken_languages, words
from chartproof.claims.say import Speaker
from chartproof.grammar.lexicon import open_lexicon
from chartproof.localize.voice import LocalVoice

LANGUAGES = [language for language in spoken_languages() if language != "en"]
PLACES = ["United States", "Germany", "Iran"]
CHARTS = {
    "countries": ("Production (in million metric tons)", PLACES, ["2018", "2019", "2020", "2021*"]),
    "quoted": ("Share (%)", ["Solar", "Oil", "Wind"], ["Q1 2020", "Q2 2020", "Q3 2020", "Q4 2020"]),
    "words": ("Age (years)", ["Men", "Women", "Total"], ["Mar 2020", "Apr 2020", "May 2020", "Aug 2020"]),
    "lone": (
        "Revenue (in U.S. dollars)",
        ["Revenue"],
        ["2020-03-01", "2020-03-02", "2020-03-03", "2020-03-04"],
    ),
    "sampled": (
        "Sales (in billion euros)",
        ["Peru", "Cuba", "Netherlands"],
        ["1990", "2000", "2011", "2018"],
    ),
    "tied": ("Forecast of output", ["Output"], [*PLACES, "Peru"]),
    "categories": ("Output", ["Oats", "Rye", "Rice"], [*PLACES, "Peru"]),
}


def engine_of(name):
    title, series, points = CHARTS[name]
    pace = 0 if name == "tied" else 20
    rows = [
        [point, *(1 + pace * at + 1.5 * n for n in range(len(series)))] for at, point in enumerate(points)
    ]
    return Engine(Chart.from_rows([["", *series], *rows], title=title))


def sentences(engine):
    """Lists of claims, true or not."""
    grid, stated = engine.grid, engine.wording.stated
    line, other = grid.line(Side.POINTS, 0), min(1, len(grid.labels[Side.SERIES]) - 1)
    a, b, last = line.spots[0], line.spots[2], line.spots[-1]
    percent, factor = Amount(21, 1, kind="percent"), Amount(2.5, 0.1, "about", "times")
    rival = Spot(0, 1) if grid.lone or not grid.timed else Spot(1, 2)
    yield [kinds.Topic(span=(0, 3) if grid.timed else None)]
    yield [kinds.Topic(size=(grid.item_side, 12))]
    yield from ([kinds.Value(spot, stated(spot))] for spot in (a, last))
    yield [kinds.Value(a, stated(a)), kinds.Value(b, stated(b))]
    yield [kinds.Value(a, stated(a)), kinds.Value(b, stated(a))]
    yield [kinds.Value(b, None)]
    yield [kinds.Value(b, Amount(stated(b).value, stated(b).step, "over"))]
    facts = Line(Side.POINTS, 0, (0, 1, 2))
    fields = [facts] if grid.lone or not grid.timed else [facts, grid.line(Side.SERIES, 1)]
    for field in fields:
        widest = grid.line(field.side, field.at).members
        yield [kinds.Extreme(field, (0,), False), kinds.Extreme(field, (1,), True)]
        yield [kinds.Rank(field, (1,), 2, False)]
        yield [kinds.Rank(field, (1,), 3, within=True)]
        yield from ([kinds.Aggregate(field, operation, stated(b))] for operation in ("sum", "mean", "median"))
        yield from ([kinds.Range(field, stated(a), stated(b), axis)] for axis in (False, True))
        yield [kinds.Trend(field, "uneven")]
        yield [kinds.Share(Line(field.side, field.at, (0, 1)), percent)]
        if not (grid.timed and field.side is Side.POINTS):
            yield [kinds.Extreme(field, (0,), True), kinds.Rank(field, field.members[1:], 2)]
            yield from ([kinds.Extreme(field, members, True)] for members in ((0, 1), widest))
            yield [kinds.Rank(field, (1, 2), 2)]
    for relation, by in [("up", None), ("down", percent), ("up", factor), ("same", None), ("similar", None)]:
        yield [kinds.Comparison((b,), (rival,), relation, by)]
    yield from ([kinds.Comparison((b,), (rival,), "apart", by)] for by in (factor, stated(a)))
    yield [kinds.Count(tuple(kinds.Value(spot, stated(a)) for spot in facts.spots), 3, 3)]
    if not grid.lone:
        leads = tuple(kinds.Comparison((Spot(0, p),), (Spot(1, p),), "up") for p in range(3))
        yield from ([kinds.Count(leads, number, number)] for number in range(4))
    if not grid.timed:
        return
    yield [kinds.Change(0, 0, 2, "up", percent), kinds.Trend(facts, "up", steady=True)]
    yield [kinds.Change(0, 0, 3, "down")]
    yield from ([kinds.Change(0, start, 2, "down", stated(a), rivals=((a, a),))] for start in (0, 1))
    yield from ([kinds.Trend(facts, shape)] for shape in ("up", "down", "constant", "fluctuating"))
    yield [kinds.Trend(facts, "flat"), kinds.Range(facts, stated(a), stated(b))]
    steps = tuple(kinds.Change(0, point, point + 1, "up") for point in range(3))
    yield from ([kinds.Count(steps, *bounds)] for bounds in ((3, 3), (0, 0), (2, 2), (1, 3)))
    if not grid.lone:
        yield [kinds.Change(0, 0, 2, "up"), kinds.Change(other, 0, 2, "down")]
        yield [kinds.Change(0, 0, 2, "up", rivals=((Spot(1, 0), rival),))]
        yield [kinds.Crossing(0, 1, 2)]
        yield [kinds.Crossing(1, 0, None)]
        moves = tuple(kinds.Change(series, 0, 2, "down") for series in range(3))
        yield from ([kinds.Count(moves, number, number)] for number in (2, 3))
        yield [
            kinds.Count(tuple(kinds.Extreme(grid.line(Side.SERIES, p), (0,), True) for p in range(3)), 3, 3)
        ]


def said(chart, language):
    engine = engine_of(chart)
    voice = LocalVoice(engine.wording, language, open_lexicon())
    speaker = Speaker(engine.wording, voice)
    return [
        (engine.speaker.sentence(claims), speaker.sentence(claims)) for claims in sentences(engine)
    ], voice


@pytest.mark.parametrize("chart", CHARTS)
@pytest.mark.parametrize("language", LANGUAGES)
def test_every_claim_is_said_with_no_guess_and_no_english(chart, language):
    pairs, voice = said(chart, language)
    opening, closing = words("words", language)["quotes"]
    assert not voice.warnings
    assert len({own for _, own in pairs}) == len({english for english, _ in pairs})
    for _, own in pairs:
        unquoted = re.sub(f"{opening}.*?{closing}", "", own)
        assert not re.search(
            r"\b(the|from|and|was|had|None|March|Germany|years|million euros)\b", unquoted
        ), own
        assert not re.search(r"[{}\[\]]|  | [,.]", own), own


@pytest.mark.parametrize("language", LANGUAGES)
def test_a_count_of_years_says_when_the_chart_skips_some(language):
    steps = tuple(kinds.Change(0, point, point + 1, "up") for point in range(3))

    def counts(years):
        wording = Engine(Chart.from_rows([["Year", "Sales"], *([str(year), year] for year in years)])).wording
        speaker = Speaker(wording, LocalVoice(wording, language, open_lexicon()))
        return {speaker.sentence([kinds.Count(steps, number, number)]) for number in range(4)}

    assert counts(range(2000, 2004)).isdisjoint(counts(range(2000, 2040, 10)))


if __name__ == "__main__":
    for name in sys.argv[2:] or CHARTS:
        for english, own in said(name, sys.argv[1])[0]:
            print(f"{english}\n    {own}")
