"""Clauses about a sum or a gap as if it were a series: "total sales rose", "the gap narrowed"."""

from collections.abc import Callable
from dataclasses import replace

from chartproof.claims.derived import Derivation, derive
from chartproof.claims.grid import Side
from chartproof.claims.kinds import Claim, Derived
from chartproof.claims.parse.scope import Scope
from chartproof.claims.parse.terms import Group, Names, Term, UnreadError, Word

Subject = tuple[Derivation, list[Term]]  # with the terms that name it

_COURSES = ("move", "shape", "steady", "range", "top")  # what is said of a whole series


def subject(scope: Scope) -> Subject | None:
    if scope.grid.lone:
        return None
    if (heads := scope.clause.words(*_COURSES)) and (named := _gap(scope, heads) or _sum(scope, heads[0])):
        return named
    if scope.peek("chart") and not scope.clause.has_head:
        return None
    leans = Side.SERIES in scope.before.fresh or scope.peek("pronoun")
    has_own = (
        scope.labels(Side.SERIES) or scope.peek("quantifier") or scope.clause.overtone("number", "plural")
    )
    return (scope.before.derived, []) if scope.before.derived and leans and not has_own else None


def _gap(scope: Scope, heads: list[Word]) -> Subject | None:
    word, names = scope.peek("compare", "apart"), scope.labels(Side.SERIES)
    if not word or len({head.sense for head in heads if head.role == "top"}) > 1:
        return None  # "the gap between the highest and the lowest"
    pair = scope.grid.items(Side.SERIES)
    match names:
        case [Names(preposition="between") as named]:
            pair = named.members
        case [Group(preposition="between", quantifier="every", others=False) as group]:
            if group.count and group.count.value != 2:
                return None
        case [] if word.determiner == "the" or heads[0].role == "top":
            pass
        case _:
            return None
    return (Derivation("gap", pair), [word, *names]) if len(set(pair)) == len(pair) == 2 else None


def _sum(scope: Scope, head: Word) -> Subject | None:
    grid, word, names = scope.grid, scope.peek("aggregate", "sum"), scope.labels(Side.SERIES)
    if not (word and grid.timed) or any(term.start > head.start for term in (word, *names)):
        return None  # "rose by a total of 60", "total sales fell in Spain and Italy"
    each = scope.clause.overtone("number", "each")
    if scope.peek("kind") or scope.peek("respectively") or (each and each.start < head.start):
        return None  # "total sales of each region"
    parts = (*grid.items(Side.SERIES), *grid.having(Side.SERIES, "other"))
    match names:
        case [Names() as named] if len(named.members) > 1 and (head.role != "top" or scope.peek("versus")):
            parts = named.members
        case [Group(quantifier="every", others=False, preposition="in" | "of" | "for") as group]:
            if group.count and group.count.value != len(parts):
                return None
        case [] if not (scope.peek("pronoun") or Side.SERIES in scope.before.fresh):
            pass
        case _:
            return None
    return Derivation("sum", parts), [word, *names]


def read(scope: Scope, named: Subject, reader: Callable[[Scope], list[Claim]]) -> list[Claim]:
    """Read the rest of the clause on a grid that has only the derived series."""
    derivation, terms = named
    if not (grid := derive(scope.grid, derivation)):
        raise UnreadError("not_derived")
    clause = replace(scope.clause, terms=[term for term in scope.terms if term not in terms])
    before = replace(scope.before.focused(Side.SERIES, (0,), by_name=False), standing=None)
    inner = Scope(clause, grid, before)
    claims = reader(inner)
    scope.points, scope.stepped_to = inner.points, inner.stepped_to
    after = inner.after.focused(Side.SERIES, ())
    points = {label for label in after.mentioned if label[0] is Side.POINTS}
    scope.after = replace(after, mentioned=scope.before.mentioned | points, standing=None, derived=derivation)
    return [Derived(derivation, claim) for claim in claims]
