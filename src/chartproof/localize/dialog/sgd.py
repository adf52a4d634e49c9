"""Reading the Schema-Guided Dialogue data: the system's turns that name an entity, delexicalized."""

import datetime as dt
from collections.abc import Iterator, Mapping
from contextlib import suppress
from pathlib import Path
from typing import NamedTuple

from babel.dates import format_date
from pydantic import BaseModel, TypeAdapter, ValidationError

from chartproof.errors import InputError
from chartproof.grammar.sources import read_file
from chartproof.localize.dialog.acts import Action, Turn, Value, role_of

Gap = tuple[str, str]  # a slot, and the name that SGD has in it


class _Action(BaseModel):
    act: str
    slot: str
    values: list[str]
    canonical_values: list[str]


class _Span(BaseModel):
    slot: str
    start: int
    exclusive_end: int


class _Frame(BaseModel):
    service: str
    actions: list[_Action]
    slots: list[_Span]


class _Turn(BaseModel):
    speaker: str
    utterance: str
    frames: list[_Frame]


class _Dialogue(BaseModel):
    dialogue_id: str
    turns: list[_Turn]


class Pattern(NamedTuple):
    """A turn whose English has a gap for each name."""

    id: str
    turn: Turn
    parts: list[str | Gap]

    def filled(self, language: str, names: Mapping[Gap, Value]) -> Turn:
        actions = [
            Action(
                act=action.act,
                slot=action.slot,
                values=[names.get((action.slot, value.text), value) for value in action.values],
            )
            for action in self.turn.actions
        ]
        english = "".join(part if isinstance(part, str) else names[part].text for part in self.parts)
        return Turn(language=language, service=self.turn.service, actions=actions, english=english)


def read_patterns(folder: Path) -> Iterator[Pattern]:
    """From one of SGD's folders, such as train."""
    for path in sorted(folder.glob("dialogues_*.json")):
        try:
            dialogues = TypeAdapter(list[_Dialogue]).validate_json(read_file(path))
        except ValidationError as error:
            raise InputError(f"{path} is not a file of SGD's ({fault(error)}). Copy it again.") from None
        for dialogue in dialogues:
            for number, turn in enumerate(dialogue.turns):
                if turn.speaker == "SYSTEM" and len(turn.frames) == 1:
                    key = f"{folder.name}-{dialogue.dialogue_id}-{number}"
                    yield from filter(None, [_pattern(key, turn.utterance, turn.frames[0])])


def fault(error: ValidationError) -> str:
    first = error.errors()[0]
    return ": ".join(filter(None, [".".join(map(str, first["loc"])), first["msg"]]))


def _pattern(key: str, utterance: str, frame: _Frame) -> Pattern | None:
    """None if the turn has no name, or has one that its utterance does not hold."""
    actions = []
    changes: dict[tuple[int, int], str | Gap] = {}
    for action in frame.actions:
        role, values = role_of(frame.service, action.slot), []
        for said, canonical in zip(action.values, action.canonical_values, strict=False):
            values.append(Value(text=canonical, semantic_type=role.semantic_type))
            places = _places(utterance, frame, action.slot, said)
            if role.semantic_type:
                if not places:
                    return None
                changes |= dict.fromkeys(places, (action.slot, canonical))
            elif role.kind == "date":  # "tomorrow" would not tell a translator what the act says
                with suppress(ValueError):
                    changes |= dict.fromkeys(
                        places, format_date(dt.date.fromisoformat(canonical), "MMMM d", "en")
                    )
        actions.append(Action(act=action.act, slot=action.slot, values=values))
    parts: list[str | Gap] = []
    done = 0
    for (start, end), change in sorted(changes.items()):
        if start < done:
            return None
        parts += [utterance[done:start], change]
        done = end
    if all(isinstance(part, str) for part in parts):
        return None
    return Pattern(
        key, Turn(language="en", service=frame.service, actions=actions), [*parts, utterance[done:]]
    )


def _places(utterance: str, frame: _Frame, slot: str, said: str) -> list[tuple[int, int]]:
    """A categorical slot, such as an airline, has no span and is searched for."""
    spans = [(span.start, span.exclusive_end) for span in frame.slots if span.slot == slot]
    if not spans and (start := utterance.find(said)) >= 0:
        return [(start, start + len(said))]
    return [(start, end) for start, end in spans if utterance[start:end] == said]
