"""The plots of an evaluation. They are drawn off screen, and leave pyplot's state alone."""

from collections.abc import Mapping, Sequence
from typing import TYPE_CHECKING, Any

from chartproof.evaluation.extra import needed_for

with needed_for("Plots"):
    from matplotlib.axes import Axes
    from matplotlib.figure import Figure

if TYPE_CHECKING:
    from chartproof.evaluation.classification import Point
    from chartproof.evaluation.comparison import Difference

COLOURS = ("#0072b2", "#d55e00", "#009e73", "#cc79a7")  # apart to most colour-blind eyes too
MARKERS = "osD^"
GREY = "#777777"


def precision_recall(sweeps: Mapping[str, Sequence["Point"]], chance: float | None = None) -> Figure:
    """`chance` is the precision of keeping everything."""
    figure, axes = _axes("Precision and recall, by threshold")
    for place, (name, points) in enumerate(sweeps.items()):
        kept = [point for point in points if point.recall]  # with nothing passed, there is no precision
        style: dict[str, Any] = {
            "color": COLOURS[place % 4],
            "marker": MARKERS[place % 4],
            "markersize": 7 - place,
        }
        axes.plot([p.recall for p in kept], [p.precision for p in kept], label=name, clip_on=False, **style)
    if chance is not None:
        axes.axhline(chance, color=GREY, linestyle=":", label="keep all")
    axes.set(xlabel="Recall", ylabel="Precision", xlim=(0, 1), ylim=(0, 1.02))
    axes.legend(frameon=False, loc="lower left")
    return figure


def differences(figures: Mapping[str, "Difference"]) -> Figure:
    """For shares, in points."""
    figure, axes = _axes("B less A, with 95% intervals", height=max(3.4, 1.1 + 0.3 * len(figures)))
    for place, one in enumerate(figures.values()):
        colour = COLOURS[0] if one.clear else GREY
        if one.low is not None and one.high is not None:
            axes.plot([100 * one.low, 100 * one.high], [place, place], color=colour, linewidth=2)
        axes.plot(100 * one.difference, place, "o", color=colour)
    axes.axvline(0, color="black", linewidth=0.8)
    axes.set_yticks(range(len(figures)), list(figures), parse_math=False)
    axes.set(xlabel="Points", ylim=(len(figures) - 0.5, -0.5))
    return figure


def merits(counts: Mapping[str, Sequence[int]], measure: str) -> Figure:
    figure, axes = _axes("Items, by how well they did")
    for place, (name, own) in enumerate(counts.items()):
        width = 1 / len(own)
        starts = [(step + 0.1 + 0.4 * place) * width for step in range(len(own))]
        axes.bar(starts, own, 0.4 * width, align="edge", color=COLOURS[place], label=name)
    axes.set(xlabel=measure, ylabel="Items", xlim=(0, 1))
    axes.locator_params(axis="y", integer=True)
    axes.legend(frameon=False)
    return figure


def _axes(title: str, height: float = 3.4) -> tuple[Figure, Axes]:
    figure = Figure((5.2, height), layout="constrained")
    axes = figure.subplots()
    axes.set_title(title, loc="left", fontsize=11)
    axes.spines[["top", "right"]].set_visible(False)
    return figure, axes
