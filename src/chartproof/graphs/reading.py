"""From anything that holds a chart to a Chart."""

import asyncio
import re
from typing import Any

from chartproof.chart import Chart
from chartproof.derender.images import is_image, open_image
from chartproof.derender.tables import read_table
from chartproof.errors import InputError
from chartproof.graphs.stages import Stages, call


async def read(
    stages: Stages, source: Any, title: str | None, estimated: bool, encoding: str | None
) -> Chart:
    if not isinstance(title, str | None):
        raise InputError(f"The title must be a string, not {type(title).__name__}.")
    if title and re.search("[\ud800-\udfff]", title):
        raise InputError("The title holds bytes that are not valid Unicode. Give it as UTF-8.")
    if not isinstance(source, Chart):
        source = await _derender(stages, source, title, estimated, encoding)
    return await asyncio.to_thread(read_table, source, title=title, estimated=estimated)


async def _derender(
    stages: Stages, source: Any, title: str | None, estimated: bool, encoding: str | None
) -> Chart:
    if not await asyncio.to_thread(is_image, source):
        return await asyncio.to_thread(
            read_table, source, title=title, estimated=estimated, encoding=encoding
        )
    image = await asyncio.to_thread(open_image, source)
    derenderer = await asyncio.to_thread(lambda: stages.derenderer)  # the first use imports ONNX Runtime
    chart = await call(derenderer.read, image, title)
    if not isinstance(chart, Chart):
        raise InputError(
            f"A de-renderer must return a Chart, not {type(chart).__name__}. See Chart.from_rows."
        )
    return chart
