"""A name with what is known of it, the form that is asked for, and the answer."""

from typing import Literal

from chartproof.frozen import Frozen

Gender = Literal["masculine", "feminine", "neuter", "common"]
Relation = Literal["in", "to", "from"]
Source = Literal["features", "lexicon", "clse", "builtin", "dictionary", "rules"]


class Features(Frozen):
    """The grammar of one name. None means unknown."""

    gender: Gender | None = None
    number: Literal["singular", "plural"] | None = None
    animacy: Literal["animate", "inanimate"] | None = None
    article: bool | Literal["embedded"] | None = None  # "embedded": part of the name, as in "Le Havre"
    starts_with_vowel: bool | None = None
    declinable: bool | None = None
    compound_stem: bool | None = None  # Turkish: ends in a possessive suffix
    name_part: Literal["given", "patronymic", "surname"] | None = None
    variety: str | None = None  # a region's code, such as "BR"
    prepositions: dict[Relation, str] = {}
    forms: dict[str, str] = {}  # irregular ones, by case
    shapes: dict[str, str] = {}  # how a preposition is spelled before this name, such as "с": "со"

    def over(self, other: "Features") -> "Features":
        """These features, with `other` filling in what they leave unknown."""
        known = self.model_dump(exclude_none=True)
        tables = {name: getattr(other, name) | known[name] for name in ("prepositions", "forms", "shapes")}
        return other.model_copy(update=known | tables)


class Entity(Frozen):
    name: str
    language: str
    semantic_type: str | None = None  # schema.org's, such as "City"
    features: Features = Features()
    signature: str | None = None  # as CLSE spells it
    id: str | None = None  # CLSE's `mid`, which is the same in every language


class Ask(Frozen):
    """With nothing set, the name as it stands."""

    case: str | None = None
    relation: Relation | None = None
    preposition: str | None = None
    postposition: str | None = None
    role: Literal["subject", "object"] | None = None


class Form(Frozen):
    text: str
    source: Source = "rules"
    guess: bool = False  # a speaker who knows the name might well say otherwise
    warning: str | None = None  # the language has no rules for what was asked
