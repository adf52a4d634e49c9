"""Guessing what DePlot will write next, from the rows so far and the text that OCR found.

The decoder checks several guesses in about the time of one token, and keeps those it would have written.
"""

import itertools
import re
from collections import Counter
from collections.abc import Hashable, Iterator, Mapping, Sequence

_BREAK = "<0x0A>"
_OPENINGS = "TITLE", "Characteristic", "Entity"
_LONGEST_PIECE = 16
_MOST_HINTS, _LONGEST_HINT = 500, 200  # bound the search on a page of text
_WORTH_CHECKING = 0.25  # the least chance that pays for the time one more token adds to a step
_FIRST_CHANCE = 0.7  # of a kind of guess not yet tried
_COUNTER = re.compile(r"(.*?)(\d{1,9})(\D*)")
_DIGITS = re.compile(r"\d+")
_NUMBER = re.compile(r"\W*\d[\d ,.]*\W*")


class Drafter:
    """Follows one reading. It learns which kinds of guess come true in it, and so how far to guess."""

    def __init__(self, ids: Mapping[str, int], hints: Sequence[str]) -> None:
        self._ids = ids
        self._hints = [" ".join(hint[:_LONGEST_HINT].split()) for hint in hints[:_MOST_HINTS] if hint.strip()]
        self._pairs = set(itertools.pairwise(self._hints))
        self._rows = [[""]]
        self._tries: Counter[Hashable] = Counter()
        self._hits: Counter[Hashable] = Counter()

    def follow(self, piece: str) -> None:
        """Take note of a piece that the model wrote."""
        guess, kind = self._guess(self._rows)
        self._tries[kind] += 1
        self._hits[kind] += guess == piece
        self._rows = _extended(self._rows, piece)

    def draft(self) -> Iterator[int]:
        """The tokens likely to come next."""
        rows, chance = self._rows, 1.0
        while True:
            piece, kind = self._guess(rows)
            chance *= (self._hits[kind] + _FIRST_CHANCE) / (self._tries[kind] + 1)
            if piece not in self._ids or chance < _WORTH_CHECKING:
                return
            yield self._ids[piece]
            rows = _extended(rows, piece)

    def _guess(self, rows: list[list[str]]) -> tuple[str, Hashable]:
        """The next piece, and the kind of guess that it is."""
        *earlier, row = rows
        written, column = row[-1], len(row) - 1
        if earlier and earlier[0][0].strip() == "TITLE":
            earlier = earlier[1:]
        last = column + 1 >= len(earlier[0]) if earlier else row[0].strip() == "TITLE" and column > 0
        above = [cells[column].strip() for cells in earlier[1:] if column < len(cells)]
        source, cell = next(
            (source, cell)
            for source, cell in self._cells(rows, above)
            if f" {cell} ".startswith(written) or source == "end"
        )
        rest = f" {cell} "[len(written) :]
        if not rest:
            return _BREAK, "break"
        if rest == " ":
            return " " if last else " |", (source, "end", bool(earlier))
        starts = (rest[:size] for size in range(min(len(rest) - 1, _LONGEST_PIECE), 0, -1))
        piece = next((start for start in starts if start in self._ids), "")
        if piece.isdigit():
            return piece, (source, column > 0, min(len(written), 5))
        return piece, (source, column > 0, piece.strip().isalpha(), not written)

    def _cells(self, rows: list[list[str]], above: list[str]) -> Iterator[tuple[str, str]]:
        """What the cell being written may be, the likeliest first, each with the name of its source."""
        *done, written = (cell.strip() for cell in itertools.chain(*rows))
        in_labels = len(rows[-1]) == 1
        neighbour = above[-1] if above else done[-1] if len(rows) > 1 and len(rows[-1]) > 2 else ""
        numeric = bool(_NUMBER.fullmatch(neighbour))
        hints = self._unused(done, after=above[-1:] if in_labels else done[-1:])
        if not done:
            yield from (("opening", opening) for opening in _OPENINGS)
        if in_labels and (label := _next_in_series(above)):
            yield "series", label
        if numeric and not in_labels:
            alike = [number for number in _written_like(neighbour, hints) if number.startswith(written)]
            # Where the row above is so in the hints, as a horizontal bar's is, their order is the best guide.
            if written or tuple(cell.strip() for cell in rows[-2][-2:]) not in self._pairs:
                alike.sort(key=lambda number: abs(_digits(number) - _digits(neighbour)))
            yield from (("number" if alike[1:] else "only number", number) for number in alike)
        else:
            for hint in hints:
                if written or not neighbour or bool(_NUMBER.fullmatch(hint)) == numeric:
                    yield "hint", hint
        if written and not _NUMBER.fullmatch(written):  # a heading is often a part of the title
            yield from (("part", hint[hint.index(written) :]) for hint in self._hints if written in hint)
        if neighbour:
            yield "neighbour", _in_shape_of(neighbour, written)
        yield "end", written

    def _unused(self, done: list[str], after: list[str]) -> list[str]:
        """The hints that are in no cell yet, from where the model last read."""
        start = self._hints.index(after[0]) if after and after[0] in self._hints else 0
        used = set(done)
        return [hint for hint in self._hints[start:] + self._hints[:start] if hint not in used]


def _extended(rows: list[list[str]], piece: str) -> list[list[str]]:
    *earlier, row = rows
    if piece == _BREAK:
        return [*rows, [""]]
    return [*earlier, [*row[:-1], *(row[-1] + piece).split("|")]]


def _next_in_series(labels: list[str]) -> str | None:
    """2012 and 2014 are followed by 2016, and a lone Q1 by Q2."""
    found = [match for label in labels[-2:] if (match := _COUNTER.fullmatch(label))]
    if not found:
        return None
    before, digits, after = found[-1].groups()
    step = int(digits) - int(found[0][2]) or 1
    return f"{before}{int(digits) + step:0{len(digits)}}{after}"


def _in_shape_of(neighbour: str, written: str) -> str:
    """What is written, then the rest of the neighbour, with their decimal points in line."""
    if "." in written and "." in neighbour:
        return written + neighbour[neighbour.index(".") + len(written) - written.index(".") :]
    return written + neighbour[len(written) :]


def _written_like(number: str, hints: list[str]) -> list[str]:
    """The hints of the number's form: 7.5% for 12.0%. The model often adds .0 to a whole number."""
    if number.endswith(".0"):
        hints = [f"{hint}.0" if hint.isdigit() else hint for hint in hints]
    form = _DIGITS.sub("0", number)
    return [hint for hint in hints if _DIGITS.sub("0", hint) == form]


def _digits(number: str) -> float:
    return float("".join(_DIGITS.findall(number)))
