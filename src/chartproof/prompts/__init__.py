"""Versioned prompts, and the forms in which data goes into them and votes come out."""

from chartproof.prompts.templates import Prompt, render

__all__ = ["Prompt", "render"]
