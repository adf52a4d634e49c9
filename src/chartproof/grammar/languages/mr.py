"""Marathi: a name's oblique stem, and the suffix or postposition that joins it."""

import re

from chartproof.grammar.builtin import builtin
from chartproof.grammar.entities import Ask, Entity, Features, Form
from chartproof.grammar.language import table

RULES = table("mr", "rules")
HEADS = {head: kind.removesuffix("_plural") for kind, heads in RULES["heads"].items() for head in heads}
PLURAL_HEADS = RULES["heads"]["masculine_plural"] + RULES["heads"]["neuter_plural"]
GENDERS = ("masculine", "feminine", "neuter")
CONSONANT = "[क-ह]\u093c?"
ENDS_IN_LETTER = re.compile(r"[\u0900-\u0963]$")
ENDS_IN_CONSONANT = re.compile(f"{CONSONANT}्?$")
# Spellings that only borrowed names have, and those never decline.
BORROWED = re.compile("[ॅॉऑॲँ]|[िइ]या$|आ$")
ASIDE = re.compile(r"(?<=\S) \([^()]*\)$")


class Marathi:
    cases = tuple(RULES["cases"])

    def inflect(self, entity: Entity, ask: Ask, /) -> Form:
        given = ask.postposition or ask.preposition
        if not given and not ask.relation and ask.case in entity.features.forms:
            return Form(text=entity.features.forms[ask.case])
        # A suffix goes before an aside in brackets.
        name = ASIDE.sub("", entity.name)
        aside, entity = entity.name[len(name) :], entity.model_copy(update={"name": name})
        suffix = given or _suffix(entity, ask)
        if not suffix and ask.case != "oblique":
            return Form(text=name + aside)
        text, guess = _join(entity, suffix)
        unknown_word = bool(given) and given not in RULES["postpositions"] + RULES["separate"]
        return Form(text=text + aside, guess=guess or unknown_word)

    def frame(self, entity: Entity, ask: Ask, /) -> str | None:
        frame = table("mr", "frames").get(entity.semantic_type or "")
        if frame is None:
            return None
        features = Features(declinable=True, gender=frame["gender"])
        # With no type, a town is left "शहरातून" and not "शहराहून".
        kind = "Person" if entity.semantic_type == "Person" else None
        noun = self.inflect(
            Entity(name=frame["noun"], language="mr", semantic_type=kind, features=features), ask
        )
        return entity.name if noun.text == frame["noun"] else f"{entity.name} या {noun.text}"

    def features(self, entity: Entity, /) -> tuple[Features, bool]:
        gender, guess = _gender(entity)
        is_plural = _is_honoured(entity) or _head(entity) in PLURAL_HEADS
        inferred = Features.model_validate(
            {"gender": gender, "number": "plural" if is_plural else "singular"}
        )
        return entity.features.over(inferred), guess

    def agree(self, word: str, features: Features, case: str | None, /) -> Form:
        column = GENDERS.index(features.gender) if features.gender in GENDERS else 0
        column = 6 if case not in (None, "nominative") else column + 3 * (features.number == "plural")
        return Form(text=" ".join(_agree(part, column) for part in word.split(" ")))


def _agree(word: str, column: int) -> str:
    rules = RULES["agreement"]
    if word in rules["pronouns"]:
        return str(rules["pronouns"][word][column])
    for ending, forms in rules["endings"].items():
        if word.endswith(ending) and word not in rules["unchanged"]:
            return _add(word.removesuffix(ending), forms[column])
    if column not in (3, 4, 5):
        return word
    # Future verbs end in -ेल and -ईल.
    return str(rules["plurals"].get(word, re.sub("(?:ेल|ईल)$", "तील", word)))


def _add(stem: str, ending: str) -> str:
    if ending != "्या":
        return stem + ending
    if stem.endswith("य"):
        return stem + "ा"
    if re.search("(?<!्)स$", stem):
        return stem[:-1] + "शा"  # नेवासा, नेवाशा
    return re.sub("(?<!्)र$", "ऱ", stem) + ending  # सातारा, साताऱ्या


def _suffix(entity: Entity, ask: Ask) -> str:
    relation = ask.relation or ("in" if ask.case == "locative" else None)
    if relation is None:
        is_animate = entity.semantic_type == "Person" or entity.features.animacy == "animate"
        case = ask.case or ("accusative" if ask.role == "object" and is_animate else "nominative")
        return str(RULES["cases"][case])
    given = entity.features.prepositions
    if relation in given:
        return given[relation]
    if relation == "from" and entity.semantic_type == "City":
        return str(RULES["cases"]["ablative"])
    locative = given.get("in") or _locative(entity)
    if relation == "in":
        return locative
    return str(RULES["relations"].get(locative, RULES["relations"]["मध्ये"])[relation])


def _locative(entity: Entity) -> str:
    """Any place can take "मध्ये", but "त" is the natural word wherever it fits the stem."""
    name = entity.name
    if entity.semantic_type == "Person":
        return "कडे"
    if _head(entity) in RULES["locative"]["on"] and entity.features.declinable is not False:
        return "वर"
    fits = name.endswith(("ा", "ी", "ई", *RULES["locative"]["fusing_endings"]))
    return "त" if fits or _stem(entity)[0] != name else "मध्ये"


def _join(entity: Entity, suffix: str) -> tuple[str, bool]:
    name = entity.name
    if suffix in RULES["separate"]:
        return f"{name} {suffix}", False
    if _is_honoured(entity):
        suffix = RULES["after_plural"].get(suffix, suffix)
        return f"{name} {RULES['honorific']}{suffix}", False
    stem, guess = _stem(entity)
    if not ENDS_IN_LETTER.search(stem):
        return f"{stem} {RULES['fused'].get(suffix, suffix)}".rstrip(), False
    if stem.endswith("ां"):
        suffix = RULES["after_plural"].get(suffix, suffix)
    if suffix in RULES["fused"] and ENDS_IN_CONSONANT.search(stem):
        stem = _shorten(stem) + "ा"
    return stem + suffix, guess


def _stem(entity: Entity) -> tuple[str, bool]:
    """The oblique stem, and whether it is a guess."""
    name, known, kind = entity.name, entity.features, entity.semantic_type
    if "oblique" in known.forms:
        return known.forms["oblique"], False
    if known.declinable is False or not ENDS_IN_LETTER.search(name):
        return name, False
    if known.declinable or _head(entity):
        gender, guess = _gender(entity)
        is_plural = known.number == "plural" or _head(entity) in PLURAL_HEADS
        return _oblique(name, gender, is_plural), guess and name.endswith("ा")
    before, space, last = name.rpartition(" ")
    # "दक्षिण भारत" and "भगवान कृष्ण" follow their last word, but a surname is not the god.
    is_epithet = before in RULES["epithets"]
    listed = builtin(last, "mr", "Person" if is_epithet else None) if space else None
    if listed and (is_epithet or "Person" not in (kind, listed.semantic_type)):
        return before + space + _stem(listed)[0], False
    if kind == "Person" or not name.endswith(("ा", "े")) or BORROWED.search(name):
        return name, False
    # A town of Maharashtra in -ा or -े declines, and one abroad does not.
    is_native = name.endswith(tuple(RULES["native_endings"])) or any(map(name.count, RULES["native_letters"]))
    if kind == "RiverBodyOfWater" or (kind in ("City", "Place") and is_native):
        return _oblique(name, _gender(entity)[0], is_plural=False), True
    return name, kind != "Country"


def _oblique(name: str, gender: str, is_plural: bool) -> str:
    for word, stem in RULES["stems"].items():
        if name.endswith(word):
            return name.removesuffix(word) + str(stem)
    if is_plural:
        return (
            name.rstrip("ाे") + "ा" if name.endswith(("ा", "े")) or ENDS_IN_CONSONANT.search(name) else name
        ) + "ं"
    if ENDS_IN_CONSONANT.search(name):
        return _shorten(name) + ("े" if gender == "feminine" else "ा")
    if name.endswith("ा") and gender == "feminine":
        return name[:-1] + "े"
    return _add(name[:-1], "्या") if name.endswith(("ा", "े")) else name


def _shorten(name: str) -> str:
    """A long vowel in the last syllable shortens before an ending (नागपूर, नागपुरा), except from Sanskrit."""
    name = name.removesuffix("्")
    if name.endswith(("पीठ", "द्वीप", "समूह")) or not re.search(f"{CONSONANT}[ीू]{CONSONANT}$", name):
        return name
    return name[:-2] + name[-2].translate(str.maketrans("ीू", "िु")) + name[-1]


def _head(entity: Entity) -> str:
    """The common noun that the name ends in, if any."""
    if entity.semantic_type == "Person":
        return ""
    return max((head for head in HEADS if entity.name.endswith(head)), key=len, default="")


def _gender(entity: Entity) -> tuple[str, bool]:
    if entity.features.gender:
        return entity.features.gender, False
    if head := _head(entity):
        return HEADS[head], False
    kind = entity.semantic_type
    if gender := next((gender for gender, kinds in RULES["types"].items() if kind in kinds), None):
        return gender, kind not in ("Country", "RiverBodyOfWater")
    if entity.name.endswith(("ी", "ई")) or (kind == "Person" and entity.name.endswith("ा")):
        return "feminine", True
    return "masculine" if kind == "Person" or entity.name.endswith("ा") else "neuter", True


def _is_honoured(entity: Entity) -> bool:
    if entity.features.number:
        return entity.semantic_type == "Person" and entity.features.number == "plural"
    first, _, rest = entity.name.partition(" ")
    if entity.semantic_type is None:
        return first in RULES["titles"] and first.endswith(".") and not _head(entity)
    has_title = (rest and first in RULES["titles"]) or first.endswith(tuple(RULES["title_endings"]))
    return entity.semantic_type == "Person" and bool(has_title)


grammar = Marathi()
