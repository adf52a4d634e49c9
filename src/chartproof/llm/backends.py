"""The three ways to reach a model. Each makes one request a call, and never retries."""

import asyncio
import logging
import os
import threading
import warnings
from collections.abc import Callable
from contextvars import Context
from functools import cache
from typing import TYPE_CHECKING, Any, Protocol
from urllib.parse import urlsplit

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
        import openai.resources.chat  # noqa: F401

        self._model = model
        self._url = (base_url or _usual_url()).rstrip("/")
        self._official = _is_official(self._url)
        self._price = price_of(f"openai/{model}", base_url)
        # The environment's credentials are meant for the environment's server, and go to no other.
        self._usual = self._url == _usual_url()
        self._key = key or (os.environ.get("OPENAI_API_KEY", "").strip() if self._usual else "")
        self.token_limits: tuple[str, ...] = (
            ("max_completion_tokens",) if self._official else ("max_tokens", "max_completion_tokens")
        )

    async def complete(self, request: Request) -> Completion:
        import openai

        if self._official and not self._key:
            raise Failure("bad_key", "none is set")
        headers: dict[str, Any] = {"Authorization": f"Bearer {self._key}" if self._key else openai.omit}
        if not self._usual:
            headers |= {"OpenAI-Organization": openai.omit, "OpenAI-Project": openai.omit}
        sdk = openai.AsyncOpenAI(
            api_key=self._key or "none",
            base_url=self._url,
            max_retries=0,
            timeout=openai.Timeout(None, connect=_CONNECT_TIMEOUT),  # the client times the whole request
            http_client=_connections(asyncio.get_running_loop()),
        )
        response = await sdk.chat.completions.create(
            model=self._model, messages=request.messages(), extra_headers=headers, **request.options
        )
        return _read(response, lambda: self._cost(response.usage))

    def _cost(self, usage: Any) -> float | None:
        if usage is None or self._price is None:
            return None
        cached = getattr(usage.prompt_tokens_details, "cached_tokens", 0) or 0
        return self._price.of(usage.prompt_tokens, usage.completion_tokens, cached)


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
            "api_key": key,
            "timeout": timeout,
            "max_retries": 0,
            "num_retries": 0,
        }

    async def complete(self, request: Request) -> Completion:
        import litellm

        response = await litellm.acompletion(
            messages=request.messages(), **self._arguments, **request.options
        )
        return _read(response, lambda: response._hidden_params.get("response_cost"))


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


def _without_images(record: logging.LogRecord) -> bool:
    record.msg, record.args = hide_images(record.getMessage()), None
    return True


@cache
def _connections(loop: asyncio.AbstractEventLoop) -> "DefaultAsyncHttpxClient":
    """One pool for all clients, so that short-lived ones leave no sockets behind."""
    from openai import DefaultAsyncHttpxClient

    return DefaultAsyncHttpxClient()


def _read(response: Any, cost: Callable[[], float | None]) -> Completion:
    try:
        completion = Completion.from_chat(response, cost())
    except (AttributeError, LookupError, TypeError, ValueError):  # the SDKs pass on whatever came
        raise Failure("noise", str(getattr(response, "error", ""))) from None
    if not completion.choices:
        raise Failure("noise")
    return completion
