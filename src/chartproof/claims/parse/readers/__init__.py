"""From a clause to its claims. Each head has one reader, and a reader must account for every term."""

from chartproof.claims.grid import Side
from chartproof.claims.kinds import Claim, Readings
from chartproof.claims.parse import lexicon
from chartproof.claims.parse.readers import (
    comparison,
    crossing,
    derived,
    movement,
    negation,
    ranking,
    shape,
    topic,
    value,
)
from chartproof.claims.parse.readers.negation import Reader
from chartproof.claims.parse.scope import Scope
from chartproof.claims.parse.terms import Group, Names, Term, UnreadError, Word, plays
from chartproof.claims.tokens import tokenize

# Words that help to read a clause, but add no claim to it.
_HELPING = {"pronoun", "chart", "show", "kind", "grain", "period", "periodic", "versus", "then", "trend"}
_HELPING |= {"about", "future", "reach", "respectively", "entry"}


def read(scope: Scope) -> list[Claim]:
    if named := derived.subject(scope):
        return derived.read(scope, named, _read)
    if word := scope.clause.overtone("setting", "gap"):
        raise UnreadError("unread", word)
    return _read(scope)


def _read(scope: Scope) -> list[Claim]:
    reader = _reader(scope)
    claim = reader(scope) if reader is topic.topic else negation.read(scope, reader)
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
    _as_comparison(scope)
    _as_crossing(scope)
    move, top = scope.peek("move"), scope.peek("top")
    if top and not scope.peek("than") and top.preposition == "for" and scope.word("compare", "same"):
        return ranking.ranking  # "tied for the most"
    if scope.peek("cross"):
        return crossing.crossing
    if scope.peek("follow") and not move:
        return ranking.following
    if move and not (value.is_level(scope) or scope.peek("range") or scope.peek("compare", "apart")):
        return movement.movement
    if scope.peek("compare") or comparison.is_ratio(scope):
        return comparison.comparison
    is_steady = (
        scope.peek("steady") and not top and not any(q.amount.is_bound for q in scope.clause.quantities)
    )
    if scope.peek("shape") or is_steady:
        return shape.shape
    if scope.peek("range"):
        return shape.extent
    # Without labels, "the top three" are the subject of a clause, and not what it claims.
    ranked = top and (not top.size or any(n.side is ranking.contested(scope) for n in scope.clause.names))
    return ranking.ranking if ranked or scope.peek("ordinal") else value.value


def _silence_echoes(scope: Scope) -> None:
    """In "among the leading firms, X is smallest", "leading" only repeats the title."""
    tops = scope.clause.words("top")
    for top in tops:
        rivalled = any(not other.echo or other.start < top.start for other in tops if other is not top)
        is_all = top.echo or top.size == len(scope.grid.items(scope.grid.category_side))
        if (top.echo and rivalled) or (is_all and top.preposition in ("among", "of", "in")):
            scope.clause.terms = [term for term in scope.terms if term.start != top.start]


def _as_comparison(scope: Scope) -> None:
    """ "Samsung leads Xiaomi" and "low compared with Brazil" compare two, and rank nothing."""
    top, than, names = scope.peek("top"), scope.peek("than"), scope.labels(scope.grid.category_side)
    if not top or scope.clause.words("compare", "move") or len(names) != 2 or names[1].start < top.start:
        return
    leads = scope.peek("versus", "others") and top.sense == "high" and not (names[1].preposition or than)
    if names[0].start < top.start and (leads or (than and scope.peek("versus", "itself"))):
        rest = [term for term in scope.terms if term.start != top.start]
        word = Word(top.start, top.end, "compare", "up" if top.sense == "high" else "down")
        scope.clause.terms = sorted([*rest, word], key=lambda term: term.start)


def _as_crossing(scope: Scope) -> None:
    """ "Coal fell below solar" says that the two changed places."""
    terms, clause = scope.terms, scope.clause
    if not scope.grid.timed or clause.quantities or clause.words("than") or len(clause.words("move")) != 1:
        return
    for move, side, rival in zip(terms, terms[1:], terms[2:], strict=False):
        is_passing = plays(move, "move", "up", "down") and plays(side, "compare", move.sense)
        if is_passing and isinstance(rival, Names) and rival.side is Side.SERIES:
            assert isinstance(move, Word)
            clause.terms = [
                Word(move.start, side.end, "cross", move.sense) if t is move else t for t in terms
            ]
            clause.terms.remove(side)


def _kind_of_values(scope: Scope) -> str:
    """Each value is itself a sum, unless the title calls it a mean or a median."""
    senses = (sense for token in tokenize(scope.grid.chart.title) for sense in lexicon.senses(token.key))
    return next((sense for role, sense in senses if role == "aggregate" and sense != "sum"), "sum")


def _is_idle(term: Term, scope: Scope) -> bool:
    """Whether a term that no reader took can be left out without changing what is claimed."""
    if isinstance(term, Group):  # "the highest of all countries"
        is_all = term.quantifier == "every" and not (term.others or term.count)
        return is_all and term.preposition in ("of", "among")
    if not isinstance(term, Word):
        return False
    match term.role:
        case "only" | "degree":
            return scope.is_opinion(term)
        case "alone":  # "Spain alone took 30%", but not "Spain alone grew"
            quantities = scope.clause.quantities
            if scope.peek("compare") and scope.peek("aggregate", "sum"):
                return True  # "Spain alone had more than the rest combined"
            return bool(quantities and (scope.peek("share") or not quantities[0].amount.is_bound))
        case "stay":  # "remained the largest in every year"
            return any(isinstance(t, Group) and t.quantifier == "every" for t in scope.labels(Side.POINTS))
        case "local":  # "another 8%"
            return any(quantity.start == term.end + 1 for quantity in scope.clause.quantities)
        case "edge":  # "finished third"
            return not scope.grid.timed and term.sense == "last" and scope.peek("ordinal") is not None
        case "quantifier":  # "Spain and Italy each", "a third of all exports"
            return term.sense == "every"
        case "share":
            return any(unit.kind == "percent" for unit in scope.grid.units)
        case "aggregate":  # "the largest total", of one label
            is_single = all(len(names.mentions) == 1 for names in scope.clause.names)
            has_series = scope.grid.lone or bool(scope.labels(Side.SERIES))
            grouped = any(isinstance(other, Group) for other in scope.terms)
            runs = scope.grid.timed and any(t.preposition == "by" for t in scope.labels(Side.POINTS))
            return term.sense == _kind_of_values(scope) and is_single and has_series and not (grouped or runs)
    return term.role in _HELPING
