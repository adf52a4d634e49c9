"""Choosing among repaired drafts."""

from collections.abc import Sequence

from chartproof.chart import Chart
from chartproof.claims.sentences import split
from chartproof.critics.code import CodeCritic
from chartproof.graphs.drafts import Draft, faithfulness
from chartproof.graphs.nodes import repaired
from chartproof.results import Candidate
from chartproof.settings import Length
from chartproof.writers.planner import ClaimWriter


def score(chart: Chart, drafts: Sequence[Draft]) -> list[Candidate]:
    code = CodeCritic(chart)
    return [
        Candidate(
            text=draft.text,
            sentences=draft.sentences,
            faithfulness=faithfulness(draft.sentences),
            coverage=code.coverage([sentence.text for sentence in draft.kept]),
            repaired=draft.repaired or "",
        )
        for draft in drafts
    ]


def best(drafts: Sequence[Draft], candidates: Sequence[Candidate], by_f_alone: bool) -> int | None:
    """The place of the winner among the drafts that still say something. The first wins a tie."""
    return max(
        (place for place, draft in enumerate(drafts) if draft.survives),
        key=lambda place: (candidates[place].faithfulness, 0 if by_f_alone else candidates[place].coverage),
        default=None,
    )


def found_claims(chart: Chart, length: Length) -> list[Draft]:
    """The draft to fall back on. Code judges it, since the critic that refused everything may be at fault."""
    drafts = []
    for text in ClaimWriter(length).write(chart, 1):
        spans = split(text)
        judgements = CodeCritic(chart).judge_all([span.text for span in spans])
        drafts.append(repaired(chart, Draft.of(text, spans, judgements), drop_only=False))
    return drafts
