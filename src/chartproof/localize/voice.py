"""The words of a chart in a language other than English, for the templates of its say.toml.

A label reaches them as a dict that prints as its `name` and that the grammar's filters take. Its `kind` is
"time", "place", "word" (from the language's words.toml) or "quoted".
"""

import re
from collections.abc import Callable
from decimal import Decimal
from functools import cache, partial
from typing import Any

from babel import dates
from jinja2 import Environment

from chartproof.chart import Unit
from chartproof.claims.amounts import Amount
from chartproof.claims.grid import Side
from chartproof.claims.kinds import Topic
from chartproof.claims.nouns import kind_of, measure_of
from chartproof.claims.resources import words
from chartproof.claims.topics import named_series, topic_text
from chartproof.claims.voice import environment
from chartproof.claims.wording import Wording, is_long, written
from chartproof.grammar import formats
from chartproof.grammar.filters import FILTERS, Run
from chartproof.grammar.language import table
from chartproof.grammar.lexicon import Lexicon
from chartproof.grammar.sandbox import RUN
from chartproof.grammar.tags import Tag, parse_tag
from chartproof.localize.labels import place_of, time_of
from chartproof.localize.units import Parts, Units

_MANY = Decimal(1_000_000)  # a unit after a scale word has the form that follows a million
_PLAIN = {"kind": "other", "hedge": "exactly", "brief": False} | dict.fromkeys(
    ("scale", "symbol", "per", "case")
)
_ARTICLE = re.compile(r"([a-z]+'|[a-z]+(?= ))(.*)", re.DOTALL)


class _Label(dict[str, Any]):
    def __str__(self) -> str:
        return str(self["name"])


class _Amount(str):
    """`form(case=..., brief=...)` is the same amount, asked of the template "amount" with those slots."""

    form: Callable[..., str]
    brief: str
    kind: str


class LocalVoice:
    def __init__(self, wording: Wording, language: str, lexicon: Lexicon) -> None:
        self._wording, self._grid, self._lexicon = wording, wording.grid, lexicon
        self._language, self._tag = language, parse_tag(language)
        self._words = _words(self._tag)
        self._units = Units(self._words["units"], self._tag.locale, self._quoted)
        measures, measure = self._words["measures"], measure_of(self._grid)
        self._measure = measures.get(measure.noun) or measures.get(measure.singular, measures["figure"])
        self.warnings: list[str] = []  # of names whose form is a guess

    def fill(self, key: str, /, **slots: object) -> str:
        run = Run(self._tag, self._lexicon, frames=True)
        shared = {RUN: run, "measure": self._measure, "words": self._words}
        text = _environment(self._tag.language).get_template(key).render(shared | slots)
        self.warnings += run.warnings
        return text

    def name(self, side: Side, member: int, /) -> _Label:
        return _Label(self._known(side, member))

    def _known(self, side: Side, member: int) -> dict[str, Any]:
        label = self._grid.labels[side][member]
        if time := time_of(label):
            time |= {
                "kind": "time",
                "spelled": partial(dates.format_date, time["date"], locale=self._tag.locale),
            }
            return time | {"name": self.fill("time", it=time)}
        if place := place_of(self._grid, side, member, self._language):
            return {"kind": "place", **dict(place)}
        own = self._wording.bare_name(side, member)
        if word := self._words["labels"].get(own.lower()):
            return {"kind": "word", **word}
        is_time = self._grid.timed and side is Side.POINTS
        return {"kind": "time" if is_time else "quoted", "grain": "other", "name": self._quoted(own)}

    def amount(self, amount: Amount, unit: Unit, /) -> str:
        kind, digits, scale = written(amount, unit)
        size = Decimal(digits.replace(",", ""))
        count = _MANY if scale else size
        cents = 2 if re.search(r"\.\d0$", digits) else None
        parts = self._units.parts(unit, count) if kind in ("currency", "other") else Parts()
        slots = {
            "kind": kind,
            "hedge": amount.hedge,
            "number": formats.number(self._tag, -size if amount.value < 0 else size, cents),
            "size": size,
            "scale": scale,
            "count": count,
            "symbol": unit.symbol if kind == "currency" else "",
            "unit": parts.unit,
            "per": self._divisor(parts),
        }
        form = partial(self.fill, "amount", **slots, case=None, brief=False)
        text = _Amount(form())
        text.form, text.brief, text.kind = form, form(brief=is_long(unit) or kind != "other"), kind
        return text

    def _divisor(self, parts: Parts) -> dict[str, Any] | None:
        """What follows "per". With a number, it is an amount of its own."""
        if (count := parts.per_count) is None:
            return parts.per
        slots = {"number": formats.number(self._tag, count), "size": count, "count": count, "unit": parts.per}
        return {"name": self.fill("amount", **_PLAIN, **slots), "counted": True}

    def noun(self, side: Side, /) -> object:
        nouns = self._words["nouns"]
        return nouns.get(kind_of(self._grid, side)[0], nouns["category"])

    def topic(self, claim: Topic, /) -> str:
        first, last = (self.name(Side.POINTS, point) for point in claim.span) if claim.span else (None, None)
        size = {"noun": self.noun(claim.size[0]), "number": claim.size[1]} if claim.size else None
        series = [] if size else [self.name(Side.SERIES, member) for member in named_series(self._wording)]
        return self.fill("topic", title=self._title(), first=first, last=last, size=size, series=series)

    def alt(self, lead: str) -> str:
        title = self._title()
        return self.fill("alt", title=title, lead=lead) if title else lead

    def _title(self) -> str | None:
        text = topic_text(self._grid)
        return self._quoted(text) if text else None

    def _quoted(self, text: str) -> str:
        opening, closing = self._words["quotes"]
        inner = re.sub(f"[{opening.strip()}{closing.strip()}]", '"', text)  # so that its end is clear
        return f"{opening}{inner}{closing}"


@cache
def _words(tag: Tag) -> dict[str, Any]:
    """The language's words.toml, with the entries that the tag's region has of its own."""
    usual = words("words", tag.language)
    own: dict[str, Any] = next(
        (one for one in usual.get("varieties", ()) if tag.variety in one["regions"]), {}
    )
    return usual | {name: usual[name] | entries for name, entries in own.items() if name != "regions"}


@cache
def _environment(language: str) -> Environment:
    return environment(language, FILTERS | {"after": partial(_after, language)})


def _after(language: str, phrase: str, preposition: str) -> str:
    """A phrase after a preposition, whose last word fuses with its article: "il 5%" in "più del 5%"."""
    lead, space, last = preposition.rpartition(" ")
    match = _ARTICLE.match(phrase)
    if match and (fused := table(language, "grammar")["contractions"].get(f"{last} {match[1]}")):
        return f"{lead}{space}{fused}{match[2]}"
    return f"{preposition} {phrase}".lstrip()
