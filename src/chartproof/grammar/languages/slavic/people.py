"""Personal names, of which every part declines, in the gender that the parts show."""

import re
from dataclasses import replace

from chartproof.grammar.entities import Gender
from chartproof.grammar.languages.slavic.readings import GENDER, OBLIQUE, Kind, Phrase, Reading, Want
from chartproof.grammar.languages.slavic.words import Words

_PART = re.compile(r"(\w[\w'’]*\.?)")
_THINGS = ("place", "organization")
_SEXES: tuple[Gender, ...] = ("masculine", "feminine")


def is_personal(words: Words, names: list[str]) -> bool:
    """Whether a name of no known type is likely a person's."""
    parts = [name for name in names if not words.is_listed(name, "particles")]
    if not parts or not all(part[0].isupper() for part in parts):
        return False
    first, last = parts[0], parts[-1]
    is_thing = words.is_common(first) or any(noun.kind in _THINGS for noun in words.known_nouns(first))
    if len(parts) == 1:
        is_name = _given_sexes(words, first) or any(
            noun.kind == "surname" for noun in words.known_nouns(first)
        )
        return bool(is_name) and not is_thing and not words.entry(first).adjective
    if any(re.fullmatch(r"(\w\.)+", part) for part in (first, last)) or words.looks(last, "patronymic"):
        return True
    if words.is_listed(names[0], "prefixes") or (words.entry(first).adjective and words.is_common(last)):
        return False
    if _given_sexes(words, first):
        return True
    if is_thing or words.adjectives(first) or first.isupper():
        return False
    return _is_surname(words, last) or (words.looks(last, "native") and not words.known_nouns(last))


def person(words: Words, text: str, want: Want) -> Phrase:
    pieces = _PART.split(text)
    names = [piece for piece in pieces[1::2] if piece[0].isupper()] or pieces[1::2]
    allowed = [sex for sex in _SEXES if any(gender == sex for gender, _ in want.agreements)]
    sexes = allowed if len(allowed) == 1 else _sexes(words, names, want.kind)
    plural = all(plural for _, plural in want.agreements)
    best, *rivals = (
        _declined(words, pieces, replace(want, agreements=frozenset({(sex, plural)}), animate=True))
        for sex in sexes
    )
    doubts = {case for case in OBLIQUE for rival in rivals if rival.form(case) != best.form(case)}
    head = Reading(text, gender=sexes[0], plural=plural, animate=True, kind="surname")
    return Phrase(best.parts, head, frozenset(doubts | {GENDER} if rivals else doubts))


def _declined(words: Words, pieces: list[str], want: Want) -> Phrase:
    parts: list[str | Reading] = list(pieces)
    last = len(pieces) - 2
    for at in range(1, len(pieces), 2):
        word = pieces[at]
        is_particle = words.is_listed(word, "particles") or (word.islower() and not words.is_common(word))
        if at == last or not is_particle:
            kind = (last == 1 and want.kind) or _kind(words, word, is_last=at == last, is_alone=last == 1)
            name = words.noun(word, replace(want, kind=kind))
            parts[at] = name if at == last else words.leading(name)
    return Phrase(parts, Reading(""))


def _kind(words: Words, word: str, is_last: bool, is_alone: bool) -> Kind:
    if words.looks(word, "patronymic"):
        return "patronymic"
    if is_last and not is_alone and _is_surname(words, word):
        return "surname"
    if _given_sexes(words, word):
        return "given"
    return "surname" if is_last or _is_surname(words, word) else "given"


def _is_surname(words: Words, word: str) -> bool:
    by_look = any(words.looks(word, f"{sex}_surname") for sex in _SEXES)
    return by_look or any(noun.kind == "surname" for noun in words.known_nouns(word))


def _given_sexes(words: Words, word: str) -> list[Gender]:
    word = word.partition("-")[0]
    known = {noun.gender for noun in words.known_nouns(word) if noun.kind == "given" and not noun.plural}
    listed = [sex for sex in _SEXES if words.is_listed(word, sex)]
    return listed or [sex for sex in _SEXES if sex in known]


def _sexes(words: Words, names: list[str], kind: Kind | None) -> list[Gender]:
    """The one sex that the name shows, or both, with the likelier first."""
    if not names:
        return list(_SEXES)
    given = names[:2] if kind != "surname" or len(names) > 1 else []
    signs = [
        *(_given_sexes(words, name) for name in given[:1]),
        *([sex for sex in _SEXES if words.looks(name, f"{sex}_surname")] for name in reversed(names)),
        *(_given_sexes(words, name) for name in given[1:] if _is_surname(words, names[0])),
    ]
    if shown := next((sexes for sexes in signs if len(sexes) == 1), None):
        return shown
    has_given = len(names) > 1 or kind == "given"
    return list(reversed(_SEXES) if has_given and words.looks(names[0], "feminine_given") else _SEXES)
