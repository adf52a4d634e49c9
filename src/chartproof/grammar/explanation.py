"""What the lexicons say of a name, and how a form came of it."""

from typing import Any

from chartproof.frozen import Frozen
from chartproof.grammar.asking import ask_of, entity_of
from chartproof.grammar.entities import Ask, Entity, Form, Source
from chartproof.grammar.inflection import frame_for, inflection
from chartproof.grammar.lexicon import Lexicon
from chartproof.grammar.tags import parse_tag


class Lookup(Frozen):
    entity: Entity  # with all that is known of it
    entries: dict[Source, Entity]  # the most trusted first


class Explanation(Lookup):
    form: Form
    frame: str | None  # what `render` says in place of a guess


def look_up(
    name: str,
    language: str,
    semantic_type: str | None,
    features: Any,
    lexicon: Lexicon,
    ask: Ask | None = None,
) -> Lookup:
    given = entity_of(name, parse_tag(language), semantic_type, features)
    own: dict[Source, Entity] = {"features": given} if features else {}
    return Lookup(entity=lexicon.complete(given, ask), entries=own | dict(lexicon.entries(given, ask)))


def explain(
    name: str, language: str, semantic_type: str | None, features: Any, lexicon: Lexicon, **asked: str | None
) -> Explanation:
    ask = ask_of(parse_tag(language).language, **asked)
    found = look_up(name, language, semantic_type, features, lexicon, ask)
    form = inflection(
        name, language, semantic_type=semantic_type, features=features, lexicon=lexicon, **asked
    )
    frame = frame_for(found.entity, ask, form)
    return Explanation(**dict(found), form=form, frame=frame)
