"""A template tried on one entity of every signature, which shows the faults that ordinary names hide."""

import os
import re
import unicodedata
from collections.abc import Mapping

from jinja2.meta import find_undeclared_variables

from chartproof.errors import InputError
from chartproof.frozen import Frozen
from chartproof.grammar.asking import type_of
from chartproof.grammar.entities import Entity, Source
from chartproof.grammar.language import grammar_of, message, table
from chartproof.grammar.lexicon import Entry, Lexicon, open_lexicon
from chartproof.grammar.tags import parse_tag
from chartproof.grammar.templates import SANDBOX, compiled, rendering


class Trial(Frozen):
    name: str
    semantic_type: str | None
    signature: str
    source: Source
    text: str
    warnings: list[str]


class StressTest(Frozen):
    variable: str
    trials: list[Trial]


def stress_test(
    template: str,
    language: str,
    values: Mapping[str, object] | None = None,
    *,
    variable: str | None = None,
    semantic_type: str | None = None,
    lexicon: str | os.PathLike[str] | Lexicon | None = None,
) -> StressTest:
    """Render once for each signature. The entity goes in the variable that `values` leaves out."""
    values, lexicon = values or {}, open_lexicon(lexicon)
    variable = _variable(template, values, variable)
    trials = []
    for signature, (source, entity) in one_of_each(
        lexicon, parse_tag(language).language, semantic_type
    ).items():
        named = entity.model_dump(include={"name", "semantic_type"})  # all that a real call would give
        result = rendering(template, language, {**values, variable: named}, lexicon=lexicon)
        trials.append(Trial(**named, **dict(result), signature=signature, source=source))
    return StressTest(variable=variable, trials=trials)


def one_of_each(lexicon: Lexicon, language: str, semantic_type: str | None) -> dict[str, Entry]:
    """By signature. What ships serves only if neither CLSE nor the user's lexicon has the type."""
    kind, samples = type_of(semantic_type), _samples(lexicon, language)
    everything = [*samples, *lexicon.entities(language)]
    entries = [entry for entry in everything if kind in (None, entry.entity.semantic_type)]
    if not entries:
        kinds = sorted({entry.entity.semantic_type for entry in everything if entry.entity.semantic_type})
        if not kinds:
            raise InputError(message("empty_lexicon", language=language))
        raise InputError(message("no_entities", kind=kind, language=language, known=", ".join(kinds)))
    chosen: dict[str, Entry] = {}
    seen: set[str] = set()
    for entry in [entry for entry in entries if entry.source != "builtin"] or entries:
        signature = entry.entity.signature or _signature(entry.entity)
        if entry in samples:
            chosen.setdefault(f"{signature},{_shape(entry.entity.name)}", entry)
        elif signature not in seen:
            chosen[signature] = entry
        seen.add(signature)
    return chosen


def _samples(lexicon: Lexicon, language: str) -> list[Entry]:
    return [
        Entry("builtin", lexicon.complete(Entity(name=name, language=language, semantic_type=kind)))
        for kind, names in table("general", "samples").get(language, {}).items()
        for name in names
    ]


def _shape(name: str) -> str:
    """What rules go by where features say little."""
    words = len(re.split("[ -]", name))
    return f"starts:{name[0]},ends:{name[-2:]}" + (f",words:{words}" if words > 1 else "")


def _signature(entity: Entity) -> str:
    """For an entity that CLSE does not describe: its features, in the same style."""
    features, _ = grammar_of(entity.language).features(entity)
    known = features.model_dump(exclude_defaults=True, exclude={"forms", "prepositions", "shapes"})
    letter = unicodedata.normalize("NFD", entity.name)[0].lower()
    if letter in table("general", "signatures")["vowels"]:
        known.setdefault("starts_with_vowel", True)
    known |= features.prepositions | ({"irregular": True} if features.forms else {})
    return ",".join(f"{name}:{str(value).lower()}" for name, value in known.items())


def _variable(template: str, values: Mapping[str, object], named: str | None) -> str:
    compiled(template)  # for its errors
    used = find_undeclared_variables(SANDBOX.parse(template))
    unset = used - values.keys()
    if named in used:
        return named
    if named is None and len(unset) == 1:
        return unset.pop()
    if not used:
        raise InputError(message("no_variables"))
    raise InputError(message("which_variable", known=", ".join(sorted(used))))
