"""What the guard needs of LangGraph: keeping unchecked text out of a graph's stream, and checked text in."""

from collections.abc import Awaitable, Callable
from typing import Any, TypeVar

from langchain_core.messages import AIMessageChunk
from langchain_core.runnables import Runnable, RunnableLambda
from langgraph.constants import TAG_NOSTREAM
from langgraph.graph.message import push_message

from chartproof import loop

T = TypeVar("T")


def node(work: Callable[[Any, bool], Awaitable[T]], name: str) -> Runnable[Any, T]:
    """`work` gets the state and whether the run is sync. The models that it calls are not streamed."""

    async def run(state: Any) -> T:
        return await work(state, False)

    async def run_sync(state: Any) -> T:
        return await work(state, True)

    runnable = RunnableLambda(lambda state: loop.run(run_sync(state)), afunc=run, name=name)
    return runnable.with_config(tags=[TAG_NOSTREAM])


async def unstreamed(work: Callable[[], Awaitable[T]]) -> T:
    """The same for work that a user's own node may start."""
    return await node(lambda _, __: work(), "critic").ainvoke(None)


def show(chunk: AIMessageChunk) -> None:
    """Write to the stream of messages, and not to the state."""
    push_message(chunk, state_key=None)
