"""What every request passes: the check of where it is from, the headers, the log and the metrics."""

import asyncio
import time

from fastapi.sse import format_sse_event
from starlette.datastructures import MutableHeaders
from starlette.requests import HTTPConnection
from starlette.types import ASGIApp, Message, Receive, Scope, Send

from chartproof.server.access import is_local
from chartproof.server.failures import Failure, failure_of, log
from chartproof.server.metrics import Metrics

HEADERS = {
    "Content-Security-Policy": (
        "default-src 'none'; script-src 'self'; style-src 'self'; img-src 'self' blob:; connect-src 'self'; "
        "base-uri 'none'; form-action 'none'; frame-ancestors 'none'; require-trusted-types-for 'script'"
    ),
    "Cross-Origin-Opener-Policy": "same-origin",
    "Cross-Origin-Resource-Policy": "same-origin",
    "Referrer-Policy": "same-origin",
    "X-Content-Type-Options": "nosniff",
    "Cache-Control": "no-cache",  # or an upgraded server would meet the old page's scripts
}


class Gate:
    def __init__(self, app: ASGIApp, metrics: Metrics, local_only: bool) -> None:
        self.app, self.metrics, self.local_only = app, metrics, local_only

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        if scope["type"] != "http":
            return await self.app(scope, receive, send)
        connection, start, status, kind = HTTPConnection(scope), time.monotonic(), 0, ""

        async def send_with_headers(message: Message) -> None:
            nonlocal status, kind
            if message["type"] == "http.response.start":
                (headers := MutableHeaders(scope=message)).update(HEADERS)
                status, kind = message["status"], headers.get("content-type", "")
            await send(message)

        try:
            if self.local_only and not is_local(connection):
                raise Failure("foreign")
            await self.app(scope, receive, send_with_headers)
        except Exception as error:
            if status:
                raise
            await failure_of(error).response()(scope, receive, send_with_headers)
        except asyncio.CancelledError:  # the server stops, and the time for running requests is over
            failure = Failure("stopping")
            if not status:
                await failure.response()(scope, receive, send_with_headers)
            elif kind.startswith("text/event-stream"):
                status = failure.status
                event = format_sse_event(event="error", data_str=failure.body.model_dump_json())
                await send({"type": "http.response.body", "body": event})
        finally:
            # The route as it is declared: a path or a query could hold anything, even a key.
            route, seconds = getattr(scope.get("route"), "path", "other"), time.monotonic() - start
            status = getattr(connection.state, "status", status)  # a stream can fail after its 200
            self.metrics.count_request(route, status, seconds)
            if route.startswith("/v1/") or status >= 400:
                log.info("%s %d %.0f ms", route, status, seconds * 1000)
        return None
