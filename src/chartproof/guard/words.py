"""What the guard says, and the talk that it leaves alone, from words.toml."""

import re
import tomllib
from collections.abc import Sequence
from importlib.resources import files
from typing import Any

from chartproof.chart.words import any_of
from chartproof.claims.parse.terms import Names, Quantity, Term
from chartproof.errors import InputError

WORDS: dict[str, Any] = tomllib.loads((files("chartproof.guard") / "words.toml").read_text("utf-8"))

_TALK = WORDS["talk"]
_CUES = frozenset(_TALK["cues"])
_KNOWN = _CUES | frozenset(_TALK["words"])
_JOINED = re.compile("|".join(rf"\b{phrase}\b" for phrase in _CUES if " " in phrase))
_PLAN = re.compile(  # one short clause
    rf"(?:{any_of(_TALK['preludes'])},? )*{any_of(_TALK['intentions'])} (?:{any_of(_TALK['preludes'])} )?"
    rf"{any_of(_TALK['look_ups'])}(?: [\w'.-]*\w){{0,14}}[.!…]*"
)


def error(key: str, **slots: object) -> InputError:
    return InputError(WORDS["errors"][key].format(**slots))


def is_talk(sentence: str, terms: Sequence[Term]) -> bool:
    """Whether it is about the conversation: "Sorry, my mistake", "Let me look up Solar in 2019"."""
    text = sentence.lower().replace("’", "'")
    rest, phrases = _JOINED.subn(" ", text)
    said = set(re.findall(r"\w+(?:'\w+)?|[<>=%↑↓▲▼📈📉]", rest))
    if _PLAN.fullmatch(text) and said.isdisjoint(_TALK["clauses"]):
        return not any(isinstance(term, Quantity) for term in terms)
    names_a_label = any(isinstance(term, Names) for term in terms)
    return said <= _KNOWN and bool(phrases or said & _CUES) and not names_a_label
