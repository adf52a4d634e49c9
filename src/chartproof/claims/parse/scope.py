"""One clause while it is read: which labels it ranges over, and which of its terms are accounted for."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from typing import TypeVar

from chartproof.claims.amounts import Amount
from chartproof.claims.grid import Grid, Line, Side, Spot
from chartproof.claims.kinds import Claim, Count, Readings, Topic, Value, every, none, some
from chartproof.claims.parse.clauses import Clause
from chartproof.claims.parse.context import Context
from chartproof.claims.parse.terms import (
    Group,
    Mention,
    Names,
    Quantity,
    Stretch,
    Term,
    UnreadError,
    Word,
    plays,
)

T = TypeVar("T", bound=Term)

MOST_CLAIMS = 200_000  # in one clause: "every country beat every other" grows with the square
_OPEN = ("since", "after", "before", "until")


@dataclass(frozen=True, slots=True)
class Selection:
    """Labels, and of how many of them the clause holds. "unsaid" leaves open which one is meant."""

    members: tuple[int, ...]
    quantifier: str = "every"
    count: Amount | None = None
    excluded: tuple[int, ...] = ()  # it holds of none of these: "only Spain", "all but Spain"

    def claim(self, read: Callable[[int], Claim]) -> Claim:
        if not self.members:
            raise UnreadError("no_rivals")
        claims = [read(member) for member in self.members]
        size = len(claims)
        match self.quantifier:
            case "every":
                claim = every(claims)
            case "some":
                claim = some(claims)
            case "none":
                claim = none(claims)
            case "several":
                claim = Count(tuple(claims), 2, max(2, size))
            case "most":
                claim = Count(tuple(claims), size // 2 + 1, size)
            case "count" if self.count:
                exact = replace(self.count, step=0)
                fitting = [n for n in range(size + 1) if exact.fits(n)]
                if not fitting:
                    return Count(tuple(claims), size + 1, size + 1)
                claim = Count(tuple(claims), fitting[0], fitting[-1])
            case _:
                claim = claims[0] if size == 1 else Readings(tuple(claims))
        return every([claim, none([read(member) for member in self.excluded])]) if self.excluded else claim


class Scope:
    def __init__(self, clause: Clause, grid: Grid, context: Context) -> None:
        self.clause, self.grid = clause, grid
        self.terms = list(clause.terms)
        self.before = self.after = context
        self.asides: dict[Claim, None] = {}  # claims made in passing, which "not" does not reach
        self.unsure = False  # a guess was made, so the clause may be supported but not refuted
        self.negated = False
        self.bound: dict[Term, int] = {}
        self.points: set[int] = set()  # those that the clause names
        self._used: set[Term] = set()
        self._valued: set[int] = set()
        self._budget = MOST_CLAIMS

    # Taking terms

    def take(self, term: T) -> T:
        self._used.add(term)
        return term

    def peek(self, role: str, *senses: str) -> Word | None:
        return next((term for term in self.terms if plays(term, role, *senses)), None)

    def word(self, role: str, *senses: str) -> Word | None:
        """The first word of a role, taken with any that repeat it: "an upward rise"."""
        first = self.peek(role, *senses)
        if first:
            self._used.update(term for term in self.terms if plays(term, role, first.sense))
        return first

    def sense(self, role: str) -> str:
        word = self.word(role)
        return word.sense if word else ""

    def quantity(self) -> Quantity | None:
        return next((self.take(term) for term in self.terms if isinstance(term, Quantity)), None)

    def labels(self, side: Side) -> list[Names | Group]:
        """The terms that pick labels of a side, as opposed to limiting the time or making an exception."""
        return [
            term
            for before, term in zip([None, *self.terms], self.terms, strict=False)
            if isinstance(term, Names | Group) and term.side is side
            if not plays(before, "except") and not self._is_open(term)
        ]

    @property
    def leftover(self) -> list[Term]:
        unused = [term for term in self.terms if term not in self._used]
        valued = [
            t
            for t in self.terms
            if isinstance(t, Names)
            for m in t.mentions
            if m.amount and id(m) not in self._valued
        ]
        return [*unused, *valued]

    # Time

    def _is_open(self, term: Term) -> bool:
        if not (self.grid.timed and isinstance(term, Names) and term.side is Side.POINTS):
            return False
        return term.preposition in _OPEN or (term.preposition == "from" and self.peek("onward") is not None)

    def stretch(self) -> tuple[int, int] | None:
        """The time that the clause limits itself to: "from 2012 to 2015", "since 2015", "in this period"."""
        first, last, found = 0, len(self.grid.labels[Side.POINTS]) - 1, False
        for term in self.terms:
            if isinstance(term, Stretch):
                start, end = sorted((term.first, term.last))
            elif isinstance(term, Names) and self._is_open(term) and len(term.mentions) == 1:
                start = end = term.members[0]
            else:
                continue
            way = term.preposition if start == end or (isinstance(term, Stretch) and term.enclosing) else ""
            if way in ("after", "before"):
                first, last = (end + 1, last) if way == "after" else (first, start - 1)
            else:
                first = first if way == "until" else max(first, start)
                last = last if way in ("since", "from") else min(last, end)
            self.take(term)
            self.word("onward")
            found = True
        if found:
            self.after = replace(self.after, stretch=(first, last))
            return first, last
        period = self.peek("period")
        return self.before.stretch if period and period.determiner == "this" else None

    def pool(self, side: Side) -> tuple[int, ...]:
        """The labels that are in question. Forecasts are, only where the clause speaks of the future."""
        items = self.grid.items(side)
        if side is Side.SERIES or not self.grid.timed:
            return items
        if stretch := self.stretch():
            inside = tuple(point for point in items if stretch[0] <= point <= stretch[1])
            named = any(isinstance(term, Stretch) for term in self.terms)
            self.points.update(inside[-1:] if named else ())
            items = inside if named else inside or items
            if named:
                return items
        labels = self.grid.labels[side]
        return items if self.peek("future") else tuple(p for p in items if not labels[p].forecast) or items

    def line(self, side: Side, at: int) -> Line:
        whole, pool = self.grid.line(side, at), self.pool(side)
        if len(pool) == len(self.grid.items(side)):
            return whole
        inside = set(pool)
        return Line(side, at, tuple(member for member in whole.members if member in inside))

    # Labels

    def selection(self, term: Names | Group, pool: Sequence[int] | None = None) -> Selection:
        self.take(term)
        side = term.side
        if term in self.bound:
            return Selection((self.bound[term],))
        if isinstance(term, Group):
            return self._group(term, self.pool(side) if pool is None else pool)
        self.focus(side, term.members)
        if side is Side.POINTS:
            self.points.update(term.members)
        quantifier = "none" if self._marks(term, "quantifier", "none") else "every"
        only = self.peek("only")
        if only and self._is_limited(only, term):
            self.take(only)
            rest = (m for m in (self.pool(side) if pool is None else pool) if m not in term.members)
            return Selection(term.members, quantifier, excluded=tuple(rest))
        return Selection(term.members, quantifier)

    def _marks(self, term: Term, role: str, sense: str) -> bool:
        before = self.terms[self.terms.index(term) - 1] if term is not self.terms[0] else None
        return plays(before, role, sense) and bool(self.take(before))

    def _is_limited(self, only: Word, term: Names) -> bool:
        """ "Only Spain" and "only in 2015" limit the next label; "was the only one" limits the subject."""
        after = self.terms[self.terms.index(only) + 1 :]
        names = [t for t in after if isinstance(t, Names)]
        if only.determiner == "the":
            side = (
                Side.POINTS
                if after and plays(after[0], "grain") or self.grid.lone
                else self.grid.category_side
            )
            return term.side is side
        return bool(names) and names[0] is term and not isinstance(after[0], Quantity)

    def _group(self, group: Group, pool: Sequence[int]) -> Selection:
        side, members = group.side, tuple(pool)
        if group.others:
            named = {m for t in self.terms if isinstance(t, Names) and t.side is side for m in t.members}
            named = named or {member for of, member in self.before.mentioned if of is side}
            if not named:
                raise UnreadError("no_antecedent", group)
            members = tuple(member for member in members if member not in named)
            self.unsure = self.unsure or not self.labels(side)[:-1]
        if group.count and group.quantifier != "count":
            recent = self.before.subjects[side]
            if len(recent) == group.count.value != len(members) and not group.others:
                members = recent
            elif len(members) != group.count.value:
                self.asides[Topic(size=(side, int(group.count.value)))] = None
                self.unsure = True
        if group.size and group.size != len(members):
            self.asides[Topic(size=(side, group.size))] = None
        excepted = self._exceptions(side)
        if excepted and group.quantifier != "every":
            raise UnreadError("unread", group)
        members = tuple(member for member in members if member not in excepted)
        if side is not Side.POINTS or not self.grid.timed:
            self.after = replace(
                self.after,
                subjects=_with(self.after.subjects, side, members),
                fresh=self.after.fresh | {side},
            )
        return Selection(members, group.quantifier, group.count, excepted)

    def _exceptions(self, side: Side) -> tuple[int, ...]:
        for before, term in zip(self.terms, self.terms[1:], strict=False):
            if plays(before, "except") and isinstance(term, Names) and term.side is side:
                self.take(before)
                return self.take(term).members
        return ()

    def focus(self, side: Side, members: tuple[int, ...]) -> None:
        """Make these the labels that "it" will mean."""
        after = self.after
        self.after = replace(
            after,
            subjects=_with(after.subjects, side, members),
            mentioned=after.mentioned | {(side, member) for member in members},
            fresh=after.fresh | {side},
            lost=False,
        )

    def inherited(self, side: Side) -> tuple[int, ...]:
        """The labels that an earlier clause leaves in force."""
        members = self.before.subjects[side]
        if self.grid.timed and side is Side.POINTS:
            if step := self.word("previous") or self.word("next"):
                if len(members) != 1:
                    raise UnreadError("no_antecedent", step)
                point = members[0] + (1 if step.role == "next" else -1)
                if point not in self.grid.items(side):
                    raise UnreadError("absent", step)
                return (point,)
            if edge := self.word("edge"):
                pool = self.pool(side)
                return pool[:1] if edge.sense == "first" else pool[-1:]
        if side in self.before.fresh or not members:
            return members
        if self.peek("pronoun") or self.peek("then") or self.peek("follow"):
            return members
        if self.labels(side.other) or (side is Side.SERIES and self.grid.timed):
            self.unsure = True  # "Solar was 26% in 2019. Coal was 17%."
            return members
        return ()

    def select(self, side: Side, default: str = "unsaid") -> Selection:
        """The labels of a side that the clause is about. `default` holds where it names none."""
        if terms := self.labels(side):
            selection = self.selection(terms[0])
            edge = self.peek("edge")
            if edge and side is Side.POINTS and self.grid.timed:  # "started at 10% in 2012"
                items = self.pool(side)
                if selection.members == (items[0 if edge.sense == "first" else -1],):
                    self.word("edge")
            return selection
        if len(self.grid.labels[side]) == 1:
            return Selection((0,))
        if side is Side.POINTS and self.grid.timed:
            always = self.word("stay") or self.word("steady")
            limited = self.stretch() or self.peek("period")
            if always or self.peek("not", "never") or (limited and not self.peek("edge")):
                return Selection(
                    self.pool(side),
                    "every"
                    if always and not self.peek("not", "never")
                    else "some"
                    if self.peek("not", "never")
                    else default,
                )
            if (
                default == "some"
                and side not in self.before.fresh
                and not self.peek("edge")
                and not self.peek("next")
            ):
                return Selection(self.pool(side), default)
        floated = self.peek("quantifier", "every", "none")
        if members := self.inherited(side):
            if not (floated and len(members) == 1 and side is self.grid.category_side):
                self.focus(side, members)
                neither = floated and floated.sense == "none" and self.take(floated)
                return Selection(members, "none" if neither else "every")
        if (
            floated
            and side is self.grid.category_side
            and not any(map(self.labels, Side))
            or (floated and side is Side.SERIES and self.grid.timed)
        ):
            return Selection(self.pool(side), self.take(floated).sense)  # "Both rose."
        pronoun = self.peek("pronoun", "it", "its")
        if pronoun and side is self.grid.category_side:
            raise UnreadError("no_antecedent", pronoun)
        if side is self.grid.category_side and not self.grid.timed and self.grid.lone:
            raise UnreadError("unclear")
        return Selection(self.pool(side), default if side is Side.POINTS else "unsaid")

    def each(self, side: Side, read: Callable[[int], Claim], default: str = "unsaid") -> Claim:
        return self.select(side, default).claim(read)

    def spot(self, series: int, point: int) -> Spot:
        """A spot that the clause speaks of. A value in brackets after either label is its value."""
        self._budget -= 1
        if self._budget < 0:
            raise UnreadError("too_long")
        spot = Spot(series, point)
        for term in self.terms:
            if isinstance(term, Names):
                for mention in term.mentions:
                    if (
                        mention.amount
                        and mention.member == spot[term.side]
                        and id(mention) not in self._valued
                    ):
                        self._value(mention, spot)
        return spot

    def _value(self, mention: Mention, spot: Spot) -> None:
        self._valued.add(id(mention))
        self.asides[Value(spot, mention.amount)] = None

    def amount(self, quantity: Quantity, spot: Spot) -> Amount:
        """The amount that goes with a spot: of a list, the one in the same place as its label."""
        if len(quantity.amounts) == 1:
            return quantity.amount
        self.word("respectively")
        for side in Side:
            listed = [term.members for term in self.labels(side) if isinstance(term, Names)]
            for members in listed or [self.before.subjects[side]]:
                if len(members) == len(quantity.amounts) == len(set(members)) and spot[side] in members:
                    return quantity.amounts[members.index(spot[side])]
        raise UnreadError("unread", quantity)


def _with(
    subjects: tuple[tuple[int, ...], tuple[int, ...]], side: Side, members: tuple[int, ...]
) -> tuple[tuple[int, ...], tuple[int, ...]]:
    return (members, subjects[1]) if side is Side.SERIES else (subjects[0], members)
