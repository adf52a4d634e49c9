"""The last stage: from English to the reader's language. English is the only one so far."""

import re

from chartproof.errors import InputError


def supported_language(tag: str) -> str:
    """The language that serves a tag such as "en-GB"."""
    if not isinstance(tag, str) or not re.fullmatch(r"en([-_]\w+)*", tag, re.IGNORECASE):
        raise InputError(f'Summaries cannot be written in the language {tag!r}. Use "en", for English.')
    return "en"
