"""French: elision, and the choice among en, à and dans."""

from chartproof.grammar.entities import Ask, Entity, Relation
from chartproof.grammar.languages.romance.clues import VAGUE
from chartproof.grammar.languages.romance.grammar import Romance
from chartproof.grammar.languages.romance.readings import Reading


class French(Romance):
    language = "fr"

    def article(self, name: Reading) -> str:
        if name.plural:
            return "les"
        return "l'" if name.vowel else "la" if name.feminine else "le"

    def before_bare(self, preposition: str, name: Reading) -> str:
        elisions: dict[str, str] = self.rules["elisions"]
        return elisions.get(preposition, preposition) if name.vowel else preposition

    def readings(self, entity: Entity, ask: Ask) -> list[Reading]:
        found = super().readings(entity, ask)
        # A region may behave as a country does: "dans le Var", but "au Texas".
        regions = [name for name in found if name.kind in ("division", *VAGUE) and not name.head]
        return found + [name._replace(kind="country") for name in regions]

    def place(self, name: Reading, relation: Relation) -> str:
        within = name.prepositions.get("in") or self._within(name)
        preposition = name.prepositions.get(relation) or ("de" if relation == "from" else within)
        # What loses its article after "en" also does after "de": "en France", "de France".
        plain = not name.head or name.head in self.rules["bare_after_de"]
        bare = preposition == "en" or (
            (preposition, within) == ("de", "en") and plain and name.kind != "water"
        )
        return self.join(preposition, name._replace(article=False) if bare else name)

    def after(self, preposition: str, name: Reading) -> str:
        if preposition == "en" and name.kind != "person" and (name.article or name.kind == "town"):
            return self.place(name, "in")
        return self.join(preposition, name)

    def _within(self, name: Reading) -> str:
        by_kind: str | None = self.rules["within_kind"].get(name.kind)
        if name.kind == "person" or not name.article or name.own_article:
            return "chez" if by_kind == "chez" else "à"
        for preposition, heads in self.rules["within_head"].items():
            if name.head in heads:
                return str(preposition)
        if by_kind:
            return "à" if by_kind == "chez" else by_kind
        if name.kind in VAGUE and (name.head or name.text.isupper()):
            return "à"
        if not name.plural and (name.feminine or name.vowel):
            return "en"
        return "à" if name.kind == "country" else "dans"


grammar = French()
