"""The four operations on one chart, built once and shared by the stages of a run."""

from collections import deque
from collections.abc import Iterator, Sequence
from functools import cached_property

from chartproof.chart import Chart
from chartproof.claims.check import Ruling, rule
from chartproof.claims.find import Finding, find
from chartproof.claims.grid import Grid
from chartproof.claims.parse import Parse, Parser, Passage
from chartproof.claims.say import Speaker
from chartproof.claims.sentences import split
from chartproof.claims.voice import English
from chartproof.claims.wording import Wording

_recent: deque["Engine"] = deque(maxlen=4)


class Engine:
    def __init__(self, chart: Chart) -> None:
        self.grid = Grid(chart)
        self.wording = Wording(self.grid)

    @classmethod
    def of(cls, chart: Chart) -> "Engine":
        engine = next((engine for engine in tuple(_recent) if engine.grid.chart is chart), None)
        if engine is None:
            _recent.append(engine := cls(chart))
        return engine

    @cached_property
    def parser(self) -> Parser:
        return Parser(self.grid)

    @cached_property
    def speaker(self) -> Speaker:
        return Speaker(self.wording, English(self.wording))

    @cached_property
    def findings(self) -> list[Finding]:
        return find(self.wording)

    def read(self, sentences: Sequence[str]) -> Iterator[tuple[Passage, Parse]]:
        """For each sentence of a text, where the reader stood before it and what it claims."""
        passage = Passage()
        for sentence in sentences:
            parse, after = self.parser.read(sentence, passage)
            yield passage, parse
            passage = after

    def rule(self, sentence: str, passage: Passage) -> Ruling:
        return rule(self.parser.read(sentence, passage)[0], self.grid)

    def stands_alone(self, text: str) -> bool:
        """Whether a text is one sentence, and true with nothing before it."""
        return len(split(text)) == 1 and self.rule(text, Passage()).verdict == "supported"
