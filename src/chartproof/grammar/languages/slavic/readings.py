"""One way to read a word, what the context wants of it, and a name as a row of such words."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from itertools import product
from typing import Literal, Self

from chartproof.grammar.entities import Gender

Kind = Literal["common", "place", "organization", "given", "patronymic", "surname"]
Agreement = tuple[Gender, bool]  # the gender, and whether it is plural

GENDERS: tuple[Gender, ...] = ("masculine", "feminine", "neuter")
PERSONAL: tuple[Kind, ...] = ("given", "patronymic", "surname")
AGREEMENTS = frozenset(product(GENDERS, (False, True)))
OBLIQUE = ("genitive", "dative", "accusative", "instrumental", "locative", "vocative")
GENDER = "gender"  # stands among the doubtful cases when the gender or the number is in doubt


@dataclass(frozen=True)
class Reading:
    word: str
    forms: Mapping[str, str] = field(default_factory=dict)  # by case; one left out is the word itself
    gender: Gender = "masculine"
    plural: bool = False
    animate: bool = False
    kind: Kind | None = None
    rare: bool = False  # taken only if the context rules out the others
    known: bool = False  # to a dictionary
    doubts: frozenset[str] = frozenset()

    @property
    def agreement(self) -> Agreement:
        return self.gender, self.plural

    @property
    def declines(self) -> bool:
        return any(form != self.word for form in self.forms.values())

    def form(self, case: str) -> str:
        return self.forms.get(case, self.word)

    def doubting(self, doubts: Iterable[str]) -> Self:
        return replace(self, doubts=self.doubts.union(doubts))


@dataclass(frozen=True)
class Want:
    agreements: frozenset[Agreement] = AGREEMENTS
    animate: bool | None = None
    kind: Kind | None = None
    must_decline: bool = False

    def allows(self, reading: Reading) -> bool:
        return (
            reading.agreement in self.agreements
            and self.animate in (None, reading.animate)
            and (reading.declines or not self.must_decline)
        )


@dataclass(frozen=True)
class Phrase:
    parts: Sequence[str | Reading]  # a string never changes
    head: Reading
    doubts: frozenset[str] = frozenset()

    @property
    def words(self) -> list[Reading]:
        return [part for part in self.parts if isinstance(part, Reading)]

    def form(self, case: str) -> str:
        return "".join(part if isinstance(part, str) else part.form(case) for part in self.parts)

    def is_doubtful(self, case: str) -> bool:
        words = [self.head] if case == GENDER else self.words
        return case in self.doubts or any(case in word.doubts for word in words)


def spelled_like(word: str, form: str) -> str:
    """A lower-case form with the capitals of `word`, and its е where a dictionary has ё."""
    if "-" in word and word.count("-") == form.count("-"):
        return "-".join(map(spelled_like, word.split("-"), form.split("-")))
    shared = 0
    for ours, theirs in zip(word, form, strict=False):
        if ours.lower() not in (theirs, theirs.replace("ё", "е")):
            break
        shared += 1
    rest = form[shared:].upper() if len(word) > 1 and word.isupper() else form[shared:]
    return word[:shared] + (rest.capitalize() if not shared and word.istitle() else rest)
