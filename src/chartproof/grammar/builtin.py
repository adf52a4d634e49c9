"""The lexicon that ships: `data/<language>/lexicon.toml`, with regions named by CLDR.

Each `[[group]]` gives `features` and a `semantic_type` to some `regions` (CLDR codes) and `names`.
A name in several groups of one type has the features of them all.
"""

from collections.abc import Iterator, Mapping
from functools import cache

from babel import Locale

from chartproof.grammar.entities import Entity, Features
from chartproof.grammar.language import has_table, table

AREAS = ("Country", "AdministrativeArea")


def builtin(name: str, language: str, semantic_type: str | None) -> Entity | None:
    return of_type(_entries(language).get(name, {}), semantic_type)


def builtins(language: str) -> Iterator[Entity]:
    return (entity for by_type in _entries(language).values() for entity in by_type.values())


def of_type(entries: Mapping[str | None, Entity], semantic_type: str | None) -> Entity | None:
    """The one of a name's entries that is meant."""
    if semantic_type in entries:
        return entries[semantic_type]
    return next((entry for entry in entries.values() if _may_be(semantic_type, entry.semantic_type)), None)


def _may_be(asked: str | None, listed: str | None) -> bool:
    """Luxembourg the city is not Luxembourg the country, but a region is often called a country."""
    if asked == "Place":
        return listed not in ("Person", "Organization")
    return asked is None or listed is None or (asked in AREAS and listed in AREAS)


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
