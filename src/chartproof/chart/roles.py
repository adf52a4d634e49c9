"""Which labels are totals or remainders. Words raise the question; the numbers help to answer it."""

import re
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import cached_property
from statistics import fmean
from typing import Literal

from chartproof.chart.model import Value
from chartproof.chart.words import any_of, load, mentions

Role = Literal["item", "total", "other"]

_WORDS = load("labels")["roles"]
_SUMMARY = any_of(_WORDS["sums"] + _WORDS["averages"] + _WORDS["wholes"])
_PLAIN_SUMMARY = re.compile(rf"{_SUMMARY}(?: {_SUMMARY})?[:.]?(?: ?\(.*\))?", re.IGNORECASE)
_QUALIFIED_SUMMARY = re.compile(
    rf"{any_of(['total', 'all', 'any', 'overall', 'average', 'subtotal'])},? (?P<of>.+)"
    rf"|(?P<whose>.+?),? \(?{any_of(['total', 'overall', 'combined', 'subtotal', *_WORDS['averages']])}\)?",
    re.IGNORECASE,
)
_OTHER = re.compile(rf"{any_of(_WORDS['others'])}(?: ?[(/,:].*| (?P<of>.+))?|.+ (?:and|&) others?", re.I)
_GROUP, _NAMED_THING, _RATE = (mentions(_WORDS[key]) for key in ("groups", "named_things", "rates"))
_ENDS_IN_GROUP = re.compile(rf"{_GROUP.pattern}(?:$|\W*\d|[,(]| \(| {any_of(_WORDS['qualifiers'])}\b)", re.I)
_BLOCS = {name: set(bloc["members"]) for bloc in _WORDS["blocs"] for name in bloc["names"]}
_MOST_SUMMARIES = 50  # past this, the wording is just how the items are named


def find_roles(
    names: Sequence[str], lines: Sequence[Sequence[Value | None]], context: str, *, across: bool
) -> list[Role]:
    """The role of each row, or of each column if `across`. `lines` are their values."""
    roles: list[Role] = ["item"] * len(names)
    others = [index for index, name in enumerate(names) if _OTHER.fullmatch(name)]
    summaries = {index for index, name in enumerate(names) if may_be_summary(name)}.difference(others)
    if len(summaries) > _MOST_SUMMARIES or len(summaries) == len(names):
        summaries = set()
    axis = _Axis(names, lines, summaries, context, across)
    for index in summaries:
        if axis.is_total(index):
            roles[index] = "total"
    for index in others:
        if axis.is_remainder(index):
            roles[index] = "other"
    return roles if "item" in roles else ["item"] * len(names)


def may_be_summary(name: str) -> bool:
    return len(name) < 100 and bool(
        not name
        or name.lower() in _BLOCS
        or _PLAIN_SUMMARY.fullmatch(name)
        or _QUALIFIED_SUMMARY.fullmatch(name)
    )


def _words(text: str) -> set[str]:
    return {word.removesuffix("s") for word in re.findall(r"\w{3,}", text.lower())} - {"the", "and"}


@dataclass
class _Standing:
    """How a label's values stand to those of the other labels."""

    pairs: list[tuple[Value, list[Value]]]  # at each place, its own value and theirs

    def _always(self, test: Callable[[float, list[float]], bool]) -> bool:
        return all(test(own.amount, [part.amount for part in parts]) for own, parts in self.pairs)

    @cached_property
    def adds_up(self) -> bool:
        return sum(_adds_up(*pair) for pair in self.pairs) * 2 > len(self.pairs)

    @property
    def above(self) -> bool:
        return self._always(lambda own, parts: own >= max(parts))

    @property
    def below(self) -> bool:
        return bool(self.pairs) and self._always(lambda own, parts: 0 <= own < min(parts))

    @property
    def outweighs(self) -> bool:
        return self.above and self._always(lambda own, parts: own >= sum(parts))

    @property
    def is_central(self) -> bool:
        """Whether it could be a weighted mean of parts of like size."""
        return self._always(
            lambda own, parts: min(parts) <= own <= max(parts) and (min(parts) <= 0 or own > fmean(parts) / 2)
        )

    @property
    def has_losses(self) -> bool:
        return not self._always(lambda _, parts: min(parts) >= 0)

    @property
    def in_percent(self) -> bool:
        return any(own.unit.kind == "percent" for own, _ in self.pairs)

    @property
    def completes_a_whole(self) -> bool:
        """Whether the percentages make 100 only with it."""
        return self.in_percent and self._always(
            lambda own, parts: abs(own + sum(parts) - 100) < min(own / 2, 1)
        )

    @property
    def same_unit(self) -> bool:
        return all(own.unit.kind == parts[0].unit.kind for own, parts in self.pairs)


@dataclass
class _Axis:
    names: Sequence[str]
    lines: Sequence[Sequence[Value | None]]
    summaries: set[int]
    context: str
    across: bool

    @cached_property
    def parts(self) -> list[list[Value]]:
        """At each place along the lines, the values of the labels that are surely not summaries."""
        lines = (line for index, line in enumerate(self.lines) if index not in self.summaries)
        return [[value for value in place if value] for place in zip(*lines, strict=True)]

    @cached_property
    def part_names(self) -> set[str]:
        plain = (name for index, name in enumerate(self.names) if index not in self.summaries)
        return {name.lower() for name in plain if not _OTHER.fullmatch(name)}

    @cached_property
    def part_words(self) -> set[str]:
        return _words(" ".join(self.part_names))

    @cached_property
    def context_words(self) -> set[str]:
        return _words(self.context)

    @cached_property
    def lists_names(self) -> bool:
        """Whether the labels are names of things, among which "Total" or "World" may be one more."""
        return bool(_NAMED_THING.search(self.context) or self.part_words & _words(" ".join(_WORDS["peers"])))

    @cached_property
    def is_ranking(self) -> bool:
        """Whether the labels, summaries included, stand in falling order of their values."""
        for place in zip(*self.lines, strict=True):
            pairs = zip(self.names, place, strict=True)
            amounts = [value.amount for name, value in pairs if value and not _OTHER.fullmatch(name)]
            if len(amounts) > 3 and amounts == sorted(amounts, reverse=True):
                return True
        return False

    def is_total(self, index: int) -> bool:
        name = self.names[index].lower()
        standing = _Standing(
            [(own, parts) for own, parts in zip(self.lines[index], self.parts, strict=False) if own and parts]
        )
        at_end = index in (0, len(self.names) - 1)
        plain = _PLAIN_SUMMARY.fullmatch(name)
        if not name:
            return standing.adds_up and at_end and not self.across and len(self.names) > 2
        if standing.adds_up and (len(self.names) > 2 or plain):
            return name not in _BLOCS or len(self.names) > 4 or self._has_members(name)
        if name in _BLOCS:
            return self._has_members(name)
        if plain:
            return self._is_plain_total(name.partition("(")[0].strip(" :."), standing, at_end)
        return self._is_qualified_total(self.names[index], standing)

    def _is_plain_total(self, word: str, standing: _Standing, at_end: bool) -> bool:
        """For a label that is nothing but "Total", "World", "Average" or the like."""
        if word in ("average", "all") and not self.part_names.isdisjoint(_WORDS["answers"]):
            return False
        if word != "total" and word in _WORDS["also_names"] and standing.completes_a_whole:
            return False
        if self.across:  # "Average" beside "Matches" and "Runs" is one more measure
            return word not in _WORDS["averages"] or len(self.names) == 2 or standing.is_central
        if word not in _WORDS["also_names"] or standing.outweighs:
            return True
        rates = standing.in_percent or bool(_RATE.search(self.context))
        if self.lists_names:
            return at_end and not self.is_ranking and (rates or standing.above)
        return (
            word != "total"
            or at_end
            or standing.above
            or standing.has_losses
            or (rates and not standing.below)
        )

    def _is_qualified_total(self, name: str, standing: _Standing) -> bool:
        """For "All adults", "Total imports", "EU average"."""
        match = _QUALIFIED_SUMMARY.fullmatch(name)
        rest = match["of"] or match["whose"] if match else ""
        words, lowered = _words(rest), name.lower()
        if standing.below or not standing.same_unit:
            return lowered.endswith(" average") and standing.same_unit and not self.across
        if lowered.startswith("any "):
            return standing.above and bool(words & self.part_words)
        if self.across:  # "Total cases" beside "Deaths" is another measure, not their sum
            among = lowered.startswith("all ") and standing.is_central and _ENDS_IN_GROUP.search(rest)
            return bool(_GROUP.fullmatch(rest) or among or (standing.above and words & self.part_words))
        if name.istitle() and self.lists_names and len(rest.split()) > 1 and not standing.outweighs:
            return False  # "Total System Services"
        if _ENDS_IN_GROUP.search(rest) or (words and words <= self.context_words):
            return True
        if name.istitle():  # "Total War", unless it is "Mainland Total" beside "Mainland Rural"
            return lowered.endswith((" average", " total")) and bool(words & self.part_words)
        return standing.above or lowered.endswith((" average", " total")) or self._is_one_of_totals(lowered)

    def _is_one_of_totals(self, name: str) -> bool:
        """Subtotals come several at a time, among labels that are not totals."""
        totals = sum(other.lower().startswith("total ") for other in self.names)
        return name.startswith("total ") and 1 < totals < len(self.names) / 2

    def is_remainder(self, index: int) -> bool:
        match = _OTHER.fullmatch(self.names[index])
        rest = match["of"] if match else None
        if not rest or rest.lower().startswith("of ") or _GROUP.search(rest):
            return True
        if self.names[index].lower().startswith(("rest ", "remaining ")) and index < len(self.names) - 1:
            return False  # "Rest days"
        words = _words(rest)
        return rest[0].islower() or bool(words & self.part_words or words & self.context_words)

    def _has_members(self, bloc: str) -> bool:
        return len(_BLOCS[bloc] & self.part_names) >= 3


def _adds_up(total: Value, parts: list[Value]) -> bool:
    """Whether the parts make the total, give or take their rounding."""
    rounding = (total.step + sum(part.step for part in parts)) / 2
    slack = min(rounding, abs(total.amount) * 0.03) + abs(total.amount) * 1e-9
    return abs(total.amount - sum(part.amount for part in parts)) <= slack
