"""What earlier clauses and sentences leave for later ones to lean on."""

from dataclasses import dataclass, replace

from chartproof.claims.derived import Derivation
from chartproof.claims.grid import Line, Side

MOST_REMEMBERED = 200  # labels


@dataclass(frozen=True, slots=True)
class Standing:
    """How far down a ranking the text has got, for "followed by"."""

    line: Line
    high: bool
    named: tuple[int, ...]
    place: int  # the next one


@dataclass(frozen=True, slots=True)
class Context:
    subjects: tuple[tuple[int, ...], ...] = ((), ())  # by side: the labels last spoken of
    mentioned: frozenset[tuple[Side, int]] = frozenset()  # "the others" are all but these
    stretch: tuple[int, int] | None = None
    standing: Standing | None = None
    fresh: frozenset[Side] = frozenset()  # the sides whose subject this sentence has set
    forecasting: bool = False  # this sentence has said that it speaks of a forecast
    closing: tuple[Side, tuple[int, ...]] | None = None  # the labels that ended the last clause, for "which"
    lost: bool = False  # the last subject was something that the chart does not have
    derived: Derivation | None = None  # the last subject was this sum or gap

    def at_the_time_of(self, other: "Context") -> "Context":
        return replace(
            self,
            subjects=(self.subjects[Side.SERIES], other.subjects[Side.POINTS]),
            stretch=other.stretch,
            fresh=self.fresh & (other.fresh | {Side.SERIES}),
        )

    def focused(self, side: Side, members: tuple[int, ...], *, by_name: bool = True) -> "Context":
        """With these as the labels that "it" means."""
        named = {(side, member) for member in members if by_name and len(self.mentioned) < MOST_REMEMBERED}
        return replace(
            self,
            subjects=tuple(members if of is side else self.subjects[of] for of in Side),
            mentioned=self.mentioned | named,
            fresh=self.fresh | {side},
            derived=None if side is Side.SERIES else self.derived,
        )
