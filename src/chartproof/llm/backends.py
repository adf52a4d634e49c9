"""The three ways to reach a model. Each makes one request a call, and never retries."""

import asyncio
import logging
import os
import threading
import warnings
from base64 import b64encode
from collections.abc import AsyncIterator, Callable
from contextlib import aclosing
from contextvars import Context
from functools import cache
from typing import TYPE_CHECKING, Any, Protocol
from urllib.parse import parse_qsl, unquote, urlsplit

from chartproof.llm.failures import Failure
from chartproof.llm.prices import Price, listed_price
from chartproof.llm.replies import Choice, Completion, Request
from chartproof.llm.secrets import hide_images
from chartproof.results import Usage

if TYPE_CHECKING:
    from langchain_core.callbacks import Callbacks
    from langchain_core.language_models import BaseChatModel
    from langchain_core.messages import AIMessage
    from openai import DefaultAsyncHttpxClient

_OPENAI_URL = "https://api.openai.com/v1"
_CONNECT_TIMEOUT = 5.0
_MAX_BYTES = 32_000_000  # of an answer; a hundred long replies with their thoughts take a third of it
# litellm's names for kinds of server. Before any other slash stands a model's maker, as in "google/gemma-3".
_SERVER_KINDS = ("azure/", "hosted_vllm/", "litellm_proxy/", "lm_studio/", "ollama/", "ollama_chat/")
_importing = threading.Lock()  # threads that import a large package together can see it half made


class Backend(Protocol):
    takes_n: bool
    takes_schema: bool
    takes_marks: bool  # whether its provider caches only the prompts that are marked
    token_limits: tuple[str, ...]  # its names for the limit on a reply's length, best first

    async def complete(self, request: Request) -> Completion: ...


def open_backend(
    model: "str | BaseChatModel", base_url: str | None, key: str | None, timeout: float
) -> Backend:
    """The backend for a model. This imports its SDK, which takes seconds."""
    with _importing:
        import chartproof.llm.tracing  # noqa: F401

        if not isinstance(model, str):
            return LangChainBackend(model)
        if _speaks_openai(model, base_url):
            return OpenAIBackend(model.removeprefix("openai/"), base_url, key)
        return LiteLLMBackend(model, base_url, key, timeout)


def price_of(model: "str | BaseChatModel", base_url: str | None) -> Price | None:
    """The list price, unless the model is on a server that the list knows nothing of."""
    if not isinstance(model, str):
        return None
    if not _speaks_openai(model, base_url):
        return listed_price(model)
    official = _is_official(base_url or _usual_url())
    return listed_price(f"openai/{model.removeprefix('openai/')}") if official else None


def _speaks_openai(model: str, base_url: str | None) -> bool:
    return model.startswith("openai/") or bool(base_url and not model.startswith(_SERVER_KINDS))


def _usual_url() -> str:
    return (os.environ.get("OPENAI_BASE_URL") or _OPENAI_URL).rstrip("/")


def _is_official(url: str) -> bool:
    return urlsplit(url)[:2] == urlsplit(_OPENAI_URL)[:2]


class OpenAIBackend:
    """OpenAI, and any server that speaks its protocol."""

    takes_n = takes_schema = True
    takes_marks = False

    def __init__(self, model: str, base_url: str | None, key: str | None) -> None:
        import openai.resources.chat

        self._model = model
        address = (base_url or _usual_url()).rstrip("/")
        self._official = _is_official(address)
        self._price = price_of(f"openai/{model}", base_url)
        # The SDK would put its path after a query, and log a password.
        url = urlsplit(address)
        self._url = url._replace(netloc=url.netloc.rpartition("@")[2], query="", fragment="").geturl()
        self._query = dict(parse_qsl(url.query))
        # The environment's credentials are meant for the environment's server, and go to no other.
        is_usual = address == _usual_url()
        self._key = key or (os.environ.get("OPENAI_API_KEY", "").strip() if is_usual else "")
        self._headers: dict[str, Any] = dict.fromkeys([] if is_usual else _ambient_headers(), openai.omit)
        self._headers["Authorization"] = f"Bearer {self._key}" if self._key else openai.omit
        if url.username or url.password:
            login = unquote(f"{url.username}:{url.password or ''}")
            self._headers["Authorization"] = f"Basic {b64encode(login.encode()).decode()}"
        self.token_limits: tuple[str, ...] = (
            ("max_completion_tokens",) if self._official else ("max_tokens", "max_completion_tokens")
        )

    async def complete(self, request: Request) -> Completion:
        import openai

        if self._official and not self._key:
            raise Failure("bad_key", "none is set")
        sdk = openai.AsyncOpenAI(
            api_key=self._key or "none",
            base_url=self._url,
            default_query=self._query,
            max_retries=0,
            timeout=openai.Timeout(None, connect=_CONNECT_TIMEOUT),  # the client times the whole request
            http_client=_connections(asyncio.get_running_loop()),
        )
        response = await sdk.chat.completions.create(
            model=self._model, messages=request.messages(), extra_headers=self._headers, **request.options
        )
        return _read(response, self._price.of if self._price else lambda *_: None)


class LiteLLMBackend:
    """Every other provider."""

    token_limits: tuple[str, ...] = ("max_tokens",)

    def __init__(self, model: str, base_url: str | None, key: str | None, timeout: float) -> None:
        # Otherwise the import fetches a price list, and loads any .env file that it finds.
        os.environ.setdefault("LITELLM_OFFLINE_MODE", "true")
        os.environ.setdefault("LITELLM_MODE", "PRODUCTION")
        import litellm

        litellm.suppress_debug_info = True  # it would print to standard output
        warnings.filterwarnings("ignore", r"Item .* is using the `ReadOnly` qualifier")  # about its own types
        logging.getLogger("LiteLLM").addFilter(_without_images)  # when debugging, it logs whole requests
        options = litellm.get_supported_openai_params(model) or ()
        self.takes_n = "n" in options
        self.takes_schema = "response_format" in options
        self.takes_marks = "claude" in model.lower()
        self._arguments = {
            "model": model,
            "api_base": base_url,
            "api_key": key or ("none" if _would_send_openais_key(model, base_url) else None),
            "timeout": timeout,
            "max_retries": 0,
            "num_retries": 0,
        }

    async def complete(self, request: Request) -> Completion:
        import litellm

        response = await litellm.acompletion(
            messages=request.messages(), **self._arguments, **request.options
        )
        # A price that litellm cannot find may come as 0, with which no budget would ever be reached.
        return _read(response, lambda *_: response._hidden_params.get("response_cost") or None)


class LangChainBackend:
    """A chat model that the user has set up, token limit and all."""

    takes_n = takes_schema = False
    token_limits: tuple[str, ...] = ()

    def __init__(self, model: "BaseChatModel") -> None:
        self._model = model
        self.takes_marks = type(model).__name__.startswith("ChatAnthropic")

    async def complete(self, request: Request, callbacks: "Callbacks" = None) -> Completion:
        """With `callbacks`, the model reports to them itself. Without, it runs unseen."""
        if callbacks is None:
            message = await asyncio.create_task(self._invoke_unseen(request), context=Context())
        else:
            message = await self._invoke(request, callbacks)
        about = message.response_metadata
        names = ("finish_reason", "stop_reason", "stopReason", "done_reason", "status")  # no standard one
        ending = next((str(about[name]) for name in names if about.get(name)), "")
        tokens: Any = message.usage_metadata or {}
        usage = Usage(
            input_tokens=tokens.get("input_tokens", 0),
            output_tokens=tokens.get("output_tokens", 0),
            cost=None,
        )
        return Completion([Choice(str(message.text), ending)], usage)

    async def _invoke(self, request: Request, callbacks: "Callbacks") -> "AIMessage":
        name = request.prompt.record.name
        return await self._model.ainvoke(
            request.messages(),
            {"run_name": name, "metadata": {"chartproof_prompt": name}, "callbacks": callbacks},
            **request.options,
        )

    async def _invoke_unseen(self, request: Request) -> "AIMessage":
        from langsmith import tracing_context

        with tracing_context(enabled=False):
            return await self._invoke(request, None)


def _ambient_headers() -> list[str]:
    """Those that the openai SDK fills in from the environment, besides the key."""
    custom = [
        line.partition(":")[0].strip() for line in os.environ.get("OPENAI_CUSTOM_HEADERS", "").split("\n")
    ]
    others = [name for name in custom if name and name.lower() != "authorization"]
    return ["OpenAI-Organization", "OpenAI-Project", *others]


def _would_send_openais_key(model: str, base_url: str | None) -> bool:
    """litellm falls back on it for a provider that speaks OpenAI's protocol and has no key of its own."""
    import litellm
    from litellm.constants import openai_compatible_providers

    if not os.environ.get("OPENAI_API_KEY"):
        return False
    try:
        _, provider, own_key, _ = litellm.get_llm_provider(model, api_base=base_url)
    except Exception:  # the request will fail in the same way, and that is reported
        return False
    named = (name for name, value in os.environ.items() if value and name.startswith(provider.upper()))
    finds_one_later = provider.startswith("azure") or any(name.endswith("KEY") for name in named)
    return provider in openai_compatible_providers and not own_key and not finds_one_later


def _without_images(record: logging.LogRecord) -> bool:
    record.msg, record.args = hide_images(record.getMessage()), None
    return True


@cache
def _connections(loop: asyncio.AbstractEventLoop) -> "DefaultAsyncHttpxClient":
    """One pool for all clients, so that short-lived ones leave no sockets behind."""
    from openai import DefaultAsyncHttpxClient

    return DefaultAsyncHttpxClient(event_hooks={"response": [_limit_size]})


async def _limit_size(response: Any) -> None:
    """The SDK reads an answer whole, and an endless one would fill the memory before the time is up."""
    unpacked = response.aiter_bytes

    async def limited() -> AsyncIterator[bytes]:
        size = 0
        async with aclosing(unpacked()) as parts:
            async for part in parts:
                if (size := size + len(part)) > _MAX_BYTES:
                    raise Failure("noise", f"it ran past {_MAX_BYTES:,} bytes")
                yield part

    response.aiter_bytes = limited


def _read(response: Any, cost: Callable[[int, int, int], float | None]) -> Completion:
    try:
        completion = Completion.from_chat(response, cost)
    except (AttributeError, LookupError, TypeError, ValueError):  # the SDKs pass on whatever came
        raise Failure("noise", str(getattr(response, "error", ""))) from None
    if not completion.choices:
        raise Failure("noise")
    return completion
