"""A file of templates, each for some acts, and the choice of those that together say a turn."""

import re
import tomllib
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from typing import Literal, NamedTuple

from jinja2 import nodes
from pydantic import ValidationError

from chartproof.errors import InputError
from chartproof.frozen import Frozen
from chartproof.grammar.sources import NOT_TOML, read_file
from chartproof.grammar.tags import parse_tag
from chartproof.grammar.templates import SANDBOX, compiled
from chartproof.localize.dialog.acts import Action, Turn, data_file, domain_of, parse_acts, role_of
from chartproof.localize.dialog.sgd import fault

_STATING = ("OFFER", "INFORM", "CONFIRM")  # what * stands for
_ASKING = ("preposition", "postposition", "relation", "case", "role")
_SERVICE = re.compile(r"(?:\s*@(\w+))?(.*)", re.DOTALL)


class _File(Frozen):
    version: Literal[1]
    language: str
    templates: dict[str, str]
    words: dict[str, str] = {}


@dataclass(frozen=True)
class Template:
    key: str
    service: str  # or a domain, or "" for any
    acts: list[tuple[str, str]]
    text: str

    @cached_property
    def asks(self) -> dict[str, list[str]]:
        """The forms that it asks of each variable, such as "in" or "к dative"."""
        found: dict[str, list[str]] = {}
        for call in SANDBOX.parse(self.text).find_all(nodes.Filter):
            arguments = [node.value for node in call.args if isinstance(node, nodes.Const)]
            name, *rest = arguments if call.name == "map" and arguments else (call.name, *arguments)
            asked = {
                str(word.key): word.value.value for word in call.kwargs if isinstance(word.value, nodes.Const)
            }
            asked |= dict(zip([name], rest, strict=False))
            ask = " ".join(str(asked[field]) for field in _ASKING if field in asked)
            if ask and name in (*_ASKING, "inflect") and isinstance(call.node, nodes.Name):
                found.setdefault(call.node.name, []).append(ask)
        return found


class Use(NamedTuple):
    """A template, with the action that each slot of its key stands for."""

    template: Template
    actions: dict[str, Action]


@dataclass(frozen=True)
class Templates:
    language: str
    templates: list[Template]
    words: Mapping[str, str]  # by the English, case-folded

    def choose(self, turn: Turn) -> tuple[list[Use], list[Action]]:
        """The templates for a turn, in the file's order, and the actions that none of them says.

        Those that say more come first, and then those for the service, for its domain, and for any.
        """
        scopes = [turn.service, domain_of(turn.service), ""]
        fitting = [template for template in self.templates if template.service in scopes]
        # A bare act, such as the question that ends a confirmation, is said once if there is a template.
        bare = [Action(act=act) for act in dict.fromkeys(action.act for action in turn.actions)]
        optional = [action for action in bare if action not in turn.actions]
        left, uses = [*turn.actions, *optional], []
        for template in sorted(fitting, key=lambda one: _rank(one, scopes)):
            if (actions := _matched(template, left, turn.service)) is not None:
                uses.append(Use(template, {slot: action for slot, action in actions if slot}))
                left = [action for action in left if all(action is not used for _, used in actions)]
        uses.sort(key=lambda use: fitting.index(use.template))
        return uses, [action for action in left if action not in optional]


def _rank(template: Template, scopes: list[str]) -> tuple[int, int, int]:
    return -len(template.acts), scopes.index(template.service), sum(act == "*" for act, _ in template.acts)


def _matched(template: Template, actions: Sequence[Action], service: str) -> list[tuple[str, Action]] | None:
    def fitting(act: str, slot: str) -> Iterator[Action]:
        for action in actions:
            if (
                action.act in (_STATING if act == "*" else (act,))
                and slot.rstrip("+") in (action.slot, role_of(service, action.slot).name)
                and slot.endswith("+") == (len(action.values) > 1)
            ):
                yield action

    found = [(slot, action) for act, slot in template.acts if (action := next(fitting(act, slot), None))]
    return found if len(found) == len(template.acts) else None


def open_templates(language: str, paths: Sequence[Path] = ()) -> Templates:
    """The user's file for the language, or else the shipped one."""
    language = parse_tag(language).language
    for path in paths:
        if (own := _parsed(read_file(path), str(path))).language == language:
            return own
    if not (shipped := data_file(language, "templates")).is_file():
        raise InputError(
            f"There are no dialogue templates in {language!r}. Give a file of yours with --templates."
        )
    return _parsed(shipped.read_text("utf-8"), shipped.name)


def _parsed(text: str, source: str) -> Templates:
    try:
        file = _File.model_validate(tomllib.loads(text))
    except (ValidationError, *NOT_TOML) as error:
        cause = fault(error) if isinstance(error, ValidationError) else error
        raise InputError(
            f"{source} is not a template file ({cause}). "
            'It needs version = 1, a language such as language = "fr", and a [templates] table.'
        ) from None
    templates = []
    for key, body in file.templates.items():
        [(service, acts), *_] = _SERVICE.findall(key)
        try:
            compiled(body)  # for its errors
            templates.append(Template(key, service, parse_acts(acts), body))
        except InputError as error:
            raise InputError(f"In {source}, {key!r}: {error}") from None
    words = {english.casefold(): word for english, word in file.words.items()}
    return Templates(parse_tag(file.language).language, templates, words)
