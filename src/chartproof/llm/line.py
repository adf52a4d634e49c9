"""A request's way to a model: admitted by the budget, timed, traced and counted."""

import asyncio
from collections.abc import Awaitable, Sequence
from dataclasses import replace
from functools import cached_property, partial
from typing import TYPE_CHECKING

from pydantic import SecretStr

from chartproof import ledger
from chartproof.errors import InputError, ModelError
from chartproof.llm.backends import Backend, LangChainBackend, open_backend, price_of
from chartproof.llm.budget import Budget
from chartproof.llm.failures import Failure, diagnose
from chartproof.llm.identity import display_name, identify
from chartproof.llm.prices import Price
from chartproof.llm.replies import Completion, Request
from chartproof.llm.secrets import Secrets, keys_in
from chartproof.llm.tokens import most_tokens
from chartproof.results import Usage

if TYPE_CHECKING:
    from langchain_core.callbacks import BaseCallbackHandler
    from langchain_core.language_models import BaseChatModel

NAME_A_PRICE = "Give it with --input-price and --output-price, in dollars for a million tokens"


class Line:
    """It sends and counts on the shared loop only, and so needs no lock."""

    def __init__(
        self,
        model: "str | BaseChatModel",
        base_url: str | None,
        api_key: SecretStr | None,
        timeout: float,
        budget: Budget,
        price: Price | None,
        callbacks: "Sequence[BaseCallbackHandler]",
    ) -> None:
        key = api_key.get_secret_value().strip() if api_key else None
        if key and not (key.isascii() and key.isprintable()):
            raise InputError("The API key holds characters that no key has. Copy it again.")
        self.name = display_name(model, base_url)
        self.identify = partial(identify, model, base_url)
        held = [] if isinstance(model, str) else [v for v in vars(model).values() if isinstance(v, SecretStr)]
        self.secrets = Secrets([key, *keys_in(base_url or ""), *(one.get_secret_value() for one in held)])
        self.usage = Usage()
        self._model = model if isinstance(model, str) else self.name
        self._open = partial(open_backend, model, base_url, key, timeout)
        self._listed_price = partial(price_of, model, base_url)
        self._backend: Backend | None = None
        self._timeout = timeout
        self._budget = budget
        self._own_price = price
        self._callbacks = callbacks
        if budget.max_cost is not None and self.price is None:
            raise InputError(
                f"max_cost cannot be kept to, as the price of {self.name} is not known. "
                f"{NAME_A_PRICE}, or use --max-requests."
            )

    @cached_property
    def price(self) -> Price | None:
        return self._own_price or self._listed_price()

    async def backend(self) -> Backend:
        self._backend = self._backend or await asyncio.to_thread(self._open)
        return self._backend

    def count(self, usage: Usage) -> None:
        self.usage += usage
        ledger.current().usage += usage

    async def send(self, request: Request, room: int) -> tuple[int, Completion]:
        """How many samples were asked for, which is fewer near the end of a budget, and the answer."""

        def most(n: int) -> float:
            return self.price.at_most(most_tokens(request.prompt), n * room) if self.price else 0

        async with self._budget.hold(request.options.get("n", 1), most) as hold:
            if "n" in request.options:
                request = replace(request, options=request.options | {"n": hold.samples})
            self.count(Usage(requests=1))
            try:
                completion = await self._traced(request)
            except Failure as failure:
                if failure.name != "timeout":  # after which the provider may still finish, and charge
                    hold.cost = 0
                raise
            self.count(completion.usage)
            if completion.usage.cost is not None and completion.usage.input_tokens:
                hold.cost = completion.usage.cost
        return hold.samples, completion

    async def _traced(self, request: Request) -> Completion:
        backend = await self.backend()
        from chartproof.llm.tracing import listeners, traced

        manager = listeners(request, self._callbacks)
        if isinstance(backend, LangChainBackend) and not request.prompt.image:  # it would show them the image
            return await self._answer(backend.complete(request, manager))
        return await traced(manager, self._model, request, lambda: self._answer(backend.complete(request)))

    async def _answer(self, pending: Awaitable[Completion]) -> Completion:
        try:
            async with asyncio.timeout(self._timeout):
                completion = await pending
        except ModelError:
            raise
        except Exception as error:  # every SDK, and every LangChain model, has errors of its own
            raise diagnose(error) from None
        usage = completion.usage
        if usage.input_tokens and (self._own_price or usage.cost is None) and self.price:
            usage = usage.model_copy(update={"cost": self.price.of(usage.input_tokens, usage.output_tokens)})
        choices = [replace(c, content=self._fit_to_keep(c.content)) for c in completion.choices]
        return replace(completion, choices=choices, usage=usage)

    def _fit_to_keep(self, text: str) -> str:
        return self.secrets.hide(text.encode(errors="replace").decode())  # JSON may bring half a character
