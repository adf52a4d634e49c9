"""Portuguese, of Brazil unless `variety` names another country."""

from chartproof.grammar.entities import Ask, Entity, Features
from chartproof.grammar.languages.romance.clues import VAGUE, kind_of
from chartproof.grammar.languages.romance.grammar import Romance
from chartproof.grammar.languages.romance.readings import Reading


class Portuguese(Romance):
    language = "pt"

    def article(self, name: Reading) -> str:
        return ("a" if name.feminine else "o") + ("s" if name.plural else "")

    def readings(self, entity: Entity, ask: Ask) -> list[Reading]:
        features = entity.features.over(Features(article=self._article_in_variety(entity, ask)))
        # Most names take an article, but most places are towns, which take none.
        semantic_type = entity.semantic_type or ("Place" if ask.relation else None)
        update = {"features": features, "semantic_type": semantic_type}
        return super().readings(entity.model_copy(update=update), ask)

    def _article_in_variety(self, entity: Entity, ask: Ask) -> bool | None:
        """For the lands on which Brazil and Portugal disagree. Africa and Timor follow Portugal."""
        if kind_of(entity.semantic_type) not in ("country", "division", *VAGUE):
            return None
        names = self.rules["varieties"]
        brazil = (entity.features.variety or "BR").upper() == "BR"
        if entity.name in names["article_in_brazil"]:
            return brazil
        if entity.name in names["article_in_portugal"]:
            return not brazil
        if entity.name in names["bare_as_a_place_in_portugal"]:
            return brazil or not (ask.relation or ask.preposition == "em")
        return None


grammar = Portuguese()
