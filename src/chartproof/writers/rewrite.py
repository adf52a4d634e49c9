"""A model's attempt to mend a sentence. What it offers is unchecked: the caller judges it again."""

from dataclasses import dataclass

from chartproof import ledger
from chartproof.chart import Chart
from chartproof.claims.facts import facts
from chartproof.llm import Client
from chartproof.prompts import render
from chartproof.prompts.tables import TOO_LARGE, tabulate
from chartproof.writers.model import unwrap


@dataclass(frozen=True)
class Rewriter:
    client: Client

    async def rewrite(self, chart: Chart, sentence: str, reason: str, context: str = "") -> str | None:
        """One line to put in the place of a sentence that failed for `reason`, or None."""
        table = tabulate(chart)
        if not table.complete:
            ledger.current().count_failure("rewrite", f"{TOO_LARGE}.")
            return None
        prompt = render(
            "rewrite",
            table=table.lines,
            facts=facts(chart),
            sentence=sentence,
            problem=reason,
            context=context,
        )
        [reply] = await self.client.sample(prompt, temperature=0)
        text = unwrap(reply.text)
        if len(text.splitlines()) != 1:
            ledger.current().count_failure("rewrite", f"{reply.problem or 'the reply was not one sentence'}.")
            return None
        return None if text == sentence or text.strip("*.").upper() == "NONE" else text
