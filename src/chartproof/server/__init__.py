"""The HTTP API and its page: a thin layer over one Pipeline. Needs the `serve` extra."""

from chartproof.server.app import create_app
from chartproof.server.lanes import Limits

__all__ = ["Limits", "create_app"]
