"""English: "the", the choice of "in", "on" or "at", and the possessive."""

import re
from itertools import takewhile

from chartproof.grammar.builtin import builtin
from chartproof.grammar.entities import Ask, Entity, Features, Form
from chartproof.grammar.language import table

RULES = table("en", "rules")
HEADS, TYPES = RULES["heads"], RULES["types"]
INITIALS = re.compile(r"(?:[A-Z]\.?){2,6}")
SAID_AS_A_WORD = re.compile(r"(?=.{4})[^AEIOU]{0,2}(?:[AEIOU]{1,2}[^AEIOU]{1,2})+[AEIOU]?")
PLURAL = re.compile(r"[A-Z].+[^aious'’]s")


class English:
    cases = ("nominative", "genitive")

    def inflect(self, entity: Entity, ask: Ask, /) -> Form:
        if ask == Ask():
            return Form(text=entity.name)
        article, guess = _takes_article(entity)
        name = entity.name
        if ask.case == "genitive" and entity.features.declinable is not False:
            looks_plural = article or (entity.semantic_type != "Person" and PLURAL.fullmatch(_head(name)))
            name += "'" if name.endswith("s") and looks_plural else "'s"
        name = entity.features.forms.get(ask.case or "nominative", name)
        words = (_preposition(entity, ask), "the" if article else None, name, ask.postposition)
        return Form(text=" ".join(filter(None, words)), guess=guess)

    def frame(self, entity: Entity, ask: Ask, /) -> str | None:
        words = table("en", "frames").get(entity.semantic_type or "")
        if words is None:
            return None
        framed = {"name": f"{words} {entity.name}", "features": Features(article=False)}
        return self.inflect(entity.model_copy(update=framed), ask).text

    def features(self, entity: Entity, /) -> tuple[Features, bool]:
        known, is_person = entity.features, entity.semantic_type == "Person"
        inferred = Features(
            gender="common" if is_person else "neuter", number="plural" if _is_plural(entity) else "singular"
        )
        head = _head(entity.name)
        may_be_plural = PLURAL.fullmatch(head) and entity.semantic_type not in TYPES["always_bare"]
        return known.over(inferred), bool(not known.number and may_be_plural and head not in HEADS["plural"])

    def agree(self, word: str, features: Features, case: str | None, /) -> Form:
        rules = RULES["agreement"]
        first, space, rest = word.partition(" ")  # only the auxiliary agrees: "has risen"
        lower = first.lower()
        if features.number != "plural":
            agreed = rules.get(features.gender, {}).get(lower, lower)
        elif lower in rules["plurals"]:
            agreed = rules["plurals"][lower]
        elif lower in rules["unchanged"]:
            agreed = lower
        else:
            agreed = re.sub(r"ies$", "y", lower)
            agreed = re.sub(r"(?:(?<=ss|sh|ch|zz)|(?<=x))es$|(?<![isu'’])s$", "", agreed)
        if agreed == lower:
            return Form(text=word)
        return Form(text=(agreed.capitalize() if first.istitle() else agreed) + space + rest)


def _takes_article(entity: Entity) -> tuple[bool, bool]:
    """Whether "the" goes before the name, and whether that is a guess."""
    words, kind = entity.name.split(), entity.semantic_type
    if not words or words[0].lower() == "the":
        return False, False
    if entity.features.article is not None:
        return entity.features.article is True, False
    if kind in TYPES["always_bare"]:
        return False, False
    if words[0] in RULES["bare_starts"] and _head(entity.name) not in HEADS["article"] + HEADS["plural"]:
        return words[1:2] == ["of"], False
    first, *others = re.split(" (?:&|and) ", entity.name)
    if (
        others and (listed := builtin(first, "en", "Place")) and listed.features.article
    ):  # "the Middle East & North Africa"
        return True, False
    if kind in TYPES["article"]:
        return not entity.name.endswith(" Bay"), False
    if any(word.endswith(("'s", "’s")) and word != "People's" for word in words[:2]):
        return False, False  # "Queen's University"
    return _article_by_head(entity) or _article_by_shape(entity)


def _article_by_head(entity: Entity) -> tuple[bool, bool] | None:
    words, head = entity.name.split(), _head(entity.name)
    if "of" in words[1:] and head[:1].isupper():
        is_known = head in HEADS["article"] + HEADS["plural"] + HEADS["bare"]
        return is_known or entity.semantic_type is not None, not is_known
    if head in HEADS["article"] + HEADS["plural"]:
        # Alone, a head may be a mere label: "Bank", "Police".
        if len(words) == 1 and entity.semantic_type is None:
            return False, False
        return True, head in HEADS["doubtful"]
    if head in HEADS["bare"]:
        return False, head in HEADS["doubtful"] or words[0] in RULES["article_starts"]
    if len(words) > 1 and words[0] in RULES["article_starts"]:
        return True, words[0] != "River"
    return None


def _article_by_shape(entity: Entity) -> tuple[bool, bool]:
    name, kind = entity.name, entity.semantic_type
    is_body = kind in ("Organization", "GovernmentOrganization", "SportsOrganization")
    if kind in TYPES["bare"]:
        return False, False
    if INITIALS.fullmatch(name):
        # "the FBI" is spelled out, and "NATO" is not.
        is_spelled = not SAID_AS_A_WORD.fullmatch(name)
        return is_spelled and (is_body or (kind == "Place" and len(name) > 2)), is_spelled
    several_words = " " in name
    if PLURAL.fullmatch(_head(name)) and kind is not None:
        return kind in TYPES["groups"] or (is_body and several_words), True
    return False, several_words and kind is not None


def _head(name: str) -> str:
    words = re.split(r"[(,]", name)[0].split()
    phrase = list(takewhile(lambda word: word not in RULES["links"], words))
    return phrase[-1] if phrase else ""


def _is_plural(entity: Entity) -> bool:
    if entity.features.number:
        return entity.features.number == "plural"
    head, kind = _head(entity.name), entity.semantic_type
    if kind in TYPES["groups"]:
        return bool(PLURAL.fullmatch(head))
    return head in HEADS["plural"] and kind not in TYPES["always_bare"]


def _preposition(entity: Entity, ask: Ask) -> str | None:
    if ask.preposition or not ask.relation:
        return ask.preposition
    if ask.relation in entity.features.prepositions:
        return entity.features.prepositions[ask.relation]
    if ask.relation != "in":
        return ask.relation
    head, choices = _head(entity.name), ("in", "on", "at")
    by_type = next((word for word in choices if entity.semantic_type in RULES[word]["types"]), None)
    by_head = next((word for word in choices if head in RULES[word]["heads"]), None)
    return "in" if "in" in (by_type, by_head) else by_type or by_head or "in"


grammar = English()
