"""The words of a chart in a language other than English, for the templates of its say.toml.

A label reaches them as a dict that prints as its `name` and that the grammar's filters take. Its `kind` is
"time", "place", "word" (from the language's words.toml) or "quoted".
"""

import re
from collections.abc import Callable
from decimal import Decimal
from functools import cache, partial
from typing import Any

from babel import dates, numbers
from jinja2 import Environment

from chartproof.chart import Unit
from chartproof.chart.words import load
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
from chartproof.grammar.lexicon import Lexicon
from chartproof.grammar.sandbox import RUN
from chartproof.grammar.tags import parse_tag
from chartproof.localize.labels import place_of, time_of

_MANY = Decimal(1_000_000)  # a unit after a scale word has the form that follows a million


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
        self._words = words("words", self._tag.language)
        measures = self._words["measures"]
        self._measure = measures.get(measure_of(self._grid).noun, measures["figure"])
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
        name, _, per = unit.name.partition(" per ") if kind in ("currency", "other") else ("", "", "")
        slots = {
            "kind": kind,
            "hedge": amount.hedge,
            "number": formats.number(self._tag, -size if amount.value < 0 else size),
            "size": size,
            "scale": scale,
            "count": count,
            "symbol": unit.symbol if kind == "currency" else "",
            "unit": self._unit(name, unit.currency, count),
            # Units are listed in the plural, and "per" takes the singular.
            "per": self._unit(f"{per}s", None, count, otherwise=per) if per else None,
        }
        form = partial(self.fill, "amount", **slots, case=None, brief=False)
        text = _Amount(form())
        text.form, text.brief, text.kind = form, form(brief=is_long(unit) or kind != "other"), kind
        return text

    def _unit(
        self, name: str, currency: str | None, count: Decimal, otherwise: str = ""
    ) -> dict[str, Any] | None:
        """The language's own entry, or else a `name`: Babel's for a currency, a symbol or a quotation."""
        name = words("wording")["unit_spellings"].get(name.lower(), name)
        if known := self._words["units"].get(currency or name.lower()):
            return dict(known)
        if currency:
            return {"name": numbers.get_currency_name(currency, count, self._tag.locale), "code": currency}
        name = otherwise or name
        return (
            {"name": name if name in load("units")["abbreviations"] else self._quoted(name)} if name else None
        )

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
        inner = re.sub(
            f"[{opening.strip()}{closing.strip()}]", '"', text
        )  # so that the quotation's end is clear
        return f"{opening}{inner}{closing}"


@cache
def _environment(language: str) -> Environment:
    return environment(language, FILTERS)
