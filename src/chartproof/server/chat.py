"""OpenAI's chat format over a summary. A message is never a prompt: its words can only name a language."""

import json
import re
import time
import uuid
from collections.abc import Iterator
from typing import Any, Literal

from fastapi.sse import format_sse_event
from pydantic import BaseModel, Field, field_validator
from starlette.requests import Request
from starlette.responses import JSONResponse, Response

from chartproof.display.markdown import inert
from chartproof.errors import InputError
from chartproof.results import Summary
from chartproof.server import operations
from chartproof.server.bodies import Content, SummarizeRequest
from chartproof.server.failures import Error
from chartproof.server.info import language_names
from chartproof.server.service import Service

MODEL = {"id": "chartproof", "object": "model", "created": 0, "owned_by": "chartproof"}

_IN_A_LANGUAGE = re.compile(r"\bin(?:to)? (\w+)(?=,? please\b| ?[.!?,]|\s*$)", re.IGNORECASE | re.MULTILINE)


class ImageUrl(BaseModel):
    url: Content = Field(description="A data: URL. Links are not followed.")


class File(BaseModel):
    file_data: Content


class Part(BaseModel):
    text: str = ""
    image_url: ImageUrl | None = None
    file: File | None = None


class ChatMessage(BaseModel):
    role: str
    content: list[Part] = []

    @field_validator("content", mode="before", json_schema_input_type=str | list[Part] | None)
    @classmethod
    def _as_parts(cls, content: object) -> object:
        return [{"text": content}] if isinstance(content, str) else content or []

    def words(self) -> list[str]:
        """What stands outside fenced blocks: a label such as "Books in French" asks for nothing."""
        return [text for part in self.content for text in part.text.split("```")[::2]]

    def chart(self) -> bytes | None:
        """The image or file, or else a table in a fenced block."""
        files = [part.image_url.url for part in self.content if part.image_url]
        files += [part.file.file_data for part in self.content if part.file]
        if len(files) > 1:
            raise InputError("The message has more than one image or file. Send one chart at a time.")
        blocks = [part.text.split("```") for part in self.content]
        tables = [block[1].partition("\n")[2].encode() for block in blocks if len(block) > 2]
        return next(iter(files + tables), None)


class StreamOptions(BaseModel):
    include_usage: bool | None = False


class ResponseFormat(BaseModel):
    type: Literal["text"]


class ChatRequest(BaseModel):
    """OpenAI's other fields, `model` among them, are accepted and have no effect."""

    messages: list[ChatMessage] = Field(max_length=1000)
    stream: bool | None = False
    stream_options: StreamOptions | None = None
    n: Literal[1] | None = 1
    response_format: ResponseFormat | None = None
    language: str | None = Field(None, max_length=40, description='Else "in French" in a message, else en.')
    title: str | None = Field(None, max_length=1000)

    def as_summary(self) -> SummarizeRequest:
        """Of the latest chart that the user sent, in the language that was last asked for."""
        charts = (message.chart() for message in reversed(self.messages) if message.role == "user")
        if (chart := next(filter(None, charts), None)) is None:
            raise InputError(
                "No message holds a chart. Attach an image as a data: URL, or put a table between ``` lines."
            )
        tags = {name.lower(): tag for tag, name in language_names().items()}
        texts = (text for m in self.messages if m.role not in ("assistant", "tool") for text in m.words())
        names = (name.lower() for text in texts for name in _IN_A_LANGUAGE.findall(text[:2000]))
        asked = ["en", *(tags[name] for name in names if name in tags)]
        return SummarizeRequest(file=chart, title=self.title, language=self.language or asked[-1])


async def complete(service: Service, request: Request) -> Response:
    chat = await service.receive(request, ChatRequest)
    body = chat.as_summary()
    head = {"id": f"chatcmpl-{uuid.uuid4().hex}", "created": int(time.time()), "model": MODEL["id"]}

    def chunks(event: BaseModel) -> Iterator[bytes]:
        if isinstance(event, Error):
            yield format_sse_event(data_str=event.model_dump_json())
        elif isinstance(event, Summary):
            for chunk in _chunks(event, bool(chat.stream_options and chat.stream_options.include_usage)):
                yield format_sse_event(
                    data_str=json.dumps(head | {"object": "chat.completion.chunk"} | chunk)
                )
            yield format_sse_event(data_str="[DONE]")

    if chat.stream:
        return await service.stream(request, body, operations.summarize, chunks)
    summary = await service.run(request, body, operations.summarize)
    assert isinstance(summary, Summary)
    message = {"role": "assistant", "content": "".join(_pieces(summary))}
    reply = _choice(summary, message=message) | {"usage": _usage(summary)}
    return JSONResponse(head | {"object": "chat.completion"} | reply)


def _pieces(summary: Summary) -> list[str]:
    """Sentence by sentence, and then the warnings, which a chat window would show nowhere else."""
    cuts = [0, *(sentence.end for sentence in summary.sentences[:-1]), len(summary.text)]
    sentences = map(summary.text.__getitem__, map(slice, cuts, cuts[1:]))
    warnings = (f"\n\nWarning: {warning}" for warning in summary.warnings)
    return [inert(piece) for piece in (*sentences, *warnings)]


def _chunks(summary: Summary, with_usage: bool) -> Iterator[dict[str, Any]]:
    yield _choice(delta={"role": "assistant", "content": ""})
    yield from (_choice(delta={"content": piece}) for piece in _pieces(summary))
    yield _choice(summary, delta={})
    if with_usage:
        yield {"choices": [], "usage": _usage(summary)}


def _choice(finished: Summary | None = None, **content: object) -> dict[str, Any]:
    choices = [{"index": 0, **content, "finish_reason": finished and "stop"}]
    return {"choices": choices} | ({"chartproof": finished.model_dump(mode="json")} if finished else {})


def _usage(summary: Summary) -> dict[str, int]:
    sent, received = summary.usage.input_tokens, summary.usage.output_tokens
    return {"prompt_tokens": sent, "completion_tokens": received, "total_tokens": sent + received}
