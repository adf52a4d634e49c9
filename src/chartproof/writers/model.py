"""Drafts sampled from a language model."""

import re
from dataclasses import KW_ONLY, dataclass

from chartproof import ledger
from chartproof.chart import Chart
from chartproof.claims.facts import facts
from chartproof.errors import ModelError
from chartproof.llm import Client
from chartproof.prompts import render
from chartproof.prompts.tables import TOO_LARGE, tabulate
from chartproof.settings import Length

_PREAMBLE = re.compile(
    r"""
    (?: (?:sure|certainly|of\ course|okay)[,.!]\s* )?
    (?: here(?:\ is|['’]s)\b [^:\n]{0,80} (?:summary|description|alt\ text|sentence) [^:\n]{0,80} :
      | [#*\ ]* (?:summary|description|alt\ text|corrected\ sentence) \** (?::\**|\n)
    )
    """,
    re.IGNORECASE | re.VERBOSE,
)
_WRAPPED = re.compile(r'```\w*\n([^`]*)```|"([^"]*)"|“([^“”]*)”')


@dataclass(frozen=True)
class ModelWriter:
    """Samples drafts. When `grounded`, the model is also shown the facts that code finds in the chart."""

    client: Client
    _: KW_ONLY
    temperature: float
    length: Length
    grounded: bool

    async def write(self, chart: Chart, n: int) -> list[str]:
        """Up to n drafts: those that fail are counted in the warnings. No answer at all is a ModelError."""
        table = tabulate(chart)
        if not table.complete:
            ledger.current().warn(f"The writer saw only some rows: {TOO_LARGE}.")
        known = facts(chart) if self.grounded else []
        prompt = render("write", table=table.lines, facts=known, length=self.length)
        replies = await self.client.sample(prompt, n, temperature=self.temperature)
        if replies and all(reply.error for reply in replies):
            raise ModelError(replies[0].error)
        drafts = []
        for reply in replies:
            if draft := unwrap(reply.text):
                drafts.append(" ".join(draft.split()) if self.length == "alt" else draft)
            else:
                ledger.current().count_failure("draft", f"{reply.problem or 'the reply held no summary'}.")
        return drafts


def unwrap(reply: str) -> str:
    """The text that was asked for, without the introduction or quotes that chat models put around it."""
    if preamble := _PREAMBLE.match(reply):
        reply = reply[preamble.end() :].strip()
    if wrapped := _WRAPPED.fullmatch(reply):
        reply = "".join(wrapped.groups(""))
    return reply.strip()
