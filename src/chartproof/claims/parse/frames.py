"""Headings, lead-ins and table headers, and what they add to the sentences under them."""

import re
from dataclasses import dataclass, replace

from chartproof.claims.grid import Side
from chartproof.claims.parse import chat
from chartproof.claims.parse.clauses import HEADS
from chartproof.claims.parse.talk import is_quiet
from chartproof.claims.parse.terms import Date, Names, Quantity, Stretch, Term, Word, plays
from chartproof.claims.sentences import MARKER

DEEPEST = 4  # frames inside one another
LONGEST_ENTRY = 10  # words, of a list item that has no bullet

_BOLD_LINE = re.compile(r"(\*\*|__)[^*_]*[^*_.!?]\1:?")
_LABEL = re.compile(r"[*_]*([^\W\d][\w ;]{1,30}?)[*_]*:[*_]*\s+(?=\S)")


@dataclass(frozen=True, slots=True)
class Layout:
    """The part that a sentence plays on the page."""

    body: str  # with its marker and any label such as "Summary:" blanked, so that places stay the same
    number: int  # in a numbered list
    is_heading: bool
    is_item: bool
    is_row: bool
    leads_in: bool

    @classmethod
    def of(cls, sentence: str) -> "Layout":
        marker = MARKER.match(sentence)
        start = marker.end() if marker else 0
        text = sentence[start:]
        if (label := _LABEL.match(text)) and chat.is_announcement(label[1]):
            start += label.end()
        is_heading = bool(marker["heading"] if marker else _BOLD_LINE.fullmatch(text))
        is_entry = len(text.split()) < LONGEST_ENTRY and not text.endswith(".")
        return cls(
            body=" " * start + sentence[start:],
            number=int(marker["number"] or 0) if marker else 0,
            is_heading=is_heading,
            is_item=not is_heading and bool(marker or is_entry or "|" in text),
            is_row=text.startswith("|") or text.count(" | ") > 0,
            leads_in=text.rstrip("*_ ").endswith(":"),
        )

    @property
    def opens(self) -> bool:
        return self.is_heading or self.leads_in


@dataclass(frozen=True, slots=True)
class Frame:
    text: str
    layout: Layout
    items: int = 0  # read under it so far


Frames = tuple[Frame, ...]


def in_force(frames: Frames, layout: Layout) -> Frames:
    """A heading holds until the next. A lead-in holds for its list, or until the next lead-in like it."""
    if layout.is_heading:
        return ()
    while frames and not (last := frames[-1]).layout.is_heading:
        is_over = last.items and not layout.is_item
        is_replaced = layout.leads_in and last.items and (last.layout.is_item or not layout.is_item)
        if not (is_over or is_replaced or (last.layout.is_row and not layout.is_row)):
            break
        frames = frames[:-1]
    return frames


def counted(frames: Frames) -> Frames:
    return tuple(replace(frame, items=frame.items + 1) for frame in frames)


def opened(frames: Frames, frame: Frame) -> Frames:
    return (*frames[1 - DEEPEST :], frame)


def carried(text: str, frame: list[Term], own: list[Term], category: Side, *, is_heading: bool) -> list[Term]:
    """The terms of a frame that hold for a sentence under it: those that the sentence leaves open."""
    named = {side for term in own if (side := _side(term)) is not None}
    has_head = any(isinstance(term, Word) and term.role in HEADS for term in own)
    sides = [_side(term) for term in frame]

    def holds(term: Term) -> bool:
        if (side := _side(term)) is not None:
            return side not in named and (side is Side.POINTS or sides.count(side) == 1)
        if isinstance(term, Date) or plays(term, "unknown", "place"):
            return True  # a year or a place that the chart lacks limits all that follows
        if is_quiet(term, text):
            return plays(term, "preposition") or plays(term, "determiner", "the") or plays(term, "topic")
        if plays(term, "unknown"):
            return category not in named or not is_heading
        return not has_head and (not is_heading or plays(term, "top") or isinstance(term, Quantity))

    kept = [term for term in frame if holds(term)]
    return kept if any(not is_quiet(term, text) for term in kept) else []


def is_limit(term: Term) -> bool:
    """Whether a term of a frame says whose values follow, or of when or where."""
    return _side(term) is not None or isinstance(term, Date) or plays(term, "unknown", "place")


def _side(term: Term) -> Side | None:
    return term.side if isinstance(term, Names) else Side.POINTS if isinstance(term, Stretch) else None


def cells(terms: list[Term], text: str) -> list[list[Term]]:
    """The terms of a row of a Markdown table, by cell."""
    found: list[list[Term]] = [[]]
    for term in terms:
        if text[term.start : term.end] == "|":
            found.append([])
        elif not plays(term, "link", "open", "close"):
            found[-1].append(term)
    return found[not found[0] : len(found) - (not found[-1])]
