"""The pipeline's critic, a sentence at a time: the reader's place is kept, so nothing is judged twice."""

import asyncio
from collections import deque
from collections.abc import Sequence
from typing import NamedTuple

from chartproof import ledger
from chartproof.chart import Chart
from chartproof.claims.check import rule
from chartproof.claims.correct import correction
from chartproof.claims.engine import Engine
from chartproof.claims.parse import Passage
from chartproof.claims.parse.anaphora import points_back
from chartproof.critics.code import CONTEXT_SENTENCES
from chartproof.errors import ChartproofError
from chartproof.graphs import cascade
from chartproof.graphs.guard import unstreamed
from chartproof.graphs.stages import Stages
from chartproof.guard.cutting import Piece
from chartproof.guard.words import WORDS, is_talk
from chartproof.results import Cause, Judgement


class Judged(NamedTuple):
    piece: Piece
    judgement: Judgement
    passage: Passage | None = None  # where the reader stood; None for talk and code, which are skipped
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
                return judged._replace(judgement=await unstreamed(lambda: self._ask(judged)))

        open_ones = {at: judged for at, judged in enumerate(by_code) if self._is_open(judged)}
        settled = dict(zip(open_ones, await asyncio.gather(*map(settle, open_ones.values())), strict=True))
        return [settled.get(at, judged) for at, judged in enumerate(by_code)]

    def _read(self, piece: Piece) -> Judged:
        if piece.is_code:
            return Judged(piece, _unverified("not_understood", WORDS["reasons"]["code"]))
        engine, text, passage = self.engine, piece.text, self._passage
        parse, after = engine.parser.read(text, passage)
        ruling = rule(parse, engine.grid)
        own = [term for term in parse.terms if term.start >= parse.offset]
        if ruling.cause in cascade.OPEN_CAUSES and is_talk(text, own):
            return Judged(piece, _unverified("no_claim", WORDS["reasons"]["talk"]))
        judgement = ruling.judgement(engine.wording)
        if ruling.verdict == "refuted":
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

    async def _ask(self, judged: Judged) -> Judgement:
        text = judged.piece.text
        sentences = [text] if self._stages.paper else [*judged.earlier, text]
        try:
            [[*_, answer]] = await cascade.judge(self._stages, self._chart, [sentences], only={text})
        except ChartproofError as failure:  # the reader still gets what code could check
            ledger.current().count_failure("judgement", str(failure))
            return _unverified("critic_failed", WORDS["reasons"]["failed"].format(cause=failure))
        # Code that saw only the nearest sentences must not overrule code that saw them all.
        return judged.judgement if answer.critic == "code" else answer


def _unverified(cause: Cause, reason: str) -> Judgement:
    return Judgement(verdict="unverified", cause=cause, score=0, reason=reason)
