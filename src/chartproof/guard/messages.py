"""Taking the text out of a message and putting it back, with all else in its place."""

from bisect import bisect_left
from collections.abc import Mapping, Sequence
from itertools import accumulate, pairwise
from typing import Any

from langchain_core.messages import AIMessage
from rapidfuzz.distance import Postfix, Prefix

from chartproof.guard.cutting import Cutter, Piece
from chartproof.guard.splicing import Edit
from chartproof.guard.words import WORDS, error

RECORD = "chartproof"  # its key in a message's response_metadata


def field(state: Any, name: str) -> Any:
    """Of a dict, a dataclass or a pydantic model."""
    try:
        return state[name] if isinstance(state, Mapping) else getattr(state, name)
    except (KeyError, AttributeError):
        raise error("no_field", name=name, advice=WORDS["errors"][name]) from None


def texts(message: AIMessage) -> list[str]:
    return [text for block in _blocks(message) if (text := _text(block)) is not None]


def cut(message: AIMessage, cutter: Cutter) -> list[Piece]:
    """Its sentences. One may run through several blocks, as where a citation covers part of it."""
    pieces = []
    for block, following in pairwise([*filter(None, texts(message)), ""]):
        pieces += cutter.feed(block)
        if not following or (block[-1] in ".!?" and following[0].isupper()):
            pieces += cutter.flush()
    return pieces


def edited(message: AIMessage, edits: Sequence[Edit], record: Mapping[str, Any]) -> AIMessage:
    """A copy with the edits made. A block that is left with no text goes, as providers refuse empty ones."""
    shown = "".join(edit.shown for edit in edits)
    content: str | list[Any] = shown
    if not isinstance(message.content, str):
        ends = _moved(list(accumulate(map(len, texts(message))))[:-1], edits)
        parts = (shown[start:end] for start, end in pairwise([0, *ends, len(shown)]))
        content = []
        for block in message.content:
            if _text(block) is None:
                content.append(block)
            elif part := next(parts):
                content.append(part if isinstance(block, str) else block | {"text": part})
    metadata = message.response_metadata | {RECORD: record}
    return message.model_copy(update={"content": content, "response_metadata": metadata})


def _moved(places: Sequence[int], edits: Sequence[Edit]) -> list[int]:
    """Where places in the source lie in what is shown. One inside a change goes to its end."""
    starts = [0, *accumulate(len(edit.source) for edit in edits)]
    new_starts = [0, *accumulate(len(edit.shown) for edit in edits)]
    moved = []
    for place in places:
        at = max(bisect_left(starts, place) - 1, 0)
        (source, shown), inside = edits[at], place - starts[at]
        head = Prefix.similarity(source, shown)
        tail = Postfix.similarity(source[head:], shown[head:])
        is_in_head = inside <= head and inside < len(source)
        moved.append(
            new_starts[at] + (inside if is_in_head else len(shown) - min(tail, len(source) - inside))
        )
    return moved


def _blocks(message: AIMessage) -> Sequence[Any]:
    return [message.content] if isinstance(message.content, str) else message.content


def _text(block: Any) -> str | None:
    text = block if isinstance(block, str) else block.get("type") == "text" and block.get("text")
    return text if isinstance(text, str) else None
