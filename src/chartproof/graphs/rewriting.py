"""Asking a model to rewrite what no small edit mends, and judging what it offers."""

import asyncio
from collections.abc import Sequence

from chartproof.chart import Chart
from chartproof.claims.sentences import marker_of, split
from chartproof.critics.code import CodeCritic
from chartproof.graphs import cascade
from chartproof.graphs.drafts import Draft
from chartproof.graphs.stages import Stages
from chartproof.results import Judgement, Sentence

Request = tuple[str, str, str]  # the sentence, the reason that it failed, and its context


async def rewrite(stages: Stages, chart: Chart, drafts: Sequence[Draft]) -> Sequence[Draft]:
    """The drafts, with each rewrite that the critic supports set as its sentence's correction."""
    if stages.rewriter is None:
        return drafts
    requests = await asyncio.to_thread(_requests, chart, drafts)
    distinct = list(dict.fromkeys(request for draft in requests for request in draft if request))
    replies = await asyncio.gather(*(stages.rewriter.rewrite(chart, *request) for request in distinct))
    offers: dict[Request | None, str] = {
        request: _in_place_of(request[0], reply)
        for request, reply in zip(distinct, replies, strict=True)
        if reply and len(split(reply)) == 1
    }
    # A rewrite is judged in its place, as it may lean on the sentences before it.
    revised = [
        [
            offers.get(request) or old.correction or old.text
            for old, request in zip(draft.sentences, asked, strict=True)
        ]
        for draft, asked in zip(drafts, requests, strict=True)
    ]
    judged = await cascade.judge(stages, chart, revised, only=set(offers.values()))
    return [
        _amended(draft, [offers.get(request) for request in asked], judgements)
        for draft, asked, judgements in zip(drafts, requests, judged, strict=True)
    ]


def _in_place_of(sentence: str, offer: str) -> str:
    """The offer under the sentence's own list or heading marker, which a model may drop or change."""
    return marker_of(sentence) + offer.removeprefix(marker_of(offer))


def _amended(draft: Draft, offers: Sequence[str | None], judgements: Sequence[Judgement]) -> Draft:
    sentences, rewrites = list(draft.sentences), {}
    for place, (offer, judgement) in enumerate(zip(offers, judgements, strict=True)):
        if offer and judgement.verdict == "supported":
            sentences[place] = sentences[place].model_copy(update={"correction": offer})
            rewrites[offer] = judgement
    return draft.model_copy(update={"sentences": sentences, "rewrites": rewrites})


def _requests(chart: Chart, drafts: Sequence[Draft]) -> list[list[Request | None]]:
    code = CodeCritic(chart)
    return [
        [
            (sentence.text, sentence.reason, context) if _needs_rewrite(sentence) else None
            for sentence, context in zip(
                draft.sentences, code.contexts([s.text for s in draft.sentences]), strict=True
            )
        ]
        for draft in drafts
    ]


def _needs_rewrite(sentence: Sentence) -> bool:
    return sentence.correction is None and (
        sentence.verdict == "refuted" or sentence.cause in cascade.OPEN_CAUSES
    )
