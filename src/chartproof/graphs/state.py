"""What the graphs take, keep and give.

Inputs are ephemeral: only the first node sees them, and it sets every key that a later node reads. With that,
and no reducers, nothing of an earlier run reaches a later one on the same thread.
"""

from dataclasses import dataclass
from typing import Annotated, Any

from langgraph.channels import EphemeralValue
from typing_extensions import TypedDict

from chartproof.chart import Chart
from chartproof.graphs.drafts import Draft
from chartproof.results import Candidate, PromptRecord, Report, Summary, Usage


@dataclass(frozen=True)
class Attachment:
    """The way in for an image: as a run's context, which is neither checkpointed nor traced."""

    source: Any


class ChartInput(TypedDict, total=False):
    source: Annotated[Any, EphemeralValue]
    title: Annotated[str | None, EphemeralValue]
    estimated: Annotated[bool, EphemeralValue]
    encoding: Annotated[str | None, EphemeralValue]


class SummarizeInput(ChartInput, total=False):
    drafts: Annotated[list[str] | None, EphemeralValue]
    language: Annotated[str, EphemeralValue]


class CheckInput(ChartInput, total=False):
    text: Annotated[str, EphemeralValue]
    fix: Annotated[bool, EphemeralValue]


class SummarizeOutput(TypedDict, total=False):
    summary: Summary


class CheckOutput(TypedDict, total=False):
    report: Report


class State(SummarizeInput, CheckInput, SummarizeOutput, CheckOutput, total=False):
    chart: Chart
    target_language: str
    fixing: bool
    texts: list[str]
    judged: list[Draft]
    candidates: list[Candidate]
    best: int | None  # index into `judged`; None if nothing survived
    usage: Usage
    prompts: list[PromptRecord]
    warnings: list[str]
