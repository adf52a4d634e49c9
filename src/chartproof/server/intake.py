"""From a request's bytes to a body, within the limits on size."""

import asyncio
import codecs
import json
from typing import Any, TypeVar

from pydantic import BaseModel, ValidationError
from pydantic_core import from_json
from python_multipart.exceptions import FormParserError
from starlette.formparsers import MultiPartException, MultiPartParser
from starlette.requests import Request
from starlette.types import Message

from chartproof.chart.cells import Exact
from chartproof.errors import InputError
from chartproof.server.failures import Failure
from chartproof.server.lanes import Limits

Model = TypeVar("Model", bound=BaseModel)

MAX_VALUES = 1_000_000  # a small body of tiny values would take many times its size once parsed

_JSON_IN_FORMS = {"table", "chart", "edits", "values"}


async def receive(request: Request, kind: type[Model], limits: Limits) -> Model:
    """Whatever is not a multipart form is taken for JSON, since curl -d does not say what it sends."""
    request = _limited(request, limits)
    if request.headers.get("content-type", "").startswith("multipart/form-data"):
        form = await _form(request, limits)
        return await asyncio.to_thread(lambda: _valid(kind, _form_fields(form)))
    content = await request.body()
    return await asyncio.to_thread(lambda: _valid(kind, _json_fields(content)))


def _limited(request: Request, limits: Limits) -> Request:
    """Counts what arrives, since a chunked body declares no length."""
    received = 0

    def check(size: int) -> None:
        if size > limits.max_bytes:
            raise Failure("too_large", megabytes=limits.max_megabytes)

    async def counted() -> Message:
        nonlocal received
        message = await request.receive()
        check(received := received + len(message.get("body", b"")))
        return message

    check(int(request.headers.get("content-length", 0)))
    return Request(request.scope, counted)


async def _form(request: Request, limits: Limits) -> dict[str, str | bytes]:
    """Not by `request.form`, which puts an upload of over 1 MB on a disk that may be full or read-only."""
    parser = MultiPartParser(
        request.headers, request.stream(), max_files=2, max_fields=20, max_part_size=limits.max_bytes
    )
    parser.spool_max_size = limits.max_bytes
    try:
        form = await parser.parse()
    except (MultiPartException, FormParserError) as error:  # older Starlettes let the second through
        raise InputError(f"The form cannot be read: {str(error).rstrip('.')}. Check it.") from None
    try:
        if len(form) < len(form.multi_items()):
            raise InputError("A field of the form is given twice. Send one chart in each request.")
        return {name: v if isinstance(v, str) else await v.read() for name, v in form.items()}
    finally:
        await form.close()


def _form_fields(form: dict[str, str | bytes]) -> dict[str, Any]:
    fields: dict[str, Any] = {}
    for name, value in form.items():
        if isinstance(value, bytes) and name in ("table", "image", "chart") and "file" not in form:
            fields["file"] = value  # an upload goes by its content, whatever it is called
        elif isinstance(value, str) and name in _JSON_IN_FORMS:
            fields[name] = _parsed(value.encode())
        else:
            fields[name] = value
    return fields


def _json_fields(content: bytes) -> dict[str, Any]:
    fields = _parsed(content)
    if not isinstance(fields, dict):
        raise Failure("not_an_object")
    if "table" in fields:  # its numbers stay as written, as a file's do: 2.50 is more exact than 2.5
        fields["table"] = json.loads(content, parse_float=Exact, parse_int=Exact)["table"]
    return {name: value for name, value in fields.items() if value is not None}


def _parsed(content: bytes) -> object:
    """This parser refuses deep nesting and half a surrogate pair, which Python's own lets through."""
    if sum(map(content.count, b",[{")) > MAX_VALUES:
        raise Failure("too_many_values", limit=MAX_VALUES)
    try:
        return from_json(content.removeprefix(codecs.BOM_UTF8))
    except ValueError as error:
        raise Failure("bad_json", cause=error) from None


def _valid(kind: type[Model], fields: dict[str, Any]) -> Model:
    try:
        return kind.model_validate(fields)
    except ValidationError as error:
        problem = error.errors(include_input=False, include_url=False)[0]
    place, cause = problem["loc"], problem["msg"].removeprefix("Value error, ")
    if not place:
        raise InputError(f"{cause}.")
    if place[0] == "table":
        raise Failure("bad_field", param="table", cause="Give a list of rows, or upload the file")
    param = ".".join(map(str, place))[:100]
    if problem["type"] == "extra_forbidden" and len(place) == 1:
        raise Failure("unknown_field", param=param, known=", ".join(kind.model_fields))
    raise Failure("missing_field" if problem["type"] == "missing" else "bad_field", param=param, cause=cause)
