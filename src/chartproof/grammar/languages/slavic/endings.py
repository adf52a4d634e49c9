"""Declension by a word's ending, from the rows of `data/<language>/declension.toml`.

A row is `[pattern, tags, endings]`. The pattern matches the end of the lower-case word, with `V` for a vowel
and `C` for a consonant, and its last group is what the endings replace. These come in the order genitive,
dative, accusative, instrumental, locative, vocative. `=` keeps the word as it is, `0` is no ending, `*` is
the genitive of an animate word and the nominative of any other, and `?` after one marks it as doubtful.

Tags: `m f n` (those after the first are rare), `pl`, `animate` or `inanimate` (else both), the kinds of word
that the row is for (else all), `rare`, `only` to make later rows of its animacy rare, and `unsure` where the
ending does not show the gender.

`junctions` respell the place, written `+`, where a stem meets its ending. The first that matches applies.
"""

import re
from collections.abc import Iterator
from dataclasses import dataclass, replace
from functools import cache
from typing import get_args

from chartproof.grammar.entities import Gender
from chartproof.grammar.language import table
from chartproof.grammar.languages.slavic.readings import GENDER, GENDERS, OBLIQUE, Kind, Reading, spelled_like

_GENDERS: dict[str, Gender] = {gender[0]: gender for gender in GENDERS}


@cache
def pattern(language: str, source: str) -> re.Pattern[str]:
    vowels = table(language, "declension")["vowels"]
    return re.compile(source.replace("V", f"[{vowels}]").replace("C", rf"[^\W\d{vowels}]"))


def ends(language: str, source: str, word: str) -> re.Match[str] | None:
    return pattern(language, f"(?:{source})$").search(word.lower())


def stem_of(match: re.Match[str]) -> str:
    return match.string[: match.start(match.re.groups)]


def joined(language: str, stem: str, ending: str) -> str:
    ending = ending.strip("0?")
    for source, spelling in table(language, "declension").get("junctions", ()):
        respelled, count = pattern(language, source).subn(spelling, f"{stem}+{ending}")
        if count:
            return respelled
    return stem + ending


def by_ending(language: str, section: str, word: str, kind: Kind | None = None) -> list[Reading]:
    """The readings of the first row that fits, for each gender, number and animacy."""
    found: dict[object, Reading] = {}
    settled: set[bool] = set()
    for row in _rows(language, section):
        if (not kind or not row.kinds or kind in row.kinds) and (match := ends(language, row.pattern, word)):
            readings = list(row.readings(word, stem_of(match)))
            for reading in readings:
                rare = reading.rare or reading.animate in settled
                found.setdefault((reading.agreement, reading.animate), replace(reading, rare=rare))
            if "only" in row.tags:
                settled.update(reading.animate for reading in readings)
    return list(found.values())


@dataclass(frozen=True)
class _Row:
    language: str
    pattern: str
    tags: list[str]
    kinds: list[Kind]
    endings: dict[str, str]

    def readings(self, word: str, stem: str) -> Iterator[Reading]:
        doubts = {case for case, ending in self.endings.items() if ending.endswith("?")}
        for animate in (True, False):
            if ("inanimate" if animate else "animate") in self.tags:
                continue
            forms = {case: self._form(word, stem, case, animate) for case in self.endings}
            for rank, gender in enumerate(_GENDERS[tag] for tag in self.tags if tag in _GENDERS):
                yield Reading(
                    word,
                    forms,
                    gender,
                    plural="pl" in self.tags,
                    animate=animate,
                    kind=self.kinds[0] if self.kinds else None,
                    rare=rank > 0 or "rare" in self.tags,
                    doubts=frozenset(doubts | {GENDER} if "unsure" in self.tags else doubts),
                )

    def _form(self, word: str, stem: str, case: str, animate: bool) -> str:
        ending = self.endings[case].rstrip("?")
        if ending == "*":
            return self._form(word, stem, "genitive", animate) if animate else word
        return word if ending == "=" else spelled_like(word, joined(self.language, stem, ending))


@cache
def _rows(language: str, section: str) -> list[_Row]:
    return [
        _Row(
            language,
            source,
            tags.split(),
            [tag for tag in tags.split() if tag in get_args(Kind)],
            dict(zip(OBLIQUE, endings.split(), strict=False)),
        )
        for source, tags, endings in table(language, "declension")[section]
    ]
