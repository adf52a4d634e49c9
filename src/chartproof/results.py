"""What a run gives back."""

from typing import Literal, Self

from pydantic import Field, model_validator

from chartproof.chart import Chart
from chartproof.frozen import Frozen

Verdict = Literal["supported", "refuted", "unverified"]
Cause = Literal["not_in_chart", "not_understood", "critic_failed", "no_claim"]
Stage = Literal["derender", "generate", "critic", "repair", "rank", "localize"]


class Cell(Frozen):
    """A piece of evidence: a number as the chart gives it, under its two labels."""

    row: str
    column: str
    value: float


class Judgement(Frozen):
    """What a critic makes of one sentence."""

    verdict: Verdict
    cause: Cause | None = None
    score: float = Field(ge=0, le=1)
    reason: str = ""
    cells: list[Cell] = []
    critic: str = ""
    correction: str | None = None

    @model_validator(mode="after")
    def _cause_fits_verdict(self) -> Self:
        if (self.verdict == "unverified") != (self.cause is not None):
            raise ValueError("an unverified sentence has a cause, and no other has one")
        return self


class Sentence(Judgement):
    """A judged sentence, and where it stands in its result's text."""

    text: str
    start: int
    end: int


class Usage(Frozen):
    """What was spent on models. The cost is in U.S. dollars, and None when a price is unknown."""

    requests: int = 0
    input_tokens: int = 0
    output_tokens: int = 0
    cost: float | None = 0.0
    cached: int = 0  # replies that came from the cache on disk, and count in none of the above

    def __add__(self, other: Self) -> "Usage":
        return Usage(
            requests=self.requests + other.requests,
            input_tokens=self.input_tokens + other.input_tokens,
            output_tokens=self.output_tokens + other.output_tokens,
            cost=None if self.cost is None or other.cost is None else self.cost + other.cost,
            cached=self.cached + other.cached,
        )


class Estimate(Frozen):
    """The least and the most that a run would spend. `notes` say what had to be assumed."""

    least: Usage = Usage()
    most: Usage = Usage()
    notes: list[str] = []

    def __add__(self, other: Self) -> "Estimate":
        notes = list(dict.fromkeys(self.notes + other.notes))
        return Estimate(least=self.least + other.least, most=self.most + other.most, notes=notes)


class PromptRecord(Frozen):
    """Which prompt shaped a result."""

    name: str
    version: str
    hash: str


class Candidate(Frozen):
    """One draft as it was written, judged, with what repair made of it."""

    text: str
    sentences: list[Sentence]
    faithfulness: float
    coverage: float
    repaired: str


class Summary(Frozen):
    """The best draft, repaired. `faithfulness` is the share of its claims that stood before repair."""

    text: str
    language: str
    sentences: list[Sentence]
    faithfulness: float
    candidates: list[Candidate]
    chart: Chart
    usage: Usage
    prompts: list[PromptRecord]
    warnings: list[str]

    def _repr_html_(self) -> str:
        from chartproof.display.notebook import of_result

        return of_result(self)


class Report(Frozen):
    """A text as it was given, judged. `fixed` is its repair, where one was asked for."""

    text: str
    sentences: list[Sentence]
    faithfulness: float
    fixed: str | None
    chart: Chart
    usage: Usage
    prompts: list[PromptRecord]
    warnings: list[str]

    def _repr_html_(self) -> str:
        from chartproof.display.notebook import of_result

        return of_result(self)


class Localized(Frozen):
    """A template, a text or dialogue acts, in another language."""

    text: str
    language: str
    usage: Usage
    prompts: list[PromptRecord]
    warnings: list[str]


class Progress(Frozen):
    """A stage has begun or, where `total` is not 0, a critic has answered for `done` of `total` sentences."""

    stage: Stage
    done: int = 0
    total: int = 0
