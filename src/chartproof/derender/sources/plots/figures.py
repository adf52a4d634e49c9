"""matplotlib figures, which is also what pandas and seaborn draw."""

import sys
from typing import Any

import numpy as np

from chartproof.chart.cells import Exact, parse_number
from chartproof.chart.words import message
from chartproof.derender.sources.plots.marks import Marks, is_horizontal, marks_of
from chartproof.derender.sources.plots.scales import converts_by, is_a, labeller, plain, value_style
from chartproof.derender.sources.plots.series import Plot, Series, refusal
from chartproof.errors import InputError


def read(source: Any) -> Plot:
    if not is_a(source, "FigureBase", "_AxesBase"):
        raise InputError(message("plot_part", kind=type(source).__name__))
    is_figure = is_a(source, "FigureBase")
    figure = source if is_figure else source.figure
    panels = _panels(figure)
    if is_figure and len(panels) > 1:
        names = (
            repr(_titles(panel)[0]) if _titles(panel) else f"axes[{figure.axes.index(panel[0])}]"
            for panel in panels
        )
        raise InputError(message("panels", names=", ".join(names)))
    panel = next((panel for panel in panels if is_figure or source in panel), [] if is_figure else [source])
    if not panel:
        raise InputError(message("no_marks"))
    # The heading of several panels is not the title of one, but may give its unit.
    heading = [plain(figure.get_suptitle())]
    titles = heading + _titles(panel) if len(panels) < 2 else _titles(panel) + heading
    captions = {plain(text.get_text()): None for text in figure.texts if text.get_visible()}
    notes = [
        text for text in captions if text not in (*titles, figure.get_supxlabel(), figure.get_supylabel())
    ]
    legends = [legend for legend in (*(axes.get_legend() for axes in panel), *figure.legends) if legend]
    keys = [
        pair for legend in legends for pair in zip(legend.legend_handles, legend.get_texts(), strict=False)
    ]
    if wedges := [patch for axes in panel for patch in axes.patches if is_a(patch, "Wedge")]:
        return Plot([_pie(panel[0], wedges, keys)], titles=titles, notes=notes)
    return _cartesian(panel, keys, titles, notes)


def _panels(figure: Any) -> list[list[Any]]:
    """The Axes that hold data, with twins together."""
    panels: list[list[Any]] = []
    for axes in figure.axes:
        if not axes.get_visible() or not axes.has_data() or axes.get_label() == "<colorbar>":
            continue
        if axes.images and not axes.axison:
            continue  # a logo
        twins = next((panel for panel in panels if _are_twins(panel[0], axes)), None)
        if twins is None:
            panels.append([axes])
        else:
            twins.append(axes)
    return panels


def _are_twins(one: Any, other: Any) -> bool:
    shared = one.get_shared_x_axes().joined(one, other) or one.get_shared_y_axes().joined(one, other)
    return bool(shared and np.allclose(one.bbox.bounds, other.bbox.bounds))


def _titles(panel: list[Any]) -> list[str]:
    titles = (axes.get_title(side) for axes in panel for side in ("center", "left", "right"))
    return [plain(title) for title in titles if title.strip()]


def _cartesian(panel: list[Any], keys: list[tuple[Any, Any]], titles: list[str], notes: list[str]) -> Plot:
    horizontal = any(map(is_horizontal, panel))
    shared = panel[0].get_shared_y_axes() if horizontal else panel[0].get_shared_x_axes()
    if not all(shared.joined(panel[0], axes) for axes in panel[1:]):
        raise refusal("two axes of labels")
    across = [axes.yaxis if horizontal else axes.xaxis for axes in panel]
    low, high = sorted(across[0].get_view_interval())
    drawn = [(axes, marks) for axes in panel for marks in marks_of(axes, horizontal)]
    places = sorted({float(place) for _, marks in drawn for place in marks.places if low <= place <= high})
    label_at = labeller(next((axis for axis in across if axis.have_units()), across[0]), places)
    labels = {place: label_at(place) for place in places}
    series, doubts = [], list[str]()
    for axes, marks in drawn:
        along = axes.xaxis if horizontal else axes.yaxis
        if along.have_units() and not converts_by(along, "DecimalConverter"):
            raise refusal("text or dates on its axis of values")
        style, unsigned = value_style(along, doubts)
        values = np.abs(marks.values) if unsigned else marks.values
        points = [
            (labels[x], style.show(y)) for x, y in zip(marks.places, values, strict=True) if x in labels
        ]
        whole = axes.figure.get_supxlabel() if horizontal else axes.figure.get_supylabel()
        name = _name(marks, [other for _, other in drawn], keys)
        name = name.removesuffix(" (right)") if panel[1:] else name  # as pandas marks a second axis
        series.append(Series(name, points, plain(along.get_label_text() or whole)))
    dimension = next((plain(axis.get_label_text()) for axis in across if axis.get_label_text()), "")
    return Plot(series, dimension, titles, list(labels.values()), notes, doubts)


def _name(marks: Marks, others: list[Marks], keys: list[tuple[Any, Any]]) -> str:
    """The legend's word for marks of that look, as it may be all that names them. Else their own label."""
    own = "" if marks.label.startswith("_") or marks.label == "None" else plain(marks.label)
    look = _look(marks.artist)
    named = [plain(text.get_text()) for handle, text in keys if _look(handle) == look]
    if not look or own in named or (own and not named):
        return own
    alike = [other for other in others if _look(other.artist) == look]
    if len(named) == len(alike):
        return next(name for name, other in zip(named, alike, strict=True) if other is marks)
    return own or (named[0] if len(named) == 1 else "")


def _look(artist: Any) -> tuple[Any, ...] | None:
    """What tells a series from the others in a legend. Bars of many colours have no one look."""
    if is_a(artist, "BarContainer"):
        looks = set(map(_look, artist))
        return looks.pop() if len(looks) == 1 else None
    to_hex = sys.modules["matplotlib.colors"].to_hex
    if is_a(artist, "Line2D"):
        dots = artist.get_linestyle() == "None"
        return ("dots" if dots else artist.get_linestyle(), to_hex(artist.get_color()))
    colours = np.reshape(getattr(artist, "get_facecolor", list)(), (-1, 4))
    kind = "dots" if is_a(artist, "PathCollection") else getattr(artist, "get_hatch", str)()
    return (kind, to_hex(colours[0])) if len(colours) else None


def _pie(axes: Any, wedges: list[Any], keys: list[tuple[Any, Any]]) -> Series:
    """A pie keeps only its angles, so its values are the numbers printed on it, or else its shares."""
    shares = np.array([abs(wedge.theta2 - wedge.theta1) / 3.6 for wedge in wedges])
    if shares.sum() > 100.01:
        raise refusal("a pie of several rings")
    labels = [_name(Marks(wedge, str(wedge.get_label()), shares, shares), [], keys) for wedge in wedges]
    if len(keys) == len(wedges) and not all(labels):
        labels = [plain(text.get_text()) for _, text in keys]
    texts = [plain(text.get_text()) for text in axes.texts]
    printed = [text for text in texts if text not in labels and parse_number(text)]
    numbers = [float(n.digits(".")) * n.unit.scale for n in map(parse_number, printed) if n]
    agrees = len(numbers) == len(wedges) and sum(numbers) > 0
    agrees = agrees and np.allclose(np.divide(numbers, sum(numbers)) * shares.sum(), shares, atol=1)
    names = [label or message("row", number=index + 1) for index, label in enumerate(labels)]
    cells = printed if agrees else list(map(_percent, shares))
    return Series("", list(zip(names, cells, strict=True)), plain(axes.get_ylabel()))


def _percent(share: float) -> str:
    """A share that is a round number stays exact, and any other gets one decimal."""
    is_round = abs(share - round(share, 2)) < 1e-4  # older versions work out the angles in 32 bits
    return Exact(f"{round(share, 2 if is_round else 1):g}%")
