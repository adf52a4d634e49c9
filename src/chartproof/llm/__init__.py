"""Talking to language models. Only this package knows providers, and their SDKs load when first used."""

from chartproof.llm.client import Client
from chartproof.llm.replies import Reply

__all__ = ["Client", "Reply"]
