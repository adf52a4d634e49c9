"""Whether a table entails a statement, by a table-entailment or NLI checkpoint."""

from typing import Any

from chartproof.chart import Chart
from chartproof.checkpoints import files
from chartproof.checkpoints.loading import Loaded, in_turn, load
from chartproof.checkpoints.tables import flatten, linearize
from chartproof.store import Store

Chances = dict[str, float]  # by the checkpoint's own labels

_MOST_CHARACTERS = 200_000  # more than any classifier takes, and slow to tokenize
_TOO_LONG = "the table and the sentence are longer than it can read"


class UnreadableError(Exception):
    """The model could not see all of its input, and what it would miss could refute the statement."""


class Classifier:
    def __init__(self, name: str, *, cache: bool) -> None:
        files.require(name)
        self.name = name
        self._store = Store("entailments", 1, Chances) if cache else None

    async def classify(self, chart: Chart, statement: str) -> Chances:
        return await in_turn(lambda: self._recall(chart, " ".join(statement.split())))

    def _recall(self, chart: Chart, statement: str) -> Chances:
        table = linearize(chart)
        if len(table) > _MOST_CHARACTERS:
            raise UnreadableError(_TOO_LONG)
        key = [files.fingerprint(files.folder_of(self.name)), table, statement]
        if not (chances := self._store and self._store.get(key)):
            chances = _classify(load(self.name, "classifier"), chart, statement)
            if self._store:
                self._store.put(key, chances)
        return chances


def _classify(loaded: Loaded, chart: Chart, statement: str) -> Chances:
    import torch

    if not loaded.can_spell(statement):  # two names that it cannot spell would look alike
        raise UnreadableError("the sentence has characters that its tokenizer lacks")
    inputs = _encode(loaded, chart, statement)
    if inputs["input_ids"].shape[1] > loaded.room:
        raise UnreadableError(_TOO_LONG)
    with torch.inference_mode():
        [chances] = loaded.model(**inputs).logits.softmax(-1).tolist()
    return {loaded.model.config.id2label[index]: chance for index, chance in enumerate(chances)}


def _encode(loaded: Loaded, chart: Chart, statement: str) -> Any:
    """TAPAS and TAPEX learned from tables with no title."""
    whole = {"truncation": False, "verbose": False, "return_tensors": "pt"}
    if loaded.style == "text":
        return loaded.tokenizer(linearize(chart), statement, **whole)
    if loaded.style == "tapex":
        return loaded.tokenizer(f"{statement} {flatten(chart)}".lower(), **whole)
    import pandas

    header, *rows = chart.to_rows()
    if len(header) * len(rows) > loaded.room:  # each cell takes a token, and this tokenizer is slow
        raise UnreadableError(_TOO_LONG)
    return loaded.tokenizer(table=pandas.DataFrame(rows, columns=header), queries=statement, **whole)
