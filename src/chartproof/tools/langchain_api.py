"""The tools for LangChain, and finding their charts in a conversation."""

import json
import re
from collections.abc import Iterator
from typing import Any

from langchain_core.messages import AIMessage, ToolMessage, convert_to_messages
from langchain_core.tools import BaseTool, StructuredTool, ToolException

from chartproof import loop
from chartproof.guard.messages import field
from chartproof.tools.arguments import TOOLS, Read
from chartproof.tools.openai_api import Call
from chartproof.tools.replies import as_text
from chartproof.tools.shelf import ID

_REPLY = re.compile(r'\{"chart_id":("(?:[^"\\]|\\.)*")')


def tools(call: Call) -> list[BaseTool]:
    return [_tool(call, name) for name in TOOLS]


def _tool(call: Call, name: str) -> BaseTool:
    async def run(**arguments: Any) -> str:
        reply = await call(name, arguments)
        if "error" in reply:
            raise ToolException(as_text(reply))
        return as_text(reply)

    # Given a JSON schema, LangChain leaves validation to the tool, whose errors say more.
    return StructuredTool(
        name=name,
        description=TOOLS[name].about(),
        args_schema=TOOLS[name].parameters(),
        func=lambda **arguments: loop.run(run(**arguments)),
        coroutine=run,
        handle_tool_error=True,
    )


def mentions(state: Any) -> Iterator[tuple[str, dict[str, Any] | None]]:
    """Chart ids, the latest first, each with the arguments that read it, if the conversation has them.

    They come from the tools' replies and from the host's messages. One that the model wrote may be made up.
    """
    messages = convert_to_messages(field(state, "messages"))
    calls = {
        call["id"]: call["args"]
        for message in messages
        if isinstance(message, AIMessage)
        for call in message.tool_calls
        if call["name"] == Read.tool
    }
    keys: list[str] = []
    reads: dict[str, dict[str, Any]] = {}
    for message in messages:
        if not isinstance(message, AIMessage | ToolMessage):
            keys += ID.findall(message.text)
        elif isinstance(message, ToolMessage) and (reply := _REPLY.match(message.text)):
            keys.append(json.loads(reply[1]))
            if message.tool_call_id in calls:
                reads.setdefault(keys[-1], calls[message.tool_call_id])
    return ((key, reads.get(key)) for key in reversed(keys))
