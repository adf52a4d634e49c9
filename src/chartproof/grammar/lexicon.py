"""What is known of names, in order of trust: the caller, the user's lexicon, CLSE, the built-in lexicon."""

import os
from collections import defaultdict
from collections.abc import Iterable, Sequence
from functools import cache, lru_cache
from itertools import count
from pathlib import Path
from typing import NamedTuple

from chartproof.errors import InputError
from chartproof.grammar.builtin import builtin, builtins, of_type
from chartproof.grammar.corpus import corpus_path, stored_rows
from chartproof.grammar.entities import Ask, Entity, Features, Source
from chartproof.grammar.language import message
from chartproof.grammar.sources import Row, read_lexicon

Stamp = tuple[int, int, int] | None  # changes when its file does

_SERIALS = count()


class Entry(NamedTuple):
    source: Source
    entity: Entity


class Lexicon:
    """The lexicons as they were when it was opened. It never changes, so what comes of it can be cached."""

    def __init__(self, own: Iterable[Entity] = (), corpus: Path | None = None) -> None:
        self._own: dict[tuple[str, str], list[Entity]] = defaultdict(list)
        for entity in own:
            self._own[entity.language, entity.name].append(entity)
        self._corpus = corpus
        self.serial = next(_SERIALS)  # a cache's key, which does not keep an old lexicon in memory
        self._rows = cache(self._read_rows)

    def entries(self, given: Entity, ask: Ask | None = None) -> list[Entry]:
        """What each source says of the entity, the most trusted first. A relation says that it is a place."""
        name, language, kind = given.name, given.language, given.semantic_type
        own = _of_variety(self._own.get((language, name), ()), given.features.variety)
        rows = self._rows(language).get(name, ())
        found: dict[Source, Entity | None] = {}
        found["lexicon"] = _meant(own, kind)
        kind = kind or _type(found["lexicon"])  # a namesake of another type must not fill the gaps
        found["clse"] = _meant([row.entity() for row in rows], kind)
        found["builtin"] = builtin(name, language, kind or _type(found["clse"]))
        if ask and ask.relation and not kind and not any(found.values()):
            found["builtin"] = builtin(name, language, "Place")
        return [Entry(source, entity) for source, entity in found.items() if entity]

    def complete(self, given: Entity, ask: Ask | None = None) -> Entity:
        """The entity with all that is known of it."""
        return merged(given, [entry.entity for entry in self.entries(given, ask)])

    def entities(self, language: str) -> list[Entry]:
        """Every entity of a language, the most trusted first."""
        return [
            *(
                Entry("lexicon", entity)
                for key, own in self._own.items()
                if key[0] == language
                for entity in own
            ),
            *(Entry("clse", row.entity()) for rows in self._rows(language).values() for row in rows),
            *(Entry("builtin", entity) for entity in builtins(language)),
        ]

    def _read_rows(self, language: str) -> dict[str, list[Row]]:
        by_name = defaultdict(list)
        for row in stored_rows(self._corpus, language) if self._corpus else ():
            by_name[row.name].append(row)
        return by_name


def merged(given: Entity, others: Sequence[Entity]) -> Entity:
    """The entity, with each of the others in turn filling in what is still unknown."""
    features = Features()
    for entity in (given, *others):
        features = features.over(entity.features)
    details = {
        field: next(filter(None, (getattr(entity, field) for entity in (given, *others))), None)
        for field in ("semantic_type", "signature", "id")
    }
    return given.model_copy(update=details | {"features": features})


def _of_variety(namesakes: Sequence[Entity], variety: str | None) -> list[Entity]:
    """Those of this variety, then those of none. If none is asked for, any serves."""
    fitting = [entity for entity in namesakes if not variety or entity.features.variety in (None, variety)]
    return sorted(fitting, key=lambda entity: entity.features.variety != variety)


def _meant(namesakes: Sequence[Entity], semantic_type: str | None) -> Entity | None:
    by_type: dict[str | None, Entity] = {}
    for entity in namesakes:
        by_type.setdefault(entity.semantic_type, entity)
    return of_type(by_type, semantic_type)


def _type(entity: Entity | None) -> str | None:
    return entity.semantic_type if entity else None


def open_lexicon(path: "str | os.PathLike[str] | Lexicon | None" = None) -> Lexicon:
    """The lexicons as they are on disk now. With no path, the `lexicon` setting names the user's own."""
    if isinstance(path, Lexicon):
        return path
    if path is None:
        path = os.environ.get("CHARTPROOF_LEXICON") or _setting(_stamp("chartproof.toml"))
    elif not isinstance(path, str | os.PathLike):
        raise InputError(message("lexicon_type", kind=type(path).__name__))
    own = os.path.expanduser(path) if path else None  # noqa: PTH111
    corpus = corpus_path()
    return _open(own, _stamp(own) if own else None, corpus, _stamp(corpus))


@lru_cache(8)
def _open(own: str | None, _: Stamp, corpus: Path, imported: Stamp) -> Lexicon:
    return Lexicon(read_lexicon(Path(own)) if own else (), corpus if imported else None)


@lru_cache(8)
def _setting(settings_file: Stamp) -> Path | None:
    if settings_file is None:
        return None
    from chartproof.settings import Settings

    return Settings.load().lexicon


def _stamp(path: str | Path) -> Stamp:
    try:
        status = os.stat(path)  # noqa: PTH116 (making a Path takes as long as rendering a template)
    except (OSError, ValueError):
        return None
    return status.st_ino, status.st_mtime_ns, status.st_size
