"""How a sentence leans on the one before it, and how it can be made to stand alone."""

import re
from functools import cache

from chartproof.claims.grid import Grid, Side
from chartproof.claims.parse.sentence import Parse
from chartproof.claims.parse.terms import Group, Names, Quantity, Stretch, plays
from chartproof.claims.resources import words
from chartproof.claims.sentences import marker_of

_PRONOUN = re.compile(
    r"\b(?:it|they|he|she|(?P<possessive>its|their|his|her))\b"
    r"(?! (?:is|was) (?:worth|clear|important|interesting))",
    re.IGNORECASE,
)


def leans_back(sentence: str, parse: Parse, grid: Grid) -> bool:
    """Whether a reader needs the sentence before. Unsure, as of another language, this says yes."""
    if any(doubt.key in ("foreign", "too_long") for doubt in parse.doubts) or connective(sentence):
        return True
    if parse.asserts_nothing:
        return True  # an "it" that follows small talk reaches past it
    if any(isinstance(term, Group) and term.others for term in parse.terms):
        return True
    named = {term.side for term in parse.terms if isinstance(term, Names)}
    named |= {Side.POINTS for term in parse.terms if isinstance(term, Stretch)}
    is_elliptic = bool(named) and any(len(grid.labels[side]) > 1 and side not in named for side in Side)
    return is_elliptic or points_back(parse) or any(plays(term, "previous") for term in parse.terms)


def points_back(parse: Parse) -> bool:
    """Whether "it", "this" or "then" comes before any subject of the sentence's own: a label, or "14%"."""
    for term in parse.terms:
        if isinstance(term, Names | Quantity) and not term.preposition:
            return False
        if any(plays(term, role) for role in ("pronoun", "then", "next", "follow")):
            return True
    return False


def pronoun(sentence: str) -> re.Match[str] | None:
    return _PRONOUN.search(sentence)


def connective(sentence: str) -> tuple[int, int] | None:
    """Where "However, " or ", also," stands, if the sentence has one that ties it to the last."""
    opening, inner = _connectives()
    match = opening.match(sentence, len(marker_of(sentence))) or inner.search(sentence)
    return match.span(1) if match else None


@cache
def _connectives() -> tuple[re.Pattern[str], re.Pattern[str]]:
    choices = "|".join(sorted(words("chat")["connectives"], key=len, reverse=True))
    return (
        re.compile(rf"[*_]*((?:{choices})\b,? +)", re.IGNORECASE),
        re.compile(rf"(, (?:{choices}),| also| too(?=\.$)|, (?:too|however)(?=\.$))"),
    )
