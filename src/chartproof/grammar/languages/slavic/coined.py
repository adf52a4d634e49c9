"""Names of businesses, venues, works and organizations, which are often not the phrases they seem."""

import re

from chartproof.grammar.entities import Entity
from chartproof.grammar.language import table
from chartproof.grammar.languages.slavic.readings import Phrase, Reading
from chartproof.grammar.languages.slavic.words import Words

_WORD = re.compile(r"\w[\w'’-]*")


def is_coined(entity: Entity) -> bool:
    types = table("general", "types")
    families = (types["places"]["venue"], *types["others"].values())
    return entity.semantic_type != "Person" and any(entity.semantic_type in family for family in families)


def is_plain(words: Words, entity: Entity, found: Phrase) -> bool:
    """Whether it is a known noun with its adjectives and complement, or cannot decline at all."""
    if not any(word.declines for word in found.words) and _is_code(words, entity.name):
        return True
    before, tail = _fixed_parts(found)
    is_settled = bool(entity.features.gender) or not words.has_dictionary
    unknown = [word for word in found.words if not word.known and not words.adjectives(word.word)]
    if (unknown and not is_settled) or set(_WORD.findall(before)) - {words.tables["and"]}:
        return False
    return not _WORD.search(tail) or _is_complement(words, entity, found.head, tail)


def declines_at_its_end(found: Phrase) -> bool:
    """Whether only the last word changes, as a noun plainly can: "в Газпром Арене"."""
    return not found.head.plural and len(found.words) == 1 and not _WORD.search(_fixed_parts(found)[1])


def _is_code(words: Words, name: str) -> bool:
    """Whether it is all acronyms, numbers and words in a foreign script."""
    letters = (letter for word in _WORD.findall(name) if not word.isupper() for letter in word)
    return not any(words.looks(letter, "native") for letter in letters)


def _fixed_parts(found: Phrase) -> tuple[str, str]:
    """The text that never changes: up to the last word that may, and after it."""
    end = max((at for at, part in enumerate(found.parts) if isinstance(part, Reading)), default=-1) + 1
    before, after = (
        " ".join(part for part in parts if isinstance(part, str))
        for parts in (found.parts[:end], found.parts[end:])
    )
    return before, after


def _is_complement(words: Words, entity: Entity, head: Reading, tail: str) -> bool:
    """True of "Банк России" and "Hotel Bristol", but not of "Бургер Кинг"."""
    if any(words.is_listed(head.word, among) for among in ("generic", "establishments", "surfaces")):
        return True
    first = _WORD.findall(tail)[0]
    if first.isdigit() or tail.lstrip().startswith(tuple('«„"(')):
        return True
    if not words.is_common(head.word):  # with no dictionary to ask, a word in lower case is likely a genitive
        is_numeral = head.word.lower() in words.tables.get("numerals", ())
        return first.islower() and not is_numeral and not words.has_dictionary
    if first[0].isupper() and entity.semantic_type in table("general", "types")["freely_named"]:
        return False  # "Pizza Hut" only looks like a genitive
    return first in words.tables["prepositions"] or words.entry(first).genitive or not words.has_dictionary
