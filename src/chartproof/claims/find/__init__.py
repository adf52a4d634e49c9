"""The true claims worth telling about a chart."""

import re

from chartproof.claims.find import across, over_time
from chartproof.claims.find.finding import Finding, gists
from chartproof.claims.grid import Side
from chartproof.claims.kinds import Topic, Value
from chartproof.claims.topics import MOST_SERIES_NAMED, OWN_LIMITS, topic_text
from chartproof.claims.verify import verify
from chartproof.claims.wording import Wording

__all__ = ["Finding", "find", "gists"]

MOST_GAPS_NAMED = 1


def find(say: Wording) -> list[Finding]:
    """In the order of telling, the topic first."""
    grid = say.grid
    found = [*(over_time if grid.timed else across).findings(say), *_gaps(say)]
    true = [finding for finding in found if all(verify(claim, grid).holds for claim in finding.claims)]
    return [Finding((_topic(say),), 1), *true]


def _topic(say: Wording) -> Topic:
    """The times and the number of items are said where the title does not give them."""
    grid, text = say.grid, topic_text(say.grid)
    points, side = grid.items(Side.POINTS), grid.category_side
    dated = re.search(r"\d{4}", text)
    span = (points[0], points[-1]) if grid.timed and not dated else None
    count = len(grid.items(side))
    many = count > MOST_SERIES_NAMED if grid.timed else grid.lone and count > 1
    return Topic(span, (side, count) if many and not OWN_LIMITS.search(text) else None)


def _gaps(say: Wording) -> list[Finding]:
    grid = say.grid
    if grid.chart.axis or grid.chart.estimated:  # in an image, a gap may be a mark too small to see
        return []
    spots = (
        grid.line(Side.POINTS, series).spot(point)
        for series in grid.items(Side.SERIES)
        for point in grid.items(Side.POINTS)
    )
    gaps = [spot for spot in spots if grid.value(spot) is None]
    return [Finding((Value(gaps[0], None),), 0.35)] if 0 < len(gaps) <= MOST_GAPS_NAMED else []
