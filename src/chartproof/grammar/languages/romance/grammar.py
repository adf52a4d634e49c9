"""The Grammar of a Romance language, less its choice of article and of preposition."""

import re
from abc import ABC, abstractmethod
from itertools import product
from typing import Any

from chartproof.errors import InputError
from chartproof.grammar.entities import Ask, Entity, Features, Form, Relation
from chartproof.grammar.language import table
from chartproof.grammar.languages.romance.agreement import agreeing
from chartproof.grammar.languages.romance.clues import Agreement, kind_of
from chartproof.grammar.languages.romance.readings import Reading, readings

LAST_WORD = re.compile(r"(.*?)([^\s']*'?)", re.DOTALL)  # "jusqu'" and "à", "près " and "de"


def joined(word: str, text: str) -> str:
    return word + text if word.endswith("'") else f"{word} {text}"


class Romance(ABC):
    language: str
    cases: tuple[str, ...] = ()

    @property
    def rules(self) -> dict[str, Any]:
        return table(self.language, "grammar")

    @abstractmethod
    def article(self, name: Reading) -> str:
        """The definite article that fits the name."""

    def inflect(self, entity: Entity, ask: Ask, /) -> Form:
        if ask.postposition:
            raise InputError(f"{self.language!r} has no postpositions. Ask for a preposition instead.")
        if not (ask.relation or ask.preposition or ask.role):
            return Form(text=entity.name.replace("’", "'"))
        best, *others = (self.phrase(name, ask) for name in self.readings(entity, ask))
        return Form(text=best, guess=any(other != best for other in others))

    def frame(self, entity: Entity, ask: Ask, /) -> str | None:
        frames = table(self.language, "frames")
        frame = frames["types"].get(entity.semantic_type) or frames["kinds"].get(
            kind_of(entity.semantic_type)
        )
        if frame is None:
            return None
        label = frames["quoted"].format(entity.name)
        if "link" in frame:
            linked = self.inflect(entity, Ask(preposition=frame["link"]))
            if not linked.guess and linked.text.endswith(entity.name):
                label = linked.text
        features = Features(
            article=True,
            gender=frame["gender"],
            number="singular",
            prepositions={"in": frame["in"]} if "in" in frame else {},
        )
        noun = Entity(name=frame["noun"], language=self.language, features=features)
        return f"{self.inflect(noun, ask).text} {label}"

    def features(self, entity: Entity, /) -> tuple[Features, bool]:
        best, *others = (Agreement(name.feminine, name.plural) for name in readings(entity, self.language))
        found = Features(
            gender="feminine" if best.feminine else "masculine",
            number="plural" if best.plural else "singular",
        )
        return entity.features.over(found), any(other != best for other in others)

    def agree(self, word: str, features: Features, case: str | None, /) -> Form:
        genders = (features.gender == "feminine",) if features.gender else (False, True)
        (best, guess), *others = (
            agreeing(word, Agreement(*pair), self.language)
            for pair in product(genders, [features.number == "plural"])
        )
        return Form(text=best, guess=guess or any(other != best for other, _ in others))

    def readings(self, entity: Entity, ask: Ask) -> list[Reading]:
        return readings(entity, self.language)

    def phrase(self, name: Reading, ask: Ask) -> str:
        if ask.relation:
            return self.place(name, ask.relation)
        preposition = (ask.preposition or "").replace("’", "'").strip()
        if not preposition:
            return self.with_article(name)
        if not preposition.istitle():
            return self.after(preposition, name)
        text = self.after(preposition.lower(), name)
        return text[:1].upper() + text[1:]

    def place(self, name: Reading, relation: Relation) -> str:
        return self.join(name.prepositions.get(relation) or self.rules["relations"][relation], name)

    def after(self, preposition: str, name: Reading) -> str:
        """The name after a preposition that the caller chose."""
        return self.join(preposition, name)

    def join(self, preposition: str, name: Reading) -> str:
        match = LAST_WORD.fullmatch(preposition)
        lead, last = match.groups() if match else ("", preposition)
        contractions = self.rules["contractions"]
        if last in contractions.values() or (lead and last in self.rules["articles"]):
            return joined(preposition, name.text)  # it brings an article of its own: "au", "dans le"
        if not name.article:
            return joined(lead + self.before_bare(last, name), name.text)
        if fused := contractions.get(f"{last} {name.own_article.lower() or self.article(name)}"):
            return joined(lead + fused, name.text)
        return joined(preposition, self.with_article(name))

    def before_bare(self, preposition: str, name: Reading) -> str:
        """The shape of a preposition that meets the name itself."""
        return preposition

    def with_article(self, name: Reading) -> str:
        return joined(name.own_article or self.article(name), name.text) if name.article else name.text
