"""The kinds of claim. Each is plain data about the spots of a grid.

To add a kind, add it to `Claim`. mypy then points at each place that must handle it, and a test asks for
its reader.
"""

from dataclasses import dataclass
from typing import Literal

from chartproof.claims.amounts import Amount
from chartproof.claims.derived import Derivation
from chartproof.claims.grid import Line, Side, Spot

Direction = Literal["up", "down"]
Degree = Literal["large", "small"]
Basis = Literal["absolute", "relative"]
Shape = Literal["up", "down", "flat", "constant", "fluctuating", "uneven"]
Relation = Literal["up", "down", "same", "similar", "apart"]
Operation = Literal["sum", "mean", "median"]


@dataclass(frozen=True, slots=True)
class Topic:
    """What the chart is about, with its first and last time and its number of items where stated."""

    span: tuple[int, int] | None = None
    size: tuple[Side, int] | None = None


@dataclass(frozen=True, slots=True)
class Value:
    """A spot holds this amount; with None, the chart leaves it out."""

    spot: Spot
    amount: Amount | None


@dataclass(frozen=True, slots=True)
class Extreme:
    """These members, and no others, are the highest or lowest of a line."""

    line: Line
    members: tuple[int, ...]
    high: bool


@dataclass(frozen=True, slots=True)
class Rank:
    """These members stand in this order from `place` on; with `within`, anywhere up to that place."""

    line: Line
    members: tuple[int, ...]
    place: int
    high: bool = True
    within: bool = False


@dataclass(frozen=True, slots=True)
class Comparison:
    """How the sum of the left spots stands to that of the right ones."""

    left: tuple[Spot, ...]
    right: tuple[Spot, ...]
    relation: Relation
    by: Amount | None = None  # a difference, a percentage of the right side, or a factor
    degree: Degree | None = None


@dataclass(frozen=True, slots=True)
class Change:
    """From one point to another a series moved this way, and further than each of its rivals."""

    series: int
    start: int
    end: int
    direction: Direction
    by: Amount | None = None
    degree: Degree | None = None
    rivals: tuple[tuple[Spot, Spot], ...] = ()
    basis: Basis | None = None  # how it is set against them, if that is said


@dataclass(frozen=True, slots=True)
class Trend:
    """The shape of a line from end to end."""

    line: Line
    shape: Shape
    steady: bool = False


@dataclass(frozen=True, slots=True)
class Crossing:
    """A series passed above another, at this point or at some."""

    series: int
    other: int
    point: int | None


@dataclass(frozen=True, slots=True)
class Aggregate:
    line: Line
    operation: Operation
    amount: Amount


@dataclass(frozen=True, slots=True)
class Share:
    """The members of `part` make up this percentage of their whole."""

    part: Line
    amount: Amount


@dataclass(frozen=True, slots=True)
class Range:
    """The least and greatest values of a line, or the ends of its axis."""

    line: Line
    low: Amount
    high: Amount
    axis: bool = False


@dataclass(frozen=True, slots=True)
class Derived:
    """A claim about a sum of series or the gap between two. Its spots are on a grid of that series alone."""

    derivation: Derivation
    claim: "Claim"


@dataclass(frozen=True, slots=True)
class Count:
    """So many of these claims hold. "Every", "most", "never" and "not" are all counts."""

    claims: tuple["Claim", ...]
    least: int
    most: int


@dataclass(frozen=True, slots=True)
class Readings:
    """The things that an unclear sentence may mean. It is settled only where they agree.

    If the list is not `complete`, they can support the sentence but never refute it.
    """

    claims: tuple["Claim", ...]
    complete: bool = True


Claim = (
    Topic
    | Value
    | Extreme
    | Rank
    | Comparison
    | Change
    | Trend
    | Crossing
    | Aggregate
    | Share
    | Range
    | Derived
    | Count
    | Readings
)


def only_topic(claims: list[Claim]) -> bool:
    return all(isinstance(claim, Topic) for claim in claims)


def every(claims: list[Claim]) -> Claim:
    return claims[0] if len(claims) == 1 else Count(tuple(claims), len(claims), len(claims))


def some(claims: list[Claim]) -> Claim:
    return claims[0] if len(claims) == 1 else Count(tuple(claims), 1, len(claims))


def none(claims: list[Claim]) -> Claim:
    return Count(tuple(claims), 0, 0)
