"""The guard's ways in."""

import asyncio
from collections.abc import AsyncIterable, AsyncIterator, Iterable, Iterator, Mapping, Sequence
from functools import partial
from typing import Any, Literal

from langchain_core.messages import AIMessage, BaseMessage, HumanMessage, convert_to_messages
from langchain_core.runnables import Runnable

from chartproof import loop
from chartproof.chart import Chart
from chartproof.graphs.guard import node
from chartproof.graphs.stages import call
from chartproof.guard import messages
from chartproof.guard.editing import Policy
from chartproof.guard.review import Review
from chartproof.guard.speaking import Model, Speaker, valid_model
from chartproof.guard.words import WORDS, error
from chartproof.localize.languages import supported_language
from chartproof.pipeline import Pipeline

MAX_RETRIES = 10

Update = dict[str, list[AIMessage]]


class Guard:
    """Checks an assistant's replies against a chart. One may serve many conversations.

    `chart` is anything that `Pipeline.read` takes, or a function from the graph's state to that or to None.
    By default it is the state's "chart". `action` says what happens to a refuted sentence, and `unverified`
    to one that could not be settled. To "retry", `model` is asked again up to `retries` times, and what is
    still wrong is then repaired. With a `language`, what was checked in English is said in that language.
    """

    def __init__(
        self,
        chart: Any = None,
        *,
        pipeline: Pipeline | None = None,
        action: Literal["repair", "annotate", "retry"] = "repair",
        unverified: Literal["mark", "drop", "keep"] = "mark",
        model: Model | None = None,
        retries: int = 2,
        wording: Mapping[str, str] | None = None,
        language: str = "en",
    ) -> None:
        _choose("action", action, ("repair", "annotate", "retry"))
        _choose("unverified", unverified, ("mark", "drop", "keep"))
        if not isinstance(retries, int) or not 0 <= retries <= MAX_RETRIES:
            raise error("retries", limit=MAX_RETRIES)
        self._pipeline = pipeline or Pipeline()
        language = supported_language(language, with_model=self._pipeline.stages.client is not None)
        self._policy = Policy(action, unverified, _wording(language, wording or {}), language)
        self._model = None if model is None else valid_model(model)
        self._retries = retries if action == "retry" else 0
        chart = partial(messages.field, name="chart") if chart is None else chart
        self._chart = chart if callable(chart) or isinstance(chart, Chart) else self._pipeline.read(chart)

    @property
    def node(self) -> Runnable[Any, Update]:
        """A node to put after the model's. It replaces the last message with the checked one."""
        if self._retries and self._model is None:
            raise error("no_model")
        return node(self._check_last, "guard")

    def wrap(self, model: Model) -> Runnable[Any, Update]:
        """A node that calls the model itself, so that no stream or checkpoint holds an unchecked reply."""
        model = valid_model(model)

        async def speak(state: Any, sync: bool) -> Update:
            history, chart = _history(state), await self._chart_for(state)
            speaker = Speaker(model, sync)
            if chart is None or not self._retries:
                review = await self._review(chart) if chart else None
                return {"messages": [await speaker.stream(history, review)]}
            reply = await speaker.reply(history)  # one that may be asked for again cannot be shown in parts
            if not _passes(reply):
                reply = await self._checked(chart, history, reply, Speaker(self._model or model, sync))
            return {"messages": [reply]}

        return node(speak, "guard")

    def stream(self, tokens: Iterable[Any], state: Any = None) -> Iterator[str]:
        """From strings or message chunks, each sentence once it is checked. Nothing is asked for again."""
        chart = loop.run(self._chart_for(state))
        if chart is None:
            yield from filter(None, map(_text, tokens))
            return
        review = loop.run(self._review(chart))
        for token in tokens:
            if pieces := review.cutter.feed(_text(token)):
                yield from loop.run(review.release(pieces))
        yield from loop.run(review.finish())

    async def astream(self, tokens: AsyncIterable[Any], state: Any = None) -> AsyncIterator[str]:
        chart = await self._chart_for(state)
        review = await self._review(chart) if chart else None
        async for token in tokens:
            shown = [_text(token)]
            if review:
                pieces = review.cutter.feed(shown[0])
                shown = await review.release(pieces) if pieces else []
            for text in filter(None, shown):
                yield text
        for text in await review.finish() if review else ():
            yield text

    async def _chart_for(self, state: Any) -> Chart | None:
        source = await call(self._chart, state) if callable(self._chart) else self._chart
        return source if isinstance(source, Chart | None) else await self._pipeline.aread(source)

    async def _review(self, chart: Chart) -> Review:
        return await asyncio.to_thread(Review, self._pipeline.stages, chart, self._policy)

    async def _check_last(self, state: Any, sync: bool) -> Update:
        history = _history(state)
        reply = history.pop() if history else None
        if not isinstance(reply, AIMessage) or _passes(reply):
            return {}
        if (chart := await self._chart_for(state)) is None:
            return {}
        if reply.id is None:
            raise error("no_id")
        speaker = None if self._model is None else Speaker(self._model, sync)
        return {"messages": [await self._checked(chart, history, reply, speaker)]}

    async def _checked(
        self, chart: Chart, history: Sequence[BaseMessage], reply: AIMessage, speaker: Speaker | None
    ) -> AIMessage:
        """The try with the fewest problems, edited, under the first one's id."""
        tries, asked = [(reply, await self._reviewed(chart, reply))], list(history)
        attempts, failures = 1, []
        while speaker and attempts <= self._retries and tries[-1][1].problems and not reply.tool_calls:
            attempts += 1
            asked += [tries[-1][0], HumanMessage(tries[-1][1].feedback())]
            try:
                again = await speaker.reply(asked)
            except Exception as failure:  # the first reply can still be repaired
                failures.append(WORDS["reasons"]["retry_failed"].format(cause=type(failure).__name__))
                break
            if again.tool_calls or again.invalid_tool_calls or not again.text.strip():
                break
            tries.append((again, await self._reviewed(chart, again)))
        best, review = min(reversed(tries), key=lambda pair: len(pair[1].problems))
        for other in (other for _, other in tries if other is not review):
            review.spent.usage += other.spent.usage
        review.spent.warnings += failures
        checked = messages.edited(best, review.edits, review.record(attempts))
        return checked.model_copy(update={"id": reply.id})

    async def _reviewed(self, chart: Chart, reply: AIMessage) -> Review:
        review = await self._review(chart)
        await review.release(await asyncio.to_thread(messages.cut, reply, review.cutter))
        await review.finish(is_answer=not reply.tool_calls)
        return review


def _choose(name: str, value: str, choices: Sequence[str]) -> None:
    if value not in choices:
        raise error("choice", name=name, choices=", ".join(map(repr, choices)))


def _wording(language: str, own: Mapping[str, str]) -> dict[str, str]:
    usual = WORDS["wording"].get(language.partition("-")[0], WORDS["wording"]["en"])
    if not all(key in usual and isinstance(text, str) and text for key, text in own.items()):
        raise error("wording", keys=", ".join(usual))
    return {**usual, **own}


def _history(state: Any) -> list[BaseMessage]:
    return convert_to_messages(messages.field(state, "messages"))


def _passes(reply: AIMessage) -> bool:
    """It has nothing to check, or has been here."""
    return not reply.text.strip() or messages.RECORD in reply.response_metadata


def _text(token: object) -> str:
    if not isinstance(token, str | BaseMessage):
        raise error("token", kind=type(token).__name__)
    return str(token if isinstance(token, str) else token.text)
