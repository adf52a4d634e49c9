"""Clauses about the chart itself: what it shows, and its axes."""

from dataclasses import replace

from chartproof.claims.grid import Side
from chartproof.claims.kinds import Claim, Range, Topic, every
from chartproof.claims.parse.clauses import HEADS
from chartproof.claims.parse.scope import Scope
from chartproof.claims.parse.terms import Group, Names, Stretch, Term, UnreadError, Word, plays


def is_topic(scope: Scope) -> bool:
    """It says what is shown and nothing of how much: "The chart shows exports by country"."""
    clause = scope.clause
    has_subject = clause.words("pronoun", "kind", "grain") or any(isinstance(t, Group) for t in clause.terms)
    shows = scope.peek("show") and (has_subject or (clause.measures and not clause.names))
    items = set(scope.grid.items(scope.grid.category_side))
    listed = [set(names.members) for names in clause.names if not names.preposition]
    has_noun = scope.peek("kind") or any(isinstance(term, Group) for term in clause.terms)
    is_list = len(clause.names) == len(listed) == 1 and (listed[0] == items or clause.includes)
    shows = shows or (has_noun and is_list)  # "The regions are A, B and C"
    if clause.quantities or clause.has_bracketed_value:
        return False
    if not (scope.peek("chart") or shows or clause.link == "caption"):
        return False
    ranks = any(not top.size for top in clause.words("top")) and any(
        len(n.members) == 1 for n in clause.names
    )
    return not ranks and all(_introduces(word, scope) for word in clause.words(*HEADS, "steady"))


def _introduces(word: Word, scope: Scope) -> bool:
    """Whether a word is only a noun of the topic: "the change in sales", "the ten leading firms"."""
    grid = scope.grid
    match word.role:
        case _ if word.echo:
            return True
        case "top":
            return word.size == len(grid.items(grid.category_side))
        case "move":
            return word.sense == "any" and grid.timed
        case "share":
            return any(unit.kind == "percent" for unit in grid.units)
        case _:
            return word.role == "about" or plays(word, "aggregate", "sum")


def topic(scope: Scope) -> Claim:
    period = scope.peek("period")
    if period and not (scope.grid.timed or period.determiner or period.echo):
        raise UnreadError("no_time")  # "over time"
    claims: list[Claim] = []
    for term in scope.terms:
        if (said := _claims_of(term, scope)) is not None:
            scope.take(term)
            claims += said
    return every(claims or [Topic()])


def _claims_of(term: Term, scope: Scope) -> list[Claim] | None:
    """What a term says of the chart's contents. None if it has no place in a topic."""
    match term:
        case Stretch():
            return [Topic(span=(term.first, term.last))]
        case Group(others=False, count=None, quantifier="every" | "several"):
            return []
        case Group(others=False, quantifier="every" | "count") if term.count and not term.size:
            is_exact = term.count.hedge == "exactly"
            return [Topic(size=(term.side, int(term.count.value)))] if is_exact else None
        case Names() if scope.peek("future") and all(
            scope.grid.labels[term.side][member].forecast for member in term.members
        ):
            return []  # "with forecasts for 2024"
        case Names() if scope.is_time(term.side):
            # "In 2015 and 2019" gives the chart's times, and "since 2012" one of its ends.
            items = scope.grid.items(Side.POINTS)
            first = items[0] if term.preposition in ("until", "to") else min(term.members)
            last = items[-1] if term.preposition in ("since", "from") else max(term.members)
            scope.unsure = scope.unsure or first == last or len(term.members) > 1  # they may be only some
            return [Topic(span=(first, last))]
        case Names():
            scope.focus(term.side, term.members)
            return []
        case Word() if _introduces(term, scope):
            return []
    return None


def axis(scope: Scope) -> Claim:
    """A table does not tell how it was drawn, so only the usual way is granted: labels across, values up."""
    clause, way = scope.clause, scope.sense("axis")
    scope.word("axis", "any")
    scope.word("range")
    scope.word("move", "any")  # "going from 0 to 50"
    of_labels = bool(clause.words("kind", "grain", "period") or clause.labels(Side.POINTS))
    of_values = bool(clause.quantities or clause.measures or clause.words("share"))
    if (way == "up" and of_labels and not of_values) or (
        way == "across" and (clause.quantities or not of_labels)
    ):
        raise UnreadError("layout")
    if not (of_labels or of_values or (way == "up" and scope.peek("show"))):
        raise UnreadError("unclear")
    return _value_axis(scope) if clause.quantities else topic(scope)


def _value_axis(scope: Scope) -> Claim:
    grid = scope.grid
    amounts = [scope.take(quantity).amount for quantity in scope.clause.quantities[:2]]
    if len(amounts) == 1 and (upper := amounts[0].upper) is not None:
        amounts = [replace(amounts[0], upper=None), replace(amounts[0], value=upper, upper=None)]
    lines = [line for series in grid.items(Side.SERIES) if (line := grid.line(Side.POINTS, series)).members]
    if len(amounts) != 2 or not lines:
        raise UnreadError("unclear")
    # The axis is judged by the line that comes nearest its far end.
    farthest = max(lines, key=lambda line: max(abs(grid[spot].amount) for spot in line.spots))
    low, high = sorted(amounts, key=lambda amount: amount.value)
    return Range(farthest, low, high, axis=True)
