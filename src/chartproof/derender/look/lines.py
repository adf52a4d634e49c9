"""Measuring lines and stacked areas: where their data points are, and what those are called."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from chartproof.derender.look.labels import Ruler, anchors, find_ruler, names_at
from chartproof.derender.look.legend import blend_miss
from chartproof.derender.look.marks import Kind, Mark, Measurement, Name
from chartproof.derender.look.pixels import Array, Box
from chartproof.derender.look.plot import Plot
from chartproof.derender.look.polylines import fit, overshoot
from chartproof.derender.look.scales import Scale
from chartproof.derender.look.text import Text
from chartproof.derender.look.tracks import Track, follow_areas, follow_lines

_CLOSEST = 2.5  # pixels between points that can be told apart
_STRAIGHT = 0.5  # a misfit that drawing alone explains
_CURVED = 1.6  # a misfit at which the line is not straight between its points
_HIDDEN_PEAK = 3
_BETWEEN_LABELS = (1, 2, 3, 4, 5, 6)  # points from one label to the next


class Points(NamedTuple):
    places: Array
    step: float | None = None  # on the ruler, if they lie on it
    at_labels: bool = False  # whether the line has other points, which could not be found


def measure_lines(plot: Plot) -> Measurement | None:
    assert plot.scale
    scale = plot.scale
    layers = follow_areas(plot)
    tracks, ink = (layers, None) if layers else follow_lines(plot) or ([], None)
    if not tracks:
        return None
    inset = 0 if layers else min(track.width for track in tracks) / 3
    ends = min(t.seen[0] for t in tracks) + inset, max(t.seen[-1] for t in tracks) + 1 - inset
    names = _series(plot, tracks)
    labels = [label for label in plot.labels if label not in names]
    if ends[1] - ends[0] < 0.25 * plot.region.width or (
        None in plot.entries_of([t.colour for t in tracks]) and plot.legend
    ):
        return None

    marked = _marked(tracks, ends)
    ruler = find_ruler(plot.scene, labels, [marked[0][0], marked[-1][1]] if marked else ends)
    points = (
        _at_markers(marked, ruler, tracks)
        or _on_ruler(ruler, tracks, ends)
        or _even(plot, labels, tracks, ends)
    )
    if points is None or len(points.places) < 2 or np.diff(points.places).min() < 1:
        return None
    places = points.places
    pitch = float(np.median(np.diff(places)))
    rows = names_at(
        plot.scene, labels, places.tolist(), 0.4 * pitch if points.step is None else min(0.4 * pitch, 4)
    )
    if ruler and points.step:
        rows = [_dated(ruler, place, points.step, row) for place, row in zip(places, rows, strict=True)]

    heights = np.array([_heights(track, places, ink) for track in tracks])
    sampled = points.at_labels or any(
        _hides_a_peak(track, places, at) for track, at in zip(tracks, heights, strict=True)
    )
    amounts = np.vectorize(scale.amount)(heights)
    if layers:
        amounts[1:] = np.maximum(np.diff(amounts, axis=0), 0)
    order = sorted(
        range(len(tracks)),
        key=lambda i: next((n for n, e in enumerate(plot.legend) if e.name == names[i]), 0),
    )
    marks = [
        [_point(scale, float(amounts[i, row]), x, float(heights[i, row])) for i in order]
        for row, x in enumerate(places.tolist())
    ]
    series = [Name.of(names[i]) for i in order]
    named = [*labels, *filter(None, names)]
    doubts = {
        "detail": sampled,
        "dates": bool(ruler and points.step and points.step < 1 and ruler.grain == "year"),
        "steps": bool(ruler and ruler.grain == "number" and any(map(_is_staircase, tracks))),
        "overlap": any(_most_hidden(track) > max(2.5 * pitch, 30) for track in tracks),
    }
    causes = [cause for cause, holds in doubts.items() if holds]
    kind: Kind = "areas" if layers else "lines"
    return Measurement(kind, rows, series, marks, scale, sampled=sampled, doubts=causes, labels=named)


def _point(scale: Scale, amount: float, x: float, y: float) -> Mark | None:
    return None if np.isnan(amount) else Mark(amount, scale.per_pixel(y), Box(x, y, x, y))


def _most_hidden(track: Track) -> float:
    return float(np.diff(track.seen).max())


def _is_staircase(track: Track) -> bool:
    rises = np.abs(np.diff(track.heights[track.seen]))
    return bool((rises < 0.2).mean() > 0.75 and (rises > 8).sum() >= 3)


def _series(plot: Plot, tracks: Sequence[Track]) -> list[Text | None]:
    """Each line's name: in the legend, or beside it in its colour, or at its end."""
    if plot.legend or len(tracks) == 1:
        return [entry and entry.name for entry in plot.entries_of([track.colour for track in tracks])]
    words = [
        t
        for t in plot.texts
        if t.level and plot.region.holds(t.box.x, t.box.y) and any(map(str.isalpha, t.words))
    ]
    costs = []
    for index, track in enumerate(tracks):
        end = track.seen[-1]
        for text in words:
            gap = text.box.distance(end, track.heights[end]) / text.size
            coloured = (
                text.ink and np.ptp(text.ink) > 25 and blend_miss(text.ink, track.colour, plot.ground) < 45
            )
            if coloured or gap < 2.5:
                costs.append((gap + (0 if coloured else 100), index, text))
    names: list[Text | None] = [None] * len(tracks)
    for _, index, text in sorted(costs, key=lambda cost: cost[0]):
        if names[index] is None and text not in names:
            names[index] = text
    return names


def _marked(tracks: Sequence[Track], ends: tuple[float, float]) -> list[tuple[float, float]]:
    """Where any line has a dot. Without one at each end, the bumps are only sharp corners."""
    groups: list[list[tuple[float, float]]] = []
    for first, last, _ in sorted(marker for track in tracks for marker in track.markers):
        if groups and first - max(end for _, end in groups[-1]) < 4:
            groups[-1].append((first, last))
        else:
            groups.append([(first, last)])
    found = []
    for group in groups:
        lone = [first for first, last in group if first == last]
        found.append(
            (float(np.median(lone)),) * 2
            if 2 * len(lone) >= len(group)
            else (group[0][0], max(last for _, last in group))
        )
    return found if found and found[0][0] - ends[0] < 9 and ends[1] - found[-1][1] < 9 else []


def _at_markers(
    marked: Sequence[tuple[float, float]], ruler: Ruler | None, tracks: Sequence[Track]
) -> Points | None:
    lone = np.array([first for first, last in marked if first == last])
    if len(lone) < 2:
        return None
    if not ruler:
        # Categories are evenly spaced, so a dot that a label hides has its place too.
        gaps = np.diff(lone)
        pitch = np.median(gaps)
        count = round(
            (marked[-1][1] - marked[0][0])
            / np.mean(gaps[np.abs(gaps - pitch) <= 2] if len(gaps) > 2 else gaps)
        )
        places = np.linspace(marked[0][0], marked[-1][1], count + 1)
        return Points(places) if np.median(np.abs(lone[:, None] - places).min(axis=1)) < 1.5 else None
    if found := ruler.through(lone, ruler.steps):
        ruler, step = found
    else:
        step = ruler.steps[-1]
        return (
            Points(np.array(list({ruler.name(place, step): place for place in lone}.values())), step)
            if step < 1
            else None
        )
    if any(first < last for first, last in marked):
        step = min(step, 1)
    on_step = ruler.between(marked[0][0] - 4, marked[-1][1] + 4, step)
    reach = min(3.5, step * ruler.slope / 2)
    dotted = np.array([any(first - reach <= at <= last + reach for first, last in marked) for at in on_step])
    straight = dotted.sum() > 1 and _misfit(tracks, on_step[dotted]) <= _misfit(tracks, on_step) + 1
    return Points(on_step[dotted] if straight and dotted.mean() < 0.95 else on_step, step)


def _on_ruler(ruler: Ruler | None, tracks: Sequence[Track], ends: tuple[float, float]) -> Points | None:
    """The longest step at which the lines are straight from point to point."""
    if not ruler:
        return None
    ruler, _ = ruler.through(np.array(ends), [1]) or (ruler, None)
    ways = []
    for step in ruler.steps:
        if step * ruler.slope >= _CLOSEST:
            slack = min(5, 0.45 * step * ruler.slope)
            places = ruler.between(ends[0] - slack, ends[1] + slack, step)
            # Decades may end with the latest year.
            for end in ends if step > 1 else ():
                year = ruler.origin + ruler.slope * round(ruler.moment(end))
                if not len(places) or np.abs(places - end).min() > 4:
                    places = np.sort(np.append(places, year))
            if len(places) > 1:
                ways.append(Points(places, min(step, 1)))
    whole = [way for way in ways if way.step == 1]
    if whole:
        years = whole[-1].places
        reaches = max(abs(years[0] - ends[0]), abs(years[-1] - ends[1])) < max(5, 0.04 * ruler.slope)
        peaks = any(_hides_a_peak(track, years, _heights(track, years, None)) for track in tracks)
        straight = (
            _misfit(tracks, years) <= 2 * _STRAIGHT and np.ptp(years) > np.ptp(ends) - 0.6 * ruler.slope
        )
        ways = whole if straight or (reaches and not peaks) or len(whole) == len(ways) else ways[len(whole) :]
    return _simplest(ways, tracks)


def _even(
    plot: Plot, labels: Sequence[Text], tracks: Sequence[Track], ends: tuple[float, float]
) -> Points | None:
    """Categories, of which only every second or third may have a label."""
    at = np.sort(anchors(plot.scene, labels, ends))
    gaps = np.diff(at)
    if not len(gaps) or (pitch := float(np.quantile(gaps, 0.4))) < _CLOSEST:
        return None
    pitch = (
        float(np.mean(gaps[np.abs(gaps - pitch) <= 0.25 * pitch])) if len(gaps) > 2 else float(gaps.mean())
    )
    if not pitch >= _CLOSEST:
        return None
    counts = [
        round((ends[1] - ends[0]) * each / pitch) for each in _BETWEEN_LABELS if pitch / each >= 2 * _CLOSEST
    ]
    ways = [Points(np.linspace(*ends, count + 1)) for count in counts if count]
    best = _simplest(ways, tracks)
    if best and _misfit(tracks, best.places) > _STRAIGHT:  # a smooth curve, or too many points to tell
        return (
            ways[0]
            if _misfit(tracks, ways[0].places) < _CURVED
            else Points(np.unique(at[(at > ends[0] - 5) & (at < ends[1] + 5)]), at_labels=True)
        )
    return best


def _simplest(ways: Sequence[Points], tracks: Sequence[Track]) -> Points | None:
    misfits = [_misfit(tracks, way.places) for way in ways]
    good = max(_STRAIGHT, 1.2 * min(misfits, default=0) + 0.1)
    return next((way for way, misfit in zip(ways, misfits, strict=True) if misfit <= good), None)


def _hides_a_peak(track: Track, places: Array, heights: Array) -> bool:
    return (
        overshoot(track, places, heights) > _HIDDEN_PEAK + track.width / 2
        and fit(track, places).misfit > 1.5 * _STRAIGHT
    )


def _misfit(tracks: Sequence[Track], places: Array) -> float:
    return float(np.mean([fit(track, places).misfit for track in tracks]))


def _heights(track: Track, places: Array, ink: Array | None) -> Array:
    heights, misfit = fit(track, places)
    if misfit > _CURVED:
        heights = np.where(
            np.isnan(heights), np.nan, np.interp(places, track.seen + 0.5, track.heights[track.seen])
        )
    for index, (x, y) in enumerate(zip(places, heights, strict=True)):
        dots = [dot.y for dot in track.markers if dot.first == dot.last and abs(dot.first - x) < 3]
        if dots and not abs(dots[0] - y) < 1:
            heights[index] = dots[0]
        elif (
            ink is not None
            and not np.isnan(y)
            and np.abs(track.seen - x).min() > 12
            and not ink[Box(x, y, x, y).grown(5).area].any()
        ):
            heights[index] = np.nan  # a break in the line, not another line on top of it
    return heights


def _dated(ruler: Ruler, place: float, step: float, label: Name) -> Name:
    """A point's own label keeps its spelling and its footnote mark, unless it names a longer period."""
    name = ruler.name(place, step)
    return (
        label
        if label.words.rstrip("*") == name or (label.words in ruler.labels and step >= 1)
        else Name(name, 1)
    )
