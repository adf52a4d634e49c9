"""Clauses about the chart itself: what it shows, and its axes."""

from dataclasses import replace

from chartproof.claims.grid import Line, Side
from chartproof.claims.kinds import Claim, Range, Topic, every
from chartproof.claims.parse.clauses import HEADS
from chartproof.claims.parse.scope import Scope
from chartproof.claims.parse.terms import Group, Names, Stretch, UnreadError, Word, plays
from chartproof.claims.verify.values import ends


def is_topic(scope: Scope) -> bool:
    """It says what is shown and nothing of how much: "The chart shows exports by country"."""
    introduced = scope.peek("chart") or (
        scope.peek("show") and (scope.peek("pronoun") or scope.peek("kind") or scope.peek("grain"))
    )
    if scope.clause.quantities or not (introduced or scope.clause.link == "caption"):
        return False
    named = [term for term in scope.terms if isinstance(term, Names)]
    if any(mention.amount for term in named for mention in term.mentions):
        return False
    heads = [word for word in scope.clause.words(*HEADS, "steady") if not _introduces(word, scope)]
    ranks = any(word.role == "top" and not word.size for word in scope.clause.words("top")) and any(
        len(term.mentions) == 1 for term in named
    )
    return not heads and not ranks


def _introduces(word: Word, scope: Scope) -> bool:
    """Whether a head is only a noun of the topic: "the change in sales", "the leading firms"."""
    if plays(word, "top") and word.size == len(scope.grid.items(scope.grid.category_side)):
        return True
    return word.echo or plays(word, "move", "any") or plays(word, "aggregate", "sum") or word.role == "share"


def topic(scope: Scope) -> Claim:
    grid = scope.grid
    if (
        (scope.peek("period") or scope.peek("move", "any") or scope.peek("trend"))
        and not grid.timed
        and not any(plays(t, "move") and t.echo for t in scope.terms)
    ):
        if (
            scope.peek("move", "any")
            or scope.clause.words("period")[-1:]
            and scope.clause.words("period")[-1].determiner == ""
        ):
            raise UnreadError("no_time")
    if scope.peek("share") and not any(unit.kind == "percent" for unit in grid.units):
        raise UnreadError("unread", *scope.clause.words("share"))
    claims: list[Claim] = []
    for term in scope.terms:
        if isinstance(term, Stretch):
            claims.append(Topic(span=(term.first, term.last)))
        elif isinstance(term, Group):
            if term.quantifier not in ("every", "count", "several") or term.others:
                continue
            if term.count and term.count.hedge == "exactly":
                claims.append(Topic(size=(term.side, int(term.count.value))))
            elif term.count:
                continue
        elif isinstance(term, Names):
            if grid.timed and term.side is Side.POINTS:
                claims += _times(scope, term)
            elif len(term.mentions) == 1:
                scope.focus(term.side, term.members)
        elif not (isinstance(term, Word) and (term.role in ("about", "future") or _introduces(term, scope))):
            continue
        scope.take(term)
    return every(claims or [Topic()])


def _times(scope: Scope, names: Names) -> list[Claim]:
    """ "In 2015 and 2019" gives the chart's times; "since 2012" and "until 2019" give one end."""
    items = scope.grid.items(Side.POINTS)
    first = items[0] if names.preposition in ("until", "to") else min(names.members)
    last = items[-1] if names.preposition in ("since", "from") else max(names.members)
    scope.unsure = scope.unsure or first == last
    return [Topic(span=(first, last))]


def axis(scope: Scope) -> Claim:
    """A table does not tell how it was drawn, so only the usual way is granted: labels across, values up."""
    grid, way = scope.grid, scope.sense("axis")
    scope.word("range")
    quantities = scope.clause.quantities
    of_labels = scope.peek("kind") or scope.peek("grain") or scope.peek("period") or scope.labels(Side.POINTS)
    of_labels = of_labels or any(isinstance(term, Stretch) for term in scope.terms)
    if quantities or scope.clause.measures:
        if way == "across" and not (of_labels and not quantities):
            raise UnreadError("layout")
    elif way == "up" and of_labels:
        raise UnreadError("layout")
    elif not of_labels and not scope.peek("share") and not (way == "up" and scope.peek("show")):
        raise UnreadError("unclear")
    if not quantities:
        return topic(scope)
    amounts = [scope.take(quantity).amount for quantity in quantities[:2]]
    if len(amounts) == 1 and amounts[0].upper is not None:
        amounts = [replace(amounts[0], upper=None), replace(amounts[0], value=amounts[0].upper, upper=None)]
    lines = [line for series in grid.items(Side.SERIES) if (line := grid.line(Side.POINTS, series)).members]
    if len(amounts) != 2 or not lines:
        raise UnreadError("unclear")
    # The axis is judged by the line that comes nearest its far end.
    line: Line = max(lines, key=lambda line: max(abs(grid[spot].amount) for spot in ends(line, grid)))
    return Range(line, *sorted(amounts, key=lambda amount: amount.value), axis=True)  # type: ignore[misc]
