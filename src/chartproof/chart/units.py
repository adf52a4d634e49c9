"""Units and scales: in a phrase, in a heading's note, and inherited from one by another."""

import re
from collections.abc import Iterator
from functools import lru_cache

from chartproof.chart.currencies import narrows, parse_currency
from chartproof.chart.model import Unit
from chartproof.chart.words import any_of, load, mentions

NO_UNIT = Unit()
PERCENT = Unit(kind="percent", name="percent")
POINTS = Unit(kind="points", name="percentage points")
_LONGEST_HEADING = 400

_WORDS = load("units")
_SCALES: dict[str, int] = _WORDS["scales"] | _WORDS["money_scales"]
_SCALE = any_of(_SCALES)
_SCALE_PLACES = [
    re.compile(pattern, re.IGNORECASE)
    for pattern in (
        rf"(?P<scale>{_SCALE})\.?(?: of)?(?: |$|(?=[$€£¥])|(?=(?-i:[A-Z]{{3}}$)))(?P<rest>.*)",
        rf"(?P<rest>.+?)(?:,? (?:in )?|(?<=[$€£¥₹])|(?<=(?-i:^[A-Z]{{3}})))(?P<scale>{_SCALE})\.?",
    )
]
_PER = re.compile(r" per (?!cent\b)| ?/ ?")
_PERCENT = re.compile(rf"(?:as )?(?:an? )?{any_of(_WORDS['percent'])}(?: (?!point|pts)(?P<of>.+))?", re.I)
_MEASURE = re.compile(
    rf"(?i:(?:{any_of(_WORDS['modifiers'])}[ -])*)"
    rf"(?:(?i:{any_of(_WORDS['measures'])})|{any_of(_WORDS['abbreviations'])})(?: of .+| CO[2₂].*)?"
)
_NOUNS = re.compile(r"[^\W\d][\w.-]+(?: [\w.-]+){0,4}")
_SENSES = [(sense["forms"], sense["means"], mentions(sense["near"])) for sense in _WORDS["senses"]]

_BRACKETS = re.compile(r" ?[(\[]([^()\[\]]+)[)\]]")
_IN = re.compile(r"(?:^|,? (?<!\bone )(?<!\b1 ))(?=in )", re.IGNORECASE)
_NOTE_END = re.compile(rf" {any_of(_WORDS['stops'])}\b|[,;:] | [(\[–-]|,? \d{{4}}$|$")
_LAST_CLAUSE = re.compile(r"(.*)(?:[,;:]| [–—|-]) (.+)")
_MONEY_OR_PERCENT = re.compile(
    rf"[%$€£¥₹]|\b(?:[A-Z]{{3}}|pct|percent|{any_of(_WORDS['lower_case_codes'])})\b"
)
_LEADING_PERCENT = re.compile(rf"(?:^|: )(?:annual )?{any_of(_WORDS['percent'])} (?P<points>point)?", re.I)
_AGE = re.compile(r"\bby age(?: group)?$", re.IGNORECASE)


@lru_cache(maxsize=4096)
def parse_unit(phrase: str) -> Unit | None:
    """The unit that the whole phrase names: "million U.S. dollars", "$m", "%", "kg", "1,000s"."""
    head, *per = _PER.split(phrase, maxsplit=1)
    unit = _measure(head) or _scaled(head)
    if unit and per and unit.kind in ("currency", "other"):
        tail = phrase.removeprefix(head) if head in _WORDS["abbreviations"] else f" per {per[0]}"
        return unit.model_copy(update={"name": unit.name + tail, "symbol": ""})
    return None if per and unit and unit.kind == "none" else unit


def _measure(text: str) -> Unit | None:
    if text.lower() in _WORDS["points"]:
        return POINTS
    if _PERCENT.fullmatch(text):
        return PERCENT
    if _MEASURE.fullmatch(text):
        return Unit(kind="other", name=text if text in _WORDS["abbreviations"] else _lower_first(text))
    return parse_currency(text) if text else None


def _scaled(text: str) -> Unit | None:
    for place in _SCALE_PLACES:
        if not (match := place.fullmatch(text)):
            continue
        word, rest = match["scale"].lower(), match["rest"]
        unit = _measure(rest) if rest else NO_UNIT
        if not unit and not match.start("scale") and len(word) > 1 and _NOUNS.fullmatch(rest):
            unit = Unit(kind="other", name=_lower_first(rest))  # after a scale, any noun is what is counted
        if unit and (unit.kind == "currency" or (word in _WORDS["scales"] and unit not in (PERCENT, POINTS))):
            return unit.model_copy(update={"scale": 10.0 ** _SCALES[word]})
    return None


def _lower_first(text: str) -> str:
    return text.lower() if text.istitle() and "." not in text else text


def sense_of(form: str, context: str) -> Unit | None:
    """The unit of a short form that only its context explains: "m" beside "Height" or beside "Users"."""
    for forms, means, near in _SENSES:
        if form in forms and near.search(context):
            return parse_unit(means) if means else Unit(kind="other", name=form)
    return None


def split_note(text: str) -> tuple[str, Unit]:
    """A heading without its unit note, and the unit. "Revenue ($m)" is "Revenue" in millions of dollars."""
    if len(text) > _LONGEST_HEADING:
        return text, NO_UNIT
    for rest, note in _possible_notes(text):
        phrase = re.sub(r"(?i)^in ", "", note)
        if phrase == note and (phrase in _WORDS["wordlike_codes"] or re.match(r"1,?000\b", phrase)):
            continue  # "(AMD)", "(1,000 respondents)"
        unit = sense_of(phrase, rest) or parse_unit(phrase)
        if not unit or (unit.name == "years" and _AGE.search(rest)):
            continue
        percent = _PERCENT.fullmatch(phrase)
        if percent and percent["of"]:
            return text, unit  # "% of GDP" says what is measured, so it stays
        name, more = split_note(rest.strip(" ,;:-–"))  # "Revenue in euros (millions)"
        return name, inherit(unit, more) if "none" in (unit.kind, more.kind) else unit
    if leading := _LEADING_PERCENT.search(text):
        return text, POINTS if leading["points"] else PERCENT
    return text, NO_UNIT


def _possible_notes(text: str) -> Iterator[tuple[str, str]]:
    """Each stretch that may be a note, likeliest first, after the text that would be left."""
    for match in reversed(list(_BRACKETS.finditer(text))):
        before, after = text[: match.start()], text[match.end() :]
        parts = re.split(r"[,;] ", match[1].strip())
        if match[1] == "s" and match[0][0] != " ":
            continue  # "Time zone(s)"
        if len(parts) == 2 and parts[1].removeprefix("in ").lower() in _SCALES:
            yield before + after, match[1]
        for part in parts:
            others = ", ".join(other for other in parts if other != part)
            yield before + (f" ({others})" if others else "") + after, part
    for match in reversed(list(_IN.finditer(text))):
        if end := _NOTE_END.search(text, match.end() + 3):
            yield text[: match.start()] + text[end.start() :], text[match.end() : end.start()]
    if clause := _LAST_CLAUSE.fullmatch(text):
        yield clause[1], clause[2]
    words = text.split(" ")
    for count in (2, 1):
        if len(words) > count and _MONEY_OR_PERCENT.search(note := " ".join(words[-count:])):
            before = words[-count - 1]
            if before.lower() not in _WORDS["links"] and not before[-1].isdigit():
                yield " ".join(words[:-count]), note


def inherit(own: Unit, outer: Unit) -> Unit:
    """Complete a unit from a less specific one. The scale is taken once, and only for the same measure."""
    if own == NO_UNIT:
        return outer
    if own.kind in ("percent", "points") or outer.kind in ("percent", "points"):
        return POINTS if (own, outer) == (PERCENT, POINTS) else own
    if own.kind == "none" or (own.kind == outer.kind == "currency" and narrows(outer, own)):
        measure = outer
    elif outer.kind == "none" or (own.currency or own.name) == (outer.currency or outer.name):
        measure = own
    else:
        return own
    scale = own.scale if own.scale != 1 else outer.scale
    return measure.model_copy(update={"scale": scale, "symbol": own.symbol or measure.symbol})
