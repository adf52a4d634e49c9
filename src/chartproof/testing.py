"""A stand-in for a language model, for tests that make no request.

from chartproof.testing import FakeModel, vote

def reply(prompt):
    if prompt.task == "write":
        return "Solar rose. Coal rose."
    return vote("supported" if "Solar" in prompt.sentence else "refuted")

model = FakeModel(reply)
chartproof.summarize(chart, model=model)
assert model.samples > 0
"""

import json
import re
from base64 import b64decode
from collections.abc import Callable, Sequence
from itertools import cycle
from typing import Any

from langchain_core.callbacks import AsyncCallbackManagerForLLMRun, CallbackManagerForLLMRun
from langchain_core.language_models import BaseChatModel
from langchain_core.messages import AIMessage, BaseMessage
from langchain_core.outputs import ChatGeneration, ChatResult
from pydantic import PrivateAttr

from chartproof.prompts.ballots import Option

__all__ = ["Call", "FakeModel", "cut_off", "vote"]

_Reply = str | AIMessage | Exception


class Call(str):
    """What a model was asked: the text of the prompt's last message, without instructions or examples."""

    task: str  # the prompt's name: such as "write", "vote" or "translate"
    sentence: str  # the sentence to vote on, rewrite or translate, else ""
    temperature: float | None
    messages: list[BaseMessage]  # the whole prompt
    image: bytes | None  # the file that goes with "read"


class FakeModel(BaseChatModel):
    """Answers with one reply, with a list of them in turn (round and round), or by a function of the `Call`.

    A reply that is an exception is raised: a `ModelError` ends the run, and any other fails one sample.
    """

    _answer: Callable[[Call], _Reply] = PrivateAttr()
    _calls: list[Call] = PrivateAttr(default_factory=list)

    def __init__(self, replies: _Reply | Sequence[_Reply] | Callable[[Call], _Reply]) -> None:
        super().__init__(cache=False)
        if callable(replies):
            self._answer = replies
        else:
            script = cycle([replies] if isinstance(replies, _Reply) else replies or [""])
            self._answer = lambda call: next(script)

    @property
    def calls(self) -> list[Call]:
        """Every call so far, in order."""
        return self._calls

    @property
    def samples(self) -> int:
        """How many replies were asked for. Each is a call of its own."""
        return len(self._calls)

    @property
    def _llm_type(self) -> str:
        return "chartproof-fake"

    def _generate(
        self,
        messages: list[BaseMessage],
        stop: list[str] | None = None,
        run_manager: CallbackManagerForLLMRun | AsyncCallbackManagerForLLMRun | None = None,
        **kwargs: Any,
    ) -> ChatResult:
        call = Call(messages[-1].text)
        call.task = run_manager.metadata.get("chartproof_prompt", "") if run_manager else ""
        fenced = re.search(r"^<sentence>\n(.*)", call, re.MULTILINE)
        call.sentence = json.loads(fenced[1]) if fenced else ""
        call.temperature = kwargs.get("temperature")
        call.messages = messages
        images = [block for block in messages[-1].content_blocks if block["type"] == "image"]
        call.image = b64decode(images[0]["base64"]) if images else None
        self._calls.append(call)
        reply = self._answer(call)
        if isinstance(reply, Exception):
            raise reply
        message = AIMessage(reply) if isinstance(reply, str) else reply.model_copy()
        return ChatResult(generations=[ChatGeneration(message=message)])

    async def _agenerate(
        self,
        messages: list[BaseMessage],
        stop: list[str] | None = None,
        run_manager: AsyncCallbackManagerForLLMRun | None = None,
        **kwargs: Any,
    ) -> ChatResult:
        return self._generate(messages, stop, run_manager, **kwargs)  # no thread, so scripts keep their order


def vote(verdict: Option, reason: str = "The fake model says so.") -> str:
    """A reply that votes "supported", "refuted", "not_stated" or "no_claim"."""
    return f"Reason: {reason}\nVerdict: {verdict.replace('_', ' ')}"


def cut_off(text: str) -> AIMessage:
    """A reply that reached the token limit."""
    return AIMessage(text, response_metadata={"finish_reason": "length"})
