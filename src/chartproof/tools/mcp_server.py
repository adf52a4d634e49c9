"""The tools over the Model Context Protocol."""

from typing import Any

from mcp import types
from mcp.server.context import ServerRequestContext
from mcp.server.lowlevel import Server
from mcp.server.stdio import stdio_server

from chartproof import __version__
from chartproof.tools.arguments import TOOLS
from chartproof.tools.replies import as_text
from chartproof.tools.toolkit import Toolkit
from chartproof.tools.words import WORDS


async def serve(toolkit: Toolkit) -> None:
    """Serve on standard input and output. The SDK sends stray prints to standard error."""

    async def list_tools(_: ServerRequestContext[Any], __: object) -> types.ListToolsResult:
        hints = types.ToolAnnotations(read_only_hint=True, open_world_hint=False)
        tools = [
            types.Tool(name=name, description=tool.about(), input_schema=tool.parameters(), annotations=hints)
            for name, tool in TOOLS.items()
        ]
        return types.ListToolsResult(tools=tools)

    async def call_tool(
        _: ServerRequestContext[Any], call: types.CallToolRequestParams
    ) -> types.CallToolResult:
        reply = await toolkit.acall(call.name, call.arguments or {})
        content = types.TextContent(type="text", text=as_text(reply))
        return types.CallToolResult(content=[content], is_error="error" in reply)

    server = Server(
        "chartproof",
        version=__version__,
        instructions=WORDS["instructions"],
        on_list_tools=list_tools,
        on_call_tool=call_tool,
    )
    async with stdio_server() as (incoming, outgoing):
        await server.run(incoming, outgoing, server.create_initialization_options())
