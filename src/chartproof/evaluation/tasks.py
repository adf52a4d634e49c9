"""What the five stages have in common: steps that each give records, and figures made from all records."""

from collections.abc import Awaitable, Callable, Sequence
from dataclasses import dataclass, field
from typing import Any, Generic, Literal, NamedTuple, TypeVar

from chartproof.evaluation.items import Part
from chartproof.frozen import Frozen
from chartproof.graphs.stages import Stages
from chartproof.ledger import Ledger
from chartproof.llm import Client
from chartproof.results import Estimate, Stage

StageName = Literal["critic", "summaries", "derender", "inflection", "dialog"]


class Shown(NamedTuple):
    """A record, as a comparison shows it. It has changed if its `answer` or its `merit` has."""

    question: str
    answer: str
    merit: float  # from 0 to 1
    detail: str = ""


class Record(Frozen):
    """What became of one item."""

    id: str
    digest: str  # of the item, so that a pair is known to be about the same thing
    chart: str  # records that share it are not independent, and are resampled together
    part: Part
    system: str = ""
    failed: bool = False  # a model did, and may not next time

    def shown(self) -> Shown:
        raise NotImplementedError


R = TypeVar("R", bound=Record)
E = TypeVar("E", bound=Frozen)


async def _free() -> Estimate:
    return Estimate()


@dataclass(frozen=True)
class Step(Generic[R]):
    """The work that is saved at once, and is never done twice."""

    size: int  # in items
    work: Callable[[], Awaitable[Sequence[R]]]
    estimate: Callable[[], Awaitable[Estimate]] = _free


@dataclass(frozen=True)
class Task(Generic[R, E]):
    """The same data and options always give the same steps, in the same order."""

    stage: StageName
    activity: Stage
    record: type[R]
    result: type[E]
    steps: Sequence[Step[R]]
    measure: Callable[[Sequence[R], Ledger], E]
    data_hash: str
    options: dict[str, Any] = field(default_factory=dict)  # those that shape the records
    stages: Stages | None = None
    client: Client | None = None
    workers: int = 1
