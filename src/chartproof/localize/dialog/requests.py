"""The three things that can be localized with no chart: a template, an English text, and a dialogue act."""

import asyncio
import json
import re
from collections.abc import Mapping, Sequence
from pathlib import Path

from chartproof import ledger
from chartproof.claims.sentences import split
from chartproof.errors import InputError, ModelError
from chartproof.frozen import Frozen
from chartproof.grammar.asking import entity_of
from chartproof.grammar.entities import Entity
from chartproof.grammar.lexicon import Lexicon
from chartproof.grammar.tags import Tag, parse_tag
from chartproof.grammar.templates import MAX_TEMPLATE, rendering
from chartproof.llm import Client
from chartproof.localize.dialog import benchmark
from chartproof.localize.dialog.acts import Action, Turn, Value, parse_acts, role_of
from chartproof.localize.dialog.systems import open_system
from chartproof.localize.translation import Mention, Translator, any_tag
from chartproof.results import Localized


class Request(Frozen):
    source: str  # dialogue acts if there is a `system`; else a template if it has {{ or {%; else English
    language: str
    values: dict[str, object] = {}  # by variable, by slot, or by a name as the English has it
    system: str | None = None
    service: str = ""
    english: str = ""
    templates: list[Path] = []
    train: Path | None = None


async def localize(request: Request, client: Client | None, lexicon: Lexicon) -> Localized:
    if not request.source.strip():
        raise InputError("There is nothing to localize. Give a template, an English text or dialogue acts.")
    if len(request.source) > MAX_TEMPLATE:
        raise InputError(f"The input may have up to {MAX_TEMPLATE:,} characters. Split it.")
    if not request.system and (request.service or request.english or request.templates or request.train):
        raise InputError("--service, --english, --templates and --train are for dialogue acts. Add --system.")
    with ledger.recording() as entries:
        if request.system:
            text = await _said(request.system, request, client, lexicon)
        elif re.search("{[{%]", request.source):
            result = rendering(request.source, request.language, request.values, lexicon=lexicon)
            text, entries.warnings = result.text, result.warnings
        else:
            text = await _translated(request, client, lexicon)
    return Localized(text=text, language=request.language, **vars(entries))


async def _translated(request: Request, client: Client | None, lexicon: Lexicon) -> str:
    text, tag = request.source, any_tag(request.language)
    if client is None:
        raise InputError(
            "Translating a text needs a model: name one with --model or CHARTPROOF_MODEL. "
            "A template needs none, and has its values in {{ }}."
        )
    names = sorted(_mentions(text, request.values, tag), key=lambda name: name.start)
    masked = list(text)
    for name in names:  # so that no sentence ends inside "St. Louis"
        masked[name.start : name.end] = "X" * (name.end - name.start)
    spans = split("".join(masked))
    translator = Translator(client, lexicon)

    async def translate(start: int, end: int) -> str | None:
        inside = (name for name in names if start <= name.start and name.end <= end)
        moved = [Mention(name.start - start, name.end - start, name.entity) for name in inside]
        return await translator.translate(text[start:end], moved, request.language)

    translations = await asyncio.gather(*(translate(span.start, span.end) for span in spans))
    for span, translation in reversed(list(zip(spans, translations, strict=True))):
        if translation is None:
            raise ModelError(f"The text was not translated. {_failure()} Try a stronger model.")
        text = text[: span.start] + translation + text[span.end :]
    return text


def _mentions(text: str, names: Mapping[str, object], tag: Tag) -> list[Mention]:
    mentions = []
    for english, local in names.items():
        places = list(re.finditer(rf"(?<!\w){re.escape(english)}(?!\w)", text))
        if not (english.strip() and places):
            raise InputError(f"The name {english!r} is not in the text. Give it exactly as the text has it.")
        entity = None if local in ("", None) else _entity(local, tag)
        mentions += [Mention(*place.span(), entity) for place in places]
    return mentions


def _entity(value: object, tag: Tag, semantic_type: str | None = None) -> Entity:
    if not isinstance(value, Mapping):
        return entity_of(_text(value), tag, semantic_type)
    if "name" not in value or value.keys() - {"name", "semantic_type", "features"}:
        raise InputError(
            "A name in JSON has a name, and optionally a semantic_type and features. Correct it."
        )
    return entity_of(value["name"], tag, value.get("semantic_type") or semantic_type, value.get("features"))


def _text(value: object) -> str:
    return (
        str(value) if isinstance(value, str | float) else json.dumps(value, ensure_ascii=False, default=str)
    )


async def _said(name: str, request: Request, client: Client | None, lexicon: Lexicon) -> str:
    tag, acts = parse_tag(request.language), parse_acts(request.source)
    if unused := request.values.keys() - {slot for _, slot in acts}:
        raise InputError(f"No act has the slot {min(unused)!r}. Add it to an act, or leave its value out.")
    actions = [Action(act=act, slot=slot, values=_values(request, act, slot, tag)) for act, slot in acts]
    turn = Turn(language=tag.language, service=request.service, actions=actions, english=request.english)
    examples = benchmark.load(request.train, [tag.language], lexicon) if request.train else []
    system = open_system(
        name, tag.language, lexicon=lexicon, client=client, templates=request.templates, examples=examples
    )
    if said := await system.say(turn):
        return said.text
    if (usage := ledger.current().usage).requests or usage.cached:
        raise ModelError(f"{_failure()} Try a stronger model.")
    raise InputError(f"{_failure()} Check the act's name, or give templates of yours with --templates.")


def _values(request: Request, act: str, slot: str, tag: Tag) -> Sequence[Value]:
    given, kind = request.values.get(slot), role_of(request.service, slot).semantic_type
    several = [one for one in (given if isinstance(given, list) else [given]) if one is not None]
    if not several:
        if slot and act != "REQUEST":
            raise InputError(f"The slot {slot!r} has no value. Give it one with --set {slot}=VALUE.")
        return []
    values = []
    for one in several:
        if kind or isinstance(one, Mapping):
            entity = _entity(one, tag, kind)
            values.append(
                Value(
                    text=entity.name, semantic_type=entity.semantic_type or "Thing", features=entity.features
                )
            )
        else:
            values.append(Value(text=_text(one)))
    return values


def _failure() -> str:
    return next(warning for warning in ledger.current().warnings if " failed: " in warning)
