"""What a language gives the speaker: its templates, and words for the chart's names and amounts."""

from collections.abc import Callable, Mapping
from functools import cache
from typing import Protocol

from jinja2 import Environment, FunctionLoader, StrictUndefined, pass_context
from jinja2.runtime import Context

from chartproof.chart import Unit
from chartproof.claims.amounts import Amount
from chartproof.claims.grid import Grid, Side
from chartproof.claims.kinds import Topic
from chartproof.claims.nouns import kind_of, measure_of
from chartproof.claims.resources import words
from chartproof.claims.topics import topic_clause
from chartproof.claims.wording import Wording, listed, ordinal, spelled


class Voice(Protocol):
    """Names, amounts and nouns are whatever the language's own templates need them to be."""

    def fill(self, key: str, /, **slots: object) -> str:
        """The template of that key in the language's say.toml."""

    def name(self, side: Side, member: int, /) -> object: ...

    def amount(self, amount: Amount, unit: Unit, /) -> object: ...

    def noun(self, side: Side, /) -> object:
        """What the labels of a side are: countries, years."""

    def topic(self, claim: Topic, /) -> str: ...


def environment(language: str, filters: Mapping[str, Callable[..., object]]) -> Environment:
    """A language's templates. They are ours, and what a chart says only ever reaches them as a value."""
    templates = Environment(loader=FunctionLoader(words("say", language).get), undefined=StrictUndefined)
    templates.filters.update(filters, say=_say)
    return templates


@pass_context
def _say(context: Context, it: object, key: str, /, **slots: object) -> str:
    return context.environment.get_template(key).render(context.parent | slots, it=it)


class _Name(str):
    when: str
    is_people: bool  # "Men fell" would say something else


class _Amount(str):
    brief: str


class English:
    def __init__(self, wording: Wording) -> None:
        self._say = wording
        self._grid: Grid = wording.grid
        self._measure = measure_of(wording.grid)

    def fill(self, key: str, /, **slots: object) -> str:
        return _english().get_template(key).render(slots, measure=self._measure)

    def name(self, side: Side, member: int, /) -> str:
        name = _Name(self._say.name(side, member))
        name.when = self._say.when(member) if self._grid.timed and side is Side.POINTS else ""
        name.is_people = name.lower() in words("nouns")["people"]
        return name

    def amount(self, amount: Amount, unit: Unit, /) -> str:
        text = _Amount(self._say.amount(amount, unit))
        text.brief = self._say.amount(amount, unit, brief=True)
        return text

    def noun(self, side: Side, /) -> dict[str, str]:
        return dict(zip(("one", "many"), kind_of(self._grid, side), strict=True))

    def topic(self, claim: Topic, /) -> str:
        return topic_clause(claim, self._say)


@cache
def _english() -> Environment:
    return environment(
        "en", {"listed": lambda parts: listed(list(parts)), "ordinal": ordinal, "spelled": spelled}
    )
