"""What the words of a name give away, by `data/<language>/clues.toml` and `data/romance/`."""

import re
from collections.abc import Iterable
from functools import cache
from typing import NamedTuple

from chartproof.grammar.language import table

ORDINAL = re.compile(r"\d+\.?\w{0,4}|[IVX]+(?:e|er|re|ème)?")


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
    listed = table(language, "clues")[section]
    return {word: CLASSES[name] for name, words in listed.items() for word in words}


@cache
def kind_of(semantic_type: str | None) -> str:
    """Types that behave alike are one kind."""
    return next(
        (kind for kind, types in table("romance", "kinds").items() if semantic_type in types), "unknown"
    )


def longest_ending(word: str, endings: Iterable[str]) -> str | None:
    return max((ending for ending in endings if word.endswith(ending)), key=len, default=None)


def is_acronym(word: str) -> bool:
    return len(word) > 1 and word.isupper()


class Clues:
    """Each is the gender and number that some part of the name points to, or None."""

    def __init__(self, text: str, language: str) -> None:
        words = text.split() or [""]
        if len(words) > 1 and ORDINAL.fullmatch(words[0]):
            del words[0]
        self.words = words
        self.first = re.split("[-‑]", words[0])[0].lower()
        self.modifier = classes(language, "modifiers").get(self.first)
        self.noun = (words[1] if self.modifier and len(words) > 1 else words[0]).lower()
        heads = classes(language, "heads")
        self.head = heads.get(self.noun)
        self.hyphenated_head = heads.get(self.first)
        self.tail = classes(language, "tails").get(words[-1].lower()) if len(words) > 1 else None
        self.acronym = len(words) == 1 and not self.head and is_acronym(words[0])
        self.given_name = classes("romance", "given_names").get(self.first)
        self.suffix = self._by_ending(language, "suffixes")
        self.land = self._by_ending(language, "lands")
        self.ending = self._by_ending(language, "endings")

    def _by_ending(self, language: str, section: str) -> Agreement | None:
        endings = classes(language, section)
        ending = longest_ending(self.first, endings)
        return endings[ending] if ending else None
