"""The likeliest reading of one word: from the listed words, else the dictionary, else its ending."""

import re
from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cache
from typing import Any

from chartproof.grammar.language import table
from chartproof.grammar.languages.slavic.endings import by_ending, ends
from chartproof.grammar.languages.slavic.readings import AGREEMENTS, GENDER, OBLIQUE, Agreement, Reading, Want

LONGEST_ACRONYM = 5


@dataclass(frozen=True)
class Entry:
    """What a dictionary has for a word."""

    nouns: Sequence[Reading] = ()  # in the nominative, the likeliest first
    adjective: bool = False  # in the nominative
    other: bool = False  # another case or part of speech
    genitive: bool = False  # may be a noun or an adjective in the genitive
    unchanging: bool = False  # an adverb, a particle or the like


@dataclass(frozen=True)
class Words:
    """The words of a language that has no dictionary. One that has overrides `entry` and `agreeing`."""

    language: str

    def entry(self, word: str) -> Entry:
        return Entry()

    def agreeing(self, word: str, agreement: Agreement, animate: bool, case: str) -> str | None:
        """The dictionary's form of a verb, a short adjective or a pronoun."""
        return None

    def leading(self, name: Reading) -> Reading:
        """A part of a personal name as it declines before another part."""
        return name

    @property
    def is_complete(self) -> bool:
        """False if the language counts on a dictionary that is not installed."""
        return True

    @property
    def has_dictionary(self) -> bool:
        return False

    @property
    def tables(self) -> dict[str, Any]:
        return table(self.language, "words")

    def is_listed(self, word: str, among: str) -> bool:
        return word.lower() in _listed(self.language, among)

    def looks(self, word: str, like: str) -> bool:
        return bool(ends(self.language, self.tables["looks"][like], word))

    def known_nouns(self, word: str) -> list[Reading]:
        return [*by_ending(self.language, "listed", word), *self.entry(word).nouns]

    def is_common(self, word: str) -> bool:
        return self.is_listed(word, "generic") or any(
            noun.kind == "common" for noun in self.known_nouns(word)
        )

    def adjectives(self, word: str) -> list[Reading]:
        """Its readings as an adjective, which is declined by rule even if the dictionary has it."""
        entry = self.entry(word)
        if self.is_listed(word, "prefixes"):
            return []
        if not entry.adjective:
            entry = self.entry(word.rpartition("-")[2])
        is_noun = self.is_common(word) or any(noun.kind != "surname" for noun in self.known_nouns(word))
        if entry.adjective or (self.looks(word, "modifier") and not is_noun and not entry.other):
            readings = by_ending(self.language, "adjectives", word)
            return [replace(reading, known=entry.adjective) for reading in readings]
        return []

    def noun(self, word: str, want: Want) -> Reading:
        """The reading that is wanted, or else the nearest."""
        loose = replace(want, agreements=AGREEMENTS, must_decline=False)
        if fitting := self.fitting(word, want):
            return fitting
        return (self.fitting(word, loose) or Reading(word)).doubting((*OBLIQUE, GENDER))

    def fitting(self, word: str, want: Want) -> Reading | None:
        if word.islower():
            want = replace(want, kind="common")
        listed, entry = by_ending(self.language, "listed", word), self.entry(word)
        if self._is_frozen(word, want):
            fixed = [replace(noun, forms={}) for noun in (*listed, *entry.nouns)]
            return _best(fixed, want) or _best(by_ending(self.language, "fixed", word), want)
        for nouns in (listed, entry.nouns):
            allowed = [noun for noun in nouns if want.allows(noun)]
            if best := _best([noun for noun in allowed if noun.kind == want.kind] or allowed, want):
                return best
        best = _best(self._by_rule(word, want), want)
        if best and entry.other and not entry.adjective and want.kind in (None, "common"):
            # Most likely not a noun in the nominative at all: "всего", "нет".
            stays = word.islower() or (entry.unchanging and want.animate is None)
            return (replace(best, forms={}) if stays else best).doubting((*OBLIQUE, GENDER))
        return best

    def _by_rule(self, word: str, want: Want) -> list[Reading]:
        if self.entry(word).adjective or (want.kind != "given" and self.looks(word, "adjectival")):
            adjectives = by_ending(self.language, "adjectives", word)
            if any(map(want.allows, adjectives)):
                return adjectives
        if want.kind == "common" and want.animate is None:
            want = replace(want, animate=False)
        nouns = by_ending(self.language, "nouns", word, want.kind)
        return [noun for noun in nouns if want.allows(noun)]

    def _is_frozen(self, word: str, want: Want) -> bool:
        """Whether it is an acronym, an abbreviation, a code or in a foreign script."""
        if not self.looks(word, "native") or re.search(r"[\d.&_]", word):
            return True
        if not word[-1].isupper() or want.must_decline:
            return False
        is_word = any(noun.declines and noun.kind != "organization" for noun in self.entry(word).nouns)
        return len(word) <= (3 if is_word else LONGEST_ACRONYM) or not word.isupper()


def _best(readings: Sequence[Reading], want: Want) -> Reading | None:
    """The first that is wanted, in doubt wherever a rival differs from it."""
    allowed = [reading for reading in readings if want.allows(reading)]
    if not allowed:
        return None
    best, *rivals = [reading for reading in allowed if not reading.rare] or allowed
    doubts = {case for case in OBLIQUE for rival in rivals if rival.form(case) != best.form(case)}
    if any(rival.agreement != best.agreement for rival in rivals):
        doubts.add(GENDER)
    return best.doubting(doubts)


@cache
def _listed(language: str, name: str) -> frozenset[str]:
    return frozenset(table(language, "words")["lists"][name].lower().split())
