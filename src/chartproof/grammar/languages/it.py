"""Italian: il, lo and l', and the choice among in, nel and a."""

import re

from chartproof.grammar.entities import Ask, Entity, Relation
from chartproof.grammar.languages.romance.clues import VAGUE
from chartproof.grammar.languages.romance.grammar import Romance
from chartproof.grammar.languages.romance.readings import Reading

TAKES_LO = re.compile(r"s[^aeiouyàèéìòù\W\d]|[zxy]|gn|p[sn]|i[aeou]|j[ou]n", re.IGNORECASE)
LANDS = ("country", "division", *VAGUE)


class Italian(Romance):
    language = "it"

    def article(self, name: Reading) -> str:
        if name.feminine:
            return "le" if name.plural else "l'" if name.vowel else "la"
        lo = TAKES_LO.match(name.text)
        if name.plural:
            return "gli" if name.vowel or lo else "i"
        return "l'" if name.vowel else "lo" if lo else "il"

    def before_bare(self, preposition: str, name: Reading) -> str:
        return "ad" if preposition == "a" and name.text.startswith(("A", "a", "À", "Á")) else preposition

    def readings(self, entity: Entity, ask: Ask) -> list[Reading]:
        found = super().readings(entity, ask)
        # With an article and no type, it may be a land ("in Provenza") or not ("nella Scala").
        return found + [name._replace(kind="venue") for name in found if name.kind in VAGUE and not name.head]

    def place(self, name: Reading, relation: Relation) -> str:
        if relation == "from":
            return super().place(name, relation)
        preposition = name.prepositions.get(relation) or name.prepositions.get("in") or self._within(name)
        return self.join(preposition, self._after_in(name) if preposition == "in" else name)

    def after(self, preposition: str, name: Reading) -> str:
        if preposition != "in":
            return self.join(preposition, name)
        usual = name.prepositions.get("in", "")
        return self.join(usual, name) if usual.startswith("ne") else self.join("in", self._after_in(name))

    def _within(self, name: Reading) -> str:
        if name.kind == "person":
            return "da"
        if not name.article or name.own_article:
            return "in" if name.kind == "company" else "a"
        by_head = (word for word, heads in self.rules["within_head"].items() if name.head in heads)
        return str(next(by_head, self.rules["within_kind"].get(name.kind, "in")))

    def _after_in(self, name: Reading) -> Reading:
        """A singular land loses its article, unless a common noun leads it: "nel Regno Unito"."""
        if name.plural or name.own_article:
            return name
        plain = not name.head or name.head in self.rules["bare_after_in"]
        land = name.kind == "country" or (name.kind in LANDS and name.feminine and not name.text.isupper())
        return (
            name._replace(article=False) if name.prepositions.get("in") == "in" or (plain and land) else name
        )


grammar = Italian()
