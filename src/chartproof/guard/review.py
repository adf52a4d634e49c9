"""One reply on its way to the reader: cut, judged, edited, localized, spliced and recorded."""

import asyncio
from collections.abc import Sequence
from typing import Any

from chartproof import ledger
from chartproof.chart import Chart
from chartproof.graphs.drafts import faithfulness
from chartproof.graphs.stages import Stages
from chartproof.guard.cutting import Cutter, Piece
from chartproof.guard.editing import Edited, Editor, Policy
from chartproof.guard.judging import Judge, Judged
from chartproof.guard.splicing import Edit, Splicer
from chartproof.guard.words import WORDS

MOST_PROBLEMS = 20  # told to a model that is asked again


class Review:
    def __init__(self, stages: Stages, chart: Chart, policy: Policy) -> None:
        self._chart, self._policy = chart, policy
        self._judge = Judge(stages, chart)
        self._editor = Editor(self._judge.engine, policy)
        self._localizer = None
        if policy.language != "en":
            from chartproof.guard.localizing import Localizer  # English needs no grammar

            self._localizer = Localizer(stages, self._judge, policy.language)
        self._splicer = Splicer(chart)
        self._sentences: list[Edited] = []
        self.cutter = Cutter()
        self.edits: list[Edit] = []
        self.spent = ledger.Ledger()

    async def release(self, pieces: Sequence[Piece]) -> list[str]:
        """What to show for the pieces that the cutter gave."""
        with ledger.recording() as entries:
            entries.usage, entries.warnings = self.spent.usage, self.spent.warnings
            judged = await self._judge.judge(pieces)
            sentences = await asyncio.to_thread(lambda: list(map(self._editor.edit, judged)))
            if self._localizer:
                sentences = await self._localizer.localize(sentences)
        self.spent = entries
        self._sentences += sentences
        edits = [edit for one in sentences for edit in self._splicer.add(one.judged.piece, one.shown)]
        self.edits += edits
        return [edit.shown for edit in edits]

    async def finish(self, *, is_answer: bool = True) -> list[str]:
        """An answer is never left empty. What goes with a call for tools may be."""
        released = await self.release(self.cutter.flush())
        source, shown = self._splicer.finish(self.cutter.rest())
        claims = [sentence for sentence in self._sentences if sentence.is_claim]
        if is_answer and claims and not any(claim.text for claim in claims):
            shown = (shown.rstrip() + "\n\n") * self._splicer.has_shown + self._policy.wording["fallback"]
        elif is_answer and not self._splicer.has_shown:  # talk alone, which has no translation
            shown, self._sentences = source, [one._replace(outcome="kept") for one in self._sentences]
        self.edits.append(Edit(source, shown))
        return released + [shown] * bool(shown)

    @property
    def problems(self) -> list[Judged]:
        """The sentences worth asking again for. A critic's failure is none of the model's doing."""
        causes = ("not_understood", "not_in_chart") if self._policy.unverified == "drop" else ()
        return [
            judged
            for judged, *_ in self._sentences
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
            "faithfulness": faithfulness([judged.judgement for judged, *_ in self._sentences]),
            "sentences": [
                {
                    "text": judged.piece.text,
                    **judged.judgement.model_dump(include={"verdict", "cause", "reason"}),
                    "outcome": outcome,
                }
                for judged, outcome, *_ in self._sentences
            ],
            "attempts": attempts,
            "usage": self.spent.usage.model_dump(),
            "warnings": list(dict.fromkeys([*self._chart.warnings, *self.spent.warnings])),
        }
