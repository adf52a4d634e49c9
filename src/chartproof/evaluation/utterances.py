"""Whether an utterance states each of its turn's values, and puts each name in its right form."""

from collections.abc import Iterator

from chartproof.grammar.lexicon import Lexicon
from chartproof.localize.dialog.acts import table
from chartproof.localize.dialog.benchmark import Example
from chartproof.localize.dialog.entities import Forms
from chartproof.localize.dialog.facts import holds, states
from chartproof.localize.dialog.systems import Utterance


def right_slots(example: Example, said: Utterance, lexicon: Lexicon) -> Iterator[bool | None]:
    for role, value in example.slot_values():
        forms = [form for right in example.forms.get(value.text, {}).values() for form in right]
        yield states(said.text, role, value, example.language, lexicon, forms)


def right_names(example: Example, said: Utterance) -> Iterator[bool]:
    """A name is scored where its right form is known: for what a template asks, or else for any use."""
    for name, forms in example.forms.items():
        if said.asks is None:
            yield _in_a_right_form(said.text, forms, example.language)
        elif all(ask in forms for ask in said.asks.get(name, ())):
            asks = said.asks.get(name, [""])
            yield all(any(holds(said.text, form) for form in forms.get(ask, [name])) for ask in asks)


def _in_a_right_form(text: str, forms: Forms, language: str) -> bool:
    """For free wording: one of the forms, with no preposition before it but its own."""
    prepositions = table("words")["prepositions"].get(language, ())
    return any(
        holds(text, form) and not any(holds(text, f"{word} {form}") for word in prepositions)
        for right in forms.values()
        for form in right
    )
