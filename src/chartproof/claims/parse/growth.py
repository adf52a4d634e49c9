"""On a chart of growth or of profit, a word for a move may name one of the chart's values."""

from dataclasses import replace

from chartproof.claims.amounts import Amount
from chartproof.claims.parse.clauses import Clause
from chartproof.claims.parse.terms import Quantity, Stretch, Word
from chartproof.claims.parse.topic import TopicWords
from chartproof.claims.resources import words
from chartproof.claims.tokens import stem

_EVEN = ("exactly", "about")  # the hedges that mean the same on either side of zero


def as_growth(clause: Clause, topical: list[Word], topic: TopicWords) -> bool:
    """Reword "GDP shrank by 9% in 2020" as "GDP growth was -9% in 2020", if the clause is of that kind."""
    said = {word.sense for word in topical}
    qualifiers = topic.qualifiers & set(map(stem, words("style")["gains"]))
    if not qualifiers or not said.isdisjoint({*qualifiers, *map(stem, words("style")["rate_words"])}):
        return False
    moves, quantities = clause.words("move"), clause.quantities
    if len(moves) != 1 or len(quantities) != 1 or any(isinstance(term, Stretch) for term in clause.terms):
        return False
    (move,), (size,) = moves, quantities
    is_size = size.preposition in ("by", "") and size.amount.kind == "percent" and size.amount.value > 0
    if (
        move.sense == "any"
        or move.echo
        or not is_size
        or (move.sense == "down" and size.amount.hedge not in _EVEN)
    ):
        return False
    if move.sense == "down":
        size.amounts = _negated(size.amounts)
    size.preposition = ""
    # "Compared to the previous year" is what growth means.
    clause.terms = [
        term for term in clause.terms if term is not move and term not in clause.words("than", "previous")
    ]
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
