"""Compiling and running the graphs."""

from collections.abc import AsyncGenerator, Mapping
from contextlib import aclosing
from importlib import import_module
from typing import Any, Literal, cast, get_args

from langgraph.graph.state import CompiledStateGraph
from langgraph.types import Checkpointer

from chartproof.errors import InputError
from chartproof.graphs.stages import Stages
from chartproof.graphs.state import Attachment
from chartproof.results import Progress, Report, Summary

Name = Literal["summarize", "check", "localize"]
Graph = CompiledStateGraph[Any, Any, Any, Any]


def compile_graph(name: Name, stages: Stages, checkpointer: Checkpointer = None) -> Graph:
    if name not in get_args(Name):
        raise InputError(f'There is no graph {name!r}. Ask for "summarize", "check" or "localize".')
    # By name, so that a summary in English does not load the grammars that "localize" needs.
    graph: Graph = import_module(f"chartproof.graphs.{name}").build(stages).compile(checkpointer, name=name)
    return graph.with_config(callbacks=stages.callbacks) if stages.callbacks else graph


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
