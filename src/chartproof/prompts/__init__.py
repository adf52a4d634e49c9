"""Versioned prompts, and the forms in which data goes into them and votes come out."""

from chartproof.prompts.library import Library, render
from chartproof.prompts.templates import Prompt

__all__ = ["Library", "Prompt", "render"]
