"""The dialogue systems on SGD-CLSE: whether they state each value, and put each name in its right form."""

import asyncio
import re
import zlib
from collections.abc import Callable, Iterator, Sequence
from itertools import product, zip_longest
from pathlib import Path
from random import Random

from chartproof import ledger
from chartproof.errors import InputError
from chartproof.evaluation.items import Part
from chartproof.frozen import Frozen
from chartproof.grammar.lexicon import Lexicon
from chartproof.llm import Client
from chartproof.localize.dialog.acts import table
from chartproof.localize.dialog.benchmark import Example, Split
from chartproof.localize.dialog.entities import Forms
from chartproof.localize.dialog.facts import holds, states
from chartproof.localize.dialog.systems import System, Utterance, open_system
from chartproof.results import Progress, PromptRecord, Usage

TESTED: tuple[Split, ...] = ("wt-test", "test")


class Scores(Frozen):
    language: str
    system: str
    split: Split
    items: int
    answered: int
    slots: int
    slots_right: int
    slot_accuracy: float | None
    names: int
    names_right: int
    name_form_accuracy: float | None
    referenced: int
    references_by: list[str]
    bleu: float | None
    chrf: float | None


class DialogEvaluation(Frozen):
    scores: list[Scores]
    usage: Usage
    prompts: list[PromptRecord]
    warnings: list[str]


async def evaluate(
    examples: Sequence[Example],
    systems: Sequence[str],
    lexicon: Lexicon,
    client: Client | None = None,
    *,
    templates: Sequence[Path] = (),
    part: Part = "all",
    limit: int | None = None,
    on_progress: Callable[[Progress], None] = lambda event: None,
) -> DialogEvaluation:
    """`limit` is for each language and split. Templates use no frames here, so that a guess is marked."""
    languages = dict.fromkeys(example.language for example in examples)
    groups = {key: _chosen(examples, *key, part, limit) for key in product(languages, TESTED)}
    if not (groups := {key: group for key, group in groups.items() if group}):
        raise InputError("There are no items to test on. Check the data, the part and the language.")
    if any(example.references for group in groups.values() for example in group):
        _overlap(["."], [["."]])  # a missing extra is reported before any request is paid for
    scores = []
    with ledger.recording() as entries:
        opened = {
            (language, name): open_system(
                name,
                language,
                lexicon=lexicon,
                client=client,
                templates=templates,
                examples=examples,
                frames=False,
            )
            for language, name in product(languages, systems)
        }
        runs = [(key, name) for key in groups for name in dict.fromkeys(systems)]
        for done, ((language, split), name) in enumerate(runs):
            on_progress(Progress(stage="localize", done=done, total=len(runs)))
            group = groups[language, split]
            said = await _run(opened[language, name], group, f"{name}, {language} {split}")
            scores.append(_scores(name, group, said, lexicon))
    return DialogEvaluation(scores=scores, **vars(entries))


def _chosen(
    examples: Sequence[Example], language: str, split: Split, part: Part, limit: int | None
) -> list[Example]:
    group = [
        example
        for example in examples
        if (example.language, example.split) == (language, split)
        and part in ("all", "tune" if zlib.crc32(example.id.encode()) % 3 else "held-out")
    ]
    return Random(0).sample(group, limit) if limit and limit < len(group) else group


async def _run(system: System, group: Sequence[Example], label: str) -> list[Utterance | None]:
    """Failures are passed on under the label, and other warnings are counted."""
    with ledger.recording() as entries:
        said = await asyncio.gather(*map(system.say, group))
    whole = ledger.current()
    whole.usage += entries.usage
    for prompt in entries.prompts:
        whole.use(prompt)
    failures = [warning for warning in entries.warnings if re.match(r"\d+ \w+ failed: ", warning)]
    whole.warnings += [f"{label}: {failure}" for failure in failures]
    if doubts := len(entries.warnings) - len(failures):
        whole.warn(f"{label}: forms guessed, or words left in English: {doubts}.")
    return said


def _scores(
    system: str, group: Sequence[Example], said: Sequence[Utterance | None], lexicon: Lexicon
) -> Scores:
    pairs = [(example, one or Utterance("")) for example, one in zip(group, said, strict=True)]
    slots = [right for pair in pairs for right in _slots(*pair, lexicon) if right is not None]
    names = [right for pair in pairs for right in _names(*pair)]
    referenced = [(example, one) for example, one in pairs if example.references]
    references = [[reference.text for reference in example.references] for example, _ in referenced]
    bleu, chrf = _overlap([one.text for _, one in referenced], references) if referenced else (None, None)
    return Scores(
        language=group[0].language,
        system=system,
        split=group[0].split,
        items=len(group),
        answered=sum(one is not None for one in said),
        slots=len(slots),
        slots_right=sum(slots),
        slot_accuracy=sum(slots) / len(slots) if slots else None,
        names=len(names),
        names_right=sum(names),
        name_form_accuracy=sum(names) / len(names) if names else None,
        referenced=len(referenced),
        references_by=sorted({reference.by for example in group for reference in example.references}),
        bleu=bleu,
        chrf=chrf,
    )


def _slots(example: Example, said: Utterance, lexicon: Lexicon) -> Iterator[bool | None]:
    for role, value in example.slot_values():
        forms = [form for right in example.forms.get(value.text, {}).values() for form in right]
        yield states(said.text, role, value, example.language, lexicon, forms)


def _names(example: Example, said: Utterance) -> Iterator[bool]:
    """A name is scored where its right form is known: for what a template asks, or else for any use."""
    for name, forms in example.forms.items():
        if said.asks is None:
            yield _in_a_right_form(said.text, forms, example.language)
        elif all(ask in forms for ask in said.asks.get(name, ())):
            asks = said.asks.get(name, [""])
            yield all(any(holds(said.text, form) for form in forms.get(ask, [name])) for ask in asks)


def _in_a_right_form(text: str, forms: Forms, language: str) -> bool:
    """For free wording: one of the forms, with no preposition before it but its own."""
    prepositions = table("words")["prepositions"].get(language, ())
    return any(
        holds(text, form) and not any(holds(text, f"{word} {form}") for word in prepositions)
        for right in forms.values()
        for form in right
    )


def _overlap(texts: Sequence[str], references: Sequence[Sequence[str]]) -> tuple[float, float]:
    """BLEU and chrF, from 0 to 1 as in the paper."""
    try:
        from sacrebleu import BLEU, CHRF
    except ImportError:
        raise InputError("BLEU and chrF need sacrebleu. Install it: pip install 'chartproof[eval]'") from None
    streams = list(zip_longest(*references))  # sacrebleu skips a None
    return (
        BLEU(tokenize="intl").corpus_score(texts, streams).score / 100,
        CHRF().corpus_score(texts, streams).score / 100,
    )
