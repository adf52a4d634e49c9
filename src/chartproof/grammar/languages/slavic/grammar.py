"""A Slavic language's answers: a name in a case, after a preposition, in a frame, and words that agree."""

import re
from collections.abc import Collection
from dataclasses import dataclass, replace
from typing import Any

from chartproof.errors import InputError
from chartproof.grammar.builtin import builtin
from chartproof.grammar.entities import Ask, Entity, Features, Form, Relation
from chartproof.grammar.languages.slavic.agreement import agreeing
from chartproof.grammar.languages.slavic.coined import declines_at_its_end, is_coined, is_plain
from chartproof.grammar.languages.slavic.endings import pattern
from chartproof.grammar.languages.slavic.phrases import phrase
from chartproof.grammar.languages.slavic.readings import (
    AGREEMENTS,
    GENDER,
    GENDERS,
    Kind,
    Phrase,
    Want,
    spelled_like,
)
from chartproof.grammar.languages.slavic.words import Words

_PLACE = re.compile("Place|Country|AdministrativeArea|State|City|Continent|Mountain|Volcano|.*BodyOfWater")


@dataclass(frozen=True)
class SlavicGrammar:
    words: Words

    @property
    def cases(self) -> Collection[str]:
        return tuple(self._tables["cases"])

    def inflect(self, entity: Entity, ask: Ask, /) -> Form:
        found = self._phrase(entity, ask)
        preposition, case = self._government(entity, ask, found)
        forms = {_own(name): form for name, form in entity.features.forms.items()}
        if case in forms or entity.features.declinable is False:
            return Form(text=self._after(preposition, forms.get(case, entity.name)))
        text = self._in_case(found, case, preposition)
        if case != "nominative" and self._is_opaque(entity, found):
            text = text if declines_at_its_end(found) else entity.name
            return Form(text=self._after(preposition, text), guess=True)
        is_known = bool(found.words) and all(word.known for word in found.words)
        return Form(
            text=self._after(preposition, text),
            source="dictionary" if is_known else "rules",
            guess=case != "nominative" and self._is_guess(entity, found, case),
        )

    def frame(self, entity: Entity, ask: Ask, /) -> str | None:
        frame = self._tables["frames"].get(entity.semantic_type)
        if not frame:
            return None
        generic, _, name = frame.partition(" ")
        noun = entity.model_copy(update={"name": generic, "features": Features(number="singular")})
        return f"{self.inflect(noun, ask).text} {name.format(entity.name)}"

    def features(self, entity: Entity, /) -> tuple[Features, bool]:
        found, given = self._phrase(entity, Ask()), entity.features
        inferred = Features(
            gender=found.head.gender,
            number="plural" if found.head.plural else "singular",
            animacy="animate" if found.head.animate else "inanimate",
        )
        is_given = given.gender or given.number == "plural"
        is_guess = self._is_guess(entity, found, GENDER) or self._is_opaque(entity, found)
        return given.over(inferred), not is_given and is_guess

    def agree(self, word: str, features: Features, case: str | None, /) -> Form:
        return agreeing(self.words, word, features, _own(case or "nominative"))

    @property
    def _tables(self) -> dict[str, Any]:
        return self.words.tables

    def _is_guess(self, entity: Entity, found: Phrase, case: str) -> bool:
        """The built-in lexicon lists a name only with all that the rules need to get it right."""
        if not self.words.is_complete:
            return True
        return found.is_doubtful(case) and not builtin(entity.name, self.words.language, entity.semantic_type)

    def _is_opaque(self, entity: Entity, found: Phrase) -> bool:
        """Whether it is a coined name that nothing tells how to decline."""
        return (
            is_coined(entity)
            and not entity.features.declinable
            and not is_plain(self.words, entity, found)
            and not builtin(entity.name, self.words.language, entity.semantic_type)
        )

    def _phrase(self, entity: Entity, ask: Ask) -> Phrase:
        features, kind = entity.features, _kind(entity, ask)
        agreements = frozenset(
            (gender, plural)
            for gender, plural in AGREEMENTS
            if (features.gender == gender or features.gender not in GENDERS)
            and features.number in (None, "plural" if plural else "singular")
        )
        animate = None
        if features.animacy:
            animate = features.animacy == "animate"
        elif kind:
            animate = kind not in ("place", "organization")
        elif entity.semantic_type:
            animate = _is_person(entity)
        return phrase(self.words, entity.name, Want(agreements, animate, kind, bool(features.declinable)))

    def _government(self, entity: Entity, ask: Ask, found: Phrase) -> tuple[str, str]:
        """The preposition, which may be empty, and the case."""
        if ask.postposition:
            raise InputError(
                f"{self.words.language!r} has no postpositions. Ask for a preposition or a case."
            )
        preposition, case = "", "accusative" if ask.role == "object" else "nominative"
        if ask.relation:
            preposition = self._place_preposition(entity, ask.relation, found)
            case = self._tables["governs"][ask.relation].get(self._plain(preposition))
        elif ask.preposition:
            plain = self._plain(ask.preposition)
            preposition, case = spelled_like(ask.preposition, plain), ""
        case = ask.case or case or self._tables["prepositions"].get(self._plain(preposition))
        if not case:
            raise InputError(f"The case that {preposition!r} takes is not known. Give `case` as well.")
        return preposition, _own(case)

    def _place_preposition(self, entity: Entity, relation: Relation, found: Phrase) -> str:
        given, defaults = entity.features.prepositions, self._tables["in"]
        if relation in given:
            return given[relation]
        usual = defaults.get(
            entity.semantic_type, defaults["surface" if self._is_surface(found) else "inside"]
        )
        within = given.get("in", usual)
        if relation == "in":
            return str(within)
        follows = self._tables["follows"]
        return str(follows.get(self._plain(within), follows[usual])[relation])

    def _is_surface(self, found: Phrase) -> bool:
        head = found.head.word
        return self.words.is_listed(head, "surfaces") or self.words.looks(head, "surface")

    def _plain(self, preposition: str) -> str:
        lower = preposition.lower().strip()
        return next((plain for plain, _, shape in self._tables["shapes"] if shape == lower), lower)

    def _after(self, preposition: str, text: str) -> str:
        if not preposition:
            return text
        onset = re.sub(r"^\W+", "", text)
        acronym = re.match(r"\w{2,4}\b", onset)
        if acronym and acronym[0].isupper() and pattern(self.words.language, "CC").match(onset.lower()):
            onset = self._tables["letters"].get(onset[0], onset[0] + "a")  # read letter by letter
        for plain, before, shape in self._tables["shapes"]:
            if plain == preposition.lower() and pattern(self.words.language, before).match(onset.lower()):
                return f"{spelled_like(preposition, shape)} {text}"
        return f"{preposition} {text}"

    def _in_case(self, found: Phrase, case: str, preposition: str) -> str:
        """The name in a case, or in Russian's second locative: "о Крыме", but "в Крыму"."""
        head, defaults = found.head, self._tables["in"]
        is_place = self._plain(preposition) in (defaults["inside"], defaults["surface"]) and not head.animate
        if is_place and case == "locative" and self.words.is_listed(head.word, "second_locative"):
            parts = [head.form("dative") if part is head else part for part in found.parts]
            return replace(found, parts=parts).form(case)
        return found.form(case)


def _own(case: str) -> str:
    """The tables of all three languages call Russian's prepositional the locative."""
    return "locative" if case == "prepositional" else case


def _is_person(entity: Entity) -> bool:
    return entity.semantic_type == "Person" and entity.features.gender != "neuter"


def _kind(entity: Entity, ask: Ask) -> Kind | None:
    if entity.features.name_part:
        return entity.features.name_part
    if entity.features.animacy == "animate" or _is_person(entity):
        return None
    if _PLACE.fullmatch(entity.semantic_type or "") or (ask.relation and not entity.semantic_type):
        return "place"
    return "organization" if entity.semantic_type else None
