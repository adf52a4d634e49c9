"""What goes to a model and what comes back, whoever provides it."""

import re
from collections.abc import Callable
from dataclasses import dataclass, field
from typing import Any, Self

from chartproof.prompts import Prompt
from chartproof.results import Usage

CUT_OFF = "the reply was cut off at the token limit"
WITHHELD = "the provider withheld the reply"
EMPTY = "the reply was empty"
BROKEN_OFF = "the server broke off the reply"
MAX_CHARACTERS = 100_000  # a server may ignore the token limit, and each sentence would then take votes
MAX_TOKENS = 10**8  # no request has so many, and a false count would upset the budget

_ENDINGS = {
    **dict.fromkeys(("length", "max_tokens", "max_output_tokens", "incomplete"), CUT_OFF),
    **dict.fromkeys(("model_length", "model_context_window_exceeded"), CUT_OFF),
    **dict.fromkeys(("content_filter", "content_filtered", "guardrail_intervened", "refusal"), WITHHELD),
    **dict.fromkeys(
        ("safety", "recitation", "blocklist", "prohibited_content", "spii", "sensitive"), WITHHELD
    ),
    **dict.fromkeys(("error", "network_error", "abort", "insufficient_system_resource"), BROKEN_OFF),
}
_THOUGHTS_END = re.compile(r"</think(?:ing)?>", re.IGNORECASE)
_THOUGHTS_START = re.compile(r"<think(?:ing)?>", re.IGNORECASE)


@dataclass(frozen=True)
class Request:
    prompt: Prompt
    options: dict[str, Any]
    marks: tuple[int, ...] = ()  # the messages up to which the provider is to cache the prompt

    def messages(self) -> list[Any]:
        """In OpenAI's format, which litellm and LangChain take too."""
        messages: list[dict[str, Any]] = [dict(message) for message in self.prompt.messages]
        for index, message in enumerate(messages):
            text = {"type": "text", "text": message["content"]}
            if index in self.marks:
                message["content"] = [text := text | {"cache_control": {"type": "ephemeral"}}]
            if self.prompt.image and message is messages[-1]:
                message["content"] = [{"type": "image_url", "image_url": {"url": self.prompt.image}}, text]
        return messages


@dataclass(frozen=True)
class Reply:
    """One sample: its text, or else the problem that makes it unusable."""

    text: str = ""
    problem: str | None = None
    # Set when the model gave no answer at all: the message to raise if no other sample arrives either.
    error: str | None = field(default=None, compare=False)


@dataclass(frozen=True)
class Choice:
    """One sample as the provider gave it."""

    content: str
    ending: str  # the provider's reason for stopping

    @property
    def answer(self) -> str:
        """The content without the thoughts of a reasoning model, whose server may drop the opening tag."""
        return _THOUGHTS_START.split(_THOUGHTS_END.split(self.content)[-1])[0].strip()

    @property
    def problem(self) -> str | None:
        if problem := _ENDINGS.get(self.ending.lower()):
            return problem
        if len(answer := self.answer) > MAX_CHARACTERS:
            return f"the reply was over {MAX_CHARACTERS:,} characters long"
        return None if answer else EMPTY


@dataclass(frozen=True)
class Completion:
    """The answer to one request."""

    choices: list[Choice]
    usage: Usage
    reasoning_tokens: int = 0

    @classmethod
    def from_chat(cls, response: Any, cost: Callable[[int, int, int], float | None]) -> Self:
        """Read OpenAI's chat format, which litellm gives too. `cost` takes the tokens as `Price.of` does."""
        choices = [
            Choice(_text(choice.message.content), _ending(choice))
            if not getattr(choice.message, "refusal", None)
            else Choice("", "refusal")
            for choice in response.choices
        ]
        tokens = getattr(response, "usage", None)
        read, written = _count(tokens, "prompt_tokens"), _count(tokens, "completion_tokens")
        cached = min(read, _count(getattr(tokens, "prompt_tokens_details", None), "cached_tokens"))
        thought = _count(getattr(tokens, "completion_tokens_details", None), "reasoning_tokens")
        paid = cost(read, written, cached) if read else None
        return cls(choices, Usage(input_tokens=read, output_tokens=written, cost=paid), thought)

    @property
    def ran_out_thinking(self) -> bool:
        return any(c.problem == CUT_OFF and (self.reasoning_tokens or not c.answer) for c in self.choices)


def _ending(choice: Any) -> str:
    """litellm turns what it has no word for, a provider's error included, into "stop"."""
    own = str((getattr(choice, "provider_specific_fields", None) or {}).get("native_finish_reason"))
    return own if own.lower() in _ENDINGS else str(choice.finish_reason or "")


def _count(tokens: object, name: str) -> int:
    count = getattr(tokens, name, 0)
    return int(count) if isinstance(count, int | float) and 0 < count < MAX_TOKENS else 0


def _text(content: str | list[dict[str, str]] | None) -> str:
    if isinstance(content, str):
        return content
    return "".join(part["text"] for part in content or () if part["type"] == "text")
