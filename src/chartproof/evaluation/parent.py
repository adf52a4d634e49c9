"""PARENT (Dhingra and others, 2019): overlap with a reference, as far as the table bears it out.

This is the word-overlap variant, with n-grams of up to four words and an even weight on the two recalls.
As in the paper, the header's words count as the table's; the authors' script counts only the values.
"""

import re
from collections import Counter
from collections.abc import Sequence
from statistics import fmean, geometric_mean

from rapidfuzz.distance import LCSseq

ORDERS = (1, 2, 3, 4)
FLOOR = 1e-5  # in place of a 0, which would wipe out a geometric mean
TABLE_WEIGHT = 0.5

_TOKEN = re.compile(r"\d+(?:[.,]\d+)*|\w+|\S")

Tokens = tuple[str, ...]


def parent(text: str, references: Sequence[str], rows: Sequence[Sequence[str]], title: str = "") -> float:
    """From 0 to 1, by the best reference. The title and each cell under the header are the records."""
    header, *body = rows
    records = [
        tokens for cell in (title, *(cell for row in body for cell in row)) if (tokens := _tokens(cell))
    ]
    lexicon = {token for tokens in (*records, *map(_tokens, header)) for token in tokens}
    said = _tokens(text)
    if not said or not records:
        return 0.0
    table_recall = fmean(LCSseq.similarity(record, said) / len(record) for record in records) or FLOOR

    def score(reference: Tokens) -> float:
        precisions, recalls = zip(*(_entailed(said, reference, lexicon, n) for n in ORDERS), strict=True)
        precision, reference_recall = _over_orders(precisions), _over_orders(recalls) or FLOOR
        recall: float = reference_recall ** (1 - TABLE_WEIGHT) * table_recall**TABLE_WEIGHT
        return 2 * precision * recall / (precision + recall)

    return max(score(_tokens(reference)) for reference in references)


def _over_orders(scores: Sequence[float]) -> float:
    """Only the longer n-grams are smoothed: with no word right, there is nothing to credit."""
    return geometric_mean(one or FLOOR for one in scores) if scores[0] else 0


def _entailed(said: Tokens, reference: Tokens, lexicon: set[str], n: int) -> tuple[float, float]:
    """Entailed precision and recall for n-grams of one length."""
    own, wanted = _grams(said, n), _grams(reference, n)
    shared = own & wanted
    weight = {gram: sum(token in lexicon for token in gram) / n for gram in own | wanted}
    right = sum(count * weight[gram] + shared[gram] * (1 - weight[gram]) for gram, count in own.items())
    found = sum(count * weight[gram] for gram, count in shared.items())
    findable = sum(count * weight[gram] for gram, count in wanted.items())
    return right / own.total() if own else 0, found / findable if findable else 1


def _grams(tokens: Tokens, n: int) -> Counter[Tokens]:
    return Counter(tokens[start : start + n] for start in range(len(tokens) - n + 1))


def _tokens(text: str) -> Tokens:
    return tuple(_TOKEN.findall(text.lower()))
