"""Phrases that count or quantify: "every year", "the other countries", "the top three", "the last decade"."""

from chartproof.claims.amounts import Amount
from chartproof.claims.grid import Grid, Side
from chartproof.claims.parse.link import Linker
from chartproof.claims.parse.terms import Group, Names, Quantity, Stretch, Term, Word, plays
from chartproof.claims.parse.tokens import stem, tokenize

Found = tuple[int, list[Term]] | None

_YEARS = {"year": 1, "season": 1, "quarter": 1 / 4, "month": 1 / 12, "decade": 10}


def group(terms: list[Term], at: int, linker: Linker, text: str) -> Found:
    near = [*terms[at : at + 6], None, None, None, None]
    for rule in (_sized, _relative, _duration, _quantified):
        if found := rule(near, linker, text):
            for term in found[1][:1]:
                term.preposition = terms[at].preposition
            return at + found[0], found[1]
    return None


def _count(term: Term | None) -> Amount | None:
    if isinstance(term, Quantity) and term.amount.kind in ("bare", "named") and term.amount.value % 1 == 0:
        return term.amount if 0 < term.amount.value < 1e6 else None
    return None


def _after(near: list[Term | None], at: int) -> int:
    """The place after a word, which may play several roles."""
    first = near[at]
    return next(
        i for i in range(at + 1, len(near)) if (t := near[i]) is None or (first and t.start != first.start)
    )


def _sized(near: list[Term | None], linker: Linker, text: str) -> Found:
    """ "The top three", "the five largest"."""
    first, second = near[0], near[1]
    if plays(first, "top") and text[first.start : first.end].lower() in ("top", "bottom", "leading"):
        end = _after(near, 0)
        number = near[end]
        if (count := _count(number)) and number and not number.preposition and number.start <= first.end + 1:
            first.size = int(count.value)
            return end + 1, [first]
    if (
        (count := _count(first))
        and first
        and first.determiner
        and plays(second, "top")
        and not second.preposition
    ):
        second.size, second.determiner = int(count.value), first.determiner
        return 2, [second]
    return None


def _relative(near: list[Term | None], linker: Linker, text: str) -> Found:
    """ "The previous year", "a year later", "the following year", "the first year"."""
    first, second = near[0], near[1]
    if first is None:
        return None

    def single(term: Term | None) -> bool:
        return plays(term, "grain", linker.times.grain) and not text[term.start : term.end].endswith("s")

    span = first.start, (second or first).end
    if (plays(first, "previous") and single(second)) or (single(first) and plays(second, "previous")):
        return 2, [Word(*span, "previous")]
    if (plays(first, "follow") and single(second)) or (
        single(first) and first.determiner == "a" and plays(second, "then")
    ):
        return 2, [Word(*span, "next")]
    if (
        single(first)
        and first.preposition == "after"
        and first.determiner == ""
        and not isinstance(second, Names)
    ):
        first.preposition = ""
        return 1, [Word(first.start, first.end, "next")]
    if plays(first, "ordinal") and first.size == 1 and plays(second, "period"):
        return 2, [Word(*span, "first_time")]
    if plays(first, "ordinal") and first.size == 1 and single(second):
        return 2, [Word(*span, "edge", "first")]
    if (
        plays(first, "top")
        and text[first.start : first.end].lower() == "last"
        and first.determiner
        and single(near[2])
    ):
        return 3, [Word(*span, "edge", "last")]
    if single(first) and first.determiner == "a" and not first.preposition:  # "2 points a year"
        return 1, [Group(first.start, first.end, Side.POINTS)]
    return None


def _duration(near: list[Term | None], linker: Linker, text: str) -> Found:
    """ "The last five years" and "the 8-year period", which counts either the years or the steps between."""
    first, grid = near[0], linker.grid
    if first is None or not grid.timed:
        return None
    recent = text[first.start : first.end].lower() in ("last", "past", "final")
    at = _after(near, 0) if recent else 0
    count = _count(near[at])
    unit = near[at + bool(count)]
    if not plays(unit, "grain", *_YEARS) or not (count or unit.sense == "decade"):
        return None
    end = at + bool(count) + 1
    years = (count.value if count else 1) * _YEARS[unit.sense]
    points = grid.items(Side.POINTS)
    last = max((p for p in points if not grid.labels[Side.POINTS][p].forecast), default=points[-1])
    length = linker.times.years(points[0], last)
    one = _YEARS.get(linker.times.grain, 1)
    if abs(years - length) < 0.01 or abs(years - length - one) < 0.01:
        if recent or first.preposition in ("in", "of") or plays(near[end], "period") or first.determiner:
            return end, [Word(first.start, unit.end, "period", "whole")]
    elif recent and (start := linker.times.before(last, years)) is not None:
        return end, [Stretch(first.start, unit.end, start, last)]
    return None


def _quantified(near: list[Term | None], linker: Linker, text: str) -> Found:
    first = near[0]
    if first is None:
        return None
    at, quantifier = 0, ""
    if plays(first, "quantifier") and first.sense != "others":
        at, quantifier = 1, first.sense
    elif plays(first, "not", "no"):
        at, quantifier = 1, "none"
    elif (
        plays(first, "top")
        and not first.determiner
        and not first.echo
        and text[first.start : first.end].lower() == "most"
    ):
        at, quantifier = 1, "most"
    whole = _count(near[1])
    if (
        (part := _count(first))
        and whole
        and near[1]
        and near[1].preposition in ("of", "among")
        and (side := _side(near[2], linker)) is not None
    ):
        return 3, [
            Group(first.start, near[1].end, side, "count", part, size=int(whole.value))
        ]  # "six of the ten countries"
    others = plays(near[at], "quantifier", "others")
    count = _count(near[at + others])
    definite = bool(count and (near[at] or first).determiner in ("the", "this"))
    end = at + others + bool(count)
    if not others and plays(near[end], "quantifier", "others"):
        others, end = True, end + 1
    side = _side(near[end], linker)
    if side is not None:
        while _side(near[end], linker) is side:
            end += 1
    elif others or (count and (definite or quantifier == "every") and count.span is None):
        side = _default_side(linker.grid)  # "the others", "the two", "all three"
    if side is None or not (quantifier or others or count):
        return None
    counted = count and not (definite or others or quantifier)
    last = near[end - 1] or first
    found = Group(first.start, last.end, side, "count" if counted else quantifier or "every", count, others)
    found.determiner = first.determiner
    return end, [found]


def _default_side(grid: Grid) -> Side:
    return Side.POINTS if grid.lone else grid.category_side


def _side(noun: Term | None, linker: Linker) -> Side | None:
    """The side whose labels a noun stands for."""
    grid = linker.grid
    if plays(noun, "grain"):
        rows = {token.stem for token in tokenize(grid.chart.dimension)}
        return (
            Side.POINTS if noun.sense == linker.times.grain or (grid.timed and noun.sense in rows) else None
        )
    if not plays(noun, "kind"):
        return None
    if grid.lone or grid.timed:
        return _default_side(grid)
    of_rows = noun.sense in ("any", stem("country")) or noun.sense in {
        t.stem for t in tokenize(grid.chart.dimension)
    }
    return grid.row_side if of_rows else grid.row_side.other
