"""The three ways to reach a model. Each makes one request a call, and never retries."""

import os
import threading
import warnings
from asyncio import AbstractEventLoop, get_running_loop
from collections.abc import Callable
from functools import cache
from typing import TYPE_CHECKING, Any, Protocol
from urllib.parse import urlsplit

from chartproof.llm.failures import Failure
from chartproof.llm.prices import openai_cost
from chartproof.llm.replies import Choice, Completion
from chartproof.prompts import Prompt
from chartproof.results import Usage

if TYPE_CHECKING:
    from langchain_core.language_models import BaseChatModel
    from openai import DefaultAsyncHttpxClient

_OPENAI_URL = "https://api.openai.com/v1"
_CONNECT_TIMEOUT = 5.0
# litellm's names for kinds of server. Before any other slash stands a model's maker, as in "google/gemma-3".
_SERVER_KINDS = ("azure/", "hosted_vllm/", "litellm_proxy/", "lm_studio/", "ollama/", "ollama_chat/")
_importing = threading.Lock()  # threads that import a large package together can see it half made


class Backend(Protocol):
    takes_n: bool
    token_limits: tuple[str, ...]  # its names for the limit on a reply's length, best first

    async def complete(self, prompt: Prompt, options: dict[str, Any]) -> Completion: ...


def open_backend(
    model: "str | BaseChatModel", base_url: str | None, key: str | None, timeout: float
) -> Backend:
    """The backend for a model. This imports its SDK, which takes seconds."""
    if not isinstance(model, str):
        return LangChainBackend(model)
    with _importing:
        if model.startswith("openai/") or (base_url and not model.startswith(_SERVER_KINDS)):
            return OpenAIBackend(model.removeprefix("openai/"), base_url, key)
        return LiteLLMBackend(model, base_url, key, timeout)


class OpenAIBackend:
    """OpenAI, and any server that speaks its protocol."""

    takes_n = True

    def __init__(self, model: str, base_url: str | None, key: str | None) -> None:
        import openai.resources.chat  # noqa: F401

        usual_url = os.environ.get("OPENAI_BASE_URL") or _OPENAI_URL
        self._model = model
        self._url = (base_url or usual_url).rstrip("/")
        self._official = urlsplit(self._url)[:2] == urlsplit(_OPENAI_URL)[:2]
        # The environment's credentials are meant for the environment's server, and go to no other.
        self._usual = self._url == usual_url.rstrip("/")
        self._key = key or (os.environ.get("OPENAI_API_KEY", "").strip() if self._usual else "")
        self.token_limits: tuple[str, ...] = (
            ("max_completion_tokens",) if self._official else ("max_tokens", "max_completion_tokens")
        )

    async def complete(self, prompt: Prompt, options: dict[str, Any]) -> Completion:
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
            http_client=_connections(get_running_loop()),
        )
        messages: Any = prompt.messages
        response = await sdk.chat.completions.create(
            model=self._model, messages=messages, extra_headers=headers, **options
        )
        return _read(response, lambda: openai_cost(self._model, response.usage) if self._official else None)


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
        self.takes_n = "n" in (litellm.get_supported_openai_params(model) or ())
        self._arguments = {
            "model": model,
            "api_base": base_url,
            "api_key": key,
            "timeout": timeout,
            "max_retries": 0,
            "num_retries": 0,
        }

    async def complete(self, prompt: Prompt, options: dict[str, Any]) -> Completion:
        import litellm

        response = await litellm.acompletion(messages=prompt.messages, **self._arguments, **options)
        return _read(response, lambda: response._hidden_params.get("response_cost"))


class LangChainBackend:
    """A chat model that the user has set up, token limit and all."""

    takes_n = False
    token_limits: tuple[str, ...] = ()

    def __init__(self, model: "BaseChatModel") -> None:
        self._model = model

    async def complete(self, prompt: Prompt, options: dict[str, Any]) -> Completion:
        message = await self._model.ainvoke(
            prompt.messages,
            {"run_name": prompt.record.name, "metadata": {"chartproof_prompt": prompt.record.name}},
            **options,
        )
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


@cache
def _connections(loop: AbstractEventLoop) -> "DefaultAsyncHttpxClient":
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
