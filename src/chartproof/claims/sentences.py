"""Cut a text, which may be Markdown, into sentences."""

import re
from collections.abc import Iterator
from dataclasses import dataclass

from sentencex import get_sentence_boundaries

from chartproof.claims.resources import words

WINDOW = 4_000  # characters

MARKER = re.compile(
    r"\s*(?:>\s*)*(?:(?P<heading>#{1,6})|(?P<bullet>[-*+•–])|(?P<number>\d{1,2})[.)]|>)(?:\s+|$)"
)
FENCE = re.compile(r"(?:```+|~~~+)[a-z]{0,12}")  # with the name of its language
_LINE = re.compile(r"[^\r\n]+")
_CLOSERS = re.compile(r"[*_`]+(?=\s|$)")
_LAST_WORD = re.compile(r"(\w+)\.$")
_QUOTED = re.compile(r"“[^“”]*”")
_RUNS_ON = re.compile(r"[\w,%]$")


@dataclass(frozen=True, slots=True)
class Span:
    text: str
    start: int
    end: int


def split(text: str) -> list[Span]:
    """The sentences in order. One that opens a list item or a heading keeps its marker."""
    spans = []
    for start, end in _blocks(text):
        for left, right in _sentences(text, start, end):
            piece = text[left:right]
            if any(character.isalnum() for character in piece.removeprefix(marker_of(piece))):
                left += len(piece) - len(piece.lstrip())
                spans.append(Span(piece.strip(), left, left + len(piece.strip())))
    return spans


def marker_of(text: str) -> str:
    """The bullet, number, heading or quotation mark that opens a text, if any does."""
    found = MARKER.match(text)
    return found[0] if found else ""


def _blocks(text: str) -> list[tuple[int, int]]:
    """Lines, with those that only wrap a sentence joined."""
    blocks: list[tuple[int, int]] = []
    previous = ""
    for match in _LINE.finditer(text):
        line = match[0].strip()
        if not line or FENCE.fullmatch(line):
            previous = ""
            continue
        touching = bool(blocks) and text.count("\n", blocks[-1][1], match.start()) == 1
        if touching and _wraps(previous, line):
            blocks[-1] = (blocks[-1][0], match.end())
        else:
            blocks.append(match.span())
        previous = line
    return blocks


def _wraps(line: str, following: str) -> bool:
    if MARKER.match(following) or line.startswith("#") or not _RUNS_ON.search(line):
        return False
    unfinished = line.endswith(",") or line.split()[-1] in words("style")["unfinished"]
    return unfinished or following[0].islower() or (following[0].isdigit() and ":" not in following)


def _boundaries(block: str) -> Iterator[int]:
    """A window at a time, as sentencex's time grows with the square of a text that is not ASCII."""
    start = 0
    while start < len(block):
        found = get_sentence_boundaries("en", block[start : start + WINDOW])[:-1]
        cuts = [start + boundary["end_index"] for boundary in found]
        is_last = start + WINDOW >= len(block)
        # A quotation that the window has cut short may hold the last few.
        sure = cuts if is_last else [cut for cut in cuts if cut < start + WINDOW // 2] or cuts[:1]
        yield from sure
        start = sure[-1] if sure and not is_last else start + WINDOW


def _sentences(text: str, start: int, end: int) -> Iterator[tuple[int, int]]:
    body = start + len(marker_of(text[start:end]))
    block = text[body:end].replace("\n", " ").replace("\r", " ")
    capitalized = block != block.lower()
    left = start
    for cut in _boundaries(block):
        if closers := _CLOSERS.match(block, cut):  # "**It rose.** It fell."
            cut = closers.end()
        cut -= block.startswith("![", cut - 1)  # an image's mark ends nothing
        last = _LAST_WORD.search(block[max(0, cut - 20) : cut].rstrip())
        abbreviated = last and last[1].lower() in words("style")["abbreviations"]
        goes_on = (
            capitalized and block[cut : cut + 2].strip()[:1].islower() and not (last and last[1].isdigit())
        )
        in_name = any(
            quote.start() < cut < quote.end() - 1
            for quote in _QUOTED.finditer(block, max(0, cut - 300), cut + 300)
        )
        if not (abbreviated or goes_on or in_name or block.startswith((":", ",", ";"), cut)):
            yield left, body + cut
            left = body + cut
    yield left, end
