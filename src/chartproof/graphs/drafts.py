"""A text on its way through the graph."""

from collections.abc import Sequence
from typing import TYPE_CHECKING, Self

from chartproof.errors import InputError
from chartproof.frozen import Frozen
from chartproof.results import Judgement, Sentence
from chartproof.settings import MAX_CANDIDATES

if TYPE_CHECKING:
    from chartproof.claims.sentences import Span

MAX_CHARACTERS = 100_000


class Draft(Frozen):
    text: str
    sentences: list[Sentence]
    rewrites: dict[str, Judgement] = {}  # the corrections that a model wrote, with what the critic said
    repaired: str | None = None
    kept: list[Sentence] = []  # the sentences of `repaired`

    @classmethod
    def of(cls, text: str, spans: Sequence["Span"], judgements: Sequence[Judgement]) -> Self:
        sentences = [
            Sentence(**{**dict(judgement), "text": span.text, "start": span.start, "end": span.end})
            for span, judgement in zip(spans, judgements, strict=True)
        ]
        return cls(text=text, sentences=sentences)

    @property
    def survives(self) -> bool:
        return any(sentence.verdict == "supported" for sentence in self.kept)


def faithfulness(sentences: Sequence[Judgement]) -> float:
    """The paper's F: the share of the sentences with a claim that are supported. With no claim it is 0."""
    claims = [sentence for sentence in sentences if sentence.cause != "no_claim"]
    return sum(claim.verdict == "supported" for claim in claims) / len(claims) if claims else 0.0


def valid_text(text: object) -> str:
    if not isinstance(text, str):
        raise InputError(f"The text to check must be a string, not {type(text).__name__}.")
    if not text.strip():
        raise InputError("The text is empty. Give at least one sentence to check.")
    if len(text) > MAX_CHARACTERS:
        raise InputError(f"The text is over the limit of {MAX_CHARACTERS:,} characters. Check it in parts.")
    try:
        text.encode()
    except UnicodeEncodeError:
        raise InputError("The text holds bytes that are not valid Unicode. Give it as UTF-8.") from None
    return text


def valid_drafts(drafts: object) -> list[str]:
    if isinstance(drafts, str) or not isinstance(drafts, Sequence) or not 0 < len(drafts) <= MAX_CANDIDATES:
        raise InputError(
            f"drafts must be a list of 1 to {MAX_CANDIDATES} texts. Leave it out to have them written."
        )
    return [valid_text(draft) for draft in drafts]
