"""CLSE's linguistic signatures, such as "Noun.number:SINGULAR,Noun.gender:FEMININE"."""

import re
from functools import lru_cache
from typing import Any

from chartproof.errors import InputError
from chartproof.grammar.entities import Features
from chartproof.grammar.language import message, table

_ITEM = re.compile(r"(?:\w+\.)*(\w+)\s*:\s*(\S+)")
_PREPOSITION = re.compile(r"PREP_([A-Z]+)(?:_[A-Z]+)?|NO_PREP(?:OSITION)?")  # Polish adds the case


@lru_cache(4096)
def attributes(signature: str) -> tuple[tuple[str, str], ...]:
    """Each attribute by its short name, with its value."""
    aliases, found = table("general", "clse")["aliases"], []
    for item in filter(None, map(str.strip, signature.split(","))):
        if not (match := _ITEM.fullmatch(item)):
            raise InputError(message("signature", item=item[:80]))
        found.append((aliases.get(match[1].lower(), match[1].lower()), match[2].upper()))
    return tuple(found)


@lru_cache(4096)
def features_in(signature: str, language: str) -> Features:
    items = {f"{attribute}:{value}" for attribute, value in attributes(signature)}
    features = _prepositions(dict(attributes(signature)), language)
    for item, meaning in table("general", "clse")["features"].items():
        if item in items:
            features |= meaning
    return Features(**features)


def unknown_items(signature: str) -> list[str]:
    clse = table("general", "clse")
    return [
        f"{attribute}:{value}"
        for attribute, value in attributes(signature)
        if f"{attribute}:{value}" not in clse["features"]
        and attribute not in clse["others"]
        and not (attribute in clse["prepositions"] and _PREPOSITION.fullmatch(value))
    ]


def shapes_of(word: str, language: str) -> list[str]:
    """All spellings of a preposition, the plain one first."""
    families: list[list[str]] = table("general", "clse")["shapes"].get(language, [])
    return next((family for family in families if word in family), [word])


def _prepositions(values: dict[str, str], language: str) -> dict[str, Any]:
    clse = table("general", "clse")
    prepositions, shapes = {}, {}
    for attribute, relation in clse["prepositions"].items():
        if match := _PREPOSITION.fullmatch(values.get(attribute, "")):
            written = (match[1] or "").lower()
            word = clse["spellings"].get(language, {}).get(written, written)
            plain, *others = shapes_of(word, language)
            if others:
                shapes[plain] = word
            if relation:
                prepositions[relation] = plain
    if values.get("locative_article_handling") == "DEFINITE_ARTICLE" and prepositions.get("in") == "in":
        del prepositions["in"]  # stated, it would mean the bare "in Italia" and not "nel Lazio"
    return {"prepositions": prepositions, "shapes": shapes}
