"""From a clause to its claims. Each head has one reader, and a reader must account for every term."""

from collections.abc import Callable

from chartproof.claims.grid import Side
from chartproof.claims.kinds import Claim, Readings, none
from chartproof.claims.parse.readers import comparison, movement, ranking, shape, topic, value
from chartproof.claims.parse.scope import Scope
from chartproof.claims.parse.terms import Group, Names, Quantity, Term, UnreadError, Word, plays

Reader = Callable[[Scope], Claim]

# Words that help to read a clause, but add no claim to it.
_HELPING = (
    "pronoun",
    "chart",
    "show",
    "kind",
    "grain",
    "period",
    "periodic",
    "versus",
    "then",
    "trend",
    "future",
    "reach",
    "respectively",
)


def read(scope: Scope) -> list[Claim]:
    reader = _reader(scope)
    negation = scope.peek("not")
    if negation and reader is not topic.topic:
        scope.negated = True
        claim = _negated(scope, reader, _distributed(scope, scope.take(negation)))
    else:
        claim = reader(scope)
    if leftover := [term for term in scope.leftover if not _is_idle(term, scope)]:
        raise UnreadError("unread", *leftover)
    claims = [claim, *scope.asides]
    return [Readings((claim,), complete=False) for claim in claims] if scope.unsure else claims


def _reader(scope: Scope) -> Reader:
    if scope.peek("axis"):
        return topic.axis
    if topic.is_topic(scope):
        return topic.topic
    _silence_echoes(scope)
    move = scope.peek("move")
    if scope.peek("cross"):
        return comparison.crossing
    if scope.peek("follow") and not move:
        return ranking.following
    if move and not value.is_level(scope) and not (scope.peek("range") or scope.peek("compare", "apart")):
        return movement.movement
    if scope.peek("compare") or comparison.is_ratio(scope):
        return comparison.comparison
    if scope.peek("shape") or (
        scope.peek("steady") and not scope.clause.quantities and not scope.peek("top")
    ):
        return shape.shape
    if scope.peek("range"):
        return shape.extent
    top = scope.peek("top")
    is_subject = (
        top
        and top.size
        and not any(isinstance(term, Names) and term.side is ranking.contested(scope) for term in scope.terms)
    )
    if (top and not is_subject) or scope.peek("ordinal"):
        return ranking.ranking
    return value.value


def _silence_echoes(scope: Scope) -> None:
    """In "among the leading firms, X is smallest", "leading" only repeats the title."""
    tops = [term for term in scope.terms if plays(term, "top")]
    for top in tops:
        rivalled = any(not other.echo or other.start < top.start for other in tops if other is not top)
        if (top.echo and rivalled) or (
            (top.echo or top.size == len(scope.grid.items(scope.grid.category_side)))
            and top.preposition in ("among", "of", "in")
        ):
            scope.terms = [term for term in scope.terms if term.start != top.start]


def _distributed(scope: Scope, negation: Word) -> list[Names | Group]:
    """ "A and B did not" denies it of each. "Did not rise every year" denies only the whole."""
    terms = [term for side in Side for term in scope.labels(side)]
    lists = [t for t in terms if (len(t.mentions) > 1 if isinstance(t, Names) else t.start < negation.start)]
    if scope.peek("only") or scope.peek("except") or scope.peek("quantifier", "none"):
        raise UnreadError("unread", negation)
    if any(len(scope.before.subjects[side]) > 1 and not scope.labels(side) for side in Side):
        raise UnreadError("unread", negation)
    together = scope.peek("aggregate") or scope.peek("compare", "same", "similar", "apart")
    return [] if together else lists


def _negated(scope: Scope, reader: Reader, lists: list[Names | Group]) -> Claim:
    if not lists:
        return none([reader(scope)])
    term = lists[0]
    scope.bound.pop(term, None)

    def denied(member: int) -> Claim:
        scope.bound[term] = member
        return _negated(scope, reader, lists[1:])

    return scope.selection(term).claim(denied)


def _is_idle(term: Term, scope: Scope) -> bool:
    if isinstance(term, Group):  # "of all countries", "the highest of any year"
        return (
            term.quantifier == "every"
            and not term.others
            and not term.count
            and term.preposition in ("of", "among")
        )
    if not isinstance(term, Word):
        return False
    after = scope.terms[scope.terms.index(term) + 1 :]
    match term.role:
        case "only":  # "only 5%" is an opinion of the amount
            return bool(after) and isinstance(after[0], Quantity | Group)
        case "quantifier":  # "Spain and Italy each", "a third of all exports"
            return term.sense == "every"
        case "share":
            return any(unit.kind == "percent" for unit in scope.grid.units)
        case "aggregate":  # "the largest total"
            return (
                term.sense == "sum"
                and all(len(t.mentions) == 1 for t in scope.terms if isinstance(t, Names))
                and not any(isinstance(t, Group) for t in scope.terms)
                and (scope.grid.lone or bool(scope.labels(Side.SERIES)))
            )
    return term.role in _HELPING
