"""The CLSE languages that have no module: what a signature says is done, and the rest gets a warning."""

import re

from chartproof.grammar.entities import Ask, Entity, Features, Form
from chartproof.grammar.language import message, table


class SignatureGrammar:
    def __init__(self, language: str) -> None:
        tables = table("general", "signatures")
        self.cases: list[str] = tables["cases"]
        self._rules = tables["default"] | tables["languages"].get(language, {})

    def inflect(self, entity: Entity, ask: Ask, /) -> Form:
        if not (asked := ask.model_dump(exclude_none=True)):
            return Form(text=entity.name)
        name, name_known = self._name(entity, ask)
        text, phrase_known = self._phrase(name, entity.features, ask)
        if name_known and phrase_known:
            return Form(text=text)
        question = " and ".join(f"{field} {value!r}" for field, value in asked.items())
        warning = message("no_rules", name=entity.name, ask=question, language=entity.language, text=text)
        return Form(text=text, guess=True, warning=warning)

    def frame(self, entity: Entity, ask: Ask, /) -> str | None:
        return None

    def features(self, entity: Entity, /) -> tuple[Features, bool]:
        known = entity.features
        guess = not known.number or not (known.gender or known.number == "plural")
        return known.over(Features(gender="masculine", number="singular")), guess

    def agree(self, word: str, features: Features, case: str | None, /) -> Form:
        as_given = (features.gender, features.number) == ("masculine", "singular") and not case
        return Form(text=word, guess=not as_given)

    def _name(self, entity: Entity, ask: Ask) -> tuple[str, bool]:
        """The name with its article, and whether that is known to be its form."""
        name, features = entity.name, entity.features
        has_adposition = bool(ask.relation or ask.preposition or ask.postposition)
        case = ask.case or ("oblique" if has_adposition else "nominative")
        if case in features.forms:
            return features.forms[case], True
        may_change = re.search(self._rules["changing"], name) if case == "oblique" else case != "nominative"
        known = not may_change or features.declinable is False
        articles = self._rules["articles"]
        if features.article is True:
            article = articles.get(features.number) or articles.get(features.gender)
            return (f"{article} {name}", known) if article else (name, False)
        return name, known and not (articles and features.article is None)

    def _phrase(self, name: str, features: Features, ask: Ask) -> tuple[str, bool]:
        space = self._rules["space"]
        if ask.relation:
            pattern = self._rules["relations"].get(ask.relation, "{}")
            if (word := features.prepositions.get(ask.relation)) is None:
                return pattern.format(name), False
            return space.join(filter(None, (name, word) if pattern.startswith("{}") else (word, name))), True
        if ask.role:
            return name, ask.role in self._rules["plain_roles"]
        return space.join(filter(None, (ask.preposition, name, ask.postposition))), True
