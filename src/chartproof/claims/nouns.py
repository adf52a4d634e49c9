"""What a summary calls the chart's topic, its measure and its rows."""

import re
from dataclasses import dataclass

from chartproof.claims.grid import Grid, Side
from chartproof.claims.resources import words
from chartproof.claims.tokens import tokenize

LONGEST_COUNTED = 4  # words: "number of mobile users"

_WORD = re.compile(r"[\w'’.-]+")
_PLACE = re.compile(r"([^:]{2,40}): (.+)")
_NOT_A_PHRASE = re.compile(r"[?!:;|“”\"*_`]|(?<!\b[A-Z])\. [A-Z]| - ")
_POSSESSIVE = re.compile(r"['’]s\b")


@dataclass(frozen=True, slots=True)
class Measure:
    noun: str  # "the highest share"
    subject: str  # "the share rose", "revenue rose"
    singular: str  # "the share for Spain was": "figure" stands in for "sales"


def measure_of(grid: Grid) -> Measure:
    """A known noun for what is measured, else "figure"."""
    nouns, figure = words("nouns"), words("wording")["figure"]
    header = grid.labels[Side.SERIES][0].name if grid.lone else grid.chart.measure
    sources = [header, split_place(grid.chart.topic)[1]]
    said = set(_WORD.findall(" ".join(sources).lower()))
    known = nouns["counted"] if grid.units[0].kind == "percent" else (*nouns["uncounted"], *nouns["counted"])
    # "GDP" would misname "GDP per capita" and "GDP growth".
    is_plain = said.isdisjoint(words("style")["qualifiers"]) and len(grid.units) == 1
    for source in sources if is_plain else ():
        opening = f" {_opening(source).lower()}"
        noun = next(
            (n for n in known if opening.endswith(f" {n.lower()}") and n not in nouns["no_measures"]), ""
        )
        if noun in nouns["uncounted"]:
            return Measure(noun, noun, figure if noun.endswith("s") else noun)
        counts = (
            re.fullmatch(rf"{noun} of [a-z ]+", header[:1].lower() + header[1:]) if noun == "number" else None
        )
        if counts and len(header.split()) <= LONGEST_COUNTED:
            return Measure(counts[0], _definite(counts[0]), noun)
        if noun:
            return Measure(noun, _definite(noun), noun)
    return Measure(figure, _definite(figure), figure)


def split_place(topic: str) -> tuple[str, str]:
    """The place and the rest of "Sweden: Birth rate". Any other title is left whole."""
    match = _PLACE.fullmatch(topic)
    is_place = match and [token.place for token in tokenize(match[1])] == [True]
    if not match or not is_place:
        return "", topic
    return _definite(match[1]) if match[1] in words("style")["with_article"] else match[1], match[2]


def inside_sentence(title: str) -> str | None:
    """A title as a noun phrase, or None if it may be a name, a headline or a question."""
    topic = None if _NOT_A_PHRASE.search(title) else _uncapitalized(title)
    if not topic:
        return None
    nouns, opening = words("nouns"), _opening(topic)
    first, last = topic.split()[0], opening.rpartition(" ")[2]
    is_definite = (
        first in nouns["superlatives"] or last in nouns["counted"] or topic.startswith(f"{opening} of ")
    )
    return _definite(topic) if is_definite and first != "the" and not _POSSESSIVE.search(opening) else topic


def _uncapitalized(title: str) -> str | None:
    """Without the capitals that it has only as a title, if it can be told which those are."""
    parts = _WORD.findall(title)
    if not parts or not title[0].isalpha():
        return None
    nouns = words("nouns")
    common = {w.lower() for group in ("common", "counted", "uncounted", "superlatives") for w in nouns[group]}
    first, long = parts[0], [part for part in parts[1:] if len(part) > 3 and not part.isupper()]
    if long and all(part[0].isupper() for part in long) and " in " not in title:  # Title Case hides names
        is_common = all(part.lower() in common or part.isupper() for part in (first, *long))
        return (
            _WORD.sub(lambda word: word[0] if word[0].isupper() else word[0].lower(), title)
            if is_common
            else None
        )
    if first.isupper() or first.islower() or _POSSESSIVE.search(first):
        return title
    opens_name = len(parts) > 1 and parts[1].istitle() and first.lower() not in nouns["superlatives"]
    return title[0].lower() + title[1:] if first.lower() in common and not opens_name else None


def kind_of(grid: Grid, side: Side) -> tuple[str, str]:
    """What one label of a side is, and what several are."""
    plurals, period = words("nouns")["plurals"], grid.labels[side][0].period
    if grid.timed and side is Side.POINTS and period:
        one: str = period.grain
    else:
        one = grid.chart.dimension.lower() if side is grid.row_side else ""
        one = "" if one in words("lexicon")["grain"] else one  # a header that its rows belie
    one = one if one in plurals else next(iter(plurals))
    return one, plurals[one]


def _definite(noun: str) -> str:
    return str(words("wording")["definite"]).format(noun)


def _opening(text: str) -> str:
    """The noun phrase that opens a title: "Youth unemployment rate" of "Youth unemployment rate in Spain"."""
    ends = "|".join(words("nouns")["ends"])
    return re.split(rf" (?:{ends})\b|[,(]| \d", text, maxsplit=1)[0].strip()
