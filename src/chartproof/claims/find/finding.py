"""A finding, and how to tell that a text has made it."""

from collections.abc import Hashable, Iterator
from dataclasses import dataclass

from chartproof.claims import kinds
from chartproof.claims.grid import Grid, Side
from chartproof.claims.kinds import Claim


@dataclass(frozen=True, slots=True)
class Finding:
    claims: tuple[Claim, ...]  # one sentence's worth
    salience: float  # 1 for what a reader sees first


def gists(claim: Claim, grid: Grid) -> Iterator[Hashable]:
    """What a claim is about, whatever its wording and numbers."""
    half = len(grid.items(Side.POINTS)) / 2
    match claim:
        case kinds.Count() if len(claim.claims) > 1 and claim.least < len(claim.claims):
            yield "count", type(claim.claims[0]).__name__
        case kinds.Count() | kinds.Readings():
            for part in claim.claims:
                yield from gists(part, grid)
        case kinds.Change() if not claim.rivals and claim.end - claim.start + 1 >= min(
            half, len(grid.actual(claim.series))
        ):
            yield "course", claim.series
        case kinds.Change():
            yield "step", claim.series, claim.end
        case kinds.Trend():
            yield "course", claim.line.at
        case kinds.Extreme():
            yield "extreme", claim.line.side, claim.line.at, claim.high
        case kinds.Rank():
            yield "rank", claim.line.side, claim.line.at, claim.high
        case kinds.Value():
            yield claim.spot
        case kinds.Comparison():
            yield frozenset(claim.left + claim.right)
        case kinds.Crossing():
            yield "crossing", claim.series, claim.other
        case _:
            yield type(claim).__name__
