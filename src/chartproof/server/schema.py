"""The OpenAPI document. The routes read their own bodies, so FastAPI must be told of them."""

from typing import Any

from fastapi import FastAPI
from pydantic import BaseModel
from pydantic.json_schema import models_json_schema

_REFERENCE = "#/components/schemas/{model}"
_EVENTS = {"type": "string", "description": "Server-sent events, if the request asks for a stream."}


def documented(kind: type[BaseModel], *, form: bool = True) -> dict[str, Any]:
    """The keywords that describe a route with this body."""
    schema = {"$ref": _REFERENCE.format(model=kind.__name__)}
    content: dict[str, Any] = {"application/json": {"schema": schema}}
    if form:
        fields = kind.model_json_schema()
        plain = {name: field for name, field in fields["properties"].items() if "$ref" not in repr(field)}
        del plain["table"], plain["image"]
        plain["file"] = {"type": "string", "format": "binary"}
        upload = {"type": "object", "properties": plain, "required": fields.get("required", [])}
        content["multipart/form-data"] = {"schema": upload}
    return {
        "openapi_extra": {"requestBody": {"required": True, "content": content}},
        "responses": {200: {"content": {"text/event-stream": {"schema": _EVENTS}}}},
    }


def add_schemas(app: FastAPI, *kinds: type[BaseModel]) -> None:
    generate = app.openapi

    def openapi() -> dict[str, Any]:
        document = generate()
        _, added = models_json_schema([(kind, "validation") for kind in kinds], ref_template=_REFERENCE)
        document["components"]["schemas"] = added["$defs"] | document["components"]["schemas"]
        return document

    app.openapi = openapi  # type: ignore[method-assign]
