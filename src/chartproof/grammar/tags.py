"""Language tags as people write them: "fr", "FR", "pt-BR", "fr_CA.UTF-8", "zh-Hant"."""

import re
from functools import lru_cache
from typing import NamedTuple

from babel.localedata import exists

from chartproof.errors import InputError
from chartproof.grammar.language import message, table

_REGION = re.compile(r"[a-z]{2}|\d{3}")


class Tag(NamedTuple):
    language: str  # as CLSE spells it
    variety: str | None  # a region's code
    locale: str  # Babel's name for it


def parse_tag(tag: object) -> Tag:
    if not isinstance(tag, str):
        raise _unknown(tag)
    return _parse(tag[:50])


@lru_cache(256)
def _parse(tag: str) -> Tag:
    tags = table("general", "tags")
    known = {language.lower(): language for language in tags["languages"]} | tags["aliases"]
    parts = re.split("[-_]", tag.strip().partition(".")[0].lower())
    starts = ("-".join(parts[:length]) for length in (2, 1))
    language = next((known[start] for start in starts if start in known), None)
    if language is None:
        raise _unknown(tag)
    variety = next((part.upper() for part in parts[1:3] if _REGION.fullmatch(part)), None)
    locale = tags["locales"].get(language, language)
    return Tag(language, variety, f"{locale}_{variety}" if exists(f"{locale}_{variety}") else locale)


def _unknown(tag: object) -> InputError:
    return InputError(message("language", tag=tag, known=", ".join(table("general", "tags")["languages"])))
