"""How often a name gets the form that people wrote, beside what simpler ways give."""

import re
from collections.abc import Sequence
from functools import cache, partial
from pathlib import Path
from typing import Any

from pydantic import ConfigDict, field_validator

from chartproof.errors import InputError
from chartproof.evaluation.baselines import BASELINES
from chartproof.evaluation.items import (
    Part,
    digest,
    distinct,
    fingerprint,
    grouped,
    one_of,
    part_of,
    read_lines,
    sample,
)
from chartproof.evaluation.scoreboards import Evaluation
from chartproof.evaluation.statistics import Statistic, mean, value_of
from chartproof.evaluation.tasks import Record, Shown, Step, Task
from chartproof.frozen import Frozen
from chartproof.grammar.asking import normal
from chartproof.grammar.entities import Ask, Form
from chartproof.grammar.inflection import inflection
from chartproof.grammar.lexicon import Lexicon, open_lexicon
from chartproof.grammar.tags import parse_tag
from chartproof.ledger import Ledger
from chartproof.pipeline import Pipeline

ITEMS_A_STEP = 100
MAX_WARNINGS = 10


class Item(Frozen):
    model_config = ConfigDict(extra="ignore")

    language: str
    name: str
    ask: Ask
    expected: str
    semantic_type: str | None = None
    features: dict[str, Any] | None = None
    also_accepted: list[str] | None = None

    @field_validator("language")
    @classmethod
    def _known(cls, language: str) -> str:
        parse_tag(language)
        return language

    @property
    def part(self) -> Part:
        return part_of(self.name)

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


class InflectionEvaluation(Scores, Evaluation):
    languages: dict[str, Scores]
    warnings: list[str]


class Outcome(Record):
    language: str
    question: str
    forms: tuple[str, str]  # given the features, and from the name and type alone
    given_features: bool
    name_only: bool
    guess: bool
    verbatim: bool
    pymorphy3: bool | None
    refusals: list[str]

    def shown(self) -> Shown:
        answer = " / ".join(dict.fromkeys(self.forms))
        return Shown(self.question, answer, (self.given_features + self.name_only) / 2)


RECORD = Outcome


def load(data: Path, *, part: Part = "all", language: str | None = None) -> list[Item]:
    one_of("part", part, Part)
    wanted = language and parse_tag(language).language
    paths = sorted(data.glob("*.jsonl")) if data.is_dir() else [data]
    needs = "a language, a name, an ask and the expected form"
    items = [item for path in paths for item in read_lines(path, Item, needs)]
    return [item for item in items if part in ("all", item.part) and wanted in (None, _language(item))]


def prepare(
    pipeline: Pipeline,
    data: Path,
    *,
    part: Part = "all",
    language: str | None = None,
    limit: int | None = None,
) -> Task[Outcome, InflectionEvaluation]:
    own = pipeline.settings.lexicon
    lexicon = open_lexicon(own)
    options = {
        "part": part,
        "language": language,
        "limit": limit,
        "lexicon": own and digest(own.expanduser()),
    }
    return _task(sample(load(data, part=part, language=language), limit, fingerprint), lexicon, options)


def statistics(outcomes: Sequence[Outcome]) -> dict[str, Statistic]:
    return {
        "accuracy": mean(one.given_features for one in outcomes),
        "accuracy_name_only": mean(one.name_only for one in outcomes),
        "share_guessed": mean(one.guess for one in outcomes),
        "accuracy_not_guessed": mean(None if one.guess else one.name_only for one in outcomes),
    }


def _task(
    items: Sequence[Item], lexicon: Lexicon, options: dict[str, Any]
) -> Task[Outcome, InflectionEvaluation]:
    if not items:
        raise InputError("There are no items. Check the data, the part and the language.")

    async def work(batch: Sequence[tuple[str, Item]]) -> list[Outcome]:
        return [_outcome(name, item, lexicon) for name, item in batch]

    named = list(zip(distinct(map(fingerprint, items)), items, strict=True))
    batches = [named[start : start + ITEMS_A_STEP] for start in range(0, len(named), ITEMS_A_STEP)]
    return Task(
        stage="inflection",
        activity="localize",
        record=Outcome,
        result=InflectionEvaluation,
        steps=[Step(len(batch), partial(work, batch)) for batch in batches],
        measure=partial(_measure, hidden=options.get("part") == "held-out"),
        data_hash=digest([name for name, _ in named]),
        options=options,
    )


def _measure(outcomes: Sequence[Outcome], entries: Ledger, *, hidden: bool) -> InflectionEvaluation:
    causes = dict.fromkeys("" if hidden else cause for one in outcomes for cause in one.refusals)
    by_language = grouped(outcomes, lambda one: one.language)
    return InflectionEvaluation(
        **dict(_scores(outcomes)),
        languages={language: _scores(own) for language, own in sorted(by_language.items())},
        warnings=[f"An item that was refused counts as wrong. {cause}".strip() for cause in causes][
            :MAX_WARNINGS
        ],
    )


def _outcome(name: str, item: Item, lexicon: Lexicon) -> Outcome:
    refusals = []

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
    informed = form(item.features) if item.features else alone
    asked = ", ".join(f"{what} {which}" for what, which in item.ask if which)
    return Outcome(
        id=name,
        digest=fingerprint(item),
        chart=item.name,
        part=item.part,
        language=_language(item),
        question=f"{item.name} ({item.language}, {asked}), expected {item.expected}",
        forms=(informed.text, alone.text),
        refusals=refusals,
        given_features=item.accepts(informed.text),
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
    shares = statistics(outcomes) | {"accuracy_verbatim": mean(one.verbatim for one in outcomes)}
    by_pymorphy3 = [one.pymorphy3 for one in outcomes]
    return Scores.model_validate(
        {name: value_of(share, len(outcomes)) for name, share in shares.items()}
        | {"items": len(outcomes)}
        | {"accuracy_pymorphy3": None if None in by_pymorphy3 else by_pymorphy3.count(True) / len(outcomes)}
    )


def _language(item: Item) -> str:
    return parse_tag(item.language).language


def _plain(text: str) -> str:
    return normal(text).replace("ё", "е").replace("Ё", "Е")
