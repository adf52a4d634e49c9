"""Naming the places along the axis that holds no values."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np
from babel.dates import get_month_names

from chartproof.chart.timeline import timeline
from chartproof.derender.look.marks import Name
from chartproof.derender.look.pixels import Array
from chartproof.derender.look.scales import fit_line
from chartproof.derender.look.scene import Scene
from chartproof.derender.look.text import Text, is_year, joined

_SLANTED = 0.8  # the most trust in slanted labels, of which OCR is sure even when it is wrong
_WHOLE = (100, 50, 25, 20, 10, 5, 4, 2, 1)
# The steps at which data may lie, by what the labels name. Of labels that are mixed, the first here counts.
_STEPS: dict[str, Sequence[float]] = {
    "quarter": (1 / 4,),
    "month": (1 / 4, 1 / 12),
    "year": (*_WHOLE, 1 / 4, 1 / 12),
    "number": _WHOLE,
}


@dataclass(frozen=True)
class Ruler:
    """An axis of time in years, or of plain numbers, on which the places between ticks have names too."""

    origin: float
    slope: float
    steps: Sequence[float]  # at which the data may lie, longest first
    grain: str
    labels: frozenset[str]
    slack: float  # pixels by which a label may stand from what it names

    def moment(self, place: float) -> float:
        return (place - self.origin) / self.slope

    def between(self, start: float, end: float, step: float) -> Array:
        first, last = np.ceil(self.moment(start) / step), np.floor(self.moment(end) / step)
        return np.asarray(self.origin + self.slope * step * np.arange(first, last + 1))

    def through(self, places: Array, steps: Sequence[float]) -> "tuple[Ruler, float] | None":
        """The first of the steps on which the places lie, and the ruler set by them."""
        for step in steps:
            moments = step * np.round((places - self.origin) / self.slope / step)
            offs = places - (self.origin + self.slope * moments)
            shift, length = float(np.median(offs)), step * self.slope
            on_step = np.abs(offs - shift) <= min(2.5, 0.3 * length)
            if abs(shift) <= max(min(self.slack, 0.3 * length), 0.03 * length) and on_step.mean() >= 0.8:
                return replace(self, origin=self.origin + shift), step
        return None

    def name(self, place: float, step: float) -> str:
        moment = round(self.moment(place) / step) * step
        if step >= 1:
            return f"{moment:g}"
        year, month = divmod(round(moment * 12), 12)
        if self.grain == "quarter":
            return f"Q{month // 3 + 1} {year}"
        return f"{get_month_names('abbreviated', locale='en')[month + 1]} {year}"


def anchors(scene: Scene, labels: Sequence[Text], places: Sequence[float]) -> Array:
    """Where each label points. Slanted ones hang by their middle or upper end: `places` tell which."""
    middles = np.array([scene.box(label).x for label in labels])
    ends = np.array([_upper_end(scene, label) for label in labels])
    if not labels:
        return middles
    return min(
        middles,
        ends,
        key=lambda at: (
            np.abs(at[:, None] - np.array(places)).min(axis=0).mean()
            + abs(at.min() - min(places))
            + abs(at.max() - max(places))
        ),
    )


def names_at(scene: Scene, labels: Sequence[Text], places: Sequence[float], reach: float) -> list[Name]:
    """The label within `reach` of each place."""
    labels = [part for label in labels for part in _apart(scene, label, places)]
    found: list[list[Text]] = [[] for _ in places]
    for label, at in zip(labels, anchors(scene, labels, places), strict=True):
        nearest = int(np.abs(np.array(places) - at).argmin())
        box = scene.box(label)
        outer = nearest in (0, len(places) - 1) and box.left - 2 <= places[nearest] <= box.right + 2
        if abs(places[nearest] - at) <= reach or outer:
            found[nearest].append(label)
    names = [Name.of(joined(texts) if texts else None) for texts in found]
    slanted = any(label.slanted for label in labels)
    return [name._replace(score=min(name.score, _SLANTED)) for name in names] if slanted else names


def find_ruler(scene: Scene, labels: Sequence[Text], ends: Sequence[float]) -> Ruler | None:
    """The axis as a ruler, if its labels are dates or numbers and lie where those would."""
    labels = [part for label in labels for part in _years_apart(label)]
    labels = sorted((label for label in labels if label.score > 0.8), key=lambda label: label.box.x)
    if len(years := [label for label in labels if is_year(label.words)]) >= max(0.8 * len(labels), 3):
        labels = [label for label in labels if label in years or not label.words.isdecimal()]  # misread
    words = [label.words.rstrip("*") for label in labels]
    if len(words) < 2:
        return None
    readings = timeline(words, "", []) or []
    grains: set[str] = {reading.grain for reading in readings if not reading.cycle}
    if grains and grains <= _STEPS.keys():
        grain = next(grain for grain in _STEPS if grain in grains)
        moments = np.array([reading.start for reading in readings])
    elif all(word.isdecimal() for word in words):
        grain, moments = "number", np.array([*map(float, words)])
    else:
        return None
    slack = 4 if labels[0].level else max(labels[0].size, 4)
    reach = np.full(len(labels), 0.75 * slack)
    reach[[0, -1]] += [label.box.width / 2 * label.level for label in (labels[0], labels[-1])]
    line = fit_line(moments, anchors(scene, labels, ends), reach)
    if not line or not line[2].all() or line[1] <= 0:
        return None
    steps = [step for step in _STEPS[grain] if step <= np.diff(moments).min() + 0.01]
    return (
        Ruler(line[0], line[1], steps, grain, frozenset(label.words for label in labels), slack)
        if steps
        else None
    )


def _upper_end(scene: Scene, label: Text) -> float:
    box = scene.box(label)
    if not label.slanted:
        return box.x
    return box.right - 0.8 * label.size if label.angle > 0 else box.left + 0.8 * label.size


def _apart(scene: Scene, label: Text, places: Sequence[float]) -> list[Text]:
    """OCR runs close labels together. One that spans several places is cut between them."""
    if scene.turned or not label.level or len(words := label.split()) < 2:
        return [label]
    covered = [place for place in places if label.box.left <= place <= label.box.right]
    if len(covered) < 2:
        return [label]
    nearest = [min(covered, key=lambda place: abs(place - word.box.x)) for word in words]
    parts = [
        joined(w for w, at in zip(words, nearest, strict=True) if at == place)
        for place in dict.fromkeys(nearest)
    ]
    centred = all(
        abs(part.box.x - place) < 0.6 * label.size
        for part, place in zip(parts, dict.fromkeys(nearest), strict=True)
    )
    return parts if centred and len(parts) == len(covered) else [label]


def _years_apart(label: Text) -> list[Text]:
    return label.split() if all(map(is_year, label.words.split())) else [label]
