"""What a summary calls the chart's topic, its measure and its rows."""

import re
from dataclasses import dataclass

from chartproof.claims.grid import Grid, Side
from chartproof.claims.resources import words

_WORD = re.compile(r"[\w'’.-]+")
_PLACE = re.compile(r"([^:]{2,40}): (.+)")


@dataclass(frozen=True, slots=True)
class Measure:
    noun: str  # "the highest share"
    subject: str  # "the share rose", "revenue rose"


def measure_of(grid: Grid) -> Measure:
    """A known noun for what is measured, else "figure"."""
    chart, nouns, clauses = grid.chart, words("nouns"), words("say")["clauses"]
    sources = [grid.labels[Side.SERIES][0].name] if grid.lone else [chart.measure]
    sources.append(split_place(chart.topic)[1])
    said = set(_WORD.findall(" ".join(sources).lower()))
    # "GDP" would misname "GDP per capita" and "GDP growth".
    is_plain = said.isdisjoint(words("style")["qualifiers"]) and len(grid.units) == 1
    for head in map(_opening, sources) if is_plain else ():
        for noun in (*nouns["uncounted"], *nouns["counted"]):
            if f" {head}".lower().endswith(f" {noun.lower()}") and noun not in nouns["no_measures"]:
                return Measure(noun, clauses["the"].format(noun) if noun in nouns["counted"] else noun)
        if head:
            break
    return Measure(clauses["figure"], clauses["the"].format(clauses["figure"]))


def split_place(topic: str) -> tuple[str, str]:
    """ "Sweden: Birth rate" is about a place. Any other title is left whole."""
    from chartproof.claims.parse.tokens import tokenize

    match = _PLACE.fullmatch(topic)
    tokens = tokenize(match[1]) if match else []
    return (match[1], match[2]) if match and len(tokens) == 1 and tokens[0].place else ("", topic)


def inside_sentence(topic: str) -> str | None:
    """A title as a noun phrase, or None if it may be a name, a headline or a question."""
    nouns, parts = words("nouns"), _WORD.findall(topic)
    if not parts or re.search(r"[?!:;|“”\"*_`]|\. [A-Z]| - ", re.sub(r"\b(?:[A-Z]\.){2,}", "", topic)):
        return None
    first, long = parts[0], [part for part in parts[1:] if len(part) > 3 and not part.isupper()]
    known = {
        word.lower() for group in ("common", "counted", "uncounted", "superlatives") for word in nouns[group]
    }
    if long and all(part[0].isupper() for part in long):
        if not all(part.lower() in known for part in (first, *long) if not part.isupper()):
            return None  # Title Case hides which words are names
        topic = _WORD.sub(lambda word: word[0] if word[0].isupper() else word[0].lower(), topic)
    elif first.lower() == "the" or (first.lower() in known and not first.isupper()):
        if (
            len(parts) > 1
            and parts[1][0].isupper()
            and not parts[1].isupper()
            and first.lower() not in nouns["superlatives"]
        ):
            return None  # "New York", "National Hockey League"
        topic = topic[0].lower() + topic[1:]
    elif not (first.isupper() or first.islower() or re.search(r"['’]s$", " ".join(parts[:1]))):
        return None
    opening = _opening(topic)
    last, after = opening.split()[-1:], topic[len(opening) :].split()[:1]
    definite = (
        first.lower() in nouns["superlatives"] or after == ["of"] or (last and last[0] in nouns["counted"])
    )
    bare = first.lower() == "the" or re.search(r"['’]s\b", opening)
    return str(words("say")["definite"]).format(topic) if definite and not bare else topic


def kind_of(grid: Grid, side: Side) -> tuple[str, str]:
    """What one label of a side is, and what several are."""
    plurals = words("nouns")["plurals"]
    period = grid.labels[side][0].period
    if grid.timed and side is Side.POINTS:
        one = period.grain if period and period.grain in plurals else "category"
    elif side is grid.row_side:
        named = grid.chart.dimension.lower()
        one = named if named in plurals and named not in words("lexicon")["grain"] else "category"
    else:
        one = "series"
    return one, plurals[one]


def _opening(text: str) -> str:
    """The noun phrase that opens a title: "Youth unemployment rate" of "Youth unemployment rate in Spain"."""
    ends = "|".join(words("nouns")["ends"])
    return re.split(rf" (?:{ends})\b|[,(]| \d", text, maxsplit=1)[0].strip()
