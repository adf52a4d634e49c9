"""Joining a model's table with the marks that were measured."""

import math
from collections import Counter
from collections.abc import Sequence

from chartproof.derender.look.headings import Headings
from chartproof.derender.look.marks import Mark, Measurement, Name
from chartproof.derender.look.names import Alignment, Lettering
from chartproof.derender.look.reading import Cell, Reading
from chartproof.derender.look.text import Figure, figure_in, plain
from chartproof.derender.look.wording import WORDING
from chartproof.derender.transcript import Transcript, significant

Cells = list[list[Cell | None]]

_PRINTS_VALUES = 0.3  # the share of marks with a number that OCR read, from which the rest may have one too
_MOST_LOST = 0.15
_SURE_DIGITS = 0.97  # OCR's score


def from_marks(
    found: Measurement, aligned: Alignment, lettering: Lettering, headings: Headings
) -> Reading | None:
    """The measured table. None where the model's is better: marks cannot be named, or some were missed."""
    written = [aligned.label(index) for index in range(len(found.rows))]
    sound = _is_sound(found, aligned, lettering)

    def label_of(name: Name, label: str) -> str:
        if name.words and written.count(label) > 1:
            return name.words
        # OCR's lines may have been joined wrongly, or given to the next bar.
        if (
            sound
            and label
            and lettering.has_exactly(label)
            and label not in (row.words for row in found.rows)
        ):
            return label
        return lettering.choose(name, label)

    rows = [*map(label_of, found.rows, written)]
    series = [lettering.choose(name, aligned.name(index)) for index, name in enumerate(found.series)]
    kept = [index for index, label in enumerate(rows) if label]
    if (len(series) > 1 and not all(series)) or len(kept) < _rows_needed(found, aligned.transcript):
        return None

    style = _style(found)
    prints = sum(mark.printed is not None for mark in found.found) >= _PRINTS_VALUES * len(found.found)
    cells = [
        [
            _cell(mark, aligned.cell(row, i), aligned, style, prints=prints)
            for i, mark in enumerate(found.marks[row])
        ]
        for row in kept
    ]
    if found.kind == "bars":
        cells = _with_unseen_bars(cells, found, aligned, style, prints=prints)
    if sound and _loses_much(cells, aligned):
        return None

    say = WORDING["warnings"]
    warnings = [say[cause] for cause in found.doubts]
    if dropped := len(rows) - len(kept):
        warnings.append(say["unnamed_points"].format(count=dropped))
    rows = [rows[index] for index in kept]
    if len({*rows}) < len(rows) or len({*series}) < len(series):
        warnings.append(say["duplicates"])
    total = sum(cell.figure.amount for row in cells for cell in row if cell)
    if found.kind == "pie" and style.suffix == "%" and abs(total - 100) > 0.5 * len(rows) + 0.5:
        warnings.append(say["shares"].format(total=round(total, 1)))
    if len(series) == 1 and not found.series[0].words:
        seen = lettering.has(series[0]) and plain(series[0]) != plain(headings.title.words)
        series = [lettering.choose(headings.measure, series[0] if seen else "")]
    return Reading(
        rows, series, cells, scale=found.scale, sampled=found.sampled or bool(dropped), warnings=warnings
    )


def commonest_style(figures: Sequence[Figure]) -> Figure:
    """The signs that most numbers carry. An axis may have its sign on the top tick alone."""
    signs = Counter((figure.prefix, figure.suffix) for figure in figures if figure.prefix or figure.suffix)
    prefix, suffix = signs.most_common(1)[0][0] if signs else ("", "")
    return Figure(0, prefix=prefix, suffix=suffix)


def _style(found: Measurement) -> Figure:
    printed = [mark.printed for mark in found.found if mark.printed]
    if found.kind == "pie" and not printed:
        return Figure(0, suffix="%")
    return commonest_style([*(found.scale.figures if found.scale else ()), *printed])


def _rows_needed(found: Measurement, transcript: Transcript) -> float:
    """Every bar or slice needs a name. A line may lose points, but not many more than the model has."""
    if found.kind in ("bars", "pie"):
        return len(found.rows)
    rival = min(len({row[0] for row in transcript.body}), len(found.rows))
    return max(2, (0.6 if "duplicates" in transcript.doubts else 0.8) * rival)


def _is_sound(found: Measurement, aligned: Alignment, lettering: Lettering) -> bool:
    """Whether the model shows no sign of a misreading, and wrote the image's numbers by the right marks."""
    transcript = aligned.transcript
    written = [cell for row in transcript.body for cell in row[1:] if significant(cell)]
    misplaced = sum(
        not mark.agrees(figure)
        for i, row in enumerate(found.marks)
        for j, mark in enumerate(row)
        if mark and mark.printed and (figure := figure_in(aligned.cell(i, j)))
    )
    prints = sum(map(lettering.has_number, written)) >= max(_PRINTS_VALUES * len(written), 1)
    return prints and not transcript.doubts and misplaced <= _MOST_LOST * len(written)


def _loses_much(cells: Cells, aligned: Alignment) -> bool:
    """Whether many of the model's rows, or of the numbers that it copied, have no mark."""
    transcript = aligned.transcript
    written = [cell for row in transcript.body for cell in row[1:] if significant(cell)]
    copied = {significant(cell) for cell in written if transcript.is_copied(cell)}
    held = {significant(str(cell.figure)) for row in cells for cell in row if cell}
    unplaced = len(transcript.body) - sum(row is not None for row in aligned.rows)
    return len(copied - held) > _MOST_LOST * len(written) or unplaced > 2 * _MOST_LOST * len(transcript.body)


def _with_unseen_bars(
    cells: Cells, found: Measurement, aligned: Alignment, style: Figure, *, prints: bool
) -> Cells:
    """A bar may be too short to see. The model's value stands in if it is that small, or was copied."""
    unseen = 3 * min(mark.per_pixel for mark in found.found)

    def stand_in(written: str) -> Cell | None:
        figure, copied = figure_in(written), prints and aligned.transcript.is_copied(written)
        if not figure or not (copied or abs(figure.amount) <= unseen):
            return None
        return Cell(figure.styled(style), printed=copied)

    return [
        [cell or stand_in(aligned.cell(i, j)) for j, cell in enumerate(row)] for i, row in enumerate(cells)
    ]


def _cell(mark: Mark | None, written: str, aligned: Alignment, style: Figure, *, prints: bool) -> Cell | None:
    """A value is exact when it fits its mark and two readers agree on it, or one is all but certain."""
    if mark is None:
        return None
    figure, copied = figure_in(written), aligned.transcript.is_copied(written)
    fits = figure is not None and prints and mark.agrees(figure)
    if prints and mark.printed and mark.beside:
        if significant(str(mark.printed)) == significant(written):
            return Cell(mark.printed.styled(style), printed=True)
        if not (fits and copied):
            return Cell(mark.printed.styled(style), printed=mark.beside.score >= _SURE_DIGITS and not fits)
    if figure and fits:
        is_point = not mark.box.width  # its line may hide a last digit
        return Cell(figure.styled(style), printed=copied and not is_point)
    # To the last digit that a pixel would change.
    decimals = -math.floor(math.log10(mark.per_pixel))
    amount = 0 if -1.5 * mark.per_pixel < mark.amount < 0 else mark.amount  # on the axis, not under it
    return Cell(style._replace(number=round(amount, decimals), decimals=max(decimals, 0)))
