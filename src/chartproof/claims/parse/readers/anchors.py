"""The two ends that a clause gives to a move or a range: "from 10% in 2012 to its peak"."""

from dataclasses import dataclass, field

from chartproof.claims.grid import Side
from chartproof.claims.parse.scope import Scope
from chartproof.claims.parse.terms import Group, Names, Quantity, Stretch, Word, plays

_STARTS = ("from", "since", "after")
_ENDS = ("to", "until", "by", "before")


@dataclass
class Anchor:
    member: int | None = None
    quantity: Quantity | None = None
    top: Word | None = None  # "from a low of ..."
    edge: str = ""  # "from the start"
    loose: bool = False  # named with "in", so that it may be the time of the whole move


@dataclass
class Anchors:
    start: Anchor = field(default_factory=Anchor)
    end: Anchor = field(default_factory=Anchor)
    by: Quantity | None = None
    percentage: Quantity | None = None  # the same size again: "by $60 million (50%)"
    at: Names | Group | None = None  # the times of single steps: "in 2015 and 2018", "every year"
    within: bool = False  # the ends are those of one longer time: "in the 1990s"


def anchors(scope: Scope, side: Side = Side.POINTS, *, stretches: bool = True) -> Anchors:
    """Takes the terms that fit, and leaves a second claimant to a slot unread."""
    found, current, compared = Anchors(), None, False
    for before, term in zip([None, *scope.terms], scope.terms, strict=False):
        way = term.preposition
        slot = found.start if compared or way in _STARTS else found.end if way in _ENDS else None
        if plays(term, "than"):
            compared = bool(scope.take(term))
        elif isinstance(term, Names) and term.side is not side and plays(before, "than"):
            compared = False  # "more than coal in 2018" compares series, not times
        elif isinstance(term, Quantity):
            if way == "by" or (
                slot is None and way != "at" and not term.level and not plays(before, "reach")
            ):
                slot = current if current and current.top and not current.quantity and way != "by" else None
                if slot is None and found.by is None:
                    found.by, current = scope.take(term), None
                elif slot is None and term.joined and term.amount.kind == "percent" and not found.percentage:
                    found.percentage = scope.take(term)
            else:
                slot = slot or found.end
            if slot and slot.quantity is None:
                slot.quantity, current = scope.take(term), slot
        elif plays(term, "top") and (slot or way == "at" or plays(before, "reach")):
            current = slot or found.end
            current.top = current.top or scope.take(term)
        elif plays(term, "edge") and slot:
            slot.edge = scope.take(term).sense
        elif plays(term, "edge", "last") and term.size and way == "in":  # "fell in the last year"
            found.end.edge, found.end.loose = scope.take(term).sense, True
        elif isinstance(term, Stretch) and stretches:
            _stretch(scope, term, found, slot if term.enclosing else None)
        elif isinstance(term, Names | Group) and term.side is side and not plays(before, "except"):
            single = isinstance(term, Names) and len(term.mentions) == 1
            anchor = (slot or (current if current and current.member is None else None)) if single else None
            if anchor and isinstance(term, Names) and anchor.member is None:
                anchor.member, anchor.loose = scope.take(term).members[0], slot is None
                if way == "before":  # "fell before 2020" does not rest on a fall in 2020
                    anchor.member = max(0, anchor.member - 1)
                scope.unsure = scope.unsure or way in ("after", "before")
                current = anchor
            elif not anchor and found.at is None:
                found.at = term
    return found


def _stretch(scope: Scope, stretch: Stretch, found: Anchors, slot: Anchor | None) -> None:
    ends: list[tuple[Anchor, int]] = [(found.start, stretch.first), (found.end, stretch.last)]
    ends = [(anchor, point) for anchor, point in ends if slot is None or anchor is slot]
    if all(anchor.member is None for anchor, _ in ends):
        scope.take(stretch)
        found.within = stretch.enclosing and slot is None
        scope.unsure = scope.unsure or stretch.enclosing
        for anchor, point in ends:
            anchor.member = point
