"""From judged sentences to the text that the reader sees, without taking back any that was shown."""

import re
from collections.abc import Mapping
from dataclasses import dataclass
from typing import Literal, NamedTuple

from chartproof.claims.engine import Engine
from chartproof.claims.parse import Passage
from chartproof.critics.repair import refit, repair
from chartproof.guard.cutting import Piece
from chartproof.guard.judging import Judged
from chartproof.results import Sentence

Outcome = Literal["kept", "marked", "corrected", "removed"]

_REASON = re.compile(r"( ?)\{reason}")
_SHOWN = Piece("", "x")  # stands for all that has been released


@dataclass(frozen=True)
class Policy:
    action: Literal["repair", "annotate", "retry"]
    unverified: Literal["mark", "drop", "keep"]
    wording: Mapping[str, str]


class Edit(NamedTuple):
    """A stretch of the reply, and what is shown in its place."""

    source: str
    shown: str


class Editor:
    def __init__(self, engine: Engine, policy: Policy) -> None:
        self._engine, self._policy = engine, policy
        self._passage = Passage()  # of a reader of what is shown
        self._dropped: list[Piece] = []  # since the last sentence shown
        self._last: Outcome = "kept"  # of the last sentence that made a claim
        self._disturbed = self._has_shown = self._has_answered = False

    def edit(self, judged: Judged) -> tuple[Outcome, Edit | None]:
        """A removed sentence gives no edit yet: the gap that it leaves depends on the next."""
        text, mark = self._text(judged), self._mark(judged)
        outcome: Outcome = "marked" if mark else "kept" if text == judged.piece.text else "corrected"
        outcome = "removed" if text is None else outcome
        if judged.judgement.cause != "no_claim":
            self._last = outcome
            self._disturbed |= outcome in ("corrected", "removed")
            self._has_answered |= text is not None
        if text is None:
            self._dropped.append(judged.piece)
            return outcome, None
        if judged.passage is not None:
            self._passage = self._engine.parser.read(text, self._passage)[1]
        return outcome, self._spliced([(judged.piece, _marked(text, mark, is_code=judged.piece.is_code))])

    def finish(self, rest: str) -> Edit:
        """The end of the reply. If no claim of it is left, it says that there is no answer."""
        had_shown = self._has_shown
        source, shown = self._spliced([], rest)
        if self._disturbed and not self._has_answered:
            shown = (shown.rstrip() + "\n\n") * had_shown + self._policy.wording["fallback"]
        return Edit(source, shown)

    def _text(self, judged: Judged) -> str | None:
        judgement, text = judged.judgement, judged.piece.text
        if judgement.cause == "no_claim":
            return text
        if judgement.verdict == "unverified" or judged.passage is None:
            is_orphan = self._last == "removed" and judged.points_back
            return None if self._policy.unverified == "drop" or is_orphan else text
        if judgement.verdict == "refuted" and self._policy.action == "annotate":
            return text
        if judgement.verdict == "supported" and not self._disturbed:
            return text
        sentence = Sentence(**dict(judgement), text=text, start=0, end=0)
        orphaned = self._last in ("corrected", "removed")
        refitted = refit(self._engine, sentence, judged.passage, self._passage, orphaned=orphaned)
        return refitted.text if refitted else None

    def _mark(self, judged: Judged) -> str:
        judgement, policy = judged.judgement, self._policy
        if judgement.verdict == "refuted" and policy.action == "annotate":
            reason = judgement.reason if judgement.critic == "code" else ""  # a voter's words are unchecked
            return _REASON.sub(lambda slot: reason and slot[1] + reason, policy.wording["refuted"])
        if judgement.verdict != "unverified" or judgement.cause == "no_claim":
            return ""
        is_marked = policy.unverified == "mark" or judgement.cause == "critic_failed"
        return policy.wording["unverified"] if is_marked else ""

    def _spliced(self, kept: list[tuple[Piece, str]], rest: str = "") -> Edit:
        """Let repair close the gaps of the sentences dropped, and hand on their bullets and emphasis."""
        before = [(_SHOWN, _SHOWN.text)] * self._has_shown
        parts: list[str] = []
        sentences, end = [], 0
        for piece, text in (*before, *((piece, None) for piece in self._dropped), *kept):
            parts += piece
            end += len(piece.gap) + len(piece.text)
            sentences.append(
                Sentence(
                    verdict="refuted" if text is None else "supported",
                    score=0,
                    text=text or piece.text,
                    start=end - len(piece.text),
                    end=end,
                )
            )
        source = "".join(parts) + rest
        shown = repair(self._engine.grid.chart, source, sentences, drop_only=True)[0] if sentences else rest
        self._dropped, self._has_shown = [], self._has_shown or bool(kept)
        return Edit(source[len(before) :], shown[len(before) :])


def _marked(text: str, mark: str, *, is_code: bool) -> str:
    """The mark goes where it breaks no Markdown: inside a table's last cell, and below a block of code."""
    if not mark:
        return text
    if is_code:
        return f"{text}\n{mark}"
    if "|" in text:
        mark = mark.replace("|", "\\|")
    return f"{text[:-1].rstrip()} {mark} |" if text.endswith("|") else f"{text} {mark}"
