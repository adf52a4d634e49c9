"""From a parsed sentence to a verdict."""

from dataclasses import dataclass, field

from chartproof.claims.grid import Grid
from chartproof.claims.parse import Doubt, Parse
from chartproof.claims.verify import Outcome, verify
from chartproof.claims.verify.outcome import explained, reason
from chartproof.claims.wording import Wording, listed, quoted
from chartproof.results import Cause, Judgement, Verdict

MOST_CELLS = 100  # given as evidence
MOST_REASONS = 4
# The doubts that are about the wording. All others are about what the chart has.
_NOT_UNDERSTOOD = (
    "unread",
    "unclear",
    "leaning",
    "no_antecedent",
    "ambiguous_name",
    "backwards",
    "too_long",
    "foreign",
)


@dataclass
class Ruling:
    verdict: Verdict
    cause: Cause | None = None
    outcomes: list[Outcome] = field(default_factory=list)  # those that decided it
    doubt: Doubt | None = None

    def judgement(self, wording: Wording) -> Judgement:
        if self.doubt:
            why = reason(
                self.doubt.key, words=listed([quoted(word) for word in self.doubt.words[:4] or ("",)])
            )
        else:
            why = explained(self.outcomes[:MOST_REASONS], wording) or reason("no_claim")
        grid = wording.grid
        spots = dict.fromkeys(spot for outcome in self.outcomes for spot in outcome.spots if grid.value(spot))
        return Judgement(
            verdict=self.verdict,
            cause=self.cause,
            score=self.verdict == "supported",
            reason=why,
            cells=[grid.cell(spot) for spot in list(spots)[:MOST_CELLS]],
            critic="code",
        )


def rule(parse: Parse, grid: Grid) -> Ruling:
    """One false claim refutes a sentence. To be supported, all of it must be understood and true."""
    if parse.asserts_nothing:
        return Ruling("unverified", "no_claim")
    outcomes = [verify(claim, grid) for claim in parse.claims]
    if false := [outcome for outcome in outcomes if outcome.holds is False]:
        return Ruling("refuted", outcomes=false)
    if parse.doubts:
        doubt = min(parse.doubts, key=lambda doubt: doubt.key in _NOT_UNDERSTOOD)
        return Ruling(
            "unverified",
            "not_understood" if doubt.key in _NOT_UNDERSTOOD else "not_in_chart",
            outcomes,
            doubt,
        )
    if unsettled := [outcome for outcome in outcomes if outcome.holds is None]:
        return Ruling("unverified", "not_understood" if unsettled[0].unclear else "not_in_chart", unsettled)
    return Ruling("supported", outcomes=outcomes)
