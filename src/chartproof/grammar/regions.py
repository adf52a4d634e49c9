"""Countries and regions in the reader's language, by their names in English or in that language."""

import re
import unicodedata
from functools import cache

from babel import Locale

from chartproof.grammar.asking import normal
from chartproof.grammar.builtin import builtin
from chartproof.grammar.entities import Entity, Features
from chartproof.grammar.language import has_table, table
from chartproof.grammar.tags import parse_tag


def region(label: str, language: str) -> Entity | None:
    """Its usual name, mostly CLDR's, with its grammar. None if the label is no country or region."""
    tag = parse_tag(language)
    code = _codes().get(_key(label)) or _own_codes(tag.locale).get(normal(label).casefold())
    if code is None or not (name := Locale.parse(tag.locale).territories.get(code)):
        return None
    usual = table(tag.language, "regions").get(code, {}) if has_table(tag.language, "regions") else {}
    name, kind = normal(usual.get("name", name)), _semantic_type(code)
    known = builtin(name, tag.language, kind) or builtin(name, tag.language, None)
    if not known or known.semantic_type in ("City", "Person"):  # a namesake
        known = Entity(name=name, language=tag.language)
    features = Features(variety=tag.variety, **usual.get("features", {})).over(known.features)
    return known.model_copy(update={"semantic_type": known.semantic_type or kind, "features": features})


def _semantic_type(code: str) -> str:
    regions = table("general", "regions")
    if code in regions["organizations"]:
        return "Organization"
    if code in regions["continents"]:
        return "Continent"
    return "AdministrativeArea" if code.isdigit() or code == "EZ" else "Country"


@cache
def _codes() -> dict[str, str]:
    regions = table("general", "regions")
    names = [
        (name, code) for code, name in Locale("en").territories.items() if code not in regions["not_places"]
    ]
    names += [(name, code) for code, aliases in regions["aliases"].items() for name in aliases]
    return {_key(name): code for name, code in names}


@cache
def _own_codes(locale: str) -> dict[str, str]:
    places = set(_codes().values())
    return {
        normal(name).casefold(): code
        for code, name in Locale.parse(locale).territories.items()
        if code in places
    }


def _key(name: str) -> str:
    plain = re.sub("[\u0300-\u036f.'’]", "", unicodedata.normalize("NFD", name.casefold()))
    words = re.findall(r"\w+", plain.replace("&", " and "))
    return " ".join("st" if word == "saint" else word for word in words).removeprefix("the ")
