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
_PLAIN_SCALES: dict[str, int] = _WORDS["scales"] | {  # "100 million", "tens of thousands"
    f"{factor} {word}{plural}": more + _WORDS["scales"][word]
    for factor, more in _WORDS["factors"].items()
    for word in ("thousand", "million", "billion")
    for plural in ("", "s")
}
_SCALES: dict[str, int] = _PLAIN_SCALES | _WORDS["money_scales"]
_SCALE = any_of(_SCALES)
_SCALE_PLACES = [
    re.compile(pattern, re.IGNORECASE)
    for pattern in (
        rf"(?P<scale>{_SCALE})\.?(?: of| de)?(?: d['’]| |$|(?=[$€£¥])|(?=(?-i:[A-Z]{{3}}$)))(?P<rest>.*)",
        rf"(?P<rest>.+?)(?:,? (?:in )?|(?<=[$€£¥₹])|(?<=(?-i:^[A-Z]{{3}})))(?P<scale>{_SCALE})\.?",
    )
]
_PER = re.compile(r" per (?!cent\b)| ?/ ?")
_BASE = rf"(?:[\d,]+k?|{any_of(_WORDS['scales'])})"
_RATE = re.compile(  # "per 1,000 inhabitants", "births per woman"
    rf"per {_BASE}(?: [a-z-]+){{0,2}}|(?:[a-z]+ )?[a-z]{{3,}}s per (?:{_BASE} )?[a-z-]+(?: [a-z-]+)?", re.I
)
_PERCENT = re.compile(rf"(?:as )?(?:an? )?{any_of(_WORDS['percent'])}(?: (?!point|pts)(?P<of>.+))?", re.I)
_MEASURE = re.compile(
    rf"(?i:(?:{any_of(_WORDS['modifiers'])}[ -])*)"
    rf"(?:(?i:{any_of(_WORDS['measures'])})|{any_of(_WORDS['abbreviations'])})(?: of .+| CO[2₂].*)?"
)
_NOUNS = re.compile(r"[^\W\d][\w.-]+(?: [\w.-]+){0,4}")
_SENSES = [(sense["forms"], sense["means"], mentions(sense["near"])) for sense in _WORDS["senses"]]

_BRACKETS = re.compile(r" ?[(\[]([^()\[\]]+)[)\]]")
_IN = re.compile(r"(?:^|,? (?<!\bone )(?<!\b1 ))(?=in |en mil)", re.IGNORECASE)
_NOTE_END = re.compile(rf" {any_of(_WORDS['stops'])}\b|[,;:] | [(\[–-]|,? \d{{4}}$|$")
_LAST_CLAUSE = re.compile(r"(.*)(?:[,;:]| [–—|-]) (.+)")
_RANGE = re.compile(  # "500 - 1,000", "$1 million - $10 million"
    r"(?<![\w.,])(?!(?:19|20)\d\d )\d[\d.,]*\S{0,2}(?: \S+){0,2} [–—-] \D{0,4}[1-9](?!.*[,;:] )"
)
_ODDS = re.compile(r"\d{1,3} in \d")  # "2 in 1,000"
_LARGE_AMOUNT = re.compile(r"10(?!00\b)")  # unlike "USD 1000", a bare "$100,000" is no scale
_MONEY_OR_PERCENT = re.compile(
    rf"[%$€£¥₹]|\b(?:[A-Z]{{3}}|pct|percent|{any_of(_WORDS['lower_case_codes'])})\b"
)
_LEADING_PERCENT = re.compile(
    rf"(?:^|: | as (?:an? )?)(?:annual )?{any_of(_WORDS['percent'])} (?P<points>point)?", re.IGNORECASE
)
_LEADING_SCALE = re.compile(r"((?:thousand|million|billion|trillion)s) of (\S+(?: \S+)?)", re.IGNORECASE)
_SCALE_IN_NOTE = re.compile(
    r"(?:\(|\b[ie]n )(?:(?!per )[\w$€£]+ ){0,2}(?:thousand|million|billion|trillion)s?\b(?!-)", re.IGNORECASE
)
_STUDIED = re.compile(  # "Trust in people", "Deaths in 100,000 births"
    rf"in (?:{any_of(_WORDS['populations'])}\b|10{{1,2}},000 (?!.*(?:yuan|won|yen|tons|tonnes|units)))", re.I
)
_AGE = re.compile(r"\bby age(?: group)?$", re.IGNORECASE)


@lru_cache(maxsize=4096)
def parse_unit(phrase: str) -> Unit | None:
    """The unit that the whole phrase names: "million U.S. dollars", "$m", "%", "kg", "1,000s"."""
    head, *per = _PER.split(phrase, maxsplit=1)
    unit = _scaled(head) or _measure(head)
    if unit and per and unit.kind in ("currency", "other"):
        tail = phrase.removeprefix(head) if head in _WORDS["abbreviations"] else f" per {per[0]}"
        return unit.model_copy(update={"name": unit.name + tail, "symbol": ""})
    return None if per and unit and unit.kind == "none" else unit


def _measure(text: str) -> Unit | None:
    if text.lower() in _WORDS["points"] and text not in _WORDS["wordlike"]:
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
        if word == "t" and not match.start("scale"):
            word = "k"  # "TEUR" is thousands, though "$4T" is trillions
        if unit and (unit.kind == "currency" or (word in _PLAIN_SCALES and unit not in (PERCENT, POINTS))):
            return unit.model_copy(update={"scale": 10.0 ** _SCALES[word]})
    return None


def _lower_first(text: str) -> str:
    return text.lower() if (text.istitle() or text == text.capitalize()) and "." not in text else text


def is_wordlike(text: str) -> bool:
    """Whether the text, standing alone, is more often something else than a unit: "AMD", "Won"."""
    return text in _WORDS["wordlike"] or text.lower() in _WORDS["wordlike"]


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
        phrase = re.sub(r"(?i)^(?:in|en) ", "", note)
        if phrase == note and _is_remark(note, rest):
            continue
        if phrase in _WORDS["states"] and not (f"({note})" in text and sense_of(phrase, rest)):
            continue
        unit = sense_of(phrase, rest) or parse_unit(phrase)
        if not unit and f"({note})" in text and _RATE.fullmatch(phrase):
            return text, Unit(kind="other", name=_lower_first(phrase))  # a rate says what is measured
        if not unit or (unit.name == "years" and _AGE.search(rest)):
            continue
        if meant := unit.kind == "other" and sense_of(unit.name, rest):  # "Price in pounds"
            unit = meant.model_copy(update={"scale": unit.scale * meant.scale})
        percent = _PERCENT.fullmatch(phrase)
        if percent and percent["of"]:
            return text, unit  # "% of GDP" says what is measured, so it stays
        name, more = split_note(rest.strip(" ,;:-–"))  # "Revenue in euros (millions)"
        return name, inherit(unit, more) if "none" in (unit.kind, more.kind) else unit
    if leading := _LEADING_PERCENT.search(text):
        return text, POINTS if leading["points"] else PERCENT
    if leading := _LEADING_SCALE.match(text):  # "Billions of dollars spent on ads"
        named = _measure(leading[2]) or _measure(leading[2].split()[0]) or NO_UNIT
        return text, named.model_copy(update={"scale": 10.0 ** _SCALES[leading[1].lower()]})
    return text, NO_UNIT


def bracketed_units(text: str) -> list[Unit]:
    """The unit of every pair of brackets that names one."""
    notes = _BRACKETS.findall(text[:_LONGEST_HEADING])
    found = (parse_unit(note.removeprefix("in ")) for note in notes if not is_wordlike(note))
    return [unit for unit in found if unit]


def has_unread_scale(name: str, unit: Unit) -> bool:
    """Whether what is left of a heading still seems to give a scale."""
    return unit.scale == 1 and len(name) <= _LONGEST_HEADING and bool(_SCALE_IN_NOTE.search(name))


def _is_remark(note: str, rest: str) -> bool:
    """Whether what could be a unit is something else: "(AMD)", "(1,000 respondents)", "Euro (EUR)"."""
    if is_wordlike(note):
        return True
    if counted := re.fullmatch(r"10{0,2},?000 (.+)", note):
        return not _measure(counted[1]) or counted[1] in _WORDS["populations"]
    initials = "".join(word[0] for word in re.findall(r"\w+", rest)).upper()
    return note.isupper() and ((len(note) > 2 and note in initials) or bool(parse_currency(rest)))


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
        end = _NOTE_END.search(text, match.end() + 3)
        note = text[match.end() : end.start()] if end else ""
        if end and not _STUDIED.match(note) and not _ODDS.match(text):
            yield text[: match.start()] + text[end.start() :], note
    if (clause := _LAST_CLAUSE.fullmatch(text)) and not _RANGE.search(text):
        yield clause[1], clause[2]
    words = text.split()
    for count in (2, 1):
        if len(words) > count and _MONEY_OR_PERCENT.search(note := " ".join(words[-count:])):
            before = words[-count - 1].lower()
            ends_amount = before[-1].isdigit() or before.endswith("illion") or _LARGE_AMOUNT.search(note)
            if before not in _WORDS["links"] and not ends_amount:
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
