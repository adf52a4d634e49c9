"""A request's way through the limits: it is received, queued, run, and answered whole or as events."""

import asyncio
from collections.abc import AsyncIterator, Callable, Coroutine, Iterable
from contextlib import suppress
from typing import Any, TypeVar

from fastapi.sse import KEEPALIVE_COMMENT, EventSourceResponse, format_sse_event
from pydantic import BaseModel
from starlette.requests import Request
from starlette.responses import Response

from chartproof.pipeline import Pipeline
from chartproof.results import Progress
from chartproof.server import intake
from chartproof.server.bodies import Body
from chartproof.server.failures import Error, Failure, failure_of
from chartproof.server.lanes import Lane, Limits, Room
from chartproof.server.metrics import Metrics
from chartproof.server.operations import Tell

Model = TypeVar("Model", bound=BaseModel)
Asked = TypeVar("Asked", bound=Body)
Operation = Callable[[Pipeline, Asked, Tell], Coroutine[Any, Any, BaseModel]]

PING_SECONDS = 5  # proxies close a stream that stays silent
SPARE_UPLOADS = 64  # a request's lane is known only from its body, so a full lane must not keep others out


class Service:
    def __init__(self, pipeline: Pipeline, limits: Limits) -> None:
        self.pipeline, self.limits = pipeline, limits
        self.tables = Lane("tables", limits.workers, limits.queue)
        self.images = Lane("images", limits.image_workers, limits.image_queue)
        self._uploads = Room("uploads", self.tables.size + SPARE_UPLOADS)
        self.metrics = Metrics(pipeline, [self.tables, self.images])

    async def receive(self, request: Request, kind: type[Model]) -> Model:
        request.state.deadline = asyncio.get_running_loop().time() + self.limits.deadline
        try:
            with self._uploads.place():
                async with asyncio.timeout_at(request.state.deadline):
                    return await intake.receive(request, kind, self.limits)
        except TimeoutError:
            raise Failure("slow_body", seconds=self.limits.deadline) from None

    async def answer(self, request: Request, kind: type[Asked], operation: Operation[Asked]) -> Response:
        body = await self.receive(request, kind)
        if body.stream or "text/event-stream" in request.headers.get("accept", ""):
            return await self.stream(request, body, operation, _named_event)
        result = await self.run(request, body, operation)
        return Response(result.model_dump_json(), media_type="application/json")

    async def run(
        self, request: Request, body: Asked, operation: Operation[Asked], tell: Tell = lambda event: None
    ) -> BaseModel:
        """The result, unless the deadline passes or the client leaves first."""
        lane = self.images if body.has_image else self.tables
        running = asyncio.create_task(lane.run(lambda: operation(self.pipeline, body, tell)))
        left = asyncio.ensure_future(request.receive())  # the body has been read, so only the end can come
        seconds = request.state.deadline - asyncio.get_running_loop().time()
        try:
            await asyncio.wait([running, left], timeout=seconds, return_when=asyncio.FIRST_COMPLETED)
            if not running.done():
                raise Failure("disconnected" if left.done() else "timed_out", seconds=self.limits.deadline)
        finally:
            running.cancel()
            left.cancel()
        self.metrics.count_result(result := running.result())
        return result

    async def stream(
        self,
        request: Request,
        body: Asked,
        operation: Operation[Asked],
        encode: Callable[[BaseModel], Iterable[bytes]],
    ) -> Response:
        """`encode` is given each Progress, and last the result or an Error.

        The status is held back until there is something to send, so that a refusal gets its own.
        """
        loop, events = asyncio.get_running_loop(), asyncio.Queue[Progress | None]()

        def tell(event: Progress) -> None:
            with suppress(RuntimeError):  # the server has stopped
                loop.call_soon_threadsafe(events.put_nowait, event)

        async def outcome() -> BaseModel | Failure:
            try:
                return await self.run(request, body, operation, tell)
            except Exception as error:
                return failure_of(error)
            finally:
                events.put_nowait(None)

        async def progress() -> bytes | None:
            """The next thing to send, or None once the run has ended."""
            with suppress(TimeoutError):
                async with asyncio.timeout(PING_SECONDS):
                    while event := await events.get():
                        if chunk := b"".join(encode(event)):
                            return chunk
                    return None
            return KEEPALIVE_COMMENT

        async def chunks(chunk: bytes | None) -> AsyncIterator[bytes]:
            while chunk:
                yield chunk
                chunk = await progress()
            if isinstance(end := await running, Failure):
                request.state.status, end = end.status, end.body
            for chunk in encode(end):
                yield chunk

        running = asyncio.create_task(outcome())
        if not (first := await progress()) and isinstance(refusal := await running, Failure):
            raise refusal
        return EventSourceResponse(chunks(first), headers={"X-Accel-Buffering": "no"})


def _named_event(event: BaseModel) -> list[bytes]:
    name = "progress" if isinstance(event, Progress) else "error" if isinstance(event, Error) else "result"
    return [format_sse_event(event=name, data_str=event.model_dump_json())]
