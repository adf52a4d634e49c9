"""Drafts sampled from a seq2seq checkpoint, like the T5 writers of the ChaTS-Pi paper."""

import asyncio
from dataclasses import KW_ONLY, dataclass

from chartproof import ledger
from chartproof.chart import Chart
from chartproof.checkpoints.seq2seq import Sample, Seq2Seq
from chartproof.checkpoints.tables import linearize
from chartproof.claims.sentences import split
from chartproof.settings import Length


def source_of(chart: Chart) -> str:
    """What the writer is given, and so what to train it on."""
    return f"summarize: {linearize(chart)}"


@dataclass(frozen=True)
class CheckpointWriter:
    model: Seq2Seq
    _: KW_ONLY
    temperature: float
    length: Length

    async def write(self, chart: Chart, n: int) -> list[str]:
        source = await asyncio.to_thread(source_of, chart)
        generation = await self.model.generate(source, n, temperature=self.temperature)
        if not generation.read_all:  # no harm to the truth: the critic sees every row
            ledger.current().warn("The writer saw only the first rows, as its checkpoint takes no more.")
        return [draft for sample in generation.samples if (draft := self._draft(sample))]

    def _draft(self, sample: Sample) -> str:
        """Its whole sentences. A checkpoint cannot be asked for a length, so alt text is the first."""
        sentences = split(sample.text)[: None if sample.finished else -1]
        if not sentences:
            problem = "held no sentence" if sample.finished else "was cut off at the token limit"
            ledger.current().count_failure("draft", f"the reply {problem}.")
            return ""
        return sample.text[: sentences[0 if self.length == "alt" else -1].end]
