"""A name in the form that is asked for, with where that form came from."""

import os
import warnings
from collections.abc import Mapping, Sequence
from typing import Any, TypedDict, Unpack

from chartproof.grammar.asking import ask_of, entity_of
from chartproof.grammar.entities import Ask, Entity, Features, Form, Source
from chartproof.grammar.language import grammar_of
from chartproof.grammar.lexicon import Entry, Lexicon, merged, open_lexicon
from chartproof.grammar.signature import shapes_of
from chartproof.grammar.tags import parse_tag


class GrammarWarning(UserWarning):
    """A word in the text may have the wrong form."""


class Keywords(TypedDict, total=False):
    case: str | None
    relation: str | None
    preposition: str | None
    postposition: str | None
    role: str | None
    semantic_type: str | None
    features: Mapping[str, Any] | Features | None
    lexicon: str | os.PathLike[str] | Lexicon | None


def inflect(name: str, language: str, **keywords: Unpack[Keywords]) -> str:
    """The best form of a name: `inflect("Le Havre", "fr", relation="in")` is "au Havre".

    The keywords are those of `inflection`. A GrammarWarning says where a language has no rules for them.
    """
    form = inflection(name, language, **keywords)
    if form.warning:
        warnings.warn(form.warning, GrammarWarning, stacklevel=2)
    return form.text


def inflection(
    name: str,
    language: str,
    *,
    case: str | None = None,
    relation: str | None = None,
    preposition: str | None = None,
    postposition: str | None = None,
    role: str | None = None,
    semantic_type: str | None = None,
    features: Mapping[str, Any] | Features | None = None,
    lexicon: str | os.PathLike[str] | Lexicon | None = None,
) -> Form:
    """The best form of a name, with the source that decided it and whether it is a guess."""
    tag = parse_tag(language)
    given = entity_of(name, tag, semantic_type, features)
    ask = ask_of(
        tag.language,
        case=case,
        relation=relation,
        preposition=preposition,
        postposition=postposition,
        role=role,
    )
    form = form_of(given, ask, open_lexicon(lexicon))
    return form.model_copy(update={"text": like(name, form.text)})


def form_of(given: Entity, ask: Ask, lexicon: Lexicon) -> Form:
    """As `inflection`, for an entity and a question that are already checked."""
    bare = given.model_copy(update={"features": Features(variety=given.features.variety)})
    entries = [Entry("features", given)] * (given != bare) + lexicon.entries(given, ask)
    form = inflected(merged(bare, [entry.entity for entry in entries]), ask)
    return form.model_copy(update={"source": _decider(bare, entries, ask, form) or form.source})


def inflected(entity: Entity, ask: Ask) -> Form:
    """The form of an entity that the lexicons have completed."""
    form = grammar_of(entity.language).inflect(entity, ask)
    if entity.features.shapes and (ask.preposition or ask.relation):
        first, space, rest = form.text.partition(" ")
        shape = entity.features.shapes.get(shapes_of(first, entity.language)[0], first)
        return form.model_copy(update={"text": shape + space + rest})
    return form


def frame_for(entity: Entity, ask: Ask, form: Form) -> str | None:
    """What a template says in place of a guess. A subject gets no frame, as its verb agrees with the name."""
    if not form.guess or ask.role == "subject" or ask.case == "nominative":
        return None
    return grammar_of(entity.language).frame(entity, ask)


def like(name: str, text: str) -> str:
    """The text with the apostrophes of the name as it was given."""
    return text.replace("'", "’") if "’" in name else text


def _decider(bare: Entity, entries: Sequence[Entry], ask: Ask, form: Form) -> Source | None:
    """The most trusted source that the form needs, or that would give it alone where rules would not."""

    def gives_it(some: Sequence[Entry]) -> bool:
        other = inflected(merged(bare, [entry.entity for entry in some]), ask)
        return (other.text, other.guess) == (form.text, form.guess)

    for place, entry in enumerate(entries):
        if not gives_it(entries[place + 1 :]) or (gives_it([entry]) and not gives_it([])):
            return entry.source
    return None
