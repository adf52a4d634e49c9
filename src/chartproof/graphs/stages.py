"""Which de-renderer, writer and critic a run uses, given the settings and the user's own."""

import asyncio
import inspect
from collections.abc import Awaitable, Callable, Sequence
from functools import cached_property, partial
from typing import TYPE_CHECKING, ParamSpec, TypeVar

from chartproof import ledger
from chartproof.critics import Critic
from chartproof.derender import Derenderer
from chartproof.errors import InputError, ModelError
from chartproof.prompts import Library
from chartproof.results import Usage
from chartproof.settings import Settings
from chartproof.writers import Writer

if TYPE_CHECKING:
    from langchain_core.callbacks import BaseCallbackHandler
    from langchain_core.language_models import BaseChatModel

    from chartproof.critics.votes import VoteCritic
    from chartproof.llm import Client
    from chartproof.writers.model import ModelWriter
    from chartproof.writers.rewrite import Rewriter

P = ParamSpec("P")
T = TypeVar("T")

NAME_A_MODEL = "Name one with --model, model= or CHARTPROOF_MODEL."


class Stages:
    """Built-in stages are imported where they are chosen, so that a run loads only what it uses."""

    def __init__(
        self,
        settings: Settings,
        model: "BaseChatModel | None" = None,
        derenderer: Derenderer | None = None,
        writer: Writer | None = None,
        critic: Critic | None = None,
        callbacks: "Sequence[BaseCallbackHandler]" = (),
    ) -> None:
        self.settings = settings
        self.callbacks = list(callbacks)
        self.prompts = Library(settings.prompt_folder, settings.prompts)
        self.prompts.check()
        self.paper = settings.preset == "paper"
        self.code_first = not self.paper and settings.critic != "model"
        self._own_derenderer = derenderer
        self.client = self._connect(settings.model if model is None else model)
        self.writer = self._writer() if writer is None else writer  # None: say the found claims
        self.critic = self._critic() if critic is None else critic  # None: code alone
        self.rewriter = self._rewriter()

        if self.paper and (settings.critic == "code" or settings.rewrite):
            raise InputError(
                "The paper preset has no code critic and no rewrites. Drop the preset or that setting."
            )
        if settings.derenderer == "vision" and derenderer is None and self.client is None:
            raise InputError(f'The de-renderer "vision" needs a model that takes images. {NAME_A_MODEL}')
        if not self.code_first and self.critic is None:
            needs = "The paper preset" if self.paper else 'The critic "model"'
            raise InputError(f"{needs} needs a model. {NAME_A_MODEL}")

    @cached_property
    def derenderer(self) -> Derenderer:
        if self._own_derenderer is not None:
            return self._own_derenderer
        from chartproof.derender.readers import open_reader

        return open_reader(self.settings, self.client)

    def _connect(self, model: "str | BaseChatModel | None") -> "Client | None":
        if model is None:
            return None
        from chartproof.llm import Client
        from chartproof.llm.budget import Budget
        from chartproof.llm.prices import Price

        settings = self.settings
        prices = [price for price in (settings.input_price, settings.output_price) if price is not None]
        if len(prices) == 1:
            raise InputError("input_price and output_price go together. Give both, or neither.")
        return Client(
            model,
            base_url=settings.base_url,
            api_key=settings.api_key,
            concurrency=settings.concurrency,
            timeout=settings.timeout,
            retries=settings.retries,
            max_tokens=settings.max_tokens,
            prompts=self.prompts,
            cache=settings.cache,
            budget=Budget(settings.max_cost, settings.max_requests),
            price=Price.per_million(*prices) if prices else None,
            callbacks=self.callbacks,
        )

    def _writer(self) -> Writer | None:
        settings = self.settings
        if settings.writer_checkpoint is None:
            return self.model_writer(self.client) if self.client else None
        from chartproof.checkpoints.seq2seq import Seq2Seq
        from chartproof.writers.checkpoint import CheckpointWriter

        model = Seq2Seq(settings.writer_checkpoint, settings.max_tokens)
        return CheckpointWriter(model, temperature=settings.writer_temperature, length=settings.length)

    def _critic(self) -> Critic | None:
        settings = self.settings
        if settings.critic == "code":
            return None
        if settings.critic_checkpoint is None:
            return self.vote_critic(self.client) if self.client else None
        from chartproof.checkpoints.classifier import Classifier
        from chartproof.critics.checkpoint import CheckpointCritic

        classifier = Classifier(settings.critic_checkpoint, cache=settings.cache)
        return CheckpointCritic(classifier, threshold=settings.threshold, label=settings.entailment_label)

    def model_writer(self, client: "Client") -> "ModelWriter":
        from chartproof.writers.model import ModelWriter

        return ModelWriter(
            client,
            temperature=self.settings.writer_temperature,
            length=self.settings.length,
            grounded=not self.paper,
        )

    def vote_critic(self, client: "Client") -> "VoteCritic":
        from chartproof.critics.votes import VoteCritic

        return VoteCritic(
            client,
            votes=self.settings.votes,
            temperature=self.settings.critic_temperature,
            threshold=self.settings.threshold,
            stop_early=not self.paper,
            grounded=not self.paper,
        )

    def _rewriter(self) -> "Rewriter | None":
        if not self.settings.rewrite:
            return None
        if self.client is None:
            raise InputError(f"Rewriting needs a model. {NAME_A_MODEL}")
        from chartproof.writers.rewrite import Rewriter

        return Rewriter(self.client)


def is_unanswered(usage: Usage) -> bool:
    """An answer, however poor, adds tokens or a cost. A failed request adds only itself."""
    return usage.requests > 0 and usage == Usage(requests=usage.requests)


def require_an_answer() -> None:
    """After a model gave nothing usable: end the run if it has not answered a single request."""
    entries = ledger.current()
    if is_unanswered(entries.usage):
        cause = entries.warnings[-1] if entries.warnings else ""
        raise ModelError(f"Every request to the model failed. {cause} Check the model and its server.")


async def call(method: Callable[P, T | Awaitable[T]], *args: P.args, **kwargs: P.kwargs) -> T:
    """Call a stage, sync or async, without blocking the event loop."""
    bound = partial(method, *args, **kwargs)
    result = bound() if inspect.iscoroutinefunction(method) else await asyncio.to_thread(bound)
    return await result if isinstance(result, Awaitable) else result
