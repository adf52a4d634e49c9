"""Every way that a name may behave, given what is known of it, with the likeliest first.

A form is a guess exactly when two of these readings give different words.
"""

import re
from collections.abc import Mapping
from itertools import product
from typing import NamedTuple

from chartproof.grammar.builtin import builtin
from chartproof.grammar.entities import Entity, Features, Relation
from chartproof.grammar.language import table
from chartproof.grammar.languages.romance.clues import CLASSES, VAGUE, Agreement, Clues, classes, kind_of

Options = tuple[bool, ...]

FREQUENCIES: dict[str, Options] = {
    "always": (True,),
    "usually": (True, False),
    "seldom": (False, True),
    "never": (False,),
}
DESCRIPTIVE = (*VAGUE, "institution", "country", "division")  # their names mean what they say
LEADING_WORD = re.compile(r"(\w+'|\w+\s)\s*(\S.*)", re.DOTALL)


class Reading(NamedTuple):
    text: str  # without `own_article`
    own_article: str  # the "Le" of "Le Havre"
    article: bool
    feminine: bool
    plural: bool
    vowel: bool
    kind: str
    head: str  # the common noun that leads the name, if it is a known one
    prepositions: Mapping[Relation, str]


def readings(entity: Entity, language: str) -> list[Reading]:
    entity, own_article, rest = _without_article(entity, language)
    features, clues = entity.features, Clues(rest, language)
    listed = builtin(entity.name, language, entity.semantic_type)  # its type is the more exact
    kind = _kind(listed.semantic_type if listed else entity.semantic_type, features, clues, language)
    head = clues.leading if clues.head else ""
    articles = (
        _fuses(features, kind, language) if own_article else _takes_article(features, kind, clues, language)
    )
    if features.article is None and not own_article and clues.bare(entity.semantic_type or ""):
        articles = FREQUENCIES["seldom"]  # "en Casa Lucio"
    # "Los Ángeles" is one town, whatever its article says.
    telling = "" if kind == "town" and not articles[0] else own_article
    agreements = _agreements(features, kind, clues, language, telling)
    # "Filipinas es", but "las Filipinas son".
    is_one = not features.number and kind in table(language, "grammar").get("singular_when_bare", ())
    found = []
    for article, agreement in product(articles, agreements):
        text, own = (rest, own_article) if article else (entity.name, "")
        plural = agreement.plural and not (is_one and not article)
        found += [
            Reading(text, own, article, agreement.feminine, plural, vowel, kind, head, features.prepositions)
            for vowel in _onsets(text, features, language)
        ]
    return found


def _without_article(entity: Entity, language: str) -> tuple[Entity, str, str]:
    """The entity less an article that only came with it ("la France"), its own article, and the rest."""
    name = entity.name.replace("’", "'").strip()
    entity = entity.model_copy(update={"name": name})
    match = LEADING_WORD.fullmatch(name)
    article, rest = (match[1].strip(), match[2]) if match else ("", name)
    shown = table(language, "grammar")["articles"].get(article.lower())
    if shown is None or kind_of(entity.semantic_type) == "person":
        return entity, "", name
    listed = builtin(rest, language, entity.semantic_type)
    known = listed.features if listed else Features()
    if entity.features.article in (None, True) and (article.islower() or known.article is True):
        features = entity.features.over(Features(article=True, **shown)).over(known)
        return entity.model_copy(update={"name": rest, "features": features}), "", rest
    return entity, article, rest


def _kind(semantic_type: str | None, features: Features, clues: Clues, language: str) -> str:
    kind = kind_of(semantic_type)
    full_name = clues.given_name and len(clues.words) > 1 and not clues.described and not clues.tail
    if not semantic_type and (features.animacy == "animate" or full_name or clues.title or clues.honorific):
        return "person"
    return "company" if kind in ("institution", "unknown") and clues.company else kind


def _by_kind(language: str, section: str, kind: str) -> Options:
    listed = table(language, "grammar")[section]
    return FREQUENCIES[next((frequency for frequency, kinds in listed.items() if kind in kinds), "seldom")]


def _fuses(features: Features, kind: str, language: str) -> Options:
    """Whether a name's own article behaves as an article, or as any other of its words."""
    options = _by_kind(language, "own_article_fuses", kind)
    if features.article is None:
        return options
    return (bool(features.article) and True in options,)


def _takes_article(features: Features, kind: str, clues: Clues, language: str) -> Options:
    if features.article is not None:
        return (features.article is True,)
    if kind == "person" and clues.title:
        return FREQUENCIES["always"]
    usual = _by_kind(language, "takes_article", kind)
    if len(usual) == 1:
        return usual
    words = table(language, "clues")
    if clues.bare("place" if kind in VAGUE else kind):
        return FREQUENCIES["seldom"]
    if kind == "division" and clues.town:  # a province is named for its capital
        return FREQUENCIES["usually" if clues.town.features.article else "seldom"]
    if clues.head and not (clues.surname and len(clues.words) == 1 and kind in VAGUE):
        doubtful = kind in (*VAGUE, "company") and clues.leading in words["also_in_town_names"]
        return FREQUENCIES["usually" if doubtful else "always"]
    if kind in VAGUE and (clues.given_name or clues.surname or clues.first in words["saints"]):
        return FREQUENCIES["seldom"]
    if (kind == "company" and clues.parent) or (kind == "institution" and clues.from_town and clues.club):
        return FREQUENCIES["usually"]
    if kind not in DESCRIPTIVE:
        return usual
    if clues.described:
        return FREQUENCIES["always"]
    return FREQUENCIES["usually"] if (clues.geographic if kind == "place" else clues.common) else usual


def _agreements(features: Features, kind: str, clues: Clues, language: str, article: str) -> list[Agreement]:
    if article:
        features = features.over(Features(**table(language, "grammar")["articles"][article.lower()]))
    likely, sure = _likely_agreement(kind, clues, language)
    genders: Options = (likely.feminine,) if sure else (likely.feminine, not likely.feminine)
    numbers: Options = (True, False) if likely.plural and not sure else (likely.plural,)
    if features.gender:
        genders = (features.gender == "feminine",)
    if features.number:
        numbers = (features.number == "plural",)
    return [Agreement(*pair) for pair in product(genders, numbers)]


def _likely_agreement(kind: str, clues: Clues, language: str) -> tuple[Agreement, bool]:
    """The gender and number, and whether a reliable rule gives them."""
    words = table(language, "clues")
    if kind == "person":
        if clues.honorific and re.match("(?:et|&) ", " ".join(clues.words[1:])):  # "M. et Mme Dupont"
            return CLASSES["masculine_plural"], True
        known = clues.honorific or clues.title or clues.given_name
        return known or Agreement(clues.first.endswith("a"), False), bool(known)
    if kind in table(language, "grammar")["always_feminine"]:
        return CLASSES["feminine"], True
    if clues.head and kind != "town":
        return clues.head, True
    if clues.described and kind in DESCRIPTIVE:
        return clues.described, True
    if clues.land and kind in ("country", "division") and len(clues.words) == 1:
        return clues.land, True
    if by_kind := classes(language, "kinds").get(kind):
        by_name = clues.parent if kind == "company" else clues.club if kind in ("team", "band") else None
        return clues.tail or by_name or by_kind, False
    by_ending = clues.land or clues.ending or Agreement(kind in words["else_feminine"], False)
    if kind == "town":
        return by_ending._replace(plural=False), False
    if kind == "institution" and clues.from_town and clues.club:
        return clues.club, False
    if kind in words["else_feminine"] and not clues.has_complement:
        by_ending = CLASSES["feminine"]  # a coined name is a company's, however it ends: "a Lenovo"
    # Acronyms that are read as words, such as "Unicamp", keep their noun's initial too.
    coined = kind == "institution" and not clues.ending and re.search("[bcdfgkptv]$", clues.first)
    initial = Agreement(clues.first[:1] in words["feminine_initials"], False)
    by_word = clues.noun or clues.tail or clues.parent or (initial if clues.acronym or coined else None)
    return by_word or clues.modifier or clues.hyphenated_noun or clues.suffix or by_ending, False


def _onsets(text: str, features: Features, language: str) -> Options:
    """Whether the text starts with a vowel, as far as elision goes."""
    if features.starts_with_vowel is not None:
        return (features.starts_with_vowel,)
    patterns = table(language, "grammar").get("vowel_onset", ())
    return FREQUENCIES[next((how for pattern, how in patterns if re.match(pattern, text)), "never")]
