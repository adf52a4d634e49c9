"""Getting N samples from a model, within one set of limits, whatever the provider does."""

import asyncio
import os
from dataclasses import dataclass, field
from typing import TYPE_CHECKING, Any
from urllib.parse import urlsplit

import tenacity
from pydantic import SecretStr

from chartproof import ledger, loop
from chartproof.errors import InputError, ModelError
from chartproof.llm.backends import Backend, open_backend
from chartproof.llm.failures import Failure, diagnose
from chartproof.llm.replies import Completion, Reply
from chartproof.llm.secrets import Secrets
from chartproof.prompts import Prompt
from chartproof.results import Usage

if TYPE_CHECKING:
    from langchain_core.language_models import BaseChatModel

_ANSWER_TOKENS = 1024  # ample for a summary or a vote, and soon reached by a small model in a loop
_THINKING_TOKENS = 16_384
_PROMPTS_TO_OUTAGE = 4  # when this many prompts fail with no answer between them, the next will too
_BACKOFF = tenacity.wait_exponential(multiplier=0.4, max=20) + tenacity.wait_random(0, 0.2)


@dataclass
class _Health:
    """Shared by the calls under way, so that they end together. After an error, new calls start afresh."""

    error: str | None = None
    failed_prompts: set[int] = field(default_factory=set)


class Client:
    """A model, with the limits that hold across every thread and event loop that uses this object.

    `timeout` is in seconds, for each request. Without `max_tokens`, replies get room for an answer, and
    more once the model is seen to spend it on thinking.
    """

    def __init__(
        self,
        model: "str | BaseChatModel",
        *,
        base_url: str | None = None,
        api_key: SecretStr | None = None,
        concurrency: int = 8,
        timeout: float = 120.0,
        retries: int = 4,
        max_tokens: int | None = None,
    ) -> None:
        key = api_key.get_secret_value().strip() if api_key else None
        if key and not (key.isascii() and key.isprintable()):
            raise InputError("The API key holds characters that no key has. Copy it again.")
        if concurrency < 1 or timeout <= 0 or retries < 0:
            raise InputError("Set concurrency to 1 or more, timeout above 0, and retries to 0 or more.")
        self._name = _name(model, base_url)
        self._open = lambda: open_backend(model, base_url, key, timeout)
        held = [] if isinstance(model, str) else [v for v in vars(model).values() if isinstance(v, SecretStr)]
        password = urlsplit(base_url or "").password
        self._secrets = Secrets([key, password, *(secret.get_secret_value() for secret in held)])
        self._concurrency = concurrency
        self._timeout = timeout
        self._retries = retries
        self._max_tokens = max_tokens

        # What follows is changed on the shared loop only, and so needs no lock.
        self._backend: Backend | None = None
        self._slots: dict[int, asyncio.Semaphore] = {}  # by process id: a forked child has its own loop
        self._refused: dict[str, str] = {}  # options, with what the server said of them
        self._thinks = False
        self._health = _Health()

    def __repr__(self) -> str:
        return f"Client({self._name})"

    async def sample(self, prompt: Prompt, n: int = 1, *, temperature: float) -> list[Reply]:
        """Exactly n replies, of which any may have a `problem` in place of a text.

        Raises ModelError where no request can succeed: a bad key, an unknown model, a dead server.
        """
        ledger.current().use(prompt.record)
        return await loop.on_shared_loop(self._sample(prompt, n, temperature, self._health))

    async def _sample(self, prompt: Prompt, n: int, temperature: float, health: _Health) -> list[Reply]:
        replies: list[Reply] = []
        while missing := n - len(replies):
            if missing > 1 and "n" in self._refused:
                return replies + await self._sample_singly(prompt, missing, temperature, health)
            # The slot is kept between retries, so that a struggling server is not sent the whole queue.
            async with self._slots.setdefault(os.getpid(), asyncio.Semaphore(self._concurrency)):
                replies += await self._request(prompt, missing, temperature, health)
        return replies

    async def _sample_singly(
        self, prompt: Prompt, n: int, temperature: float, health: _Health
    ) -> list[Reply]:
        tasks = [asyncio.create_task(self._sample(prompt, 1, temperature, health)) for _ in range(n)]
        try:
            return [reply for replies in await asyncio.gather(*tasks) for reply in replies]
        finally:
            for task in tasks:
                task.cancel()

    async def _request(self, prompt: Prompt, n: int, temperature: float, health: _Health) -> list[Reply]:
        """Up to n replies. None at all means that something was learned, and asking again will go better."""
        backend = self._backend = self._backend or await asyncio.to_thread(self._open)
        if not backend.takes_n:
            self._refused["n"] = "unsupported"
        if n > 1 and "n" in self._refused:
            return []
        options = self._options(backend, n, temperature)
        had_room = self._thinks or self._max_tokens or not options.keys() & backend.token_limits
        retrying = tenacity.AsyncRetrying(
            retry=tenacity.retry_if_exception(lambda e: isinstance(e, Failure) and not e.blames(options)),
            stop=lambda state: state.attempt_number > self._retries_for(_failure(state)),
            wait=lambda state: max(_failure(state).retry_after, _BACKOFF(state)),
            reraise=True,
        )
        try:
            completion: Completion = await retrying(self._attempt, backend, prompt, options, health)
        except Failure as failure:
            if option := failure.blames(options):
                self._refused[option] = failure.detail
                return []
            if self._refused.get("n") == failure.detail:  # the same again without it: `n` was not at fault
                del self._refused["n"]
            failed = self._note(failure, prompt, health)
        else:
            health.failed_prompts.clear()
            if n > 1 and len(completion.choices) == 1:
                self._refused["n"] = "ignored"
            if completion.ran_out_thinking and not had_room:
                self._thinks = True
                return []
            return [
                Reply(problem=choice.problem) if choice.problem else Reply(self._secrets.hide(choice.answer))
                for choice in completion.choices[:n]
            ]
        if health.error:  # raised out here, so that it holds no reference to the server's own words
            raise ModelError(health.error)
        return [failed] * n

    def _options(self, backend: Backend, n: int, temperature: float) -> dict[str, Any]:
        options: dict[str, Any] = {"n": n} if n > 1 else {}
        if "temperature" in self._refused:
            ledger.current().warn(f"The model {self._name} refused the temperature, and ran at its own.")
        else:
            options["temperature"] = temperature
        if limit := next((name for name in backend.token_limits if name not in self._refused), None):
            options[limit] = self._max_tokens or (_THINKING_TOKENS if self._thinks else _ANSWER_TOKENS)
        return options

    async def _attempt(
        self, backend: Backend, prompt: Prompt, options: dict[str, Any], health: _Health
    ) -> Completion:
        if health.error:
            raise ModelError(health.error)
        ledger.current().usage += Usage(requests=1)
        try:
            async with asyncio.timeout(self._timeout):
                completion = await backend.complete(prompt, options)
        except ModelError:
            raise
        except Exception as error:  # every SDK, and every LangChain model, has errors of its own
            raise diagnose(error) from None
        ledger.current().usage += completion.usage
        if _was_cut(prompt, completion):
            raise Failure("too_long")
        return completion

    def _retries_for(self, failure: Failure) -> int:
        return self._retries if failure.kind.retries == "all" else min(self._retries, failure.kind.retries)

    def _note(self, failure: Failure, prompt: Prompt, health: _Health) -> Reply:
        """Say in a few words what went wrong, and end the calls under way if they can only fail too."""
        kind = failure.kind
        detail = " ".join(self._secrets.hide_in_error(failure.detail).split())
        detail = "".join(filter(str.isprintable, detail[:200])).rstrip(".")
        in_full = f"{kind.message} ({detail})" if detail else kind.message
        if kind.scope == "prompt":
            return Reply(problem=kind.message)
        error = f"Cannot use the model {self._name}: {in_full}. {kind.advice}".strip()
        health.failed_prompts.add(hash(str(prompt.messages)))
        if not health.error and (kind.scope == "client" or len(health.failed_prompts) >= _PROMPTS_TO_OUTAGE):
            health.error = error
            self._health = _Health()
        # Details differ from one request to the next, which would keep like failures from being counted.
        return Reply(problem=in_full if failure.name == "rejected" else kind.message, error=error)


def _name(model: "str | BaseChatModel", base_url: str | None) -> str:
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


def _failure(state: tenacity.RetryCallState) -> Failure:
    error = state.outcome and state.outcome.exception()
    assert isinstance(error, Failure)
    return error


def _was_cut(prompt: Prompt, completion: Completion) -> bool:
    """Whether the server read only part of the prompt, as Ollama does without saying so.

    No tokenizer packs eight characters of a table into a token, and no context is under 1,000 tokens.
    """
    return 1000 < completion.usage.input_tokens < sum(len(m["content"]) for m in prompt.messages) / 8
