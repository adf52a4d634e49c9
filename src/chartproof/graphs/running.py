"""Compiling and running the two graphs."""

from collections.abc import AsyncGenerator, Mapping
from contextlib import aclosing
from typing import Any, Literal, cast, get_args

from langgraph.graph.state import CompiledStateGraph
from langgraph.types import Checkpointer

from chartproof.errors import InputError
from chartproof.graphs import check, summarize
from chartproof.graphs.stages import Stages
from chartproof.graphs.state import Attachment
from chartproof.results import Progress, Report, Summary

Name = Literal["summarize", "check"]
Graph = CompiledStateGraph[Any, Any, Any, Any]


def compile_graph(name: Name, stages: Stages, checkpointer: Checkpointer = None) -> Graph:
    if name not in get_args(Name):
        raise InputError(f'There is no graph {name!r}. Ask for "summarize" or "check".')
    builder = summarize.build(stages) if name == "summarize" else check.build(stages)
    return builder.compile(checkpointer, name=name)


async def stream(
    graph: Graph, source: Any, inputs: Mapping[str, Any]
) -> AsyncGenerator[Progress | Summary | Report]:
    """The run's progress, and last its result."""
    run = graph.astream(inputs, context=Attachment(source), stream_mode=["custom", "values"])
    result = None
    async with aclosing(cast("AsyncGenerator[tuple[str, Any]]", run)) as parts:  # leaving stops the run
        async for mode, part in parts:
            if mode == "values":
                result = part.get("summary") or part.get("report")
            elif isinstance(part, Progress):
                yield part
    assert result is not None
    yield result
