"""Text for a chat window, which renders Markdown."""

import re

_TAG = re.compile(r"(?<!\\)(\\*)<(?=[A-Za-z/!?])")


def inert(text: str) -> str:
    """Escaped so that a chart's label opens no link, image or HTML tag. All else stays as it is."""
    return _TAG.sub(r"\1\1\\<", text).replace("](", "]\\(")
