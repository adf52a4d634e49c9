"""What a run would spend: its stages are rehearsed as far as the cache goes, and the rest is bounded."""

import asyncio
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from string import ascii_uppercase
from typing import Any

from chartproof import ledger
from chartproof.chart import Chart
from chartproof.claims.sentences import split
from chartproof.critics.votes import VoteCritic
from chartproof.graphs import cascade, check, reading, summarize
from chartproof.graphs.drafts import valid_drafts, valid_text
from chartproof.graphs.stages import Stages
from chartproof.graphs.state import Attachment
from chartproof.llm import Client
from chartproof.llm.line import NAME_A_PRICE
from chartproof.llm.rehearsal import UnaskedError, rehearsing, unasked
from chartproof.llm.tokens import fewest_tokens, most_tokens
from chartproof.localize.languages import supported_language
from chartproof.prompts import Prompt
from chartproof.prompts.library import catalog
from chartproof.results import Estimate, Usage
from chartproof.writers.model import ModelWriter, unwrap

SENTENCES = {"alt": 1, "short": 4, "detailed": 8}  # the most that the prompt asks for
SHORTEST_REPLY = 3  # tokens
UNREAD_SIZE = 20, 3  # rows and series


async def estimate(stages: Stages, source: Any, how: Mapping[str, Any], job: Mapping[str, Any]) -> Estimate:
    """`how` and `job` are the inputs of the graph: of "check" if there is a text, else of "summarize"."""
    language = supported_language(job.get("language", "en"), with_model=stages.client is not None)
    drafts = job.get("drafts")
    texts = [valid_text(job["text"])] if "text" in job else [] if drafts is None else valid_drafts(drafts)
    with rehearsing(), ledger.recording():
        if stages.client is None:
            await reading.read(stages, source, **how)
            return Estimate(notes=["No language model is named, so nothing is spent."])
        bill = Bill(stages, stages.client, (await stages.client.line.backend()).takes_n)
        read = await bill.read(source, how)
        chart = read or typical_chart()
        texts, unwritten = (texts, 0) if texts else await bill.write(chart)
        sentences = await asyncio.to_thread(lambda: [[span.text for span in split(t)] for t in texts])
        guessed = SENTENCES[stages.settings.length] if unwritten else 0
        if guessed and stages.critic:
            bill.note(f"A draft that is yet to be written is taken to have up to {guessed} sentences.")
        count = sum(map(len, sentences)) + unwritten * guessed
        await bill.judge(chart, sentences if read else [], count)
        rewrites = bool(stages.rewriter and job.get("fix", True))
        if (rewrites or language != "en") and not await bill.is_all_cached(chart, job):
            if rewrites:
                await bill.rewrite(chart, count)
            if language != "en":
                await bill.translate(chart, max([guessed, *map(len, sentences)]))
    return bill.total


def typical_chart() -> Chart:
    rows, series = UNREAD_SIZE
    header = ["Year", *(f"Series {letter}" for letter in ascii_uppercase[:series])]
    body = [[2000 + row, *(100.5 + row * n for n in range(1, series + 1))] for row in range(rows)]
    return Chart.from_rows([header, *body])


@dataclass
class Bill:
    stages: Stages
    client: Client
    takes_n: bool
    total: Estimate = field(default_factory=Estimate)

    async def read(self, source: Any, how: Mapping[str, Any]) -> Chart | None:
        try:
            return await reading.read(self.stages, source, **how)
        except UnaskedError as asked:
            self._at_least(asked.prompt, 1)
            self._at_most(asked.prompt, 2)
        rows, series = UNREAD_SIZE
        self.note(f"An image that the model has yet to read is taken to hold {rows} rows of {series} series.")
        return None

    async def write(self, chart: Chart) -> tuple[list[str], int]:
        """The drafts that are known, and how many more there will be."""
        writer, n = self.stages.writer, self.stages.settings.candidates
        if not isinstance(writer, ModelWriter):  # it is not called, as it may be slow or cost money too
            self.note("The writer is not the language model, and what it spends is left out.")
            return [], n
        try:
            return await writer.write(chart, n), 0
        except UnaskedError as asked:
            self._at_least(asked.prompt, len(asked.missing))
            self._at_most(asked.prompt, len(asked.missing))
            return [unwrap(reply.text) for reply in asked.cached], len(asked.missing)

    async def judge(self, chart: Chart, texts: Sequence[Sequence[str]], count: int) -> None:
        """Of `count` sentences in all, those of the texts are known."""
        critic = self.stages.critic
        if not isinstance(critic, VoteCritic):
            if critic is not None:
                self.note("The critic is not the language model, and what it spends is left out.")
            return
        first = await asyncio.to_thread(cascade.first_pass, self.stages, chart, texts, None)
        for question in dict.fromkeys(q for text in first for q in text if isinstance(q, cascade.Question)):
            if asked := await unasked(critic.judge(chart, question.sentence, question.context)):
                cached = self.client.cached(asked.prompt, critic.votes, temperature=asked.temperature)
                self._at_least(asked.prompt, len(asked.missing))
                self._at_most(asked.prompt, critic.votes - len(cached))
        if unknown := count - sum(map(len, texts)):
            asked = await self._votes(chart, unknown)
            if asked and not self.stages.code_first and not any(texts):
                self._at_least(asked.prompt, len(asked.missing))

    async def is_all_cached(self, chart: Chart, job: Mapping[str, Any]) -> bool:
        """Whether the whole run, with the stages whose questions hang on the verdicts, asks for nothing."""
        stages = self.stages
        is_ours = isinstance(stages.writer, ModelWriter) and isinstance(stages.critic, VoteCritic | None)
        if self.total.most.requests or not is_ours:
            return False
        graph = (check if "text" in job else summarize).build(stages).compile(checkpointer=False)
        return not await unasked(graph.ainvoke(job, context=Attachment(chart)))

    async def rewrite(self, chart: Chart, sentences: int) -> None:
        assert self.stages.rewriter
        example = catalog()["vote"].example
        work = self.stages.rewriter.rewrite(
            chart, example["sentence"], example["sentence"], example["context"]
        )
        if asked := await unasked(work):
            self._at_most(asked.prompt, sentences)
            await self._votes(chart, sentences)

    async def translate(self, chart: Chart, sentences: int) -> None:
        prompt = self.client.prompts.get("translate").fill(catalog()["translate"].example)
        self._at_most(prompt, 2 * sentences)
        await self._votes(chart, sentences)

    async def _votes(self, chart: Chart, sentences: int) -> UnaskedError | None:
        """Bill all votes on sentences that are not known yet, for which a long one stands in."""
        critic, example = self.stages.critic, catalog()["vote"].example
        if not isinstance(critic, VoteCritic):
            return None
        if asked := await unasked(critic.judge(chart, example["sentence"], example["context"])):
            self._at_most(asked.prompt, sentences * critic.votes)
        return asked

    def _at_least(self, prompt: Prompt, samples: int) -> None:
        """All samples in one request, short, and at the price of the provider's prompt cache."""
        requests = 1 if self.takes_n else samples
        read, written = requests * fewest_tokens(prompt), samples * SHORTEST_REPLY
        price = self.client.line.price
        cost = price.of(read, written, cached=read) if price else None
        self.total += Estimate(
            least=Usage(requests=requests, input_tokens=read, output_tokens=written, cost=cost)
        )

    def _at_most(self, prompt: Prompt, samples: int) -> None:
        """A request for each sample, as a server may ignore `n`, and each to the token limit."""
        read, written = samples * most_tokens(prompt), samples * self.client.room(prompt)
        price = self.client.line.price
        if price is None:
            self.note(f"The model's price is not known. {NAME_A_PRICE}.")
        cost = price.at_most(read, written) if price else None
        self.total += Estimate(
            most=Usage(requests=samples, input_tokens=read, output_tokens=written, cost=cost)
        )

    def note(self, note: str) -> None:
        self.total += Estimate(notes=[note])
