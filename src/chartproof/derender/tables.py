"""Charts from data, which need no guessing. Each kind of source has a module in `sources`."""

from collections.abc import Mapping

from chartproof.chart import Chart
from chartproof.chart.build import amend
from chartproof.chart.soundness import sound
from chartproof.chart.words import message
from chartproof.derender.sources import delimited, files, frames, markdown, plots, records, sheets
from chartproof.derender.sources.files import MAX_BYTES
from chartproof.derender.sources.table import Table
from chartproof.errors import InputError

__all__ = ["MAX_BYTES", "read_table"]


def read_table(
    source: object, *, title: str | None = None, estimated: bool = False, encoding: str | None = None
) -> Chart:
    """Read a path, bytes, text, rows, records, a data frame, a plot or a Chart. `title` replaces its own."""
    file = files.load(source)
    found = _in_file(file, title, encoding) if file else _in_memory(source)
    if isinstance(found, Chart):
        return amend(sound(found), title=title, estimated=estimated)
    return found.chart(title, estimated)


def _in_file(file: files.File, title: str | None, encoding: str | None) -> Table | Chart:
    if sheets.is_workbook(file):
        return sheets.read(file, title)
    text = file.text(encoding)
    if not records.is_json(text) and markdown.has_table(text):
        return markdown.read(text, file, title)
    if file.part:
        raise InputError(message("no_parts", name=file.part))
    return _in_memory(records.parse_json(text)) if records.is_json(text) else delimited.read(text)


def _in_memory(source: object) -> Table | Chart:
    if isinstance(source, Chart):
        return source
    if isinstance(source, Mapping) and {"rows", "columns", "values"} <= source.keys():
        return records.stored_chart(source)
    return plots.read(source) or frames.read(source) or records.read(source)
