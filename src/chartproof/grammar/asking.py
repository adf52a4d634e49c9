"""A caller's name, features and question, checked and put in the one form that the grammars see."""

import re
import unicodedata
from collections.abc import Collection, Mapping
from difflib import get_close_matches
from functools import cache
from itertools import combinations
from typing import Any, TypeVar

from pydantic import BaseModel, ValidationError

from chartproof.errors import InputError
from chartproof.grammar.entities import Ask, Entity, Features
from chartproof.grammar.language import grammar_of, message, table
from chartproof.grammar.tags import Tag

MAX_NAME = 200
MAX_WORD = 50

Model = TypeVar("Model", bound=BaseModel)

_NOT_TEXT = re.compile("[\x00-\x1f\x7f-\x9f\ud800-\udfff]")
_GO_TOGETHER = {("case", "preposition"), ("case", "postposition")}


def normal(text: str) -> str:
    return " ".join(unicodedata.normalize("NFC", text).replace("’", "'").split())


def name_of(name: object) -> str:
    if not isinstance(name, str):
        raise InputError(message("not_a_name", kind=type(name).__name__))
    if len(name) > MAX_NAME:
        raise InputError(message("long_name", limit=MAX_NAME, length=len(name)))
    if not (name := normal(name)):
        raise InputError(message("empty_name"))
    if _NOT_TEXT.search(name):
        raise InputError(message("control_in_name", name=name))
    return name


def entity_of(name: object, tag: Tag, semantic_type: object = None, features: object = None) -> Entity:
    """The entity as the caller describes it, before any lexicon is asked."""
    return Entity(
        name=name_of(name),
        language=tag.language,
        semantic_type=type_of(semantic_type),
        features=features_of(features).over(Features(variety=tag.variety)),
    )


def type_of(semantic_type: object) -> str | None:
    """Any of schema.org's hundreds of types is allowed, and CLSE's are known in any case of letters."""
    if semantic_type is None or semantic_type == "":
        return None
    kind = _words("semantic_type", semantic_type)
    return _semantic_types().get(re.sub("[ _]", "", kind.lower()), kind)


@cache
def _semantic_types() -> dict[str, str]:
    return {kind.lower(): kind for kind in table("general", "clse")["semantic_types"]}


def features_of(features: object) -> Features:
    if features is None or isinstance(features, Features):
        return features or Features()
    if not isinstance(features, Mapping):
        raise InputError(message("features", kind=type(features).__name__))
    checked = validated(Features, features, "feature")
    tables: dict[str, object] = {
        "prepositions": {key: word and name_of(word) for key, word in checked.prepositions.items()},
        "forms": {key: _filled("forms", word) for key, word in checked.forms.items()},
        "shapes": {key: _filled("shapes", word) for key, word in checked.shapes.items()},
    }
    return checked.model_copy(update=tables | {"variety": checked.variety and checked.variety.upper()})


def _filled(field: str, word: str) -> str:
    """A place may take no preposition, but an empty form would drop its name from the sentence."""
    if not word.strip():
        raise InputError(message("bad_field", what="feature", field=field, value=word, rule="give text"))
    return name_of(word)


def ask_of(language: str, **fields: object) -> Ask:
    given = {field: _words(field, value) for field, value in fields.items() if value is not None}
    for field in given.keys() & {"case", "relation", "role"}:
        given[field] = given[field].lower()
    if "case" in given:
        given["case"] = case_of(given["case"], language)
    ask = validated(Ask, given, "keyword")
    for first, second in combinations(sorted(given), 2):
        if (first, second) not in _GO_TOGETHER:
            raise InputError(message("contradiction", first=first, second=second))
    return ask


def case_of(case: str, language: str) -> str:
    if not (cases := grammar_of(language).cases):
        raise InputError(message("no_cases", language=language))
    for name in (case, table("general", "tags")["cases"].get(case)):
        if name in cases:
            return str(name)
    raise InputError(message("case", language=language, case=case, known=", ".join(cases)))


def validated(model: type[Model], fields: Mapping[str, Any], what: str) -> Model:
    try:
        return model.model_validate(fields)
    except ValidationError as error:
        first, *others = error.errors()
    field = str(first["loc"][0])
    if first["type"] in ("extra_forbidden", "invalid_key"):
        raise InputError(
            message("unknown_field", what=what, field=field, hint=hint(field, model.model_fields))
        )
    rules = [first["msg"], *(other["msg"] for other in others if other["loc"][0] == field)]
    rule = " or ".join(rule.removeprefix("Input should be ").partition(", unable")[0] for rule in rules)
    raise InputError(message("bad_field", what=what, field=field, value=first["input"], rule=f"give {rule}"))


def hint(word: str, known: Collection[str]) -> str:
    if near := get_close_matches(word, known, n=1):
        return message("did_you_mean", near=near[0])
    return message("choose_from", known=", ".join(known))


def _words(field: str, value: object) -> str:
    if not isinstance(value, str) or not value.strip() or len(value) > MAX_WORD:
        raise InputError(
            message("ask", field=field, value=value[:MAX_WORD] if isinstance(value, str) else value)
        )
    return name_of(value)
