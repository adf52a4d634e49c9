"""The writer that needs no model: it plans summaries over the claims that code finds."""

from collections.abc import Iterator
from itertools import combinations, islice

from chartproof.chart import Chart
from chartproof.claims.engine import Engine
from chartproof.claims.find import Finding
from chartproof.claims.kinds import Topic, Value
from chartproof.claims.topics import alt_text, topic_clause
from chartproof.claims.wording import as_sentence
from chartproof.settings import Length

FINDINGS = {"alt": 1, "short": 3, "detailed": 8}  # after the topic
SPARE = 2  # further findings that the later drafts may use in place of better ones


class ClaimWriter:
    def __init__(self, length: Length = "short") -> None:
        self._length = length

    def write(self, chart: Chart, n: int, /) -> list[str]:
        """Up to `n` different drafts, the most telling first."""
        engine = Engine.of(chart)
        topic, *findings = engine.findings
        size = FINDINGS[self._length]
        by_salience = sorted(findings, key=lambda finding: -finding.salience)
        # Labels can be any text, and a sentence that they make unreadable is no use to a reader either.
        worded = ((finding, engine.speaker.sentence(finding.claims)) for finding in by_salience)
        usable = list(islice((pair for pair in worded if engine.stands_alone(pair[1])), size + SPARE))
        if self._length == "alt" and usable:
            return [_alt(engine, usable)][:n]
        opening = _opening(engine, topic)
        return [
            " ".join(
                filter(
                    None, [opening, *(text for _, text in sorted(plan, key=lambda p: findings.index(p[0])))]
                )
            )
            for plan in islice(_plans(usable, size), n)
        ]


def _plans(usable: list[tuple[Finding, str]], size: int) -> Iterator[tuple[tuple[Finding, str], ...]]:
    """Every plan has the finding that a reader sees first."""
    for rest in combinations(usable[1:], max(0, min(size, len(usable)) - 1)):
        yield (*usable[:1], *rest)


def _opening(engine: Engine, finding: Finding) -> str:
    topic = finding.claims[0]
    assert isinstance(topic, Topic)
    clauses = [
        topic_clause(claim, engine.wording, plainly=plainly)
        for plainly in (False, True)
        for claim in (topic, Topic())
    ]
    return _first_that_stands(engine, clauses)


def _alt(engine: Engine, usable: list[tuple[Finding, str]]) -> str:
    """The main finding. The next joins it if it weighs as much, or if the main one is only bare values."""
    (main, _), *others = usable
    lead = engine.speaker.clauses(main.claims)
    clauses = [*(alt_text(lead, engine.grid, plainly=plainly) for plainly in (False, True)), lead]
    is_bare = all(isinstance(claim, Value) for claim in main.claims)
    more = [text for finding, text in others[:1] if is_bare or finding.salience == main.salience]
    return " ".join([_first_that_stands(engine, clauses), *more])


def _first_that_stands(engine: Engine, clauses: list[str]) -> str:
    return next(filter(engine.stands_alone, map(as_sentence, clauses)), "")
