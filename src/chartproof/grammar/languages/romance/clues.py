"""What the words of a name give away, by `data/<language>/clues.toml` and `data/romance/`."""

import re
from collections.abc import Iterable
from functools import cache
from typing import NamedTuple

from chartproof.grammar.builtin import builtin
from chartproof.grammar.entities import Entity
from chartproof.grammar.language import table

ORDINAL = re.compile(r"\d+\.?\w{0,4}|[IVX]+(?:e|er|re|ème)?")
VAGUE = ("place", "unknown")  # kinds that say nothing of a name's grammar


class Agreement(NamedTuple):
    feminine: bool
    plural: bool


CLASSES = {
    "masculine": Agreement(False, False),
    "feminine": Agreement(True, False),
    "masculine_plural": Agreement(False, True),
    "feminine_plural": Agreement(True, True),
}


@cache
def classes(language: str, section: str) -> dict[str, Agreement]:
    """A section of the clues, which lists words or endings under their gender and number."""
    listed = table(language, "clues").get(section, {})
    return {word: CLASSES[name] for name, words in listed.items() for word in words}


@cache
def _nouns(language: str) -> dict[str, Agreement]:
    """Every listed noun, with its regular plural."""
    listed = classes(language, "nouns") | classes(language, "titles") | classes(language, "heads")
    plurals = table(language, "clues")["plurals"]
    found = {}
    for noun, agreement in listed.items():
        if not agreement.plural and (ending := longest_ending(noun, plurals)) is not None:
            found[noun.removesuffix(ending) + plurals[ending]] = agreement._replace(plural=True)
    return found | listed


def kind_of(semantic_type: str | None) -> str:
    """Types that behave alike are one kind."""
    kinds = table("romance", "kinds")
    return next((kind for kind, types in kinds.items() if semantic_type in types), "unknown")


def longest_ending(word: str, endings: Iterable[str]) -> str | None:
    return max((ending for ending in endings if word.endswith(ending)), key=len, default=None)


def is_acronym(word: str) -> bool:
    return len(word) > 1 and word.isupper()


class Clues:
    """The parts of a name. Most attributes are the gender and number that a part points to, or None."""

    def __init__(self, text: str, language: str) -> None:
        self.language = language
        self.words = words = text.split() or [""]
        if len(words) > 1 and ORDINAL.fullmatch(words[0]):
            del words[0]
        first, *hyphenated = re.split("[-‑]", words[0])
        self.first = first.lower()
        self.modifier = classes(language, "modifiers").get(self.first)
        modified = bool(self.modifier) and len(words) > 1 and not hyphenated
        self.leading = words[modified].lower()
        self.head = classes(language, "heads").get(self.leading)
        self.noun = _nouns(language).get(self.leading)
        self.hyphenated_noun = _nouns(language).get(self.first)
        self.title = classes(language, "titles").get(self.leading) if len(words) > 1 else None
        self.honorific = classes(language, "honorifics").get(words[0].lower())
        self.given_name = classes("romance", "given_names").get(self.first)
        self.surname = words[-1].lower() in table(language, "clues")["surnames"]
        self.acronym = is_acronym(first) and not self.noun and (len(words) == 1 or not text.isupper())
        english_head = words[words.index("of") - 1] if "of" in words else words[-1]
        self.tail = classes(language, "tails").get(english_head.lower()) if len(words) > 1 else None
        self.suffix = self._by_ending("suffixes")
        self.land = self._by_ending("lands")
        self.ending = self._by_ending("endings")
        # "Basse-Autriche" and "Asie mineure" follow the name that they are made from.
        self.parent = self._listed(("-".join(hyphenated) or words[modified]) if self.modifier else words[0])

    @property
    def described(self) -> Agreement | None:
        """A known noun or name with a complement, which reliably takes the article: "Tour de Francia"."""
        return (self.noun or self.parent) if self.has_complement else None

    @property
    def common(self) -> bool:
        """Whether it looks like something that takes an article."""
        known = self.noun or self.tail or self.suffix or self.land or self.parent
        return bool(known) or self.acronym or self.words[0].islower() or self.has_complement

    @property
    def geographic(self) -> bool:
        """As `common`, for a place. Towns have complements and suffixes too: "Aranda de Duero"."""
        return (
            bool(self.noun or self.tail or self.land or self.parent)
            or self.acronym
            or self.words[0].islower()
        )

    @property
    def town(self) -> Entity | None:
        return builtin(" ".join(self.words), self.language, "City")

    @property
    def company(self) -> bool:
        """It ends as companies do, or is a branch of a known one: "Repsol Química"."""
        if len(self.words) == 1 or self.head:
            return False
        if self.words[-1].lower() in table(self.language, "clues").get("company_tails", ()):
            return True
        owner = builtin(self.words[0], self.language, None)
        return bool(owner and owner.semantic_type == "Corporation" and not self.tail and not self.noun)

    def bare(self, kind: str) -> bool:
        """Whether it starts as a kind's names without an article do: "Puerto Montt", "Europa Meridional"."""
        if len(self.words) == 1:
            return False
        rules = table(self.language, "clues").get("bare", {}).get(kind, {})
        if self.first in rules.get("heads", ()):
            return self.words[1][0].isupper() or (kind != "place" and self.words[1].isdigit())
        if self.head:
            return False
        if self.first.endswith(tuple(rules.get("endings", ()))):
            return not self.tail and not self.modifier and not self.acronym
        land = builtin(self.words[0], self.language, "AdministrativeArea") if rules else None
        return bool(land and land.features.article is False)

    @property
    def club(self) -> Agreement | None:
        """Teams and bands are named for a town, or by a plural: "Paris FC", "Chicago Bulls"."""
        if self.noun or self.tail or self.parent or self.acronym:
            return None
        if len(self.words) > 1 and re.search("[^aius]s$", self.words[-1]) and not self.has_complement:
            return CLASSES["masculine_plural"]
        return CLASSES["masculine"] if self.from_town else None

    @property
    def from_town(self) -> bool:
        starts = (" ".join(self.words[:end]) for end in (1, 2, len(self.words)))
        return any(builtin(start, self.language, "City") for start in starts)

    @property
    def has_complement(self) -> bool:
        adjectives = tuple(table(self.language, "clues")["adjective_endings"])
        second = self.words[1] if len(self.words) > 1 else ""
        return second.islower() or second.endswith(adjectives)

    def _by_ending(self, section: str) -> Agreement | None:
        endings = classes(self.language, section)
        ending = longest_ending(self.first, endings)
        return endings[ending] if ending else None

    def _listed(self, name: str) -> Agreement | None:
        listed = builtin(name, self.language, None)
        if not listed or listed.features.article is not True:
            return None
        return Agreement(listed.features.gender == "feminine", listed.features.number == "plural")
