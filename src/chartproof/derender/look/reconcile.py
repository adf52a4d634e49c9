"""Joining a model's table with the marks that were measured."""

import math
from collections import Counter
from collections.abc import Sequence

from chartproof.derender.look.headings import Headings
from chartproof.derender.look.marks import Mark, Measurement
from chartproof.derender.look.names import Alignment, Lettering
from chartproof.derender.look.reading import Cell, Reading
from chartproof.derender.look.text import Figure, figure_in, plain
from chartproof.derender.look.wording import WORDING
from chartproof.derender.transcript import significant

_PRINTS_VALUES = 0.3  # the share of marks with a number that OCR read, from which the rest may have one too
_SURE_DIGITS = 0.97  # OCR's score


def from_marks(
    found: Measurement, aligned: Alignment, lettering: Lettering, headings: Headings
) -> Reading | None:
    """The measured table. None if its rows or series cannot be named, as the model's table is then better."""
    written = [aligned.label(index) for index in range(len(found.rows))]
    rows = [
        name.words if name.words and written.count(label) > 1 else lettering.choose(name, label)
        for name, label in zip(found.rows, written, strict=True)
    ]
    series = [lettering.choose(name, aligned.name(index)) for index, name in enumerate(found.series)]
    kept = [index for index, label in enumerate(rows) if label]
    traced = found.kind in ("lines", "areas")
    if (len(series) > 1 and not all(series)) or len(kept) < (
        max(2, len(aligned.transcript.body) * 0.8 * (len(kept) < len(rows))) if traced else len(rows)
    ):
        return None
    if not traced and _misses_rows(found, aligned, lettering):
        return None

    style = _style(found)
    prints = sum(mark.printed is not None for mark in found.found) >= _PRINTS_VALUES * len(found.found)
    cells = [
        [
            _cell(mark, aligned.cell(row, column), aligned, style, prints=prints)
            for column, mark in enumerate(found.marks[row])
        ]
        for row in kept
    ]
    warnings = [WORDING["warnings"][cause] for cause in found.doubts]
    if dropped := len(rows) - len(kept):
        warnings.append(WORDING["warnings"]["unnamed_points"].format(count=dropped))
    rows = [rows[index] for index in kept]
    if len({*rows}) < len(rows) or len({*series}) < len(series):
        warnings.append(WORDING["warnings"]["duplicates"])
    total = sum(cell.figure.amount for row in cells for cell in row if cell)
    if found.kind == "pie" and style.suffix == "%" and abs(total - 100) > 0.5 * len(rows) + 0.5:
        warnings.append(WORDING["warnings"]["shares"].format(total=round(total, 1)))
    if len(series) == 1 and not found.series[0].words:
        is_title = headings.measure.words and plain(series[0]) == plain(headings.title.words)
        series = [
            lettering.choose(headings.measure, series[0] if lettering.has(series[0]) and not is_title else "")
        ]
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


def _misses_rows(found: Measurement, aligned: Alignment, lettering: Lettering) -> bool:
    """Whether the model copied values for labels that are in the image but have no mark."""
    transcript = aligned.transcript
    rest = [row for index, row in enumerate(transcript.body) if index not in aligned.rows]
    return len(transcript.body) > len(found.rows) and any(
        label and lettering.has(label) and all(map(transcript.is_copied, cells)) for label, *cells in rest
    )


def _cell(mark: Mark | None, written: str, aligned: Alignment, style: Figure, *, prints: bool) -> Cell | None:
    """A value is exact when it fits its mark and two readers agree on it, or one is all but certain."""
    figure, copied = figure_in(written), aligned.transcript.is_copied(written)

    def styled(figure: Figure) -> Figure:
        return figure._replace(prefix=style.prefix, suffix=style.suffix)

    if mark is None:  # a bar may be too short to see
        return Cell(styled(figure), printed=True) if figure and prints and copied else None
    fits = figure is not None and prints and mark.agrees(figure)
    if prints and mark.printed and mark.beside:
        if significant(str(mark.printed)) == significant(written):
            return Cell(styled(mark.printed), printed=True)
        if not (fits and copied):
            return Cell(styled(mark.printed), printed=mark.beside.score >= _SURE_DIGITS and not fits)
    if figure and fits:
        return Cell(styled(figure), printed=copied)
    # To the last digit that a pixel would change.
    decimals = -math.floor(math.log10(mark.per_pixel))
    return Cell(style._replace(number=round(mark.amount, decimals), decimals=max(decimals, 0)))
