"""What a dialogue system means to say, and what kind of thing each slot holds."""

import re
import tomllib
from collections.abc import Iterator
from functools import cache
from importlib.resources import files
from importlib.resources.abc import Traversable
from typing import Any, NamedTuple

from pydantic import Field

from chartproof.errors import InputError
from chartproof.frozen import Frozen
from chartproof.grammar.entities import Entity, Features

_ACT = re.compile(r"\s*(\w+|\*)(?:\(([\w\s,+]*)\))?\s*")


class Value(Frozen):
    text: str  # a name as it is listed, or SGD's canonical form: 2019-03-01, 19:30, 11.45, True
    semantic_type: str | None = None  # set for names alone
    features: Features = Features()
    signature: str | None = None

    def entity(self, language: str) -> Entity:
        return Entity(
            name=self.text, language=language, semantic_type=self.semantic_type, features=self.features
        )


class Action(Frozen):
    act: str
    slot: str = ""
    values: list[Value] = []


class Role(NamedTuple):
    """What a slot means, whatever its service calls it."""

    name: str
    kind: str  # a semantic type, or one of date, time, number, text, word and flag

    @property
    def semantic_type(self) -> str | None:
        return self.kind if self.kind[0].isupper() else None


class Turn(Frozen):
    language: str
    service: str
    actions: list[Action] = Field(min_length=1)
    english: str = ""

    @property
    def triple(self) -> tuple[str, frozenset[tuple[str, str]]]:
        """The paper's (service, actions, slot names)."""
        return self.service, frozenset((action.act, action.slot) for action in self.actions)

    def slot_values(self) -> Iterator[tuple[Role, Value]]:
        for action in self.actions:
            yield from ((role_of(self.service, action.slot), value) for value in action.values)


def domain_of(service: str) -> str:
    """Hotels for Hotels_2."""
    return re.sub(r"_\d+$", "", service)


def role_of(service: str, slot: str) -> Role:
    roles = _roles()
    return roles.get(f"{domain_of(service)}.{slot}") or roles.get(slot) or Role(slot, "text")


@cache
def _roles() -> dict[str, Role]:
    return {
        slot: Role(name, kind)
        for kind, roles in table("slots").items()
        for name, slots in roles.items()
        for slot in (name, *slots)
    }


def parse_acts(notation: str) -> list[tuple[str, str]]:
    """Each act with its slot, from "OFFER(restaurant, city) REQ_MORE"."""
    acts, done = [], 0
    while match := _ACT.match(notation, done):
        acts += [(match[1].upper(), slot.strip()) for slot in (match[2] or "").split(",")]
        done = match.end()
    if not acts or done < len(notation):
        raise InputError(
            f"{notation[:80]!r} is not a list of acts. Write it as OFFER(restaurant, city) REQ_MORE."
        )
    return acts


def data_file(*path: str) -> Traversable:
    return files(__package__).joinpath("data", *path[:-1], f"{path[-1]}.toml")


@cache
def table(*path: str) -> dict[str, Any]:
    return tomllib.loads(data_file(*path).read_text("utf-8"))
