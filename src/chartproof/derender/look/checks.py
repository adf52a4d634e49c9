"""Holding a model's table against the image's text and axis, where the marks gave no table of their own."""

from collections.abc import Iterator, Sequence

from chartproof.derender.look.names import Alignment, Lettering
from chartproof.derender.look.reading import Cell, Reading
from chartproof.derender.look.reconcile import commonest_style
from chartproof.derender.look.scales import ticks_counting_down
from chartproof.derender.look.sight import Sight
from chartproof.derender.look.text import Figure, Text, figure_in, likeness
from chartproof.derender.look.wording import WORDING
from chartproof.derender.transcript import Transcript, significant

_TOLERATED = 0.3  # the share of labels or numbers that may go unmatched, as OCR misses or garbles some
_MOSTLY = 0.6
_ANSWERED_BY_PRINT = "unsure", "ticks"  # the model's doubts that fall away when every value is found printed


def from_model(
    sight: Sight, transcript: Transcript, aligned: Alignment | None, lettering: Lettering
) -> Reading:
    texts, scale = sight.scene.texts, sight.plot.scale
    ticks = sight.ticks | ticks_counting_down(sight.scene) | {entry.name for entry in sight.legend}
    numbers = [text for text in texts if text.figure and text not in ticks and text.score > 0.9]
    rows = [lettering.mend(row[0], [*sight.plot.labels, *texts]) for row in transcript.body]
    series = [lettering.mend(name, texts) for name in transcript.header[1:]]
    if len(series) == 1 and not lettering.has(series[0]):
        series = [""]

    cells = [[_cell(written, numbers, texts) for written in row[1:]] for row in transcript.body]
    found = [cell for row in cells for cell in row if cell]
    seen = sum(cell.printed for cell in found) / max(len(found), 1)
    style = commonest_style(
        [*(scale.figures if scale else ()), *(cell.figure for cell in found if cell.printed)]
    )
    worth = 1 if seen >= _TOLERATED else _lost_scale(sight, [cell.figure for cell in found])

    def finished(cell: Cell, written: str) -> Cell:
        figure = cell.figure
        if not (figure.prefix or figure.suffix):
            figure = figure.styled(style)
        if worth != 1:
            figure = figure._replace(number=figure.number * worth, decimals=0)
        return Cell(figure, cell.printed or (seen >= 1 - _TOLERATED and transcript.is_copied(written)))

    cells = [
        [c and finished(c, w) for c, w in zip(row, line[1:], strict=True)]
        for row, line in zip(cells, transcript.body, strict=True)
    ]
    found = [cell for row in cells for cell in row if cell]
    printed = all(cell.printed for cell in found)
    warnings = [
        text for cause, text in transcript.doubts.items() if not (printed and cause in _ANSWERED_BY_PRINT)
    ]
    warnings += _doubts(sight, [*rows, *series], found, numbers, lettering)
    if aligned and _disagrees(sight, aligned, worth):
        warnings.append(WORDING["warnings"]["disagree"])
    elif sum(cell.printed for cell in found) < _MOSTLY * len(found) and not (transcript.printed and numbers):
        warnings.append(WORDING["warnings"]["unmeasured"])
    if warnings:  # a printed number may stand under the wrong label
        cells = [[cell and Cell(cell.figure) for cell in row] for row in cells]
    # With no bars or slices, what the model read is a line, and it reads those at their ticks.
    line = scale is not None and not sight.plot.has_patches and seen < _TOLERATED
    return Reading(
        rows,
        series,
        cells,
        scale=scale,
        sampled=line or (transcript.sampled and not printed),
        warnings=warnings,
    )


def _cell(written: str, numbers: Sequence[Text], texts: Sequence[Text]) -> Cell | None:
    if not (figure := figure_in(written)):
        return None
    for text in numbers:
        if text.figure and figure.number in (text.figure.number, text.figure.amount):
            return Cell(text.figure, printed=True)
    # A pie's label holds its value: "Wind: 22.9".
    for end in (figure_in(text.words.split()[-1]) for text in texts if not text.figure):
        if end and end.number == figure.number:
            return Cell(end, printed=True)
    return Cell(figure)


def _lost_scale(sight: Sight, figures: Sequence[Figure]) -> float:
    """A model that sees "1.5 M" on the axis writes 1.5."""
    scale = sight.plot.scale
    if not scale or not figures:
        return 1
    top = max(abs(figure.amount) for figure in scale.figures)
    largest = max(abs(figure.amount) for figure in figures)
    worths = sorted({figure.scale for figure in scale.figures}, reverse=True)
    return next((worth for worth in worths if largest * worth <= 1.5 * top), 1) if largest < top / 100 else 1


def _doubts(
    sight: Sight, labels: Sequence[str], cells: Sequence[Cell], numbers: Sequence[Text], lettering: Lettering
) -> Iterator[str]:
    say = WORDING["warnings"]
    named = [*filter(None, labels)]
    absent = [label for label in named if not lettering.has(label)]
    legible = not any(label.slanted for label in sight.plot.labels)
    if len(absent) > (_TOLERATED if legible else 1 - _TOLERATED) * len(named):
        yield say["labels"].format(label=absent[0])
    for entry in sight.legend:
        if not any(likeness(entry.name.words, label) > 0.6 or entry.name.words in label for label in named):
            yield say["series"].format(label=entry.name.words)
            break
    if sight.has_two_axes:
        yield say["axes"]
    elif scale := sight.plot.scale:
        low, high = scale.amount(scale.places[-1] + scale.step), scale.amount(scale.places[0] - scale.step)
        if off := [cell.figure for cell in cells if not low <= cell.figure.amount <= high]:
            yield say["off_axis"].format(value=off[0])
    written = {significant(str(cell.figure)) for cell in cells}
    missing = [
        text for text in numbers if significant(text.words) not in written and text.words not in labels
    ]
    if len(missing) > max(_TOLERATED * len(numbers), 2):
        yield say["missing"].format(value=missing[0].words)


def _disagrees(sight: Sight, aligned: Alignment, worth: float) -> bool:
    assert sight.measurement
    misses = [
        abs(figure.amount * worth - mark.amount) > 8 * mark.per_pixel + figure.rounding
        for row, marks in enumerate(sight.measurement.marks)
        for column, mark in enumerate(marks)
        if mark and (figure := figure_in(aligned.cell(row, column)))
    ]
    left_out = sight.measurement.kind in ("bars", "pie") and any(
        mark and mark.printed and row is None
        for marks, row in zip(sight.measurement.marks, aligned.rows, strict=True)
        for mark in marks
    )
    other_series = len(sight.measurement.series) == len(sight.legend) != len(aligned.transcript.header) - 1
    return left_out or other_series or sum(misses) > _TOLERATED * len(misses)
