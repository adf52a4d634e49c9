"""Showing a request to LangChain's callbacks as a chat model's run, under whichever run is making it."""

from collections.abc import Awaitable, Callable, Sequence
from typing import Any

from langchain_core.callbacks import AsyncCallbackManager, BaseCallbackHandler
from langchain_core.messages import AIMessage, convert_to_messages
from langchain_core.outputs import ChatGeneration, LLMResult
from langchain_core.runnables import ensure_config
from langchain_core.runnables.config import get_async_callback_manager_for_config

from chartproof.errors import ModelError
from chartproof.llm.failures import Failure
from chartproof.llm.replies import Completion, Request


def listeners(request: Request, callbacks: Sequence[BaseCallbackHandler]) -> AsyncCallbackManager:
    """The handlers of the run under way, and the given ones, each once."""
    manager = get_async_callback_manager_for_config(ensure_config())
    for handler in callbacks:
        manager.add_handler(handler)
    record = request.prompt.record
    manager.add_metadata({"chartproof_prompt": record.name, "chartproof_prompt_version": record.version})
    return manager


async def traced(
    manager: AsyncCallbackManager, model: str, request: Request, send: Callable[[], Awaitable[Completion]]
) -> Completion:
    """Handlers keep what they see, so they are shown neither an image nor a server's own words of error."""
    messages = convert_to_messages(request.prompt.messages)
    if request.prompt.image:
        messages[-1].content = f"[image]\n{messages[-1].text}"
    provider = model.partition("/")[0] if "/" in model else "chartproof"
    about = {"ls_provider": provider, "ls_model_name": model.removeprefix(f"{provider}/")}
    manager.add_metadata(about | {"ls_model_type": "chat"}, inherit=False)
    [run] = await manager.on_chat_model_start(
        {"name": model, "id": ["chartproof", "llm", "Client"]},
        [messages],
        name=request.prompt.record.name,
        invocation_params={"model": model, **request.options},
    )
    try:
        completion = await send()
    except BaseException as error:
        await run.on_llm_error(ModelError(error.kind.message) if isinstance(error, Failure) else error)
        raise
    await run.on_llm_end(_result(completion, about["ls_model_name"]))
    return completion


def _result(completion: Completion, model: str) -> LLMResult:
    read, written = completion.usage.input_tokens, completion.usage.output_tokens
    tokens: Any = {"input_tokens": read, "output_tokens": written, "total_tokens": read + written}
    generations = [
        ChatGeneration(
            message=AIMessage(
                choice.content,
                response_metadata={"model_name": model, "finish_reason": choice.ending},
                usage_metadata=None if index else tokens,  # they are the request's, and count once
            )
        )
        for index, choice in enumerate(completion.choices)
    ]
    usage = {"prompt_tokens": read, "completion_tokens": written, "total_tokens": read + written}
    return LLMResult(generations=[[*generations]], llm_output={"model_name": model, "token_usage": usage})
