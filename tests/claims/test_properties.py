"""What must hold of any chart and any text."""

import re
from dataclasses import replace

from hypothesis import assume, given, settings
from hypothesis import strategies as st

from chartproof.chart import Chart
from chartproof.claims import kinds
from chartproof.claims.amounts import Amount
from chartproof.claims.engine import Engine
from chartproof.claims.grid import Line, Side, Spot
from chartproof.claims.parse import Passage
from chartproof.claims.resources import words
from chartproof.claims.sentences import split
from chartproof.claims.verify import verify
from chartproof.critics.code import CodeCritic
from chartproof.writers.planner import ClaimWriter

NAMES = ["Peru", "Kenya", "Norway", "Nepal", "Fiji", "Ghana", "Laos", "Cuba"]
SERIES = ["Wheat", "Barley", "Oats", "Rye", "Maize", "Millet"]
TITLES = ["Harvest", "Harvest (in million euros)", "Harvest (%)", "Harvest (in thousand tons)"]


@st.composite
def tables(draw, timed=None, gaps=True, series=None, unique=False):
    timed = draw(st.booleans()) if timed is None else timed
    height, width = draw(st.integers(2 + unique, 8)), series or draw(st.integers(1, 6))
    number = (
        st.integers(3, 950) if unique else st.integers(-50, 950) | st.integers(0, 9999).map(lambda n: n / 10)
    )
    cell = st.one_of(number, number, number, number, st.just("-")) if gaps else number
    cells = draw(st.lists(cell, min_size=height * width, max_size=height * width, unique=unique))
    assume("-" not in cells[:width] + cells[-width:])
    labels = [str(2001 + at) for at in range(height)] if timed else NAMES[:height]
    rows = [[label, *cells[at * width : (at + 1) * width]] for at, label in enumerate(labels)]
    return [["Year" if timed else "Country", *SERIES[:width]], *rows]


@st.composite
def charts(draw, exact=False, **shape):
    estimated = not exact and draw(st.booleans())
    return Chart.from_rows(draw(tables(**shape)), title=draw(st.sampled_from(TITLES)), estimated=estimated)


def leaves(claim):
    """The simple claims that a conjunction is made of."""
    if isinstance(claim, kinds.Count) and claim.least == len(claim.claims):
        return [leaf for part in claim.claims for leaf in leaves(part)]
    return [claim]


def plain(claim):
    """A claim less what a sentence need not carry: the unit's name, and the digits that were not written."""
    amounts = {
        name: Amount(round(value.value, 6), hedge=value.hedge)
        for name in claim.__dataclass_fields__
        if isinstance(value := getattr(claim, name), Amount)
    }
    if isinstance(claim, kinds.Extreme):
        return replace(claim, members=tuple(sorted(claim.members)))
    if isinstance(claim, kinds.Count):
        return replace(claim, claims=tuple(map(plain, claim.claims)))
    return replace(claim, **amounts)


def read_back(engine, claim):
    text = engine.speaker.sentence([claim])
    parse = engine.parser.read(text, Passage())[0]
    assert not parse.doubts, text
    return text, {plain(leaf) for part in parse.claims for leaf in leaves(part)}


def verdict(chart, text):
    [judgement] = CodeCritic(chart).judge_all([text])
    return judgement.verdict


def altered(claim, grid):
    """Variants of a true claim that cannot be true as well."""
    match claim:
        case (
            kinds.Value(amount=Amount() as amount)
            | kinds.Aggregate(amount=amount)
            | kinds.Share(amount=amount)
        ):
            reach = max(abs(end) for unit in grid.units for end in grid.axis(unit))
            yield replace(claim, amount=replace(amount, value=amount.value + max(reach, 100)))
        case kinds.Extreme():
            yield replace(claim, high=not claim.high)
        case kinds.Rank():
            yield replace(claim, place=1)
        case kinds.Change():
            yield replace(claim, direction="up" if claim.direction == "down" else "down")
        case kinds.Trend(shape="up" | "down"):
            yield replace(claim, shape="up" if claim.shape == "down" else "down")
        case kinds.Comparison():
            yield replace(claim, left=claim.right, right=claim.left, relation="up", by=None)
        case kinds.Crossing(point=int()):  # at some time, each may have passed the other
            yield replace(claim, series=claim.other, other=claim.series)
        case kinds.Count() if claim.least:
            yield replace(claim, least=0, most=0)


@given(charts())
def test_found_claims_verify_and_altered_ones_do_not(chart):
    engine = Engine(chart)
    for finding in engine.findings:
        for claim in finding.claims:
            assert verify(claim, engine.grid).holds
            assert not any(verify(other, engine.grid).holds for other in altered(claim, engine.grid))


@given(charts(), st.sampled_from(["alt", "short", "detailed"]))
def test_every_draft_is_supported_from_its_text(chart, length):
    drafts = ClaimWriter(length).write(chart, 2)
    assert drafts
    for draft in drafts:
        judgements = CodeCritic(chart).judge_all([span.text for span in split(draft)])
        assert {judgement.verdict for judgement in judgements} == {"supported"}, draft
        assert len(judgements) > 1 or length == "alt", (chart.title, chart.estimated, chart.to_rows())


@given(tables(timed=True), st.randoms(use_true_random=False), st.booleans())
def test_a_time_series_reads_the_same_in_any_order(rows, random, across):
    header, *body = rows
    random.shuffle(body)
    other = [header, *body]
    if across and len(header) > 2:
        other = [["Crop", *next(zip(*body, strict=True))], *list(zip(*other, strict=True))[1:]]
    summaries = [ClaimWriter("detailed").write(Chart.from_rows(r, title="Harvest"), 1) for r in (rows, other)]
    assert summaries[0] == [text.replace("crop", "category") for text in summaries[1]]


@given(charts(exact=True, gaps=False))
def test_found_claims_are_read_back_as_they_were_said(chart):
    engine = Engine(chart)
    for claim in (claim for finding in engine.findings[1:] for claim in finding.claims):
        if isinstance(claim, kinds.Extreme) and len(claim.members) > 3:
            continue  # said without their names
        text, read = read_back(engine, claim)
        assert {plain(leaf) for leaf in leaves(claim)} <= read, text


@given(charts(exact=True, timed=True, series=3, gaps=False, unique=True), st.data())
def test_any_claim_is_read_back_as_it_was_said(chart, data):
    """True or false: reading does not lean on the values."""
    engine = Engine(chart)
    grid, say = engine.grid, engine.wording
    series, other = data.draw(st.permutations(range(3)))[:2]
    first, last = sorted(data.draw(st.permutations(grid.items(Side.POINTS)))[:2])
    spot, rival = Spot(series, last), Spot(other, last)
    course, standing = grid.line(Side.POINTS, series), grid.line(Side.SERIES, last)
    amount, high = say.stated(Spot(other, first)), data.draw(st.booleans())
    way = "up" if high else "down"
    low, top = sorted([amount, say.stated(spot)], key=lambda amount: amount.value)
    claims = [
        kinds.Topic(span=(first, last)),
        kinds.Value(spot, amount),
        kinds.Value(spot, None),
        kinds.Extreme(standing, (series,), high),
        kinds.Extreme(course, (last,), high),
        kinds.Rank(standing, (series,), 2, high),
        kinds.Rank(course, (last,), 2, high),
        kinds.Rank(standing, (series,), 2, high, within=True),
        kinds.Comparison((spot,), (rival,), data.draw(st.sampled_from(["up", "down", "same", "similar"]))),
        kinds.Comparison((spot,), (rival,), "apart", Amount(2.5, 0.1, kind="times")),
        kinds.Change(series, first, last, way),
        kinds.Trend(course, way, steady=True),
        kinds.Trend(course, data.draw(st.sampled_from(["flat", "constant", "fluctuating"]))),
        kinds.Crossing(series, other, last),
        kinds.Aggregate(course, data.draw(st.sampled_from(["sum", "mean", "median"])), amount),
        kinds.Range(course, low, top),
        kinds.Count(tuple(kinds.Change(at, first, last, way) for at in range(3)), 2, 2),
    ]
    if grid.units[0].kind != "percent":
        claims.append(kinds.Share(Line(Side.SERIES, last, (series,)), Amount(40, 1, kind="percent")))
    for claim in claims:
        text, read = read_back(engine, claim)
        assert plain(claim) in read, text


@given(charts(exact=True, gaps=False, unique=True), st.data())
def test_a_changed_number_label_or_direction_never_passes(chart, data):
    """No two cells are equal, so each of these edits makes its sentence false."""
    engine = Engine(chart)
    finding = data.draw(st.sampled_from(engine.findings[1:]))
    text = engine.speaker.sentence(finding.claims)
    assert verdict(chart, text) == "supported", text
    opposites = words("synonyms")["opposites"]
    opposites = opposites | {down: up for up, down in opposites.items()}
    is_loose = isinstance(finding.claims[0], kinds.Trend | kinds.Count)  # may be true of other labels too
    is_partial = any(isinstance(claim, kinds.Comparison | kinds.Crossing) for claim in finding.claims)
    for match in re.finditer(r"\d[\d,.]*\d|\w+", text):
        word, new = match[0], None
        if word in NAMES or word in SERIES:
            labels = [label.name for labels in engine.grid.labels for label in labels]
            peers = [name for name in (NAMES if word in NAMES else SERIES) if name in labels]
            new = None if is_loose or is_partial else next((name for name in peers if name not in text), None)
        elif re.fullmatch(r"20\d\d", word):
            new = "1987"
        elif word[0].isdigit():
            new = f"{3 * float(word.replace(',', '')) + 1:.2f}"
        elif not is_loose:
            new = opposites.get(word)
        if new:
            changed = text[: match.start()] + new + text[match.end() :]
            assert verdict(chart, changed) != "supported", f"{text} → {changed}"


VOCABULARY = sorted(
    {
        phrase
        for role, senses in words("lexicon").items()
        if isinstance(senses, dict)
        for group in senses.values()
        for phrase in group[:4]
    }
)
DATA = [
    *NAMES[:3],
    *SERIES[:3],
    "harvest",
    "2001",
    "2002",
    "2003",
    "2000s",
    "0",
    "5",
    "-5%",
    "1e999",
    "€3 million",
]
AMOUNTS = ["1e999", "€3 million", "two", "half", "twice", "doubled", "second", "over", "points"]
OTHERS = ["\n", "\n- ", "\n# ", "\n| ", "**"]
PIECES = st.sampled_from(VOCABULARY) | st.sampled_from(DATA + AMOUNTS + OTHERS)


@settings(max_examples=300)
@given(charts(), st.lists(st.lists(PIECES, min_size=1, max_size=12).map(" ".join) | st.text(), max_size=5))
def test_no_text_crashes_the_critic(chart, pieces):
    text = ". ".join(pieces)
    spans = split(text)
    assert all(text[span.start : span.end] == span.text for span in spans)
    judgements = CodeCritic(chart).judge_all([span.text for span in spans])
    assert all(judgement.reason for judgement in judgements)


@given(st.floats(1, 1e12), st.integers(0, 3), st.floats(1.3, 100))
def test_a_number_fits_its_own_rounding_and_nothing_far_off(true, places, factor):
    step = 10.0**-places
    assume(true > 5 * step)
    stated = Amount(round(true, places), step)
    for hedge in ("exactly", "about"):
        assert replace(stated, hedge=hedge).fits(true)
        assert not replace(stated, hedge=hedge).fits(stated.value * factor)
        assert not replace(stated, hedge=hedge).fits(stated.value / factor)
    assert replace(stated, hedge="over").fits(true) != replace(stated, hedge="at most").fits(true)
