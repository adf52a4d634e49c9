"""The critic: code judges whole texts, and what it leaves open fans out to the votes, each question once."""

import asyncio
import operator
from collections.abc import Callable, Container, Sequence
from dataclasses import dataclass
from functools import cache
from typing import Annotated, Any

from langgraph.graph import START, StateGraph
from langgraph.graph.state import CompiledStateGraph
from langgraph.runtime import Runtime
from langgraph.types import Send
from typing_extensions import TypedDict

from chartproof import ledger
from chartproof.chart import Chart
from chartproof.critics import Critic
from chartproof.critics.code import CodeCritic
from chartproof.errors import BudgetError, ModelError
from chartproof.graphs.stages import Stages, call
from chartproof.prompts.templates import PromptError
from chartproof.results import Judgement

OPEN_CAUSES = ("not_understood", "not_in_chart")


@dataclass(frozen=True)
class Question:
    sentence: str
    context: str


async def judge(
    stages: Stages,
    chart: Chart,
    texts: Sequence[Sequence[str]],
    *,
    only: Container[str] | None = None,
    on_answer: Callable[[int, int], None] = lambda done, total: None,
) -> list[list[Judgement]]:
    """Judge texts, each given as its sentences. With `only`, no other sentence is put to the votes."""
    first = await asyncio.to_thread(first_pass, stages, chart, texts, only)
    questions = list(dict.fromkeys(item for text in first for item in text if isinstance(item, Question)))
    answers: dict[Question, Judgement] = {}
    if questions and stages.critic is not None:
        async for update in _fan_out().astream(
            {"questions": questions},
            {"max_concurrency": stages.settings.concurrency},
            context=_Hearing(stages.critic, chart),
            stream_mode="updates",
        ):
            answers |= update["ask"]["answers"]
            on_answer(len(answers), len(questions))
    return [[answers[item] if isinstance(item, Question) else item for item in text] for text in first]


def first_pass(
    stages: Stages, chart: Chart, texts: Sequence[Sequence[str]], only: Container[str] | None
) -> list[Sequence[Judgement | Question]]:
    """For each sentence, what code makes of it, or else the question to ask."""
    if stages.paper:
        return [[Question(sentence, "") for sentence in text] for text in texts]
    code = CodeCritic(chart)
    if stages.critic is None:
        return [code.judge_all(text) for text in texts]

    def triage(text: Sequence[str]) -> list[Judgement | Question]:
        questions = map(Question, text, code.contexts(text))
        return [
            question
            if (judgement.cause in OPEN_CAUSES or not stages.code_first)
            and (only is None or question.sentence in only)
            else judgement
            for question, judgement in zip(questions, code.judge_all(text), strict=True)
        ]

    return [triage(text) for text in texts]


@dataclass(frozen=True)
class _Hearing:
    """What all questions share. It travels as the run's context, so no `Send` carries the chart."""

    critic: Critic
    chart: Chart


class _State(TypedDict, total=False):
    questions: list[Question]
    answers: Annotated[dict[Question, Judgement], operator.ior]


async def _ask(state: Question, runtime: Runtime[_Hearing]) -> _State:
    try:
        answer = await call(
            runtime.context.critic.judge, runtime.context.chart, state.sentence, state.context
        )
        if not isinstance(answer, Judgement):
            raise TypeError(f"judge returned {type(answer).__name__}, not a Judgement")
    except (ModelError, BudgetError, PromptError):
        raise
    except Exception as error:  # a critic's fault costs one sentence, not the run
        from chartproof.llm.secrets import Secrets

        fault = " ".join(Secrets().hide_in_error(f"{type(error).__name__}: {error}").split())
        ledger.current().count_failure("judgement", fault)
        answer = Judgement(
            verdict="unverified", cause="critic_failed", score=0, reason=f"The critic failed. {fault}"
        )
    # Only code's corrections, and rewrites that were judged again, may enter a text.
    return {"answers": {state: answer.model_copy(update={"correction": None})}}


@cache
def _fan_out() -> CompiledStateGraph[_State, _Hearing, Any, Any]:
    graph = StateGraph(_State, context_schema=_Hearing)
    graph.add_node("ask", _ask)
    graph.add_conditional_edges(
        START, lambda state: [Send("ask", question) for question in state["questions"]], ["ask"]
    )
    return graph.compile(checkpointer=False, name="votes")
