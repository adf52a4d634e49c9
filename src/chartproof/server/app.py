"""The routes."""

import mimetypes
from pathlib import Path
from typing import Any

from fastapi import APIRouter, Depends, FastAPI, Request, Response
from fastapi.responses import FileResponse, PlainTextResponse
from fastapi.staticfiles import StaticFiles
from prometheus_client import CONTENT_TYPE_LATEST, generate_latest
from starlette.exceptions import HTTPException

from chartproof import __version__
from chartproof.chart import Chart
from chartproof.pipeline import Pipeline
from chartproof.results import Localized, Progress, Report, Summary
from chartproof.server import chat, operations
from chartproof.server.access import key_check
from chartproof.server.bodies import CheckRequest, LocalizeRequest, ReadRequest, SummarizeRequest
from chartproof.server.failures import Error, failure_of
from chartproof.server.gate import Gate
from chartproof.server.info import Health, Info, describe
from chartproof.server.lanes import Limits
from chartproof.server.schema import add_schemas, documented
from chartproof.server.service import Service

STATIC = Path(__file__).with_name("static")


def create_app(
    pipeline: Pipeline | None = None, *, key: str | None = None, limits: Limits | None = None
) -> FastAPI:
    """The server as an ASGI application. With no `key` it answers this machine only."""
    service = Service(pipeline or Pipeline(), limits or Limits())
    app = FastAPI(
        title="chartproof",
        version=__version__,
        summary="Describe charts in words that are true, and check what anyone else says about them.",
        docs_url=None,  # FastAPI's two pages load their scripts from a CDN
        redoc_url=None,
        telemetry={"auto_configure": False},
        generate_unique_id_function=lambda route: route.name,
        exception_handlers={HTTPException: _explain},
    )
    app.add_middleware(Gate, metrics=service.metrics, local_only=key is None)
    app.include_router(_api(service), dependencies=[] if key is None else [Depends(key_check(key))])
    add_schemas(app, ReadRequest, SummarizeRequest, CheckRequest, LocalizeRequest, chat.ChatRequest, Progress)

    @app.get("/health")
    @app.head("/health", include_in_schema=False)
    async def health() -> Health:
        """Answers whatever the queues hold, and needs no key."""
        return Health()

    @app.api_route("/", methods=["GET", "HEAD"], include_in_schema=False)
    async def page() -> Response:
        return FileResponse(STATIC / "index.html")

    mimetypes.add_type("text/javascript", ".js")  # Windows may say text/plain, which no browser would run
    app.mount("/static", StaticFiles(directory=STATIC))
    return app


def _api(service: Service) -> APIRouter:
    api = APIRouter(responses={status: {"model": Error} for status in ("4XX", "5XX")})

    @api.post("/v1/read", response_model=Chart, **documented(ReadRequest))
    async def read(request: Request) -> Response:
        """The table behind a chart."""
        return await service.answer(request, ReadRequest, operations.read)

    @api.post("/v1/summarize", response_model=Summary, **documented(SummarizeRequest))
    async def summarize(request: Request) -> Response:
        """A checked summary, with the evidence for each sentence."""
        return await service.answer(request, SummarizeRequest, operations.summarize)

    @api.post("/v1/check", response_model=Report, **documented(CheckRequest))
    async def check(request: Request) -> Response:
        """A verdict on each sentence of a text."""
        return await service.answer(request, CheckRequest, operations.check)

    @api.post("/v1/localize", response_model=Localized, **documented(LocalizeRequest))
    async def localize(request: Request) -> Response:
        """A template or an English text in another language, with its names inflected."""
        return await service.answer(request, LocalizeRequest, operations.localize)

    @api.post("/v1/chat/completions", **documented(chat.ChatRequest, form=False))
    async def chat_completions(request: Request) -> Response:
        """A checked summary of the chart in the messages, in OpenAI's format."""
        return await chat.complete(service, request)

    @api.get("/v1/models")
    async def models() -> dict[str, Any]:
        """The one model that the chat route stands for."""
        return {"object": "list", "data": [chat.MODEL]}

    @api.get("/v1/models/chartproof", include_in_schema=False)
    async def model() -> dict[str, Any]:
        return chat.MODEL

    @api.get("/v1/info")
    def info() -> Info:
        """The languages of a summary, and the limit on a request's size."""
        return describe(service.pipeline, service.limits)

    @api.get("/metrics", response_class=PlainTextResponse)
    async def metrics() -> Response:
        """Prometheus metrics."""
        return Response(generate_latest(service.metrics.registry), media_type=CONTENT_TYPE_LATEST)

    return api


async def _explain(request: Request, error: Exception) -> Response:
    return failure_of(error).response()
