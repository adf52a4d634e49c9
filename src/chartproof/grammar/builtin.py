"""The lexicon that ships: `data/<language>/lexicon.toml`, with regions named by CLDR.

Each `[[group]]` gives `features` and a `semantic_type` to some `regions` (CLDR codes) and `names`.
A name in several groups of one type has the features of them all.
"""

from collections.abc import Iterator, Mapping
from functools import cache

from babel import Locale

from chartproof.grammar.entities import Entity, Features
from chartproof.grammar.language import has_table, table


def builtin(name: str, language: str, semantic_type: str | None) -> Entity | None:
    """The entry that is meant, even if it calls an organization a company, or the name comes in capitals.

    A name in lower case is found only as a place, since it may be an ordinary word.
    """
    entries = _entries(language)
    if name in entries or not (name.isupper() or _names_a_place(name, language, semantic_type)):
        return of_type(entries.get(name, {}), semantic_type)
    listed = of_type(_in_any_case(language).get(_folded(name), {}), semantic_type)
    if listed is None:
        return None
    spelled = str.upper if name.isupper() else str.lower if name.islower() else str
    forms = {case: spelled(form) for case, form in listed.features.forms.items()}
    return listed.model_copy(update={"name": name, "features": Features(forms=forms).over(listed.features)})


def builtins(language: str) -> Iterator[Entity]:
    return (entity for by_type in _entries(language).values() for entity in by_type.values())


def of_type(entries: Mapping[str | None, Entity], semantic_type: str | None) -> Entity | None:
    """The one of a name's entries that is meant."""
    if semantic_type in entries:
        return entries[semantic_type]
    return next((entry for entry in entries.values() if _may_be(semantic_type, entry.semantic_type)), None)


def _names_a_place(name: str, language: str, semantic_type: str | None) -> bool:
    if semantic_type == "Place":
        return name.lower() not in table("general", "homonyms").get(language, ())
    return semantic_type == "City" or semantic_type in _families("places")


def _folded(name: str) -> str:
    return name.replace("İ", "i").replace("ı", "i").casefold()


def _may_be(asked: str | None, listed: str | None) -> bool:
    if asked is None or listed is None:
        return True
    if asked == "Place":
        return listed not in _families("others")
    if listed == "Country" and asked in table("general", "types")["named_for_a_country"]:
        return True
    return any(listed in _families(section).get(asked, ()) for section in ("places", "others"))


@cache
def _families(section: str) -> dict[str, list[str]]:
    """Each type with those that may stand for it."""
    return {kind: family for family in table("general", "types")[section].values() for kind in family}


@cache
def _in_any_case(language: str) -> dict[str, dict[str | None, Entity]]:
    return {_folded(name): by_type for name, by_type in _entries(language).items()}


@cache
def _entries(language: str) -> dict[str, dict[str | None, Entity]]:
    if not has_table(language, "lexicon"):
        return {}
    regions = Locale.parse(language).territories
    entries: dict[str, dict[str | None, Entity]] = {}
    for group in table(language, "lexicon")["group"]:
        kind, features = group.get("semantic_type"), Features(**group.get("features", {}))
        for name in (*(regions[code] for code in group.get("regions", ())), *group.get("names", ())):
            name = name.replace("’", "'")
            by_type = entries.setdefault(name, {})
            merged = features.over(by_type[kind].features) if kind in by_type else features
            by_type[kind] = Entity(name=name, language=language, semantic_type=kind, features=merged)
    return entries
