"""The dialogue systems on SGD-CLSE: whether they state each value, and put each name in its right form."""

from collections.abc import Callable, Sequence
from functools import partial
from itertools import product
from pathlib import Path
from random import Random

from chartproof import ledger
from chartproof.checkpoints.files import identity
from chartproof.checkpoints.seq2seq import Seq2Seq
from chartproof.errors import InputError
from chartproof.evaluation import estimates
from chartproof.evaluation.items import Part, digest, distinct, fingerprint, grouped, one_of, part_of
from chartproof.evaluation.overlap import corpus_statistics, require_sacrebleu
from chartproof.evaluation.running import FAILURES, execute, merged_warnings
from chartproof.evaluation.statistics import Statistic, ratio, value_of
from chartproof.evaluation.tasks import Record, Shown, Step, Task
from chartproof.evaluation.utterances import right_names, right_slots
from chartproof.frozen import Frozen
from chartproof.grammar.lexicon import Lexicon, open_lexicon
from chartproof.graphs.stages import Stages, is_unanswered
from chartproof.llm import Client
from chartproof.localize.dialog import benchmark
from chartproof.localize.dialog.benchmark import Example, Reference, Split
from chartproof.localize.dialog.systems import (
    NEED_A_MODEL,
    SYSTEMS,
    FineTuned,
    System,
    Utterance,
    open_system,
)
from chartproof.pipeline import Pipeline
from chartproof.results import Estimate, Progress, PromptRecord, Usage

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


class Said(Record):
    language: str
    split: Split
    english: str
    text: str | None
    slots: list[bool]
    names: list[bool]
    references: list[Reference]
    warnings: list[str]

    def shown(self) -> Shown:
        checks = self.slots + self.names
        merit = sum(checks) / len(checks) if checks else self.text is not None
        detail = f"{sum(checks)} of {len(checks)} values and names are right."
        return Shown(f"{self.english} ({self.language})", self.text or "", merit, detail)


RECORD = Said


def prepare(
    pipeline: Pipeline,
    data: Path,
    *,
    part: Part = "all",
    language: str | None = None,
    limit: int | None = None,
    system: str | Sequence[str] | None = None,
    seed: int = 0,
    templates: Sequence[Path] = (),
    d2t_checkpoint: str | Path | None = None,
) -> Task[Said, DialogEvaluation]:
    stages, own = pipeline.stages, pipeline.settings.lexicon
    lexicon, templates = open_lexicon(own), [Path(path) for path in templates]
    examples = benchmark.load(data, [language] if language else [], lexicon, seed)
    checkpoint = Seq2Seq(str(d2t_checkpoint), stages.settings.max_tokens) if d2t_checkpoint else None
    systems = ([system] if isinstance(system, str) else system) or [
        name
        for name in SYSTEMS
        if stages.client or name not in NEED_A_MODEL or (name == "d2t" and checkpoint)
    ]
    task = _task(examples, systems, lexicon, stages.client, stages, templates, part, limit, checkpoint)
    task.options.update(language=language, seed=seed, lexicon=own and digest(own.expanduser()))
    if checkpoint:
        task.options.update(d2t_checkpoint=identity(checkpoint.name))
    return task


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
    task = _task(examples, systems, lexicon, client, None, templates, part, limit)
    return await execute(task, on_progress=on_progress)


def statistics(records: Sequence[Said]) -> dict[str, Statistic]:
    """Each system's, under its name where there are several."""
    systems = dict.fromkeys(record.system for record in records)
    return {
        f"{system} {name}" if len(systems) > 1 else name: statistic
        for system in systems
        for name, statistic in _statistics(records, system).items()
    }


def _task(
    examples: Sequence[Example],
    systems: Sequence[str],
    lexicon: Lexicon,
    client: Client | None,
    stages: Stages | None,
    templates: Sequence[Path],
    part: Part,
    limit: int | None,
    checkpoint: Seq2Seq | None = None,
) -> Task[Said, DialogEvaluation]:
    """`limit` is for each language and split. Templates use no frames here, so that a guess is marked."""
    one_of("part", part, Part)
    languages, systems = dict.fromkeys(example.language for example in examples), list(dict.fromkeys(systems))
    groups = [_chosen(examples, *key, part, limit) for key in product(languages, TESTED)]
    if not any(groups):
        raise InputError("There are no items to test on. Check the data, the part and the language.")
    if any(example.references for group in groups for example in group):
        require_sacrebleu()  # before any request is paid for
    how = partial(open_system, lexicon=lexicon, client=client, templates=templates, examples=examples)
    with ledger.recording() as opening:
        opened = {key: how(*key, frames=False, checkpoint=checkpoint) for key in product(systems, languages)}

    async def estimate(system: System, example: Example) -> Estimate:
        if stages is None or isinstance(system, FineTuned):
            return Estimate()
        return await estimates.of_request(stages, system.say(example))

    return Task(
        stage="dialog",
        activity="localize",
        record=Said,
        result=DialogEvaluation,
        steps=[
            Step(
                1,
                partial(_say, name, opened[name, example.language], own_id, example, lexicon),
                partial(estimate, opened[name, example.language], example),
            )
            for group, name in product(groups, systems)
            for own_id, example in zip(distinct(example.id for example in group), group, strict=True)
        ],
        measure=partial(_measure, notes=opening.warnings),
        data_hash=digest(list(map(fingerprint, examples))),
        options={"part": part, "limit": limit, "system": systems, "templates": list(map(digest, templates))},
        stages=stages,
        client=client,
        workers=(stages.settings.concurrency if stages else 8) if client else 1,
    )


def _chosen(
    examples: Sequence[Example], language: str, split: Split, part: Part, limit: int | None
) -> list[Example]:
    group = [
        example
        for example in examples
        if (example.language, example.split) == (language, split) and part in ("all", part_of(example.id))
    ]
    return Random(0).sample(group, limit) if limit and limit < len(group) else group


async def _say(name: str, system: System, own_id: str, example: Example, lexicon: Lexicon) -> list[Said]:
    with ledger.recording() as entries:
        utterance = await system.say(example)
    ledger.current().prompts += entries.prompts
    said = utterance or Utterance("")
    record = Said(
        id=f"{example.language} {example.split} {own_id}",
        digest=fingerprint(example),
        chart=digest([example.service, sorted(example.triple[1])]),  # turns of one shape share a template
        part=part_of(example.id),
        system=name,
        failed=is_unanswered(entries.usage),
        language=example.language,
        split=example.split,
        english=example.english,
        text=utterance and utterance.text,
        slots=[right for right in right_slots(example, said, lexicon) if right is not None],
        names=list(right_names(example, said)),
        references=example.references,
        warnings=entries.warnings,
    )
    return [record]


def _measure(records: Sequence[Said], entries: ledger.Ledger, *, notes: list[str]) -> DialogEvaluation:
    """Failures are passed on under their system's name, and other warnings are counted."""
    groups = grouped(records, lambda record: (record.system, record.language, record.split))
    entries.warnings += notes
    for (system, language, split), group in groups.items():
        label, own = f"{system}, {language} {split}", merged_warnings(record.warnings for record in group)
        failures = [warning for warning in own if FAILURES.fullmatch(warning)]
        entries.warnings += [f"{label}: {failure}" for failure in failures]
        if doubts := len(own) - len(failures):
            entries.warn(f"{label}: forms guessed, or words left in English: {doubts}.")
    return DialogEvaluation(scores=list(map(_scores, groups.values())), **vars(entries))


def _statistics(records: Sequence[Said], system: str) -> dict[str, Statistic]:
    def share(checks: Callable[[Said], list[bool]]) -> Statistic:
        own = [checks(record) if record.system == system else [] for record in records]
        return ratio(map(sum, own), map(len, own))

    references = [[one.text for one in record.references if record.system == system] for record in records]
    return {
        "slot_accuracy": share(lambda record: record.slots),
        "name_form_accuracy": share(lambda record: record.names),
        "share_answered": share(lambda record: [record.text is not None]),
        **corpus_statistics([record.text or "" for record in records], references, tokenize="intl"),
    }


def _scores(group: Sequence[Said]) -> Scores:
    figures = {name: value_of(one, len(group)) for name, one in _statistics(group, group[0].system).items()}
    return Scores(
        language=group[0].language,
        system=group[0].system,
        split=group[0].split,
        items=len(group),
        answered=sum(record.text is not None for record in group),
        slots=sum(len(record.slots) for record in group),
        slots_right=sum(sum(record.slots) for record in group),
        slot_accuracy=figures["slot_accuracy"],
        names=sum(len(record.names) for record in group),
        names_right=sum(sum(record.names) for record in group),
        name_form_accuracy=figures["name_form_accuracy"],
        referenced=sum(bool(record.references) for record in group),
        references_by=sorted({reference.by for record in group for reference in record.references}),
        bleu=figures.get("bleu"),
        chrf=figures.get("chrf"),
    )
