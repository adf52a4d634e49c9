"""What a language must provide, and where its module and tables are found."""

import tomllib
from collections.abc import Collection
from functools import cache
from importlib import import_module
from importlib.resources import files
from importlib.util import find_spec
from typing import Any, Protocol

from chartproof.grammar.entities import Ask, Entity, Features, Form

MODULES = "chartproof.grammar.languages"
LONGEST_DETAIL = 500  # characters of the input that a message may repeat


class Grammar(Protocol):
    """The rules of one language.

    An entity arrives with all that the caller and the lexicons know of it, and a case is one of `cases`.
    """

    @property
    def cases(self) -> Collection[str]:
        """The names of its cases; empty if it has none."""

    def inflect(self, entity: Entity, ask: Ask, /) -> Form:
        """The best form. Its source is "rules", or "dictionary" if a morphology library knew every word."""

    def frame(self, entity: Entity, ask: Ask, /) -> str | None:
        """Words that answer `ask` around the unchanged name ("в городе X"), if its type allows any."""

    def features(self, entity: Entity, /) -> tuple[Features, bool]:
        """The entity's features with gender and number filled in, and whether these two are a guess."""

    def agree(self, word: str, features: Features, case: str | None, /) -> Form:
        """An adjective, participle or verb, given in the masculine singular, made to agree."""


@cache
def grammar_of(language: str) -> Grammar:
    """The language's own module, or else the grammar that knows only what a signature says."""
    if not find_spec(f"{MODULES}.{language}"):
        general: Grammar = import_module(f"{MODULES}.signatures").SignatureGrammar(language)
        return general
    grammar: Grammar = import_module(f"{MODULES}.{language}").grammar
    return grammar


def has_table(language: str, name: str) -> bool:
    return (files("chartproof.grammar") / "data" / language / f"{name}.toml").is_file()


@cache
def table(language: str, name: str) -> dict[str, Any]:
    """The data file `data/<language>/<name>.toml`."""
    return tomllib.loads(
        (files("chartproof.grammar") / "data" / language / f"{name}.toml").read_text("utf-8")
    )


def message(key: str, /, **details: object) -> str:
    wording: str = table("general", "messages")[key]
    return wording.format(**{name: _clipped(detail) for name, detail in details.items()})


def _clipped(detail: object) -> object:
    return f"{detail[:LONGEST_DETAIL]}…" if isinstance(detail, str) and detail[LONGEST_DETAIL:] else detail
