"""Getting N samples from a model, within one set of limits, whatever the provider does."""

import asyncio
import os
from collections.abc import Sequence
from contextlib import nullcontext
from dataclasses import dataclass, field
from functools import cached_property
from typing import TYPE_CHECKING, Any

import tenacity
from pydantic import SecretStr

from chartproof import ledger, loop
from chartproof.errors import InputError, ModelError
from chartproof.llm.backends import Backend
from chartproof.llm.budget import Budget
from chartproof.llm.cache import ReplyCache
from chartproof.llm.failures import Failure
from chartproof.llm.line import Line
from chartproof.llm.prefixes import Prefixes, worth_marking
from chartproof.llm.prices import Price
from chartproof.llm.rehearsal import UnaskedError, is_rehearsal
from chartproof.llm.replies import CUT_OFF, Completion, Reply, Request
from chartproof.llm.tokens import fewest_tokens
from chartproof.prompts import Library, Prompt
from chartproof.results import Usage

if TYPE_CHECKING:
    from langchain_core.callbacks import BaseCallbackHandler
    from langchain_core.language_models import BaseChatModel

_THINKING_TOKENS = 16_384
_PROMPTS_TO_OUTAGE = 4  # when this many prompts fail with no answer between them, the next will too
_BACKOFF = tenacity.wait_exponential(multiplier=0.4, max=20) + tenacity.wait_random(0, 0.2)


@dataclass
class _Health:
    """Shared by the calls under way, so that they end together. After an error, new calls start afresh."""

    error: str | None = None
    failed_prompts: set[int] = field(default_factory=set)


@dataclass
class _Call:
    """The samples of one prompt, as they come in."""

    prompt: Prompt
    temperature: float
    health: _Health
    repeated: bool  # whether the prompt is sampled more than once
    key: str = ""  # in the cache
    crowded: bool = False  # whether the model's context has less left than the token limit
    replies: dict[int, Reply] = field(default_factory=dict)


class Client:
    """A model, with the limits that hold across every thread and event loop that uses this object.

    `timeout` is in seconds, for each request. Without `max_tokens`, replies get room for an answer, and
    more once the model is seen to spend it on thinking. A `price` comes before the price list's.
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
        prompts: Library | None = None,
        cache: bool = False,
        budget: Budget | None = None,
        price: Price | None = None,
        callbacks: "Sequence[BaseCallbackHandler]" = (),
    ) -> None:
        if concurrency < 1 or timeout <= 0 or retries < 0:
            raise InputError("Set concurrency to 1 or more, timeout above 0, and retries to 0 or more.")
        self.line = Line(model, base_url, api_key, timeout, budget or Budget(), price, callbacks)
        self.prompts = prompts or Library()
        self._concurrency = concurrency
        self._retries = retries
        self._max_tokens = max_tokens
        self._cache = ReplyCache(self.identity) if cache and self.identity else None

        # What follows is changed on the shared loop only, and so needs no lock.
        self._slots: dict[int, asyncio.Semaphore] = {}  # by process id: a forked child has its own loop
        self._refused: dict[str, str] = {}  # options, each with the kind of failure that was put down to it
        self._thinks = False
        self._health = _Health()
        self._prefixes = Prefixes()

    def __repr__(self) -> str:
        return f"Client({self.line.name})"

    @cached_property
    def identity(self) -> dict[str, object] | None:
        """What shapes every reply, as JSON and with no secret. None for a model that cannot be identified."""
        model = self.line.identify()
        return {**model, "max_tokens": self._max_tokens} if model else None

    def room(self, prompt: Prompt) -> int:
        """The tokens that a reply may take."""
        return self._max_tokens or (_THINKING_TOKENS if self._thinks else prompt.room)

    def cached(self, prompt: Prompt, n: int, *, temperature: float) -> dict[int, Reply]:
        """Those of the first n samples that need no request, of a prompt as it is sent."""
        return self._cache.get(self._cache.key(prompt, temperature), range(n)) if self._cache else {}

    def forget(self, prompt: Prompt, *, temperature: float) -> None:
        """Let the next run ask again for a single sample that proved to be of no use."""
        if self._cache:
            self._cache.forget(self._cache.key(self.prompts.recast(prompt), temperature), 0)

    async def sample(self, prompt: Prompt, n: int = 1, *, temperature: float, first: int = 0) -> list[Reply]:
        """Exactly n replies, of which any may have a `problem` in place of a text.

        They are the samples numbered from `first` on: with a cache, the same number gives the same reply.
        Raises ModelError where no request can succeed: a bad key, an unknown model, a dead server.
        """
        call = _Call(self.prompts.recast(prompt), temperature, self._health, repeated=first + n > 1)
        ledger.current().use(call.prompt.record)
        return await loop.on_shared_loop(self._sample(call, range(first, first + n)))

    async def _sample(self, call: _Call, indices: Sequence[int]) -> list[Reply]:
        if self._cache:
            call.key = self._cache.key(call.prompt, call.temperature)
        async with self._cache.turn(call.key) if self._cache else nullcontext():
            call.replies = self._cache.get(call.key, indices) if self._cache else {}
            missing = [index for index in indices if index not in call.replies]
            if not is_rehearsal.get():
                self.line.count(Usage(cached=len(call.replies)))
            elif missing:
                raise UnaskedError(call.prompt, call.temperature, missing, list(call.replies.values()))
            if missing:
                await self._fetch(call, missing)
        return [call.replies[index] for index in indices]

    async def _fetch(self, call: _Call, indices: Sequence[int]) -> None:
        backend = await self.line.backend()
        if not backend.takes_n:
            self._refused["n"] = "unsupported"
        marks = worth_marking(call.prompt, repeated=call.repeated) if backend.takes_marks else ()
        slots = self._slots.setdefault(os.getpid(), asyncio.Semaphore(self._concurrency))
        while missing := [index for index in indices if index not in call.replies]:
            if len(missing) > 1 and "n" in self._refused:
                await self._fetch_singly(call, missing)
                return
            # The slot is kept between retries, so that a struggling server is not sent the whole queue.
            async with self._prefixes.turn(call.prompt, marks), slots:
                request = Request(call.prompt, self._options(backend, call, len(missing)), marks)
                replies = await self._request(backend, request, call)
                for index, reply in zip(missing, replies, strict=False):
                    call.replies[index] = self._cache.keep(call.key, index, reply) if self._cache else reply

    async def _fetch_singly(self, call: _Call, indices: Sequence[int]) -> None:
        tasks = [asyncio.create_task(self._fetch(call, [index])) for index in indices]
        try:
            await asyncio.gather(*tasks)
        finally:
            for task in tasks:
                task.cancel()

    async def _request(self, backend: Backend, request: Request, call: _Call) -> list[Reply]:
        """Up to n replies. None at all means that something was learned, and asking again will go better."""
        options, n, health = request.options, request.options.get("n", 1), call.health
        if n > 1 and "n" in self._refused:
            return []
        had_room = self._thinks or self._max_tokens or not options.keys() & backend.token_limits
        retrying = tenacity.AsyncRetrying(
            retry=tenacity.retry_if_exception(lambda e: isinstance(e, Failure) and not e.blames(options)),
            stop=lambda state: state.attempt_number > self._retries_for(_failure(state)),
            wait=lambda state: max(_failure(state).retry_after, _BACKOFF(state)),
            reraise=True,
        )
        try:
            completion: Completion = await retrying(self._attempt, request, health)
        except Failure as failure:
            if self._learn(failure, request, call):
                return []
            failed = self._note(failure, request.prompt, health)
        else:
            health.failed_prompts.clear()
            if "temperature" not in options:
                ledger.current().warn(
                    f"The model {self.line.name} refused the temperature, and ran at its own."
                )
            replies = [
                Reply(problem=choice.problem) if choice.problem else Reply(choice.answer)
                for choice in completion.choices[:n]
            ]
            if completion.ran_out_thinking and not had_room:
                self._thinks = True
                return [reply for reply in replies if reply.problem != CUT_OFF]
            return replies
        if health.error:  # raised out here, so that it holds no reference to the server's own words
            raise ModelError(health.error)
        return [failed] * n

    def _learn(self, failure: Failure, request: Request, call: _Call) -> bool:
        """Whether there is an option to go without. If the failure outlasts them all, none was at fault."""
        option = failure.blames(request.options)
        if option is None:
            self._refused = {name: kind for name, kind in self._refused.items() if kind != failure.name}
        elif failure.name == "too_long":
            call.crowded = True
        else:
            self._refused[option] = failure.name
        return option is not None

    def _options(self, backend: Backend, call: _Call, n: int) -> dict[str, Any]:
        options: dict[str, Any] = {"n": n} if n > 1 else {}
        if "temperature" not in self._refused:
            options["temperature"] = call.temperature
        limit = next((name for name in backend.token_limits if name not in self._refused), None)
        if limit and not call.crowded:
            options[limit] = self.room(call.prompt)
        if call.prompt.schema and backend.takes_schema and "response_format" not in self._refused:
            schema = {"name": call.prompt.record.name, "schema": call.prompt.schema, "strict": True}
            options["response_format"] = {"type": "json_schema", "json_schema": schema}
        return options

    async def _attempt(self, request: Request, health: _Health) -> Completion:
        if health.error:
            raise ModelError(health.error)
        n, completion = await self.line.send(request, self.room(request.prompt))
        if _was_cut(request.prompt, completion):
            raise Failure("too_long")
        if n > 1 and len(completion.choices) == 1:
            self._refused["n"] = "ignored"
        return completion

    def _retries_for(self, failure: Failure) -> int:
        return self._retries if failure.kind.retries == "all" else min(self._retries, failure.kind.retries)

    def _note(self, failure: Failure, prompt: Prompt, health: _Health) -> Reply:
        """Say in a few words what went wrong, and end the calls under way if they can only fail too."""
        kind = failure.kind
        detail = " ".join(self.line.secrets.hide_in_error(failure.detail).split())
        detail = "".join(filter(str.isprintable, detail[:200])).rstrip(".")
        in_full = f"{kind.message} ({detail})" if detail else kind.message
        if kind.scope == "prompt":
            return Reply(problem=kind.message)
        error = f"Cannot use the model {self.line.name}: {in_full}. {kind.advice}".strip()
        health.failed_prompts.add(hash((str(prompt.messages), prompt.image)))
        if not health.error and (kind.scope == "client" or len(health.failed_prompts) >= _PROMPTS_TO_OUTAGE):
            health.error = error
            self._health = _Health()
        # Details differ from one request to the next, which would keep like failures from being counted.
        return Reply(problem=in_full if failure.name == "rejected" else kind.message, error=error)


def _failure(state: tenacity.RetryCallState) -> Failure:
    error = state.outcome and state.outcome.exception()
    assert isinstance(error, Failure)
    return error


def _was_cut(prompt: Prompt, completion: Completion) -> bool:
    """Whether the server read only part of the prompt, as Ollama does without saying so.

    No context is under 1,000 tokens. The bound has a margin, for a tokenizer coarser than the usual ones.
    """
    read, characters = completion.usage.input_tokens, sum(len(m["content"]) for m in prompt.messages)
    return 1000 < read < max(0.75 * fewest_tokens(prompt), characters / 8)
