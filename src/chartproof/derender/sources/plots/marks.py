"""The bars, lines, areas and dots of one matplotlib Axes, as numbers along its two axes."""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from typing import Any

import numpy as np
from numpy.typing import NDArray

from chartproof.chart.grid import check_size
from chartproof.derender.sources.plots.scales import converts_by, has_own_labels, is_a, is_labelled
from chartproof.derender.sources.plots.series import refusal

Numbers = NDArray[np.float64]

_SURE_DIGITS = 12  # of a difference between two floats


@dataclass(frozen=True)
class Marks:
    artist: Any  # one that has the series' colour
    label: str
    places: Numbers
    values: Numbers


def is_horizontal(axes: Any) -> bool:
    if bars := _bar_groups(axes):
        return bool(bars[0].orientation == "horizontal")
    return is_labelled(axes.yaxis) and not is_labelled(axes.xaxis) and axes.yaxis.have_units()


def marks_of(axes: Any, horizontal: bool) -> list[Marks]:
    _check(axes)
    turn = slice(None, None, -1 if horizontal else 1)
    bars, lines = _bars(axes, horizontal), list(_lines(axes, turn))
    areas = []
    for area, top in _areas(axes, turn):
        # pandas draws a line along the top of each area of a stack.
        edges = [line for line in lines if _same(line.places, area.places) and _same(line.values, top)]
        lines = [line for line in lines if not edges or line is not edges[0]]
        named = edges and not edges[0].label.startswith("_")
        areas.append(replace(area, artist=edges[0].artist, label=edges[0].label) if named else area)
    if lines and not areas and getattr(axes, "_stacker_pos_prior", None):
        raise refusal("stacked lines")
    found = [*bars, *areas, *lines, *_dots(axes, turn)]
    longest = max((len(marks.places) for marks in found), default=0)
    levels = [line for line in lines if len(line.places) == 2 < longest and np.ptp(line.values) == 0]
    axis = axes.yaxis if horizontal else axes.xaxis
    return [_as_given(marks, axis) for marks in found if not any(marks is level for level in levels)]


def _check(axes: Any) -> None:
    if axes.name != "rectilinear":
        raise refusal(f"{axes.name} axes")
    for artist in (*axes.collections, *axes.patches):
        outline = type(artist).__name__ == "Polygon" and artist.get_data_transform() == axes.transData
        if artist.get_visible() and (
            outline or is_a(artist, "QuadMesh", "ContourSet", "Quiver", "PathPatch")
        ):
            raise refusal(f"a {type(artist).__name__} (a heat map, box plot, histogram or the like)")


def _bar_groups(axes: Any) -> list[Any]:
    return [
        group
        for group in axes.containers
        if is_a(group, "BarContainer") and any(bar.get_visible() and bar.axes for bar in group)
    ]


def _bars(axes: Any, horizontal: bool) -> list[Marks]:
    groups = _bar_groups(axes)
    check_size(sum(map(len, groups)))
    boxes = [np.array([_box(bar, horizontal) for bar in group], float).T for group in groups]
    axis = axes.yaxis if horizontal else axes.xaxis
    ends: dict[float, list[float]] = {}
    found = []
    for group, (_, _, bases, lengths), places in zip(groups, boxes, _places(boxes, axis), strict=True):
        for place, base, length in zip(places, bases, lengths, strict=True):
            earlier = ends.setdefault(place, [0])
            if abs(length) > 0 and not np.isclose(earlier, base, rtol=1e-6, atol=0).any():
                raise refusal("floating bars (a waterfall or ranges)")
            earlier.append(base + length)
        given = _floats(group.datavalues) if group.datavalues is not None else lengths
        values = given if _same(given, lengths) else lengths  # a stacked bar's length has rounding noise
        seen = np.array([bar.get_visible() and bar.axes is not None for bar in group])
        found.append(Marks(group, str(group.get_label()), places[seen], values[seen]))
    return found


def _box(bar: Any, horizontal: bool) -> tuple[float, float, float, float]:
    """A bar's edge, thickness, base and length."""
    x, y, width, height = bar.get_x(), bar.get_y(), bar.get_width(), bar.get_height()
    return (y, height, x, width) if horizontal else (x, width, y, height)


def _places(boxes: list[Numbers], axis: Any) -> list[Numbers]:
    """Where each bar belongs, though a group's bars stand side by side around that place."""
    centres = [(edges + widths / 2).round(9) for edges, widths, _, _ in boxes]
    if not centres:
        return []
    if has_own_labels(axis) and len(ticks := _floats(axis.get_majorticklocs())):
        nearest = [ticks[np.abs(places[:, None] - ticks).argmin(axis=1)] for places in centres]
        reach = min(_step(ticks), *map(_step, centres), boxes[0][1].max() * len(boxes))
        if all(
            len(set(at)) == len(at) and np.abs(at - places).max() < reach
            for at, places in zip(nearest, centres, strict=True)
        ):
            return nearest
    if is_a(axis.get_units(), "UnitData") or converts_by(axis, "PeriodConverter"):
        return [np.floor(places + 0.5 - 1e-6) for places in centres]
    edges, widths = boxes[0][:2]
    found = _around_numbers(centres, edges, widths)
    touching = len(edges) > 1 and np.allclose(edges[1:], (edges + widths)[:-1]) and not np.allclose(widths, 1)
    if not axis.have_units() and (touching or not all(map(_whole, found))):
        raise refusal("a histogram's bins, or bars at places that have no label")
    return found


def _around_numbers(centres: list[Numbers], edges: Numbers, widths: Numbers) -> list[Numbers]:
    """Series whose bars are all shifted alike are a group, around the whole numbers that are nearest."""
    step = _step(centres[0])
    shifts = [places - centres[0] if len(places) == len(centres[0]) else None for places in centres]
    if not all(shift is not None and np.ptp(shift) < 1e-6 and abs(shift[0]) < step for shift in shifts):
        return centres
    if len(edges) == 1 and np.ptp(np.concatenate(centres)) > widths[0] * (len(centres) - 1) + 1e-6:
        return centres  # single bars that stand apart are no group
    middle = np.mean(centres, axis=0).round(9)
    starts = [] if np.allclose(widths, 1) else [edges.round(9)]  # bins of width 1 start at whole numbers, too
    return [next(filter(_whole, [middle, *centres, *starts]), middle)] * len(centres)


def _step(places: Numbers) -> float:
    return float(np.diff(np.sort(places)).min(initial=np.inf))


def _whole(places: Numbers) -> bool:
    return bool(np.abs(places - places.round()).max() < 1e-6)


def _lines(axes: Any, turn: slice) -> Iterator[Marks]:
    labels, extras = {}, set()
    for group in axes.containers:
        if is_a(group, "ErrorbarContainer"):
            labels[group.lines[0]] = group.get_label()
            extras.update(group.lines[1])
        elif is_a(group, "StemContainer"):
            labels[group.markerline] = group.get_label()
            extras.add(group.baseline)
    for line in axes.lines:
        # A reference line spans the panel, so it is not placed by the data's coordinates alone.
        if line in extras or not line.get_visible() or line.get_transform() != axes.transData:
            continue
        check_size(len(line.get_xydata()))
        places, values = line.get_xydata().T[turn]
        if np.isfinite(places).any() and not _is_upright(places):
            yield Marks(line, str(labels.get(line, line.get_label())), places, values)


def _is_upright(places: Numbers) -> bool:
    """A line at one place, such as seaborn's error bar: bare, or as a cap, a stem and a cap."""
    capped = len(places) == 8 and np.isnan(places[[2, 5]]).all()
    return bool(capped or (len(places) > 1 and np.nanmax(places) == np.nanmin(places)))


def _areas(axes: Any, turn: slice) -> Iterator[tuple[Marks, Numbers]]:
    """Each area that stands on the axis or on another area, with its top. Any other is a band."""
    floors: list[Numbers] = []
    for area in axes.collections:
        if (
            not is_a(area, "PolyCollection")
            or not area.get_visible()
            or area.get_transform() != axes.transData
        ):
            continue
        outlines = [path.vertices[:, turn] for path in area.get_paths()]
        check_size(sum(map(len, outlines)) // 2)
        if not outlines:
            continue
        if not all(len(outline) % 2 and len(outline) > 4 for outline in outlines):
            raise refusal("a filled shape that is not an area")
        # An outline runs out along one edge and back along the other.
        places, one = np.concatenate([outline[1 : len(outline) // 2] for outline in outlines]).T
        back, other = np.concatenate([outline[-2 : len(outline) // 2 : -1] for outline in outlines]).T
        if not _same(places, back):
            raise refusal("a filled shape that is not an area")
        for base, top in ((one, other), (other, one)):
            if not base.any() or any(_same(base, floor) for floor in floors):
                floors.append(top)
                digits = _SURE_DIGITS - int(np.log10(np.abs(top).max() or 1))
                yield Marks(area, str(area.get_label()), places, (top - base).round(digits)), top
                break
        else:
            if not axes.lines and not axes.containers:
                raise refusal("an area that does not stand on the axis (a stream graph or a range)")


def _dots(axes: Any, turn: slice) -> Iterator[Marks]:
    for dots in axes.collections:
        if is_a(dots, "PathCollection") and dots.get_visible() and len(dots.get_offsets()):
            places, values = np.ma.filled(dots.get_offsets(), np.nan).T[turn]
            axis = (axes.xaxis, axes.yaxis)[turn][0]
            on_a_line = any(np.isin(places, line.get_xydata()[:, turn][:, 0]).all() for line in axes.lines)
            if not (is_labelled(axis) or on_a_line or _whole(places[np.isfinite(places)])):
                raise refusal("a scatter plot of two quantities")
            if len(np.unique(dots.get_facecolor(), axis=0)) > 1 and len(set(places)) < len(places):
                raise refusal("dots whose colours tell several series apart")
            yield Marks(dots, str(dots.get_label()), places, values)


def _floats(numbers: Any) -> Numbers:
    return np.ma.filled(np.ma.asarray(numbers).astype(float), np.nan)


def _as_given(marks: Marks, axis: Any) -> Marks:
    """Without the nudge that sets a category's marks apart, or the noise that 32 bits give 0.1."""
    with np.errstate(over="ignore"):
        narrow = marks.values.astype(np.float32)
    noisy = np.array_equal(narrow, marks.values, equal_nan=True) and any(
        len(f"{value:.15g}") > _SURE_DIGITS for value in marks.values[:100] if not value.is_integer()
    )
    return replace(
        marks,
        places=marks.places.round() if is_a(axis.get_units(), "UnitData") else marks.places,
        values=narrow.astype(str).astype(float) if noisy else marks.values,
    )


def _same(one: Numbers, other: Numbers) -> bool:
    return one.shape == other.shape and np.allclose(one, other, rtol=1e-9, atol=0, equal_nan=True)
