"""Putting the sentences that stay in their places, without taking back any that was shown."""

from typing import NamedTuple

from chartproof.chart import Chart
from chartproof.critics.repair import repair
from chartproof.guard.cutting import Piece
from chartproof.results import Sentence

_SHOWN = Piece("", "x")  # stands for all that has been released


class Edit(NamedTuple):
    """A stretch of the reply, and what is shown in its place."""

    source: str
    shown: str


class Splicer:
    def __init__(self, chart: Chart) -> None:
        self._chart = chart
        self._dropped: list[Piece] = []  # since the last sentence shown
        self.has_shown = False

    def add(self, piece: Piece, text: str) -> list[Edit]:
        """With no text there is no edit yet: the gap that a sentence leaves depends on the next."""
        if text:
            return [self._spliced([(piece, text)])]
        self._dropped.append(piece)
        return []

    def finish(self, rest: str) -> Edit:
        return self._spliced([], rest)

    def _spliced(self, kept: list[tuple[Piece, str]], rest: str = "") -> Edit:
        """Let repair close the gaps of the sentences dropped, and hand on their bullets and emphasis."""
        before = [(_SHOWN, _SHOWN.text)] * self.has_shown
        parts: list[str] = []
        sentences, end = [], 0
        for piece, text in (*before, *((piece, None) for piece in self._dropped), *kept):
            parts += piece
            end += len(piece.gap) + len(piece.text)
            sentences.append(
                Sentence(
                    verdict="refuted" if text is None else "supported",
                    score=0,
                    text=text or piece.text,
                    start=end - len(piece.text),
                    end=end,
                )
            )
        source = "".join(parts) + rest
        shown = repair(self._chart, source, sentences, drop_only=True)[0] if sentences else rest
        self._dropped, self.has_shown = [], self.has_shown or bool(kept)
        return Edit(source[len(before) :], shown[len(before) :])
