"""The critic that needs no model: it parses each sentence and does the arithmetic."""

from collections.abc import Sequence

from chartproof.chart import Chart
from chartproof.claims.check import rule
from chartproof.claims.correct import correction
from chartproof.claims.engine import Engine
from chartproof.claims.find import gists
from chartproof.claims.parse import Passage
from chartproof.claims.parse.anaphora import leans_back
from chartproof.results import Judgement

CONTEXT_SENTENCES = 3


class CodeCritic:
    def __init__(self, chart: Chart) -> None:
        self._engine = Engine.of(chart)
        self._judged: dict[tuple[str, Passage], tuple[Judgement, Passage]] = {}

    def judge_all(self, sentences: Sequence[str]) -> list[Judgement]:
        """Judge the sentences of one text, each in the light of those before it."""
        judgements, passage = [], Passage()
        for sentence in sentences:
            key = sentence, passage
            if key not in self._judged:
                self._judged[key] = self._judge(sentence, passage)
            judgement, passage = self._judged[key]
            judgements.append(judgement)
        return judgements

    def _judge(self, sentence: str, passage: Passage) -> tuple[Judgement, Passage]:
        engine = self._engine
        parse, after = engine.parser.read(sentence, passage)
        ruling = rule(parse, engine.grid)
        judgement = ruling.judgement(engine.wording)
        if ruling.verdict == "refuted" and (mended := correction(sentence, parse, ruling, passage, engine)):
            judgement = judgement.model_copy(update={"correction": mended})
        return judgement, after

    def contexts(self, sentences: Sequence[str]) -> list[str]:
        """For each sentence, the earlier text that it cannot be understood without."""
        contexts: list[str] = []
        needed: list[str] = []
        for at, (passage, parse) in enumerate(self._engine.read(sentences)):
            leans = at and leans_back(sentences[at], parse, self._engine.grid)
            needed = [*needed, sentences[at - 1]][-CONTEXT_SENTENCES:] if leans else []
            frames = [frame.text for frame in passage.frames if frame.text and frame.text not in needed]
            contexts.append("\n".join([*frames, *needed]))
        return contexts

    def coverage(self, sentences: Sequence[str]) -> float:
        """The share of the chart's findings that a text makes, each weighed by its salience."""
        engine, grid = self._engine, self._engine.grid
        said = {
            gist
            for _, parse in engine.read(sentences)
            for claim in parse.claims
            for gist in gists(claim, grid)
        }
        covered = 0.0
        for finding in engine.findings:
            wanted = {gist for claim in finding.claims for gist in gists(claim, grid)}
            covered += finding.salience * len(wanted & said) / len(wanted)
        return covered / sum(finding.salience for finding in engine.findings)
