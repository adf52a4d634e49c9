"""What the policy makes of each judged sentence: it is kept, marked, corrected or removed."""

import re
from collections.abc import Mapping
from dataclasses import dataclass
from typing import Literal, NamedTuple

from chartproof.claims.engine import Engine
from chartproof.claims.parse import Parse, Passage
from chartproof.critics.repair import refit
from chartproof.display.markdown import inert
from chartproof.guard.judging import Judged
from chartproof.results import Sentence

Outcome = Literal["kept", "marked", "corrected", "removed"]

_REASON = re.compile(r"( ?)\{reason}")


@dataclass(frozen=True)
class Policy:
    action: Literal["repair", "annotate", "retry"]
    unverified: Literal["mark", "drop", "keep"]
    wording: Mapping[str, str]
    language: str


class Edited(NamedTuple):
    judged: Judged
    outcome: Outcome
    text: str = ""  # to be shown, without its mark
    mark: str = ""
    parse: Parse | None = None  # of that text where it now stands

    @property
    def is_claim(self) -> bool:
        return self.judged.judgement.cause != "no_claim"

    @property
    def shown(self) -> str:
        """With the mark where it breaks no Markdown: in a table's last cell, or below a block of code."""
        text, mark, own = self.text, self.mark, self.judged.piece.text
        if inert(own) == own:  # then any link or tag came with a label that the guard put in
            text = inert(text)
        if not mark:
            return text
        if self.judged.piece.is_code:
            return f"{text}\n{mark}"
        if "|" in text:
            mark = mark.replace("|", "\\|")
        return f"{text[:-1].rstrip()} {mark} |" if text.endswith("|") else f"{text} {mark}"


class Editor:
    def __init__(self, engine: Engine, policy: Policy) -> None:
        self._engine, self._policy = engine, policy
        self._passage = Passage()  # of a reader of what is shown
        self._last: Outcome = "kept"  # of the last sentence that made a claim
        self._disturbed = False

    def edit(self, judged: Judged) -> Edited:
        edited = Edited(judged, "removed")
        if (text := self._text(judged)) is not None:
            mark, parse = self._mark(judged), None
            if judged.passage is not None:
                parse, self._passage = self._engine.parser.read(text, self._passage)
            outcome: Outcome = "marked" if mark else "kept" if text == judged.piece.text else "corrected"
            edited = Edited(judged, outcome, text, mark, parse)
        if edited.is_claim:
            self._last = edited.outcome
            self._disturbed |= edited.outcome in ("corrected", "removed")
        return edited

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
            # A voter's words are unchecked, and code's are English.
            reason = judgement.reason if judgement.critic == "code" and policy.language == "en" else ""
            return _REASON.sub(lambda slot: reason and slot[1] + inert(reason), policy.wording["refuted"])
        if judgement.verdict != "unverified" or judgement.cause == "no_claim":
            return ""
        is_marked = policy.unverified == "mark" or judgement.cause == "critic_failed"
        return policy.wording["unverified"] if is_marked else ""
