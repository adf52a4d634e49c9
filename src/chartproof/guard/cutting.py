"""Cutting a stream of text into sentences.

Whether to cut is asked only at the ends of words, by rules that see nothing but the text so far. So the cuts
do not depend on how the text was chunked.
"""

import re
from collections.abc import Iterator
from typing import NamedTuple

from chartproof.claims.sentences import Span, split

LOOKAHEAD = 3  # words after a full stop or a line break; a list's marker may come before the first real one
LONGEST_ASIDE = 300  # characters for which an open bracket or quotation holds a cut back
PATIENT_FROM = 400  # characters without a cut, from which each try waits for an eighth more: linear time

_ENDS = frozenset(".!?…。।\n\r")
_SURROGATE = re.compile("[\ud800-\udfff]")
_FENCED = re.compile(r"^[ \t]*(`{3,}(?=[^`\n]*$)|~{3,}).*?(?:^[ \t]*\1[`~]*(?=[ \t\r]*$)|\Z)", re.M | re.S)
_NUMBER = re.compile(r"\d+[.)]")
_IN_ASIDE = re.compile(r"(?:“[^”\n]*|\([^)\n]*|\[[^\]\n]*|(?<!\S)\"[^\"\n]*)\Z")


class Piece(NamedTuple):
    gap: str  # what stands between it and the piece before
    text: str  # a sentence, or a fenced block of code

    @property
    def is_code(self) -> bool:
        return bool(_FENCED.match(self.text))


class Cutter:
    def __init__(self) -> None:
        self._gap = ""
        self._held: list[str] = []
        self._tries = 0
        self._wait = 0

    def feed(self, text: str) -> list[Piece]:
        """The sentences that this text shows to be complete."""
        pieces = []
        for character in _SURROGATE.sub("\N{REPLACEMENT CHARACTER}", text):
            ends_word = character.isspace() and self._held and not self._held[-1].isspace()
            if ends_word and self._tries and len(self._held) >= self._wait:
                pieces += self._try()
            self._held.append(character)
            if character in _ENDS:
                self._tries = LOOKAHEAD + 1
        return pieces

    def flush(self) -> list[Piece]:
        """The sentences that are still held, now that nothing can continue them."""
        text = "".join(self._held)
        return self._take(text, list(_spans(text)), len(text))

    def rest(self) -> str:
        """After a flush, what follows the last sentence."""
        return self._gap

    def _try(self) -> list[Piece]:
        text = "".join(self._held)
        self._wait = len(text) * 9 // 8 if len(text) > PATIENT_FROM else 0
        if _IN_ASIDE.search(text, max(0, len(text) - LONGEST_ASIDE)):
            return []
        spans = list(_spans(text))
        if len(spans) < 2:
            self._tries -= 1
            return []
        return self._take(text, spans[:-1], spans[-2].end)

    def _take(self, text: str, spans: list[Span], end: int) -> list[Piece]:
        pieces, position = [], 0
        for span in spans:
            pieces.append(Piece(self._gap + text[position : span.start], span.text))
            self._gap, position = "", span.end
        self._gap += text[position:end]
        self._held, self._wait = list(text[end:]), 0
        self._tries *= bool(_ENDS.intersection(text[end:].lstrip()))
        return pieces


def _spans(text: str) -> Iterator[Span]:
    position = 0
    for block in (*_FENCED.finditer(text), None):
        for span in _sentences(text[position : block.start() if block else None]):
            yield Span(span.text, position + span.start, position + span.end)
        if block:
            code, position = block[0].strip(), block.end()
            yield Span(code, block.start(1), block.start(1) + len(code))


def _sentences(text: str) -> Iterator[Span]:
    """To the splitter a lone "42." is an empty item of a list. In a reply it is an answer."""
    position = 0
    for span in (*split(text), None):
        for number in _NUMBER.finditer(text, position, span.start if span else len(text)):
            yield Span(number[0], *number.span())
        if span:
            yield span
            position = span.end
