"""Telling one model from another, with nothing secret and no SDK."""

import hashlib
import json
import os
import re
from typing import TYPE_CHECKING
from urllib.parse import urlsplit

from chartproof.errors import InputError

if TYPE_CHECKING:
    from langchain_core.language_models import BaseChatModel

_NAME_FIELDS = ("model", "model_name", "model_id", "deployment_name")  # LangChain has no standard one
_OBSERVING_FIELDS = ("callbacks", "tags", "metadata", "verbose")
_ADDRESS_VARIABLE = re.compile(r"_(API_BASE|BASE_URL|API_VERSION)$")


def display_name(model: "str | BaseChatModel", base_url: str | None) -> str:
    """How messages refer to the model, with nothing of its URL that could be secret."""
    if not isinstance(model, str):
        return type(model).__name__
    if not base_url:
        return model
    try:
        url = urlsplit(base_url)
        if url.scheme in ("http", "https") and url.hostname and url.port != 0:
            return f"{model} at {url.scheme}://{url.netloc.rpartition('@')[2]}"
    except ValueError:
        pass
    raise InputError("The base URL is not a web address. Give one like http://localhost:8000/v1.")


def identify(model: "str | BaseChatModel", base_url: str | None) -> dict[str, str] | None:
    """Equal for two models only if their replies may be exchanged. None if there is no telling."""
    if isinstance(model, str):
        addresses = [base_url] if base_url else _ambient_addresses(model)
        return {
            "model": model,
            "endpoint": _digest([re.sub("//[^/]*@", "//", a).rstrip("/") for a in addresses]),
        }
    from langchain_core.language_models import BaseChatModel

    if not isinstance(model, BaseChatModel) or model.cache is False:
        return None
    fields = {name: value for name, value in model if name not in _OBSERVING_FIELDS}
    fields |= model._identifying_params
    if not (name := next((fields[n] for n in _NAME_FIELDS if isinstance(fields.get(n), str)), None)):
        return None
    return {"model": name, "endpoint": _digest([type(model).__module__, type(model).__qualname__, fields])}


def _ambient_addresses(model: str) -> list[str]:
    """The variables by which an SDK may be sent to another server than its usual one."""
    provider = re.split("[_/]", model)[0].upper()
    providers = (provider,) if "/" in model else ("OPENAI", "ANTHROPIC")
    return [
        value
        for name, value in sorted(os.environ.items())
        if value and name.startswith(providers) and _ADDRESS_VARIABLE.search(name)
    ]


def _digest(value: object) -> str:
    """What JSON cannot hold, such as a connection or a SecretStr, counts by its type."""
    text = json.dumps(value, skipkeys=True, default=lambda other: type(other).__qualname__)
    return hashlib.sha256(text.encode()).hexdigest()[:32]
