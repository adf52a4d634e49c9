"""Checking an assistant's replies against a chart, in a LangGraph graph or on a stream of tokens."""

from chartproof.guard.facade import Guard

__all__ = ["Guard"]
