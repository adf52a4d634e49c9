"""Labelled sentences about charts, one JSON object a line."""

import zlib
from pathlib import Path
from typing import Any, Literal, TypeVar

from pydantic import BaseModel, ConfigDict, Field, ValidationError

from chartproof.chart import Chart
from chartproof.errors import InputError
from chartproof.frozen import Frozen

Part = Literal["all", "tune", "held-out"]
Line = TypeVar("Line", bound=BaseModel)


def part_of(key: str) -> Part:
    """A third of the items are held out, by a checksum of their key, so the split never moves."""
    return "held-out" if zlib.crc32(key.encode()) % 3 == 0 else "tune"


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
        return part_of(self.image or self.chart_id or self.id or self.sentence)

    def chart(self, estimated: bool) -> Chart:
        title = f"{self.title or ''} ({self.unit})".strip() if self.unit else self.title or ""
        if self.table:
            return Chart.from_rows(self.table, title=title, estimated=estimated)
        from chartproof.derender.deplot.output import parse

        reading = parse(self.deplot_output or "")
        return reading if reading.title or not title else parse(self.deplot_output or "", title=title)


def load(data: Path, *, part: Part = "all", language: str | None = None) -> list[Item]:
    items = read_lines(data, Item, "a sentence, a label and a table")
    return [item for item in items if part in ("all", item.part) and language in (None, item.language)]


def read_lines(data: Path, kind: type[Line], needs: str) -> list[Line]:
    path = data / "data.jsonl" if data.is_dir() else data

    def parse(line: bytes, number: int) -> Line:
        try:
            return kind.model_validate_json(line)
        except ValidationError as error:
            problem = error.errors()[0]
            fault = ": ".join([*map(str, problem["loc"][:1]), problem["msg"]])
            fix = f"Each line needs a JSON object with {needs}."
            raise InputError(f"Line {number} of {path} is not an item ({fault}). {fix}") from None

    try:
        with path.open("rb") as lines:
            return [parse(line, number) for number, line in enumerate(lines, 1) if line.strip()]
    except OSError as error:
        fix = "Give a JSONL file, or a folder that holds data.jsonl."
        raise InputError(f"{path} cannot be read: {error.strerror}. {fix}") from None
