"""SGD-CLSE, built as section 4 of the CLSE paper says, and its file format."""

import json
from collections import defaultdict
from collections.abc import Hashable, Iterable, Iterator, Sequence
from itertools import cycle, islice
from pathlib import Path
from random import Random
from typing import Literal

from pydantic import Field, ValidationError, field_validator

from chartproof.errors import InputError
from chartproof.frozen import Frozen
from chartproof.grammar.lexicon import Lexicon
from chartproof.grammar.sources import read_file
from chartproof.grammar.tags import parse_tag
from chartproof.localize.dialog.acts import Turn
from chartproof.localize.dialog.entities import Forms, Name, balanced, names_by_type
from chartproof.localize.dialog.sgd import Gap, Pattern, fault, read_patterns

Split = Literal["train", "wt-test", "test"]

LANGUAGES = ("fr", "ru", "mr")  # the paper's, for which names and templates ship

_SEEN: tuple[Split, ...] = ("train", "train", "wt-test")
_UNSEEN: tuple[Split, ...] = ("test", "test", "test")
_DRAWS = 10  # to find a name that the turn does not have yet


class Reference(Frozen):
    text: str = Field(pattern=r"\S")
    by: str = Field(pattern=r"\S")  # who wrote it, which is reported beside any score


class Example(Turn):
    version: Literal[1]
    id: str
    split: Split
    forms: dict[str, Forms] = {}  # by name
    references: list[Reference] = []

    @field_validator("language")
    @classmethod
    def _known(cls, language: str) -> str:
        return parse_tag(language).language


def load(data: Path, languages: Sequence[str], lexicon: Lexicon, seed: int = 0) -> list[Example]:
    """From SGD's folder or an exported file. With no languages: the paper's, or all that the file has."""
    languages = list(dict.fromkeys(parse_tag(language).language for language in languages))
    if data.is_dir():
        return build(data, languages or LANGUAGES, lexicon, seed)
    lines = enumerate(read_file(data).split("\n"), 1)
    examples = [_example(line, number, data) for number, line in lines if line.strip()]
    return [example for example in examples if not languages or example.language in languages]


def build(folder: Path, languages: Sequence[str], lexicon: Lexicon, seed: int) -> list[Example]:
    """Three examples for each triple: two to train on and one to test, or three to test if train lacks it."""
    seen, tested = (_by_triple(read_patterns(folder / name)) for name in ("train", "test"))
    if not (seen or tested):
        raise InputError(
            f"{folder} has no dialogue that names an entity. Give SGD's folder, which holds "
            "train/dialogues_001.json and the like, or an exported benchmark."
        )
    random = Random(seed)
    plan = [(patterns, _SEEN) for patterns in seen.values()]
    plan += [(patterns, _UNSEEN) for triple, patterns in tested.items() if triple not in seen]
    chosen = [
        (f"{pattern.id}-{number}", split, pattern)
        for patterns, splits in plan
        for number, (split, pattern) in enumerate(zip(splits, cycle(random.sample(patterns, len(patterns)))))
    ]
    return [example for language in languages for example in _examples(chosen, language, lexicon, seed)]


def export(examples: Iterable[Example], path: Path) -> None:
    """Never over a file, which may hold translators' work."""
    try:
        with path.open("x", encoding="utf-8") as file:
            for example in examples:
                fields = example.model_dump(exclude_defaults=True)
                line = {
                    "version": example.version,
                    "id": example.id,
                    "english": example.english,
                    "references": [],
                }
                print(json.dumps(line | fields, ensure_ascii=False), file=file)
    except OSError as error:
        raise InputError(
            f"{path} cannot be written: {error.strerror}. Give the path of a new file."
        ) from None


def _by_triple(patterns: Iterable[Pattern]) -> dict[Hashable, list[Pattern]]:
    found: dict[Hashable, list[Pattern]] = defaultdict(list)
    for pattern in patterns:
        found[pattern.turn.triple].append(pattern)
    return found


def _examples(
    chosen: Iterable[tuple[str, Split, Pattern]], language: str, lexicon: Lexicon, seed: int
) -> Iterator[Example]:
    draws = {
        (split, kind): balanced(names, Random(f"{seed} {language} {split} {kind}"))
        for kind, names in names_by_type(language, lexicon).items()
        for split in {*_SEEN, *_UNSEEN}
    }
    for key, split, pattern in chosen:
        names: dict[Gap, Name] = {}
        for action in pattern.turn.actions:
            for value in action.values:
                if value.semantic_type and (action.slot, value.text) not in names:
                    taken = {name.value.text for name in names.values()}
                    offered = islice(draws.get((split, value.semantic_type), ()), _DRAWS)
                    fresh = (name for name in offered if name.value.text not in taken)
                    names[action.slot, value.text] = next(fresh, Name(value, {}))  # else SGD's own
        yield Example(
            **dict(pattern.filled(language, {gap: name.value for gap, name in names.items()})),
            version=1,
            id=f"{language}-{key}",
            split=split,
            forms={name.value.text: name.forms for name in names.values() if name.forms},
        )


def _example(line: str, number: int, path: Path) -> Example:
    try:
        return Example.model_validate_json(line)
    except (ValidationError, InputError) as error:
        cause = fault(error) if isinstance(error, ValidationError) else error
        raise InputError(
            f"Line {number} of {path} is not an example of version 1 ({cause}). Keep the line as it was "
            'exported, and add references as {"text": "...", "by": "..."}.'
        ) from None
