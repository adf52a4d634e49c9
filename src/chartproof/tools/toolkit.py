"""The five tools, over one Pipeline."""

import asyncio
import re
from collections.abc import Iterable, Mapping
from contextlib import ExitStack
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import TYPE_CHECKING, Any, Literal

from chartproof import loop
from chartproof.chart import Chart
from chartproof.errors import ChartproofError, InputError
from chartproof.pipeline import Pipeline
from chartproof.tools import openai_api, replies
from chartproof.tools.arguments import Arguments, Check, Localize, OnChart, Query, Read, Summarize, read_call
from chartproof.tools.files import File, Folder, Folders
from chartproof.tools.query import Table, answer
from chartproof.tools.replies import Reply
from chartproof.tools.shelf import ID, Shelf, chart_id
from chartproof.tools.words import clipped, error, note, quoted

if TYPE_CHECKING:
    from langchain_core.tools import BaseTool

LONGEST_ERROR = 2_000


class Toolkit:
    """read_chart, summarize_chart, check_text, localize and query_chart. One may serve many conversations.

    A model may read files only in `folders`. `charts` are the host's own, by name, and are always kept.
    Of the others, the `max_charts` that were used last are kept.
    """

    def __init__(
        self,
        pipeline: Pipeline | None = None,
        *,
        folders: Folder | Iterable[Folder] = (),
        charts: Mapping[str, Any] | None = None,
        max_charts: int = 64,
    ) -> None:
        if not isinstance(max_charts, int) or max_charts < 1:
            raise error("bad_size")
        if not all(isinstance(name, str) and name.strip() for name in charts or ()):
            raise error("bad_name")
        self.pipeline = pipeline or Pipeline()
        self._folders = Folders(folders)
        self._shelf = Shelf(max_charts)
        self._named = {name: Table(self.pipeline.read(chart)) for name, chart in (charts or {}).items()}

    def add(self, chart: Any, **how: Any) -> str:
        """Read a chart as `Pipeline.read` does, from anywhere, and give the id to tell the model."""
        return loop.run(self.aadd(chart, **how))

    async def aadd(self, chart: Any, **how: Any) -> str:
        table = await asyncio.to_thread(Table, await self.pipeline.aread(chart, **how))
        key = chart_id(await asyncio.to_thread(table.chart.model_dump_json))
        self._shelf.put(key, table)
        return key

    def call(self, name: str, arguments: Mapping[str, Any] | str) -> dict[str, Any]:
        """Run a tool. A call that fails gives {"error": ...}, for the model to read."""
        return loop.run(self.acall(name, arguments))

    async def acall(self, name: str, arguments: Mapping[str, Any] | str) -> dict[str, Any]:
        try:
            return await self._run(await asyncio.to_thread(read_call, name, arguments))
        except ChartproofError as failure:
            return {"error": clipped(str(failure), LONGEST_ERROR)}

    def langchain(self) -> "list[BaseTool]":
        """The tools for `bind_tools` and `ToolNode`, sync and async."""
        from chartproof.tools.langchain_api import tools

        return tools(self.acall)

    def openai(self, api: Literal["chat", "responses"] = "chat") -> list[Any]:
        """Strict function schemas: the `tools` of the Chat Completions API or of the Responses API."""
        return openai_api.schemas(api)

    def dispatch(self, tool_call: Any) -> Any:
        """Run a tool call of either API, as an object or a dict, and give the message to send back."""
        return loop.run(self.adispatch(tool_call))

    async def adispatch(self, tool_call: Any) -> Any:
        return await openai_api.dispatch(self.acall, tool_call)

    def last_chart(self, state: Any) -> Chart | None:
        """The chart that a graph's messages last used, for a `Guard`. Other conversations have no say."""
        from chartproof.tools.langchain_api import mentions

        for key, read in mentions(state):
            if table := self._get(key):
                return table.chart
            if read is not None and self.call(Read.tool, read).get("chart_id") == key:  # after a restart
                return self.last_chart(state)
            if ID.fullmatch(key):
                raise error("lost_chart", id=key)
        return next(iter(self._named.values())).chart if len(self._named) == 1 else None

    async def _run(self, arguments: Arguments) -> Reply:
        if isinstance(arguments, Localize):
            return await self._localize(arguments)
        assert isinstance(arguments, Read | OnChart)
        key, table = await (
            self._read(arguments) if isinstance(arguments, Read) else self._find(arguments.chart_id)
        )
        match arguments:
            case Summarize(language=language):
                reply = replies.of_summary(await self.pipeline.asummarize(table.chart, language=language))
            case Check(text=text):
                reply = replies.of_report(await self.pipeline.acheck(table.chart, text, fix=True))
            case Query():
                reply = await asyncio.to_thread(answer, table, arguments)
            case _:
                reply = await asyncio.to_thread(replies.of_chart, table)
        return {"chart_id": key} | replies.with_doubts(reply, table.chart)

    def _get(self, key: str) -> Table | None:
        return self._named.get(key) or self._shelf.get(key)

    async def _find(self, given: str) -> tuple[str, Table]:
        """The chart with an id. A path or a table in its place is read."""
        key = given.strip() or (next(iter(self._named)) if len(self._named) == 1 else "")
        for meant in (key, f"chart_{key}"):
            if table := self._get(meant):
                return meant, table
        if "\n" in key or await asyncio.to_thread(self._folders.has, key):
            return await self._read(Read(path=key))
        named = note("named_charts", names=quoted(*self._named)) if self._named else ""
        raise error("no_chart" if key else "no_chart_id", id=quoted(key), named=named)

    async def _read(self, arguments: Read) -> tuple[str, Table]:
        sources = [source for source in (arguments.path.strip(), arguments.table, arguments.rows) if source]
        if len(sources) != 1:
            raise error("one_source")
        [source] = sources
        how: dict[str, Any] = {"title": arguments.title or None, "estimated": arguments.estimated}
        if arguments.path and (table := self._get(source)):
            if not any(how.values()):
                return source, table
            source = table.chart
        elif arguments.path and "\n" not in source:
            source = await asyncio.to_thread(self._folders.read, source)
            how["encoding"] = arguments.encoding or None
        elif isinstance(source, str):
            source = source.encode()  # the pipeline would take a string for a path
        content = source if isinstance(source, File) else [source]
        key = await asyncio.to_thread(chart_id, *content, how)
        if (table := self._shelf.get(key)) is None:
            chart = await (
                self._read_file(source, arguments.path, how)
                if isinstance(source, File)
                else self.pipeline.aread(source, **how)
            )
            self._shelf.put(key, table := await asyncio.to_thread(Table, chart))
        return key, table

    async def _read_file(self, file: File, name: str, how: Mapping[str, Any]) -> Chart:
        """The pipeline gets a copy, so that it opens nothing but the bytes that were allowed."""
        with ExitStack() as stack:
            try:
                copy = Path(stack.enter_context(TemporaryDirectory()), file.name)
                await asyncio.to_thread(copy.write_bytes, file.data)
            except OSError as failure:
                raise error("no_copy", path=quoted(name), cause=failure.strerror) from None
            try:
                return await self.pipeline.aread(f"{copy}{file.part}", **how)
            except InputError as failure:
                raise InputError(str(failure).replace(str(copy), name.removesuffix(file.part))) from None

    async def _localize(self, arguments: Localize) -> Reply:
        if self.pipeline.stages.client is None and not re.search("{[{%]", arguments.text):
            raise error("no_model")
        graph = await asyncio.to_thread(self.pipeline.graph, "localize", checkpointer=False)
        values = {pair.name: pair.value for pair in arguments.values}
        state = await graph.ainvoke(
            {"source": arguments.text, "language": arguments.language, "values": values}
        )
        return replies.of_localized(state["localized"])
