"""The tools in the shapes of OpenAI's two APIs."""

from collections.abc import Awaitable, Callable, Mapping
from typing import Any

from chartproof.tools.arguments import TOOLS
from chartproof.tools.replies import Reply, as_text
from chartproof.tools.words import error

Call = Callable[[str, Any], Awaitable[Reply]]


def schemas(api: str) -> list[dict[str, Any]]:
    if api not in ("chat", "responses"):
        raise error("bad_api")
    functions = [
        {
            "name": name,
            "description": tool.about(),
            "parameters": tool.parameters(strict=True),
            "strict": True,
        }
        for name, tool in TOOLS.items()
    ]
    return [{"type": "function"} | ({"function": own} if api == "chat" else own) for own in functions]


async def dispatch(call: Call, tool_call: object) -> dict[str, Any]:
    function = _field(tool_call, "function") or tool_call
    name, call_id = _field(function, "name"), _field(tool_call, "call_id")
    if not isinstance(name, str):
        raise error("not_a_call", kind=type(tool_call).__name__)
    text = as_text(await call(name, _field(function, "arguments")))
    if call_id:
        return {"type": "function_call_output", "call_id": call_id, "output": text}
    return {"role": "tool", "tool_call_id": _field(tool_call, "id"), "content": text}


def _field(holder: object, name: str) -> Any:
    return holder.get(name) if isinstance(holder, Mapping) else getattr(holder, name, None)
