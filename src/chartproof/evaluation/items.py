"""Labelled sentences about charts, one JSON object a line."""

import zlib
from pathlib import Path
from typing import Any, Literal

from pydantic import ConfigDict, Field, ValidationError

from chartproof.chart import Chart
from chartproof.errors import InputError
from chartproof.frozen import Frozen

Part = Literal["all", "tune", "held-out"]


class Item(Frozen):
    model_config = ConfigDict(extra="ignore", coerce_numbers_to_str=True)

    sentence: str
    label: bool
    table: list[list[Any]] | None = Field(None, repr=False)
    deplot_output: str | None = None
    title: str | None = None
    unit: str | None = None
    language: str = "en"
    error_types: list[str] | None = None
    caption_id: str | None = None
    position: int = 0
    id: str | None = None
    chart_id: str | None = None
    image: str | None = None

    @property
    def has_table(self) -> bool:
        return bool(self.table or self.deplot_output)

    @property
    def part(self) -> Part:
        """A third of the charts are held out, by a checksum of their key, so the split never moves."""
        key = self.image or self.chart_id or self.id or self.sentence
        return "held-out" if zlib.crc32(key.encode()) % 3 == 0 else "tune"

    def chart(self, estimated: bool) -> Chart:
        title = f"{self.title or ''} ({self.unit})".strip() if self.unit else self.title or ""
        if self.table:
            return Chart.from_rows(self.table, title=title, estimated=estimated)
        from chartproof.derender.deplot.output import parse

        reading = parse(self.deplot_output or "")
        return reading if reading.title or not title else parse(self.deplot_output or "", title=title)


def load(data: Path, *, part: Part = "all", language: str | None = None) -> list[Item]:
    path = data / "data.jsonl" if data.is_dir() else data
    try:
        with path.open("rb") as lines:
            items = [_item(line, number, path) for number, line in enumerate(lines, 1) if line.strip()]
    except OSError as error:
        fix = "Give a JSONL file, or a folder that holds data.jsonl."
        raise InputError(f"{path} cannot be read: {error.strerror}. {fix}") from None
    return [item for item in items if part in ("all", item.part) and language in (None, item.language)]


def _item(line: bytes, number: int, path: Path) -> Item:
    try:
        return Item.model_validate_json(line)
    except ValidationError as error:
        problem = error.errors()[0]
        fault = ": ".join([*map(str, problem["loc"][:1]), problem["msg"]])
        fix = "Each line needs a JSON object with a sentence, a label and a table."
        raise InputError(f"Line {number} of {path} is not an item ({fault}). {fix}") from None
