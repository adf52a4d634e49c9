"""Choosing between two readings of a label, and lining a model's table up with the marks."""

from collections.abc import Callable, Collection, Sequence
from typing import NamedTuple

from rapidfuzz.fuzz import partial_ratio

from chartproof.derender.look.marks import Mark, Measurement, Name
from chartproof.derender.look.text import Text, figure_in, likeness, plain
from chartproof.derender.transcript import Transcript, significant

_SURE = 0.9  # OCR's score
_ALIKE = 0.7


class Lettering:
    """All the text in an image."""

    def __init__(self, texts: Sequence[Text], ticks: Collection[Text]) -> None:
        self._lines = [*filter(None, (plain(text.words) for text in texts))]
        self._numbers = {significant(text.words.split()[-1]) for text in texts if text not in ticks}

    def has_number(self, written: str) -> bool:
        return significant(written) in self._numbers

    def has_exactly(self, words: str) -> bool:
        """Whether several words are all there, as they are spelled."""
        parts = [*filter(None, map(plain, words.split()))]
        lettered = len(parts) > 1 and not any(map(str.isdigit, words.split()[-1]))
        return lettered and all(any(part in line for line in self._lines) for part in parts)

    def has(self, words: str) -> bool:
        """Whether most of the words are there. Those in a script that OCR may not know always are."""
        found = [
            any(_within(word, line) for line in self._lines) for word in map(plain, words.split()) if word
        ]
        return not plain(words).isascii() or sum(found) >= 0.7 * len(found)

    def choose(self, seen: Name, written: str) -> str:
        """OCR spells better. A model knows better where words part, and where a label that wraps ends."""
        one, other = plain(seen.words), plain(written)
        if not written or not seen.words:
            return seen.words or written
        if one == other:
            return written if seen.words.endswith("*") <= written.endswith("*") else seen.words
        if other.startswith(one) and other[len(one) :].isdecimal() and written.endswith("%"):
            return seen.words  # a slice's value, taken as part of its name
        misspelled = seen.small and likeness(one, other) > 0.75 and _digits(one) == _digits(other)
        return (
            written if seen.score < _SURE or one in other or misspelled or not other.isascii() else seen.words
        )

    def mend(self, written: str, texts: Sequence[Text]) -> str:
        """The text in the image that a label is a misspelling of. Other digits make another label."""
        if any(plain(text.words) == plain(written) for text in texts) or not any(map(str.isalpha, written)):
            return written
        best = max(texts, key=lambda text: likeness(text.words, written), default=None)
        if best and likeness(best.words, written) >= 0.75 and _digits(best.words) == _digits(written):
            return self.choose(Name.of(best), written)
        return written


class Alignment(NamedTuple):
    """For each measured row and series, its index in the transcript."""

    transcript: Transcript
    rows: list[int | None]
    series: list[int | None]

    def label(self, row: int) -> str:
        return "" if (index := self.rows[row]) is None else self.transcript.body[index][0]

    def name(self, series: int) -> str:
        return "" if (index := self.series[series]) is None else self.transcript.header[index + 1]

    def cell(self, row: int, series: int) -> str:
        i, j = self.rows[row], self.series[series]
        return "" if i is None or j is None else self.transcript.body[i][j + 1]


def align(found: Measurement, transcript: Transcript) -> Alignment:
    """The model may have turned the table, reversed its rows, or left some out."""
    ways = [_align(found, way) for way in (transcript, transcript.transposed())]
    return max(ways, key=lambda way: way[0])[1]


def _align(found: Measurement, transcript: Transcript) -> tuple[float, Alignment]:
    labels, names = [row[0] for row in transcript.body], transcript.header[1:]

    def row_fit(i: int, j: int) -> float:
        cells = transcript.body[j][1:]
        return sum(any(_near(mark, cell) for cell in cells) for mark in found.marks[i]) / len(found.series)

    rows, merit = _match(found.rows, labels, row_fit)

    def series_fit(i: int, j: int) -> float:
        fits = (
            _near(marks[i], transcript.body[row][j + 1])
            for marks, row in zip(found.marks, rows, strict=True)
            if row is not None
        )
        return sum(fits) / max(sum(row is not None for row in rows), 1)

    series, more = (
        ([0], 0.5) if len(names) == len(found.series) == 1 else _match(found.series, names, series_fit)
    )
    return merit + more, Alignment(transcript, rows, [*series])


def _match(
    seen: Sequence[Name], written: Sequence[str], fit: Callable[[int, int], float]
) -> tuple[list[int | None], float]:
    """By label; and where there are as many on each side, in order, if labels or values bear that out."""
    alike = [[_label_likeness(name.words, label) for label in written] for name in seen]
    matched: list[int | None] = [None] * len(seen)
    pairs = [(score, i, j) for i, row in enumerate(alike) for j, score in enumerate(row) if score >= _ALIKE]
    for _, i, j in sorted(pairs, reverse=True):
        if matched[i] is None and j not in matched:
            matched[i] = j
    if seen and len(seen) == len(written) and None in matched:
        orders = [[*range(len(seen))], [*reversed(range(len(seen)))]]
        merits = [
            sum(max(alike[i][j], fit(i, j)) + alike[i][j] for i, j in enumerate(order)) for order in orders
        ]
        if max(merits) >= 0.6 * len(seen) + 0.6 * sum(j is not None for j in matched):
            matched = [*orders[merits.index(max(merits))]]
    for i, name in enumerate(seen):
        if matched[i] is None and not name.words and len(seen) <= len(written):
            free = [j for j in range(len(written)) if j not in matched and fit(i, j) >= 0.6]
            matched[i] = free[0] if len(free) == 1 else None
    return matched, sum(j is not None for j in matched) / max(len(seen), 1)


def _label_likeness(one: str, other: str) -> float:
    score = likeness(one, other)
    if len(plain(one)) > 5 and plain(one) in plain(other):  # one line of a label that wraps
        return max(score, _ALIKE)
    return score if _digits(one) == _digits(other) else min(score, 0.5)


def _near(mark: Mark | None, cell: str) -> bool:
    """As near as a model's eye comes."""
    figure = figure_in(cell)
    if not mark or not figure:
        return not mark and not (figure and figure.amount)
    return any(abs(figure.amount * scale - mark.amount) <= 8 * mark.per_pixel for scale in (1, 1e3, 1e6, 1e9))


def _within(word: str, line: str) -> bool:
    return word in line or (word.isalpha() and 4 < len(word) <= len(line) and partial_ratio(word, line) >= 80)


def _digits(words: str) -> str:
    return "".join(filter(str.isdigit, words))
