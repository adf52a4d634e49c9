"""What code knows about a chart, for a model to build on."""

from chartproof.chart import Chart
from chartproof.claims.engine import Engine

MOST_FACTS = 12


def facts(chart: Chart) -> list[str]:
    """True sentences, the most notable first."""
    engine = Engine.of(chart)
    findings = sorted(engine.findings[1:], key=lambda finding: -finding.salience)
    return [engine.speaker.sentence(finding.claims) for finding in findings[:MOST_FACTS]]
