"""One reply on its way to the reader: cut, judged, edited and recorded."""

import asyncio
from collections.abc import Sequence
from typing import Any

from chartproof import ledger
from chartproof.chart import Chart
from chartproof.graphs.drafts import faithfulness
from chartproof.graphs.stages import Stages
from chartproof.guard.cutting import Cutter, Piece
from chartproof.guard.editing import Edit, Editor, Outcome, Policy
from chartproof.guard.judging import Judge, Judged
from chartproof.guard.words import WORDS

MOST_PROBLEMS = 20  # told to a model that is asked again


class Review:
    def __init__(self, stages: Stages, chart: Chart, policy: Policy) -> None:
        self._chart, self._policy = chart, policy
        self._judge = Judge(stages, chart)
        self._editor = Editor(self._judge.engine, policy)
        self._sentences: list[tuple[Judged, Outcome]] = []
        self.cutter = Cutter()
        self.edits: list[Edit] = []
        self.spent = ledger.Ledger()

    async def release(self, pieces: Sequence[Piece]) -> list[str]:
        """What to show for the pieces that the cutter gave."""
        with ledger.recording() as entries:
            entries.usage, entries.warnings = self.spent.usage, self.spent.warnings
            judged = await self._judge.judge(pieces)
        self.spent = entries
        return await asyncio.to_thread(self._edit, judged)

    async def finish(self) -> list[str]:
        shown = await self.release(self.cutter.flush())
        self.edits.append(self._editor.finish(self.cutter.rest()))
        return shown + [self.edits[-1].shown] * bool(self.edits[-1].shown)

    def _edit(self, sentences: Sequence[Judged]) -> list[str]:
        done = len(self.edits)
        for judged in sentences:
            outcome, edit = self._editor.edit(judged)
            self._sentences.append((judged, outcome))
            self.edits += [edit] if edit else []
        return [edit.shown for edit in self.edits[done:]]

    @property
    def problems(self) -> list[Judged]:
        """The sentences worth asking again for. A critic's failure is none of the model's doing."""
        causes = ("not_understood", "not_in_chart") if self._policy.unverified == "drop" else ()
        return [
            judged
            for judged, _ in self._sentences
            if judged.judgement.verdict == "refuted" or judged.judgement.cause in causes
        ]

    def feedback(self) -> str:
        lines = (
            WORDS["feedback"]["problem"].format(sentence=piece.text, **dict(judgement))
            for piece, judgement, *_ in self.problems[:MOST_PROBLEMS]
        )
        return str(WORDS["feedback"]["request"]).format(problems="\n".join(lines))

    def record(self, attempts: int = 1) -> dict[str, Any]:
        """Plain JSON, which any checkpointer can store."""
        return {
            "version": 1,
            "faithfulness": faithfulness([judged.judgement for judged, _ in self._sentences]),
            "sentences": [
                {
                    "text": judged.piece.text,
                    **judged.judgement.model_dump(include={"verdict", "cause", "reason"}),
                    "outcome": outcome,
                }
                for judged, outcome in self._sentences
            ],
            "attempts": attempts,
            "usage": self.spent.usage.model_dump(),
            "warnings": list(dict.fromkeys([*self._chart.warnings, *self.spent.warnings])),
        }
