"""Polish, with the SGJP dictionary through Morfeusz where that can be installed."""

from collections.abc import Iterator
from dataclasses import replace
from functools import cache, lru_cache
from importlib.util import find_spec
from typing import Any

from chartproof.grammar.entities import Gender
from chartproof.grammar.languages.slavic.grammar import SlavicGrammar
from chartproof.grammar.languages.slavic.readings import (
    GENDERS,
    OBLIQUE,
    Agreement,
    Kind,
    Reading,
    spelled_like,
)
from chartproof.grammar.languages.slavic.words import Entry, Words

Analysis = tuple[str, str, str, list[str], list[str]]  # the form, its lemma, its tag, kinds of name, labels

_CASES = dict(zip(("gen", "dat", "acc", "inst", "loc", "voc"), OBLIQUE, strict=True))
_GENDERS: dict[str, Gender] = {gender[0]: gender for gender in GENDERS}
_KINDS: dict[str, Kind] = {  # the likeliest first
    "imię": "given",
    "nazwa_geograficzna": "place",
    "nazwa_pospolita": "common",
    "człon_nazwy_geograficznej": "place",
    "nazwisko": "surname",
}
_MARGINAL = {"arch.", "daw.", "gwar.", "pot.", "przest.", "rzad.", "środ."}
_ADJECTIVES = ("adj", "ppas", "pact")


class PolishWords(Words):
    @property
    def is_complete(self) -> bool:
        return _morfeusz() is not None

    @property
    def has_dictionary(self) -> bool:
        return self.is_complete

    def entry(self, word: str) -> Entry:
        return _entry(word)

    def agreeing(self, word: str, agreement: Agreement, animate: bool, case: str) -> str | None:
        gender, plural = agreement
        code = gender[0] if gender != "masculine" else "m1" if animate else "m3"
        number = "pl" if plural else "sg"
        short_case = next((short for short, name in _CASES.items() if name == case), "nom")
        for _, lemma, tag, _, _ in sorted(_analyses(word), key=lambda analysis: _is_marginal(analysis[4])):
            match tag.split(":"):
                case ["praet" | "winien" as part, "sg", "m3", *rest]:
                    wanted = [part, number, code, rest[0]]
                case ["adj" | "ppas" | "pact" as part, "sg", "nom", "m3", *rest]:
                    wanted = [part, number, short_case, code, *rest]
                case ["fin" | "bedzie" as part, "sg", "ter", *rest]:
                    wanted = [part, number, "ter", *rest]
                case _:
                    continue
            for form, _, other, _, _ in sorted(_paradigm(lemma), key=lambda form: form[0] != word.lower()):
                if other.split(":")[: len(wanted)] == wanted and not other.endswith(":agl"):
                    return spelled_like(word, form)
        return None


@cache
def _morfeusz() -> Any:
    """None on the platforms for which it has no build."""
    if not find_spec("morfeusz2"):
        return None
    import morfeusz2

    return morfeusz2.Morfeusz(expand_tags=True)


def _analyses(word: str) -> list[Analysis]:
    if not _morfeusz() or not word.replace("-", "").isalpha():
        return []
    found = [analysis for _, _, analysis in _morfeusz().analyse(word)]
    return [analysis for analysis in found if analysis[0] == word and analysis[2] != "ign"]


def _is_marginal(labels: list[str]) -> bool:
    return any(not _MARGINAL.isdisjoint(label.split(",")) for label in labels)


def _paradigm(lemma: str) -> list[Analysis]:
    """Its forms, with those that are labelled rare or old last."""
    forms = [form for form in _morfeusz().generate(lemma) if form[1] == lemma]
    return sorted(forms, key=lambda form: len(form[4]))


@lru_cache(maxsize=4096)
def _entry(word: str) -> Entry:
    analyses = _analyses(word)
    nouns = [noun for analysis in analyses for noun in _readings(word, analysis)]
    order = [*_KINDS.values(), "organization"]
    nouns.sort(
        key=lambda noun: (order.index(noun.kind or "organization"), noun.plural, noun.gender != "masculine")
    )
    if any(noun.kind != "surname" and not noun.rare for noun in nouns):  # almost any word is also a surname
        nouns = [replace(noun, rare=noun.rare or noun.kind == "surname") for noun in nouns]
    tags = [analysis[2].split(":") for analysis in analyses]
    return Entry(
        nouns=nouns,
        adjective=any(tag[0] in _ADJECTIVES and "nom" in tag for tag in tags),
        other=any("nom" not in tag for tag in tags)
        and not any(tag[0] == "subst" and "nom" in tag for tag in tags),
        genitive=any("gen" in tag for tag in tags),
        unchanging=any(tag[0] in ("adv", "part", "conj", "interj") for tag in tags),
    )


def _readings(word: str, analysis: Analysis) -> Iterator[Reading]:
    _, lemma, tag, names, labels = analysis
    match tag.split(":"):
        case ["subst" | "ger" as part, number, "nom", code, *rest]:
            pass
        case _:
            return
    forms: dict[str, str] = {}
    for form, _, other, _, _ in _paradigm(lemma):
        fields = other.split(":")
        if fields[:2] == [part, number] and fields[2] in _CASES and ("neg" in fields) == ("neg" in rest):
            forms.setdefault(_CASES[fields[2]], spelled_like(word, form.lower().replace("’", "'")))
    plural, kinds = number == "pl", [kind for name, kind in _KINDS.items() if name in names]
    for kind in kinds or ["organization" if names else "common"]:
        noun = Reading(word, forms, _GENDERS[code[0]], plural, kind=kind, known=True)
        is_echo = plural and not noun.declines and "pt" not in rest  # of an indeclinable singular
        animate = code == "m1" or (code == "m2" and not plural) or kind in ("given", "surname")
        noun = replace(noun, animate=animate, rare=is_echo or _is_marginal(labels))
        yield noun
        if "pt" in rest:  # plural only, so of any gender
            yield from (replace(noun, gender=gender, rare=True) for gender in GENDERS)
        if code in ("f", "n") and kind == "common":
            yield replace(noun, animate=True, rare=True)


grammar = SlavicGrammar(PolishWords("pl"))
