"""query_chart: exact look-ups and arithmetic, by the rules that the critic holds sentences to."""

from chartproof.tools.query.operations import answer
from chartproof.tools.query.table import Table

__all__ = ["Table", "answer"]
