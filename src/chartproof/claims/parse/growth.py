"""On a chart of growth rates, a move of the thing itself is one of the chart's values."""

from dataclasses import replace

from chartproof.claims.parse.clauses import Clause
from chartproof.claims.parse.terms import Stretch, Word
from chartproof.claims.parse.topic import TopicWords
from chartproof.claims.resources import words
from chartproof.claims.tokens import stem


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
    if move.sense == "any" or move.echo or not is_size or (move.sense == "down" and size.amount.is_bound):
        return False
    if move.sense == "down":
        size.amounts = [replace(amount, value=-amount.value, span=None) for amount in size.amounts]
    size.preposition = ""
    clause.terms.remove(move)
    return True
