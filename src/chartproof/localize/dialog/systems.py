"""The paper's four systems and ours, behind one Protocol."""

import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from heapq import nlargest
from pathlib import Path
from typing import NamedTuple, Protocol

from chartproof import ledger
from chartproof.checkpoints.seq2seq import Seq2Seq
from chartproof.errors import InputError
from chartproof.grammar.entities import Features
from chartproof.grammar.formats import locale_of
from chartproof.grammar.lexicon import Lexicon
from chartproof.grammar.tags import parse_tag
from chartproof.grammar.templates import rendering
from chartproof.llm import Client
from chartproof.localize.dialog.acts import Action, Turn, Value, role_of, table
from chartproof.localize.dialog.benchmark import Example
from chartproof.localize.dialog.facts import keeps_facts
from chartproof.localize.dialog.templates import Templates, Use, open_templates
from chartproof.localize.translation import BadReply, one_line
from chartproof.prompts import render

SYSTEMS = ("nmt", "d2t", "tmpl", "tmpl+G", "inflect")
NEED_A_MODEL = ("nmt", "d2t", "tmpl+G")
SHOTS = 4

_ORDINARY = Features(gender="masculine", number="singular", article=False, declinable=False)


class Utterance(NamedTuple):
    text: str
    asks: Mapping[str, Sequence[str]] | None = None  # the forms that its templates need of each name


class System(Protocol):
    async def say(self, turn: Turn) -> Utterance | None:
        """None if it cannot, with the reason in the ledger."""


@dataclass(frozen=True)
class Inflecting:
    """Ours: templates whose names inflect."""

    templates: Templates
    lexicon: Lexicon
    frames: bool = True

    async def say(self, turn: Turn) -> Utterance | None:
        uses, unsaid = self.templates.choose(turn)
        if unsaid:
            act, slot, several = unsaid[0].act, unsaid[0].slot, "+" * (len(unsaid[0].values) > 1)
            key = f"{act}({slot}{several})" if slot else act
            ledger.current().count_failure("turn", f"no template in {turn.language!r} says {key}.")
            return None
        asks = {
            value.text: use.template.asks.get(slot.rstrip("+"), [""])
            for use in uses
            for slot, action in use.actions.items()
            for value in action.values
        }
        return Utterance(" ".join(self._sentence(use, turn) for use in uses), asks)

    def _sentence(self, use: Use, turn: Turn) -> str:
        values: dict[str, object] = {}
        for slot, action in use.actions.items():
            kind = role_of(turn.service, action.slot).kind
            if given := [self._value(value, kind, turn.language) for value in action.values]:
                values[slot.rstrip("+")] = given if slot.endswith("+") else given[0]
        try:
            result = rendering(
                use.template.text, turn.language, values, lexicon=self.lexicon, frames=self.frames
            )
        except InputError as error:
            raise InputError(f"In {use.template.key!r}: {error}") from None
        for warning in result.warnings:
            ledger.current().warn(warning)
        return result.text.strip()

    def _value(self, value: Value, kind: str, language: str) -> object:
        if value.semantic_type:
            return value.entity(language)
        if kind == "flag":
            if value.text.lower() not in ("true", "false"):
                raise InputError(f"{value.text!r} is no value for a yes-or-no slot. Give True or False.")
            return value.text.lower() == "true"
        if kind == "word" and value.text.casefold() not in self.templates.words:
            ledger.current().warn(
                f"{value.text!r} is left as it is: the templates in {language!r} have no word for it."
            )
        return self.templates.words.get(value.text.casefold(), value.text) if kind == "word" else value.text


@dataclass(frozen=True)
class Verbatim:
    """The paper's tmpl: the templates as worded for an ordinary name, with each name put in as it is."""

    templates: Templates

    async def say(self, turn: Turn) -> Utterance | None:
        names = list(dict.fromkeys(value.text for _, value in turn.slot_values() if value.semantic_type))
        made_up = table("words")["stand_ins"]
        start, middle, end = made_up.get(turn.language, made_up["default"])
        stand_ins = {name: start + middle * number + end for number, name in enumerate(names, 1)}

        def ordinary(value: Value) -> Value:
            if not value.semantic_type:
                return value
            return Value(text=stand_ins[value.text], semantic_type=value.semantic_type, features=_ORDINARY)

        actions = [one.model_copy(update={"values": list(map(ordinary, one.values))}) for one in turn.actions]
        with ledger.recording() as entries:
            system = Inflecting(self.templates, Lexicon(), frames=False)
            said = await system.say(turn.model_copy(update={"actions": actions}))
        if said is None:
            ledger.current().count_failure("turn", entries.warnings[-1].partition(": ")[2])
            return None
        asks, meant = said.asks or {}, {stand_in: name for name, stand_in in stand_ins.items()}
        # In one pass, so that nothing in a name is replaced in its turn.
        text = re.sub(f"{start}(?:{middle})+{end}", lambda word: meant.get(word[0], word[0]), said.text)
        return Utterance(text, {name: asks[stand_in] for name, stand_in in stand_ins.items()})


@dataclass(frozen=True)
class Corrected:
    """The paper's tmpl+G: a model mends the grammar. An edit that changes a fact is rejected."""

    drafter: System
    client: Client
    lexicon: Lexicon

    async def say(self, turn: Turn) -> Utterance | None:
        if (draft := await self.drafter.say(turn)) is None:
            return None
        edited = await _ask(self.client, "grammar", turn, "correction", sentence=draft.text)
        if edited and keeps_facts(draft.text, edited, turn, self.lexicon):
            return draft._replace(text=edited)
        if edited:
            ledger.current().count_failure("correction", "the reply changed more than the grammar.")
        return draft


@dataclass(frozen=True)
class Translating:
    """The paper's nmt: a model translates the English, with nothing protected."""

    client: Client

    async def say(self, turn: Turn) -> Utterance | None:
        if not turn.english.strip():
            raise InputError(
                "nmt translates the English utterance, and there is none. Give it with --english."
            )
        text = await _ask(self.client, "nmt", turn, "translation", sentence=turn.english)
        return Utterance(text) if text else None


@dataclass(frozen=True)
class DataToText:
    """d2t from a few examples, in place of fine-tuning: a language model words the acts."""

    client: Client
    train: Sequence[Example]
    teacher: System | None  # words the examples where none has a reference

    async def say(self, turn: Turn) -> Utterance | None:
        def likeness(example: Example) -> tuple[float, bool]:
            ours, theirs = turn.triple[1], example.triple[1]
            return len(ours & theirs) / len(ours | theirs), example.service == turn.service

        shots = [
            {"acts": _acts(example), "utterance": text}
            for example in reversed(nlargest(SHOTS, self.train, key=likeness))
            if (text := await self._wording(example))
        ]
        text = await _ask(self.client, "d2t", turn, "turn", examples=shots, acts=_acts(turn))
        return Utterance(text) if text else None

    async def _wording(self, example: Example) -> str | None:
        if self.teacher is None:
            return example.references[0].text
        with ledger.recording():  # doubts about an example are none about the turn
            said = await self.teacher.say(example)
        return said.text if said else None


@dataclass(frozen=True)
class FineTuned:
    """The paper's d2t: a seq2seq checkpoint words the acts."""

    model: Seq2Seq

    async def say(self, turn: Turn) -> Utterance | None:
        [sample], read_all, knew_all = await self.model.generate(source_of(turn))
        if not knew_all:
            ledger.current().count_failure("spelling", "the tokenizer lacks some of the turn's characters.")
        if not read_all:
            problem = "the acts are longer than the checkpoint can read"
        elif not sample.finished:
            problem = "the reply was cut off at the token limit"
        elif not sample.text:
            problem = "the reply was empty"
        else:
            return Utterance(sample.text)
        ledger.current().count_failure("turn", f"{problem}.")
        return None


def source_of(turn: Turn) -> str:
    """What a d2t checkpoint is given, and so what to train it on. It never changes."""

    def spelled(action: Action) -> str:
        values = " | ".join(value.text for value in action.values)
        detail = " = ".join(filter(None, [action.slot, values]))
        return f"{action.act} ( {detail} )" if detail else action.act

    acts = filter(None, [turn.service, *map(spelled, turn.actions)])
    return f"say in {_language_name(turn)}: {' '.join(acts)}"


def open_system(
    name: str,
    language: str,
    *,
    lexicon: Lexicon,
    client: Client | None = None,
    templates: Sequence[Path] = (),
    examples: Sequence[Example] = (),
    frames: bool = True,
    checkpoint: Seq2Seq | None = None,
) -> System:
    """One of SYSTEMS. d2t is the `checkpoint`, or else sees the train split of the `examples`."""
    if name not in SYSTEMS:
        raise InputError(f"There is no system {name!r}. Choose from {', '.join(SYSTEMS)}.")
    if name == "inflect":
        return Inflecting(open_templates(language, templates), lexicon, frames)
    if name == "tmpl":
        return Verbatim(open_templates(language, templates))
    if name == "d2t" and checkpoint:
        return FineTuned(checkpoint)
    if client is None:
        raise InputError(f"The system {name} needs a model. Name one with --model or CHARTPROOF_MODEL.")
    if name == "tmpl+G":
        return Corrected(Verbatim(open_templates(language, templates)), client, lexicon)
    if name == "nmt":
        return Translating(client)
    train = [example for example in examples if (example.split, example.language) == ("train", language)]
    if translated := [example for example in train if example.references]:
        return DataToText(client, translated, None)
    if not train:
        ledger.current().warn(f"d2t has no train split in {language!r} to take examples from.")
        return DataToText(client, [], None)
    ledger.current().warn(
        f"The train split has no references in {language!r}, so templates word d2t's examples."
    )
    return DataToText(client, train, Inflecting(open_templates(language, templates), lexicon))


def _acts(turn: Turn) -> dict[str, object]:
    actions = [[action.act, action.slot, *(value.text for value in action.values)] for action in turn.actions]
    return {"service": turn.service, "actions": actions}


def _language_name(turn: Turn) -> str | None:
    return locale_of(parse_tag(turn.language).locale).english_name


async def _ask(client: Client, prompt: str, turn: Turn, what: str, **variables: object) -> str | None:
    [reply] = await client.sample(render(prompt, language=_language_name(turn), **variables), temperature=0)
    try:
        return one_line(reply)
    except BadReply as error:
        ledger.current().count_failure(what, f"{error}.")
        return None
