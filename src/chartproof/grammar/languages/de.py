"""German: articles, cases and contractions, and the adjectives and nouns inside a name."""

import re
from dataclasses import dataclass, replace

from chartproof.errors import InputError
from chartproof.grammar.entities import Ask, Entity, Features, Form
from chartproof.grammar.language import table

RULES, NAMES = table("de", "rules"), table("de", "names")
CASES = ("nominative", "accusative", "dative", "genitive")
TYPES = NAMES["types"]
HEADS = {head: gender for gender, heads in NAMES["heads"].items() for head in heads}
NOUNS = HEADS | {word: gender for gender, words in NAMES["words"].items() for word in words}
GENDER_OF_ARTICLE = {"der": "masculine", "die": "feminine", "das": "neuter"}
GENDER_OF_ENDING = {"er": "masculine", "e": "feminine", "es": "neuter", "en": "plural"}
ENDING = re.compile(r"e[rsn]?$")
INITIALS = re.compile(r"[A-ZÄÖÜ][a-z]?[A-ZÄÖÜ]{1,4}")
SIBILANT = re.compile(r"(?:[sßxz]|ce)$", re.IGNORECASE)


@dataclass(frozen=True)
class Phrase:
    """A name, taken apart. German declines the plural alike in all genders, so it counts as a fourth."""

    words: tuple[str, ...]
    adjectives: tuple[int, ...] = ()
    head: int = 0
    noun: str | None = None  # the common noun that the head is, or ends in
    gender: str = "neuter"
    article: bool = False
    doubtful_article: bool = False
    doubtful_gender: bool = False


class German:
    cases = CASES

    def inflect(self, entity: Entity, ask: Ask, /) -> Form:
        if ask == Ask():
            return Form(text=entity.name)
        phrase = _analyse(entity)
        preposition = ask.preposition or _preposition(entity, phrase, ask)
        case, doubtful_case = _case(preposition, ask)
        shows_no_genitive = case == "genitive" and not phrase.article and SIBILANT.search(entity.name)
        if shows_no_genitive and preposition in RULES["genitive"]["with_von"]:
            preposition, case = f"{preposition} von", "dative"
        article = RULES["articles"][phrase.gender][CASES.index(case)] if phrase.article else None
        name = entity.features.forms.get(case) or _decline(entity, phrase, case)
        if article and not preposition and entity.name.startswith(f"{article.title()} "):
            article = article.title()
        opening = " ".join(filter(None, (preposition, article)))
        if contracted := RULES["contractions"].get(opening.lower()):
            opening = opening[0] + contracted[1:]
        guess = (phrase.doubtful_gender or doubtful_case) if phrase.article else _changes_inside(entity, case)
        text = " ".join(filter(None, (opening, name, ask.postposition)))
        return Form(text=text, guess=guess or phrase.doubtful_article)

    def frame(self, entity: Entity, ask: Ask, /) -> str | None:
        frame = table("de", "frames").get(entity.semantic_type or "")
        if frame is None:
            return None
        features = Features(article=True, gender=frame["gender"], number="singular")
        noun = entity.model_copy(update={"name": frame["noun"], "features": features})
        before = self.inflect(
            noun, ask.model_copy(update={"postposition": None, "role": ask.role or "subject"})
        )
        return " ".join(filter(None, (before.text, entity.name, ask.postposition)))

    def features(self, entity: Entity, /) -> tuple[Features, bool]:
        phrase, known = _analyse(entity), entity.features
        inferred = (
            {"gender": "neuter", "number": "plural"}
            if phrase.gender == "plural"
            else {"gender": phrase.gender, "number": "singular"}
        )
        return known.over(Features.model_validate(inferred)), phrase.doubtful_gender

    def agree(self, word: str, features: Features, case: str | None, /) -> Form:
        first, space, rest = word.partition(" ")  # only the finite verb agrees: "ist gestiegen"
        gender, column = _gender(features) or "masculine", CASES.index(case or "nominative")
        agreed, guess = _agree(first.lower(), gender, column)
        if agreed == first.lower():
            return Form(text=word, guess=guess)
        return Form(text=(agreed.capitalize() if first.istitle() else agreed) + space + rest, guess=guess)


def _agree(word: str, gender: str, column: int) -> tuple[str, bool]:
    verbs = RULES["agreement"]
    if word in ("der", "er"):
        return RULES["articles" if word == "der" else "pronouns"][gender][column], False
    if word in verbs["unchanged"]:
        return word, False
    if word.endswith("er") and len(word) > 4:
        return word[:-2] + RULES["strong"][gender][column], False
    if word.endswith("e") and (_is_adjective(word) or re.search("(?:st|ßt|ig|end)e$", word)):
        return word[:-1] + RULES["weak"][gender][column], False
    if gender != "plural":
        return word, False
    if word in verbs["plurals"]:
        return verbs["plurals"][word], False
    if word in verbs["past"] or word.endswith("te"):
        return word.removesuffix("e") + "en", False
    if word.endswith("t") and (word in verbs["present"] or not word.startswith("ge")):
        stem = word.removesuffix("t")
        plural = stem + (
            "n" if stem.endswith(("e", "el", "er")) and stem[-3:] not in ("iel", "ier") else "en"
        )
        # "erreicht" is a participle too.
        return plural, word not in verbs["present"]
    return word, False


def _analyse(entity: Entity) -> Phrase:
    known, kind = entity.features, entity.semantic_type
    words = tuple(entity.name.split(" "))
    own_gender = GENDER_OF_ARTICLE.get(words[0].lower()) if len(words) > 1 and kind != "Person" else None
    if own_gender and known.article is not False:
        phrase = _parts(words[1:])
        if words[0].lower() == "die" and (phrase.gender == "plural" or words[-1].endswith("en")):
            own_gender = "plural"
        return replace(phrase, article=True, gender=_gender(known) or own_gender, doubtful_gender=False)
    phrase = _parts(words)
    phrase = (
        _with_article(phrase, kind) if known.article is None else replace(phrase, article=bool(known.article))
    )
    if gender := _gender(known):
        return replace(phrase, gender=gender, doubtful_gender=False)
    if kind == "Person":
        return replace(phrase, gender="masculine", doubtful_gender=True)
    if not phrase.article:
        return replace(phrase, gender="neuter", doubtful_gender=phrase.doubtful_article)
    if phrase.noun or phrase.adjectives:
        return phrase
    by_type = next((gender for gender, kinds in TYPES["article"].items() if kind in kinds), None)
    return replace(phrase, gender=_gender_by_ending(words[phrase.head], by_type))


def _parts(words: tuple[str, ...]) -> Phrase:
    """Finds the adjectives and the head, which stand before any "von", "für" or "der"."""
    adjectives: list[int] = []
    others: list[int] = []
    for index, word in enumerate(words):
        if word.endswith("-") or (word == "und" and words[index - 1].endswith("-")):
            continue
        # Only a town's adjective, which never changes, may come earlier: "Berliner Alte Oper".
        may_precede = index + 1 < len(words) and all(words[other].endswith("er") for other in others)
        if _is_adjective(word) and (may_precede or not others):
            adjectives.append(index)
        elif index and not word[:1].isupper() and not word[:1].isdigit():
            break
        else:
            others.append(index)
    nouns = {index: noun for index in others if (noun := _noun(words[index]))}
    if nouns:
        # A German head is the first noun, and an English one the last.
        head = next((index for index, noun in nouns.items() if noun in HEADS), max(nouns))
        return Phrase(words, tuple(adjectives), head, nouns[head], NOUNS[nouns[head]])
    head = others[-1] if others else 0
    ending = ENDING.search(words[adjectives[0]]) if adjectives else None
    gender = GENDER_OF_ENDING[ending[0]] if ending else "neuter"
    if gender == "feminine" and words[head].endswith(("en", "er")):
        gender = "plural"
    sure = ending and ending[0] in ("er", "es")
    return Phrase(words, tuple(adjectives), head, None, gender, doubtful_gender=not sure)


def _is_adjective(word: str) -> bool:
    stem, known = ENDING.sub("", word).lower(), NAMES["adjectives"]
    return stem != word.lower() and (stem in known["stems"] or stem.endswith(tuple(known["endings"])))


def _noun(word: str) -> str | None:
    """The longest common noun that `word` is, or is a compound of."""
    last = word.lower().rpartition("-")[2]
    endings = (last[start:] for start in range(max(3, len(last) - 20), len(last) - 2))
    return last if last in NOUNS else next((ending for ending in endings if ending in NOUNS), None)


def _with_article(phrase: Phrase, kind: str | None) -> Phrase:
    if kind in TYPES["always_bare"]:
        return phrase
    head, several = phrase.words[phrase.head], len(phrase.words) > 1
    if any(kind in kinds for kinds in TYPES["article"].values()):
        return replace(phrase, article=True)
    if kind not in NAMES["locative"]["an"]["types"] and _is_stop(phrase):
        return phrase
    if phrase.noun in HEADS or (phrase.adjectives and several):
        # With no type, a short head may be chance: "Burbank", "Halle", "Georg Kreis".
        by_chance = kind is None and phrase.noun and len(phrase.noun) < 6 and not phrase.adjectives
        doubt = bool(by_chance) or (not phrase.noun and phrase.doubtful_gender)
        return replace(phrase, article=True, doubtful_article=doubt)
    if kind in TYPES["bare"]:
        return phrase
    if phrase.noun and head.lower().rpartition("-")[2] == phrase.noun:
        return replace(phrase, article=True, doubtful_article=kind is None or not several)
    if INITIALS.fullmatch(head):
        return replace(phrase, article=not several, doubtful_article=True)
    # Most names with no type are of people and towns, and most places of one word are towns.
    likely_bare = kind is None or (kind == "Place" and not several and phrase.noun is None)
    return replace(phrase, doubtful_article=not likely_bare)


def _is_stop(phrase: Phrase) -> bool:
    """A timetable's "Berlin Hauptbahnhof" behaves as its town does, unlike "Berliner Hauptbahnhof"."""
    *town, last = phrase.words
    stops = NAMES["stops"]
    if not town or phrase.adjectives or (town[-1].endswith("er") and town[-1] not in stops["towns"]):
        return False
    return last.lower() in stops["main"] or (len(town) == 1 and last.lower().endswith(tuple(stops["others"])))


def _gender(features: Features) -> str | None:
    if features.number == "plural":
        return "plural"
    return "masculine" if features.gender == "common" else features.gender


def _gender_by_ending(word: str, by_type: str | None) -> str:
    if by_type in (None, "masculine") and (
        word.isupper() or re.search("(?:[ae]|ei|ung|ion|ik|tät|eit)$", word)
    ):
        return "feminine"
    return by_type or ("plural" if word.endswith(("en", "s")) else "masculine")


def _preposition(entity: Entity, phrase: Phrase, ask: Ask) -> str | None:
    given = entity.features.prepositions
    if ask.relation is None or ask.relation in given:
        return ask.relation and given[ask.relation]
    choices = NAMES["locative"].items()
    by_head = next((word for word, when in choices if phrase.article and phrase.noun in when["heads"]), None)
    by_type = next((word for word, when in choices if entity.semantic_type in when["types"]), None)
    locative: str = given.get("in", by_head or by_type or "in")
    if ask.relation == "in":
        return locative
    if ask.relation == "to" and not phrase.article and locative != "bei":
        return "nach"
    return str(RULES["relations"].get(locative, RULES["relations"]["in"])[ask.relation])


def _case(preposition: str | None, ask: Ask) -> tuple[str, bool]:
    """The case to use, and whether it is a guess."""
    word = preposition or ask.postposition
    if not word:
        return ask.case or ("accusative" if ask.role == "object" else "nominative"), False
    groups = RULES["prepositions" if preposition else "postpositions"]
    governed = [group["case"] for group in groups if word.lower().rpartition(" ")[2] in group["words"]]
    if not governed:
        return ask.case or "dative", ask.case is None
    if ask.case and ask.case not in governed:
        raise InputError(f"In German, {word!r} takes the {' or the '.join(governed)}. Leave the case out.")
    moving = ask.relation == "to" and "accusative" in governed
    return ask.case or ("accusative" if moving else governed[0]), False


def _decline(entity: Entity, phrase: Phrase, case: str) -> str:
    words, column = list(phrase.words), CASES.index(case)
    if entity.features.declinable is False:
        return " ".join(words)
    if phrase.article:
        for index in phrase.adjectives:
            words[index] = ENDING.sub(RULES["weak"][phrase.gender][column], words[index])
        noun = phrase.head if phrase.noun else len(phrase.adjectives) % len(words)
        if phrase.gender == "masculine" and column and (weak := _weak(words[noun])):
            words[noun] = weak
        elif phrase.head not in phrase.adjectives:
            words[phrase.head] = _decline_noun(words[phrase.head], phrase, case)
        return " ".join(words)
    first, joined, second = entity.name.partition(" und die ")
    if joined and entity.semantic_type == "Country":  # "St. Vincent und die Grenadinen"
        ending = _possessive(first) if case == "genitive" else first
        return f"{ending} und {RULES['articles']['plural'][column]} {second}"
    is_titled = len(words) > 1 and words[1][:1].isupper() and entity.semantic_type in (None, "Person")
    if column and is_titled and words[0].lower() in RULES["weak_nouns"]["titles"]:
        words[0] = _weak(words[0]) or words[0]  # "mit Herrn Müller", but "mit Prinz Harry"
    return _possessive(" ".join(words)) if case == "genitive" else " ".join(words)


def _weak(word: str) -> str | None:
    """The form of a weak masculine noun, or of its compound, in every case but the nominative."""
    lower, nouns = word.lower(), RULES["weak_nouns"]
    if lower not in nouns["words"] and not lower.endswith(tuple(nouns["heads"])):
        return None
    return word + ("n" if lower.endswith(("e", "herr", "bauer", "nachbar")) else "en")


def _changes_inside(entity: Entity, case: str) -> bool:
    """Whether a name with no article may decline in ways not covered: "Karls des Großen"."""
    if case == "nominative" or case in entity.features.forms or entity.semantic_type == "Country":
        return False
    return bool(re.search(r" [a-zäöü]|[\d.]$" if case == "genitive" else r" d(?:er|ie) \w+e$", entity.name))


def _possessive(name: str) -> str:
    return name + ("'" if SIBILANT.search(name) else "s")


def _decline_noun(word: str, phrase: Phrase, case: str) -> str:
    if phrase.gender == "plural":
        return word + "n" if case == "dative" and word.endswith(("e", "er", "el")) else word
    if case != "genitive" or phrase.gender == "feminine" or not word[-1:].islower():
        return word
    is_foreign = (
        not phrase.noun and not phrase.adjectives and (len(phrase.words) > 1 or SIBILANT.search(word))
    )
    if is_foreign or phrase.noun in RULES["genitive"]["unchanged"]:
        return word
    if word.endswith("nis"):
        return word + "ses"
    return word + ("es" if SIBILANT.search(word) or phrase.noun in RULES["genitive"]["long"] else "s")


grammar = German()
