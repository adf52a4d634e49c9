"""Spanish: "el" before a stressed a, and the personal "a"."""

import re

from chartproof.grammar.entities import Ask
from chartproof.grammar.languages.romance.clues import classes, is_acronym
from chartproof.grammar.languages.romance.grammar import Romance
from chartproof.grammar.languages.romance.readings import Reading

# A written accent, or the first of two syllables in a word that ends in a vowel: "África", "Asia", "Aula".
STRESSED_A = re.compile(r"h?(á.*|a[iu]?[^aeiouáéíóú]+[iu]?[aeo])")


class Spanish(Romance):
    language = "es"

    def article(self, name: Reading) -> str:
        if name.plural:
            return "las" if name.feminine else "los"
        return "la" if name.feminine and not self._starts_with_stressed_a(name) else "el"

    def phrase(self, name: Reading, ask: Ask) -> str:
        if ask.role == "object" and name.kind == "person" and not (ask.relation or ask.preposition):
            return self.join("a", name)
        return super().phrase(name, ask)

    def _starts_with_stressed_a(self, name: Reading) -> bool:
        """Only nouns count: "el Asia central", but "la Alta Comisión" and "la AMA"."""
        word = name.text.partition(" ")[0]
        if name.kind in ("person", "company") or is_acronym(word):
            return False
        return word.lower() not in classes("es", "modifiers") and bool(STRESSED_A.fullmatch(word.lower()))


grammar = Spanish()
