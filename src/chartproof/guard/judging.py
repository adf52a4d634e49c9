"""The pipeline's critic, a sentence at a time: the reader's place is kept, so nothing is judged twice."""

import asyncio
import re
from collections import deque
from collections.abc import Sequence
from copy import copy
from functools import lru_cache
from typing import NamedTuple

from chartproof import ledger
from chartproof.chart import Chart
from chartproof.claims.check import rule
from chartproof.claims.correct import correction
from chartproof.claims.engine import Engine
from chartproof.claims.parse import Passage
from chartproof.claims.parse.anaphora import points_back
from chartproof.claims.parse.chat import is_foreign
from chartproof.claims.parse.link import Linker
from chartproof.claims.parse.passage import LONGEST_SENTENCE
from chartproof.claims.parse.terms import Term, Word
from chartproof.claims.sentences import marker_of
from chartproof.critics.code import CONTEXT_SENTENCES
from chartproof.errors import ChartproofError
from chartproof.graphs import cascade
from chartproof.graphs.guard import unstreamed
from chartproof.graphs.stages import Stages
from chartproof.guard.cutting import Piece
from chartproof.guard.words import WORDS
from chartproof.results import Cause, Judgement

_linker = lru_cache(maxsize=4)(Linker)


class Judged(NamedTuple):
    piece: Piece
    judgement: Judgement
    passage: Passage | None = None  # where the reader stood; None for code, which is skipped
    earlier: tuple[str, ...] = ()  # what a voter may need to understand it
    points_back: bool = False


class Judge:
    def __init__(self, stages: Stages, chart: Chart) -> None:
        self._stages, self._chart = stages, chart
        self._passage = Passage()
        self._recent: deque[str] = deque(maxlen=CONTEXT_SENTENCES)
        self.engine = Engine.of(chart)

    async def judge(self, pieces: Sequence[Piece]) -> list[Judged]:
        by_code = await asyncio.to_thread(lambda: [self._read(piece) for piece in pieces])
        limit = asyncio.Semaphore(self._stages.settings.concurrency)

        async def settle(judged: Judged) -> Judged:
            async with limit:
                return judged._replace(judgement=await self.ask(judged.piece.text, judged.earlier))

        open_ones = {at: judged for at, judged in enumerate(by_code) if self._is_open(judged)}
        settled = dict(zip(open_ones, await asyncio.gather(*map(settle, open_ones.values())), strict=True))
        return [settled.get(at, judged) for at, judged in enumerate(by_code)]

    async def ask(self, text: str, earlier: Sequence[str]) -> Judgement:
        """The other critic's verdict. Code, which would see only the nearest sentences here, has no say."""
        stages = copy(self._stages)
        stages.code_first = False
        texts = [[text] if stages.paper else [*earlier, text]]
        try:
            [[*_, answer]] = await unstreamed(lambda: cascade.judge(stages, self._chart, texts, only={text}))
        except ChartproofError as failure:  # the reader still gets what code could check
            ledger.current().count_failure("judgement", str(failure))
            return _unverified("critic_failed", WORDS["reasons"]["failed"].format(cause=failure))
        return answer

    def link(self, text: str) -> list[Term]:
        return _linker(self.engine.grid).link(text[:LONGEST_SENTENCE])

    def is_english(self, text: str) -> bool:
        """Labels and numbers alone are in no language."""
        terms = self.link(text)
        words = " ".join(text[term.start : term.end] for term in terms if isinstance(term, Word))
        return bool(re.search("[A-Za-z]", words)) and not is_foreign(text, terms)

    def _read(self, piece: Piece) -> Judged:
        if piece.is_code:
            return Judged(piece, _unverified("not_understood", WORDS["reasons"]["code"]))
        engine, text, passage = self.engine, piece.text, self._passage
        if text == marker_of(text):
            return Judged(piece, _unverified("not_understood", WORDS["reasons"]["number"]))
        parse, after = engine.parser.read(text, passage)
        ruling = rule(parse, engine.grid)
        judgement = ruling.judgement(engine.wording)
        if ruling.cause == "no_claim" and is_foreign(text, self.link(text)):  # such as a bare heading
            judgement = _unverified("not_understood", WORDS["reasons"]["foreign"])
        elif ruling.verdict == "refuted":
            mended = correction(text, parse, ruling, passage, engine)
            judgement = judgement.model_copy(update={"correction": mended})
        frames = [frame.text for frame in passage.frames if frame.text not in self._recent]
        judged = Judged(piece, judgement, passage, (*frames, *self._recent), points_back(parse))
        self._passage = after
        self._recent.append(text)
        return judged

    def _is_open(self, judged: Judged) -> bool:
        cause = judged.judgement.cause
        if self._stages.critic is None or judged.passage is None or cause == "no_claim":
            return False
        return cause in cascade.OPEN_CAUSES or not self._stages.code_first


def _unverified(cause: Cause, reason: str) -> Judgement:
    return Judgement(verdict="unverified", cause=cause, score=0, reason=reason)
