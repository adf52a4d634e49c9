"""Look up the grammar's words."""

import re
from collections.abc import Iterator, Sequence
from functools import cache

from chartproof.claims.resources import words
from chartproof.claims.tokens import Phrases, keys_of

Senses = list[tuple[str, str]]  # role and sense

FUNCTION_ROLES = frozenset({"filler", "determiner", "possessive", "pronoun", "preposition", "link"})


def lookup(keys: Sequence[str], at: int) -> tuple[int, Senses] | None:
    """Where the longest phrase at a position ends, and what it means."""
    return _table().match(keys, at)


def senses(key: str) -> Senses:
    return _table().entries.get((key,), [])


def roles(key: str) -> set[str]:
    return {role for role, _ in senses(key)}.difference(words("lexicon")["overtones"])


def is_function_word(key: str) -> bool:
    """Articles, prepositions, marks and the like."""
    return not key[0].isalnum() or (bool(senses(key)) and roles(key) <= FUNCTION_ROLES)


@cache
def _table() -> Phrases[Senses]:
    lexicon = dict(words("lexicon"))
    inflecting = lexicon.pop("inflected")
    overtones = {role: lexicon.pop(role) for role in lexicon.pop("overtones")}
    table: Phrases[Senses] = Phrases()
    for role, group in lexicon.items():
        for sense, phrases in group.items():
            for keys in dict.fromkeys(map(keys_of, phrases)):
                table.add(keys, []).append((role, sense))
    # Where two words have a form in common, the one that says more is the safer guess.
    for keys, meaning in sorted(table.entries.items(), key=lambda entry: entry[1][0][0] == "filler"):
        if any(role in inflecting or f"{role}.{sense}" in inflecting for role, sense in meaning):
            for form in _forms(keys[0]):
                table.add((form, *keys[1:]), meaning)
            for form in _forms(keys[-1]):
                table.add((*keys[:-1], form), meaning)
    for role, group in overtones.items():
        for sense, phrases in group.items():
            for keys in map(keys_of, phrases):  # forms share their word's list of senses, so it is copied
                table.entries[keys] = [*table.add(keys, []), (role, sense)]
    return table


def _forms(word: str) -> Iterator[str]:
    """The regular forms of a word, with some that English lacks and so does no harm."""
    for pattern, endings in words("style")["endings"] if len(word) > 2 else ():
        if match := re.search(pattern, word):
            yield from (word[: match.start()] + match.expand(ending) for ending in endings)
