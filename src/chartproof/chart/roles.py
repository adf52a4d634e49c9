"""Which labels are totals or remainders. Words raise the question; the numbers help to answer it."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Literal

from chartproof.chart.model import Value
from chartproof.chart.words import any_of, load, mentions

Role = Literal["item", "total", "other"]

_WORDS = load("labels")["roles"]
_SUMMARY = any_of(_WORDS["sums"] + _WORDS["averages"] + _WORDS["wholes"])
_PLAIN_SUMMARY = re.compile(rf"{_SUMMARY}(?: {_SUMMARY})?:?(?: ?\(.*\))?", re.IGNORECASE)
_QUALIFIED_SUMMARY = re.compile(
    rf"{any_of(['total', 'all', 'overall', 'average', 'subtotal'])},? (?P<of>.+)"
    rf"|(?P<whose>.+?),? \(?{any_of(['total', 'overall', 'combined', 'subtotal', *_WORDS['averages']])}\)?",
    re.IGNORECASE,
)
_OTHER = re.compile(rf"{any_of(_WORDS['others'])}(?: ?[(/,:].*| (?P<of>.+))?|.+ (?:and|&) others?", re.I)
_GROUP, _NAMED_THING, _RATE = (mentions(_WORDS[key]) for key in ("groups", "named_things", "rates"))
_BLOCS = {name: set(bloc["members"]) for bloc in _WORDS["blocs"] for name in bloc["names"]}
_MOST_SUMMARIES = 50  # past this, the wording is just how the items are named


def find_roles(
    names: Sequence[str], lines: Sequence[Sequence[Value | None]], context: str, *, across: bool
) -> list[Role]:
    """The role of each row, or of each column if `across`. `lines` are their values."""
    roles: list[Role] = ["item"] * len(names)
    others = [index for index, name in enumerate(names) if _OTHER.fullmatch(name)]
    summaries = {index for index, name in enumerate(names) if _may_be_summary(name)}.difference(others)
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


def _may_be_summary(name: str) -> bool:
    return len(name) < 100 and bool(
        not name
        or name.lower() in _BLOCS
        or _PLAIN_SUMMARY.fullmatch(name)
        or _QUALIFIED_SUMMARY.fullmatch(name)
    )


def _words(text: str) -> set[str]:
    return {word.removesuffix("s") for word in re.findall(r"\w{3,}", text.lower())} - {"the", "and"}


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

    def is_total(self, index: int) -> bool:
        name = self.names[index].lower()
        pairs = [
            (own, parts) for own, parts in zip(self.lines[index], self.parts, strict=False) if own and parts
        ]
        adds_up = bool(pairs) and sum(_adds_up(*pair) for pair in pairs) * 2 > len(pairs)
        at_end = index in (0, len(self.names) - 1)
        if not name:
            return adds_up and at_end and not self.across and len(self.names) > 2
        if adds_up and (len(self.names) > 2 or _PLAIN_SUMMARY.fullmatch(name)):
            return name not in _BLOCS or len(self.names) > 4 or self._has_members(name)
        if name in _BLOCS:
            return self._has_members(name)
        above = all(own.amount >= max(part.amount for part in parts) for own, parts in pairs)
        below = bool(pairs) and all(
            0 <= own.amount < min(part.amount for part in parts) for own, parts in pairs
        )
        if _PLAIN_SUMMARY.fullmatch(name):
            if name in ("average", "all") and not self.part_names.isdisjoint(_WORDS["answers"]):
                return False
            if name != "total" or self.across or any(part.amount < 0 for _, parts in pairs for part in parts):
                return True
            rates = _RATE.search(self.context) or any(own.unit.kind == "percent" for own, _ in pairs)
            if _NAMED_THING.search(self.context):  # the oil company, unless it outweighs all the rest
                return all(own.amount >= sum(part.amount for part in parts) for own, parts in pairs)
            return above or at_end or (bool(rates) and not below)
        match = _QUALIFIED_SUMMARY.fullmatch(self.names[index])
        rest = match["of"] or match["whose"] if match else ""
        if below or any(own.unit.kind != parts[0].unit.kind for own, parts in pairs):
            return False
        if self.across:  # "Total cases" beside "Deaths" is another measure, not their sum
            return bool(_GROUP.fullmatch(rest) or (above and _words(rest) & self.part_words))
        if _GROUP.search(rest) or (_words(rest) and _words(rest) <= self.context_words):
            return True
        is_name = self.names[index].istitle()  # "Total War"
        return not is_name and (above or name.endswith((" average", " total")))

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
