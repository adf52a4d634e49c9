"""How often a name gets the form that people wrote, beside what simpler ways give."""

import re
import tomllib
import zlib
from codecs import BOM_UTF8
from collections.abc import Sequence
from functools import cache
from importlib.resources import files
from pathlib import Path
from typing import Any, NamedTuple

from pydantic import ConfigDict, ValidationError

from chartproof.errors import InputError
from chartproof.evaluation.items import Part
from chartproof.frozen import Frozen
from chartproof.grammar.asking import normal
from chartproof.grammar.entities import Ask, Form
from chartproof.grammar.inflection import inflection
from chartproof.grammar.lexicon import Lexicon
from chartproof.grammar.tags import parse_tag

BASELINES = tomllib.loads((files("chartproof.evaluation") / "baselines.toml").read_text("utf-8"))


class Item(Frozen):
    model_config = ConfigDict(extra="ignore")

    language: str
    name: str
    ask: Ask
    expected: str
    semantic_type: str | None = None
    features: dict[str, Any] | None = None
    also_accepted: list[str] | None = None

    @property
    def part(self) -> Part:
        return "held-out" if zlib.crc32(self.name.encode()) % 3 == 0 else "tune"

    def accepts(self, text: str) -> bool:
        return _plain(text) in map(_plain, (self.expected, *(self.also_accepted or ())))


class Scores(Frozen):
    """From 0 to 1, or None with nothing to divide by. Guesses are counted from the name and type alone."""

    items: int
    accuracy: float
    accuracy_name_only: float
    accuracy_verbatim: float
    accuracy_pymorphy3: float | None
    share_guessed: float
    accuracy_not_guessed: float | None


class InflectionEvaluation(Scores):
    languages: dict[str, Scores]
    warnings: list[str]


class Outcome(NamedTuple):
    given_features: bool
    name_only: bool
    guess: bool
    verbatim: bool
    pymorphy3: bool | None


def load(data: Path, *, part: Part = "all", language: str | None = None) -> list[Item]:
    wanted = language and parse_tag(language).language
    items = [
        item for path in (sorted(data.glob("*.jsonl")) if data.is_dir() else [data]) for item in _read(path)
    ]
    return [item for item in items if part in ("all", item.part) and wanted in (None, _language(item))]


def _read(path: Path) -> list[Item]:
    try:
        lines = path.read_bytes().removeprefix(BOM_UTF8).splitlines()
    except OSError as error:
        raise InputError(
            f"{path} cannot be read: {error.strerror}. Give a JSONL file, or a folder of them."
        ) from None
    return [_item(line, f"Line {number} of {path}") for number, line in enumerate(lines, 1) if line.strip()]


def _item(line: bytes, place: str) -> Item:
    try:
        item = Item.model_validate_json(line)
        _language(item)
    except ValidationError as error:
        fault = ": ".join([*map(str, error.errors()[0]["loc"]), error.errors()[0]["msg"]])
        fix = "Each line needs a JSON object with a language, a name, an ask and the expected form."
        raise InputError(f"{place} is not an item ({fault}). {fix}") from None
    except InputError as error:
        raise InputError(f"{place}: {error}") from None
    return item


def evaluate(items: Sequence[Item], lexicon: Lexicon) -> InflectionEvaluation:
    if not items:
        raise InputError("There are no items. Check the data, the part and the language.")
    refusals: list[str] = []
    outcomes: dict[str, list[Outcome]] = {}
    for item in items:
        outcomes.setdefault(_language(item), []).append(_outcome(item, lexicon, refusals))
    return InflectionEvaluation(
        **dict(_scores([outcome for own in outcomes.values() for outcome in own])),
        languages={language: _scores(own) for language, own in sorted(outcomes.items())},
        warnings=[f"An item that was refused counts as wrong. {cause}" for cause in dict.fromkeys(refusals)][
            :10
        ],
    )


def _outcome(item: Item, lexicon: Lexicon, refusals: list[str]) -> Outcome:
    def form(features: dict[str, Any] | None) -> Form:
        known: dict[str, Any] = {
            "semantic_type": item.semantic_type,
            "features": features,
            "lexicon": lexicon,
        }
        try:
            return inflection(item.name, item.language, **item.ask.model_dump() | known)
        except InputError as error:
            refusals.append(str(error))
            return Form(text="")

    alone = form(None)
    return Outcome(
        given_features=item.accepts((form(item.features) if item.features else alone).text),
        name_only=item.accepts(alone.text),
        guess=alone.guess,
        verbatim=item.accepts(_inserted(item, item.name)),
        pymorphy3=item.accepts(_inserted(item, _by_pymorphy3(item))) if _language(item) == "ru" else None,
    )


def _inserted(item: Item, name: str) -> str:
    """The name in a fixed template."""
    language, ask = _language(item), item.ask
    preposition = ask.preposition or BASELINES["prepositions"].get(language, {}).get(ask.relation)
    name = ("" if language == "mr" else " ").join(filter(None, (name, ask.postposition)))
    return f"{preposition} {name}" if preposition else name


def _by_pymorphy3(item: Item) -> str:
    """Each word by its likeliest parse, with its capitals put back."""
    from pymorphy3 import shapes

    grammeme = BASELINES["grammemes"].get(item.ask.case or item.ask.relation, "nomn")

    def declined(word: re.Match[str]) -> str:
        form = _analyzer().parse(word[0])[0].inflect({grammeme})
        return str(shapes.restore_capitalization(form.word, word[0])) if form else word[0]

    return re.sub(r"\S+", declined, item.name)


@cache
def _analyzer() -> Any:
    from pymorphy3 import MorphAnalyzer

    return MorphAnalyzer()


def _scores(outcomes: Sequence[Outcome]) -> Scores:
    def share(flags: Sequence[bool | None]) -> Any:
        return flags.count(True) / len(flags) if flags and None not in flags else None

    given_features, name_only, guess, verbatim, pymorphy3 = zip(*outcomes, strict=True)
    return Scores(
        items=len(outcomes),
        accuracy=share(given_features),
        accuracy_name_only=share(name_only),
        accuracy_verbatim=share(verbatim),
        accuracy_pymorphy3=share(pymorphy3),
        share_guessed=share(guess),
        accuracy_not_guessed=share([outcome.name_only for outcome in outcomes if not outcome.guess]),
    )


def _language(item: Item) -> str:
    return parse_tag(item.language).language


def _plain(text: str) -> str:
    return normal(text).replace("ё", "е").replace("Ё", "Е")
