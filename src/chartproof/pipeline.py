"""The facade. A chart is a path, bytes, an image, rows, records, a data frame or a Chart."""

import asyncio
from collections.abc import AsyncGenerator, AsyncIterator, Sequence
from contextlib import aclosing
from typing import TYPE_CHECKING, Any, Literal, TypeVar

from chartproof import loop
from chartproof.chart import Chart
from chartproof.critics import Critic
from chartproof.derender import Derenderer
from chartproof.errors import InputError
from chartproof.graphs import reading
from chartproof.graphs.stages import NAME_A_MODEL, Stages
from chartproof.results import Estimate, Progress, Report, Summary, Usage
from chartproof.settings import Settings
from chartproof.writers import Writer

if TYPE_CHECKING:
    from langchain_core.callbacks import BaseCallbackHandler
    from langchain_core.language_models import BaseChatModel
    from langgraph.types import Checkpointer

    from chartproof.graphs.running import Graph, Name

Result = TypeVar("Result", Summary, Report)


class Pipeline:
    """Reads, summarizes and checks charts. One pipeline may serve many threads and tasks at once.

    `model` is a name such as "openai/gpt-4.1", or a LangChain chat model. `derenderer`, `writer` and `critic`
    take stages of your own, and `callbacks` LangChain's handlers. The other keywords are the fields of
    `Settings`. What is left out, or None, comes from the CHARTPROOF_* variables, then from chartproof.toml.
    """

    def __init__(
        self,
        model: "str | BaseChatModel | None" = None,
        *,
        derenderer: Literal["auto", "deplot", "vision"] | Derenderer | None = None,
        writer: Writer | None = None,
        critic: Literal["code", "model", "auto"] | Critic | None = None,
        callbacks: "Sequence[BaseCallbackHandler] | None" = None,
        **settings: Any,
    ) -> None:
        own: dict[str, Any] = {}
        for name, value in {
            "model": model,
            "derenderer": derenderer,
            "writer": writer,
            "critic": critic,
        }.items():
            if isinstance(value, str) and name != "writer":
                settings[name] = value
            elif value is not None:
                own[name] = _valid_stage(name, value)
        self.settings = Settings.load(
            **{name: value for name, value in settings.items() if value is not None}
        )
        if settings.get("base_url") and model is None and self.settings.model is None:
            raise InputError(f"A base URL is of no use without a model. {NAME_A_MODEL}")
        self.stages = Stages(self.settings, callbacks=_valid_callbacks(callbacks), **own)
        self._graphs: dict[Name, Graph] = {}

    @property
    def usage(self) -> Usage:
        """All that this pipeline has spent, in runs that failed or were stopped too."""
        return self.stages.client.line.usage if self.stages.client else Usage()

    def read(
        self, chart: Any, *, title: str | None = None, estimated: bool = False, encoding: str | None = None
    ) -> Chart:
        """The table behind a chart. `estimated` values count only as exactly as the eye reads an axis."""
        return loop.run(self.aread(chart, title=title, estimated=estimated, encoding=encoding))

    def summarize(
        self,
        chart: Any,
        *,
        language: str = "en",
        drafts: Sequence[str] | None = None,
        title: str | None = None,
        estimated: bool = False,
        encoding: str | None = None,
    ) -> Summary:
        """A checked summary. With `drafts`, those are repaired and ranked, and none are written."""
        return loop.run(
            self.asummarize(
                chart, language=language, drafts=drafts, title=title, estimated=estimated, encoding=encoding
            )
        )

    def check(
        self,
        chart: Any,
        text: str,
        *,
        fix: bool = False,
        title: str | None = None,
        estimated: bool = False,
        encoding: str | None = None,
    ) -> Report:
        """A verdict on each sentence of a text. With `fix`, also the text repaired."""
        return loop.run(
            self.acheck(chart, text, fix=fix, title=title, estimated=estimated, encoding=encoding)
        )

    async def aread(
        self, chart: Any, *, title: str | None = None, estimated: bool = False, encoding: str | None = None
    ) -> Chart:
        return await reading.read(self.stages, chart, title, estimated, encoding)

    async def asummarize(
        self,
        chart: Any,
        *,
        language: str = "en",
        drafts: Sequence[str] | None = None,
        title: str | None = None,
        estimated: bool = False,
        encoding: str | None = None,
    ) -> Summary:
        events = self._run(
            "summarize",
            chart,
            language=language,
            drafts=drafts,
            title=title,
            estimated=estimated,
            encoding=encoding,
        )
        return await _result(events, Summary)

    async def acheck(
        self,
        chart: Any,
        text: str,
        *,
        fix: bool = False,
        title: str | None = None,
        estimated: bool = False,
        encoding: str | None = None,
    ) -> Report:
        events = self._run(
            "check", chart, text=text, fix=fix, title=title, estimated=estimated, encoding=encoding
        )
        return await _result(events, Report)

    def astream(
        self,
        chart: Any,
        text: str | None = None,
        *,
        language: str = "en",
        drafts: Sequence[str] | None = None,
        fix: bool = False,
        title: str | None = None,
        estimated: bool = False,
        encoding: str | None = None,
    ) -> AsyncGenerator[Progress | Summary | Report]:
        """Progress events, and last the result: a Report if there is a `text` to check, else a Summary."""
        how = {"title": title, "estimated": estimated, "encoding": encoding}
        if text is None:
            return self._run("summarize", chart, language=language, drafts=drafts, **how)
        return self._run("check", chart, text=text, fix=fix, **how)

    def estimate(self, chart: Any, text: str | None = None, **inputs: Any) -> Estimate:
        """With no request: what `check` of the text, or else `summarize`, would spend, given its keywords."""
        return loop.run(self.aestimate(chart, text, **inputs))

    async def aestimate(
        self,
        chart: Any,
        text: str | None = None,
        *,
        language: str = "en",
        drafts: Sequence[str] | None = None,
        fix: bool = False,
        title: str | None = None,
        estimated: bool = False,
        encoding: str | None = None,
    ) -> Estimate:
        from chartproof.graphs.estimating import estimate

        how = {"title": title, "estimated": estimated, "encoding": encoding}
        job = {"language": language, "drafts": drafts} if text is None else {"text": text, "fix": fix}
        return await estimate(self.stages, chart, how, job)

    def graph(self, name: "Name" = "summarize", *, checkpointer: "Checkpointer" = None) -> "Graph":
        """The compiled LangGraph graph "summarize", "check" or "localize", to run or to add as a node."""
        from chartproof.graphs.running import compile_graph

        return compile_graph(name, self.stages, checkpointer)

    async def _run(
        self, name: "Name", chart: Any, **inputs: Any
    ) -> AsyncGenerator[Progress | Summary | Report]:
        if name not in self._graphs:
            # Called inside a user's node, a plain call must not write to that graph's checkpoints.
            self._graphs[name] = await asyncio.to_thread(self.graph, name, checkpointer=False)
        from chartproof.graphs.running import stream

        async with aclosing(stream(self._graphs[name], chart, inputs)) as events:
            async for event in events:
                yield event


def read(
    chart: Any,
    *,
    title: str | None = None,
    estimated: bool = False,
    encoding: str | None = None,
    **settings: Any,
) -> Chart:
    """`Pipeline(**settings).read(...)` in one call."""
    return Pipeline(**settings).read(chart, title=title, estimated=estimated, encoding=encoding)


def summarize(
    chart: Any,
    *,
    language: str = "en",
    drafts: Sequence[str] | None = None,
    title: str | None = None,
    estimated: bool = False,
    encoding: str | None = None,
    **settings: Any,
) -> Summary:
    """`Pipeline(**settings).summarize(...)` in one call."""
    return Pipeline(**settings).summarize(
        chart, language=language, drafts=drafts, title=title, estimated=estimated, encoding=encoding
    )


def check(
    chart: Any,
    text: str,
    *,
    fix: bool = False,
    title: str | None = None,
    estimated: bool = False,
    encoding: str | None = None,
    **settings: Any,
) -> Report:
    """`Pipeline(**settings).check(...)` in one call."""
    return Pipeline(**settings).check(
        chart, text, fix=fix, title=title, estimated=estimated, encoding=encoding
    )


def _valid_stage(name: str, stage: object) -> object:
    method = {"model": "ainvoke", "derenderer": "read", "writer": "write", "critic": "judge"}[name]
    if not callable(getattr(stage, method, None)):
        wanted = (
            "a name or a LangChain chat model" if name == "model" else f"an object with a {method} method"
        )
        raise InputError(f"The {name} must be {wanted}, not {type(stage).__name__}.")
    return stage


def _valid_callbacks(callbacks: "Sequence[BaseCallbackHandler] | None") -> "Sequence[BaseCallbackHandler]":
    callbacks = callbacks or []
    if not (isinstance(callbacks, Sequence) and all(hasattr(each, "on_llm_end") for each in callbacks)):
        raise InputError("callbacks must be a list of LangChain callback handlers.")
    return callbacks


async def _result(events: AsyncIterator[Progress | Summary | Report], kind: type[Result]) -> Result:
    [result] = [event async for event in events if isinstance(event, kind)]
    return result
