"""Pairing marks with the numbers that are printed on them. Each is a check on the other."""

from collections.abc import Sequence
from statistics import median

from chartproof.derender.look.marks import Mark, Measurement
from chartproof.derender.look.scene import Scene
from chartproof.derender.look.text import Figure, Text, figure_in

_REACH = 2.5  # from a mark to its number, in heights of the digits
_LEAST_AGREEING = 0.6  # of the numbers beside marks


def with_printed(scene: Scene, found: Measurement) -> Measurement | None:
    """None where the numbers contradict the marks, or where neither they nor an axis give the bars a size."""
    taken = [*(found.scale.ticks if found.scale else ()), *found.labels]
    numbers = [text for text in scene.texts if text.figure and not text.is_part_of(taken)]
    if found.kind != "pie":
        found = _paired(found, numbers)
    if not found.scale:
        longest_first = sorted(found.found, key=lambda mark: -abs(mark.amount))
        ratios = [
            m.beside.figure.amount / m.amount
            for m in longest_first
            if m.beside and m.beside.figure and m.amount
        ]
        if len(ratios) < 2:
            return found.with_marks(lambda mark: mark._replace(beside=None)) if found.kind == "pie" else None
        # A long bar gives the scale most finely, unless its number was misread.
        found = max((_scaled(found, worth) for worth in (*ratios[:2], median(ratios))), key=_agreement)
    found = found.with_marks(lambda mark: mark._replace(printed=_agreeing(mark, mark.beside)))
    labelled = [mark for mark in found.found if mark.beside]
    agreeing = sum(mark.printed is not None for mark in labelled)
    # A stack's total stands beside its top segment, and disagrees with it.
    if found.scale and 2 * len(labelled) <= len(found.found):
        return found
    return found if agreeing >= max(_LEAST_AGREEING * len(labelled), 0 if found.scale else 2) else None


def _scaled(found: Measurement, worth: float) -> Measurement:
    return found.with_marks(lambda m: m._replace(amount=m.amount * worth, per_pixel=m.per_pixel * abs(worth)))


def _agreement(found: Measurement) -> int:
    return sum(_agreeing(mark, mark.beside) is not None for mark in found.found)


def _paired(found: Measurement, numbers: Sequence[Text]) -> Measurement:
    """Each number goes to one mark: the nearest that agrees with it, or else the nearest."""
    pairs = []
    for index, mark in enumerate(found.found):
        for text in numbers:
            box = text.box
            gap = mark.box.grown(box.width / 2, box.height / 2).distance(box.x, box.y) / text.size
            aside = abs(box.y - mark.box.y) if found.turned else abs(box.x - mark.box.x)
            thickness = mark.box.height if found.turned else mark.box.width
            if gap <= _REACH and (found.kind != "bars" or aside <= thickness / 2 + 2):
                agrees = found.scale is not None and _agreeing(mark, text) is not None
                pairs.append((not agrees, gap + aside / text.size, index, text))
    beside: dict[int, Text] = {}
    for *_, index, text in sorted(pairs, key=lambda pair: pair[:2]):
        if index not in beside and text not in beside.values():
            beside[index] = text
    indices = iter(range(len(found.found)))
    return found.with_marks(lambda mark: mark._replace(beside=beside.get(next(indices))))


def _agreeing(mark: Mark, text: Text | None) -> Figure | None:
    """The mark tells whether a comma or a point is the decimal mark."""
    figures = (figure_in(text.words, each) for each in ".,") if text else ()
    return next((figure for figure in figures if figure and mark.agrees(figure)), None)
