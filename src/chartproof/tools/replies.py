"""Results cut down to what a model needs, at a size that does not grow with the chart."""

import json
from collections import Counter
from collections.abc import Mapping, Sequence
from typing import Any

from chartproof.chart import Chart
from chartproof.claims.grid import Side
from chartproof.results import Localized, Report, Summary
from chartproof.tools.query import Table
from chartproof.tools.query.units import unit_name
from chartproof.tools.words import clipped, error, note, visible

Reply = dict[str, Any]

MOST_CELLS = 300
MOST_ROWS = 40
MOST_COLUMNS = 12
END_ROWS = 5  # shown at each end of a longer table
MOST_WARNINGS = 8
MOST_PROBLEMS = 20
LONGEST_SENTENCE = 400
LONGEST_PASSAGE = 4_000  # a summary, or a text that was repaired
LONGEST_TEXT = 40_000


def as_text(reply: Mapping[str, Any]) -> str:
    return json.dumps(reply, ensure_ascii=False, separators=(",", ":"))


def of_chart(table: Table) -> Reply:
    chart, grid = table.chart, table.grid
    header, *body = (row[:MOST_COLUMNS] for row in chart.to_rows())
    is_long = len(body) > min(MOST_ROWS, MOST_CELLS // len(header))
    if is_long:
        body = [*body[:END_ROWS], [note("row_count", count=len(body) - 2 * END_ROWS)], *body[-END_ROWS:]]
    is_cut = is_long or len(header) <= len(chart.detail_names) + len(chart.columns)
    labels, times = (*chart.rows, *chart.columns), grid.items(Side.POINTS)
    return filled(
        title=clipped(chart.title, LONGEST_SENTENCE),
        row_count=len(chart.rows),
        column_count=len(chart.columns),
        table=[[clipped(cell) for cell in row] for row in (header, *body)],
        units=_few(list(dict.fromkeys(filter(None, map(unit_name, grid.units))))),
        time=grid.timed and [table.label(Side.POINTS, point) for point in (times[0], times[-1])],
        totals=_few([label.text for label in labels if label.role == "total"]),
        forecasts=_few([label.text for label in labels if label.forecast]),
        gaps=sum(value is None for row in chart.values for value in row),
        footnotes=[clipped(line, LONGEST_SENTENCE) for line in chart.notes[:3]],
        notes=[note("cut_table")] * is_cut + [note("sampled")] * chart.sampled,
    )


def of_summary(summary: Summary) -> Reply:
    text = clipped(summary.text, LONGEST_PASSAGE)  # only labels that are texts of their own make it longer
    return {"text": text, "language": summary.language, "warnings": summary.warnings}


def of_localized(result: Localized) -> Reply:
    if len(result.text) > LONGEST_TEXT:
        raise error("long_text", limit=LONGEST_TEXT)
    return {"text": result.text, "language": result.language} | filled(warnings=_warnings(result.warnings))


def of_report(report: Report) -> Reply:
    claims = [sentence for sentence in report.sentences if sentence.cause != "no_claim"]
    problems = [sentence for sentence in claims if sentence.verdict != "supported"]
    problems.sort(key=lambda sentence: sentence.verdict != "refuted")
    reply: Reply = {"all_supported": bool(claims) and not problems}
    reply |= filled(
        **Counter(str(sentence.verdict) for sentence in claims),
        problems=[
            filled(
                sentence=clipped(sentence.text, LONGEST_SENTENCE),
                verdict=sentence.verdict,
                cause=sentence.cause,
                reason=clipped(sentence.reason, LONGEST_SENTENCE),
                correction=clipped(sentence.correction or "", LONGEST_SENTENCE),
            )
            for sentence in problems[:MOST_PROBLEMS]
        ],
        notes=[note("no_claim")] * (not claims),
        warnings=report.warnings,
    )
    if problems and len(fixed := visible(report.fixed or "")) <= LONGEST_PASSAGE:
        reply["fixed"] = fixed
    return reply


def with_doubts(reply: Reply, chart: Chart) -> Reply:
    """Every reply repeats them, as the one from read_chart may be far back, or never have been asked for."""
    reply = dict(reply)
    notes = [note("estimates")] * chart.estimated + reply.pop("notes", [])
    warnings = _warnings([*chart.warnings, *reply.pop("warnings", [])])
    return reply | filled(estimated=chart.estimated, notes=notes, warnings=warnings)


def _warnings(warnings: Sequence[str]) -> list[str]:
    return [clipped(warning, LONGEST_SENTENCE) for warning in dict.fromkeys(warnings)][:MOST_WARNINGS]


def filled(**fields: Any) -> Reply:
    return {name: value for name, value in fields.items() if value}


def _few(texts: Sequence[str]) -> list[str]:
    return [clipped(text) for text in texts[:MOST_COLUMNS]] + ["…"] * (len(texts) > MOST_COLUMNS)
