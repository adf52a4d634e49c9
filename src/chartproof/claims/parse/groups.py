"""Phrases that count or quantify: "every year", "the other countries", "the top three", "the last decade"."""

from chartproof.claims.amounts import Amount
from chartproof.claims.grid import Side
from chartproof.claims.parse.link import Linker
from chartproof.claims.parse.terms import Group, Names, Quantity, Stretch, Term, Word, plays
from chartproof.claims.resources import words

Found = tuple[int, list[Term]] | None  # how many terms it takes, and what it makes of them

LONGEST_GROUP = 8  # terms
_YEARS = {
    "year": 1,
    "season": 1,
    "quarter": 1 / 4,
    "month": 1 / 12,
    "week": 7 / 365,
    "day": 1 / 365,
    "decade": 10,
}


def group(terms: list[Term], at: int, linker: Linker, text: str) -> tuple[int, list[Term]] | None:
    if at and plays(terms[at - 1], "ordinal") and plays(terms[at], "top"):
        return None  # "the second most" is no majority
    near = _Near(terms[at : at + LONGEST_GROUP], linker, text)
    rules = near.sized, near.streak, near.distance, near.relative, near.duration, near.part, near.all_but
    for rule in (*rules, near.quantified, near.majority):
        if found := rule():
            found[1][0].preposition = terms[at].preposition
            return at + found[0], found[1]
    return None


class _Near:
    """The next few terms, and the ways in which they may belong together."""

    def __init__(self, terms: list[Term], linker: Linker, text: str) -> None:
        self._terms, self._linker, self._text = terms, linker, text
        self._grid, self._first = linker.grid, terms[0]

    def __getitem__(self, at: int) -> Term | None:
        return self._terms[at] if at < len(self._terms) else None

    def _span(self, length: int) -> tuple[int, int]:
        return self._first.start, self._terms[length - 1].end

    def _opens_with(self, group: str) -> bool:
        return self._text[self._first.start : self._first.end].lower() in words("style")[group]

    def _first_word(self) -> int:
        """How many terms the first word is: one for each of its roles."""
        return sum(term.start == self._first.start for term in self._terms)

    def _count(self, at: int) -> Amount | None:
        term = self[at]
        if not isinstance(term, Quantity) or term.amount.kind not in ("bare", "named"):
            return None
        if plays(unit := self[at + 1], "grain") and unit.determiner == "a":
            return None  # "3 a year" counts no years
        return term.amount if 0 < term.amount.value < 1e6 and term.amount.value % 1 == 0 else None

    def _is_plural(self, term: Term) -> bool:
        return self._text[term.start : term.end].endswith("s")

    def _is_step(self, at: int) -> bool:
        """Whether a term is one step of the chart's time: "year", on a chart of years."""
        term = self[at]
        return plays(term, "grain", self._linker.times.grain) and not self._is_plural(term)

    def _side(self, at: int) -> Side | None:
        """The side whose labels a noun stands for."""
        noun, grid, rows = self[at], self._grid, self._linker.topic.rows
        if plays(noun, "grain"):
            fits = noun.sense == self._linker.times.grain or (grid.timed and noun.sense in rows)
            return Side.POINTS if fits else None
        if not plays(noun, "kind"):
            return None
        if grid.lone or grid.timed:
            return grid.item_side
        return grid.row_side if noun.sense == "any" or noun.sense in rows else grid.row_side.other

    def sized(self) -> Found:
        """A superlative with a number: "the top three", "the five largest"."""
        first, second, end = self._first, self[1], self._first_word()
        if plays(first, "top") and self._opens_with("before_sizes"):
            count, number = self._count(end), self[end]
            if count and number and number.start <= first.end + 1:
                first.size = int(count.value)
                return end + 1, [first]
        if (count := self._count(0)) and first.determiner and plays(second, "top") and not second.preposition:
            second.size, second.determiner = int(count.value), first.determiner
            return 2, [second]
        return None

    def streak(self) -> Found:
        """So many steps the same way: "the third year in a row", "five straight years"."""
        first, rest = self._first, (self[1], self[2])
        is_counted = (self._is_step(1) or self._is_step(2)) and any(plays(term, "streak") for term in rest)
        if plays(first, "ordinal") and is_counted:
            return 3, [Word(*self._span(3), "streak", size=first.size)]
        count, unit = self._count(0), self[2] if plays(self[1], "streak") else self[1]
        is_run = plays(unit, "grain", self._linker.times.grain) and any(plays(t, "streak") for t in rest)
        if count and count.hedge == "exactly" and is_run and not first.determiner:
            return 3, [Word(*self._span(3), "run", size=int(count.value))]
        return None

    def distance(self) -> Found:
        """A time by how far it is from another: "the previous year", "two months later"."""
        first, count = self._first, self._count(0)
        if self._opens_with("yearly") and self._linker.times.grain in ("quarter", "month", "half"):
            return 1, [Word(*self._span(1), "previous", years=1)]
        at = int(bool(count) or plays(first, "previous") or plays(first, "follow"))
        unit, after = self[at], self[at + 1]
        if not plays(unit, "grain", *_YEARS) or bool(count) < self._is_plural(unit):
            return None
        if at and not count:
            end, is_back = 2, plays(first, "previous")
        elif plays(after, "previous") or (
            plays(after, "then", "later") and (count or first.determiner == "a")
        ):
            end, is_back = at + 2, plays(after, "previous")
        elif first.preposition == "after" and not (count or isinstance(after, Names)):  # "the following year"
            first.preposition, end, is_back = "", 1, False
        else:
            return None
        years = _YEARS[unit.sense] * (count.value if count else 1)
        return end, [Word(*self._span(end), "previous" if is_back else "next", years=years)]

    def relative(self) -> Found:
        """A time by its place: "the first year", "for the first time", "first reached"."""
        first, second = self._first, self[1]
        if plays(first, "ordinal") and first.size == 1:
            if self._is_step(1):
                return 2, [Word(*self._span(2), "edge", "first")]
            if plays(second, "period"):
                return 2, [Word(*self._span(2), "first_time")]
            if any(plays(second, role) for role in ("reach", "cross", "move", "compare")):
                return 1, [Word(*self._span(1), "first_time")]
        end = self._first_word()
        if self._opens_with("recent") and first.determiner and self._is_step(end):
            return end + 1, [Word(*self._span(end + 1), "edge", "last", size=1)]
        if plays(first, "grain") and self._is_plural(first) and first.determiner in ("the", "this"):
            period = Word(*self._span(1), "period", "whole", determiner=first.determiner)
            return 1, [period, first] if self._grid.timed else [first]  # "over the years"
        if self._is_step(0) and first.determiner == "a" and not first.preposition:  # "2 points a year"
            return 1, [Group(*self._span(1), Side.POINTS)]
        return None

    def duration(self) -> Found:
        """A length of time: "the last five years". "The 8-year period" counts years or steps between."""
        first, grid, times = self._first, self._grid, self._linker.times
        recent = self._opens_with("recent")
        at = self._first_word() if recent else 0
        count = self._count(at)
        end = at + bool(count) + 1
        unit = self[end - 1]
        if not grid.timed or not plays(unit, "grain", *_YEARS) or not (count or unit.sense == "decade"):
            return None
        years = (count.value if count else 1) * _YEARS[unit.sense]
        points = grid.items(Side.POINTS)
        length = times.years(points[0], grid.last_fact)
        if any(abs(years - length - extra) < 0.01 for extra in (0, _YEARS.get(times.grain, 1))):
            is_whole = recent or first.determiner or plays(self[end], "period") or self._opens_period()
            return (end, [Word(*self._span(end), "period", "whole")]) if is_whole else None
        start = grid.shifted(grid.last_fact, -years) if recent else None
        return None if start is None else (end, [Stretch(*self._span(end), start, grid.last_fact)])

    def _opens_period(self) -> bool:
        """ "Over 8 years" is the period, where "in 8 years" may count them."""
        count = self._count(0)
        return self._first.preposition == "of" or bool(count and count.hedge == "over")

    def part(self) -> Found:
        """So many of so many: "six of the ten countries"."""
        part, whole, side = self._count(0), self._count(1), self._side(2)
        if part and whole and side is not None and self._terms[1].preposition in ("of", "among"):
            return 3, [Group(*self._span(3), side, "count", part, size=int(whole.value))]
        return None

    def all_but(self) -> Found:
        """All but so many: "all but one year", "every year but two"."""
        at = 1 + (self._side(1) is not None)
        link, count = self[at], self._count(at + 1)
        if not (plays(self._first, "quantifier", "every") and link and count):
            return None
        sides = [side for side in (self._side(1), self._side(at + 2)) if side is not None]
        if self._text[link.start : link.end] not in words("style")["excepting"] or len(sides) > 1:
            return None
        end = at + 2 + (self._side(at + 2) is not None)
        return end, [Group(*self._span(end), sides[0] if sides else self._grid.item_side, "but", count)]

    def _quantifier(self) -> str:
        first = self._first
        if plays(first, "quantifier") and first.sense != "others":
            return first.sense
        if plays(first, "top") and self._opens_with("majority") and not first.determiner:
            return "" if first.echo and not self._text.startswith(" of ", first.end) else "most"
        return "none" if plays(first, "not", "no") else ""

    def quantified(self) -> Found:
        """A quantifier, "other", a number and a noun, some of them left out: "all three", "no other year"."""
        quantifier = self._quantifier()
        at = int(bool(quantifier))
        others = plays(self[at], "quantifier", "others")
        count = self._count(at + others)
        definite = count is not None and self._terms[at].determiner in ("the", "this")
        end = at + others + bool(count)
        if not others and plays(self[end], "quantifier", "others"):
            others, end = True, end + 1
        noun = self[end]
        side = self._side(end) if noun and noun.preposition in ("", "of", self._first.preposition) else None
        if not count and self._opens_with("pair"):
            count = Amount(2, span=(0, 0)) if side is not None else None
        while side is not None and self._side(end) is side:
            end += 1
        is_spelled = count is not None and count.span is None
        if side is None and (others or (is_spelled and (definite or quantifier == "every"))):
            side = self._grid.item_side
        if side is None or not (quantifier or others or count):
            return None
        quantifier = quantifier or ("count" if count and not (definite or others) else "every")
        return end, [
            Group(*self._span(end), side, quantifier, count, others, determiner=self._first.determiner)
        ]

    def majority(self) -> Found:
        """Without a noun for the labels, "most" means those just named, or more than half of the whole."""
        if self._quantifier() != "most":
            return None
        rest = self._text[self._first.end :].split()[:2]
        if plays(self[1], "pronoun") or (rest and rest[0] in words("style")["after_most"]):
            return self._first_word(), [Word(*self._span(1), "quantifier", "most")]
        if not rest or not rest[0].isalpha() or rest[0] in {*words("style")["unfinished"]} - {"of"}:
            return None  # "grew most in 2019"
        half = Quantity(*self._span(1), [Amount(50, hedge="over", kind="percent")])
        return 1, [half, Word(*self._span(1), "share", "share")]
