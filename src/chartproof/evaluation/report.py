"""A comparison as one HTML page, which loads nothing and runs nothing."""

import io
from base64 import b64encode
from importlib.resources import files
from typing import TYPE_CHECKING

from jinja2 import Environment, StrictUndefined

from chartproof.evaluation import plots
from chartproof.evaluation.comparison import Comparison
from chartproof.evaluation.wording import COUNTS, MERITS, conclusion, cost_rows, difference_rows, setting_rows

if TYPE_CHECKING:
    from matplotlib.figure import Figure

MAX_EXAMPLES = 500  # of each effect


def page(comparison: Comparison) -> str:
    a, b = comparison.a, comparison.b
    shares = {name: one for name, one in comparison.differences.items() if name not in COUNTS}
    figures = {"Each difference, with its interval": plots.differences(shares)}
    if a.sweep or b.sweep:
        figures["Precision against recall"] = plots.precision_recall({"A": a.sweep, "B": b.sweep})
    elif comparison.stage in MERITS:
        counts = {"A": a.merits, "B": b.merits}
        figures["Items by how well they did"] = plots.merits(counts, MERITS[comparison.stage])
    source = (files("chartproof.evaluation") / "report.html.jinja").read_text("utf-8")
    template = Environment(autoescape=True, undefined=StrictUndefined, trim_blocks=True).from_string(source)
    return template.render(
        it=comparison,
        conclusion=conclusion(comparison),
        differences=difference_rows(comparison),
        costs=cost_rows(comparison),
        settings=setting_rows(comparison),
        plots={name: _data_url(figure) for name, figure in figures.items()},
        most=MAX_EXAMPLES,
    )


def _data_url(figure: "Figure") -> str:
    figure.savefig(out := io.BytesIO(), format="svg", metadata={"Date": None, "Creator": None})
    return f"data:image/svg+xml;base64,{b64encode(out.getvalue()).decode()}"
