"""The pieces that a sentence is linked into, and that clauses are made of."""

from dataclasses import dataclass, field
from typing import TypeGuard

from chartproof.chart import Period
from chartproof.claims.amounts import Amount
from chartproof.claims.grid import Side

OPEN_ENDED = ("since", "after", "before", "until")  # the prepositions that give only one end of a time


@dataclass(eq=False)
class Term:
    start: int
    end: int
    preposition: str = field(default="", kw_only=True)
    determiner: str = field(default="", kw_only=True)


@dataclass(eq=False)
class Word(Term):
    """A word of the lexicon, a word of the chart's topic (role "topic"), or neither (role "unknown")."""

    role: str
    sense: str = ""
    echo: bool = False  # the title has this word too, so it may only be naming the topic
    size: int = 0  # "the top three"; for an ordinal, its place
    years: float = 0  # how far "a year earlier" or "two months later" reaches


@dataclass
class Mention:
    member: int
    start: int
    end: int
    amount: Amount | None = None  # "Spain (600)"


@dataclass(eq=False)
class Names(Term):
    """One label or a list of them. A time on the axis is a label of the points."""

    side: Side
    mentions: list[Mention]

    @property
    def members(self) -> tuple[int, ...]:
        return tuple(mention.member for mention in self.mentions)


@dataclass(eq=False)
class Group(Term):
    """Labels by description: "every year", "three countries", "the others"."""

    side: Side
    quantifier: str = "every"
    count: Amount | None = None
    others: bool = False
    size: int = 0  # of how many, if it says


@dataclass(eq=False)
class Stretch(Term):
    """The points from one time to another. An `enclosing` one has one name: "the 1990s"."""

    first: int
    last: int
    enclosing: bool = False
    period: Period | None = None  # of an enclosing one


@dataclass(eq=False)
class Date(Term):
    """A time that is not on the axis."""

    period: Period


@dataclass(eq=False)
class Quantity(Term):
    """One amount or a list of them."""

    amounts: list[Amount]
    joined: bool = False  # added to its clause after a comma or "with"
    level: bool = False  # "below 20%" is where a move ends, never how far it goes
    versus: bool = False  # "52% vs. 41%": one amount for each party of a comparison
    plus: bool = False  # "+20%" is no fall

    @property
    def amount(self) -> Amount:
        return self.amounts[0]


def plays(term: Term | None, role: str, *senses: str) -> TypeGuard[Word]:
    return isinstance(term, Word) and term.role == role and (not senses or term.sense in senses)


class UnreadError(Exception):
    """A clause gives no claim to verify. `key` names a reason; `terms` are the words at fault."""

    def __init__(self, key: str, *terms: Term) -> None:
        self.key = key
        self.terms = terms
