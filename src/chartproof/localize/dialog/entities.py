"""The names that fill the benchmark's slots, drawn evenly across linguistic signatures."""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from functools import cache
from itertools import cycle
from random import Random
from typing import NamedTuple

from chartproof.grammar.entities import Features
from chartproof.grammar.lexicon import Lexicon
from chartproof.localize.dialog.acts import Value, data_file, table

Forms = dict[
    str, list[str]
]  # the right ones, by what is asked: "in", "genitive", "de", or "" for the bare name


class Name(NamedTuple):
    value: Value
    forms: Forms


def names_by_type(language: str, lexicon: Lexicon) -> dict[str | None, list[Name]]:
    """CLSE's names of each type that it has, or else the shipped ones. CLSE has no forms to compare with."""
    shipped = _by_type(shipped_names(language))
    forms = {(kind, name.value.text): name.forms for kind, names in shipped.items() for name in names}
    corpus = (
        Name(
            Value(text=entity.name, **entity.model_dump(include={"semantic_type", "features", "signature"})),
            forms.get((entity.semantic_type, entity.name), {}),
        )
        for source, entity in lexicon.entities(language)
        if source == "clse"
    )
    return shipped | _by_type(corpus)


@cache
def shipped_names(language: str) -> list[Name]:
    if not data_file(language, "entities").is_file():
        return []
    tables = table(language, "entities")
    return [
        Name(
            Value(
                text=text,
                semantic_type=kind,
                features=Features(
                    **{k: v for mark in marks.split() for k, v in tables["marks"][mark].items()}
                ),
                signature=marks,
            ),
            {"": [text]} | {ask: form.split("|") for ask, form in zip(group["asks"], forms, strict=True)},
        )
        for kind, group in tables["types"].items()
        for text, marks, *forms in group["names"]
    ]


def balanced(names: Sequence[Name], random: Random) -> Iterator[Name]:
    """Without end: each signature in turn, and each of a signature's names in turn."""
    groups = defaultdict(list)
    for name in random.sample(names, len(names)):
        groups[name.value.signature].append(name)
    return map(next, cycle([cycle(group) for group in groups.values()]))


def _by_type(names: Iterable[Name]) -> dict[str | None, list[Name]]:
    found = defaultdict(list)
    for name in names:
        found[name.value.semantic_type].append(name)
    return dict(found)
