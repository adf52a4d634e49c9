"""Five tools for an assistant, defined once and offered to LangChain, to OpenAI's API and over MCP."""

from chartproof.tools.toolkit import Toolkit

__all__ = ["Toolkit"]
