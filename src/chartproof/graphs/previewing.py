"""A prompt as it would be sent: the stage that uses it is rehearsed, up to its first request."""

import asyncio
from collections.abc import Awaitable
from typing import Any

from chartproof.chart import Chart
from chartproof.claims.engine import Engine
from chartproof.claims.sentences import split
from chartproof.critics.code import CodeCritic
from chartproof.derender.images import open_image
from chartproof.derender.vision import Vision
from chartproof.errors import InputError
from chartproof.frozen import Frozen
from chartproof.grammar.lexicon import open_lexicon
from chartproof.graphs.drafts import valid_text
from chartproof.graphs.stages import Stages
from chartproof.ledger import recording
from chartproof.llm.rehearsal import unasked
from chartproof.llm.replies import Request
from chartproof.localize.dialog import requests
from chartproof.localize.mentions import mentions
from chartproof.localize.translation import Translator
from chartproof.results import PromptRecord
from chartproof.writers.rewrite import Rewriter


class Preview(Frozen):
    prompt: PromptRecord
    temperature: float
    messages: list[dict[str, Any]]
    warnings: list[str]


async def of_image(stages: Stages, source: Any) -> Preview:
    assert stages.client
    return await _preview(Vision(stages.client).transcribe(await asyncio.to_thread(open_image, source)))


async def of_request(stages: Stages, request: requests.Request) -> Preview:
    return await _preview(requests.localize(request, stages.client, open_lexicon(stages.settings.lexicon)))


async def of_chart(stages: Stages, name: str, chart: Chart, text: str, language: str) -> Preview:
    """For "write", "vote", "rewrite" or "translate". Of a text, the last sentence is the one asked about."""
    client = stages.client
    assert client
    if name == "write":
        return await _preview(stages.model_writer(client).write(chart, 1))
    if not (sentences := [span.text for span in split(valid_text(text))]):
        raise InputError("The text has no sentence. Give one.")
    code, sentence = CodeCritic(chart), sentences[-1]
    context = "" if stages.paper else code.contexts(sentences)[-1]
    if name == "vote":
        return await _preview(stages.vote_critic(client).judge(chart, sentence, context))
    if name == "rewrite":
        reason = code.judge_all(sentences)[-1].reason
        return await _preview(Rewriter(client).rewrite(chart, sentence, reason, context))
    translator = Translator(client, open_lexicon(stages.settings.lexicon))
    names = mentions(Engine.of(chart), sentence, language)
    return await _preview(translator.translate(sentence, names, language))


async def _preview(work: Awaitable[object]) -> Preview:
    with recording() as entries:
        asked = await unasked(work)
    if asked is None:
        raise InputError(f"Nothing would be sent for this input. {' '.join(entries.warnings)}".strip())
    return Preview(
        prompt=asked.prompt.record,
        temperature=asked.temperature,
        messages=Request(asked.prompt, {}).messages(),
        warnings=entries.warnings,
    )
