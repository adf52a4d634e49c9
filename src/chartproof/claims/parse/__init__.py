"""Read English sentences as claims about a chart.

A sentence passes through `tokens`, `link` (tokens to labels, times, amounts and words of the lexicon),
`phrases`, `clauses` and one of the `readers`. `passage` carries the context from each sentence to the next.
"""

from chartproof.claims.parse.passage import Parser, Passage
from chartproof.claims.parse.sentence import Doubt, Parse

__all__ = ["Doubt", "Parse", "Parser", "Passage"]
