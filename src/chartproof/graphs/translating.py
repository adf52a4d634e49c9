"""The chosen draft in the reader's language: said from its claims, or else translated and judged again."""

import asyncio
from collections.abc import Sequence

from chartproof import ledger
from chartproof.chart import Chart
from chartproof.claims.engine import Engine
from chartproof.claims.sentences import marker_of
from chartproof.errors import InputError, ModelError
from chartproof.grammar.lexicon import Lexicon, open_lexicon
from chartproof.graphs import cascade
from chartproof.graphs.stages import NAME_A_MODEL, Stages
from chartproof.localize.languages import is_spoken
from chartproof.localize.mentions import mentions
from chartproof.localize.restating import Restater
from chartproof.localize.translation import Translator
from chartproof.results import Sentence


async def localized(
    stages: Stages, chart: Chart, text: str, sentences: Sequence[Sentence], language: str
) -> tuple[str, list[Sentence]]:
    """A text and its sentences, less those that cannot be put in the language and still be known as true."""
    lexicon = await asyncio.to_thread(open_lexicon, stages.settings.lexicon)
    new: list[Sentence | None] = [None] * len(sentences)
    if is_spoken(language):
        new = await asyncio.to_thread(_restated, chart, sentences, language, lexicon)
    if stages.client and None in new:
        new = await _translated(stages, Translator(stages.client, lexicon), chart, sentences, new, language)
    lost = [old.text for old, own in zip(sentences, new, strict=True) if not own and old.cause != "no_claim"]
    if not any(sentence and sentence.verdict == "supported" for sentence in new):
        problem = f"No sentence of the summary could be put into {language!r} and checked."
        if stages.client:
            raise ModelError(f"{problem} {' '.join(ledger.current().warnings[-1:])} Try another model.")
        raise InputError(f"{problem} Translating them needs a model. {NAME_A_MODEL}")
    why = "its translation did not pass the checks" if stages.client else "translating it needs a model"
    for sentence in lost:
        ledger.current().warn(f"A sentence is left out, as {why}: {sentence}")
    return _joined(text, sentences, new)


def _restated(
    chart: Chart, sentences: Sequence[Sentence], language: str, lexicon: Lexicon
) -> list[Sentence | None]:
    engine = Engine.of(chart)
    restater = Restater(engine, language, lexicon)
    parses = engine.read([sentence.text for sentence in sentences])
    texts = [restater.restate(_body(old), parse) for old, (_, parse) in zip(sentences, parses, strict=True)]
    for warning in restater.voice.warnings:
        ledger.current().warn(warning)
    return [_in_place_of(old, text) if text else None for old, text in zip(sentences, texts, strict=True)]


async def _translated(
    stages: Stages,
    translator: Translator,
    chart: Chart,
    sentences: Sequence[Sentence],
    said: Sequence[Sentence | None],
    language: str,
) -> list[Sentence | None]:
    async def translate(old: Sentence) -> Sentence | None:
        names = await asyncio.to_thread(mentions, Engine.of(chart), _body(old), language)
        text = await translator.translate(_body(old), names, language)
        return _in_place_of(old, text) if text else None

    waiting = [at for at, sentence in enumerate(said) if not sentence]
    offers = dict(
        zip(waiting, await asyncio.gather(*(translate(sentences[at]) for at in waiting)), strict=True)
    )
    offered = {at: sentence for at, own in enumerate(said) if (sentence := own or offers[at])}
    texts = [sentence.text for sentence in offered.values()]
    [judgements] = await cascade.judge(stages, chart, [texts], only={s.text for s in offers.values() if s})
    new = list(said)
    for (at, sentence), judgement in zip(offered.items(), judgements, strict=True):
        is_idle = judgement.cause == sentence.cause == "no_claim"
        if at in offers and (judgement.verdict == "supported" or is_idle):
            new[at] = sentence.model_copy(update=dict(judgement))
    return new


def _body(sentence: Sentence) -> str:
    return sentence.text.removeprefix(marker_of(sentence.text))


def _in_place_of(old: Sentence, text: str) -> Sentence:
    return old.model_copy(update={"text": marker_of(old.text) + text})


def _joined(text: str, old: Sequence[Sentence], new: Sequence[Sentence | None]) -> tuple[str, list[Sentence]]:
    """The new sentences, each once, with the line breaks that stood between the old ones."""
    result, kept, position, breaks = "", list[Sentence](), 0, 0
    for before, after in zip(old, new, strict=True):
        breaks, position = max(breaks, text.count("\n", position, before.start)), before.end
        if after and all(after.text != other.text for other in kept):
            result += ("\n" * min(breaks, 2) or " ") if kept else ""
            kept.append(after.model_copy(update={"start": len(result), "end": len(result) + len(after.text)}))
            result, breaks = result + after.text, 0
    return result, kept
