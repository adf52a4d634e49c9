"""Russian, with the OpenCorpora dictionary through pymorphy3."""

from collections.abc import Iterator
from dataclasses import replace
from functools import cache, lru_cache
from typing import Any

from chartproof.grammar.languages.slavic.grammar import SlavicGrammar
from chartproof.grammar.languages.slavic.readings import (
    GENDERS,
    OBLIQUE,
    PERSONAL,
    Agreement,
    Kind,
    Reading,
    spelled_like,
)
from chartproof.grammar.languages.slavic.words import Entry, Words

_CASES = dict(zip(("gent", "datv", "accs", "ablt", "loct"), OBLIQUE, strict=False))
_GENDERS = dict(zip(GENDERS, ("masc", "femn", "neut"), strict=True))
_KINDS: dict[str, Kind] = {
    "Geox": "place",
    "Name": "given",
    "Patr": "patronymic",
    "Surn": "surname",
    "Orgn": "organization",
    "Trad": "organization",
    "Abbr": "organization",
}
_MARGINAL = {"Arch", "Infr", "Slng", "Erro", "Dist", "Litr", "V-be", "V-oy", "V-ey", "V-ie", "V-bi"}


class RussianWords(Words):
    @property
    def has_dictionary(self) -> bool:
        return True

    def entry(self, word: str) -> Entry:
        return _entry(word)

    def agreeing(self, word: str, agreement: Agreement, animate: bool, case: str) -> str | None:
        gender, plural = agreement
        for parse in _parses(word):
            if {"ADJF", "Apro", "masc", "nomn"} in parse.tag:
                if case == "accusative" and (plural or gender == "masculine"):
                    case = "genitive" if animate else "nominative"
                grammeme = next((short for short, name in _CASES.items() if name == case), "nomn")
                form = parse.inflect({grammeme, "plur" if plural else _GENDERS[gender]})
                return form and spelled_like(word, form.word)
            is_short = parse.tag.POS in ("ADJS", "PRTS") and parse.tag.gender == "masc"
            is_finite = parse.tag.POS == "VERB" and (parse.tag.gender == "masc" or parse.tag.person == "3per")
            if is_short or is_finite:
                wanted = {"plur"} if plural else {_GENDERS[gender]} if parse.tag.gender else {"sing"}
                form = parse if wanted <= parse.tag.grammemes else parse.inflect(wanted)
                return form and spelled_like(word, form.word)
        return None


@cache
def _analyzer() -> Any:
    import pymorphy3

    # Without its guessers: they know nothing of the name's type, and the tables of endings do.
    return pymorphy3.MorphAnalyzer(units=[pymorphy3.units.DictionaryAnalyzer()])


def _parses(word: str) -> list[Any]:
    return list(_analyzer().parse(word)) if word.isprintable() else []


@lru_cache(maxsize=4096)
def _entry(word: str) -> Entry:
    parses = _parses(word)
    nominative = [parse for parse in parses if parse.tag.case == "nomn"]
    nouns = [noun for parse in nominative if parse.tag.POS == "NOUN" for noun in _readings(word, parse)]
    nouns.sort(key=lambda noun: noun.plural and noun.kind == "common")  # a name is seldom a plain plural
    return Entry(
        nouns=[noun for noun in nouns if noun.kind not in PERSONAL or not word.islower()],
        adjective=any(parse.tag.POS in ("ADJF", "PRTF") and "Fixd" not in parse.tag for parse in nominative),
        other=len(parses) > len(nominative),
        genitive=any(
            parse.tag.case == "gent" and (not word.istitle() or "Fixd" not in parse.tag) for parse in parses
        ),
        unchanging=any(len(parse.lexeme) == 1 for parse in parses),
    )


def _readings(word: str, parse: Any) -> Iterator[Reading]:
    tag = parse.tag
    noun = Reading(
        word,
        _forms(word, parse),
        plural=tag.number == "plur",
        animate=tag.animacy == "anim",
        kind=next((kind for grammeme, kind in _KINDS.items() if grammeme in tag), "common"),
        known=True,
    )
    genders = [gender for gender, grammeme in _GENDERS.items() if grammeme in tag]
    is_echo = noun.plural and "Fixd" in tag and "Pltm" not in tag  # of an indeclinable singular
    for rank, gender in enumerate(genders or (GENDERS[:2] if "ms-f" in tag else GENDERS)):
        reading = replace(noun, gender=gender, rare=is_echo or (noun.plural and rank > 0))
        yield reading
        if noun.animate and noun.kind == "common":  # a thing named after a creature: "в «Три медведя»"
            forms = (
                {**noun.forms, "accusative": word}
                if noun.form("accusative") == noun.form("genitive")
                else noun.forms
            )
            yield replace(reading, forms=forms, animate=False, rare=True)


def _forms(word: str, parse: Any) -> dict[str, str]:
    """The plainest form in each case, of the same number and gender."""
    if "Fixd" in parse.tag:
        return {}
    own = parse.tag.grammemes
    forms: dict[str, str] = {}
    for form in sorted(parse.lexeme, key=lambda form: len((form.tag.grammemes ^ own) & _MARGINAL)):
        tag = form.tag
        is_same = tag.number == parse.tag.number and tag.gender == parse.tag.gender
        if is_same and tag.case in _CASES and ("Abbr" in tag) == ("Abbr" in own):
            forms.setdefault(_CASES[str(tag.case)], spelled_like(word, form.word))
    return forms


grammar = SlavicGrammar(RussianWords("ru"))
