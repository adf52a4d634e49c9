"""One clause while it is read: which labels it ranges over, and which of its terms are accounted for."""

from collections.abc import Callable, Sequence
from dataclasses import replace
from itertools import pairwise
from typing import TypeVar

from chartproof.claims.amounts import Amount
from chartproof.claims.grid import Grid, Line, Side, Spot
from chartproof.claims.kinds import Claim, Topic, Value
from chartproof.claims.parse.clauses import Clause
from chartproof.claims.parse.context import Context
from chartproof.claims.parse.selection import Selection
from chartproof.claims.parse.terms import (
    OPEN_ENDED,
    Group,
    Names,
    Quantity,
    Stretch,
    Term,
    UnreadError,
    Word,
    plays,
)

T = TypeVar("T", bound=Term)

MOST_SPOTS = 200_000  # in one clause: "every country beat every other" grows with the square


class Scope:
    def __init__(self, clause: Clause, grid: Grid, context: Context) -> None:
        self.clause, self.grid = clause, grid
        self.before = self.after = context
        self.asides: dict[Claim, None] = {}  # claims made in passing, which "not" does not reach
        self.unsure = False  # a guess was made, so the clause may be supported but not refuted
        self.negated = False
        self.bound: dict[Term, int] = {}  # lists that are being read one label at a time
        self.points: set[int] = set()  # those that the clause speaks of by name
        self.stepped_to: int | None = None  # what "the previous year" was taken to be
        self._used: set[Term] = set()
        self._valued: set[int] = set()  # the starts of the labels whose bracketed value is accounted for
        self._spots = 0

    @property
    def terms(self) -> list[Term]:
        return self.clause.terms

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
            self._used.update(t for t in self.terms if plays(t, role, first.sense) and t.size == first.size)
        return first

    def sense(self, role: str) -> str:
        word = self.word(role)
        return word.sense if word else ""

    def quantity(self) -> Quantity | None:
        return next(map(self.take, self.clause.quantities), None)

    def labels(self, side: Side) -> list[Names | Group]:
        """The terms that pick labels of a side, as opposed to limiting the time or making an exception."""
        return [
            term
            for before, term in pairwise([None, *self.terms])
            if isinstance(term, Names | Group) and term.side is side
            if not plays(before, "except") and not self._is_open(term)
        ]

    def is_opinion(self, word: Word) -> bool:
        """Whether a word only comments on a number, which is checked: "a sizable 26%", "only 5%"."""
        after = next((t for t in self.terms[self.terms.index(word) + 1 :] if not plays(t, "share")), None)
        if word.role == "only":
            return isinstance(after, Quantity | Group) or plays(after, "degree", "small")
        return word.determiner == "a" and isinstance(after, Quantity) and not after.amount.is_bound

    @property
    def leftover(self) -> list[Term]:
        unvalued = [
            names
            for names in self.clause.names
            if any(mention.amount and mention.start not in self._valued for mention in names.mentions)
        ]
        return [*(term for term in self.terms if term not in self._used), *unvalued]

    # Time

    def is_time(self, side: Side) -> bool:
        return self.grid.timed and side is Side.POINTS

    def _is_open(self, term: Term) -> bool:
        """Whether a time is one end of a stretch: "since 2015", "from 2015 onward"."""
        if not (isinstance(term, Names) and self.is_time(term.side) and len(term.mentions) == 1):
            return False
        return term.preposition in OPEN_ENDED or (
            term.preposition == "from" and self.peek("onward") is not None
        )

    def stretch(self) -> tuple[int, int] | None:
        """The time that the clause limits itself to: "from 2012 to 2015", "since 2015", "in this period"."""
        first, last = 0, len(self.grid.labels[Side.POINTS]) - 1
        limits = [term for term in self.terms if isinstance(term, Stretch) or self._is_open(term)]
        if not limits:
            period = self.peek("period")
            return self.before.stretch if period and period.determiner == "this" else None
        for term in map(self.take, limits):
            ends = sorted((term.first, term.last)) if isinstance(term, Stretch) else []
            start, end = ends or (term.members * 2 if isinstance(term, Names) else ())
            match term.preposition:
                case "after":
                    first = max(first, end + 1)
                case "before":
                    last = min(last, start - 1)
                case "until":
                    last = min(last, end)
                case "since" | "from":
                    first = max(first, start)
                case _:
                    first, last = max(first, start), min(last, end)
                    self.points.add(last)
        self.word("onward")
        self.after = replace(self.after, stretch=(first, last))
        return first, last

    def stepped(self, point: int, step: Word) -> int:
        """Where "a year earlier" or "the next" leads from a point."""
        sign = 1 if step.role == "next" else -1
        found = self.grid.shifted(point, sign * step.years) if step.years else point + sign
        if found is None or found not in self.grid.items(Side.POINTS):
            raise UnreadError("absent", step)
        self.stepped_to = found
        return found

    def pool(self, side: Side) -> tuple[int, ...]:
        """The labels that are in question. Forecasts are, where they are named or the future is meant."""
        items = self.grid.items(side)
        if not self.is_time(side):
            return items
        if stretch := self.stretch():
            items = tuple(point for point in items if stretch[0] <= point <= stretch[1])
        labels = self.grid.labels[side]
        if self.peek("future") or any(labels[point].forecast for point in self.points):
            return items
        facts = tuple(point for point in items if not labels[point].forecast)
        self.points.update(() if facts else items[-1:])
        return facts or items

    def line(self, side: Side, at: int) -> Line:
        whole, pool = self.grid.line(side, at), self.pool(side)
        if len(pool) == len(self.grid.items(side)):
            return whole
        inside = set(pool)
        return Line(side, at, tuple(member for member in whole.members if member in inside))

    # Labels

    def focus(self, side: Side, members: tuple[int, ...]) -> None:
        self.after = self.after.focused(side, members)
        if side is self.grid.category_side:
            self.after = replace(self.after, lost=False)

    def selection(self, term: Names | Group, pool: Sequence[int] | None = None) -> Selection:
        """The labels that a term picks, out of `pool` if it does not name them."""
        self.take(term)
        if term in self.bound:
            return Selection((self.bound[term],))
        if isinstance(term, Group):
            return self._group(term, self.pool(term.side) if pool is None else pool)
        self.focus(term.side, term.members)
        before = self.terms[max(0, self.terms.index(term) - 1)]
        quantifier = "none" if plays(before, "quantifier", "none") and self.take(before) else "every"
        if self._is_only(term):
            rest = (m for m in (self.pool(term.side) if pool is None else pool) if m not in term.members)
            return Selection(term.members, quantifier, excluded=tuple(rest))
        return Selection(term.members, quantifier)

    def _is_only(self, names: Names) -> bool:
        """ "Only Spain" and "only in 2015" limit the next label; "was the only one" limits the subject."""
        only = self.peek("only")
        after = self.terms[self.terms.index(only) + 1 :] if only else []
        if not only or not after:
            return False
        if not self.is_time(names.side) and any(q.start < only.start for q in self.clause.quantities):
            return False  # "90% only use YouTube" is about those people, not the other labels
        if only.determiner == "the":
            limits = names.side is (Side.POINTS if plays(after[0], "grain") else self.grid.item_side)
        else:
            following = next((term for term in after if isinstance(term, Names | Group | Quantity)), None)
            limits = following is names
        return limits and bool(self.take(only))

    def _group(self, group: Group, pool: Sequence[int]) -> Selection:
        side, members, recent = group.side, tuple(pool), self.before.subjects[group.side]
        if group.others:
            named = {m for names in self.clause.names if names.side is side for m in names.members}
            self.unsure = self.unsure or not named
            named = named or {member for of, member in self.before.mentioned if of is side}
            if not named:
                raise UnreadError("no_antecedent", group)
            members = tuple(member for member in members if member not in named)
        size = group.size or (
            int(group.count.value) if group.count and group.quantifier not in ("count", "but") else 0
        )
        if size == len(recent) > 1 and size != len(members) and not group.others:
            members = recent  # "the two"
        elif size and size != len(members):
            if group.others or len(pool) < len(self.grid.items(side)):
                raise UnreadError("unread", group)
            self.asides[Topic(size=(side, size))] = None
            self.unsure = self.unsure or not group.size
        excepted = self._exceptions(side)
        if excepted and group.quantifier != "every":
            raise UnreadError("unread", group)
        members = tuple(member for member in members if member not in excepted)
        if not self.is_time(side):
            self.after = self.after.focused(
                side, members if group.quantifier == "every" else (), by_name=False
            )
        return Selection(members, group.quantifier, group.count, excepted)

    def _exceptions(self, side: Side) -> tuple[int, ...]:
        for before, term in pairwise(self.terms):
            if plays(before, "except") and isinstance(term, Names) and term.side is side:
                self.take(before)
                return self.take(term).members
        return ()

    def inherited(self, side: Side) -> tuple[int, ...]:
        """The labels that an earlier clause leaves in force, or that "the next year" or "at the end" mean."""
        members = self.before.subjects[side]
        if self.is_time(side) and (step := self.word("previous") or self.word("next")):
            if len(members) != 1:
                raise UnreadError("no_antecedent", step)
            return (self.stepped(members[0], step),)
        if self.is_time(side) and (edge := self.word("edge")):
            return self.pool(side)[:1] if edge.sense == "first" else self.pool(side)[-1:]
        if side in self.before.fresh or any(self.peek(role) for role in ("pronoun", "then", "follow")):
            return members
        if members and (self.labels(side.other) or (side is Side.SERIES and self.grid.timed)):
            self.unsure = True  # "Solar was 26% in 2019. Coal was 17%."
            return members
        return ()

    def select(self, side: Side, default: str = "unsaid") -> Selection:
        """The labels of a side that the clause is about. `default` quantifies times that it leaves open."""
        if terms := self.labels(side):
            selection = self.selection(terms[0])
            self.check_edge(side, selection.members)
            return selection
        if len(self.grid.labels[side]) == 1:
            return Selection((0,))
        if self.is_time(side) and (quantifier := self._over_time(default)):
            return Selection(self.pool(side), quantifier)
        members = self.inherited(side)
        floated = (
            self.peek("quantifier", "every", "none", "most") if side is self.grid.category_side else None
        )
        if floated and len(members) < 2:  # "Both rose."
            return Selection(self.pool(side), self.take(floated).sense)
        if members:
            self.focus(side, members)
            self.points.update(members if self.is_time(side) else ())
            return Selection(members, self.take(floated).sense if floated else "every")
        if side is self.grid.category_side and (pronoun := self.peek("pronoun", "it", "its")):
            raise UnreadError("no_antecedent", pronoun)
        if self.grid.lone and not self.grid.timed:
            raise UnreadError("unclear")
        if self.clause.measures and len(totals := self.grid.having(side, "total")) == 1:
            self.unsure = True  # "Emissions fell by 14%" is presumably about all of them
            return Selection(tuple(totals))
        may_be_their_sum = side is Side.SERIES and self.clause.measures
        self.unsure = self.unsure or self.clause.has_bracketed_value or may_be_their_sum
        return Selection(self.pool(side), default if self.is_time(side) else "unsaid")

    def _over_time(self, default: str) -> str:
        """The quantifier of a clause that speaks of all times, and leans on no single one."""
        always = any([self.word("stay"), self.word("steady")])
        if self.peek("not", "never"):
            return "some"
        if always:
            return "every"
        placed = self.peek("edge") or self.peek("next") or self.peek("previous")
        is_open = default == "some" and Side.POINTS not in self.before.fresh
        return default if not placed and (self.stretch() or self.peek("period") or is_open) else ""

    def check_edge(self, side: Side, members: tuple[int, ...]) -> None:
        """ "Started at 10% in 2012" is read only if 2012 is the start."""
        edge = self.peek("edge") if self.is_time(side) else None
        if edge and members == (self.pool(side)[:1] if edge.sense == "first" else self.pool(side)[-1:]):
            self.word("edge")

    def each(self, side: Side, read: Callable[[int], Claim], default: str = "unsaid") -> Claim:
        return self.select(side, default).claim(read)

    # Values

    def spot(self, series: int, point: int) -> Spot:
        """A spot that the clause speaks of. A value in brackets after either label is its value."""
        self._spots += 1
        if self._spots > MOST_SPOTS:
            raise UnreadError("too_long")
        spot = Spot(series, point)
        for names in self.clause.names:
            for mention in names.mentions:
                if (
                    mention.amount
                    and mention.member == spot[names.side]
                    and mention.start not in self._valued
                ):
                    self._valued.add(mention.start)
                    self.asides[Value(spot, mention.amount)] = None
        return spot

    def amount(self, quantity: Quantity, spot: Spot) -> Amount:
        """The amount that goes with a spot: of a list, the one in the same place as its label."""
        if len(quantity.amounts) == 1:
            return quantity.amount
        for side in Side:
            listed = [names.members for names in self.clause.names if names.side is side]
            for members in listed or [self.before.subjects[side]]:
                if len(members) == len(quantity.amounts) == len(set(members)) and spot[side] in members:
                    return quantity.amounts[members.index(spot[side])]
        raise UnreadError("unread", quantity)
