"""On a chart of growth or of profit, a word for a move may name one of the chart's values."""

from dataclasses import replace

from chartproof.claims.amounts import Amount
from chartproof.claims.grid import Side
from chartproof.claims.parse.clauses import Clause
from chartproof.claims.parse.terms import OPEN_ENDED, Quantity, Stretch, Word
from chartproof.claims.parse.topic import TopicWords
from chartproof.claims.resources import words
from chartproof.claims.tokens import stem

_EVEN = ("exactly", "about")  # the hedges that mean the same on either side of zero


def as_growth(clause: Clause, topical: list[Word], topic: TopicWords) -> bool:
    """Reword "GDP shrank by 9% in 2020" as "GDP growth was -9% in 2020", if the clause is of that kind."""
    moves, swells = clause.words("move"), clause.overtone("swelling")
    if not is_of_the_thing(clause, topical, topic) or len(moves) != 1:
        return False
    (move,), is_named = moves, any(word.role == "topic" for word in topical)
    if move.sense == "any" or move.echo or not (is_named or swells):
        return False
    if any(isinstance(term, Stretch) or term.preposition in OPEN_ENDED for term in clause.terms):
        return False
    if clause.quantities:
        if not _as_rate(clause, move):
            return False
    elif not swells or clause.words("degree", "steady", "then", "trend", "period"):
        return False
    elif clause.words("compare", "top"):  # "grew faster than" compares the values
        if move.sense == "down":
            return False
    elif clause.labels(Side.POINTS):
        sign = Amount(0, hedge="over" if move.sense == "up" else "under")
        clause.terms.append(Quantity(move.start, move.end, [sign]))
    else:
        return False
    # "Compared to the previous year" is what growth means.
    idle = [] if clause.words("compare") else clause.words("than", "previous")
    clause.terms = [term for term in clause.terms if term is not move and term not in idle]
    return True


def is_of_the_thing(clause: Clause, topical: list[Word], topic: TopicWords) -> bool:
    """Whether a clause names what grows, "GDP" or "France", and not its growth."""
    own = {*topic.qualifiers, *map(stem, words("style")["rate_words"])}
    has_subject = any(word.role == "topic" for word in topical) or clause.labels(Side.SERIES)
    return topic.is_growth and bool(has_subject) and own.isdisjoint(word.sense for word in topical)


def _as_rate(clause: Clause, move: Word) -> bool:
    size, *more = clause.quantities
    is_size = size.preposition in ("by", "") and size.amount.kind == "percent" and size.amount.value > 0
    if more or not is_size or (move.sense == "down" and size.amount.hedge not in _EVEN):
        return False
    if move.sense == "down":
        size.amounts = _negated(size.amounts)
    size.preposition = ""
    return True


def as_loss(clause: Clause, topic: TopicWords) -> None:
    """Reword "made a loss of 6 million" as "was -6 million", and "made a loss" as "was negative"."""
    word, moves, quantities = clause.overtone("leaning", "loss"), clause.words("move"), clause.quantities
    if (
        not word
        or "loss" not in topic.misleading
        or [(m.start, m.sense) for m in moves] != [(word.start, "down")]
    ):
        return
    if not quantities and moves[0].determiner == "a" and not clause.words("top", "degree"):
        clause.terms.append(Quantity(word.start, word.end, [Amount(0, hedge="under")]))
    elif (
        len(quantities) == 1
        and quantities[0].preposition in ("", "of")
        and quantities[0].amount.hedge in _EVEN
    ):
        quantities[0].amounts = _negated(quantities[0].amounts)
    else:
        return
    clause.terms.remove(moves[0])
    clause.overtones.remove(word)


def _negated(amounts: list[Amount]) -> list[Amount]:
    return [replace(amount, value=-amount.value, span=None) for amount in amounts]
