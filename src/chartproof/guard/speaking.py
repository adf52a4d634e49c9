"""Calling the assistant's own model: for a stream of checked sentences, or for another try."""

import asyncio
from collections.abc import AsyncGenerator, Sequence
from contextlib import aclosing, closing
from dataclasses import dataclass
from typing import Any, cast
from uuid import uuid4

from langchain_core.messages import AIMessage, AIMessageChunk, BaseMessage, message_chunk_to_message
from langchain_core.runnables import Runnable

from chartproof.errors import ModelError
from chartproof.graphs.guard import show
from chartproof.guard import messages
from chartproof.guard.review import Review
from chartproof.guard.words import WORDS, error

Model = Runnable[Any, Any]


def valid_model(model: object) -> Model:
    if not isinstance(model, Runnable):
        raise error("not_a_model", kind=type(model).__name__)
    return model


@dataclass(frozen=True)
class Speaker:
    model: Model
    sync: bool  # then the model's sync client is used, as its async one may be tied to another loop

    async def reply(self, history: Sequence[BaseMessage]) -> AIMessage:
        asked = list(history)
        return _message(
            await (asyncio.to_thread(self.model.invoke, asked) if self.sync else self.model.ainvoke(asked))
        )

    async def stream(self, history: Sequence[BaseMessage], review: Review | None) -> AIMessage:
        """Write the reply to the graph's stream as it is checked, and give the whole message."""
        chunks: list[AIMessage] = []
        reply_id = ""
        async with aclosing(self._chunks(list(history))) as stream:
            async for chunk in stream:
                chunks.append(chunk := _message(chunk))
                reply_id = reply_id or chunk.id or str(uuid4())
                if review is None:
                    _show([str(chunk.text)], reply_id)
                elif pieces := review.cutter.feed(chunk.text):
                    _show(await review.release(pieces), reply_id)
        if not chunks:
            raise ModelError(WORDS["errors"]["no_reply"])
        first, *others = chunks
        reply = _message(message_chunk_to_message(first + others if others else first))  # type: ignore[arg-type]
        reply = reply.model_copy(update={"id": reply_id})
        if review is not None:
            _show(await review.finish(is_answer=not reply.tool_calls), reply_id)
            reply = messages.edited(reply, review.edits, review.record())
        # The stream skips a message whose id it has seen, so all but the text goes in a last chunk.
        rest = reply.model_dump(include={"id", "name", "tool_calls", "response_metadata", "usage_metadata"})
        show(AIMessageChunk(content="", chunk_position="last", **rest))
        return reply

    async def _chunks(self, history: list[BaseMessage]) -> AsyncGenerator[Any]:
        if not self.sync:
            async with aclosing(cast("AsyncGenerator[Any]", self.model.astream(history))) as stream:
                async for chunk in stream:
                    yield chunk
            return
        with closing(cast("Any", self.model.stream(history))) as chunks:
            for chunk in chunks:  # the loop is this run's own, so nothing waits for it
                yield chunk


def _message(reply: object) -> AIMessage:
    if not isinstance(reply, AIMessage):
        raise error("not_a_model", kind=f"one that gives a {type(reply).__name__}")
    return reply


def _show(texts: Sequence[str], reply_id: str) -> None:
    for text in filter(None, texts):
        show(AIMessageChunk(content=text, id=reply_id))
